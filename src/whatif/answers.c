#include "whatif/answers.h"

#include "core/arrays.h"
#include "core/check.h"
#include "core/span.h"

enum { SEARCH_STEPS = 16 };

bool base_takes(const struct answers *answers, const struct questions *questions, uint32_t item) {
    return selection_item_count(&answers->base.selection, item, questions->knapsacks) != 0;
}

static bool improves(const struct answers *answers, int64_t value, uint32_t number) {
    uint32_t known = answers->at[number].solution;
    return known == NO_INDEX || value > answers->solutions[known].value;
}

/* A solution that keeps the rules answers for each item whose choice it reverses. */
static void offer_to_items(struct answers *answers, const struct questions *questions,
                           uint32_t solution) {
    const struct known_solution *known = &answers->solutions[solution];
    for (uint32_t i = 0; known->keeps_rules && i < known->changes.count; i++) {
        uint32_t item = known->changes.items[i] / questions->knapsacks;
        if (item >= answers->explained) /* as are all that follow */
            return;
        int64_t before = selection_item_count(&answers->base.selection, item, questions->knapsacks);
        int64_t after = before + selection_item_count(&known->changes, item, questions->knapsacks);
        uint32_t number = answers->sweep.count + item;
        if ((before == 0) != (after == 0) && improves(answers, known->value, number))
            answers->at[number].solution = solution;
    }
}

/* A long row walks along the selection, and a short one searches it. */
static int128 row_total(const struct row *row, const struct selection *selection) {
    bool is_short = row->size < selection->count / SEARCH_STEPS;
    int128 total = 0;
    for (uint32_t entry = 0, place = 0; entry < row->size; entry++) {
        uint32_t item = row_item(row, entry);
        if (is_short)
            place = count_below(selection->items, selection->count, item);
        while (place < selection->count && selection->items[place] < item)
            place++;
        if (place < selection->count && selection->items[place] == item)
            total += (int128)row->coefficients[entry] * selection_count(selection, place);
    }
    return total;
}

/* On one row a solution keeps a run of the limits, which it narrows down to. */
static void narrow_to_kept(const struct answers *answers, const struct sweep *sweep,
                           const struct row *row, uint32_t solution, struct span *places) {
    int128 total = row_total(row, &answers->base.selection) +
                   row_total(row, &answers->solutions[solution].changes);
    for (; places->first < places->end; places->first++) {
        struct row limits = swept_row(sweep, *row, (uint32_t)places->first);
        if (total >= limits.low && total <= limits.high)
            break;
    }
    for (; places->first < places->end; places->end--) {
        struct row limits = swept_row(sweep, *row, (uint32_t)places->end - 1);
        if (total >= limits.low && total <= limits.high)
            break;
    }
}

static void offer_to_limits(struct answers *answers, const struct questions *questions,
                            uint32_t solution) {
    const struct sweep *sweep = &questions->sweep;
    struct span places = {0, sweep->count};
    for (uint32_t i = 0; i < sweep->row_count; i++)
        narrow_to_kept(answers, sweep, &questions->model.rows[sweep->rows[i]], solution, &places);
    for (uint32_t place = (uint32_t)places.first; place < places.end; place++)
        if (improves(answers, answers->solutions[solution].value, place))
            answers->at[place].solution = solution;
}

static bool add_solution(struct answers *answers, const struct solution *solution, bool keeps_rules,
                         struct error *error) {
    struct known_solution known = {solution->value, .keeps_rules = keeps_rules};
    if (!GROW(answers->solutions, answers->solution_room, answers->solution_count + 1))
        return out_of_memory(error);
    if (!selection_sum(&known.changes, &solution->selection, -1, &answers->base.selection, error))
        return false;
    answers->solutions[answers->solution_count++] = known;
    return true;
}

bool answers_open(struct answers *answers, const struct questions *questions,
                  const struct solution *base, int64_t bound, struct error *error) {
    *answers = (struct answers){questions->sweep, questions->explained, .base_bound = bound};
    answers->sweep.rows = NULL;
    if (!NEW_ARRAY(answers->at, question_count(questions)))
        return out_of_memory(error);
    for (uint32_t number = 0; number < question_count(questions); number++)
        answers->at[number] = (struct question_state){
            NO_INDEX, .bound = number < questions->sweep.count ? INT64_MAX : bound};
    if (!base->found)
        return true;
    if (!keep_better_copy(&answers->base, base, error) || !add_solution(answers, base, true, error))
        return false;
    offer_to_limits(answers, questions, 0);
    return true;
}

void answers_free(struct answers *answers) {
    for (size_t i = 0; i < answers->solution_count; i++)
        selection_free(&answers->solutions[i].changes);
    free(answers->solutions);
    free(answers->at);
    solution_free(&answers->base);
    *answers = (struct answers){0};
}

bool is_open_question(const struct answers *answers, uint32_t number) {
    enum status status = status_of(answers, number);
    return !answers->at[number].is_final && status != STATUS_OPTIMAL &&
           status != STATUS_INFEASIBLE && (number < answers->sweep.count || answers->base.found);
}

static bool make_whole(const struct answers *answers, const struct known_solution *known,
                       struct solution *solution, struct error *error) {
    *solution = (struct solution){.value = known->value};
    return solution->found = selection_sum(&solution->selection, &answers->base.selection, 1,
                                           &known->changes, error);
}

bool best_known(const struct answers *answers, uint32_t number, struct solution *solution,
                struct error *error) {
    const struct known_solution *known = solution_of(answers, number);
    *solution = (struct solution){0};
    return !known || make_whole(answers, known, solution, error);
}

bool answers_record(struct answers *answers, const struct questions *questions,
                    const struct reply *reply, struct error *error) {
    const struct solution *solution = &reply->solution;
    struct question_state *answer = &answers->at[reply->number];
    answer->is_final = reply->is_final;
    answer->bound = min_i64(answer->bound, reply->bound);
    if (!solution->found || !improves(answers, solution->value, reply->number))
        return true;
    bool keeps_rules = reply->number >= questions->sweep.count ||
                       check_selection(&questions->model, &solution->selection, solution->value,
                                       NULL, &(struct error){0});
    if (!add_solution(answers, solution, keeps_rules, error))
        return false;
    answer->solution = (uint32_t)answers->solution_count - 1;
    return true;
}

void answers_share(struct answers *answers, const struct questions *questions, uint32_t number) {
    struct question_state answer = answers->at[number];
    if (answer.solution != NO_INDEX)
        offer_to_items(answers, questions, answer.solution);
    if (number >= answers->sweep.count)
        return;
    if (answer.solution != NO_INDEX)
        offer_to_limits(answers, questions, answer.solution);
    for (uint32_t place = 0; place < answers->sweep.count; place++)
        if (sweep_is_within(&answers->sweep, place, number))
            answers->at[place].bound = min_i64(answers->at[place].bound, answer.bound);
}

/* `step` leads from the old base to the new. */
static bool move_base(struct answers *answers, const struct selection *step, struct error *error) {
    for (size_t i = 0; i < answers->solution_count; i++) {
        struct selection *changes = &answers->solutions[i].changes, moved;
        if (!selection_sum(&moved, changes, -1, step, error))
            return false;
        selection_free(changes);
        *changes = moved;
    }
    return true;
}

bool answers_improve_base(struct answers *answers, const struct questions *questions,
                          struct error *error) {
    const struct known_solution *best = NULL;
    for (size_t i = 0; i < answers->solution_count; i++)
        if (answers->solutions[i].keeps_rules &&
            (!best || answers->solutions[i].value > best->value))
            best = &answers->solutions[i];
    if (!best || reaches(&answers->base, best->value))
        return true;
    struct solution base = {0};
    struct selection step = {0};
    bool ok = make_whole(answers, best, &base, error) &&
              selection_copy(&step, &best->changes, error) && move_base(answers, &step, error);
    for (uint32_t item = 0; ok && item < answers->explained; item++)
        if (base_takes(answers, questions, item) !=
            (selection_item_count(&base.selection, item, questions->knapsacks) != 0))
            answers->at[answers->sweep.count + item] =
                (struct question_state){NO_INDEX, .bound = answers->base_bound};
    keep_better(&answers->base, &base);
    answers->base_improved = true;
    for (uint32_t solution = 0; ok && solution < answers->solution_count; solution++)
        offer_to_items(answers, questions, solution);
    if (ok)
        offer_to_limits(answers, questions, (uint32_t)(best - answers->solutions));
    selection_free(&step);
    return ok;
}
