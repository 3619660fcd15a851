#include "methods/grasp/learning.h"

static const double SOLVED_SHARE = 0.6; /* of the neighbourhoods, when their size is right */
static const double PATIENCE = 150;     /* iterations with no gain, before a new construction */

enum { FIRST_SIZE = 50, LEAST_SIZE = 8, ALL_WEIGHT = 1 << 20 };

/* Of the weights, one iteration moves this much to the tactics that gained, and this much back
 * towards an even share. */
static const double LEARNING_RATE = 0.02, FORGETTING_RATE = 0.004;

void memory_begin(struct grasp_memory *memory, const struct program *program,
                  const int64_t *start) {
    memset(memory, 0, memory_bytes(program));
    for (uint32_t elite = 0; elite < MOST_ELITES; elite++)
        memory->values[elite] = NO_VALUE;
    for (enum tactic tactic = TACTIC_MOVES; tactic < TACTICS; tactic++) {
        memory->sizes[tactic] = 16 * (FIRST_SIZE + (uint64_t)program->size.items / 500);
        memory->weights[tactic] = ALL_WEIGHT / (TACTICS - 1);
    }
    if (start)
        memory_offer(memory, program, start);
}

bool memory_is_sound(const struct grasp_memory *memory, const struct program *program) {
    for (uint32_t elite = 0; elite < MOST_ELITES; elite++) {
        const int64_t *counts =
            elite < elite_count(program) ? elite_counts(memory, program, elite) : NULL;
        if (memory->values[elite] != NO_VALUE &&
            !(counts && program_allows(program, counts) &&
              program_value(program, counts) == memory->values[elite]))
            return false;
    }
    for (enum tactic tactic = 0; tactic < TACTICS; tactic++)
        if (memory->weights[tactic] > (tactic == TACTIC_CONSTRUCT ? 0 : ALL_WEIGHT) ||
            memory->sizes[tactic] > 16 * (uint64_t)MAX_ITEMS)
            return false;
    return true;
}

static void store_elite(struct grasp_memory *memory, const struct program *program, uint32_t elite,
                        const int64_t *counts, int64_t value) {
    memory->stalled = elite == 0 && value > memory->values[0] ? 0 : memory->stalled;
    memory->values[elite] = value;
    memcpy(elite_counts(memory, program, elite), counts, program->size.items * sizeof *counts);
}

/* Elite 0 takes the place of the worst of the others, unless one has its value already. */
static void retire_first(struct grasp_memory *memory, const struct program *program) {
    uint32_t worst = 0;
    for (uint32_t elite = 1; elite < elite_count(program); elite++)
        worst = memory->values[elite] < memory->values[worst] ? elite : worst;
    for (uint32_t elite = 1; elite < elite_count(program); elite++)
        worst = memory->values[elite] == memory->values[0] ? elite : worst;
    if (worst > 0)
        store_elite(memory, program, worst, elite_counts(memory, program, 0), memory->values[0]);
    memory->values[0] = NO_VALUE;
    memory->generation++;
    memory->stalled = 0;
}

void memory_offer(struct grasp_memory *memory, const struct program *program,
                  const int64_t *counts) {
    int64_t value = program_value(program, counts);
    if (value <= memory->values[best_elite(memory)])
        return;
    retire_first(memory, program);
    store_elite(memory, program, 0, counts, value);
}

static struct count_change *changes_at(const struct grasp_report *report, size_t place,
                                       size_t room) {
    return (struct count_change *)(report + 1) + place * room;
}

static bool comes_before(const struct grasp_finding *a, const struct grasp_finding *b) {
    return a->gain != b->gain ? a->gain > b->gain : a->iteration < b->iteration;
}

/* Returns where its changes go, or NULL if it is not among the best. */
static struct count_change *add_finding(struct grasp_report *report, struct grasp_finding finding,
                                        size_t room) {
    size_t place = report->count;
    if (place < MOST_FINDINGS) {
        report->count++;
    } else {
        for (size_t other = place = 0; other < MOST_FINDINGS; other++)
            place =
                comes_before(&report->findings[place], &report->findings[other]) ? other : place;
        if (!comes_before(&finding, &report->findings[place]))
            return NULL;
    }
    report->findings[place] = finding;
    return changes_at(report, place, room);
}

static uint64_t saturating_sum(uint64_t a, uint64_t b) {
    return a + b < a ? UINT64_MAX : a + b;
}

static void add_record(struct tactic_record *sum, struct tactic_record record) {
    *sum = (struct tactic_record){sum->tries + record.tries, sum->solved + record.solved,
                                  saturating_sum(sum->gain, record.gain), sum->work + record.work};
}

void report_attempt(struct grasp_report *report, const struct grasp_memory *memory,
                    const struct attempt *attempt, uint64_t iteration, int64_t work) {
    const struct point *point = &attempt->point;
    const struct program *program = point->program;
    bool is_new = attempt->elite == NO_ELITE;
    const int64_t *before = is_new ? NULL : elite_counts(memory, program, attempt->elite);
    struct grasp_finding finding = {
        (uint64_t)point->value - (uint64_t)(is_new ? NO_VALUE : memory->values[attempt->elite]),
        iteration, .elite = attempt->elite};
    add_record(
        &report->records[attempt->tactic],
        (struct tactic_record){1, attempt->solved, is_new ? 0 : finding.gain, (uint64_t)work});
    for (uint32_t item = 0; item < program->size.items; item++)
        finding.change_count += point->counts[item] != (before ? before[item] : 0);
    size_t room = change_room(program);
    bool is_worth_it =
        point->broken_count == 0 &&
        (finding.gain > 0 || (finding.change_count > 0 && finding.change_count <= room));
    struct count_change *change = is_worth_it ? add_finding(report, finding, room) : NULL;
    for (uint32_t item = 0; change && finding.change_count <= room && item < program->size.items;
         item++)
        if (point->counts[item] != (before ? before[item] : 0))
            *change++ = (struct count_change){item, point->counts[item]};
}

void report_merge(struct grasp_report *into, const struct grasp_report *from, size_t room) {
    for (enum tactic tactic = 0; tactic < TACTICS; tactic++)
        add_record(&into->records[tactic], from->records[tactic]);
    for (size_t place = 0; place < from->count; place++) {
        struct count_change *changes = add_finding(into, from->findings[place], room);
        if (changes && from->findings[place].change_count <= room)
            memcpy(changes, changes_at(from, place, room),
                   from->findings[place].change_count * sizeof *changes);
    }
}

struct lesson {
    struct grasp_memory *memory;
    const struct guide *guide;
    uint64_t seed;
    const struct grasp_memory *then;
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
    if ((ok = ok && point.broken_count == 0 && point.value >= lesson->memory->values[elite]))
        store_elite(lesson->memory, program, elite, point.counts, point.value);
    point_close(&point);
    return ok;
}

static void learn_finding(const struct lesson *lesson, const struct grasp_finding *finding,
                          const struct count_change *changes) {
    const struct program *program = &lesson->guide->program;
    const struct grasp_memory *then = lesson->then;
    struct grasp_memory *memory = lesson->memory;
    bool is_new =
        finding->elite >= elite_count(program) || then->values[finding->elite] == NO_VALUE;
    uint32_t elite = is_new ? 0 : (uint32_t)finding->elite;
    int64_t value = (int64_t)((uint64_t)(is_new ? NO_VALUE : then->values[elite]) + finding->gain);
    if (elite == 0 && then->generation != memory->generation &&
        value <= memory->values[best_elite(memory)])
        return;
    if (finding->change_count <= change_room(program)) {
        if (is_new || memory->values[elite] == NO_VALUE ||
            !try_changes(lesson, elite, elite_counts(memory, program, elite), changes,
                         finding->change_count))
            if (value > memory->values[elite])
                try_changes(lesson, elite, is_new ? NULL : elite_counts(then, program, elite),
                            changes, finding->change_count);
    } else if (value > memory->values[elite]) {
        struct attempt attempt;
        if (grasp_iterate(lesson->guide, then, lesson->seed, finding->iteration, &attempt,
                          lesson->budget))
            try_changes(lesson, elite, attempt.point.counts, NULL, 0);
        point_close(&attempt.point);
    }
}

static void learn_tactics(struct grasp_memory *memory, const struct program *program,
                          const struct tactic_record *records) {
    double rates[TACTICS], total = 0, tries = 0;
    for (enum tactic tactic = TACTIC_MOVES; tactic < TACTICS; tactic++) {
        struct tactic_record record = records[tactic];
        double lead = (double)record.solved - SOLVED_SHARE * (double)record.tries;
        double size = (double)memory->sizes[tactic] * (1 + lead / ((double)record.tries + 4) * 0.6);
        memory->sizes[tactic] =
            (uint64_t)fmax(fmin(size, 16.0 * program->size.items), 16 * LEAST_SIZE);
        total += rates[tactic] = (double)record.gain / ((double)record.work + 1);
        tries += (double)record.tries;
    }
    double learnt = total > 0 ? fmin(LEARNING_RATE * (tries + 4), 0.3) : 0;
    double forgotten = fmin(FORGETTING_RATE * tries, 0.1);
    for (enum tactic tactic = TACTIC_MOVES; tactic < TACTICS; tactic++) {
        double earned = total > 0 ? learnt * rates[tactic] / total : 0;
        memory->weights[tactic] =
            (uint64_t)((1 - learnt - forgotten) * (double)memory->weights[tactic] +
                       (earned + forgotten / (TACTICS - 1)) * ALL_WEIGHT);
    }
    memory->stalled += (uint64_t)fmin(tries, 48);
}

void memory_learn(struct grasp_memory *memory, const struct guide *guide, uint64_t seed,
                  const struct grasp_memory *then, const struct grasp_report *report,
                  struct budget *budget) {
    const struct program *program = &guide->program;
    struct lesson lesson = {memory, guide, seed, then, budget};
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
    learn_tactics(memory, program, report->records);
    if (elite_count(program) > 1 && memory->values[0] != NO_VALUE &&
        memory->stalled > (uint64_t)PATIENCE + program->size.items / 50)
        retire_first(memory, program);
}
