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

/* Returns the hash. Digits that look like noise are exact by now. */
static inline uint64_t pass_through(struct input *input, instance_writer *write) {
    struct source source = {.name = "written"};
    struct error error;
    FILE *file = open_memstream(&source.text, &source.size);
    if (!write(input, file, &(struct warnings){0}, &error))
        abort();
    fclose(file);
    input_free(input);
    if (!read_source(&source, &(struct input_options){.decimals = EXACT_DECIMALS},
                     &(struct warnings){0}, input, &error))
        abort();
    source_free(&source);
    return model_hash(&input->model);
}

/** A refusal must be one of input, and whatever is accepted must survive being written. */
static inline int try_reading(const uint8_t *data, size_t size, struct input_options options) {
    struct source source = source_from(data, size);
    struct input input;
    struct error error;
    if (read_source(&source, &options, &(struct warnings){0}, &input, &error)) {
        /* Writing drops trailing zeros, so the places are settled only after one pass. */
        uint64_t hash = pass_through(&input, write_json_instance);
        if (pass_through(&input, write_lp_instance) != hash ||
            pass_through(&input, write_mps_instance) != hash ||
            pass_through(&input, write_json_instance) != hash)
            abort();
        input_free(&input);
    } else if (error.kind != ERROR_INPUT) {
        abort();
    }
    source_free(&source);
    return 0;
}
