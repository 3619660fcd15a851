#include "methods/piece_runner.h"

bool piece_runner_load(struct piece_runner *runner, const struct piece_backend *backend,
                       const struct workplace *workplace, const struct round *round,
                       struct error *error) {
    if (has_loaded(runner, backend, round))
        return true;
    if (backend != runner->backend)
        piece_runner_close(runner);
    if (!runner->state && !(runner->state = backend->open(workplace, error)))
        return false;
    runner->backend = backend;
    runner->plan_number = round->plan_number;
    runner->width = 1;
    return backend->load(runner->state, round->plan_number, round->plan, &runner->width, error);
}

void piece_runner_close(struct piece_runner *runner) {
    if (runner->state)
        runner->backend->close(runner->state);
    *runner = (struct piece_runner){0};
}
