#include "cli/commands.h"
#include "cli/model_report.h"
#include "cli/outputs.h"
#include "cli/signals.h"
#include "core/clock.h"
#include "io/packed_output.h"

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
                      .initial = "auto", .choices = model_method_names},
    [MODEL_STORAGE] = {"storage", "NAME", TYPE_CHOICE, .help = "how to hold its rates",
                       .initial = "auto", .choices = model_storage_names},
    [MODEL_TOLERANCE] = {"tolerance", "E", TYPE_TEXT,
                         .help = "the relative error that iterating aims for", .initial = "1e-11"},
    [MODEL_MAX_ITERATIONS] = {"max-iterations", "N", TYPE_WHOLE,
                              .help = "fail after N (default: 20000, or 200000 for power)",
                              .least = 1, .most = INT64_MAX},
};

struct model_run {
    const struct arguments *arguments;
    double start;
    struct source source;
    struct san_sweep sweep;
    struct san_options options;
    struct team *team;
    struct warnings warnings;
    FILE *out;
    json_object *document; /* with --json */
    json_object *rows;     /* with --sweep too */
    size_t failures;
};

static bool read_options(struct model_run *run, struct error *error) {
    const struct option_value *own = run->arguments->own;
    char *end;
    double tolerance = strtod(own[MODEL_TOLERANCE].text, &end);
    run->options =
        (struct san_options){.no_lumping = own[MODEL_NO_LUMPING].given,
                             .method = (enum san_method)own[MODEL_METHOD].number,
                             .storage = (enum san_storage)own[MODEL_STORAGE].number,
                             .tolerance = tolerance,
                             .most_iterations = own[MODEL_MAX_ITERATIONS].number,
                             .memory = (double)run->arguments->options[OPTION_MEMORY_LIMIT].number};
    if (*end || !(tolerance > 0 && tolerance <= 0.01))
        return FAIL(error, ERROR_INPUT,
                    "--tolerance needs a number above 0 and up to 0.01, not \"%.40s\"",
                    own[MODEL_TOLERANCE].text);
    return true;
}

/* Starts a message with the point of the sweep that it is about. */
static void name_point(const struct san_sweep *sweep, const char *message, struct error *named) {
    char point[200] = "";
    for (size_t i = 0, length = 0; i < sweep->swept_count && length < sizeof point; i++)
        length += (size_t)snprintf(point + length, sizeof point - length, "%s=%s%s",
                                   sweep->settings[i].name, sweep->settings[i].value,
                                   i + 1 < sweep->swept_count ? ", " : ": ");
    error_set(named, ERROR_INPUT, "%s%s%s", *point ? "with " : "", point, message);
}

static void warn_at_point(const char *message, void *context) {
    const struct model_run *run = context;
    struct error named;
    name_point(&run->sweep, message, &named);
    warn_user(&run->warnings, "%s", named.message);
}

static bool read_point(struct model_run *run, size_t point, const struct warnings *warnings,
                       struct san_model *model, struct error *error) {
    san_sweep_go_to(&run->sweep, point);
    return san_read(model, &run->source, run->sweep.settings, run->sweep.setting_count, warnings,
                    error);
}

static bool solve_once(struct model_run *run, struct error *error) {
    struct san_model model;
    struct san_solution solution = {0};
    bool ok = read_point(run, 0, &run->warnings, &model, error) &&
              san_solve(&model, &run->options, run->team, &run->warnings, &solution, error);
    struct model_report report = {&model, &run->sweep, &solution, clock_seconds() - run->start};
    if (ok && run->document)
        model_describe(run->document, &report);
    else if (ok)
        model_print_text(run->out, &report);
    san_solution_free(&solution);
    san_model_free(&model);
    return ok;
}

/* A point that cannot be solved leaves an empty row, and the others go on. */
static void add_row(struct model_run *run, const struct san_model *model, bool first,
                    struct error *error) {
    struct warnings warnings = {warn_at_point, run};
    struct san_solution solution;
    struct error cause;
    double start = clock_seconds();
    bool ok = san_solve(model, &run->options, run->team, &warnings, &solution, &cause);
    struct model_report report = {model, &run->sweep, ok ? &solution : NULL,
                                  clock_seconds() - start};
    if (!ok) {
        if (run->failures++ > 0)
            print_notice("error", error->message);
        name_point(&run->sweep, cause.message, error);
        error->kind = cause.kind;
    }
    if (run->rows) {
        model_describe(append(run->rows, new_object()), &report);
    } else {
        if (first)
            model_print_header(run->out, &report);
        model_print_row(run->out, &report);
        fflush(run->out);
    }
    san_solution_free(&solution);
}

/* Every point is read before the first is solved, so that a mistake costs no time. */
static bool solve_sweep(struct model_run *run, struct error *error) {
    bool ok = true;
    if (run->document)
        run->rows = put(run->document, "sweep", new_array());
    for (int solving = 0; solving < 2; solving++)
        for (size_t point = 0; ok && point < run->sweep.point_count; point++) {
            struct san_model model;
            struct error cause;
            ok = read_point(run, point, solving || point ? NULL : &run->warnings, &model, &cause);
            if (ok && solving)
                add_row(run, &model, point == 0, error);
            if (!ok) {
                name_point(&run->sweep, cause.message, error);
                error->kind = cause.kind;
            }
            san_model_free(&model);
        }
    return ok;
}

static void write_text(FILE *file, const void *text) {
    fputs(text, file);
}

static bool solve_and_print(struct model_run *run, struct error *error) {
    const struct option_value *options = run->arguments->options;
    const char *output = options[OPTION_OUTPUT].text;
    char *text = NULL;
    size_t size;
    run->out = output ? open_memstream(&text, &size) : stdout;
    if (!run->out)
        return out_of_memory(error);
    if (options[OPTION_JSON].given)
        run->document = model_new_document(run->source.name);
    bool ok = run->sweep.swept_count ? solve_sweep(run, error) : solve_once(run, error);
    if (ok && run->document)
        print_json(run->out, run->document);
    else
        json_object_put(run->document);
    if (output) {
        ok = (fclose(run->out) == 0 || out_of_memory(error)) && ok;
        if (ok)
            fputs(text, stdout);
        ok = ok && output_write_packed(output, write_text, text, error);
    }
    free(text);
    return ok && run->failures == 0;
}

static bool open_files(void *context, struct error *error) {
    struct model_run *run = context;
    const struct arguments *arguments = run->arguments;
    const char *extension = arguments->options[OPTION_JSON].given ? ".json"
                            : arguments->own[MODEL_SWEEP].given   ? ".csv"
                                                                  : ".txt";
    struct named_file model = {"the model", .path = arguments->operands[0]};
    struct named_file output = {"--output", arguments->options[OPTION_OUTPUT].text,
                                "model saves what it prints: .json with --json, otherwise .csv "
                                "with --sweep, and otherwise text",
                                .extensions = {extension}};
    return read_options(run, error) && check_outputs(&output, 1, &model, 1, error) &&
           source_load(&run->source, model.path, error);
}

static bool solve_model(void *context, struct error *error) {
    struct model_run *run = context;
    const struct arguments *arguments = run->arguments;
    const struct option_value *own = arguments->own;
    struct setting_texts set = {own[MODEL_SET].uses, own[MODEL_SET].use_count};
    struct setting_texts swept = {own[MODEL_SWEEP].uses, own[MODEL_SWEEP].use_count};
    bool ok = san_sweep_open(&run->sweep, set, swept, &run->source, error);
    if (ok)
        run->team = team_open((uint32_t)arguments->options[OPTION_THREADS].number, NULL, error);
    ok = run->team && solve_and_print(run, error) && finish_output(error);
    team_close(run->team);
    san_sweep_close(&run->sweep);
    return ok;
}

static bool run_model(const struct arguments *arguments, struct comm *comm, struct error *error) {
    struct model_run run = {arguments, clock_seconds(), .warnings = warnings_for(arguments)};
    bool ok = read_on_master(comm, open_files, &run, error);
    ignore_warning_signal();
    ok = ok && run_on_master(comm, solve_model, &run, error);
    source_free(&run.source);
    return ok;
}

const struct command model_command = {
    "model",
    "FILE.san",
    "Solve a stochastic automata network for its stationary results",
    .least_operands = 1,
    .most_operands = 1,
    .shared =
        SHARED(THREADS) | SHARED(MEMORY_LIMIT) | SHARED(JSON) | SHARED(OUTPUT) | SHARED(QUIET),
    .own = model_options,
    .own_count = MODEL_OPTION_COUNT,
    .run_on_all = run_model,
};
