#include "api/pareto_options.h"
#include "api/ranks.h"
#include "cli/commands.h"
#include "cli/outputs.h"
#include "cli/signals.h"
#include "io/output.h"
#include "mochila/mochila_pareto.h"

struct pareto_command {
    const struct arguments *arguments;
    mochila_pareto *problem;
    mochila_front *front;
    mochila_format format;
    struct display display;
};

/* Objectives come in the order in which they were typed, which only the words still show. */
static bool pass_own_options(const struct arguments *arguments, mochila_pareto *problem,
                             struct error *error) {
    uint32_t passed[PARETO_LIBRARY_OPTION_COUNT] = {0};
    mochila_pareto_set(problem, "front-only",
                       arguments->own[PARETO_OPTION_FRONT_ONLY].given ? "yes" : "no",
                       &error->as_public);
    for (char **word = arguments->words; *word; word++)
        for (size_t i = 0; error->kind == ERROR_NONE && i < COUNT_OF(passed); i++)
            if (names_option(*word, &pareto_option_specs[i]) &&
                passed[i] < arguments->own[i].use_count)
                mochila_pareto_set(problem, pareto_option_specs[i].name,
                                   arguments->own[i].uses[passed[i]++], &error->as_public);
    return error->kind == ERROR_NONE;
}

static bool make_problem(struct pareto_command *run, struct error *error) {
    const struct arguments *arguments = run->arguments;
    if (arguments->own[PARETO_OPTION_CSV].given && arguments->options[OPTION_JSON].given)
        return FAIL(error, ERROR_INPUT,
                    "--json and --csv both say what to print; give one of them");
    return mochila_pareto_create_empty(&run->problem, &error->as_public) == MOCHILA_OK &&
           pass_own_options(arguments, run->problem, error) &&
           pass_options(arguments, mochila_pareto_options(run->problem), error);
}

static bool open_files(void *context, struct error *error) {
    struct pareto_command *run = context;
    const struct option_value *own = run->arguments->own;
    const char *path = run->arguments->operands[0], *plot = own[PARETO_OPTION_PLOT].text;
    struct named_file inputs[] = {
        {"the instance", .path = path},
        {"the reference", .path = own[PARETO_OPTION_REFERENCE].text},
        {"the start", .path = own[PARETO_OPTION_START].text},
        {"the file of --evaluate", .path = own[PARETO_OPTION_EVALUATE].text}};
    struct named_file outputs[] = {
        {"--output", run->arguments->options[OPTION_OUTPUT].text,
         "a result is saved as .json or .csv", .extensions = {".json", ".csv"}},
        {"--plot", .path = plot},
        {"--checkpoint", .path = run->arguments->options[OPTION_CHECKPOINT].text}};
    return check_outputs_of(run->arguments, outputs, COUNT_OF(outputs), inputs, COUNT_OF(inputs),
                            error) &&
           (!plot || check_plot(plot, error)) &&
           mochila_pareto_load(run->problem, path, &error->as_public) == MOCHILA_OK;
}

static void write_front(FILE *file, const void *context) {
    const struct pareto_command *run = context;
    mochila_front_write(run->front, run->problem, run->format, file, NULL);
}

static bool plot(const struct pareto_command *run, struct error *error) {
    const char *path = run->arguments->own[PARETO_OPTION_PLOT].text;
    return !path || mochila_front_size(run->front) == 0 ||
           mochila_front_plot(run->front, run->problem, path, &error->as_public) == MOCHILA_OK;
}

/* The files go first, so that a closed pipe cannot cost them; a full disk still gets the print.
 * After a signal there may be little time left, and the plot waits. */
static bool deliver(struct pareto_command *run, struct error *error) {
    const struct arguments *arguments = run->arguments;
    bool saved = save_result(arguments, write_front, run, &run->format, error);
    bool hurried = mochila_front_stop(run->front) == MOCHILA_STOP_CANCELLED || was_signalled(false);
    saved = saved && (hurried || plot(run, error));
    run->format = arguments->options[OPTION_JSON].given     ? MOCHILA_FORMAT_JSON
                  : arguments->own[PARETO_OPTION_CSV].given ? MOCHILA_FORMAT_CSV
                                                            : MOCHILA_FORMAT_TEXT;
    write_front(stdout, run);
    return finish_output(error) && saved && (!hurried || plot(run, error)) &&
           (mochila_front_size(run->front) > 0 || FAIL(error, ERROR_NO_SOLUTION, "no solution"));
}

static bool run_pareto(const struct arguments *arguments, struct comm *comm, struct error *error) {
    struct pareto_command run = {arguments,
                                 .display.quiet = arguments->options[OPTION_QUIET].given};
    bool ok = comm_agree(comm, make_problem(&run, error), error) &&
              read_on_master(comm, open_files, &run, error);
    if (ok) {
        mochila_options_on_progress(mochila_pareto_options(run.problem), display_front_progress,
                                    &run.display);
        catch_stop_signals();
        ok = mochila_pareto_solve_on(&(mochila_ranks){comm}, run.problem, &run.front,
                                     &error->as_public) == MOCHILA_OK;
        display_clear_bar();
        ok = ok && comm_agree(comm, comm->rank != MASTER || deliver(&run, error), error);
    }
    mochila_front_free(run.front);
    mochila_pareto_free(run.problem);
    return ok;
}

const struct command pareto_command = {
    "pareto",
    "[FILE]",
    "Find the best trade-offs between several objectives",
    .least_operands = 0,
    .most_operands = 1,
    .shared = PARETO_SHARED_OPTIONS | SHARED(JSON) | SHARED(OUTPUT) | SHARED(QUIET),
    .own = pareto_option_specs,
    .own_count = PARETO_OPTION_COUNT,
    .uses_library = true,
    .run_on_all = run_pareto,
};
