#include "api/handles.h"
#include "api/settings.h"
#include "core/text.h"
#include "io/output.h"

#include <stdlib.h>
#include <string.h>

const char *mochila_version(void) {
    return MOCHILA_VERSION;
}

const mochila_options *options_or_defaults(const mochila_options *options, mochila_options *spare) {
    if (options)
        return options;
    *spare = (mochila_options){0};
    shared_options_reset(spare->values);
    return spare;
}

mochila_status mochila_options_create(mochila_options **options, mochila_error *error) {
    struct error fault;
    bool ok = REQUIRE(options, &fault) &&
              ((*options = malloc(sizeof **options)) != NULL || out_of_memory(&fault));
    if (ok)
        options_or_defaults(NULL, *options);
    return api_status(ok, &fault, error);
}

void mochila_options_free(mochila_options *options) {
    if (!options)
        return;
    options_free(options->values, OPTION_COUNT);
    selection_free(&options->start);
    free(options);
}

static bool set_option(mochila_options *options, const char *name, const char *value,
                       struct error *error) {
    for (enum option_id option = 0; option < LIBRARY_OPTION_COUNT; option++)
        if (shared_option(option) && strcmp(name, option_name(option)) == 0)
            return option_set(shared_option(option), value, &options->values[option], error);
    return FAIL(error, ERROR_INPUT, "the library has no option \"%.60s\"", name);
}

mochila_status mochila_options_set(mochila_options *options, const char *name, const char *value,
                                   mochila_error *error) {
    struct error fault;
    bool ok = REQUIRE(options, &fault) && REQUIRE(name, &fault) && REQUIRE(value, &fault) &&
              set_option(options, name, value, &fault);
    return api_status(ok, &fault, error);
}

mochila_status mochila_options_check(const mochila_options *options, mochila_error *error) {
    struct error fault;
    return api_status(!options || check_options(options->values, &fault), &fault, error);
}

void mochila_options_start_clock(mochila_options *options) {
    if (options)
        options->clock_start = clock_seconds();
}

static bool choose_counts(const int64_t *counts, size_t items, struct selection *choice,
                          struct error *error) {
    if (items > MAX_ITEMS)
        return FAIL(error, ERROR_INPUT, "a start has up to %u items", MAX_ITEMS);
    return selection_from_counts(choice, counts, (uint32_t)items, error);
}

mochila_status mochila_options_set_start(mochila_options *options, size_t items,
                                         const int64_t *counts, mochila_error *error) {
    struct error fault;
    struct selection start = {0};
    bool ok = REQUIRE(options, &fault) && (!counts || choose_counts(counts, items, &start, &fault));
    selection_free(ok ? &options->start : &start);
    if (ok) {
        options->start = start;
        options->start_items = items;
    }
    return api_status(ok, &fault, error);
}

void mochila_options_on_progress(mochila_options *options, mochila_progress_callback *callback,
                                 void *context) {
    if (!options)
        return;
    options->on_progress = callback;
    options->progress_context = context;
}

void mochila_options_on_warning(mochila_options *options, mochila_warning_callback *callback,
                                void *context) {
    if (!options)
        return;
    options->on_warning = callback;
    options->warning_context = context;
}

void mochila_options_on_result(mochila_options *options, mochila_result_callback *callback,
                               void *context) {
    if (!options)
        return;
    options->on_result = callback;
    options->result_context = context;
}

static void pass_warning(const char *message, void *context) {
    const mochila_options *options = context;
    char *text = strdup(message);
    options->on_warning(text ? text_make_printable(text) : "no memory for a warning",
                        options->warning_context);
    free(text);
}

struct warnings warnings_of(const mochila_options *options) {
    return (struct warnings){options && options->on_warning ? pass_warning : NULL, (void *)options};
}

struct input_options reading_wishes(const mochila_options *options) {
    struct input_options wishes = input_options_from(options->values);
    wishes.cancelled = options->canceller ? &options->canceller->requested : NULL;
    return wishes;
}

const char *use_tables(struct input_options *wishes, const mochila_table *items,
                       const mochila_table *knapsacks, const mochila_table *pairs) {
    wishes->header = HEADER_YES;
    wishes->lines = NULL;
    wishes->item_table = items;
    if ((wishes->knapsack_table = knapsacks))
        wishes->knapsacks = knapsacks->name ? knapsacks->name : "knapsacks";
    if ((wishes->pair_table = pairs))
        wishes->pairs = pairs->name ? pairs->name : "pairs";
    return items->name ? items->name : "items";
}

bool open_session(struct session *session, const mochila_ranks *ranks, struct comm *alone,
                  const mochila_options *options, struct error *error) {
    struct session_options wishes = session_options_from(options->values);
    wishes.canceller = options->canceller;
    wishes.warnings = warnings_of(options);
    wishes.on_progress = options->on_progress;
    wishes.progress_context = options->progress_context;
    *alone = comm_alone();
    session_open(session, ranks ? ranks->comm : alone, wishes);
    comm_allow_silence(session->comm, INFINITY); /* the ranks may come at any time */
    return check_options(options->values, error);
}

bool claim_checkpoint(const mochila_options *options, struct file_lock *lock, struct error *error) {
    const char *path = options->values[OPTION_CHECKPOINT].text;
    struct warnings warnings = warnings_of(options);
    return !path || (output_check(path, error) && file_lock_take(lock, path, &warnings, error));
}

mochila_status mochila_canceller_create(mochila_canceller **canceller, mochila_error *error) {
    struct error fault;
    bool ok = REQUIRE(canceller, &fault) &&
              ((*canceller = calloc(1, sizeof **canceller)) != NULL || out_of_memory(&fault));
    return api_status(ok, &fault, error);
}

void mochila_canceller_free(mochila_canceller *canceller) {
    free(canceller);
}

void mochila_options_set_canceller(mochila_options *options, mochila_canceller *canceller) {
    if (options)
        options->canceller = canceller;
}

void mochila_cancel(mochila_canceller *canceller, int urgent) {
    if (canceller && urgent)
        atomic_store(&canceller->urgent, true);
    if (canceller)
        atomic_store(&canceller->requested, true);
}
