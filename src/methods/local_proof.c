#include "methods/local_proof.h"

#include "core/pages.h"
#include "methods/pieces.h"

static const double CALL_SECONDS = 0.01; /* between two looks at the brake */
static const size_t MOST_SHARED_BYTES = (size_t)1 << 30;

static void found(void *context, struct solution solution) {
    struct local_proof *local = context;
    keep_better(&solution, &local->best);
    local->best = solution;
}

static void bounded(void *context, int64_t bound) {
    struct local_proof *local = context;
    local->bound =
        min_i64(local->bound, local->best.found ? max_i64(bound, local->best.value) : bound);
}

static void listed(void *context, struct shortlist list) {
    ((struct local_proof *)context)->list = list;
}

static int64_t known(void *context) {
    (void)context;
    return INFEASIBLE_BOUND;
}

static struct team *team(void *context) {
    (void)context;
    return NULL;
}

static int device(void *context) {
    return ((const struct local_proof *)context)->device;
}

static struct proof_hardware hardware(void *context) {
    const struct local_proof *local = context;
    size_t memory = local->workplace.shared_size;
    return (struct proof_hardware){1, local->device != NO_DEVICE, false, 1, memory, memory};
}

static uint64_t new_plan_number(void *context) {
    return ++((struct local_proof *)context)->plans;
}

static bool is_called_off(void *context) {
    return must_stop(((const struct local_proof *)context)->proof.brake);
}

static bool load_plan(struct local_proof *local, const struct piece_backend *backend,
                      const struct round *round) {
    struct workplace *workplace = &local->workplace;
    workplace->launch.device = local->device;
    if (!workplace->shared && !(workplace->shared = reserve_pages(workplace->shared_size)))
        return out_of_memory(&local->error);
    return piece_runner_load(&local->runner, backend, workplace, round, &local->error);
}

static bool run(void *context, const struct round *round, struct word_list *findings,
                double *seconds) {
    struct local_proof *local = context;
    const struct piece_code *code = piece_code(round->kind);
    bool on_card = local->device != NO_DEVICE && round->card_seconds > 0;
    if (!load_plan(local, on_card ? code->gpu : code->cpu, round))
        return false;
    double start = clock_seconds();
    double timely = CALL_SECONDS / (on_card ? round->card_seconds : round->thread_seconds);
    uint64_t size = local->most_pieces
                        ? local->most_pieces
                        : max_u64((uint64_t)fmin(timely, 0x1p60), local->runner.width);
    for (struct span span = {round->pieces.first, 0}; span.first < round->pieces.end;
         span.first = span.end) {
        span.end = span.first + min_u64(size, round->pieces.end - span.first);
        if (is_called_off(local) || !local->runner.backend->run(local->runner.state, round->orders,
                                                                span, findings, &local->error))
            return false;
    }
    *seconds = clock_seconds() - start;
    return !is_called_off(local) && (!findings->out_of_memory || out_of_memory(&local->error));
}

static void progressed(void *context, struct proof_progress progress) {
    ((struct local_proof *)context)->progress = progress;
}

static void may_save(void *context, state_writer *write, const void *state) {
    (void)context, (void)write, (void)state;
}

void local_proof_open(struct local_proof *local, enum effort effort, struct brake brake,
                      size_t memory_limit) {
    *local = (struct local_proof){
        .proof = {effort, brake, memory_limit, local, found, bounded, team, device, .wanted = 1,
                  listed, known, hardware, new_plan_number, run, progressed, may_save},
        .device = NO_DEVICE,
        .bound = INT64_MAX,
        .workplace = {.shared_size = min_u64(memory_limit, MOST_SHARED_BYTES),
                      .must_stop = is_called_off,
                      .context = local}};
}

void local_proof_close(struct local_proof *local) {
    piece_runner_close(&local->runner);
    release_pages(local->workplace.shared, local->workplace.shared_size);
    solution_free(&local->best);
    shortlist_free(&local->list);
}
