/* What a solve and a search for a front both make of their ranks and options. */
#pragma once

#include "api/handles.h"

struct api_call {
    const mochila_options *options; /* never NULL */
    double start;                   /* from which the time limit counts */
    double read_seconds;            /* between that and the call */
    struct session session;
    /* The rest is its own. */
    mochila_options defaults;
    struct comm alone;
    mochila_canceller own_canceller, *canceller;
    bool callback_cancelled;
};

/** `ranks` and `options` may be NULL. It is not collective, and call_close is due either way. */
bool call_open(struct api_call *call, mochila_ranks *ranks, const mochila_options *options,
               struct error *error);
void call_close(struct api_call *call);

/** Runs the progress callback, if there is one and it has not cancelled yet. */
void call_progress(struct api_call *call, const mochila_progress *progress);
