/* What the public handles hold. Nothing outside api/ looks inside them. */
#pragma once

#include "api/option_table.h"
#include "api/ranks.h"
#include "api/status.h"
#include "io/lock.h"
#include "io/read.h"
#include "report/result.h"

struct mochila_options {
    struct option_value values[OPTION_COUNT];
    struct selection start; /* with no list of items if there is none */
    size_t start_items;     /* of the instance that it is for */
    double clock_start;     /* on clock_seconds, or 0 */
    mochila_canceller *canceller;
    mochila_progress_callback *on_progress;
    mochila_warning_callback *on_warning;
    mochila_result_callback *on_result;
    void *progress_context, *warning_context, *result_context;
};

struct mochila_instance {
    struct input input;
    char hash[HASH_TEXT_SIZE];                 /* made beforehand, as a stop cannot wait for it */
    char *path;                                /* NULL for arrays */
    struct option_value options[OPTION_COUNT]; /* those that it was read with */
    mochila_origin origin;
};

/** `options`, or if that is NULL the defaults, which it puts in `spare`. They need no freeing. */
const mochila_options *options_or_defaults(const mochila_options *options, mochila_options *spare);

/** Options may be NULL here too. */
struct warnings warnings_of(const mochila_options *options);

/** The options of reading, with the canceller. */
struct input_options reading_wishes(const mochila_options *options);

/** Adds a caller's tables to those, and returns the name of the first. The others may be NULL. */
const char *use_tables(struct input_options *wishes, const mochila_table *items,
                       const mochila_table *knapsacks, const mochila_table *pairs);

/** From when the time limit of a call that begins now counts. */
static inline double clock_start(const mochila_options *options) {
    return options->clock_start > 0 ? options->clock_start : clock_seconds();
}

/** With no `ranks` it works on `alone`. It is not collective, and session_close is due either way.
 */
bool open_session(struct session *session, const mochila_ranks *ranks, struct comm *alone,
                  const mochila_options *options, struct error *error);

/** If the options name a checkpoint, checks that it can be written and keeps other runs off it. */
bool claim_checkpoint(const mochila_options *options, struct file_lock *lock, struct error *error);
