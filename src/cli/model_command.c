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

struct session {
    const struct arguments *arguments;
    double start;
    struct source source;
    struct sweep sweep;
    struct san_options options;
    struct team *team;
    struct warnings warnings;
    FILE *out;
    json_object *document; /* with --json */
    json_object *rows;     /* with --sweep too */
    size_t failures;
};

static bool read_options(struct session *session, struct error *error) {
    const struct option_value *own = session->arguments->own;
    char *end;
    double tolerance = strtod(own[MODEL_TOLERANCE].text, &end);
    session->options = (struct san_options){
        .no_lumping = own[MODEL_NO_LUMPING].given,
        .method = (enum san_method)own[MODEL_METHOD].number,
        .storage = (enum san_storage)own[MODEL_STORAGE].number,
        .tolerance = tolerance,
        .most_iterations = own[MODEL_MAX_ITERATIONS].number,
        .memory = (double)session->arguments->options[OPTION_MEMORY_LIMIT].number};
    if (*end || !(tolerance > 0 && tolerance <= 0.01))
        return FAIL(error, ERROR_INPUT,
                    "--tolerance needs a number above 0 and up to 0.01, not \"%.40s\"",
                    own[MODEL_TOLERANCE].text);
    return true;
}

/* Starts a message with the point of the sweep that it is about. */
static void name_point(const struct sweep *sweep, const char *message, struct error *named) {
    char point[200] = "";
    for (size_t i = 0, length = 0; i < sweep->swept_count && length < sizeof point; i++)
        length += (size_t)snprintf(point + length, sizeof point - length, "%s=%s%s",
                                   sweep->settings[i].name, sweep->settings[i].value,
                                   i + 1 < sweep->swept_count ? ", " : ": ");
    error_set(named, ERROR_INPUT, "%s%s%s", *point ? "with " : "", point, message);
}

static void warn_at_point(const char *message, void *context) {
    const struct session *session = context;
    struct error named;
    name_point(&session->sweep, message, &named);
    warn_user(&session->warnings, "%s", named.message);
}

static bool read_point(struct session *session, size_t point, const struct warnings *warnings,
                       struct san_model *model, struct error *error) {
    sweep_go_to(&session->sweep, point);
    return san_read(model, &session->source, session->sweep.settings, session->sweep.setting_count,
                    warnings, error);
}

static bool solve_once(struct session *session, struct error *error) {
    struct san_model model;
    struct san_solution solution = {0};
    bool ok =
        read_point(session, 0, &session->warnings, &model, error) &&
        san_solve(&model, &session->options, session->team, &session->warnings, &solution, error);
    struct model_report report = {&model, &session->sweep, &solution,
                                  clock_seconds() - session->start};
    if (ok && session->document)
        model_describe(session->document, &report);
    else if (ok)
        model_print_text(session->out, &report);
    san_solution_free(&solution);
    san_model_free(&model);
    return ok;
}

/* A point that cannot be solved leaves an empty row, and the others go on. */
static void add_row(struct session *session, const struct san_model *model, bool first,
                    struct error *error) {
    struct warnings warnings = {warn_at_point, session};
    struct san_solution solution;
    struct error cause;
    double start = clock_seconds();
    bool ok = san_solve(model, &session->options, session->team, &warnings, &solution, &cause);
    struct model_report report = {model, &session->sweep, ok ? &solution : NULL,
                                  clock_seconds() - start};
    if (!ok) {
        if (session->failures++ > 0)
            print_notice("error", error->message);
        name_point(&session->sweep, cause.message, error);
        error->kind = cause.kind;
    }
    if (session->rows) {
        model_describe(append(session->rows, new_object()), &report);
    } else {
        if (first)
            model_print_header(session->out, &report);
        model_print_row(session->out, &report);
        fflush(session->out);
    }
    san_solution_free(&solution);
}

/* Every point is read before the first is solved, so that a mistake costs no time. */
static bool solve_sweep(struct session *session, struct error *error) {
    bool ok = true;
    if (session->document)
        session->rows = put(session->document, "sweep", new_array());
    for (int solving = 0; solving < 2; solving++)
        for (size_t point = 0; ok && point < session->sweep.point_count; point++) {
            struct san_model model;
            struct error cause;
            ok = read_point(session, point, solving || point ? NULL : &session->warnings, &model,
                            &cause);
            if (ok && solving)
                add_row(session, &model, point == 0, error);
            if (!ok) {
                name_point(&session->sweep, cause.message, error);
                error->kind = cause.kind;
            }
            san_model_free(&model);
        }
    return ok;
}

static void write_text(FILE *file, const void *text) {
    fputs(text, file);
}

static bool solve_and_print(struct session *session, struct error *error) {
    const struct option_value *options = session->arguments->options;
    const char *output = options[OPTION_OUTPUT].text;
    char *text = NULL;
    size_t size;
    session->out = output ? open_memstream(&text, &size) : stdout;
    if (!session->out)
        return out_of_memory(error);
    if (options[OPTION_JSON].given)
        session->document = model_new_document(session->source.name);
    bool ok = session->sweep.swept_count ? solve_sweep(session, error) : solve_once(session, error);
    if (ok && session->document)
        print_json(session->out, session->document);
    else
        json_object_put(session->document);
    if (output) {
        ok = (fclose(session->out) == 0 || out_of_memory(error)) && ok;
        if (ok)
            fputs(text, stdout);
        ok = ok && output_write_packed(output, write_text, text, error);
    }
    free(text);
    return ok && session->failures == 0;
}

static bool open_files(void *context, struct error *error) {
    struct session *session = context;
    const struct arguments *arguments = session->arguments;
    const char *extension = arguments->options[OPTION_JSON].given ? ".json"
                            : arguments->own[MODEL_SWEEP].given   ? ".csv"
                                                                  : ".txt";
    struct named_file model = {"the model", .path = arguments->operands[0]};
    struct named_file output = {"--output", arguments->options[OPTION_OUTPUT].text,
                                "model saves what it prints: .json with --json, otherwise .csv "
                                "with --sweep, and otherwise text",
                                .extensions = {extension}};
    return read_options(session, error) && check_outputs(&output, 1, &model, 1, error) &&
           source_load(&session->source, model.path, error);
}

static bool solve_model(void *context, struct error *error) {
    struct session *session = context;
    const struct arguments *arguments = session->arguments;
    bool ok = sweep_open(&session->sweep, &arguments->own[MODEL_SET], &arguments->own[MODEL_SWEEP],
                         &session->source, error);
    if (ok)
        session->team = team_open((uint32_t)arguments->options[OPTION_THREADS].number, NULL, error);
    ok = session->team && solve_and_print(session, error) && finish_output(error);
    team_close(session->team);
    sweep_close(&session->sweep);
    return ok;
}

static bool run_model(const struct arguments *arguments, struct comm *comm, struct error *error) {
    struct session session = {arguments, clock_seconds(), .warnings = warnings_for(arguments)};
    bool ok = read_on_master(comm, open_files, &session, error);
    ignore_warning_signal();
    ok = ok && run_on_master(comm, solve_model, &session, error);
    source_free(&session.source);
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
