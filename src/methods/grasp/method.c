/* The GRASP for any model, as the engine sees it. */
#include "methods/method.h"

#include "methods/epochs.h"
#include "methods/grasp/learning.h"
#include "methods/grasp/prepared.h"
#include "presolve/finish.h"

/* Epochs begin small, so that one core learns quickly, and double until they can feed a cluster. */
static const struct epoch_stage STAGES[] = {{8, 8},     {16, 96},    {32, 24},
                                            {64, 24},   {128, 48},   {256, 128},
                                            {512, 256}, {1024, 512}, {4096, UINT64_MAX}};

/* The experience that it was planned from follows. */
struct grasp_epoch {
    struct epoch head;
    uint64_t seed, change_room;
};

static const struct experience *experience_of(const struct epoch *epoch) {
    return (const void *)((const struct grasp_epoch *)epoch + 1);
}

static const struct guide *guide_of(const struct search *search) {
    return &search->prepared->guide;
}

static bool accepts(const struct model *model, struct error *error) {
    return has_small_sums(model) ||
           FAIL(error, ERROR_INPUT, "this method needs sums within 61 bits; use auto or exact");
}

static bool prepare(struct search *search, struct brake brake, struct error *error) {
    struct prepared_model *prepared = search->state = malloc(sizeof *prepared);
    if (!prepared || !prepare_model(prepared, search->model, brake))
        return out_of_memory(error);
    const struct program *program = &prepared->reduction.program;
    search->prepared = prepared;
    search->bound = prepared->reduction.infeasible ? INFEASIBLE_BOUND : prepared->bound;
    search->learnt_words = experience_bytes(program) / sizeof(uint64_t);
    if (prepared->block && !must_stop(brake))
        search->job =
            (struct job){.iteration_seconds = 1e-9 * (double)iteration_work(program, FULL_EFFORT),
                         .outcome_words = report_bytes(change_room(program)) / sizeof(uint64_t),
                         .plan_size = prepared->bytes,
                         .plan = prepared->block};
    return !prepared->start ||
           solution_of_counts(&prepared->reduction, prepared->start, &search->start, error);
}

static bool replay(const struct search *search, const struct epoch *epoch, uint64_t iteration,
                   struct solution *solution, struct error *error) {
    const struct prepared_model *prepared = search->state;
    struct budget budget = {.limit = INT64_MAX, .brake = NO_BRAKE};
    struct attempt attempt;
    bool ok = (grasp_iterate(&prepared->guide, experience_of(epoch), search->seed, iteration,
                             &attempt, &budget) ||
               out_of_memory(error)) &&
              solution_of_counts(&prepared->reduction, attempt.point.counts, solution, error);
    point_close(&attempt.point);
    return ok;
}

static bool run_on_cpu(void *state, const struct task *task, struct outcome *outcome,
                       struct error *error) {
    const struct job *job = state;
    const struct experience *experience = experience_of(task->epoch);
    struct guide guide = guide_in(job->plan);
    bool ok = true;
    for (uint64_t iteration = task->span.first; ok && iteration < task->span.end; iteration++) {
        struct budget budget = {.limit = INT64_MAX, .brake = NO_BRAKE};
        struct attempt attempt;
        ok = grasp_iterate(&guide, experience, ((const struct grasp_epoch *)task->epoch)->seed,
                           iteration, &attempt, &budget);
        if (ok)
            report_attempt((void *)outcome_words(outcome), experience, &attempt, iteration,
                           budget.used);
        if (ok && attempt.point.broken_count == 0)
            offer(&outcome->best, attempt.point.value, job->target, iteration);
        point_close(&attempt.point);
    }
    return ok || out_of_memory(error);
}

static bool begin(const struct search *search, void *learnt) {
    return begin_from_start(learnt, search->state, FULL_EFFORT, search->incumbent);
}

static struct span span_of(uint64_t number) {
    return staged_span(STAGES, number);
}

static struct epoch *plan(const struct search *search, const void *learnt, uint64_t number) {
    const struct program *program = &guide_of(search)->program;
    size_t size = sizeof(struct grasp_epoch) + experience_bytes(program);
    struct grasp_epoch *epoch = malloc(size);
    if (!epoch)
        return NULL;
    *epoch = (struct grasp_epoch){{size, number, span_of(number), search->job.outcome_words},
                                  search->seed,
                                  change_room(program)};
    memcpy(epoch + 1, learnt, experience_bytes(program));
    return &epoch->head;
}

static void clear(const struct epoch *epoch, struct outcome *outcome) {
    memset(outcome_words(outcome), 0, epoch->outcome_words * sizeof(uint64_t));
}

static void merge(const struct epoch *epoch, struct outcome *into, const struct outcome *from) {
    report_merge((void *)outcome_words(into), (const void *)outcome_words(from),
                 ((const struct grasp_epoch *)epoch)->change_room);
}

static bool learn(const struct search *search, void *learnt, const struct epoch *epoch,
                  const struct outcome *outcome) {
    struct budget budget = {.limit = INT64_MAX, .brake = NO_BRAKE};
    experience_learn(learnt, guide_of(search), search->seed, experience_of(epoch),
                     (const void *)outcome_words(outcome), &budget);
    return !budget.out_of_memory;
}

static bool is_sound(const struct search *search, const void *learnt) {
    return experience_is_sound(learnt, &guide_of(search)->program);
}

static const struct learning learning = {begin, span_of, plan, clear, merge, learn, is_sound};
static const struct backend grasp_on_cpu = {open_stateless, run_on_cpu, close_stateless};

const struct method grasp_method = {
    .revision = 1,
    .accepts = accepts,
    .prepare = prepare,
    .replay = replay,
    .close = prepared_delete,
    .cpu = &grasp_on_cpu,
    .learning = &learning,
};
