#include "methods/dp/problem.h"

static void swap_pieces(struct piece *a, struct piece *b) {
    struct piece kept = *a;
    *a = *b;
    *b = kept;
}

/* The median of three pieces from scattered places, so that no tidy input order is a bad case. */
static uint32_t choose_pivot(const struct piece *pieces, uint32_t first, uint32_t end) {
    uint32_t places[3];
    uint64_t state = (uint64_t)first << 32 | end;
    for (int i = 0; i < 3; i++) {
        state = (state ^ state >> 29) * 0x9e3779b97f4a7c15U + 1;
        places[i] = first + (uint32_t)((state >> 32) * (end - first) >> 32);
    }
    bool first_pair = ranks_before(pieces[places[0]], pieces[places[1]]);
    if (first_pair == ranks_before(pieces[places[1]], pieces[places[2]]))
        return places[1];
    return first_pair == ranks_before(pieces[places[0]], pieces[places[2]]) ? places[2] : places[0];
}

/* Every piece is swapped, needed or not, which leaves no branch to mispredict. */
uint32_t partition_pieces(struct piece *pieces, uint32_t first, uint32_t end) {
    swap_pieces(&pieces[choose_pivot(pieces, first, end)], &pieces[end - 1]);
    struct piece pivot = pieces[end - 1], *place = pieces + first;
    for (struct piece *at = place; at < pieces + end - 1; at++) {
        bool before = ranks_before(*at, pivot);
        swap_pieces(at, place);
        place += before;
    }
    swap_pieces(place, &pieces[end - 1]);
    return (uint32_t)(place - pieces);
}

/* With half the room gone, a run joins the one before, which only costs a later partition. */
static void add_run(struct runs *runs, struct piece_run run) {
    if (runs->count == MOST_RUNS / 2) {
        struct piece_run last = runs->runs[--runs->count];
        run = (struct piece_run){min_u32(run.first, last.first), max_u32(run.end, last.end)};
    }
    runs->runs[runs->count++] = run;
}

struct split split_pieces(struct problem *problem, struct runs runs[2]) {
    struct piece *pieces = problem->pieces;
    struct split split = {0};
    struct runs unwanted[2];
    uint32_t end = problem->count;
    runs = runs ? runs : unwanted;
    runs[0].count = runs[1].count = 0;
    while (split.fitting < end) {
        uint32_t pivot = partition_pieces(pieces, split.fitting, end);
        int64_t weight = split.weight, value = split.value;
        for (uint32_t i = split.fitting; i <= pivot; i++) {
            weight += pieces[i].weight;
            value += pieces[i].value;
        }
        if (weight <= problem->capacity) {
            add_run(&runs[0], (struct piece_run){split.fitting, pivot + 1});
            split = (struct split){pivot + 1, weight, value, 0, 0};
        } else {
            add_run(&runs[1], (struct piece_run){pivot, end});
            end = pivot;
        }
    }
    split.bound = split.value;
    if (split.fitting < problem->count) {
        struct piece next = pieces[split.fitting];
        split.ratio = ratio_of(next);
        split.bound +=
            (int64_t)((int128)next.value * (problem->capacity - split.weight) / next.weight);
    }
    return split;
}
