#include "api/handles.h"
#include "core/check.h"
#include "core/clock.h"
#include "io/lock.h"
#include "io/output.h"
#include "master/solve.h"

#include <stdlib.h>
#include <string.h>

struct call {
    const struct input *input;
    const mochila_options *options;
    const struct solve_hooks *hooks;
    struct request request;
    struct solution incumbent;
    struct interruption cancellation;
    struct file_lock checkpoint_lock;
    mochila_result *result;
};

static bool choose_counts(const int64_t *counts, uint32_t items, struct choice *choice,
                          struct error *error) {
    *choice = (struct choice){{calloc((size_t)items + 1, sizeof(uint32_t)), 0},
                              calloc((size_t)items + 1, sizeof(int64_t))};
    if (!choice->selection.items || !choice->counts)
        return out_of_memory(error);
    for (uint32_t item = 0; item < items; item++) {
        choice->selection.items[choice->selection.count] = item;
        choice->counts[choice->selection.count] = counts[item];
        choice->selection.count += counts[item] != 0;
    }
    return true;
}

static bool take_start(struct call *call, struct error *error) {
    uint32_t items = input_items(call->input)->items;
    if (call->options->start_items != items)
        return FAIL(error, ERROR_INPUT, "the start has %zu items, and the instance %u",
                    call->options->start_items, items);
    struct choice choice;
    struct error fault;
    int64_t loads[MAX_CONSTRAINTS];
    bool ok = choose_counts(call->options->start, items, &choice, error) &&
              (check_choice(call->input, &choice, NULL, loads, &fault) ||
               FAIL(error, ERROR_INPUT, "the start is infeasible: %s", fault.message)) &&
              input_selection(call->input, &choice, &call->incumbent.selection,
                              &call->incumbent.value, error);
    choice_free(&choice);
    call->incumbent.found = ok;
    call->request.incumbent = &call->incumbent;
    return ok;
}

static bool prepare_master(struct call *call, const mochila_instance *instance,
                           const struct warnings *warnings, struct error *error) {
    if (!instance)
        return FAIL(error, ERROR_INPUT, "the instance to solve is NULL");
    const char *capacity = call->options->values[OPTION_CAPACITY].text;
    if (capacity && (!instance->capacity || strcmp(capacity, instance->capacity) != 0))
        return FAIL(error, ERROR_INPUT,
                    "the capacity %.40s is not the instance's: that option acts on reading, so "
                    "make the instance again",
                    capacity);
    call->input = &instance->input;
    const char *checkpoint = call->request.checkpoint;
    return request_fit(call->options->values, &call->input->instance, &call->request, error) &&
           (!checkpoint || (output_check(checkpoint, error) &&
                            file_lock_take(&call->checkpoint_lock, checkpoint, warnings, error))) &&
           (!call->options->start || take_start(call, error));
}

static void observe(const struct progress *progress, void *context) {
    struct call *call = context;
    const mochila_options *options = call->options;
    mochila_progress shown = {progress->found ? progress->value : -1, progress->bound,
                              progress->iterations, progress->seconds};
    if (call->hooks)
        call->hooks->observe(progress, call->hooks->context);
    if (options->on_progress && !atomic_load(&call->cancellation.requested) &&
        options->on_progress(&shown, options->progress_context) != 0)
        atomic_store(&call->cancellation.requested, true);
}

/* The engine has checked the bundles; this checks the user's own items. */
static bool deliver(const struct result *run, void *context, struct error *error) {
    struct call *call = context;
    mochila_result *result = call->result = calloc(1, sizeof *result);
    if (!result)
        return out_of_memory(error);
    result->run = *run;
    struct error fault;
    int64_t loads[MAX_CONSTRAINTS];
    return input_choice(call->input, &run->selection, &result->choice, error) &&
           (check_choice(call->input, &result->choice, &run->value, loads, &fault) ||
            FAIL(error, ERROR_RUN, "internal error: the answer fails its check: %s",
                 fault.message)) &&
           (!call->hooks || call->hooks->deliver(&call->request, run, &result->choice,
                                                 call->hooks->context, error));
}

bool mochila_private_solve(struct comm *comm, const mochila_instance *instance,
                           const mochila_options *options, const struct solve_hooks *hooks,
                           mochila_result **result, struct error *error) {
    mochila_options defaults;
    struct call call = {.options = options_or_defaults(options, &defaults), .hooks = hooks};
    struct warnings warnings = warnings_of(call.options);
    struct request *request = &call.request;
    struct session_options wishes = {0};
    bool ok = (result || FAIL(error, ERROR_INPUT, "the place for the result is NULL")) &&
              session_options_from(call.options->values, &wishes, error) &&
              request_from(call.options->values, request, error) &&
              (comm->rank != MASTER || prepare_master(&call, instance, &warnings, error));
    request->start = hooks ? hooks->start : clock_seconds();
    wishes.interruption = hooks ? hooks->interruption : &call.cancellation;
    wishes.may_abandon = hooks != NULL;
    wishes.warnings = warnings;
    request->observe = observe;
    request->context = &call;
    struct session session;
    session_open(&session, comm, wishes);
    ok = comm_agree(comm, ok, error) &&
         solve(&session, call.input ? &call.input->instance : NULL, request, deliver, error);
    session_close(&session);
    file_lock_release(&call.checkpoint_lock);
    selection_free(&call.incumbent.selection);
    if (!ok)
        mochila_result_free(call.result);
    if (result)
        *result = ok ? call.result : NULL;
    return ok;
}

mochila_status mochila_solve(const mochila_instance *instance, const mochila_options *options,
                             mochila_result **result, mochila_error *error) {
    struct comm comm = comm_alone();
    struct error fault;
    bool ok = mochila_private_solve(&comm, instance, options, NULL, result, &fault);
    comm_close(&comm);
    return api_status(ok, &fault, error);
}
