#include "backends/sharing.h"

#include <stdlib.h>

/* A bipartite matching, grown along augmenting paths. */
struct matching {
    struct reach_table table;
    uint32_t *owners;
    uint32_t *queue, *came_from; /* units, for the breadth-first search */
};

static const uint32_t PATH_START = NO_UNIT - 1;

static enum reach reach_of(struct reach_table table, uint32_t rank, uint32_t unit) {
    return (enum reach)table.reach[(size_t)rank * table.units + unit];
}

static bool matching_open(struct matching *matching, struct reach_table table,
                          struct error *error) {
    uint32_t *memory = calloc(3 * (size_t)table.units + 1, sizeof *memory);
    if (!memory)
        return out_of_memory(error);
    *matching =
        (struct matching){table, memory, memory + table.units, memory + 2 * (size_t)table.units};
    for (uint32_t unit = 0; unit < table.units; unit++)
        matching->owners[unit] = NO_UNIT;
    return true;
}

static void pass_along(struct matching *matching, uint32_t unit, uint32_t rank) {
    for (uint32_t from; (from = matching->came_from[unit]) != PATH_START; unit = from)
        matching->owners[unit] = matching->owners[from];
    matching->owners[unit] = rank;
}

/* Gets `rank` one more unit, moving others to units of at least that reach if need be. */
static bool claim_one(struct matching *matching, uint32_t rank, enum reach least) {
    struct reach_table table = matching->table;
    for (uint32_t unit = 0; unit < table.units; unit++)
        matching->came_from[unit] = NO_UNIT;
    uint32_t from = PATH_START, seeker = rank;
    for (uint32_t head = 0, tail = 0;; seeker = matching->owners[from]) {
        for (uint32_t unit = 0; unit < table.units; unit++) {
            if (matching->came_from[unit] != NO_UNIT || reach_of(table, seeker, unit) < least)
                continue;
            matching->came_from[unit] = from;
            matching->queue[tail++] = unit;
            if (matching->owners[unit] == NO_UNIT) {
                pass_along(matching, unit, rank);
                return true;
            }
        }
        if (head == tail)
            return false;
        from = matching->queue[head++];
    }
}

/* Neighbouring cores share caches and memory, so lower ranks get lower units where they can. */
static void gather_neighbours(struct reach_table table, uint32_t *owners) {
    for (uint32_t a = 0; a < table.units; a++) {
        for (uint32_t b = a + 1; b < table.units; b++) {
            uint32_t first = owners[a], second = owners[b];
            if (first != NO_UNIT && second < first && reach_of(table, first, b) &&
                reach_of(table, second, a)) {
                owners[a] = second;
                owners[b] = first;
            }
        }
    }
}

bool share_evenly(struct reach_table table, uint32_t *owners, struct error *error) {
    struct matching matching;
    if (!matching_open(&matching, table, error))
        return false;
    uint32_t given = 0;
    for (uint32_t before = NO_UNIT; given != before;) {
        before = given;
        for (uint32_t rank = 0; rank < table.ranks && given < table.units; rank++)
            given += claim_one(&matching, rank, REACH_FAR);
    }
    for (uint32_t unit = 0; unit < table.units; unit++)
        owners[unit] = matching.owners[unit];
    free(matching.owners);
    gather_neighbours(table, owners);
    return true;
}

static uint32_t least_used(struct reach_table table, uint32_t rank, const uint32_t *units) {
    uint32_t chosen = NO_UNIT, least = UINT32_MAX;
    for (uint32_t unit = 0; unit < table.units; unit++) {
        uint32_t cost = reach_of(table, rank, unit) == REACH_FAR;
        for (uint32_t other = 0; other < table.ranks; other++)
            cost += units[other] == unit ? 2 : 0;
        if (reach_of(table, rank, unit) && cost < least) {
            chosen = unit;
            least = cost;
        }
    }
    return chosen;
}

bool share_one_each(struct reach_table table, bool double_up, uint32_t *units,
                    struct error *error) {
    struct matching matching;
    if (!matching_open(&matching, table, error))
        return false;
    for (uint32_t rank = 0; rank < table.ranks; rank++)
        units[rank] = claim_one(&matching, rank, REACH_NEAR) ? 0 : NO_UNIT;
    for (uint32_t rank = 0; rank < table.ranks; rank++)
        if (units[rank] == NO_UNIT)
            claim_one(&matching, rank, REACH_FAR);
    for (uint32_t unit = 0; unit < table.units; unit++)
        if (matching.owners[unit] != NO_UNIT)
            units[matching.owners[unit]] = unit;
    free(matching.owners);
    for (uint32_t rank = 0; double_up && rank < table.ranks; rank++)
        if (units[rank] == NO_UNIT)
            units[rank] = least_used(table, rank, units);
    return true;
}
