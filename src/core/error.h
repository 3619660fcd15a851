/* The library reports; only the command line prints or exits. */
#pragma once

#include "core/portable.h"
#include "mochila/mochila.h"

/** The values are the program's exit statuses. */
enum error_kind {
    ERROR_NONE,
    ERROR_RUN = MOCHILA_ERROR_RUN,
    ERROR_INPUT = MOCHILA_ERROR_INPUT,
    ERROR_NO_SOLUTION /* of commands alone, which have printed a result that says so */
};

struct error {
    union {
        struct {
            enum error_kind kind;
            char message[sizeof((mochila_error *)0)->message];
        };
        mochila_error as_public; /* for a call of the library to fill in */
    };
};

C_LINKAGE __attribute__((format(printf, 3, 4))) void
error_set(struct error *error, enum error_kind kind, const char *format, ...);

/** Records an error and gives false: `return FAIL(error, ERROR_INPUT, "...", ...)`. */
#define FAIL(...) (error_set(__VA_ARGS__), false)

static inline bool out_of_memory(struct error *error) {
    return FAIL(error, ERROR_RUN, "out of memory");
}

/** CUDA says it in the same words. */
C_LINKAGE bool is_out_of_memory(const struct error *error);

/** Where warnings go. With no `say` they are dropped. */
struct warnings {
    void (*say)(const char *message, void *context);
    void *context;
};

C_LINKAGE __attribute__((format(printf, 2, 3))) void warn_user(const struct warnings *warnings,
                                                               const char *format, ...);
