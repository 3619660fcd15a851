#include "report/result.h"
#include "core/arrays.h"

void mochila_result_free(mochila_result *result) {
    if (!result)
        return;
    selection_free(&result->result.selection);
    selection_free(&result->result.conflict.rows);
    shortlist_free(&result->result.best);
    names_free(&result->conflict_names);
    answers_free(&result->what_ifs);
    free((void *)result->run.ranks);
    free(result->result.totals);
    free(result->result.ranks);
    free(result);
}

_Static_assert((int)STATUS_INFEASIBLE == MOCHILA_INFEASIBLE, "outcomes mirror the inner statuses");

mochila_outcome mochila_result_outcome(const mochila_result *result) {
    return result ? (mochila_outcome)result->result.status : MOCHILA_UNKNOWN;
}

mochila_sense mochila_result_sense(const mochila_result *result) {
    return result && result->minimised ? MOCHILA_MINIMIZE : MOCHILA_MAXIMIZE;
}

int64_t mochila_result_value(const mochila_result *result) {
    if (!result)
        return 0;
    if (!has_solution(&result->result))
        return MOCHILA_NO_VALUE;
    return result->minimised ? -result->result.value : result->result.value;
}

int64_t mochila_result_bound(const mochila_result *result) {
    if (!result)
        return 0;
    return result->minimised ? -result->result.bound : result->result.bound;
}

double mochila_result_gap(const mochila_result *result) {
    return result ? result_gap(&result->result) : 0;
}

static int64_t count_of(const mochila_result *result, const struct selection *chosen, size_t item) {
    return item < MAX_ITEMS ? selection_item_count(chosen, item, result->knapsacks) : 0;
}

static int64_t count_in(const mochila_result *result, const struct selection *chosen, size_t item,
                        size_t knapsack) {
    if (item >= MAX_ITEMS || knapsack >= result->knapsacks)
        return 0;
    return selection_item_count(chosen, item * result->knapsacks + knapsack, 1);
}

int64_t mochila_result_count(const mochila_result *result, size_t item) {
    return result ? count_of(result, &result->result.selection, item) : 0;
}

int64_t mochila_result_count_in(const mochila_result *result, size_t item, size_t knapsack) {
    return result ? count_in(result, &result->result.selection, item, knapsack) : 0;
}

static mochila_choice as_choice(struct selection selection) {
    return (mochila_choice){selection.count, selection.items, selection.counts};
}

mochila_choice mochila_result_choice(const mochila_result *result) {
    return as_choice(result ? result->result.selection : (struct selection){0});
}

void mochila_result_counts(const mochila_result *result, size_t items, int64_t *counts) {
    if (!counts)
        return;
    memset(counts, 0, items * sizeof *counts);
    const struct selection *chosen = result ? &result->result.selection : &(struct selection){0};
    for (uint32_t i = 0; i < chosen->count; i++) {
        uint32_t item = chosen->items[i];
        if (result->knapsacks > 1) /* which spares the others a slow division */
            item /= result->knapsacks;
        if (item < items)
            counts[item] += selection_count(chosen, i);
    }
}

size_t mochila_result_best_size(const mochila_result *result) {
    return result ? result->result.best.count : 0;
}

int mochila_result_best_proved(const mochila_result *result) {
    return result && result->result.best_proved;
}

static const struct solution *listed_at(const mochila_result *result, size_t place) {
    return place < mochila_result_best_size(result) ? &result->result.best.entries[place].solution
                                                    : NULL;
}

int64_t mochila_result_best_value(const mochila_result *result, size_t place) {
    const struct solution *listed = listed_at(result, place);
    if (!listed)
        return result ? MOCHILA_NO_VALUE : 0;
    return result->minimised ? -listed->value : listed->value;
}

int64_t mochila_result_best_count(const mochila_result *result, size_t place, size_t item) {
    const struct solution *listed = listed_at(result, place);
    return listed ? count_of(result, &listed->selection, item) : 0;
}

int64_t mochila_result_best_count_in(const mochila_result *result, size_t place, size_t item,
                                     size_t knapsack) {
    const struct solution *listed = listed_at(result, place);
    return listed ? count_in(result, &listed->selection, item, knapsack) : 0;
}

mochila_choice mochila_result_best_choice(const mochila_result *result, size_t place) {
    const struct solution *listed = listed_at(result, place);
    return as_choice(listed ? listed->selection : (struct selection){0});
}

size_t mochila_result_sweep_size(const mochila_result *result) {
    return result ? result->what_ifs.sweep.count : 0;
}

size_t mochila_result_explain_size(const mochila_result *result) {
    return result ? result->what_ifs.explained : 0;
}

static const mochila_what_if NO_WHAT_IF = {MOCHILA_UNKNOWN, .value = MOCHILA_NO_VALUE,
                                           .bound = MOCHILA_NO_VALUE};

mochila_what_if mochila_result_sweep(const mochila_result *result, size_t place) {
    return place < mochila_result_sweep_size(result) ? what_if_at(result, (uint32_t)place)
                                                     : NO_WHAT_IF;
}

mochila_what_if mochila_result_explain(const mochila_result *result, size_t item) {
    return item < mochila_result_explain_size(result)
               ? what_if_at(result, result->what_ifs.sweep.count + (uint32_t)item)
               : NO_WHAT_IF;
}

const mochila_run *mochila_result_run(const mochila_result *result) {
    return result ? &result->run : NULL;
}

int64_t mochila_result_total(const mochila_result *result, size_t rule) {
    return result && rule < result->row_count ? result->result.totals[rule] : 0;
}

size_t mochila_result_conflict_size(const mochila_result *result) {
    return result ? result->conflict_names.count : 0;
}

const char *mochila_result_conflict_name(const mochila_result *result, size_t place) {
    return result ? name_at(&result->conflict_names, place) : NULL;
}

size_t mochila_result_conflict_rule(const mochila_result *result, size_t place) {
    return result && place < result->result.conflict.rows.count
               ? result->result.conflict.rows.items[place]
               : MOCHILA_NO_RULE;
}

uint64_t mochila_result_iterations(const mochila_result *result) {
    return result ? result->result.iterations : 0;
}

_Static_assert((int)STOP_GAP == MOCHILA_STOP_GAP, "the public reasons mirror the inner ones");

mochila_stop mochila_result_stop(const mochila_result *result) {
    return result ? (mochila_stop)result->result.stop : MOCHILA_STOP_CANCELLED;
}
