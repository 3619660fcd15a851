#include "api/handles.h"
#include "core/text.h"

#include <stdio.h>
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
    free(options->start);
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

mochila_status mochila_options_set_start(mochila_options *options, size_t items,
                                         const int64_t *counts, mochila_error *error) {
    struct error fault;
    int64_t *copy = NULL;
    bool ok = REQUIRE(options, &fault) &&
              (!counts || (copy = calloc(max_u64(items, 1), sizeof *copy)) != NULL ||
               out_of_memory(&fault));
    if (ok) {
        free(options->start);
        options->start = copy ? memcpy(copy, counts, items * sizeof *copy) : NULL;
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

static void pass_warning(const char *message, void *context) {
    const mochila_options *options = context;
    char text[1024];
    snprintf(text, sizeof text, "%s", message);
    options->on_warning(text_make_printable(text), options->warning_context);
}

struct warnings warnings_of(const mochila_options *options) {
    return (struct warnings){options->on_warning ? pass_warning : NULL, (void *)options};
}
