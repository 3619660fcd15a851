/* Extending lists on a GPU. Any failure, a full card above all, leaves the list as it was. */
#pragma once

#include "methods/dp/extension.h"

struct marked {
    size_t count; /* of the states up to the mark */
    struct state last;
};

struct buffer {
    struct state *states;
    size_t room;
};

struct device_context;

struct state_run {
    const struct state *states;
    size_t count;
};

struct device_lists {
    struct device_context *(*open)(int device);
    bool (*upload)(struct buffer *to, size_t first, const struct state *states, size_t count);
    bool (*download)(struct state *to, const struct state *states, size_t count);
    /** The new list starts at the beginning of the buffer, which may be another one. */
    bool (*extend)(struct device_context *dp, struct buffer *list, size_t first, size_t *count,
                   const struct extension *extension, int64_t mark, struct marked *marked);
    /** As lists_join, for two lists on the card. */
    bool (*join)(struct device_context *dp, struct state_run first, struct state_run second,
                 int64_t capacity, struct state best[2]);
    void (*release)(struct buffer *buffer);
    void (*close)(struct device_context *dp);
};

C_LINKAGE const struct device_lists lists_on_gpu;
