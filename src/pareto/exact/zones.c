#include "pareto/exact/zones.h"

#include "core/arrays.h"
#include "pareto/cover_tree.h"

/* Over the square of the objectives, which is about what it costs to split a zone. */
enum { MOST_ZONE_WORK = 1 << 20 };

/** What an entry of `open` holds beside its point. */
struct zone_details {
    uint32_t tries;
    int64_t tops[];
};

static void negate(const int64_t *numbers, uint32_t count, int64_t *negated) {
    for (uint32_t k = 0; k < count; k++)
        negated[k] = -numbers[k];
}

static void read_zone(const struct front *list, size_t i, struct zone *zone) {
    const struct zone_details *details = front_solution(list, i);
    negate(front_point(list, i), list->objectives, zone->floors);
    memcpy(zone->tops, details->tops, point_size(list));
    zone->tries = details->tries;
}

static bool add_zone(struct front *list, const struct zone *zone, struct error *error) {
    if (!front_extend(list, 1, error))
        return false;
    struct zone_details *details = front_solution(list, list->count - 1);
    negate(zone->floors, list->objectives, front_point(list, list->count - 1));
    memcpy(details->tops, zone->tops, point_size(list));
    details->tries = zone->tries;
    return true;
}

struct zones no_zones(uint32_t objectives, int64_t end) {
    size_t size = sizeof(struct zone_details) + objectives * sizeof(int64_t);
    return (struct zones){empty_front(objectives, size), empty_front(objectives, 0), .end = end};
}

bool zones_open(struct zones *zones, uint32_t objectives, const int64_t *floors, int64_t end,
                struct error *error) {
    *zones = no_zones(objectives, end);
    struct zone whole = {.tries = 0};
    for (uint32_t k = 0; k < objectives; k++) {
        whole.floors[k] = floors[k];
        whole.tops[k] = k == 1 ? end : INT64_MAX;
    }
    return floors[1] >= end || add_zone(&zones->open, &whole, error);
}

void zones_free(struct zones *zones) {
    front_free(&zones->open);
    front_free(&zones->empty);
}

/* What is left of a zone that holds the point beats it in one objective or another. */
static bool add_parts(const struct zones *zones, const struct zone *zone, const int64_t *point,
                      struct front *parts, struct error *error) {
    bool ok = true;
    for (uint32_t k = 0; ok && k < parts->objectives; k++) {
        struct zone part = *zone;
        part.tries = 0;
        part.floors[k] = point[k] + 1;
        for (uint32_t other = 0; other < parts->objectives; other++)
            if (other != k)
                part.tops[other] = min_i64(part.tops[other], point[other]);
        ok = part.floors[1] >= zones->end || add_zone(parts, &part, error);
    }
    return ok;
}

/* Moves out the zones that hold the point, in parts, and whole those that may hold such a part. */
static bool take_near(struct zones *zones, const int64_t *point, bool *stays, struct front *near,
                      struct error *error) {
    uint32_t objectives = near->objectives;
    int64_t just_above[MAX_OBJECTIVES];
    for (uint32_t k = 0; k < objectives; k++)
        just_above[k] = -(point[k] + 1);
    bool ok = true;
    for (size_t i = 0; ok && i < zones->open.count; i++) {
        if ((stays[i] = !covers(front_point(&zones->open, i), just_above, objectives)))
            continue;
        struct zone zone;
        read_zone(&zones->open, i, &zone);
        ok = covers(point, zone.floors, objectives) ? add_parts(zones, &zone, point, near, error)
                                                    : add_zone(near, &zone, error);
    }
    front_keep(&zones->open, stays);
    return ok;
}

bool zones_split(struct zones *zones, const int64_t *point, struct brake brake,
                 struct error *error) {
    struct front *open = &zones->open, near = empty_front(open->objectives, open->solution_size);
    bool *stays;
    if (!NEW_ARRAY(stays, open->count))
        return out_of_memory(error);
    bool ok = take_near(zones, point, stays, &near, error);
    size_t unpruned = near.count;
    ok = ok && front_prune(&near, brake, error) && front_append(open, &near, error);
    zones->lost |= (unpruned > 0 && near.count == 0) ||
                   open->count > MOST_ZONE_WORK / open->objectives / open->objectives;
    if (zones->lost)
        open->count = 0;
    front_free(&near);
    free(stays);
    return ok;
}

bool zones_rule_out(struct zones *zones, const int64_t *floors, struct error *error) {
    struct front *empty = &zones->empty;
    if (!front_extend(empty, 1, error))
        return false;
    negate(floors, empty->objectives, front_point(empty, empty->count - 1));
    return true;
}

static bool is_ruled_out(const struct zones *zones, size_t i) {
    const struct front *empty = &zones->empty;
    for (size_t j = empty->count; j-- > 0;) /* the latest is the likeliest */
        if (covers(front_point(empty, j), front_point(&zones->open, i), empty->objectives))
            return true;
    return false;
}

/* A zone's share of the box around the points found, over the work of its next try. */
static double promise_of(const struct zones *zones, size_t i, const struct extents *extents) {
    struct zone zone;
    read_zone(&zones->open, i, &zone);
    double promise = ldexp(1, -2 * (int)zone.tries);
    for (uint32_t k = 0; k < zones->open.objectives; k++)
        promise *= (double)(zone_side(&zone, extents, k) + 1) /
                   (double)(extents->highs[k] - extents->lows[k] + 1);
    return promise;
}

bool zones_pick(struct zones *zones, const struct extents *extents, struct zone *picked,
                size_t *count, struct error *error) {
    struct front *open = &zones->open;
    struct keyed *order = NULL;
    bool *stays = NULL;
    size_t most = *count;
    bool ok =
        (NEW_ARRAY(order, open->count) && NEW_ARRAY(stays, open->count)) || out_of_memory(error);
    if (ok) {
        for (size_t i = 0; i < open->count; i++)
            order[i] = (struct keyed){~rising_real_key(promise_of(zones, i, extents)), (uint32_t)i};
        keyed_sort(order, open->count);
        *count = 0;
        for (size_t place = 0; place < open->count; place++) {
            size_t i = order[place].index;
            stays[i] = *count == most || !is_ruled_out(zones, i);
            if (stays[i] && *count < most) {
                read_zone(open, i, &picked[(*count)++]);
                ((struct zone_details *)front_solution(open, i))->tries++;
            }
        }
        front_keep(open, stays);
    }
    free(order);
    free(stays);
    return ok;
}
