#include "support/classic_oracle.h"

#include <Random123/philox.h>
#include <stdlib.h>

struct item {
    int64_t value, weight;
    uint64_t slice;
    uint32_t origin;
    bool in;
};

struct trajectory {
    struct classic_settings settings;
    uint64_t iteration;
    struct item *items;
    uint32_t count, *list;
    int64_t room, value;
};

static uint32_t random_word(const struct trajectory *run, uint32_t stream, uint32_t word) {
    philox4x32_ctr_t counter = {
        {word / 4, stream, (uint32_t)run->iteration, (uint32_t)(run->iteration >> 32)}};
    philox4x32_key_t key = {{(uint32_t)run->settings.seed, (uint32_t)(run->settings.seed >> 32)}};
    return philox4x32_R(7, counter, key).v[word % 4];
}

/* Draw `number` of a stream. Draws that share a word take its digits in turn, so this one depends
 * on the sizes of the lists before it: `sizes` has them, up to and with its own. */
static uint32_t random_pick(const struct trajectory *run, uint32_t stream, uint32_t number,
                            const uint32_t sizes[4]) {
    uint32_t per_word = run->settings.rcl >= 1 && run->settings.rcl <= 16 ? 4 : 1;
    uint64_t product = random_word(run, stream, number / per_word);
    for (uint32_t draw = number - number % per_word; draw <= number; draw++)
        product = (product & UINT32_MAX) * sizes[draw % 4];
    return (uint32_t)(product >> 32);
}

static int by_ratio(const void *left, const void *right) {
    const struct item *a = left, *b = right;
    int128 difference = (int128)b->value * a->weight - (int128)a->value * b->weight;
    return difference ? (difference > 0 ? 1 : -1) : (a->origin > b->origin ? 1 : -1);
}

static int bit_length(uint64_t number) {
    return number ? 1 + bit_length(number / 2) : 0;
}

static void cut_slices(struct trajectory *run) {
    const struct item *last = &run->items[run->count - 1];
    int shift = 62 - bit_length(run->count) - bit_length((uint64_t)last->weight) +
                bit_length((uint64_t)last->value);
    for (struct item *item = run->items; item <= last; item++) {
        uint128 slice = ((uint128)item->weight << (shift > 0 ? shift : 0)) / (uint128)item->value;
        item->slice = slice ? (uint64_t)slice : 1;
    }
}

/* Numbers in base 2^32, for alpha's threshold. */
struct big {
    uint64_t digits[10];
};

static struct big product_of(int64_t a, int64_t b, int64_t c, int64_t d) {
    struct big product = {{1}};
    const int64_t factors[] = {a, b, c, d};
    for (int f = 0; f < 4; f++) {
        uint128 carry = 0;
        for (int i = 0; i < 10; i++, carry >>= 32) {
            carry += (uint128)product.digits[i] * (uint64_t)factors[f];
            product.digits[i] = (uint32_t)carry;
        }
    }
    return product;
}

/* item's ratio >= (1 - alpha) best's + alpha worst's, with the denominators cleared. */
static bool within_alpha(int64_t alpha, struct item item, struct item best, struct item worst) {
    struct big has = product_of(ALPHA_ONE, item.value, best.weight, worst.weight);
    struct big first = product_of(ALPHA_ONE - alpha, best.value, item.weight, worst.weight);
    struct big second = product_of(alpha, worst.value, item.weight, best.weight);
    int64_t carry = 0;
    for (int i = 0; i < 10; i++)
        carry = (carry + (int64_t)(has.digits[i] - first.digits[i] - second.digits[i])) >> 32;
    return carry >= 0;
}

static uint32_t list_candidates(struct trajectory *run, uint32_t most) {
    uint32_t size = 0;
    for (uint32_t i = 0; i < run->count && (most == 0 || size < most); i++)
        if (!run->items[i].in && run->items[i].weight <= run->room)
            run->list[size++] = i;
    uint32_t kept = 0;
    for (uint32_t i = 0; most == 0 && i < size; i++)
        kept += within_alpha(run->settings.alpha, run->items[run->list[i]],
                             run->items[run->list[0]], run->items[run->list[size - 1]]);
    return most ? size : kept;
}

static void flip(struct trajectory *run, struct item *item) {
    item->in = !item->in;
    run->room += item->in ? -item->weight : item->weight;
    run->value += item->in ? item->value : -item->value;
}

static void construct(struct trajectory *run) {
    uint32_t rcl = run->settings.rcl, fitting = 0, sizes[4] = {rcl, rcl, rcl, rcl};
    for (int64_t room = run->room; fitting < run->count && run->items[fitting].weight <= room;)
        room -= run->items[fitting++].weight;
    /* While the candidates are sure to fit, a pick names a slot, and the next item refills it. */
    if (rcl >= 1 && rcl <= 1024 && fitting > rcl) {
        list_candidates(run, rcl);
        for (uint32_t next = rcl; next < fitting; next++) {
            uint32_t slot = random_pick(run, 0, fitting - 1 - next, sizes);
            flip(run, &run->items[run->list[slot]]);
            run->list[slot] = next;
        }
    }
    for (uint32_t step = 0; (sizes[step % 4] = list_candidates(run, rcl)) > 0; step++)
        flip(run, &run->items[run->list[random_pick(run, 1, step, sizes)]]);
}

static void drop_and_refill(struct trajectory *run, uint32_t round) {
    uint64_t total = 0;
    for (uint32_t i = 0; i < run->count; i++)
        total += run->items[i].in ? run->items[i].slice : 0;
    uint64_t fraction =
        (uint64_t)random_word(run, 2, 2 * round + 1) << 32 | random_word(run, 2, 2 * round);
    uint64_t ball = (uint64_t)((uint128)fraction * total >> 64);
    struct item *item = run->items;
    for (; !item->in || ball >= item->slice; item++)
        ball -= item->in ? item->slice : 0;
    flip(run, item);
    while (list_candidates(run, 1))
        flip(run, &run->items[run->list[0]]);
}

int64_t classic_oracle(const struct instance *instance, struct classic_settings settings,
                       uint64_t iteration, bool *taken) {
    const struct constraint *constraint = &instance->constraints[0];
    struct trajectory run = {settings, iteration, calloc(instance->items + 1, sizeof *run.items),
                             .list = calloc(instance->items + 1, sizeof *run.list),
                             .room = constraint->capacity};
    for (uint32_t i = 0; i < instance->items; i++) {
        struct item item = {instance->values[i], constraint->weights[i], .origin = i};
        taken[i] = item.value > 0 && item.weight == 0;
        if (taken[i])
            run.value += item.value;
        else if (item.value > 0 && item.weight <= run.room)
            run.items[run.count++] = item;
    }
    int64_t kept = run.value;
    if (run.count > 0) {
        qsort(run.items, run.count, sizeof *run.items, by_ratio);
        cut_slices(&run);
        construct(&run);
    }
    for (uint32_t round = 0; run.value > kept; round++) {
        kept = run.value;
        for (uint32_t i = 0; i < run.count; i++)
            taken[run.items[i].origin] = run.items[i].in;
        drop_and_refill(&run, round);
    }
    free(run.items);
    free(run.list);
    return kept;
}
