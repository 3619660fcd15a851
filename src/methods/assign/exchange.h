/* One knapsack's turn: it drops a few jobs and adds a few, as pays it best at the jobs' prices. It
 * always fits, but it may take a job that another holds, who will give that up in its own turn. So
 * the turns make ejection chains. */
#pragma once

#include "methods/assign/plan.h"

/** The same in every lane. `rows` is a constant to the compiler. */
struct assignment {
    const struct assign_plan *head;
    struct assign_arrays plan;
    struct assign_scratch scratch;
    uint32_t jobs, width, rows;
    int32_t job_mask;
};

SHARED_INLINE bool is_held_by(uint32_t holders, uint32_t choice) {
    return ((holders & 0xffff) == choice + 1) | (holders >> 16 == choice + 1);
}

SHARED_INLINE int32_t holder_count(uint32_t holders) {
    return (holders != 0) + (holders > 0xffff);
}

SHARED_INLINE uint32_t with_holder(uint32_t holders, uint32_t choice) {
    return holders << 16 | (choice + 1);
}

SHARED_INLINE uint32_t without_holder(uint32_t holders, uint32_t choice) {
    return (holders & 0xffff) == choice + 1 ? holders >> 16 : holders & 0xffff;
}

SHARED_INLINE int32_t load_of(const struct assignment *state, uint32_t knapsack, uint32_t row,
                              uint32_t job) {
    return state->plan.loads[(knapsack * state->rows + row) * state->width + job];
}

/** A lane's part of a vector. */
enum { OWN = VECTOR_WIDTH / LANES };

/** For each place in a vector of jobs, the most promising to drop and to add. */
struct job_ranks {
    int32_t drops[OWN], adds[OWN];
};

SHARED_INLINE struct job_ranks rank_jobs(const struct assignment *state, uint32_t knapsack) {
    const float *__restrict__ worths = state->plan.worths + (size_t)knapsack * state->width;
    const float *__restrict__ offers = state->scratch.offers;
    const float *__restrict__ penalties = state->scratch.penalties;
    const uint32_t *__restrict__ holders = state->scratch.holders;
    struct job_ranks ranks;
    for (uint32_t own = 0; own < OWN; own++)
        ranks.drops[own] = ranks.adds[own] = NO_RANK;
    for (size_t first = this_lane(); first < state->width; first += VECTOR_WIDTH)
        for (uint32_t own = 0; own < OWN; own++) {
            size_t job = first + own;
            bool is_held = is_held_by(holders[job], knapsack);
            float to_add = worths[job] + offers[job], to_drop = -(to_add + penalties[job]);
            int32_t rank =
                rank_of(is_held ? to_drop : to_add, state->job_mask, (uint32_t)first + own);
            ranks.drops[own] = max_i32(ranks.drops[own], is_held ? rank : NO_RANK);
            ranks.adds[own] = max_i32(ranks.adds[own], is_held ? NO_RANK : rank);
        }
    return ranks;
}

/* Takes one rank out, and gives the best that is left. */
SHARED_INLINE int32_t next_rank(int32_t ranks[OWN], int32_t taken) {
    int32_t best = NO_RANK;
    for (uint32_t own = 0; own < OWN; own++)
        best = max_i32(best, rank_if(ranks[own] < taken, ranks[own]));
    return max_of_lanes(best);
}

struct candidate_counts {
    uint32_t drops, adds;
};

/* No exchange gains more than the price of the room that is left, plus each job that pays for
 * itself. So a job that loses more than that is no candidate. */
SHARED_INLINE struct candidate_counts list_candidates(const struct assignment *state,
                                                      uint32_t knapsack) {
    struct job_ranks ranks = rank_jobs(state, knapsack);
    struct candidate_counts counts = {0, 0};
    float to_gain = 0;
    UNROLLED
    for (uint32_t at = knapsack * state->rows, row = 0; row < state->rows; row++)
        to_gain += state->plan.room_prices[at + row] * (float)state->scratch.room[at + row];
    int32_t drop = next_rank(ranks.drops, INT32_MAX), add = next_rank(ranks.adds, INT32_MAX);
    for (int32_t rank; (rank = max_i32(drop, add)) != NO_RANK && score_of(rank) > -to_gain;) {
        uint32_t job = (uint32_t)(rank & state->job_mask), place = NO_CANDIDATE;
        if (rank == drop) {
            place = counts.drops++;
            drop = counts.drops < DROPPABLE ? next_rank(ranks.drops, drop) : NO_RANK;
        } else {
            place =
                holder_count(state->scratch.holders[job]) < 2 ? DROPPABLE + counts.adds++ : place;
            add = counts.adds < ADDABLE ? next_rank(ranks.adds, add) : NO_RANK;
        }
        if (place != NO_CANDIDATE && this_lane() == 0)
            state->scratch.candidates[place] = (uint16_t)job;
        to_gain += place != NO_CANDIDATE && score_of(rank) > 0 ? score_of(rank) : 0;
    }
    sync_lanes();
    return counts;
}

/* Their gains are blurred by so many penalties. */
SHARED_INLINE void describe_candidates(const struct assignment *state, uint32_t knapsack,
                                       struct candidate_counts counts, float noise, uint32_t salt) {
    const struct assign_scratch *scratch = &state->scratch;
    FOR_LANES (number, 0, counts.drops + counts.adds) {
        bool drops = number < counts.drops;
        uint32_t place = drops ? number : number - counts.drops + DROPPABLE;
        uint32_t job = scratch->candidates[place];
        float gain = state->plan.worths[knapsack * state->width + job] + scratch->offers[job];
        gain += drops ? scratch->penalties[job] : 0;
        gain += scratch->penalties[job] * noise * (scrambled_fraction(salt, job) - 0.5F);
        FOR_FEW (row, state->rows, KNAPSACK_ROWS) {
            int32_t load = load_of(state, knapsack, row, job);
            gain += state->plan.room_prices[knapsack * state->rows + row] * (float)load;
            scratch->singles.loads[row * CANDIDATES + place] = load;
        }
        scratch->singles.gains[place] = gain;
    }
    sync_lanes();
}

struct set_total {
    float gain;
    int32_t loads[KNAPSACK_ROWS];
};

SHARED_INLINE struct set_total total_of(const struct assignment *state, struct candidate_set set) {
    struct set_total total = {0, {0}};
    UNROLLED
    for (int member = 0; member < SET_SIZE; member++) {
        uint32_t place = set.places[member];
        total.gain += state->scratch.singles.gains[place];
        FOR_FEW (row, state->rows, KNAPSACK_ROWS)
            total.loads[row] += state->scratch.singles.loads[row * CANDIDATES + place];
    }
    return total;
}

/* For each set to drop, the best set to add that then fits. Gives the best of those exchanges, as
 * the first's number times ADD_SETS plus the second's. That is 0 unless it gains. */
SHARED_INLINE uint32_t best_exchange(const struct assignment *state, uint32_t knapsack,
                                     struct candidate_counts counts) {
    const struct job_sets add_sets = state->scratch.add_sets;
    const uint32_t add_set_count = state->head->add_set_counts[counts.adds];
    FOR_LANES (set, 0, add_set_count) {
        struct set_total total = total_of(state, state->head->add_sets[set]);
        add_sets.gains[set] = total.gain;
        FOR_FEW (row, state->rows, KNAPSACK_ROWS)
            add_sets.loads[row * ADD_SETS + set] = total.loads[row];
    }
    sync_lanes();
    int32_t room[KNAPSACK_ROWS][OWN], fitting[OWN], best = NO_RANK;
    float losses[OWN];
    for (uint32_t own = 0; own < OWN; own++) {
        struct set_total total = {-BARRED_WORTH, {0}};
        if (this_lane() + own < state->head->drop_set_counts[counts.drops])
            total = total_of(state, state->head->drop_sets[this_lane() + own]);
        FOR_FEW (row, state->rows, KNAPSACK_ROWS)
            room[row][own] = state->scratch.room[knapsack * state->rows + row] + total.loads[row];
        losses[own] = total.gain;
        fitting[own] = NO_RANK;
    }
    for (uint32_t set = 0; set < add_set_count; set++) {
        int32_t rank = rank_of(add_sets.gains[set], ADD_SETS - 1, set);
        for (uint32_t own = 0; own < OWN; own++) {
            bool fits = true;
            FOR_FEW (row, state->rows, KNAPSACK_ROWS)
                fits &= add_sets.loads[row * ADD_SETS + set] <= room[row][own];
            fitting[own] = max_i32(fitting[own], fits ? rank : NO_RANK);
        }
    }
    const int32_t mask = DROP_SETS * ADD_SETS - 1;
    for (uint32_t own = 0; own < OWN; own++) {
        uint32_t set = (uint32_t)fitting[own] % ADD_SETS;
        best = max_i32(best, rank_of(add_sets.gains[set] - losses[own], mask,
                                     (this_lane() + own) * ADD_SETS + set));
    }
    best = max_of_lanes(best);
    return best > mask ? (uint32_t)(best & mask) : 0;
}

/* With a `sign` of 1 they leave, and with -1 they join. */
SHARED_INLINE void move_jobs(const struct assignment *state, uint32_t knapsack,
                             struct candidate_set set, int32_t sign) {
    const struct assign_scratch *scratch = &state->scratch;
    UNROLLED
    for (int member = 0; member < SET_SIZE; member++) {
        uint32_t place = set.places[member];
        if (place == NO_CANDIDATE)
            return;
        uint32_t job = scratch->candidates[place];
        uint32_t holders = scratch->holders[job];
        scratch->holders[job] =
            sign > 0 ? without_holder(holders, knapsack) : with_holder(holders, knapsack);
        scratch->offers[job] += (float)sign * scratch->penalties[job];
        FOR_FEW (row, state->rows, KNAPSACK_ROWS)
            scratch->room[knapsack * state->rows + row] +=
                sign * scratch->singles.loads[row * CANDIDATES + place];
    }
}

SHARED_INLINE void take_turn(const struct assignment *state, uint32_t knapsack, float noise,
                             uint32_t salt) {
    struct candidate_counts counts = list_candidates(state, knapsack);
    if (counts.drops + counts.adds == 0)
        return;
    describe_candidates(state, knapsack, counts, noise, salt);
    uint32_t exchange = best_exchange(state, knapsack, counts);
    if (exchange != 0)
        ON_ONE_LANE(move_jobs(state, knapsack, state->head->drop_sets[exchange / ADD_SETS], 1),
                    move_jobs(state, knapsack, state->head->add_sets[exchange % ADD_SETS], -1));
}
