/* An iteration of `assign` as docs/structured.md tells it, with a plain table of who holds what and
 * every load added up anew. It takes only the settings from the real one. */
#include "methods/assign/search.h"
#include "support/structured_case.h"

enum { MOST_JOBS = 128, MOST_CHOICES = 32 };

struct plain_assign {
    const struct assign_plan *plan;
    struct assign_arrays arrays;
    uint32_t jobs, width, order[MOST_CHOICES];
    uint32_t holders[MOST_JOBS][2], holder_counts[MOST_JOBS]; /* the newer first */
    bool takes_part[MOST_JOBS];
    float offers[MOST_JOBS], penalties[MOST_JOBS];
    float noise;
    uint32_t salt;                   /* of the turn */
    uint32_t candidates[CANDIDATES]; /* or MOST_JOBS */
};

static bool holds(const struct plain_assign *plain, uint32_t choice, uint32_t job) {
    return (plain->holder_counts[job] > 0 && plain->holders[job][0] == choice) ||
           (plain->holder_counts[job] > 1 && plain->holders[job][1] == choice);
}

static void toggle(struct plain_assign *plain, uint32_t choice, uint32_t job) {
    uint32_t *holders = plain->holders[job];
    if (holds(plain, choice, job)) {
        holders[0] = holders[holders[0] == choice];
        plain->holder_counts[job]--;
        plain->offers[job] += plain->penalties[job];
    } else {
        holders[1] = holders[0];
        holders[0] = choice;
        plain->holder_counts[job]++;
        plain->offers[job] -= plain->penalties[job];
    }
}

static int32_t load(const struct plain_assign *plain, uint32_t knapsack, uint32_t row,
                    uint32_t job) {
    return job < plain->jobs
               ? plain->arrays.loads[(knapsack * plain->plan->rows + row) * plain->width + job]
               : 0;
}

static int32_t room(const struct plain_assign *plain, uint32_t knapsack, uint32_t row) {
    int32_t left = plain->arrays.limits[knapsack * plain->plan->rows + row];
    for (uint32_t job = 0; job < plain->jobs; job++)
        left -= holds(plain, knapsack, job) ? load(plain, knapsack, row, job) : 0;
    return left;
}

/* To a holder, or to one that would be. */
static float worth(const struct plain_assign *plain, uint32_t choice, uint32_t job) {
    float sum = plain->arrays.worths[choice * plain->width + job] + plain->offers[job];
    return holds(plain, choice, job) ? sum + plain->penalties[job] : sum;
}

static int by_falling_rank(const void *a, const void *b) {
    return *(const int32_t *)a > *(const int32_t *)b ? -1
                                                     : *(const int32_t *)a < *(const int32_t *)b;
}

static void list(struct plain_assign *plain, uint32_t knapsack, uint32_t counts[2]) {
    const uint32_t most[] = {DROPPABLE, ADDABLE};
    const int32_t mask = mask_for(plain->width);
    int32_t ranks[2 * VECTOR_WIDTH];
    float to_gain = 0;
    for (uint32_t place = 0; place < COUNT_OF(ranks); place++)
        ranks[place] = NO_RANK;
    for (uint32_t job = 0; job < plain->jobs; job++) {
        bool drops = holds(plain, knapsack, job);
        int32_t *best = &ranks[2 * (job % VECTOR_WIDTH) + drops];
        *best = max_i32(
            *best,
            rank_of(drops ? -worth(plain, knapsack, job) : worth(plain, knapsack, job), mask, job));
    }
    qsort(ranks, COUNT_OF(ranks), sizeof *ranks, by_falling_rank);
    for (uint32_t row = 0; row < plain->plan->rows; row++)
        to_gain += plain->arrays.room_prices[knapsack * plain->plan->rows + row] *
                   (float)room(plain, knapsack, row);
    plain->candidates[NO_CANDIDATE] = MOST_JOBS;
    for (const int32_t *rank = ranks; rank < ranks + COUNT_OF(ranks) && *rank != NO_RANK; rank++) {
        uint32_t job = (uint32_t)(*rank & mask), adds = !holds(plain, knapsack, job);
        if (score_of(*rank) <= -to_gain || counts[adds] == most[adds] ||
            (adds && plain->holder_counts[job] == 2))
            continue;
        plain->candidates[adds * DROPPABLE + counts[adds]++] = job;
        to_gain += fmaxf(score_of(*rank), 0);
    }
}

static struct set_total add_up(const struct plain_assign *plain, uint32_t knapsack,
                               struct candidate_set set) {
    struct set_total total = {0};
    for (int member = 0; member < SET_SIZE && set.places[member] != NO_CANDIDATE; member++) {
        uint32_t job = plain->candidates[set.places[member]];
        float gain =
            worth(plain, knapsack, job) +
            plain->penalties[job] * plain->noise * (scrambled_fraction(plain->salt, job) - 0.5F);
        for (uint32_t row = 0; row < plain->plan->rows; row++) {
            gain += plain->arrays.room_prices[knapsack * plain->plan->rows + row] *
                    (float)load(plain, knapsack, row, job);
            total.loads[row] += load(plain, knapsack, row, job);
        }
        total.gain += gain;
    }
    return total;
}

static void turn(struct plain_assign *plain, uint32_t knapsack) {
    const struct assign_plan *plan = plain->plan;
    uint32_t counts[2] = {0, 0};
    struct set_total adds[ADD_SETS];
    int32_t best = NO_RANK, rooms[KNAPSACK_ROWS];
    list(plain, knapsack, counts);
    for (uint32_t row = 0; row < plan->rows; row++)
        rooms[row] = room(plain, knapsack, row);
    for (uint32_t add = 0; add < plan->add_set_counts[counts[1]]; add++)
        adds[add] = add_up(plain, knapsack, plan->add_sets[add]);
    for (uint32_t drop = 0; drop < plan->drop_set_counts[counts[0]]; drop++) {
        struct set_total dropped = add_up(plain, knapsack, plan->drop_sets[drop]);
        int32_t fitting = NO_RANK;
        for (uint32_t add = 0; add < plan->add_set_counts[counts[1]]; add++) {
            bool fits = true;
            for (uint32_t row = 0; row < plan->rows; row++)
                fits &= adds[add].loads[row] - dropped.loads[row] <= rooms[row];
            fitting = fits ? max_i32(fitting, rank_of(adds[add].gain, ADD_SETS - 1, add)) : fitting;
        }
        uint32_t add = (uint32_t)fitting % ADD_SETS;
        best = max_i32(best, rank_of(adds[add].gain - dropped.gain, DROP_SETS * ADD_SETS - 1,
                                     drop * ADD_SETS + add));
    }
    const struct candidate_set sets[] = {plan->drop_sets[(uint32_t)best / ADD_SETS % DROP_SETS],
                                         plan->add_sets[(uint32_t)best % ADD_SETS]};
    for (int i = 0; best >= DROP_SETS * ADD_SETS && i < 2 * SET_SIZE; i++)
        if (sets[i / SET_SIZE].places[i % SET_SIZE] != NO_CANDIDATE)
            toggle(plain, knapsack, plain->candidates[sets[i / SET_SIZE].places[i % SET_SIZE]]);
}

static void release(struct plain_assign *plain, const struct trial *trial,
                    struct assign_tactics tactics, uint32_t salt) {
    bool is_emptied[MOST_CHOICES + 1] = {[NOWHERE] = true};
    for (uint32_t place = 0; place < plain->plan->knapsacks; place++) {
        uint32_t fraction = scramble(salt, place), first = plain->order[place];
        uint32_t *other =
            &plain->order[place + take_digit(&fraction, plain->plan->knapsacks - place)];
        plain->order[place] = *other;
        *other = first;
        is_emptied[plain->order[place]] = place < tactics.knapsacks;
    }
    for (uint32_t job = 0; job < plain->jobs; job++) {
        plain->holders[job][0] = trial->value == NO_SOLUTION ? NOWHERE : trial->choices[job];
        bool is_left_out = trial->value != NO_SOLUTION && plain->holders[job][0] == NOWHERE &&
                           scramble(salt, job) >> 24 < tactics.left_out;
        plain->takes_part[job] = is_emptied[plain->holders[job][0]] && !is_left_out;
        plain->holder_counts[job] = !plain->takes_part[job];
        plain->penalties[job] = tactics.first_penalty;
        float luck = scrambled_fraction(~salt, job);
        plain->offers[job] = plain->takes_part[job]
                                 ? tactics.first_penalty * luck - plain->arrays.job_prices[job]
                                 : BARRED_WORTH;
    }
}

static void reprice(struct plain_assign *plain, uint32_t job, struct assign_tactics tactics,
                    float easing) {
    if (holds(plain, NOWHERE, job))
        toggle(plain, NOWHERE, job);
    if (plain->holder_counts[job] < 2 && worth(plain, NOWHERE, job) > 0)
        toggle(plain, NOWHERE, job);
    float surplus = (float)plain->holder_counts[job] - 1, penalty = plain->penalties[job];
    float grown = penalty * ((surplus != 0 ? tactics.local_growth : tactics.growth) * easing);
    plain->penalties[job] = grown > 0x1p-20F && grown < 0x1p20F ? grown : penalty;
    plain->offers[job] -= tactics.step * penalty * surplus;
    plain->offers[job] -= (plain->penalties[job] - penalty) * (0.5F + surplus);
}

/* Gives how many jobs are unsettled. */
static uint32_t keep(const struct plain_assign *plain, struct trial *trial) {
    uint16_t choices[MOST_JOBS];
    uint32_t unsettled = 0;
    int64_t value = plain->plan->constant;
    bool is_stranded = false;
    for (uint32_t job = 0; job < plain->jobs; job++) {
        const int64_t *values = plain->arrays.values + job;
        const uint32_t *holders = plain->holders[job], count = plain->holder_counts[job];
        bool is_older =
            count == 2 && values[holders[1] * plain->width] > values[holders[0] * plain->width];
        choices[job] = (uint16_t)(count == 0 ? NOWHERE : holders[is_older]);
        value += values[choices[job] * plain->width];
        unsettled += count != 1;
        is_stranded |= count == 0 && plain->arrays.worths[job] == BARRED_WORTH;
    }
    if (!is_stranded && unsettled <= MOST_CLASHES && value >= trial->value) {
        trial->value = value;
        memcpy(trial->choices, choices, plain->jobs * sizeof *choices);
    }
    return unsettled;
}

static void fill_again(struct plain_assign *plain, struct trial *trial,
                       struct assign_tactics tactics) {
    uint32_t salt = (uint32_t)draw_word(&trial->generator), unsettled = 1;
    release(plain, trial, tactics, salt);
    plain->noise = tactics.noise;
    for (uint32_t sweep = 0; sweep < 2 * tactics.sweeps && trial->moves < plain->plan->turns;
         sweep++) {
        for (uint32_t place = 0; place < tactics.knapsacks; place++) {
            plain->salt = scramble(salt, trial->moves++);
            turn(plain, plain->order[place]);
        }
        for (uint32_t job = 0; job < plain->jobs; job++)
            if (plain->takes_part[job])
                reprice(plain, job, tactics, unsettled == 0 ? 0.75F : 1);
        if ((unsettled = keep(plain, trial)) == 0 && 2 * sweep >= tactics.sweeps)
            return;
    }
}

struct trial_result assign_oracle(const struct population_plan *head,
                                  const struct population_epoch *epoch, uint64_t iteration,
                                  void *scratch, struct elite *finding) {
    const struct assign_plan *plan = (const void *)head;
    struct plain_assign plain = {plan, assign_arrays(plan, plan), head->decisions,
                                 whole_vectors(head->decisions)};
    struct trial trial = begin_trial(head, epoch, iteration, scratch, finding);
    assert_true(plain.jobs <= MOST_JOBS && plan->knapsacks <= MOST_CHOICES);
    for (uint32_t place = 0; place < plan->knapsacks; place++)
        plain.order[place] = place + 1;
    if (trial.parent) {
        trial.value = trial.parent->value;
        memcpy(trial.choices, choices_of(trial.parent), plain.jobs * sizeof *trial.choices);
    }
    for (struct assign_tactics tactics;
         tactics = assign_tactics(&trial, trial.value == NO_SOLUTION),
         trial.moves + tactics.knapsacks * tactics.sweeps <= plan->turns;)
        fill_again(&plain, &trial, tactics);
    return end_trial(&trial, epoch, iteration, finding);
}
