#include "study/options.h"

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
    [STUDY_SURVIVE] = {"survive", "TIME", TYPE_TEXT,
                       .help = "predict a launch of this length that outlives lost nodes"},
};

/* An entry is a value or a range FIRST-LAST. With a `second` spec it is a pair FIRSTxSECOND. */
static bool add_entry(const struct option_spec *spec, const struct option_spec *second, char *entry,
                      struct number_list *list, struct error *error) {
    char *mark =
        spec->type == TYPE_WHOLE && *entry ? strpbrk(entry + 1, second ? "xX" : "-") : NULL;
    if (second && !mark)
        return FAIL(error, ERROR_INPUT, "--shapes needs BLOCKSxTHREADS, not \"%.40s\"", entry);
    if (mark)
        *mark = '\0';
    uint64_t first, last;
    if (!option_parse(spec, entry, &first, error) ||
        !option_parse(second ? second : spec, mark ? mark + 1 : entry, &last, error))
        return false;
    if (second)
        first = last = shape_of(first, last);
    if (last < first)
        return FAIL(error, ERROR_INPUT, "--%s: the range from %s must rise", spec->name, entry);
    for (uint64_t number = first; number <= last; number++)
        if (!list_add(list, number))
            return FAIL(error, ERROR_INPUT, "--%s has over %d entries", spec->name, LONGEST_LIST);
    return true;
}

static bool read_list(const struct option_spec *spec, const struct option_spec *second,
                      struct option_value value, struct number_list *list, struct error *error) {
    for (const char *at = value.given ? value.text : NULL, *comma; at;
         at = comma ? comma + 1 : NULL) {
        char entry[64];
        comma = strchr(at, ',');
        at += strspn(at, " ");
        size_t length = strcspn(at, ",");
        while (length > 0 && at[length - 1] == ' ')
            length--;
        snprintf(entry, sizeof entry, "%.*s", (int)min_u64(length, sizeof entry), at);
        if (!add_entry(spec, second, entry, list, error))
            return false;
    }
    return true;
}

static bool read_ranks(const struct option_value *own, enum study_option option,
                       struct number_list *list, struct error *error) {
    struct option_spec spec = {study_options[option].name, .type = TYPE_WHOLE, .least = 1,
                               .most = UINT32_MAX};
    return read_list(&spec, NULL, own[option], list, error);
}

static bool read_grid(const struct option_value *own, const struct option_value *of_methods,
                      solve_option_function *solve_option, struct study_plan *plan,
                      struct error *error) {
    struct grid *grid = &plan->grid;
    struct number_list blocks = {0}, sizes = {0};
    struct number_list *lists[STUDY_OPTION_COUNT] = {
        [STUDY_METHOD] = &grid->methods,  [STUDY_BACKEND] = &grid->backends,
        [STUDY_THREADS] = &grid->threads, [STUDY_BLOCKS] = &blocks,
        [STUDY_BLOCK_SIZE] = &sizes,      [STUDY_INSTANCE] = &plan->indexes};
    struct option_spec pair[] = {*solve_option("blocks"), *solve_option("block-size")};
    pair[0].name = pair[1].name = study_options[STUDY_SHAPES].name;
    bool ok = read_ranks(own, STUDY_RANKS, &grid->ranks, error) &&
              read_list(&pair[0], &pair[1], own[STUDY_SHAPES], &grid->shapes, error);
    for (size_t i = 0; ok && i < STUDY_OPTION_COUNT; i++)
        ok = !lists[i] ||
             read_list(solve_option(study_options[i].name), NULL, own[i], lists[i], error);
    for (size_t i = 0; ok && method_option(i); i++)
        ok = read_list(method_option(i), NULL, of_methods[i], &grid->options[i], error);
    for (uint32_t i = 0; ok && blocks.count + sizes.count > 0 && i < max_u32(blocks.count, 1); i++)
        for (uint32_t k = 0; k < max_u32(sizes.count, 1); k++)
            if (!list_add(&grid->shapes, shape_of(blocks.at[i], sizes.at[k])))
                return FAIL(error, ERROR_INPUT, "the grid has over %d launch shapes", LONGEST_LIST);
    return ok && grid_check(grid, error);
}

const char *study_option_given(const struct option_value *own, enum study_option first,
                               enum study_option end) {
    for (enum study_option option = first; option < end; option++)
        if (own[option].given)
            return study_options[option].name;
    return NULL;
}

static bool read_duration(const struct option_value *own, enum study_option option, double least,
                          double *seconds, struct error *error) {
    static const struct {
        const char *name;
        double seconds;
    } units[] = {{"", 1},     {"s", 1},     {"m", 60},        {"min", 60},
                 {"h", 3600}, {"d", 86400}, {"w", 7 * 86400}, {"y", 365.25 * 86400}};
    const char *text = own[option].text;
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

bool prediction_request_from(const struct option_value *own, struct prediction_request *request,
                             struct error *error) {
    const char *qualifier = study_option_given(own, STUDY_MTBF, STUDY_OPTION_COUNT);
    struct number_list ranks = {0};
    *request = (struct prediction_request){
        .ranks_per_node = (uint32_t)own[STUDY_RANKS_PER_NODE].number, .mtbf = INFINITY};
    if (!own[STUDY_PREDICT].given)
        return !qualifier || FAIL(error, ERROR_INPUT, "--%s needs --predict", qualifier);
    if (qualifier && !own[STUDY_MTBF].given)
        return FAIL(error, ERROR_INPUT, "--%s needs --mtbf", qualifier);
    if (!read_ranks(own, STUDY_PREDICT, &ranks, error) ||
        (qualifier && !read_duration(own, STUDY_MTBF, 1, &request->mtbf, error)) ||
        !read_duration(own, STUDY_REPAIR, 0, &request->repair, error) ||
        (own[STUDY_SURVIVE].given &&
         !read_duration(own, STUDY_SURVIVE, 1, &request->survive, error)))
        return false;
    list_sort(&ranks);
    for (uint32_t i = 0; i < ranks.count; i++) {
        if (i == MOST_PREDICTED_SIZES || ranks.at[i] > MOST_PREDICTED_RANKS)
            return FAIL(error, ERROR_INPUT, "--predict takes up to %d sizes of up to %d ranks",
                        MOST_PREDICTED_SIZES, MOST_PREDICTED_RANKS);
        request->ranks[request->count++] = (uint32_t)ranks.at[i];
    }
    return true;
}

struct sheet_file optima_file_from(const struct option_value *own) {
    return (struct sheet_file){own[STUDY_OPTIMA].text, own[STUDY_OPTIMA_ENCODING].text,
                               (enum decimal_mark)own[STUDY_OPTIMA_MARK].number};
}

bool study_plan_from(const struct option_value *own, const struct option_value *of_methods,
                     solve_option_function *solve_option, struct study_plan *plan,
                     struct error *error) {
    struct decimal number;
    plan->protocol.range_size = own[STUDY_RANGE_SIZE].number;
    plan->protocol.weak = own[STUDY_WEAK].given;
    plan->protocol.placement = (enum placement)own[STUDY_PLACEMENT].number;
    plan->repeats = (uint32_t)own[STUDY_REPEATS].number;
    plan->target = own[STUDY_TARGET].text;
    plan->optima = optima_file_from(own);
    plan->folder = own[STUDY_OUT].text;
    plan->warm_up = option_real(own[STUDY_WARM_UP]);
    if (plan->file_count == 0 && !own[STUDY_PRESET].given)
        return FAIL(error, ERROR_INPUT, "no instance; usage: mochila study FILE... --out DIR");
    if (!plan->folder)
        return FAIL(error, ERROR_INPUT, "a study needs a folder: add --out DIR");
    if (own[STUDY_PRESET].given) {
        plan->protocol.preset = PRESET_THESIS;
        plan->protocol.iterations = THESIS_ITERATIONS;
        plan->repeats = own[STUDY_REPEATS].given ? plan->repeats : THESIS_REPEATS;
        return true;
    }
    if (plan->protocol.weak && !plan->protocol.iterations)
        return FAIL(error, ERROR_INPUT, "--weak needs --iterations, which are then for each rank");
    if (plan->target && !decimal_parse(plan->target, &number) &&
        strcmp(plan->target, TARGET_OPTIMUM) != 0)
        return FAIL(error, ERROR_INPUT,
                    "--target needs a number or \"" TARGET_OPTIMUM "\", not \"%.40s\"",
                    plan->target);
    return read_grid(own, of_methods, solve_option, plan, error);
}
