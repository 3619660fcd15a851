#include "methods/swap/options.h"

#include "core/heap.h"
#include "methods/swap/plan.h"
#include "presolve/domain.h"
#include "presolve/parts.h"

enum { OPTIONS_OF_PART = 32, NODES_OF_PART = 4096, FARTHEST_COUNT = 4 };

static const int64_t LISTING_WORK = 200000000;
static const double LEAST_LOSS =
    1e-4; /* of a count that leaves the relaxation's, in typical values */

struct part_option {
    double loss;
    uint32_t part, counts; /* the latter is its row in the list */
};

struct option_lister {
    const struct guide *guide;
    struct program short_rows;
    double *prices; /* of those */
    struct parts parts;
    struct domain domain;
    struct row_list counts;
    struct part_option *options; /* part after part, by rising loss */
    size_t count, room;
    /* Of the part at hand. */
    uint32_t part, size, nodes;
    size_t first;
    struct heap_entry order[LARGEST_GROUP]; /* its items, the most certain first */
};

/* Of those that are left, the nearest to the relaxation's. */
static int64_t likeliest_count(const struct option_lister *lister, uint32_t item) {
    return min_i64(max_i64(llround(lister->guide->shares[item]), lister->domain.lower[item]),
                   lister->domain.upper[item]);
}

/* No option within the domain loses less. */
static double least_loss(const struct option_lister *lister) {
    const struct guide *guide = lister->guide;
    const struct parts *parts = &lister->parts;
    double loss = 0;
    for (uint32_t place = 0; place < lister->size; place++) {
        uint32_t item = lister->order[place].number;
        loss += (fabs(guide->profits[item]) + LEAST_LOSS * guide->typical_value) *
                fabs((double)likeliest_count(lister, item) - guide->shares[item]);
    }
    for (uint32_t at = parts->row_starts[lister->part]; at < parts->row_starts[lister->part + 1];
         at++) {
        uint32_t row = parts->rows[at];
        double price = lister->prices[row];
        double slack =
            price > 0
                ? (double)lister->short_rows.high[row] - (double)lister->domain.rows[row].most
                : (double)lister->domain.rows[row].least - (double)lister->short_rows.low[row];
        loss += price != 0 ? fabs(price) * fmax(slack, 0) : 0;
    }
    spend(lister->domain.budget, 10 * (size_t)lister->size);
    return loss;
}

static void keep_option(struct option_lister *lister, double loss) {
    struct entry *counts = row_list_reserve(&lister->counts, lister->size);
    size_t size = 0;
    if (!allocated(lister->domain.budget,
                   counts && GROW(lister->options, lister->room, lister->count + 1)))
        return;
    for (uint32_t place = 0; place < lister->size; place++) {
        uint32_t item = lister->order[place].number;
        if (lister->domain.lower[item] > 0)
            counts[size++] = (struct entry){lister->domain.lower[item], item};
    }
    size_t at = lister->count;
    for (; at > lister->first && loss < lister->options[at - 1].loss; at--)
        lister->options[at] = lister->options[at - 1];
    lister->options[at] = (struct part_option){loss, lister->part, (uint32_t)lister->counts.count};
    lister->count = min_u64(lister->count + 1, lister->first + OPTIONS_OF_PART);
    row_list_commit(&lister->counts, size, NO_LOW, NO_HIGH);
}

/* Depth first, so that the counts that are most in doubt are varied first. */
static void list_options(struct option_lister *lister, uint32_t place) {
    struct domain *domain = &lister->domain;
    double loss = least_loss(lister);
    bool is_full = lister->count == lister->first + OPTIONS_OF_PART;
    if (++lister->nodes > NODES_OF_PART || is_spent(domain->budget) ||
        (is_full && loss >= lister->options[lister->count - 1].loss))
        return;
    while (place < lister->size && domain_range(domain, lister->order[place].number) == 0)
        place++;
    if (place == lister->size) {
        keep_option(lister, loss);
        return;
    }
    uint32_t item = lister->order[place].number;
    int64_t count = likeliest_count(lister, item);
    size_t mark = domain->trail_size;
    for (int step = 1; step <= 2 * FARTHEST_COUNT + 1; count += step % 2 ? step : -step, step++) {
        if (domain_try(domain, item, count, count))
            list_options(lister, place + 1);
        domain_undo(domain, mark);
    }
}

static bool list_part(struct option_lister *lister, uint32_t part) {
    const struct parts *parts = &lister->parts;
    const uint32_t *items = parts->items + parts->item_starts[part];
    size_t size = parts->item_starts[part + 1] - parts->item_starts[part];
    bool is_one_row = parts->row_starts[part + 1] - parts->row_starts[part] <= 1;
    if (size > (is_one_row ? LARGEST_GROUP
                           : min_u32(LARGEST_PART, lister->short_rows.size.items / FEWEST_PARTS)))
        return false;
    lister->part = part;
    lister->size = (uint32_t)size;
    lister->nodes = 0;
    lister->first = lister->count;
    for (size_t place = 0; place < size; place++)
        lister->order[place] =
            (struct heap_entry){fabs(lister->guide->profits[items[place]]), items[place]};
    for (heap_make(lister->order, size); size > 0;)
        heap_pop(lister->order, &size);
    list_options(lister, 0);
    return lister->count > lister->first && !is_spent(lister->domain.budget);
}

static bool open_lister(struct option_lister *lister, struct budget *budget) {
    const struct program *program = &lister->guide->program;
    struct row_list rows = {0};
    bool ok = NEW_ARRAY(lister->prices, program->size.rows);
    for (uint32_t row = 0; ok && row < program->size.rows; row++) {
        lister->prices[rows.count] = lister->guide->prices[row];
        ok = is_resource(program, row) || row_list_copy(&rows, program, row);
    }
    ok = allocated(budget, ok) && program_with_rows(&lister->short_rows, program, &rows, budget) &&
         parts_find(&lister->parts, &lister->short_rows, budget) &&
         domain_open(&lister->domain, &lister->short_rows, budget) &&
         domain_propagate(&lister->domain);
    row_list_free(&rows);
    return ok;
}

/* Makes each loss count from its part's first. Gives how many options each part keeps, or NULL. */
static uint32_t *select_options(const struct option_lister *lister) {
    struct heap_entry *heap = NULL;
    uint32_t *kept = NULL, total = 0;
    size_t size = 0;
    if (NEW_ARRAY(heap, lister->count) && NEW_ARRAY(kept, lister->parts.count)) {
        for (size_t i = 1, first = 0; i < lister->count; i++) {
            first = lister->options[i].part == lister->options[first].part ? first : i;
            if (i != first)
                heap[size++] = (struct heap_entry){
                    lister->options[i].loss - lister->options[first].loss, lister->options[i].part};
        }
        for (heap_make(heap, size); size > 0 && total + 2 <= MOST_OPTIONS;) {
            uint32_t part = heap_pop(heap, &size).number, more = kept[part] == 0 ? 2 : 1;
            kept[part] += more;
            total += more;
        }
    }
    free(heap);
    return kept;
}

static bool make_decisions(const struct option_lister *lister, struct decisions *decisions,
                           float *losses) {
    const struct row_list *counts = &lister->counts;
    uint32_t *kept = select_options(lister);
    bool ok = kept && decisions_open(decisions, lister->short_rows.size.items, MOST_OPTIONS);
    for (const struct part_option *first = lister->options;
         ok && first < lister->options + lister->count; first++) {
        if (first > lister->options && first->part == first[-1].part)
            continue;
        for (const struct part_option *option = first; ok && option < first + kept[first->part];
             option++) {
            struct listed_row row = counts->rows[option->counts];
            losses[decisions->options.count] =
                (float)(option->loss - first->loss +
                        (option > first) * LEAST_LOSS * lister->guide->typical_value);
            ok = add_option(decisions, counts->entries + row.first, row.end - row.first);
        }
        if (kept[first->part] > 0)
            end_decision(decisions);
        else
            FOR_OPTION (entry, counts, first->counts)
                decisions->base[entry->index] = entry->coefficient;
    }
    free(kept);
    return ok;
}

bool find_options(struct decisions *decisions, float *losses, const struct guide *guide,
                  struct budget *budget) {
    struct option_lister lister = {.guide = guide};
    int64_t limit = budget_narrow(budget, LISTING_WORK);
    bool ok = open_lister(&lister, budget);
    for (uint32_t part = lister.parts.count; ok && part-- > 0;) /* the largest first */
        ok = list_part(&lister, part);
    ok = ok && allocated(budget, make_decisions(&lister, decisions, losses));
    budget->limit = limit;
    domain_close(&lister.domain);
    parts_free(&lister.parts);
    program_free(&lister.short_rows);
    row_list_free(&lister.counts);
    free(lister.options);
    free(lister.prices);
    return ok;
}
