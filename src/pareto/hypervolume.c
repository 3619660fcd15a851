/* Points here are extents: how far each objective is on the good side of the corner. */
#include "core/arena.h"
#include "core/random.h"
#include "pareto/cover_tree.h"
#include "pareto/indicators.h"
#include "pareto/keyed.h"
#include "pareto/problem.h"

#include <math.h>

/* What the sweep in one number of dimensions works in. */
struct sweep_level {
    struct keyed *order;
    double *seen, *limited;
};

struct volume_sweep {
    struct sweep_level levels[MAX_OBJECTIVES + 1];
    double effort, next_look; /* the effort that is left, and at which to look at the brake */
    struct brake brake;
};

static bool has_effort(struct volume_sweep *sweep) {
    if (sweep->effort < sweep->next_look) {
        if (must_stop(sweep->brake))
            sweep->effort = fmin(sweep->effort, HURRIED_EFFORT);
        sweep->next_look = sweep->effort - HURRIED_EFFORT / 100;
    }
    return sweep->effort > 0;
}

/* Adds a corner to a staircase of (x, y) pairs by rising x, and returns the area that it gains. */
static double add_stair(double *stairs, size_t *count, double x, double y) {
    size_t end = 0;
    for (size_t high = *count; end < high;) {
        size_t middle = (end + high) / 2;
        *(stairs[2 * middle] < x ? &end : &high) = middle + (stairs[2 * middle] < x);
    }
    double floor = end < *count ? stairs[2 * end + 1] : 0, right = x, gained = 0;
    if (floor >= y)
        return 0;
    size_t begin = end;
    end += end < *count && stairs[2 * end] == x;
    for (; begin > 0 && stairs[2 * begin - 1] <= y; begin--) {
        gained += (right - stairs[2 * begin - 2]) * (y - floor);
        right = stairs[2 * begin - 2];
        floor = stairs[2 * begin - 1];
    }
    gained += (right - (begin > 0 ? stairs[2 * begin - 2] : 0)) * (y - floor);
    memmove(stairs + 2 * begin + 2, stairs + 2 * end, 2 * (*count - end) * sizeof *stairs);
    stairs[2 * begin] = x;
    stairs[2 * begin + 1] = y;
    *count += 1 + begin - end;
    return gained;
}

/* A seen point that reaches `point` on all axes but one hides whatever is short of it on that one.
 * Writes those cuts, and returns false if some point reaches it on every axis. */
static bool find_cuts(const double *seen, size_t count, const double *point, size_t width,
                      double *cuts) {
    memset(cuts, 0, width * sizeof *cuts);
    for (const double *other = seen; count-- > 0; other += width) {
        size_t shortfalls = 0, axis = 0;
        for (size_t k = 0; k < width; k++) {
            shortfalls += other[k] < point[k];
            axis += k * (other[k] < point[k]);
        }
        if (shortfalls == 0)
            return false;
        if (shortfalls == 1 && other[axis] > cuts[axis])
            cuts[axis] = other[axis];
    }
    return true;
}

static double volume_of(struct volume_sweep *sweep, const double *points, size_t count,
                        size_t width);

/* Adds a point to those seen, and returns the volume that it gains (While, Bradstreet and Barone,
 * 2012): its own box, less the others' parts within that box. */
static double add_box(struct volume_sweep *sweep, size_t *count, const double *point,
                      size_t width) {
    struct sweep_level *level = &sweep->levels[width + 1];
    double cuts[MAX_OBJECTIVES], box = 1;
    sweep->effort -= (double)(*count * width);
    if (!find_cuts(level->seen, *count, point, width, cuts))
        return 0;
    size_t kept = 0, limited = 0;
    for (size_t i = 0; i < *count; i++) {
        const double *other = level->seen + i * width;
        bool matters = true, stands_out = false;
        for (size_t k = 0; k < width; k++) {
            matters &= other[k] >= cuts[k];
            stands_out |= other[k] > point[k];
        }
        for (size_t k = 0; matters && k < width; k++)
            level->limited[limited * width + k] = other[k] < point[k] ? other[k] : point[k];
        for (size_t k = 0; kept != i && k < width; k++)
            level->seen[kept * width + k] = other[k];
        limited += matters;
        kept += stands_out;
    }
    for (size_t k = 0; k < width; k++)
        box *= level->seen[kept * width + k] = point[k];
    *count = kept + 1;
    return box - volume_of(sweep, level->limited, limited, width);
}

/* Sweeps down the last axis. Each point adds a prism on what it gains in the others. */
static double volume_of(struct volume_sweep *sweep, const double *points, size_t count,
                        size_t width) {
    struct sweep_level *level = &sweep->levels[width];
    for (size_t i = 0; i < count; i++)
        level->order[i] =
            (struct keyed){~rising_real_key(points[i * width + width - 1]), (uint32_t)i};
    keyed_sort(level->order, count);
    sweep->effort -= 30 * (double)count;
    double volume = 0, reach = 0;
    for (size_t i = 0, seen = 0; i < count && has_effort(sweep); i++) {
        const double *point = points + level->order[i].index * width;
        double gained = width == 2   ? fmax(point[0] - reach, 0)
                        : width == 3 ? add_stair(level->seen, &seen, point[0], point[1])
                                     : add_box(sweep, &seen, point, width - 1);
        reach = fmax(reach, point[0]);
        volume += gained * point[width - 1];
    }
    return volume;
}

static bool compute(const struct points *extents, double effort, struct brake brake,
                    struct hypervolume *volume) {
    size_t width = extents->objectives, room = extents->count + 1;
    struct volume_sweep sweep = {
        .effort = width <= 3 ? (double)INFINITY : effort, .next_look = INFINITY, .brake = brake};
    struct arena arena = {0};
    bool ok = width >= 2;
    for (size_t k = 2; ok && k <= width; k++) {
        struct sweep_level *level = &sweep.levels[k];
        ok = NEW_IN(&arena, level->order, room) && NEW_IN(&arena, level->seen, room * k) &&
             NEW_IN(&arena, level->limited, room * k);
    }
    volume->value = ok ? volume_of(&sweep, extents->at, extents->count, width) : 0;
    volume->exact = sweep.effort > 0;
    arena_free(&arena);
    return ok;
}

/* Samples the bounding box, on a grid of 2^32 steps a side. */
static bool estimate(const struct points *extents, double effort, struct brake brake,
                     struct hypervolume *volume, struct error *error) {
    uint32_t width = extents->objectives;
    int64_t *steps = calloc(extents->count * width + 1, sizeof *steps), sample[MAX_OBJECTIVES];
    if (!steps)
        return out_of_memory(error);
    double box = 1, hits = 0;
    for (uint32_t k = 0; k < width; k++) {
        double top = 0;
        for (size_t i = 0; i < extents->count; i++)
            top = fmax(top, point_at(extents, i)[k]);
        for (size_t i = 0; i < extents->count; i++)
            steps[i * width + k] = (int64_t)(point_at(extents, i)[k] / top * 0x1p32);
        box *= top;
    }
    struct cover_tree tree;
    bool ok = cover_tree_build(&tree, steps, extents->count, width, error);
    double search_cost = 4 * width * pow((double)extents->count + 1, 1 - 2.5 / width);
    uint32_t samples = (uint32_t)fmin(fmax(effort / search_cost, 1e4), 1e6);
    for (uint32_t i = 0; ok && i < samples; i++) {
        if (i % QUERIES_BETWEEN_BRAKES == 0 && must_stop(brake))
            samples = (uint32_t)fmin(samples,
                                     i + QUERIES_BETWEEN_BRAKES + HURRIED_EFFORT / 2 / search_cost);
        for (uint32_t k = 0; k < width; k++)
            sample[k] = random_block(0, i, 0, k).v[0];
        hits += find_cover(&tree, sample) != NULL;
    }
    double smoothed = (hits + 1) / (samples + 2); /* no hits, or no misses, prove nothing */
    *volume = (struct hypervolume){box * hits / samples, false,
                                   box * sqrt(smoothed * (1 - smoothed) / samples)};
    cover_tree_free(&tree);
    free(steps);
    return ok;
}

bool measure_hypervolume(const struct points *points, const double *corner, bool maximised,
                         double effort, struct brake brake, struct hypervolume *volume,
                         struct error *error) {
    struct points extents;
    *volume = (struct hypervolume){0};
    if (!points_create(&extents, points->count, points->objectives, error))
        return false;
    extents.count = 0;
    for (size_t i = 0; i < points->count; i++) {
        double *extent = point_at(&extents, extents.count);
        bool counts = true;
        for (uint32_t k = 0; k < points->objectives; k++) {
            extent[k] = (maximised ? 1 : -1) * (point_at(points, i)[k] - corner[k]);
            counts &= extent[k] > 0;
        }
        extents.count += counts;
    }
    bool ok = (compute(&extents, effort, brake, volume) || out_of_memory(error)) &&
              (volume->exact || estimate(&extents, effort, brake, volume, error));
    free(extents.at);
    return ok;
}
