/* Draws the arms of an epoch: for each a start, a core around it and a penalty. */
#include "core/bits.h"
#include "methods/tabu/planner.h"
#include "methods/tabu/rules.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* docs/performance.md says what these were tuned on; the optima are flat. */
static const double COUNT_BOLDNESS = 0.25, FIRST_COUNT_BOLDNESS = 0.7; /* chance of each step */
static const double MOST_BLUR = 0.5;     /* of the appeal, as a share of the core's range of it */
static const double REBUILT_SHARE = 0.7; /* of arms, where sizes differ widely */
static const double OVERLOAD_STEPS = 1.25;

/* Short trajectories around the elites learn soonest, which is what a core or two need. A run that
 * gets to the late epochs has exhausted those, and can afford to look further. */
static const struct stage {
    uint64_t first_epoch;
    uint32_t moves;
    double fresh_share; /* of arms that start from the relaxation, not from an elite */
    double wide_share;  /* of cores that free SIDE items of each side */
} STAGES[] = {{0, 256, 0.1, 0.1},    {20, 512, 0.1, 0.1},  {32, 1024, 0.1, 0.1},
              {44, 1024, 0.35, 0.2}, {60, 2048, 0.5, 0.5}, {64, 4096, 0.6, 0.8}};

/* An iteration cannot be interrupted, so many rows get fewer moves. */
enum { MOST_ROW_MOVES = 1 << 17, MOVES_FOR_ANY_ROWS = 1024 };

enum { NARROW_SIDE = 24, USUAL_SIDE = 32, FRESH_KICKS = 6, ELITE_KICKS = 2 };

/* Epochs double quickly until they fill a GPU, and then slowly until they fill dozens. */
enum {
    FIRST_EPOCH = 16,
    QUICK_EPOCHS = 40,
    QUICK_DOUBLING = 4,
    SLOW_DOUBLING = 64,
    LAST_GROWTH = QUICK_EPOCHS + 4 * SLOW_DOUBLING
};

static uint64_t epoch_size(uint64_t number) {
    uint64_t quick = min_u64(number, QUICK_EPOCHS), slow = min_u64(number, LAST_GROWTH) - quick;
    uint64_t doubled = (uint64_t)FIRST_EPOCH << (quick / QUICK_DOUBLING + slow / SLOW_DOUBLING);
    return doubled + doubled * (quick % QUICK_DOUBLING) / QUICK_DOUBLING;
}

struct span tabu_epoch_span(uint64_t number) {
    uint64_t growing = min_u64(number, LAST_GROWTH);
    uint64_t first = (number - growing) * epoch_size(number);
    for (uint64_t earlier = 0; earlier < growing; earlier++)
        first += epoch_size(earlier);
    return (struct span){first, first + epoch_size(number)};
}

struct arm_draw {
    const struct planner *planner;
    const struct learnt *learnt;
    uint64_t iteration; /* the arm's first, which keys its random numbers */
    uint32_t drawn;
    philox4x32_ctr_t block;
    const struct count_relaxation *fixed;
    uint32_t order[MOST_POOL_ITEMS];
};

/* In [0, 1). */
static double uniform(struct arm_draw *draw) {
    if (draw->drawn % 4 == 0)
        draw->block = random_block(draw->planner->pool->seed, draw->iteration, STREAM_PLANNING,
                                   draw->drawn / 4);
    return draw->block.v[draw->drawn++ % 4] * 0x1p-32;
}

/* Centred on 0, mostly within 1, with tails that reach 9. */
static double noise(struct arm_draw *draw) {
    double signed_share = 2 * uniform(draw) - 1;
    return 0.45 * signed_share / (1 - 0.95 * fabs(signed_share));
}

static uint32_t set_size(const struct pool_set *set) {
    uint32_t size = 0;
    for (size_t word = 0; word < COUNT_OF(set->bits); word++)
        size += count_bits(set->bits[word]);
    return size;
}

static const struct tabu_elite *draw_elite(struct arm_draw *draw) {
    double share = uniform(draw);
    return &draw->learnt->elites[(size_t)(share * share * (double)draw->learnt->elite_count)];
}

static const struct count_relaxation *relaxation_near(const struct planner *planner,
                                                      uint32_t count) {
    uint32_t index = count - min_u32(count, planner->by_count[0].count);
    return &planner->by_count[min_u32(index, planner->counts_tried - 1)];
}

/* An item count near `count`, avoiding those whose bound shows that they cannot improve. */
static uint32_t vary_count(struct arm_draw *draw, uint32_t count, double boldness) {
    const struct planner *planner = draw->planner;
    for (int attempt = 0; attempt < 8; attempt++) {
        int64_t varied = count;
        while (uniform(draw) < boldness)
            varied += uniform(draw) < 0.5 ? 1 : -1;
        varied = max_i64(1, min_i64(varied, planner->pool->items));
        const struct count_relaxation *fixed = relaxation_near(planner, (uint32_t)varied);
        if (fixed->count != varied || fixed->bound > draw->learnt->elites[0].value)
            return (uint32_t)min_i64(varied, planner->pool->items);
        boldness = fmax(boldness, 0.5);
    }
    return count;
}

/* Orders the pool by a measure of appeal, blurred. The master does this for every arm
 * while ranks wait, hence a radix sort of the floats' leading bits with the item in the rest. */
static void rank_items(struct arm_draw *draw, const double *appeal, double blur) {
    uint32_t items = draw->planner->pool->items, spare[MOST_POOL_ITEMS];
    uint32_t *from = spare, *to = draw->order;
    for (uint32_t item = 0; item < items; item++) {
        float score = (float)(appeal[item] + blur * noise(draw));
        uint32_t bits;
        memcpy(&bits, &score, sizeof bits);
        from[item] =
            (bits >> 31 ? bits : bits ^ INT32_MAX) / MOST_POOL_ITEMS * MOST_POOL_ITEMS + item;
    }
    for (unsigned shift = 8; shift < 32; shift += 8) {
        uint32_t starts[257] = {0}, *sorted = to;
        for (uint32_t i = 0; i < items; i++)
            starts[(from[i] >> shift & 255) + 1]++;
        for (unsigned digit = 1; digit < 256; digit++)
            starts[digit] += starts[digit - 1];
        for (uint32_t i = 0; i < items; i++)
            to[starts[from[i] >> shift & 255]++] = from[i];
        to = from;
        from = sorted;
    }
    for (uint32_t i = 0; i < items; i++)
        draw->order[i] %= MOST_POOL_ITEMS;
}

/* Adds the most appealing items that are out, or drops the least appealing, to reach `count`. */
static void resize(const struct arm_draw *draw, struct pool_set *start, uint32_t count) {
    uint32_t items = draw->planner->pool->items, size = set_size(start);
    for (uint32_t i = 0; i < items && size != count; i++) {
        bool adding = size < count;
        uint32_t item = draw->order[adding ? i : items - 1 - i];
        if (in_set(start, item) != adding) {
            put_in_set(start, item, adding);
            size = adding ? size + 1 : size - 1;
        }
    }
}

static void put_item(const struct pool *pool, struct pool_set *set, uint32_t item, bool in,
                     int64_t *room) {
    const int64_t *weights = pool_item(pool, pool->rows, item) + 1;
    for (uint32_t row = 0; in != in_set(set, item) && row < pool->rows; row++)
        room[row] += in ? -weights[row] : weights[row];
    put_in_set(set, item, in);
}

static bool overflows(const struct pool *pool, const int64_t *room) {
    bool any = false;
    for (uint32_t row = 0; row < pool->rows; row++)
        any |= room[row] < 0;
    return any;
}

/* An item with a chance in proportion to its value. */
static uint32_t draw_by_value(struct arm_draw *draw) {
    const struct pool *pool = draw->planner->pool;
    double ball = uniform(draw) * draw->planner->pool_value;
    uint32_t item = 0;
    while (item + 1 < pool->items && (ball -= (double)*pool_item(pool, pool->rows, item)) >= 0)
        item++;
    return item;
}

/* One large item trades against many small ones, which no swap can do. So this flips a few, mostly
 * large, and then drops and adds others greedily, whatever count comes of it. */
static void rebuild(struct arm_draw *draw, struct pool_set *start) {
    const struct pool *pool = draw->planner->pool;
    struct pool_set built = {{0}}, flipped = {{0}};
    int64_t room[MAX_CONSTRAINTS];
    memcpy(room, draw->planner->room, sizeof room);
    for (uint32_t flips = (uint32_t)(uniform(draw) * 4); flips > 0; flips--)
        put_in_set(&flipped, draw_by_value(draw), true);
    for (uint32_t item = 0; item < pool->items; item++)
        put_item(pool, &built, item, in_set(start, item) != in_set(&flipped, item), room);
    for (uint32_t i = pool->items; i-- > 0 && overflows(pool, room);)
        if (!in_set(&flipped, draw->order[i]))
            put_item(pool, &built, draw->order[i], false, room);
    for (const uint32_t *item = draw->order; item < draw->order + pool->items; item++) {
        if (in_set(&built, *item) || in_set(&flipped, *item))
            continue;
        put_item(pool, &built, *item, true, room);
        if (overflows(pool, room))
            put_item(pool, &built, *item, false, room);
    }
    *start = built;
}

/* Seats the side's most doubtful items, up to `most`: those on which `guide` agrees with the start,
 * or those on which it does not. */
static void seat_items(const struct arm_draw *draw, const struct pool_set *start,
                       const struct pool_set *guide, bool agreed, uint32_t most, struct arm *arm) {
    uint32_t items = draw->planner->pool->items;
    for (uint32_t i = 0; i < items && (arm->inside < most || arm->outside < most); i++) {
        uint32_t low = draw->order[items - 1 - i], high = draw->order[i];
        if (arm->inside < most && in_set(start, low) && in_set(guide, low) == agreed)
            arm->items[arm->inside++] = (uint16_t)low;
        if (arm->outside < most && !in_set(start, high) && in_set(guide, high) != agreed)
            arm->items[SIDE + arm->outside++] = (uint16_t)high;
    }
}

/* Up to half of the core is the path from the start to `guide`, as in path relinking. */
static void choose_core(const struct arm_draw *draw, const struct pool_set *start,
                        const struct pool_set *guide, uint32_t side, struct arm *arm) {
    seat_items(draw, start, guide, false, side / 2, arm);
    struct pool_set unseated = *start;
    for (uint32_t slot = 0; slot < arm->inside; slot++)
        put_in_set(&unseated, arm->items[slot], false);
    for (uint32_t slot = 0; slot < arm->outside; slot++)
        put_in_set(&unseated, arm->items[SIDE + slot], true);
    seat_items(draw, start, &unseated, true, side, arm);
}

static bool is_seated(const struct arm *arm, uint32_t position) {
    return position % SIDE < (position < SIDE ? arm->inside : arm->outside);
}

static void load_start(const struct planner *planner, const struct pool_set *start,
                       struct arm *arm) {
    const struct pool *pool = planner->pool;
    struct arm_row *rows = (struct arm_row *)arm_rows(arm);
    arm->value = planner->base_value;
    for (uint32_t row = 0; row < pool->rows; row++)
        rows[row].excess = -planner->room[row];
    for (uint32_t i = 0; i < pool->items; i++) {
        const int64_t *item = pool_item(pool, pool->rows, i);
        arm->value += in_set(start, i) ? item[0] : 0;
        for (uint32_t row = 0; in_set(start, i) && row < pool->rows; row++)
            rows[row].excess += item[1 + row];
    }
}

/* Scales each row so that the core's heaviest item weighs about 255. Returns the price of one such
 * unit in the dearest row. */
static double scale_rows(const struct arm_draw *draw, struct arm *arm) {
    const struct pool *pool = draw->planner->pool;
    struct arm_row *rows = (struct arm_row *)arm_rows(arm);
    double dearest = 0;
    for (uint32_t row = 0; row < pool->rows; row++) {
        int64_t heaviest = 1;
        for (uint32_t position = 0; position < CORE; position++)
            if (is_seated(arm, position))
                heaviest =
                    max_i64(heaviest, pool_item(pool, pool->rows, arm->items[position])[1 + row]);
        uint32_t shift =
            highest_bit((uint64_t)heaviest) - min_u32(highest_bit((uint64_t)heaviest), 15);
        int64_t narrowed = heaviest >> shift;
        /* A whole factor keeps small weights exact. */
        int64_t multiplier = narrowed <= 255 ? 255 / narrowed << MULTIPLIER_BITS
                                             : ((int64_t)255 << MULTIPLIER_BITS) / narrowed;
        rows[row].shift = shift;
        rows[row].multiplier = (uint32_t)multiplier;
        double unit = ldexp(1, MULTIPLIER_BITS + (int)shift) / (double)multiplier;
        dearest = fmax(dearest, draw->fixed->prices.rows[row] * unit);
    }
    return dearest;
}

static void set_worths(const struct pool *pool, double price, int32_t level, struct arm *arm) {
    int64_t least = INT64_MAX, most = 0;
    for (uint32_t position = 0; position < CORE; position++) {
        if (is_seated(arm, position)) {
            least = min_i64(least, *pool_item(pool, pool->rows, arm->items[position]));
            most = max_i64(most, *pool_item(pool, pool->rows, arm->items[position]));
        }
    }
    double range = (double)max_i64(most - least, 1);
    for (uint32_t position = 0; position < CORE; position++)
        if (is_seated(arm, position))
            arm->worths[position] =
                (uint32_t)((double)(*pool_item(pool, pool->rows, arm->items[position]) - least) /
                           range * MOST_MERIT);
    /* Below the dearest row's price, overloading would pay; twice that is a fair first penalty. */
    double penalty = price > 0 ? 2 * price : range / 255;
    double inverse_penalty =
        range * OVERLOAD_COST / penalty / MOST_MERIT * (1 << INVERSE_PENALTY_BITS);
    for (int32_t step = 0; step < abs(level); step++)
        inverse_penalty *= level > 0 ? 17.0 / 16 : 16.0 / 17;
    arm->inverse_penalty = (uint32_t)fmin(inverse_penalty + 1, 1 << INVERSE_PENALTY_BITS);
    arm->level = level;
}

/* The mean difference in bytes between two items of the core, in a typical row. */
static double typical_step(const struct pool *pool, const struct arm *arm) {
    uint32_t pairs = min_u32(arm->inside, arm->outside);
    double sum = 0;
    for (uint32_t slot = 0; slot < pairs; slot++) {
        const int64_t *in = pool_item(pool, pool->rows, arm->items[slot]) + 1;
        const int64_t *out = pool_item(pool, pool->rows, arm->items[SIDE + slot]) + 1;
        for (uint32_t row = 0; row < pool->rows; row++)
            sum += abs(to_byte_scale(in[row] - out[row], arm_rows(arm)[row].shift,
                                     arm_rows(arm)[row].multiplier));
    }
    return sum / max_u32(pairs * pool->rows, 1);
}

static void draw_arm(struct arm_draw *draw, uint64_t epoch, struct pool_set *start,
                     struct arm *arm) {
    const struct planner *planner = draw->planner;
    const struct pool *pool = planner->pool;
    const struct stage *stage = &STAGES[COUNT_OF(STAGES) - 1];
    while (stage->first_epoch > epoch)
        stage--;
    bool unlearnt = epoch < OPEN_EPOCHS, fresh = unlearnt || uniform(draw) < stage->fresh_share;
    const struct tabu_elite *elite = draw_elite(draw);
    const struct tabu_elite *guide = draw_elite(draw);
    double width = uniform(draw), wildness = uniform(draw);
    uint32_t side = width < stage->wide_share ? SIDE : width < 0.5 ? NARROW_SIDE : USUAL_SIDE;
    *start = fresh ? (struct pool_set){{0}} : elite->taken;
    if (planner->sizes_differ && uniform(draw) < REBUILT_SHARE) {
        rank_items(draw, planner->yields,
                   wildness * wildness * planner->yield_spread * pool->items / 8);
        rebuild(draw, start);
        draw->fixed = relaxation_near(planner, planner->middle_count);
    } else {
        uint32_t count = unlearnt ? vary_count(draw, planner->middle_count, FIRST_COUNT_BOLDNESS)
                                  : vary_count(draw, set_size(&elite->taken), COUNT_BOLDNESS);
        draw->fixed = relaxation_near(planner, count);
        rank_items(draw, draw->fixed->appeal,
                   MOST_BLUR * wildness * wildness * draw->fixed->spread * side);
        resize(draw, start, count);
    }
    choose_core(draw, start, fresh ? start : &guide->taken, side, arm);
    load_start(planner, start, arm);
    set_worths(pool, scale_rows(draw, arm), (int32_t)draw->learnt->penalty_level, arm);
    arm->overload = (uint32_t)(OVERLOAD_STEPS * typical_step(pool, arm) * sqrt(sqrt(pool->rows)));
    if (arm->inside > 0 && arm->outside > 0) {
        arm->kicks = fresh ? FRESH_KICKS : ELITE_KICKS;
        arm->moves = min_u32(stage->moves,
                             max_u32(MOST_ROW_MOVES / max_u32(pool->rows, 1), MOVES_FOR_ANY_ROWS));
    }
}

struct epoch *planner_plan(const struct planner *planner, const struct learnt *learnt,
                           uint64_t number) {
    uint32_t rows = planner->pool->rows;
    struct span span = tabu_epoch_span(number);
    uint32_t arms = (uint32_t)min_u64(max_u64(span_size(span) / 2, FIRST_EPOCH), MAX_ARMS);
    size_t shared = sizeof(struct epoch) + arms * arm_size(rows);
    struct epoch *epoch = calloc(1, shared + arms * sizeof(struct pool_set));
    if (!epoch)
        return NULL;
    *epoch = (struct epoch){shared, number, span, words_for_arms(arms)};
    for (uint32_t arm = 0; arm < arms; arm++) {
        struct arm_draw draw = {planner, learnt, .iteration = span.first + arm};
        draw_arm(&draw, number, &arm_starts(epoch, rows)[arm],
                 (struct arm *)epoch_arm(epoch, rows, arm));
    }
    return epoch;
}
