/* What iterations report. A solution is given as the counts that changed, so the improvements of
 * one epoch add up wherever they do not clash. */
#pragma once

#include "methods/grasp/iteration.h"

enum { MOST_FINDINGS = 12 };

struct tactic_record {
    uint64_t tries, solved, gain, work;
};

struct grasp_finding {
    int64_t value;
    uint64_t improves; /* on its elite; otherwise it ties */
    uint64_t iteration, elite;
    uint64_t change_count; /* over the room for them, it must be replayed */
};

/** The changes of each finding follow, in its place. */
struct grasp_report {
    struct tactic_record records[TACTICS];
    uint64_t count;
    struct grasp_finding findings[MOST_FINDINGS]; /* the best, in any order */
};

static inline size_t change_room(const struct program *program) {
    return min_u64(program->size.items, 100 + program->size.items / 64);
}

static inline size_t report_bytes(size_t room) {
    return sizeof(struct grasp_report) + MOST_FINDINGS * room * sizeof(struct count_change);
}

static inline struct count_change *changes_at(const struct grasp_report *report, size_t place,
                                              size_t room) {
    return (struct count_change *)(report + 1) + place * room;
}

static inline bool comes_before(const struct grasp_finding *a, const struct grasp_finding *b) {
    if (a->improves != b->improves)
        return a->improves > b->improves;
    return a->value != b->value ? a->value > b->value : a->iteration < b->iteration;
}

/** A report begins as zeros. `experience` is what the attempt started from. */
void report_attempt(struct grasp_report *report, const struct experience *experience,
                    const struct attempt *attempt, uint64_t iteration, int64_t work);

/** The order of merges does not change what is learnt. */
void report_merge(struct grasp_report *into, const struct grasp_report *from, size_t room);
