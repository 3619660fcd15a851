#include "methods/grasp/findings.h"

/* Returns where its changes go, or NULL if it is not among the best. */
static struct count_change *add_finding(struct grasp_report *report, struct grasp_finding finding,
                                        size_t room) {
    size_t place = report->count;
    if (place < MOST_FINDINGS) {
        report->count++;
    } else {
        place = 0;
        for (size_t other = 1; other < MOST_FINDINGS; other++)
            if (comes_before(&report->findings[place], &report->findings[other]))
                place = other;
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

void report_attempt(struct grasp_report *report, const struct experience *experience,
                    const struct attempt *attempt, uint64_t iteration, int64_t work) {
    const struct point *point = &attempt->point;
    const struct program *program = point->program;
    const int64_t *before =
        attempt->elite == NO_ELITE ? NULL : elite_counts(experience, program, attempt->elite);
    int64_t gain = before ? point->value - experience->values[attempt->elite] : 0;
    add_record(&report->records[attempt->tactic],
               (struct tactic_record){1, attempt->solved, (uint64_t)gain, (uint64_t)work});
    struct grasp_finding finding = {point->value, !before || gain > 0, iteration,
                                    .elite = attempt->elite};
    for (uint32_t item = 0; item < program->size.items; item++)
        finding.change_count += point->counts[item] != (before ? before[item] : 0);
    size_t room = change_room(program);
    bool fits = finding.change_count <= room;
    if (point->broken_count > 0 || !(finding.improves || (fits && finding.change_count > 0)))
        return;
    struct count_change *change = add_finding(report, finding, room);
    for (uint32_t item = 0; change && fits && item < program->size.items; item++)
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
