#include "api/settings.h"
#include "cli/commands.h"

#include "cli/outputs.h"
#include "cli/signals.h"
#include "core/clock.h"
#include "io/load.h"
#include "io/output.h"
#include "san/run.h"

enum model_option {
    MODEL_SET,
    MODEL_SWEEP,
    MODEL_NO_LUMPING,
    MODEL_METHOD,
    MODEL_STORAGE,
    MODEL_TOLERANCE,
    MODEL_MAX_ITERATIONS,
    MODEL_OPTION_COUNT
};

static const struct option_spec model_options[MODEL_OPTION_COUNT] = {
    [MODEL_SET] = {"set", "NAME=VALUE", TYPE_TEXT,
                   .help = "override an identifier or a domain: P=8, N=0..9", .repeats = true},
    [MODEL_SWEEP] = {"sweep", "NAME=LIST", TYPE_TEXT,
                     .help = "print a CSV row for each value: mu=0.5,1,2 or P=1..8",
                     .repeats = true},
    [MODEL_NO_LUMPING] = {"no-lumping", NULL, TYPE_FLAG, .help = "keep identical automata apart"},
    [MODEL_METHOD] = {"method", "NAME", TYPE_CHOICE, .help = "how to solve the chain",
                      .initial = "auto", .choices = san_method_names},
    [MODEL_STORAGE] = {"storage", "NAME", TYPE_CHOICE, .help = "how to hold its rates",
                       .initial = "auto", .choices = san_storage_names},
    [MODEL_TOLERANCE] = {"tolerance", "E", TYPE_TEXT,
                         .help = "the relative error that iterating aims for", .initial = "1e-11"},
    [MODEL_MAX_ITERATIONS] = {"max-iterations", "N", TYPE_WHOLE,
                              .help = "fail after N (default: 20000, or 200000 for power)",
                              .least = 1, .most = INT64_MAX},
};

struct model_job {
    const struct arguments *arguments;
    struct san_run run;
};

static bool read_options(const struct option_value *own, struct san_options *options,
                         struct error *error) {
    char *end;
    *options = (struct san_options){.no_lumping = own[MODEL_NO_LUMPING].given,
                                    .method = (enum san_method)own[MODEL_METHOD].number,
                                    .storage = (enum san_storage)own[MODEL_STORAGE].number,
                                    .tolerance = strtod(own[MODEL_TOLERANCE].text, &end),
                                    .most_iterations = own[MODEL_MAX_ITERATIONS].number};
    if (*end || !(options->tolerance > 0 && options->tolerance <= 0.01))
        return FAIL(error, ERROR_INPUT,
                    "--tolerance needs a number above 0 and up to 0.01, not \"%.40s\"",
                    own[MODEL_TOLERANCE].text);
    return true;
}

static bool open_files(void *context, struct error *error) {
    struct model_job *job = context;
    const struct arguments *arguments = job->arguments;
    const char *extension = job->run.json                       ? ".json"
                            : arguments->own[MODEL_SWEEP].given ? ".csv"
                                                                : ".txt";
    struct named_file model = {"the model", .path = arguments->operands[0]};
    struct named_file output = {"--output", arguments->options[OPTION_OUTPUT].text,
                                "model saves what it prints: .json with --json, otherwise .csv "
                                "with --sweep, and otherwise text",
                                .extensions = {extension}};
    return read_options(arguments->own, &job->run.options, error) &&
           check_outputs(&output, 1, &model, 1, error) &&
           source_load_as(
               &job->run.source, model.path,
               (struct encoding){arguments->options[OPTION_ENCODING].text, .option = "--encoding"},
               error);
}

/* The rows of a sweep appear as they are solved. JSON and a saved report appear only whole. */
static bool print_and_save(struct san_run *run, const char *output, struct error *error) {
    if (!output && !run->json)
        return san_run(run, stdout, error);
    char *text = NULL;
    size_t size;
    FILE *file = open_memstream(&text, &size);
    if (!file)
        return out_of_memory(error);
    bool ok = san_run(run, file, error), kept = !ferror(file);
    ok = ((fclose(file) == 0 && kept) || out_of_memory(error)) && ok;
    if (ok)
        fputs(text, stdout);
    ok = ok && (!output || output_write_packed(output, write_string, text, error));
    free(text);
    return ok;
}

static bool solve_model(void *context, struct error *error) {
    struct model_job *job = context;
    struct san_run *run = &job->run;
    const struct option_value *own = job->arguments->own, *options = job->arguments->options;
    struct setting_texts set = {own[MODEL_SET].uses, own[MODEL_SET].use_count};
    struct setting_texts swept = {own[MODEL_SWEEP].uses, own[MODEL_SWEEP].use_count};
    bool ok = san_sweep_open(&run->sweep, set, swept, &run->source, error) &&
              print_and_save(run, options[OPTION_OUTPUT].text, error);
    san_sweep_close(&run->sweep);
    return ok && run->failure_count == 0 && finish_output(error);
}

static bool run_model(const struct arguments *arguments, struct comm *comm, struct error *error) {
    struct session_options options = session_options_from(arguments->options);
    options.warnings = warnings_for(arguments);
    struct session session;
    session_open(&session, comm, options);
    struct model_job job = {arguments,
                            {.session = &session,
                             .failures = {print_notice, "error"},
                             .start = clock_seconds(),
                             .json = arguments->options[OPTION_JSON].given}};
    bool ok = read_on_master(comm, open_files, &job, error);
    ignore_warning_signal();
    /* Reading the topology takes longer than a small model does, and one thread has no use for it.
     */
    bool one_thread = comm->size == 1 && options.hardware.threads == 1;
    ok = ok && (one_thread || session_divide_cores(&session, !is_master(&session), error)) &&
         run_on_master(comm, solve_model, &job, error);
    source_free(&job.run.source);
    session_close(&session);
    return ok;
}

const struct command model_command = {
    "model",
    "FILE.san",
    "Solve a stochastic automata network for its stationary results",
    .least_operands = 1,
    .most_operands = 1,
    .shared = SHARED(ENCODING) | SHARED(THREADS) | SHARED(MEMORY_LIMIT) | SHARED(JSON) |
              SHARED(OUTPUT) | SHARED(QUIET),
    .own = model_options,
    .own_count = MODEL_OPTION_COUNT,
    .run_on_all = run_model,
};
