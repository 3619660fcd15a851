/* What the targets for the readers of instances share. */
#pragma once

#include "io/read.h"
#include "presolve/identity.h"
#include "report/instance.h"

#include <stdlib.h>
#include <string.h>

/** The bytes up to the first NUL, as a loaded file. */
static inline struct source source_from(const uint8_t *data, size_t size) {
    struct source source = {"fuzz", .text = strndup((const char *)data, size)};
    if (!source.text)
        abort();
    source.size = strlen(source.text);
    return source;
}

/* Writing drops trailing zeros, so the places are settled only after one pass. */
static inline void pass_through_json(struct input *input) {
    struct source source = {.name = "written"};
    FILE *file = open_memstream(&source.text, &source.size);
    write_json_instance(input, file);
    fclose(file);
    input_free(input);
    struct error error;
    if (!read_source(&source, &(struct input_options){.decimals = AUTOMATIC_DECIMALS},
                     &(struct warnings){0}, input, &error))
        abort();
    source_free(&source);
}

/** A refusal must be one of input, and whatever is accepted must survive being written. */
static inline int try_reading(const uint8_t *data, size_t size, struct input_options options) {
    struct source source = source_from(data, size);
    struct input input;
    struct error error;
    if (read_source(&source, &options, &(struct warnings){0}, &input, &error)) {
        pass_through_json(&input);
        uint64_t hash = model_hash(&input.model);
        pass_through_json(&input);
        if (model_hash(&input.model) != hash)
            abort();
        input_free(&input);
    } else if (error.kind != ERROR_INPUT) {
        abort();
    }
    source_free(&source);
    return 0;
}
