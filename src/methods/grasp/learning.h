/* What iterations report, and what is learnt from that. An improvement is reported as the counts
 * that it changed, so those of one epoch add up wherever they do not clash. */
#pragma once

#include "methods/grasp/iteration.h"

enum { MOST_FINDINGS = 12 };

struct tactic_record {
    uint64_t tries, solved, gain, work;
};

struct grasp_finding {
    uint64_t gain; /* over its elite; for a construction, over all values */
    uint64_t iteration, elite;
    uint64_t change_count; /* over the room for them, it must be replayed */
};

/** The changes of each finding follow, in its place. */
struct grasp_report {
    struct tactic_record records[TACTICS];
    uint64_t count;
    struct grasp_finding findings[MOST_FINDINGS]; /* those with the greatest gains, in any order */
};

static inline size_t change_room(const struct program *program) {
    return min_u64(program->size.items, 100 + program->size.items / 64);
}

static inline size_t report_bytes(size_t room) {
    return sizeof(struct grasp_report) + MOST_FINDINGS * room * sizeof(struct count_change);
}

/** `start` is a solution, or NULL. */
void memory_begin(struct grasp_memory *memory, const struct program *program, const int64_t *start);

/** Whether words from a file can be used without harm. */
bool memory_is_sound(const struct grasp_memory *memory, const struct program *program);

/** Makes a solution from elsewhere the one to improve, if it beats all the elites. */
void memory_offer(struct grasp_memory *memory, const struct program *program,
                  const int64_t *counts);

/** A report begins as zeros. `memory` is what the attempt started from. */
void report_attempt(struct grasp_report *report, const struct grasp_memory *memory,
                    const struct attempt *attempt, uint64_t iteration, int64_t work);

/** The order of merges does not change what is learnt. */
void report_merge(struct grasp_report *into, const struct grasp_report *from, size_t room);

/** Learns from iterations that started from `then`, which may be `memory` itself only if there was
 * one of them. If memory runs out it learns less, and the budget says so. */
void memory_learn(struct grasp_memory *memory, const struct guide *guide, uint64_t seed,
                  const struct grasp_memory *then, const struct grasp_report *report,
                  struct budget *budget);
