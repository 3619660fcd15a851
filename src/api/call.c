#include "api/call.h"

#include "api/ranks.h"
#include "api/settings.h"

bool call_open(struct api_call *call, mochila_ranks *ranks, const mochila_options *options,
               struct error *error) {
    double now = clock_seconds();
    *call = (struct api_call){.alone = comm_alone()};
    call->options = options = options_or_defaults(options, &call->defaults);
    call->start = options->clock_start > 0 ? options->clock_start : now;
    call->read_seconds = now - call->start;
    call->canceller = options->canceller ? options->canceller : &call->own_canceller;
    struct session_options wishes;
    bool ok = session_options_from(options->values, &wishes, error);
    wishes.interruption = &call->canceller->interruption;
    wishes.warnings = warnings_of(options);
    wishes.may_abandon = ranks && ranks->may_abandon;
    session_open(&call->session, ranks ? ranks->comm : &call->alone, wishes);
    return ok;
}

void call_close(struct api_call *call) {
    session_close(&call->session);
    comm_close(&call->alone);
}

void call_progress(struct api_call *call, const mochila_progress *progress) {
    const mochila_options *options = call->options;
    if (!options->on_progress || call->callback_cancelled)
        return;
    if ((call->callback_cancelled = options->on_progress(progress, options->progress_context)))
        mochila_cancel(call->canceller, false);
}
