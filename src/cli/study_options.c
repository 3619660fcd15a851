#include "cli/study_options.h"

#include "api/settings.h"
#include "study/thesis.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

const struct option_spec study_options[STUDY_OPTION_COUNT] = {
    [STUDY_OUT] = {"out", "DIR", TYPE_FILE,
                   .help = "the study's folder; the same command resumes it"},
    [STUDY_PRESET] = {"preset", "NAME", TYPE_CHOICE,
                      .help = "a published experiment in place of files",
                      .choices = preset_names + 1},
    [STUDY_REPEATS] = {"repeats", "R", TYPE_WHOLE,
                       .help = "runs of each setting, each with the next seed", .initial = "10",
                       .least = 1, .most = MAX_REPEATS},
    [STUDY_WARM_UP] = {"warm-up", "SECONDS", TYPE_SECONDS,
                       .help = "of unrecorded search for each setting", .initial = "0.02"},
    [STUDY_METHOD] =
        {"method", "LIST", TYPE_TEXT,
         .help = "of solve's methods (default: auto's search); their options take lists too"},
    [STUDY_BACKEND] = {"backend", "LIST", TYPE_TEXT,
                       .help = "of serial, threads, cuda, auto (default: threads)"},
    [STUDY_RANKS] = {"ranks", "LIST", TYPE_TEXT,
                     .help = "such as 1,2,4 or 1-8 (default: powers of two, and all launched)"},
    [STUDY_THREADS] = {"threads", "LIST", TYPE_TEXT,
                       .help =
                           "CPU threads of each rank (default: the cores of one launched rank)"},
    [STUDY_BLOCKS] = {"blocks", "LIST", TYPE_TEXT, .help = "blocks of a GPU launch"},
    [STUDY_BLOCK_SIZE] = {"block-size", "LIST", TYPE_TEXT, .help = "threads of a GPU block"},
    [STUDY_SHAPES] = {"shapes", "LIST", TYPE_TEXT,
                      .help = "those two in pairs, such as 32x32,64x16"},
    [STUDY_INSTANCE] = {"instance", "LIST", TYPE_TEXT,
                        .help = "which instances of each file, from 1"},
    [STUDY_WEAK] = {"weak", NULL, TYPE_FLAG, .help = "weak scaling: --iterations is for each rank"},
    [STUDY_TARGET] = {"target", "VALUE", TYPE_TEXT,
                      .help = "time each run to this value, or to its \"" TARGET_OPTIMUM "\""},
    [STUDY_PLACEMENT] = {"placement", "NAME", TYPE_CHOICE, .help = "of fewer ranks on the nodes",
                         .initial = "pack", .choices = placement_names},
    [STUDY_RANGE_SIZE] = {"range-size", "N", TYPE_WHOLE,
                          .help = "deal ranges of just N iterations, to load the master",
                          .least = 1, .most = UNLIMITED_ITERATIONS},
    [STUDY_OPTIMA] = {"optima", "FILE", TYPE_FILE,
                      .help = "a table of files and their known optima"},
    [STUDY_OPTIMA_ENCODING] = {"optima-encoding", "NAME", TYPE_TEXT,
                               .help = "of that table (default: UTF-8)"},
    [STUDY_OPTIMA_MARK] = {"optima-decimal-mark", "NAME", TYPE_CHOICE, .help = "of that table",
                           .initial = "auto", .choices = mark_names},
    [STUDY_REPORT] = {"report", "DIR", TYPE_FILE,
                      .help = "run nothing, and make a study's report again"},
    [STUDY_PREDICT] =
        {"predict", "LIST", TYPE_TEXT,
         .help = "model the job on so many ranks, from a study's folder in place of files"},
    [STUDY_MTBF] = {"mtbf", "TIME", TYPE_TEXT,
                    .help = "mean time to failure of one node, such as 30d (default: never)"},
    [STUDY_REPAIR] = {"repair", "TIME", TYPE_TEXT, .help = "from a failure to the job's new launch",
                      .initial = "10m"},
    [STUDY_RANKS_PER_NODE] = {"ranks-per-node", "N", TYPE_WHOLE, .help = "of the predicted cluster",
                              .initial = "1", .least = 1, .most = MOST_PREDICTED_RANKS},
};

/* An entry is a name, a number or FIRST-LAST; a shape is BLOCKSxTHREADS. */
static bool add_entry(const struct option_spec *spec, char *entry, struct number_list *list,
                      struct error *error) {
    bool shape = strcmp(spec->name, study_options[STUDY_SHAPES].name) == 0;
    char *mark = spec->type == TYPE_WHOLE && *entry ? strpbrk(entry + 1, shape ? "xX" : "-") : NULL;
    if (shape && !mark)
        return FAIL(error, ERROR_INPUT, "--shapes needs BLOCKSxTHREADS, not \"%.40s\"", entry);
    if (mark)
        *mark = '\0';
    uint64_t first, last;
    struct option_spec second = shape ? *shared_option(OPTION_BLOCK_SIZE) : *spec;
    second.name = spec->name;
    if (!option_parse(spec, entry, &first, error) ||
        !option_parse(&second, mark ? mark + 1 : entry, &last, error))
        return false;
    if (shape)
        first = last = shape_of(first, last);
    if (last < first)
        return FAIL(error, ERROR_INPUT, "--%s: the range from %s must rise", spec->name, entry);
    for (uint64_t number = first; number <= last; number++)
        if (!list_add(list, number))
            return FAIL(error, ERROR_INPUT, "--%s has over %d entries", spec->name, LONGEST_LIST);
    return true;
}

static bool parse_list(const struct option_spec *spec, const char *text, struct number_list *list,
                       struct error *error) {
    for (const char *at = text, *comma; at; at = comma ? comma + 1 : NULL) {
        char entry[64];
        comma = strchr(at, ',');
        at += strspn(at, " ");
        size_t length = strcspn(at, ",");
        while (length > 0 && at[length - 1] == ' ')
            length--;
        snprintf(entry, sizeof entry, "%.*s", (int)min_u64(length, sizeof entry), at);
        if (!add_entry(spec, entry, list, error))
            return false;
    }
    return true;
}

/* Each entry is checked as solve checks its option `like`. */
static bool read_list(const struct arguments *arguments, enum study_option option,
                      enum option_id like, struct number_list *list, struct error *error) {
    struct option_spec spec = *shared_option(like);
    spec.name = study_options[option].name;
    return parse_list(&spec, arguments->own[option].text, list, error);
}

static bool read_shapes(const struct arguments *arguments, struct number_list *shapes,
                        struct error *error) {
    struct number_list blocks = {0}, sizes = {0};
    if (!read_list(arguments, STUDY_SHAPES, OPTION_BLOCKS, shapes, error) ||
        !read_list(arguments, STUDY_BLOCKS, OPTION_BLOCKS, &blocks, error) ||
        !read_list(arguments, STUDY_BLOCK_SIZE, OPTION_BLOCK_SIZE, &sizes, error))
        return false;
    for (uint32_t i = 0; blocks.count + sizes.count > 0 && i < max_u32(blocks.count, 1); i++)
        for (uint32_t k = 0; k < max_u32(sizes.count, 1); k++)
            if (!list_add(shapes, shape_of(blocks.at[i], sizes.at[k])))
                return FAIL(error, ERROR_INPUT, "the grid has over %d launch shapes", LONGEST_LIST);
    return true;
}

static bool read_grid(const struct arguments *arguments, struct study_plan *plan,
                      struct error *error) {
    struct grid *grid = &plan->grid;
    const struct option_value *values = &arguments->options[OPTION_OF_METHODS];
    for (size_t i = 0; method_option(i); i++)
        if (values[i].given &&
            !parse_list(method_option(i), values[i].text, &grid->options[i], error))
            return false;
    return read_list(arguments, STUDY_METHOD, OPTION_METHOD, &grid->methods, error) &&
           read_list(arguments, STUDY_BACKEND, OPTION_BACKEND, &grid->backends, error) &&
           read_list(arguments, STUDY_RANKS, OPTION_INSTANCE, &grid->ranks, error) &&
           read_list(arguments, STUDY_THREADS, OPTION_THREADS, &grid->threads, error) &&
           read_list(arguments, STUDY_INSTANCE, OPTION_INSTANCE, &plan->indexes, error) &&
           read_shapes(arguments, &grid->shapes, error) && grid_check(grid, error);
}

/* The first that was given, of the study's own from `first` up to `end` and the shared ones. */
static const char *first_given(const struct arguments *arguments, enum study_option first,
                               enum study_option end, uint64_t shared) {
    for (enum study_option option = first; option < end; option++)
        if (arguments->own[option].given)
            return study_options[option].name;
    for (enum option_id option = 0; option < OPTION_COUNT; option++)
        if (shared >> option & 1 && arguments->options[option].given)
            return option_name(option);
    return NULL;
}

bool refuse_run_options(const struct arguments *arguments, const char *option,
                        struct error *error) {
    const char *given =
        first_given(arguments, 0, STUDY_OPTIMA, STUDY_SHARED_OPTIONS & ~SHARED(QUIET));
    return !given ||
           FAIL(error, ERROR_INPUT, "--%s runs nothing, so --%s has no effect", option, given);
}

static bool read_duration(const struct arguments *arguments, enum study_option option, double least,
                          double *seconds, struct error *error) {
    static const struct {
        const char *name;
        double seconds;
    } units[] = {{"", 1},     {"s", 1},     {"m", 60},        {"min", 60},
                 {"h", 3600}, {"d", 86400}, {"w", 7 * 86400}, {"y", 365.25 * 86400}};
    const char *text = arguments->own[option].text;
    char *unit;
    double number = strtod(text, &unit);
    bool decimal = unit > text && strspn(text, "0123456789.eE+") >= (size_t)(unit - text);
    for (size_t i = 0; decimal && i < COUNT_OF(units); i++) {
        *seconds = number * units[i].seconds;
        if (strcmp(unit + (*unit == ' '), units[i].name) == 0 && *seconds >= least &&
            *seconds <= 1e15)
            return true;
    }
    return FAIL(error, ERROR_INPUT,
                "--%s needs a time from %g to 1e15 seconds, such as 90s, 10m, 12h, 30d or 2y, not "
                "\"%.40s\"",
                study_options[option].name, least, text);
}

static int compare_ranks(const void *left, const void *right) {
    uint32_t a = *(const uint32_t *)left, b = *(const uint32_t *)right;
    return (a > b) - (a < b);
}

bool prediction_request_from(const struct arguments *arguments, struct prediction_request *request,
                             struct error *error) {
    const struct option_value *own = arguments->own;
    const char *qualifier = first_given(arguments, STUDY_MTBF, STUDY_OPTION_COUNT, 0);
    struct number_list ranks = {0};
    *request = (struct prediction_request){
        .ranks_per_node = (uint32_t)own[STUDY_RANKS_PER_NODE].number, .mtbf = INFINITY};
    if (!own[STUDY_PREDICT].given)
        return !qualifier || FAIL(error, ERROR_INPUT, "--%s needs --predict", qualifier);
    if (qualifier && !own[STUDY_MTBF].given)
        return FAIL(error, ERROR_INPUT, "--%s needs --mtbf", qualifier);
    if (!read_list(arguments, STUDY_PREDICT, OPTION_INSTANCE, &ranks, error) ||
        (qualifier && !read_duration(arguments, STUDY_MTBF, 1, &request->mtbf, error)) ||
        !read_duration(arguments, STUDY_REPAIR, 0, &request->repair, error))
        return false;
    for (uint32_t i = 0; i < ranks.count; i++) {
        if (i == MOST_PREDICTED_SIZES || ranks.at[i] > MOST_PREDICTED_RANKS)
            return FAIL(error, ERROR_INPUT, "--predict takes up to %d sizes of up to %d ranks",
                        MOST_PREDICTED_SIZES, MOST_PREDICTED_RANKS);
        request->ranks[request->count++] = (uint32_t)ranks.at[i];
    }
    qsort(request->ranks, request->count, sizeof *request->ranks, compare_ranks);
    return true;
}

static bool apply_preset(const struct arguments *arguments, struct study_plan *plan,
                         struct error *error) {
    const char *given = first_given(arguments, STUDY_METHOD, STUDY_REPORT,
                                    STUDY_SHARED_OPTIONS & ~SHARED(QUIET) & ~SHARED(SEED));
    if (given || plan->file_count > 0)
        return FAIL(error, ERROR_INPUT, "--preset fixes the instances and the grid; drop %s%.200s",
                    given ? "--" : "", given ? given : plan->files[0]);
    plan->protocol.preset = PRESET_THESIS;
    plan->protocol.iterations = THESIS_ITERATIONS;
    plan->repeats = arguments->own[STUDY_REPEATS].given ? plan->repeats : THESIS_REPEATS;
    return true;
}

struct sheet_file optima_file_from(const struct arguments *arguments) {
    const struct option_value *own = arguments->own;
    return (struct sheet_file){own[STUDY_OPTIMA].text, own[STUDY_OPTIMA_ENCODING].text,
                               (enum decimal_mark)own[STUDY_OPTIMA_MARK].number};
}

bool study_plan_from(const struct arguments *arguments, struct study_plan *plan,
                     struct error *error) {
    const struct option_value *own = arguments->own, *shared = arguments->options;
    struct request request;
    struct decimal number;
    if (!request_from(shared, &request, error))
        return false;
    *plan = (struct study_plan){
        .files = arguments->operands,
        .file_count = (uint32_t)arguments->operand_count,
        .input = input_options_from(shared),
        .protocol = {.seed = request.seed,
                     .iterations = request.iterations,
                     .time_limit = isfinite(request.time_limit) ? request.time_limit : (double)NAN,
                     .memory_limit = shared[OPTION_MEMORY_LIMIT].number,
                     .range_size = own[STUDY_RANGE_SIZE].number,
                     .weak = own[STUDY_WEAK].given,
                     .schedule = request.schedule,
                     .placement = (enum placement)own[STUDY_PLACEMENT].number},
        .repeats = (uint32_t)own[STUDY_REPEATS].number,
        .target = own[STUDY_TARGET].text,
        .optima = optima_file_from(arguments),
        .folder = own[STUDY_OUT].text,
        .warm_up = option_real(own[STUDY_WARM_UP]),
        .words = arguments->words};
    if (plan->file_count == 0 && !own[STUDY_PRESET].given)
        return FAIL(error, ERROR_INPUT, "no instance; usage: mochila study FILE... --out DIR");
    if (!plan->folder)
        return FAIL(error, ERROR_INPUT, "a study needs a folder: add --out DIR");
    if (own[STUDY_PRESET].given)
        return apply_preset(arguments, plan, error);
    if (plan->protocol.weak && !request.iterations)
        return FAIL(error, ERROR_INPUT, "--weak needs --iterations, which are then for each rank");
    if (plan->target && !decimal_parse(plan->target, &number) &&
        strcmp(plan->target, TARGET_OPTIMUM) != 0)
        return FAIL(error, ERROR_INPUT,
                    "--target needs a number or \"" TARGET_OPTIMUM "\", not \"%.40s\"",
                    plan->target);
    return read_grid(arguments, plan, error);
}
