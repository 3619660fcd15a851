/* Lists grow by a bundle at each stage, the heaviest items first, and the beam then decides the
 * stages from the last to the first. To keep every list would take too much memory, so the list
 * before a stage is made again from an earlier one, by halving the stages that are left. */
#include "methods/dp/best/pass.h"

#include "core/bits.h"

/* Of some stages. The relaxation takes those that are inside. */
struct rest {
    int128 weight;
    struct state inside;
    double inside_ratio, outside_ratio; /* the worst and the best */
};

struct listing_stage {
    const struct ranging_item *item;
    struct bundle bundle;
    struct rest after;
};

struct walk {
    const struct listing_pass *pass;
    struct dp_context *dp;
    struct listing_stage *stages;
    size_t count;
    double margin;
};

/* The others are in no undominated state, and only the beam tries them. */
static bool gains(const struct ranging_item *item) {
    return item->value > 0;
}

static int heavier_first(const void *left, const void *right) {
    const struct ranging_item *a = left, *b = right;
    if (gains(a) != gains(b))
        return gains(b) - gains(a);
    if (a->weight != b->weight)
        return a->weight < b->weight ? 1 : -1;
    return (a->item > b->item) - (a->item < b->item);
}

/* The rest of its copies, and then falling powers of two. */
static void add_stages(struct walk *walk, const struct ranging_item *item) {
    int64_t span = item->high - item->low;
    if (item->weight > 0)
        span = min_i64(span, walk->pass->room / item->weight);
    bool overlaps = ((uint64_t)span & ((uint64_t)span + 1)) != 0;
    for (int64_t left = span, copies; left > 0; left -= copies) {
        copies = left - (((int64_t)1 << highest_bit((uint64_t)left)) - 1);
        walk->stages[walk->count++] = (struct listing_stage){
            item, .bundle = {{copies * item->weight, copies * item->value}, copies, overlaps}};
    }
}

static void sum_rests(struct walk *walk) {
    struct rest rest = {.inside_ratio = INFINITY};
    struct problem whole = {0};
    for (size_t place = walk->count; place-- > 0;) {
        struct listing_stage *stage = &walk->stages[place];
        struct state total = stage->bundle.total;
        stage->after = rest;
        rest.weight += total.weight;
        if (!gains(stage->item))
            continue;
        whole.total_value += total.value;
        double ratio = (double)total.value / (double)total.weight;
        if (ratio > walk->pass->ratio) {
            rest.inside = moved_by(rest.inside, total);
            rest.inside_ratio = fmin(rest.inside_ratio, ratio);
        } else {
            rest.outside_ratio = fmax(rest.outside_ratio, ratio);
        }
    }
    walk->margin = rounding_margin(&whole);
}

/* Keeps the states that could reach the beam's least value. */
static struct promise promise_of(const struct walk *walk, const struct rest *rest) {
    const struct listing_pass *pass = walk->pass;
    int64_t wanted = pass->beam->least > pass->value ? pass->beam->least - pass->value : 0;
    return (struct promise){pass->room - rest->inside.weight, rest->outside_ratio,
                            rest->inside_ratio,
                            (double)(wanted - rest->inside.value) - walk->margin};
}

/* By stages first to middle - 1, for a beam that has decided those from `end` on. */
static bool extend(const struct walk *walk, struct state_list *list, size_t first, size_t middle,
                   size_t end) {
    struct rooms rooms = beam_rooms(walk->pass->beam);
    const struct listing_stage *stage = walk->stages + first;
    for (; stage < walk->stages + middle && gains(stage->item); stage++) {
        struct extension extension = {stage->bundle.total, rooms.most,
                                      promise_of(walk, &stage->after)};
        int128 spare = rooms.least - (stage->after.weight - walk->stages[end - 1].after.weight);
        struct marked roomy;
        if (!walk->pass->may_go_on(walk->pass->context) ||
            !list_extend(walk->dp, list, &extension, spare < 0 ? -1 : (int64_t)spare, &roomy))
            return false;
        /* Of the states that leave room for all that is undecided, only the best can matter. */
        list_drop_front(list, roomy.count - (roomy.count > 0));
    }
    return true;
}

static bool decide(const struct walk *walk, struct state_list *list,
                   const struct listing_stage *stage) {
    const struct listing_pass *pass = walk->pass;
    const struct ranging_item *item = stage->item;
    const struct state *states = list_states(walk->dp, list);
    if (!states || !pass->may_go_on(pass->context))
        return false;
    beam_decide(pass->beam, stage->bundle, (struct state_run){states, list->count});
    return (stage > walk->stages && stage[-1].item == item) ||
           beam_finish_item(pass->beam, item->item, stage->bundle.overlaps, item->low,
                            item->optimal);
}

/* Decides stages end - 1 down to `first`, given the list of those before. */
static bool walk_back(const struct walk *walk, struct state_list *list, size_t first, size_t end) {
    if (end - first == 1)
        return decide(walk, list, &walk->stages[first]);
    size_t middle = first + (end - first) / 2;
    struct state_list later;
    bool ok = list_open_archive(walk->dp, &later) && list_append(walk->dp, &later, list) &&
              extend(walk, &later, first, middle, end) && walk_back(walk, &later, middle, end);
    list_close(walk->dp, &later);
    return ok && walk_back(walk, list, first, middle);
}

bool run_pass(const struct listing_pass *pass, int64_t least) {
    struct walk walk = {pass, .dp = pass->beam->dp};
    const struct ranging_item *end = pass->items + pass->count;
    size_t size = 0;
    for (const struct ranging_item *item = pass->items; item < end; item++)
        size += (highest_bit((uint64_t)(item->high - item->low)) + 1) * sizeof *walk.stages;
    if (!(walk.stages = dp_resize(walk.dp, NULL, 0, size)))
        return false;
    qsort(pass->items, pass->count, sizeof *pass->items, heavier_first);
    for (const struct ranging_item *item = pass->items; item < end; item++)
        add_stages(&walk, item);
    sum_rests(&walk);
    beam_start(pass->beam, pass->room, pass->value, least);
    struct state_list empty;
    bool ok = list_open(walk.dp, &empty, (struct state){0, 0}) &&
              (walk.count == 0 || walk_back(&walk, &empty, 0, walk.count));
    list_close(walk.dp, &empty);
    dp_release(walk.dp, walk.stages, size);
    return ok;
}
