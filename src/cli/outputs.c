#include "cli/outputs.h"

#include "cli/display.h"
#include "cli/signals.h"
#include "comm/launcher.h"
#include "core/text.h"
#include "io/gnuplot.h"
#include "io/output.h"
#include "report/result.h"

#include <fcntl.h>
#include <libgen.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

static bool check_extension(const struct named_file *output, struct error *error) {
    bool foreign = output->formats && promises_format(output->path);
    for (size_t i = 0; i < MOST_EXTENSIONS && output->extensions[i]; i++)
        foreign &= !has_extension(output->path, output->extensions[i]);
    return !(foreign || (output->plain && has_extension(output->path, ".gz"))) ||
           FAIL(error, ERROR_INPUT, "%s %s: %s", output->name, output->path, output->formats);
}

static bool is_same_entry(const char *first, const char *second, mode_t type) {
    struct stat a, b;
    return stat(first, &a) == 0 && stat(second, &b) == 0 && (a.st_mode & S_IFMT) == type &&
           a.st_dev == b.st_dev && a.st_ino == b.st_ino;
}

/* Outputs need not exist yet. */
static bool is_same_output(const char *first, const char *second) {
    char a[PATH_MAX], b[PATH_MAX];
    snprintf(a, sizeof a, "%s", first);
    snprintf(b, sizeof b, "%s", second);
    return is_same_entry(first, second, S_IFREG) ||
           (strcmp(basename(a), basename(b)) == 0 &&
            is_same_entry(dirname(a), dirname(b), S_IFDIR));
}

bool check_outputs(const struct named_file *outputs, size_t output_count,
                   const struct named_file *inputs, size_t input_count, struct error *error) {
    for (const struct named_file *output = outputs; output < outputs + output_count; output++) {
        if (!output->path)
            continue;
        for (size_t i = 0; i < input_count; i++)
            if (inputs[i].path && inputs[i].path != output->may_replace &&
                is_same_entry(output->path, inputs[i].path, S_IFREG))
                return FAIL(error, ERROR_INPUT, "%s %s would overwrite %s", output->name,
                            output->path, inputs[i].name);
        for (const struct named_file *other = outputs; other < output; other++)
            if (other->path && is_same_output(output->path, other->path))
                return FAIL(error, ERROR_INPUT, "%s and %s name the same file", other->name,
                            output->name);
        if (!check_extension(output, error) || !output_check(output->path, error))
            return false;
    }
    return true;
}

bool check_outputs_of(const struct arguments *arguments, const struct named_file *outputs,
                      size_t output_count, const struct named_file *inputs, size_t input_count,
                      struct error *error) {
    static const enum option_id read[] = {OPTION_RULE_FILE, OPTION_KNAPSACKS, OPTION_PAIRS};
    for (size_t i = 0; i < COUNT_OF(read); i++) {
        const struct option_value *files = &arguments->options[read[i]];
        for (uint32_t use = 0; use < files->use_count; use++)
            for (size_t k = 0; k < output_count; k++)
                if (outputs[k].path && is_same_entry(outputs[k].path, files->uses[use], S_IFREG))
                    return FAIL(error, ERROR_INPUT, "%s %s would overwrite the file of --%s",
                                outputs[k].name, outputs[k].path, option_name(read[i]));
    }
    return check_outputs(outputs, output_count, inputs, input_count, error);
}

bool check_gnuplot(const char *user, struct error *error) {
    struct error cause;
    enum gnuplot_end end = gnuplot_run("set terminal svg\n", NULL, NULL, &cause);
    return end == GNUPLOT_DONE || FAIL(error, end == GNUPLOT_MISSING ? ERROR_INPUT : ERROR_RUN,
                                       "%s: %.900s", user, cause.message);
}

bool check_plot(const char *path, struct error *error) {
    return has_extension(path, ".svg")
               ? check_gnuplot("--plot", error)
               : FAIL(error, ERROR_INPUT, "--plot %s: plots are SVG, so end the name in .svg",
                      path);
}

static bool may_lose_print(void) {
    struct stat status;
    return was_signalled(true) && launcher_last_output_size() < SIZE_MAX &&
           !(fstat(STDOUT_FILENO, &status) == 0 && S_ISREG(status.st_mode));
}

/* Standard error may be dropped too, but a rank on the launcher's host shares its terminal. */
static void announce(const char *path) {
    char message[PATH_MAX + 64];
    snprintf(message, sizeof message, "mpirun may drop the print, so the result is saved in %s",
             path);
    int terminal = open("/dev/tty", O_WRONLY | O_NOCTTY | O_NONBLOCK | O_CLOEXEC);
    if (terminal >= 0) {
        dprintf(terminal, "mochila: warning: %s\n", text_make_printable(message));
        close(terminal);
    } else {
        print_notice(message, "warning");
    }
}

static bool rescue(void (*write)(FILE *file, const void *result), const void *result,
                   struct error *error) {
    char path[PATH_MAX], moment[32];
    const char *home = getenv("HOME");
    time_t now = time(NULL);
    struct tm parts;
    strftime(moment, sizeof moment, "%Y%m%d-%H%M%S", localtime_r(&now, &parts));
    snprintf(path, sizeof path, "%s/mochila-interrupted-%s-%ld.json",
             access(".", W_OK) == 0 || !home ? "." : home, moment, (long)getpid());
    if (!output_write(path, write, result, error))
        return false;
    struct stat status;
    if (stat(path, &status) == 0 && (size_t)status.st_size <= launcher_last_output_size())
        unlink(path);
    else
        announce(path);
    return true;
}

bool save_result(const struct arguments *arguments, void (*write)(FILE *file, const void *result),
                 const void *result, mochila_format *format, struct error *error) {
    const char *path = arguments->options[OPTION_OUTPUT].text;
    *format = format_of_path(path);
    return path ? output_write_packed(path, write, result, error)
                : !may_lose_print() || rescue(write, result, error);
}
