/* Points with their solutions. A point is integers, and more is better: a knapsack's scaled values,
 * or for objectives that are minimised, their cost_key. */
#pragma once

#include "core/brake.h"
#include "core/error.h"
#include "core/word_list.h"
#include "pareto/keyed.h"

struct front {
    uint32_t objectives;
    size_t solution_size; /* a multiple of 8 bytes */
    size_t count, room;
    int64_t *points;
    unsigned char *solutions;
};

static inline int64_t cost_key(double cost) {
    return (int64_t)(~rising_real_key(cost) ^ (uint64_t)1 << 63);
}

static inline double cost_of_key(int64_t key) {
    return real_of_key(~rising_key(key));
}

static inline struct front empty_front(uint32_t objectives, size_t solution_size) {
    return (struct front){objectives, divide_up(solution_size, 8) * 8, 0, 0, NULL, NULL};
}

static inline size_t point_size(const struct front *front) {
    return front->objectives * sizeof *front->points;
}

static inline int64_t *front_point(const struct front *front, size_t i) {
    return front->points + i * front->objectives;
}

static inline void *front_solution(const struct front *front, size_t i) {
    return front->solutions + i * front->solution_size;
}

/** Some of its entries, which stay the front's. */
static inline struct front front_part(const struct front *front, size_t first, size_t count) {
    struct front part = *front;
    part.count = part.room = count;
    part.points = front_point(front, first);
    part.solutions = (unsigned char *)front_solution(front, first);
    return part;
}

/** Appends `count` entries of zeros. */
bool front_extend(struct front *front, size_t count, struct error *error);

bool front_append(struct front *front, const struct front *more, struct error *error);

/** Drops the entries whose flag is not set, and keeps the order of the rest. */
void front_keep(struct front *front, const bool *flags);

/** Drops the dominated points, and of equal ones all but the first. If the brake stops it, it drops
 * every point. */
bool front_prune(struct front *front, struct brake brake, struct error *error);

/** By the first objective, best first, then by the second, and so on. */
bool front_sort(struct front *front, struct error *error);

/** Its count, its points, and then its solutions. */
void add_front_words(struct word_list *words, const struct front *front);

/** Appends to a front of the same shape. If there are too few words, the cursor is overrun. */
bool read_front_words(struct word_cursor *cursor, struct front *front, struct error *error);

void front_free(struct front *front);
