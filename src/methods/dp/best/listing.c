#include "methods/dp/best/listing.h"

#include "methods/dp/best/region.h"

enum {
    FIRST_SIZE = 4,       /* of a region */
    GROWTH = 3,           /* of its size after a pass that gains nothing, and otherwise half that */
    QUICK_WORK = 2500000, /* in states merged */
    BRAKE_WORK = 20000,
    TELLING_WORK = 16,    /* that earns the telling of one item of a solution */
    SOLUTION_BYTES = 100, /* beside its items */
};

/* Its value is the plain model's. */
struct chained_solution {
    int64_t value;
    uint32_t chain;
};

struct listing {
    const struct single_row *row;
    const struct proof *proof;
    struct dp_context dp;
    struct region region;
    struct beam beam;
    struct solution optimum;
    struct chained_solution *best;
    uint32_t count, untold; /* the first of them have not gone to `found` */
    int64_t worst;
    struct change *sorted; /* scratch */
    uint64_t next_brake, told_at;
};

static int by_item(const void *left, const void *right) {
    const struct change *a = left, *b = right;
    return (a->item > b->item) - (a->item < b->item);
}

static void append(struct selection *selection, uint32_t item, int64_t count) {
    selection->items[selection->count] = item;
    selection->counts[selection->count] = count;
    selection->count += count != 0;
}

static bool spell_out(const struct listing *listing, struct chained_solution chained,
                      struct solution *solution) {
    const struct change *changes = listing->beam.changes.at;
    const struct selection *optimum = &listing->optimum.selection;
    struct selection *selection = &solution->selection;
    uint32_t count = 0, place = 0;
    for (uint32_t link = chained.chain; link != NO_INDEX; link = changes[link].next)
        listing->sorted[count++] = changes[link];
    qsort(listing->sorted, count, sizeof *listing->sorted, by_item);
    *solution = (struct solution){true, .value = chained.value + listing->row->offset};
    if (!selection_create(selection, optimum->count + count, true, &(struct error){0}))
        return false;
    for (const struct change *change = listing->sorted; change < listing->sorted + count;
         change++) {
        for (; place < optimum->count && optimum->items[place] < change->item; place++)
            append(selection, optimum->items[place], optimum->counts[place]);
        place += place < optimum->count && optimum->items[place] == change->item;
        append(selection, change->item, model_count(listing->row, change->item, change->count));
    }
    for (; place < optimum->count; place++)
        append(selection, optimum->items[place], optimum->counts[place]);
    return true;
}

static uint64_t spelling_work(const struct listing *listing, uint32_t solutions) {
    return (uint64_t)solutions * (listing->optimum.selection.count + 1);
}

static bool list_fits(const struct listing *listing) {
    size_t item_bytes = sizeof(uint32_t) + sizeof(int64_t);
    return spelling_work(listing, listing->count) * item_bytes +
               (size_t)listing->count * SOLUTION_BYTES <=
           listing->dp.memory_left;
}

/* A stopped run should have the list so far, but a long one costs more to tell than to find. */
static void tell_if_due(struct listing *listing) {
    if (listing->untold == 0 || !list_fits(listing) ||
        listing->dp.work <
            listing->told_at + TELLING_WORK * spelling_work(listing, listing->untold))
        return;
    struct solution solution;
    while (listing->untold > 0 && !must_stop(listing->proof->brake) &&
           spell_out(listing, listing->best[--listing->untold], &solution))
        listing->proof->found(listing->proof->context, solution);
    listing->told_at = listing->dp.work;
}

static bool has_work_left(const struct listing *listing) {
    return listing->proof->effort != EFFORT_QUICK || listing->dp.work < QUICK_WORK;
}

static bool may_go_on(void *context) {
    struct listing *listing = context;
    if (listing->dp.work < listing->next_brake)
        return true;
    listing->next_brake = listing->dp.work + BRAKE_WORK;
    tell_if_due(listing);
    return has_work_left(listing) && !must_stop(listing->proof->brake);
}

static bool is_full(const struct listing *listing) {
    return listing->count == listing->proof->wanted;
}

/* A pass seeks only what beats the last of a full list. */
static int64_t least_wanted(const struct listing *listing) {
    return is_full(listing) ? listing->worst + 1 : INFEASIBLE_BOUND;
}

/* The beam has found again all that beat the last, so only its ties can still be of use. */
static void take_beam(struct listing *listing) {
    const struct beam *beam = &listing->beam;
    struct chained_solution *best = listing->best;
    uint32_t found = (uint32_t)beam->count, count = is_full(listing) ? listing->count : found;
    for (uint32_t from = count, to = count; to > found;)
        if (best[--from].value == listing->worst)
            best[--to] = best[from];
    for (uint32_t i = 0; i < found; i++)
        best[i] = (struct chained_solution){beam->entries[i].value, beam->entries[i].chain};
    listing->count = count;
    listing->untold = listing->untold ? count : found;
    listing->worst = INT64_MAX;
    for (uint32_t i = 0; i < count; i++)
        listing->worst = min_i64(listing->worst, best[i].value);
}

static int64_t times(int64_t size, int64_t factor) {
    return size > WHOLE_REGION / factor ? WHOLE_REGION : size * factor;
}

/* A small step keeps lists short where ties will soon end the search. But passes over most of the
 * open items cost about as much as one over all. */
static int64_t next_size(const struct listing *listing, int64_t size, bool has_stalled,
                         struct listing_pass *scratch) {
    int64_t next = times(has_stalled ? size : size / 2, GROWTH);
    bool is_near_all = is_full(listing) && region_choose(&listing->region, times(next, GROWTH),
                                                         least_wanted(listing), scratch);
    return is_near_all ? WHOLE_REGION : next;
}

static bool run_passes(struct listing *listing) {
    int64_t optimum = listing->optimum.value - listing->row->offset;
    struct listing_pass pass = {&listing->beam, .may_go_on = may_go_on, .context = listing};
    for (int64_t size = FIRST_SIZE;;) {
        int64_t least = least_wanted(listing);
        region_choose(&listing->region, size, least, &pass);
        listing->dp.work += listing->row->plain.items;
        if (!run_pass(&pass, least))
            return false;
        take_beam(listing);
        if ((is_full(listing) && listing->worst == optimum) ||
            region_choose(&listing->region, size, least_wanted(listing), &pass))
            return true;
        size = next_size(listing, size, is_full(listing) && least_wanted(listing) == least, &pass);
    }
}

/* One sort is enough, where offering each solution would take many. */
static bool tell_list(struct listing *listing) {
    struct shortlist list = {listing->proof->wanted, .room = listing->count};
    listing->dp.work += spelling_work(listing, listing->count);
    bool ok = has_work_left(listing) && list_fits(listing) && NEW_ARRAY(list.entries, list.room);
    for (; ok && list.count < listing->count; list.count++)
        ok = spell_out(listing, listing->best[list.count], &list.entries[list.count].solution) &&
             !must_stop(listing->proof->brake);
    if (!ok) {
        shortlist_free(&list);
        return false;
    }
    shortlist_settle(&list);
    listing->proof->listed(listing->proof->context, list);
    return true;
}

bool solution_in_model(const struct single_row *row, const int64_t *counts,
                       struct solution *solution) {
    const struct model *plain = &row->plain;
    *solution = (struct solution){true, .value = row->offset};
    if (!selection_create(&solution->selection, plain->items, true, &(struct error){0}))
        return false;
    for (uint32_t item = 0; item < plain->items; item++) {
        append(&solution->selection, item, model_count(row, item, counts[item]));
        solution->value += counts[item] * plain->objectives[0].values[item];
    }
    return true;
}

enum proof_end list_around(const struct single_row *row, const int64_t *optimum,
                           const struct device_lists *gpu, const struct proof *proof) {
    struct listing listing = {row, proof,
                              .dp = {proof, .memory_left = proof->memory_limit, .gpu = gpu}};
    bool is_found = solution_in_model(row, optimum, &listing.optimum) &&
                    NEW_ARRAY(listing.best, proof->wanted) &&
                    NEW_ARRAY(listing.sorted, row->plain.items) &&
                    region_open(&listing.region, &row->plain, optimum) &&
                    beam_open(&listing.beam, &listing.dp, proof->wanted) && run_passes(&listing);
    bool is_told = is_found && tell_list(&listing);
    solution_free(&listing.optimum);
    free(listing.best);
    free(listing.sorted);
    region_close(&listing.region);
    beam_close(&listing.beam);
    dp_close(&listing.dp);
    if (is_told)
        return PROOF_COMPLETE;
    if (must_stop(proof->brake))
        return PROOF_STOPPED;
    return is_found && has_work_left(&listing) ? PROOF_OUT_OF_MEMORY : PROOF_GAVE_UP;
}
