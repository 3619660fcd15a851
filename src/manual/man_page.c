/* Prints the manual page, at build time, from the tables of options. */
#include "cli/options.h"
#include "mochila/version.h"

static const char OPENING[] =
    ".TH MOCHILA 1 \"\" \"mochila " MOCHILA_VERSION "\"\n"
    ".SH NAME\n"
    "mochila \\- knapsack solver for workstations, GPUs and clusters\n"
    ".SH SYNOPSIS\n"
    "[\\fBmpirun \\-np\\fR \\fIN\\fR] \\fBmochila\\fR \\fICOMMAND\\fR [\\fIOPTION\\fR]...\n"
    ".SH DESCRIPTION\n"
    "mochila chooses the items of most value within one or several capacities.\n"
    "It proves optima where it can, and otherwise gives a checked solution with an upper bound.\n"
    "Under an MPI launcher the ranks share the work, each on its CPU threads or its GPU.\n"
    "Results go to standard output; progress and warnings go to standard error.\n"
    ".SH COMMANDS\n";

static const char CLOSING[] =
    ".SH EXIT STATUS\n"
    ".TP\n0\nA result was printed, also after a time limit or a signal.\n"
    ".TP\n1\nThe run failed, a signal came before there was a result, or \\fBverify\\fR found the "
    "solution wrong.\n"
    ".TP\n2\nBad usage or bad input.\n"
    ".TP\n3\nThe result has no solution: its status is infeasible or unknown.\n"
    ".SH EXAMPLES\n"
    ".nf\n"
    "mochila solve projects.csv \\-\\-capacity cost=250000,staff=12\n"
    "mpirun \\-np 4 mochila solve FILE \\-\\-time\\-limit 60 \\-\\-output result.json\n"
    ".fi\n"
    ".SH FILES\n"
    "Under the prefix of the installation:\n"
    ".TP\n.I share/doc/mochila/\nThe full manual.\n"
    ".TP\n.I share/mochila/\nSample instances and models, SLURM scripts and C examples.\n"
    ".SH SEE ALSO\n"
    ".BR mpirun (1),\n.BR sbatch (1)\n";

static void write_roff(const char *before, const char *text) {
    fputs(before, stdout);
    for (; *text; text++) {
        if (*text == '-' || *text == '\\')
            fputs(*text == '-' ? "\\-" : "\\e", stdout);
        else
            fputc(*text, stdout);
    }
}

static void write_option(const struct option_spec *spec) {
    char choices[CHOICES_TEXT_SIZE];
    write_roff(".TP\n\\fB\\-\\-", spec->name);
    if (spec->argument)
        write_roff(" \\fI", spec->argument);
    write_roff("\\fR\n\\&", spec->help);
    if (spec->choices)
        write_roff(": ", join_choices(spec->choices, ", ", choices));
    if (spec->initial)
        write_roff(" (default: ", spec->initial);
    fputs(spec->initial ? ")\n" : "\n", stdout);
}

int main(void) {
    fputs(OPENING, stdout);
    for (const struct command *const *command = commands; *command; command++) {
        write_roff(".SS mochila ", (*command)->name);
        write_roff(" ", (*command)->operands);
        write_roff("\n", (*command)->help);
        fputs(".\n", stdout);
        const struct option_spec *spec;
        for (size_t i = 0; (spec = command_option(*command, i)) != NULL; i++)
            write_option(spec);
    }
    fputs(CLOSING, stdout);
    return fclose(stdout) != 0;
}
