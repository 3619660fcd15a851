#include "methods/tabu/trajectory.h"

#include "methods/tabu/neighbours.h"

/* What the search knows of the item in one slot. It moves with the item. */
struct slot_item {
    const int64_t *item; /* its value, then its weights */
    int64_t value;
    int32_t merit, byte_sum;
    uint32_t tag, position;
};

struct trajectory {
    struct neighbourhood hood;
    const struct arm *arm;
    uint32_t rows, hash;
    int64_t value, excess[POOL_ROWS];
    struct slot_item inside[SIDE], outside[SIDE];
    struct finding best;
    uint64_t taken[2]; /* by position */
    uint32_t seen[SEEN_BITS / 32];
};

SHARED_INLINE int32_t drop_key(const struct slot_item *member, uint32_t slot) {
    return (member->merit - member->byte_sum * (OVERLOAD_COST / 2)) * (1 << SLOT_BITS) +
           (int32_t)slot;
}

SHARED_INLINE void seat(struct trajectory *run, const struct pool *pool, uint32_t groups,
                        uint32_t position, uint32_t tag) {
    const struct arm_row *rows = arm_rows(run->arm);
    const int64_t *item = pool_item(pool, run->rows, run->arm->items[position]);
    struct slot_item member = {
        item, item[0], merit_of(run->arm->worths[position], run->arm->inverse_penalty),
        0,    tag,     position};
    uint8_t bytes[POOL_ROWS];
    memset(bytes, 0, (size_t)groups * GROUP_ROWS);
    for (uint32_t row = 0; row < run->rows; row++) {
        bytes[row] = (uint8_t)to_byte_scale(item[1 + row], rows[row].shift, rows[row].multiplier);
        member.byte_sum += bytes[row];
    }
    uint32_t slot = position % SIDE;
    for (size_t group = 0; group < groups; group++)
        memcpy(position < SIDE ? &run->hood.drops[slot * groups + group]
                               : &run->hood.adds[group][slot],
               bytes + group * GROUP_ROWS, GROUP_ROWS);
    if (position < SIDE) {
        run->hood.drop_keys[slot] = drop_key(&member, slot);
        run->taken[0] |= (uint64_t)1 << slot;
    }
    (position < SIDE ? run->inside : run->outside)[slot] = member;
}

SHARED_INLINE void mark_swap(const struct trajectory *run, struct swap swap, uint64_t taken[2]) {
    uint32_t dropped = run->inside[swap.drop].position, added = run->outside[swap.add].position;
    taken[dropped / 64] ^= (uint64_t)1 << dropped % 64;
    taken[added / 64] ^= (uint64_t)1 << added % 64;
}

SHARED_INLINE void make_swap(struct trajectory *run, uint32_t groups, struct swap swap) {
    struct slot_item dropped = run->inside[swap.drop], added = run->outside[swap.add];
    mark_swap(run, swap, run->taken);
    for (uint32_t row = 0; row < run->rows; row++)
        run->excess[row] += added.item[1 + row] - dropped.item[1 + row];
    for (uint32_t group = 0; group < groups; group++) {
        uint64_t word = run->hood.drops[swap.drop * groups + group];
        run->hood.drops[swap.drop * groups + group] = run->hood.adds[group][swap.add];
        run->hood.adds[group][swap.add] = word;
    }
    run->hood.drop_keys[swap.drop] = drop_key(&added, swap.drop);
    run->inside[swap.drop] = added;
    run->outside[swap.add] = dropped;
    run->value += added.value - dropped.value;
    run->hash ^= added.tag ^ dropped.tag;
}

SHARED_INLINE void set_merits(struct trajectory *run, uint32_t inverse_penalty) {
    for (uint32_t slot = 0; slot < run->arm->inside; slot++) {
        run->inside[slot].merit =
            merit_of(run->arm->worths[run->inside[slot].position], inverse_penalty);
        run->hood.drop_keys[slot] = drop_key(&run->inside[slot], slot);
    }
    for (uint32_t slot = 0; slot < run->arm->outside; slot++)
        run->outside[slot].merit =
            merit_of(run->arm->worths[run->outside[slot].position], inverse_penalty);
}

SHARED_INLINE void scale_excess(struct trajectory *run) {
    const struct arm_row *rows = arm_rows(run->arm);
    uint8_t *over = (uint8_t *)run->hood.over, *under = (uint8_t *)run->hood.under;
    int32_t total = 0;
    for (uint32_t row = 0, count = run->rows; row < count; row++) {
        int32_t excess = to_byte_scale(run->excess[row], rows[row].shift, rows[row].multiplier);
        int32_t positive = excess & ~(excess >> 31);
        over[row] = (uint8_t)positive;
        under[row] = (uint8_t)(positive - excess);
        total += positive;
    }
    run->hood.total_over = total;
}

SHARED_INLINE void record_if_it_fits(struct trajectory *run, struct swap swap, int64_t value) {
    const int64_t *dropped = run->inside[swap.drop].item + 1,
                  *added = run->outside[swap.add].item + 1;
    for (uint32_t row = 0; row < run->rows; row++)
        if (run->excess[row] + added[row] > dropped[row])
            return;
    run->best.value = value;
    memcpy(run->best.taken, run->taken, sizeof run->taken);
    mark_swap(run, swap, run->best.taken);
}

/* Records any better solution among the candidates, and returns the best unvisited one's key. */
SHARED_INLINE int32_t weigh_candidates(struct trajectory *run) {
    const struct neighbourhood *hood = &run->hood;
    int32_t chosen = NO_KEY;
    for (uint32_t add = 0, count = run->arm->outside; add < count; add++) {
        uint32_t drop = (uint32_t)hood->keys[add] % SIDE;
        const struct slot_item *dropped = &run->inside[drop], *added = &run->outside[add];
        int32_t cost = (hood->keys[add] >> SLOT_BITS) + hood->remainders[add] * (OVERLOAD_COST / 2);
        int64_t value = run->value + (added->value - dropped->value);
        if ((cost == dropped->merit) & (value > run->best.value))
            record_if_it_fits(run, (struct swap){drop, add}, value);
        uint32_t hash = (run->hash ^ dropped->tag ^ added->tag) % SEEN_BITS;
        int32_t key = (cost - added->merit) * (1 << SLOT_BITS) + (int32_t)add;
        key = run->seen[hash / 32] >> hash % 32 & 1 ? NO_KEY : key;
        chosen = key < chosen ? key : chosen;
    }
    return chosen;
}

SHARED_INLINE void begin(struct trajectory *run, const struct pool *pool, uint32_t groups,
                         uint64_t iteration) {
    const struct arm *arm = run->arm;
    bool fits = true;
    for (uint32_t row = 0; row < run->rows; row++) {
        run->excess[row] = arm_rows(arm)[row].excess;
        fits &= run->excess[row] <= 0;
    }
    for (uint32_t quarter = 0; quarter < CORE / 4; quarter++) {
        philox4x32_ctr_t tags = position_tags(pool->seed, iteration, quarter);
        for (uint32_t position = 4 * quarter; position < 4 * quarter + 4; position++)
            if (position % SIDE < (position < SIDE ? arm->inside : arm->outside))
                seat(run, pool, groups, position, tags.v[position % 4]);
    }
    run->best = (struct finding){fits ? arm->value : -1, iteration, {run->taken[0], 0}, 0, 0};
    for (uint32_t number = 0; number < arm->kicks; number++)
        make_swap(run, groups, kick(pool->seed, iteration, arm, number));
}

SHARED_INLINE void search(struct trajectory *run, const struct pool *pool, uint32_t groups,
                          uint64_t iteration) {
    const struct arm *arm = run->arm;
    struct steering steering = {arm->inverse_penalty, 0, arm->level};
    begin(run, pool, groups, iteration);
    for (uint32_t move = 0; move < arm->moves; move++) {
        if (move % MOVES_PER_MEMORY == 0)
            memset(run->seen, 0, sizeof run->seen);
        run->seen[run->hash % SEEN_BITS / 32] |= 1U << run->hash % 32;
        scale_excess(run);
        steering.overload += (uint32_t)run->hood.total_over;
        scan_neighbours(&run->hood, groups, arm->outside, arm->inside);
        int32_t key = weigh_candidates(run);
        if (key == NO_KEY)
            break;
        uint32_t add = (uint32_t)key % SIDE;
        make_swap(run, groups, (struct swap){(uint32_t)run->hood.keys[add] % SIDE, add});
        if (++run->best.moves % MOVES_PER_STEERING == 0) {
            steer(&steering, arm->overload);
            set_merits(run, steering.inverse_penalty);
        }
    }
    run->best.level = steering.level;
}

struct finding VARIANT(const struct pool *pool, const struct arm *arm, uint64_t iteration) {
    struct trajectory run = {.arm = arm, .rows = pool->rows, .value = arm->value};
    uint32_t groups = (uint32_t)divide_up(pool->rows, GROUP_ROWS);
    /* With a constant count, the loads of a few groups stay in registers. */
    if (groups <= 1)
        search(&run, pool, 1, iteration);
    else if (groups == 2)
        search(&run, pool, 2, iteration);
    else if (groups == 3)
        search(&run, pool, 3, iteration);
    else if (groups == 4)
        search(&run, pool, 4, iteration);
    else
        search(&run, pool, groups, iteration);
    return run.best;
}
