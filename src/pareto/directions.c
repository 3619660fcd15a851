#include "pareto/directions.h"

#include "pareto/keyed.h"
#include "pareto/problem.h"

#include <math.h>

struct lattice {
    uint32_t divisions, count;
};

static struct lattice finest_lattice(uint32_t objectives, uint32_t most) {
    struct lattice lattice = {0, 0};
    if (objectives == 2 && most >= 2)
        return (struct lattice){most - 1, most};
    for (uint64_t count = objectives; count <= most;) {
        lattice = (struct lattice){lattice.divisions + 1, (uint32_t)count};
        count = count * (lattice.divisions + objectives) / (lattice.divisions + 1);
    }
    return lattice;
}

static struct lattice inner_lattice(uint32_t objectives, uint32_t most) {
    struct lattice outer = finest_lattice(objectives, most);
    return finest_lattice(objectives, outer.divisions < objectives ? most - outer.count : 0);
}

uint32_t direction_count(uint32_t objectives, uint32_t most) {
    return finest_lattice(objectives, most).count + inner_lattice(objectives, most).count;
}

static void fill_lattice(struct lattice lattice, uint32_t objectives, double shrink, double *at) {
    uint32_t parts[MAX_OBJECTIVES] = {0}, last = objectives - 1;
    parts[last] = lattice.divisions;
    for (uint32_t i = 0; i < lattice.count; i++) {
        for (uint32_t k = 0; k < objectives; k++)
            *at++ = shrink * parts[k] / lattice.divisions + (1 - shrink) / objectives;
        uint32_t giver = last;
        while (giver > 0 && parts[giver] == 0)
            giver--;
        if (giver == 0)
            break;
        uint32_t rest = parts[giver] - 1;
        parts[giver] = 0;
        parts[giver - 1]++;
        parts[last] = rest;
    }
}

bool directions_create(struct points *directions, uint32_t objectives, uint32_t most,
                       struct error *error) {
    struct lattice outer = finest_lattice(objectives, most),
                   inner = inner_lattice(objectives, most);
    struct points layers;
    if (!points_create(&layers, (size_t)outer.count + inner.count, objectives, error))
        return false;
    fill_lattice(outer, objectives, 1, layers.at);
    fill_lattice(inner, objectives, 0.5, point_at(&layers, outer.count));
    bool ok = points_create(directions, layers.count, objectives, error);
    for (size_t i = 0, first = 0, second = outer.count; ok && i < layers.count; i++) {
        bool from_outer =
            second == layers.count ||
            (first < outer.count && *point_at(&layers, first) <= *point_at(&layers, second));
        memcpy(point_at(directions, i), point_at(&layers, from_outer ? first++ : second++),
               objectives * sizeof(double));
    }
    free(layers.at);
    return ok;
}

struct neighbour_search {
    const struct points *directions;
    uint32_t count, *neighbours;
    struct keyed *scratch; /* for each thread, two lists of every direction */
    struct brake brake;
};

static double squared_distance(const struct points *points, size_t i, size_t j) {
    double sum = 0;
    for (uint32_t k = 0; k < points->objectives; k++) {
        double x = point_at(points, i)[k] - point_at(points, j)[k];
        sum += x * x;
    }
    return sum;
}

static size_t gather_within(const struct points *directions, size_t centre, double radius,
                            struct keyed *near) {
    double first = *point_at(directions, centre);
    size_t at = 0, count = 0;
    for (size_t step = (size_t)1 << 31; step > 0; step /= 2)
        if (at + step <= centre && *point_at(directions, at + step) < first - radius)
            at += step;
    for (; at < directions->count && *point_at(directions, at) <= first + radius; at++) {
        double square = squared_distance(directions, centre, at);
        if (square <= radius * radius)
            near[count++] = (struct keyed){rising_real_key(square), (uint32_t)at};
    }
    return count;
}

/* One direction's neighbourhood is about as wide as the last one's, so few others are looked at. */
static void find_some(void *context, size_t begin, size_t end, uint32_t member) {
    const struct neighbour_search *search = context;
    struct keyed *near = search->scratch + 2 * search->directions->count * member;
    struct keyed *sorted = near + search->directions->count;
    double radius = 2;
    for (size_t i = begin, found; i < end && !must_stop(search->brake); i++) {
        while ((found = gather_within(search->directions, i, radius, near)) < search->count)
            radius *= 1.5;
        memcpy(sorted, near, found * sizeof *near);
        keyed_select(sorted, found, search->count - 1);
        struct keyed furthest = sorted[search->count - 1];
        uint32_t *neighbours = search->neighbours + i * search->count;
        for (size_t j = 0; j < found; j++)
            if (!keyed_before(furthest, near[j]))
                *neighbours++ = near[j].index;
        radius = 1.05 * sqrt(real_of_key(furthest.key)) + 1e-9;
    }
}

bool find_neighbours(const struct points *directions, uint32_t count, struct team *team,
                     struct brake brake, uint32_t *neighbours, struct error *error) {
    struct keyed *scratch = calloc(2 * directions->count * team_size(team), sizeof *scratch);
    if (!scratch)
        return out_of_memory(error);
    team_for(team, directions->count, 64 + directions->count / 256, find_some,
             &(struct neighbour_search){directions, count, neighbours, scratch, brake});
    free(scratch);
    return true;
}
