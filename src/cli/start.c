#include "cli/start.h"

#include "cli/commands.h"
#include "core/check.h"
#include "io/saved_result.h"

#include <stdlib.h>

static bool set_start(const struct choice *choice, size_t items, mochila_options *options,
                      struct error *error) {
    int64_t *counts = calloc(items + 1, sizeof *counts);
    if (!counts)
        return out_of_memory(error);
    for (uint32_t place = 0; place < choice->selection.count; place++)
        counts[choice->selection.items[place]] = choice_count(choice, place);
    mochila_error failure;
    mochila_options_set_start(options, items, counts, &failure);
    free(counts);
    return library_ok(&failure, error);
}

bool load_start(const char *path, const mochila_instance *instance, mochila_options *options,
                struct error *error) {
    struct saved_result saved;
    struct error fault;
    char hint[OLD_READING_HINT_SIZE];
    int64_t loads[MAX_CONSTRAINTS];
    bool ok = saved_result_load(&saved, path, error) &&
              ((check_choice(&instance->input, &saved.choice, NULL, loads, &fault) &&
                saved_names_agree(&saved, &instance->input, &fault)) ||
               FAIL(error, ERROR_INPUT, "--start %s: %s%s", saved.path, fault.message,
                    saved_reading_hint(&saved, &instance->input, hint)));
    if (!ok)
        error->kind = ERROR_INPUT;
    ok = ok && set_start(&saved.choice, mochila_instance_items(instance), options, error);
    saved_result_free(&saved);
    return ok;
}
