#include "methods/join/planes.h"

#include "methods/join/prices.h"

static int64_t most_count(const struct join_problem *problem) {
    return (int64_t)problem->sizes[COUNT_ROW];
}

static void close_plane(struct open_plane *open) {
    if (open)
        plane_close(&open->plane);
    free(open);
}

static struct open_plane *add_plane(struct planes *planes, int64_t low, int64_t high,
                                    int64_t ceiling) {
    struct open_plane *open = calloc(1, sizeof *open);
    if (!allocated(planes->budget, open && plane_open(&open->plane, planes->problem, low, high))) {
        close_plane(open);
        return NULL;
    }
    int64_t above = low - planes->centre, below = planes->centre - high;
    open->precedence = (uint32_t)(above > 0 ? 2 * above : 1 + 2 * below);
    open->ceiling = ceiling;
    return planes->list[planes->count++] = open;
}

static void price(struct open_plane *open, const struct suggestion *suggestion) {
    if (plane_is_refuted(&open->plane, suggestion->ray))
        open->ceiling = INFEASIBLE_BOUND;
    plane_price(&open->plane, suggestion->prices);
    open->ceiling = min_i64(open->ceiling, plane_bound(&open->plane));
}

static bool add_priced_plane(struct planes *planes, int64_t low, int64_t high, int64_t ceiling) {
    struct suggestion suggestion;
    if (low > high)
        return true;
    struct open_plane *open =
        suggest_prices(&suggestion, planes->problem, low, high, planes->budget)
            ? add_plane(planes, low, high, ceiling)
            : NULL;
    if (open)
        price(open, &suggestion);
    return open != NULL;
}

bool planes_open(struct planes *planes, const struct join_problem *problem, struct budget *budget) {
    struct suggestion suggestion;
    int64_t most = most_count(problem);
    *planes = (struct planes){.problem = problem, .budget = budget};
    if (problem->infeasible)
        return true;
    if (!suggest_prices(&suggestion, problem, 0, most, budget))
        return false;
    int64_t centre = planes->centre = (int64_t)fmin(fmax(suggestion.count + 0.5, 0), (double)most);
    return add_priced_plane(planes, centre, centre, INT64_MAX) &&
           add_priced_plane(planes, centre + 1, most, INT64_MAX) &&
           add_priced_plane(planes, 0, centre - 1, INT64_MAX);
}

bool planes_narrow(struct planes *planes, uint32_t place, int64_t to_beat) {
    struct open_plane *whole = planes->list[place];
    int64_t low = whole->plane.low[COUNT_ROW], high = whole->plane.high[COUNT_ROW];
    if (low == high || whole->ceiling <= to_beat || whole->precedence / 2 >= FARTHEST_COUNT)
        return true;
    /* The two parts are made aside, so that a stop leaves the planes whole. */
    struct planes parts = {planes->problem, planes->budget, planes->centre, 0, {NULL}};
    bool is_above = low > planes->centre;
    int64_t nearest = is_above ? low : high;
    if (!add_priced_plane(&parts, nearest, nearest, whole->ceiling) ||
        !add_priced_plane(&parts, low + is_above, high - !is_above, whole->ceiling)) {
        planes_close(&parts);
        return false;
    }
    close_plane(whole);
    planes->list[place] = parts.list[0];
    planes->list[planes->count++] = parts.list[1];
    return true;
}

void planes_close(struct planes *planes) {
    while (planes->count > 0)
        close_plane(planes->list[--planes->count]);
}

void add_planes_words(struct word_list *words, const struct planes *planes) {
    add_words(words, (int64_t[]){planes->centre, planes->count}, 2);
    for (uint32_t place = 0; place < planes->count; place++) {
        const struct open_plane *open = planes->list[place];
        add_words(
            words,
            (int64_t[]){open->plane.low[COUNT_ROW], open->plane.high[COUNT_ROW], open->ceiling}, 3);
        add_words(words, open->plane.suggested, planes->problem->rows);
    }
}

/* Every count must lie in exactly one plane, and only the outermost may have several. */
static bool covers_all_counts(const struct planes *planes) {
    int64_t next = 0, most = most_count(planes->problem);
    for (uint32_t turn = 0; turn < planes->count; turn++) {
        const struct plane *plane = NULL;
        for (uint32_t place = 0; place < planes->count; place++)
            if (planes->list[place]->plane.low[COUNT_ROW] == next)
                plane = &planes->list[place]->plane;
        if (!plane)
            return false;
        int64_t high = plane->high[COUNT_ROW];
        if (next < high && !(next == 0 && high < planes->centre) &&
            !(high == most && next > planes->centre))
            return false;
        next = high + 1;
    }
    return next == most + 1;
}

bool read_planes_words(struct word_cursor *cursor, struct planes *planes,
                       const struct join_problem *problem, struct budget *budget) {
    uint64_t centre = next_word(cursor), count = next_word(cursor),
             most = (uint64_t)most_count(problem);
    *planes = (struct planes){problem, budget, (int64_t)centre, 0, {NULL}};
    if (centre > most || count > MOST_PLANES || problem->infeasible)
        return false;
    while (planes->count < count) {
        struct suggestion suggestion = {.count = 0};
        uint64_t low = next_word(cursor), high = next_word(cursor);
        int64_t ceiling = (int64_t)next_word(cursor);
        const uint64_t *prices = next_words(cursor, problem->rows);
        struct open_plane *open = prices && low <= high && high <= most
                                      ? add_plane(planes, (int64_t)low, (int64_t)high, ceiling)
                                      : NULL;
        if (!open || open->precedence > MOST_PLANES)
            return false;
        memcpy(suggestion.prices, prices, problem->rows * sizeof *prices);
        price(open, &suggestion);
    }
    return covers_all_counts(planes);
}
