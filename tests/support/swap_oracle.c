/* An iteration of `swap` as docs/structured.md tells it, with every step and overload worked out
 * anew. It takes only the settings from the real one. */
#include "methods/swap/search.h"
#include "support/structured_case.h"

struct plain_swap {
    const struct swap_plan *plan;
    struct swap_arrays arrays;
    uint32_t salt, taken[MOST_OPTIONS], moves[2][SIDE_SLOTS], slots[2];
    int32_t longest, margin;
    float scale;
    bool visited[VISITED_BITS];
    /* Of the move at hand. */
    int32_t excess[MOST_SWAP_ROWS], steps[2][SIDE_SLOTS][MOST_SWAP_ROWS];
};

static uint32_t decision_of(const struct plain_swap *plain, uint32_t move) {
    return move == NO_MOVE ? NO_MOVE : plain->arrays.decisions[move];
}

static uint32_t reverse_of(const struct plain_swap *plain, uint32_t move) {
    return move == NO_MOVE ? NO_MOVE : plain->taken[decision_of(plain, move)];
}

static int32_t load(const struct plain_swap *plain, uint32_t option, uint32_t row) {
    return option == NO_MOVE ? 0 : plain->arrays.loads[option * plain->plan->rows + row];
}

static int32_t added(const struct plain_swap *plain, uint32_t move, uint32_t row) {
    return load(plain, move, row) - load(plain, reverse_of(plain, move), row);
}

static float gain(const struct plain_swap *plain, uint32_t move) {
    return move == NO_MOVE ? 0
                           : (float)(plain->arrays.values[move] -
                                     plain->arrays.values[reverse_of(plain, move)]);
}

static int32_t excess_of(const struct plain_swap *plain, uint32_t row) {
    int32_t excess = -plain->arrays.limits[row];
    for (uint32_t decision = 0; decision < plain->plan->head.decisions; decision++)
        excess += load(plain, plain->taken[decision], row);
    return excess;
}

static int64_t value_of(const struct plain_swap *plain) {
    int64_t value = plain->plan->constant;
    for (uint32_t decision = 0; decision < plain->plan->head.decisions; decision++)
        value += plain->arrays.values[plain->taken[decision]];
    return value;
}

/* Of the solution after two more moves. */
static bool *visit_mark(struct plain_swap *plain, uint32_t one, uint32_t other) {
    uint32_t hash = 0;
    for (uint32_t decision = 0; decision < plain->plan->head.decisions; decision++) {
        uint32_t option = decision == decision_of(plain, one)     ? one
                          : decision == decision_of(plain, other) ? other
                                                                  : plain->taken[decision];
        hash ^=
            scramble(plain->salt, option) ^ scramble(plain->salt, plain->arrays.firsts[decision]);
    }
    return &plain->visited[hash >> 18];
}

static int32_t in_steps(const struct plain_swap *plain, uint32_t row, int32_t amount,
                        int32_t most) {
    float steps = (float)amount * (plain->arrays.costs[row] * plain->scale);
    return (int32_t)(fminf(fmaxf(steps, (float)-most), (float)most) + 32768.5F) - 32768;
}

static int by_falling_rank(const void *a, const void *b) {
    return *(const int32_t *)a > *(const int32_t *)b ? -1 : 1;
}

static void draw_side(struct plain_swap *plain, uint32_t side, struct core_tactics tactics) {
    const struct swap_arrays *arrays = &plain->arrays;
    int32_t ranks[MOST_OPTIONS];
    uint32_t count = 0;
    for (uint32_t move = 0; move < plain->plan->options; move++) {
        uint32_t reverse = reverse_of(plain, move), decision = decision_of(plain, move);
        float luck = scrambled_fraction(~plain->salt, move);
        float loss = arrays->losses[move] - arrays->losses[reverse],
              weight = arrays->weights[move] - arrays->weights[reverse];
        float score = -fabsf(loss) * (1 + tactics.blur * luck * luck) /
                      (tactics.is_relative ? fabsf(weight) + 1 : 1);
        if (luck < tactics.favoured &&
            (loss <= 0 ||
             (tactics.mate && tactics.mate[decision] == move - arrays->firsts[decision])))
            score = luck;
        if (move != reverse && (weight > 0) == side)
            ranks[count++] = rank_of(score, MOST_OPTIONS - 1, move);
    }
    qsort(ranks, count, sizeof *ranks, by_falling_rank);
    plain->slots[side] = min_u32(count + 1, tactics.slots);
    for (uint32_t slot = 0; slot < plain->slots[side]; slot++)
        plain->moves[side][slot] =
            slot + 1 < plain->slots[side] ? (uint32_t)ranks[slot] % MOST_OPTIONS : NO_MOVE;
}

#define FOR_STEPS(plain)                                             \
    for (uint32_t side = 0; side < 2; side++)                        \
        for (uint32_t slot = 0; slot < (plain)->slots[side]; slot++) \
            for (uint32_t row = 0; row < (plain)->plan->rows; row++)

/* Gives the mean size of those that are not 0. */
static int32_t set_steps(struct plain_swap *plain) {
    int32_t total = 0, count = 0;
    FOR_STEPS(plain) {
        int32_t sign = side == 0 ? 1 : -1;
        int32_t step = in_steps(plain, row, sign * added(plain, plain->moves[side][slot], row),
                                plain->longest);
        plain->steps[side][slot][row] = sign * step;
        total += abs(step);
        count += step != 0;
    }
    for (uint32_t row = 0; row < plain->plan->rows; row++)
        plain->excess[row] =
            min_i32(in_steps(plain, row, excess_of(plain, row), 3 * plain->longest) + plain->margin,
                    2 * plain->longest);
    return total / (count + 1);
}

static void draw_core(struct plain_swap *plain, struct core_tactics tactics) {
    float largest = 0x1p-40F;
    draw_side(plain, 0, tactics);
    draw_side(plain, 1, tactics);
    FOR_STEPS(plain) {
        largest = fmaxf(largest, fabsf((float)added(plain, plain->moves[side][slot], row) *
                                       plain->arrays.costs[row]));
    }
    plain->longest = min_i32(16383 / (int32_t)plain->plan->rows, 4000);
    plain->scale = (float)plain->longest / largest;
}

static int64_t merit(const struct plain_swap *plain, uint32_t move, float penalty) {
    float steps = gain(plain, move) * (plain->scale * STEP_COST / penalty);
    return (int64_t)fminf(fmaxf(steps, -MOST_MERIT_OF_MOVE), MOST_MERIT_OF_MOVE);
}

static int32_t overload(const struct plain_swap *plain, uint32_t first, uint32_t second,
                        int32_t allowed) {
    int32_t sum = 0;
    for (uint32_t row = 0; row < plain->plan->rows; row++)
        sum += max_i32(plain->excess[row] + plain->steps[0][first][row] +
                           plain->steps[1][second][row] - allowed,
                       0);
    return sum;
}

/* Ties go to the later slot. */
static bool choose(struct plain_swap *plain, float penalty, float needed, uint32_t pair[2]) {
    int64_t best = INT64_MIN;
    for (uint32_t second = 0; second < plain->slots[1]; second++) {
        uint32_t other = plain->moves[1][second], partner = 0;
        int64_t most = INT64_MIN;
        for (uint32_t first = 0; first < plain->slots[0]; first++) {
            bool clashes = decision_of(plain, plain->moves[0][first]) == decision_of(plain, other);
            int64_t score = merit(plain, plain->moves[0][first], penalty) -
                            STEP_COST * (clashes ? UINT16_MAX : overload(plain, first, second, 0));
            partner = score >= most ? first : partner;
            most = max_i64(most, score);
        }
        uint32_t one = plain->moves[0][partner];
        bool improves = gain(plain, one) + gain(plain, other) > needed &&
                        overload(plain, partner, second, plain->margin + 1) == 0;
        most += merit(plain, other, penalty) + (improves ? 1 << 24 : 0);
        if (most >= best && decision_of(plain, one) != decision_of(plain, other) &&
            !*visit_mark(plain, one, other)) {
            best = most;
            pair[0] = partner;
            pair[1] = second;
        }
    }
    return best > INT64_MIN;
}

static void make(struct plain_swap *plain, const uint32_t pair[2]) {
    const uint32_t moves[] = {plain->moves[0][pair[0]], plain->moves[1][pair[1]]};
    for (int side = 0; side < 2 && decision_of(plain, moves[0]) != decision_of(plain, moves[1]);
         side++) {
        plain->moves[!side][pair[!side]] = reverse_of(plain, moves[side]);
        if (moves[side] != NO_MOVE)
            plain->taken[decision_of(plain, moves[side])] = moves[side];
    }
}

static int64_t standing(const struct plain_swap *plain) {
    int64_t sum = 0;
    for (uint32_t row = 0; row < plain->plan->rows; row++)
        if (excess_of(plain, row) > 0)
            sum += 1 + (int64_t)fminf((float)excess_of(plain, row) * plain->arrays.costs[row] *
                                          plain->plan->overload_scale,
                                      0x1p30F);
    return sum > 0 ? NEARLY_A_SOLUTION - sum : value_of(plain);
}

static void steer(const struct plain_swap *plain, struct swap_steering *steering, uint32_t move) {
    for (uint32_t row = 0; row < plain->plan->rows; row++)
        steering->overload += max_i32(plain->excess[row] - plain->margin, 0);
    if (move % MOVES_PER_STEERING == 0) {
        float factor = 1.03125F + steering->rush;
        float penalty = steering->overload > MOVES_PER_STEERING * steering->wanted
                            ? steering->penalty * factor
                            : steering->penalty / factor;
        *steering =
            (struct swap_steering){fminf(fmaxf(penalty, 0.25F), steering->most), steering->most,
                                   steering->rush * 0.875F, steering->wanted, 0};
    }
}

struct trial_result swap_oracle(const struct population_plan *head,
                                const struct population_epoch *epoch, uint64_t iteration,
                                void *scratch, struct elite *finding) {
    const struct swap_plan *plan = (const void *)head;
    struct trial trial = begin_trial(head, epoch, iteration, scratch, finding);
    struct plain_swap plain = {plan, swap_arrays(plan, plan),
                               (uint32_t)draw_word(&trial.generator)};
    for (uint32_t decision = 0; decision < head->decisions; decision++)
        plain.taken[decision] =
            plain.arrays.firsts[decision] + (trial.parent ? choices_of(trial.parent)[decision] : 0);
    draw_core(&plain, core_tactics(&trial));
    const float step = (float)set_steps(&plain);
    const uint32_t kicks = kicks_of(&trial), moves = moves_of(&trial);
    struct swap_steering steering = first_steering(&trial, step);
    plain.margin = margin_of(&trial, step);
    for (int64_t best = trial.parent ? trial.parent->value - 1 : NO_SOLUTION; trial.moves < moves;
         trial.moves++) {
        uint32_t pair[2] = {0, 0};
        float penalty = steering.penalty,
              needed = holds_solution(best) ? (float)(best - value_of(&plain)) : -0x1p80F;
        *visit_mark(&plain, NO_MOVE, NO_MOVE) = true;
        set_steps(&plain);
        if (trial.moves >= kicks)
            steer(&plain, &steering, trial.moves);
        if (trial.moves < kicks || !choose(&plain, penalty, needed, pair))
            for (int side = 0; side < 2; side++)
                pair[side] = draw_below(
                    &trial.generator,
                    min_u32(plain.slots[side], trial.moves < kicks ? KICK_REACH : SIDE_SLOTS));
        make(&plain, pair);
        if (standing(&plain) <= best)
            continue;
        trial.value = best = standing(&plain);
        for (uint32_t decision = 0; decision < head->decisions; decision++)
            trial.choices[decision] =
                (uint16_t)(plain.taken[decision] - plain.arrays.firsts[decision]);
    }
    trial.prices[0] = steering.penalty;
    return end_trial(&trial, epoch, iteration, finding);
}
