#include "whatif/question.h"

#include "core/arrays.h"
#include "core/check.h"
#include "presolve/finish.h"

/* The model of one solve. It owns its bounds and its list of rows, and borrows the rest. */
struct variant {
    struct input input;
    struct row some_knapsack; /* an item must be in one */
};

static void variant_free(struct variant *variant) {
    struct model *model = &variant->input.model;
    widened_free(model);
    free(model->stated_lower);
    free(model->stated_upper);
    free(model->rows);
    free(variant->some_knapsack.items);
    free(variant->some_knapsack.coefficients);
}

static bool copy_numbers(int64_t **copy, const int64_t *numbers, uint32_t count) {
    *copy = numbers ? malloc(((size_t)count + 1) * sizeof *numbers) : NULL;
    return *copy ? memcpy(*copy, numbers, count * sizeof *numbers) != NULL : !numbers;
}

static bool variant_open(struct variant *variant, const struct model *from, struct error *error) {
    struct model *model = &variant->input.model;
    *model = *from;
    bool ok = NEW_ARRAY(model->rows, (size_t)from->row_count + 1);
    ok &= copy_numbers(&model->lower, from->lower, from->items);
    ok &= copy_numbers(&model->upper, from->upper, from->items);
    for (uint32_t row = 0; ok && row < from->row_count; row++)
        model->rows[row] = from->rows[row];
    return ok || out_of_memory(error);
}

static bool require_some_knapsack(struct variant *variant, uint32_t first, uint32_t knapsacks,
                                  struct error *error) {
    struct row *row = &variant->some_knapsack;
    *row = (struct row){knapsacks, .low = 1, .high = NO_HIGH};
    if (!NEW_ARRAY(row->items, knapsacks) || !NEW_ARRAY(row->coefficients, knapsacks))
        return out_of_memory(error);
    for (uint32_t knapsack = 0; knapsack < knapsacks; knapsack++) {
        row->items[knapsack] = first + knapsack;
        row->coefficients[knapsack] = 1;
    }
    variant->input.model.rows[variant->input.model.row_count++] = *row;
    return true;
}

/* `sign` is the one that the item's count must have: 1, 0 or -1. */
static bool change_model(struct variant *variant, const struct questions *questions,
                         uint32_t number, int sign, struct error *error) {
    struct model *model = &variant->input.model;
    const struct sweep *sweep = &questions->sweep;
    if (number < sweep->count) {
        for (const uint32_t *row = sweep->rows; row < sweep->rows + sweep->row_count; row++)
            model->rows[*row] = swept_row(sweep, model->rows[*row], number);
        return true;
    }
    uint32_t first = (number - sweep->count) * questions->knapsacks;
    if (sign != 0 && questions->knapsacks > 1)
        return require_some_knapsack(variant, first, questions->knapsacks, error);
    if (!model_add_bounds(model, error))
        return false;
    for (uint32_t item = first; item < first + questions->knapsacks; item++) {
        model->lower[item] = sign >= 0 ? max_i64(model->lower[item], sign) : model->lower[item];
        model->upper[item] = sign <= 0 ? min_i64(model->upper[item], sign) : model->upper[item];
    }
    return true;
}

static bool note_result(const struct result *result, void *context, struct error *error) {
    struct reply *reply = context;
    reply->bound = max_i64(reply->bound, result->bound);
    reply->is_final &= result->stop != STOP_TIME && result->stop != STOP_SIGNAL;
    return keep_better_copy(
        &reply->solution,
        &(struct solution){has_solution(result), result->value, result->selection}, error);
}

static bool solve_variant(struct session *session, const struct questions *questions,
                          const struct question *question, int sign, const struct solution *start,
                          struct reply *reply) {
    struct variant variant = {0};
    const struct model *model = &variant.input.model;
    struct error *error = &reply->failure;
    struct request request = question->request;
    bool ok =
        !is_master(session) || (variant_open(&variant, &questions->model, error) &&
                                change_model(&variant, questions, question->number, sign, error) &&
                                input_finish(&variant.input, error));
    bool starts = ok && is_master(session) && start->found &&
                  check_rules(&variant.input, &start->selection, NULL, &(struct error){0});
    request.start = clock_seconds();
    request.incumbent = starts ? &start->selection : NULL;
    request.context = reply;
    ok =
        comm_agree(session->comm, ok, error) && solve(session, model, &request, note_result, error);
    if (ok)
        error->kind = ERROR_NONE;
    variant_free(&variant);
    return ok;
}

/* A count that may be negative has two ways of not being 0. */
static bool may_be_negative(const struct questions *questions, const struct question *question) {
    return question->number >= questions->sweep.count && question->takes_item &&
           questions->knapsacks == 1 &&
           item_lower(&questions->model, question->number - questions->sweep.count) < 0;
}

bool answer_question(struct comm *comm, struct session_options options,
                     const struct questions *questions, const struct question *question,
                     const struct solution *start, struct reply *reply) {
    struct question part = *question;
    int solves = 1 + may_be_negative(questions, question);
    bool ok = true, halted = false;
    part.request.time_limit /= solves;
    *reply = (struct reply){question->number, .is_final = true, .bound = INFEASIBLE_BOUND};
    for (int done = 0; ok && done < solves; done++) {
        struct session session;
        session_open(&session, comm, options);
        ok = solve_variant(&session, questions, &part, done ? -1 : question->takes_item, start,
                           reply);
        halted |= session.pump.halt >= HALT_FOR_SIGNAL;
        session_close(&session);
    }
    if (!ok)
        reply->bound = INT64_MAX;
    return !halted && !comm_is_cut_off(comm);
}
