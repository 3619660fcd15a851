#include "methods/nearby/passes.h"

enum { FIRST_LENGTH = 200 };

/* A pass makes room for the list to double so many times. Its floor aims a little lower still. */
enum { DOUBLINGS = 3 };

/* Of the distance from the best, for each doubling. */
static const double LEAST_GROWTH = 1.03, MOST_GROWTH = 4;

struct list_pass first_pass(struct shortlist *list) {
    struct list_pass pass = {list, list->wanted, NO_VALUE};
    list->wanted = min_u32(list->wanted, max_u32(FIRST_LENGTH, (uint32_t)list->count));
    return pass;
}

/* The number of solutions is taken to grow as a power of their distance from the best. */
static int64_t floor_for(const struct shortlist *list, int64_t reached) {
    int128 best = list->entries->solution.value;
    double distance = (double)(best - reached) + 1;
    const struct solution *at_quarter = &list->entries[list->count / 4].solution;
    double quarter = (double)(best - at_quarter->value) + 1;
    double growth = fmin(fmax(sqrt(distance / quarter), LEAST_GROWTH), MOST_GROWTH);
    for (size_t count = 3 * list->count / 4 + 1; count < list->wanted; count *= 2)
        distance *= growth;
    int128 floor = best - (int128)fmin(distance, 0x1p64);
    return floor > -((int64_t)1 << 62) ? min_i64((int64_t)floor, reached - 1) : NO_VALUE;
}

bool next_pass(struct list_pass *pass) {
    struct shortlist *list = pass->list;
    int64_t reached = value_to_beat(pass);
    bool is_full = list->count == pass->wanted;
    if (reached == NO_VALUE || is_full) {
        bool had_floor = is_full && reached > shortlist_last(list)->solution.value;
        pass->floor = NO_VALUE;
        return had_floor;
    }
    size_t length = list->count << DOUBLINGS;
    list->wanted = 2 * length < pass->wanted ? (uint32_t)length : pass->wanted;
    pass->floor = floor_for(list, reached);
    return true;
}
