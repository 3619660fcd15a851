#include "methods/grasp/learning.h"

/* A neighbourhood has the right size when this share of them is solved to the end. */
static const double SOLVED_SHARE = 0.6, RESIZING_RATE = 0.6;
enum { LEAST_SIZE = 8, DAMPING_TRIES = 4 };

/* Of the weights, one iteration moves this much to the tactics that gained, and this much back
 * towards an even share. An epoch moves no more than the most. */
static const double LEARNING_RATE = 0.02, FORGETTING_RATE = 0.004;
static const double MOST_LEARNT = 0.3, MOST_FORGOTTEN = 0.1;

/* Elite 0 retires after so many iterations with no gain, and more in a large programme. Those of
 * one epoch all start from the same solution, so only so many of them count. */
enum { PATIENCE = 150, ITEMS_PER_PATIENCE = 50, MOST_COUNTED = 48 };

struct lesson {
    struct experience *experience;
    const struct guide *guide;
    uint64_t seed;
    const struct experience *then;
    struct budget *budget;
};

/* Makes the changes to a copy of `counts`, and keeps that as the elite if it is no worse. */
static bool try_changes(const struct lesson *lesson, uint32_t elite, const int64_t *counts,
                        const struct count_change *changes, size_t count) {
    const struct program *program = &lesson->guide->program;
    struct point point;
    bool ok = point_open(&point, program, counts, lesson->budget);
    for (const struct count_change *change = changes; ok && change < changes + count; change++)
        if (change->item < program->size.items && change->count >= 0 &&
            change->count <= program->upper[change->item])
            point_set(&point, (uint32_t)change->item, change->count);
    if ((ok = ok && point.broken_count == 0 && point.value >= lesson->experience->values[elite]))
        experience_store(lesson->experience, program, elite, point.counts, point.value);
    point_close(&point);
    return ok;
}

static void replay_finding(const struct lesson *lesson, uint32_t elite, uint64_t iteration) {
    struct attempt attempt;
    if (grasp_iterate(lesson->guide, lesson->then, lesson->seed, iteration, &attempt,
                      lesson->budget))
        try_changes(lesson, elite, attempt.point.counts, NULL, 0);
    point_close(&attempt.point);
}

/* Its changes go on top of what its elite has become since, or else it replaces that if it is
 * better. */
static void learn_finding(const struct lesson *lesson, const struct grasp_finding *finding,
                          const struct count_change *changes) {
    const struct program *program = &lesson->guide->program;
    const struct experience *then = lesson->then, *now = lesson->experience;
    bool is_new =
        finding->elite >= elite_count(program) || then->values[finding->elite] == NO_VALUE;
    bool has_changes = finding->change_count <= change_room(program);
    uint32_t elite = is_new ? 0 : (uint32_t)finding->elite;
    bool has_retired = elite == 0 && then->generation != now->generation;
    if (has_retired && finding->value <= now->values[best_elite(now)])
        return;
    if (has_changes && !is_new && !has_retired && now->values[elite] != NO_VALUE &&
        try_changes(lesson, elite, elite_counts(now, program, elite), changes,
                    finding->change_count))
        return;
    if (finding->value <= now->values[elite])
        return;
    if (has_changes)
        try_changes(lesson, elite, is_new ? NULL : elite_counts(then, program, elite), changes,
                    finding->change_count);
    else
        replay_finding(lesson, elite, finding->iteration);
}

static void learn_tactics(struct experience *experience, const struct program *program,
                          const struct tactic_record *records) {
    double rates[TACTICS], total = 0, tries = 0;
    for (enum tactic tactic = TACTIC_MOVES; tactic < TACTICS; tactic++) {
        struct tactic_record record = records[tactic];
        double lead = (double)record.solved - SOLVED_SHARE * (double)record.tries;
        double size = (double)experience->sizes[tactic] *
                      (1 + lead / ((double)record.tries + DAMPING_TRIES) * RESIZING_RATE);
        experience->sizes[tactic] = (uint64_t)fmax(
            fmin(size, (double)SIZE_UNIT * program->size.items), SIZE_UNIT * LEAST_SIZE);
        total += rates[tactic] = (double)record.gain / ((double)record.work + 1);
        tries += (double)record.tries;
    }
    double learnt = total > 0 ? fmin(LEARNING_RATE * (tries + DAMPING_TRIES), MOST_LEARNT) : 0;
    double forgotten = fmin(FORGETTING_RATE * tries, MOST_FORGOTTEN);
    for (enum tactic tactic = TACTIC_MOVES; tactic < TACTICS; tactic++) {
        double earned = total > 0 ? learnt * rates[tactic] / total : 0;
        experience->weights[tactic] =
            (uint64_t)((1 - learnt - forgotten) * (double)experience->weights[tactic] +
                       (earned + forgotten / (TACTICS - 1)) * ALL_WEIGHT);
    }
    experience->stalled += (uint64_t)fmin(tries, MOST_COUNTED);
}

void experience_learn(struct experience *experience, const struct guide *guide, uint64_t seed,
                      const struct experience *then, const struct grasp_report *report,
                      struct budget *budget) {
    const struct program *program = &guide->program;
    struct lesson lesson = {experience, guide, seed, then, budget};
    size_t order[MOST_FINDINGS], count = min_u64(report->count, MOST_FINDINGS);
    for (size_t place = 0, at; place < count; place++) {
        for (at = place;
             at > 0 && comes_before(&report->findings[place], &report->findings[order[at - 1]]);
             at--)
            order[at] = order[at - 1];
        order[at] = place;
    }
    for (size_t i = 0; i < count; i++)
        learn_finding(&lesson, &report->findings[order[i]],
                      changes_at(report, order[i], change_room(program)));
    learn_tactics(experience, program, report->records);
    if (elite_count(program) > 1 && experience->values[0] != NO_VALUE &&
        experience->stalled > PATIENCE + program->size.items / ITEMS_PER_PATIENCE) {
        experience_retire(experience, program);
        experience->effort = min_u64(2 * experience->effort, FULL_EFFORT);
    }
}
