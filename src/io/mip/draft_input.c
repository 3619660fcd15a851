#include "io/mip/draft_input.h"

#include "io/mip/continuous.h"
#include "io/mip/name_comments.h"
#include "io/written_model.h"

#include <stdio.h>

static struct text_span number_of(struct term term) {
    return (struct text_span){term.number, (size_t)(limit_end(term.number) - term.number)};
}

static bool same_terms(const struct written_row *a, const struct written_row *b) {
    bool same = a->count == b->count;
    for (size_t i = 0; same && i < a->count; i++)
        same = a->terms[i].item == b->terms[i].item && a->terms[i].negated == b->terms[i].negated &&
               same_words(number_of(a->terms[i]), number_of(b->terms[i]));
    return same;
}

static bool is_high_half(const struct written_row *first, const struct written_row *second,
                         struct text_span name) {
    struct text_span suffix = {HIGH_HALF, strlen(HIGH_HALF)};
    return name.length > suffix.length &&
           same_words((struct text_span){name.at + name.length - suffix.length, suffix.length},
                      suffix) &&
           !first->high && !first->range && !second->low && !second->range &&
           same_terms(first, second);
}

/* Joins the rows that mochila had to write as two. */
static void join_halves(struct mip_draft *draft) {
    uint32_t kept = 0;
    for (uint32_t row = 0; row < draft->rule_count; row++) {
        struct written_row rule = draft->rules[row];
        if (kept && is_high_half(&draft->rules[kept - 1], &rule, draft->rule_names[row])) {
            draft->rules[kept - 1].high = rule.high;
        } else {
            draft->rule_names[kept] = draft->rule_names[row];
            draft->rules[kept++] = rule;
        }
    }
    draft->rule_count = kept;
}

static bool add_name(struct names *names, struct text_span name,
                     const struct name_comments *comments, struct error *error) {
    const char *text = commented_name(comments, name.at, name.length);
    return text ? names_add(names, text, strlen(text), error)
                : names_add(names, name.at, name.length, error);
}

static bool name_knapsacks(const struct mip_draft *draft, const struct name_comments *comments) {
    struct names *names = &draft->reading->input->knapsack_names;
    for (;;) {
        char key[32];
        int length = snprintf(key, sizeof key, "%s%zu", KNAPSACK_KEY, names->count + 1);
        const char *text = commented_name(comments, key, (size_t)length);
        if (!text)
            break;
        if (!names_add(names, text, strlen(text), draft->reading->error))
            return false;
    }
    return !names->count || draft->names.count % names->count == 0 ||
           REFUSE_AT(draft->reading, draft->reading->source->text,
                     "the comments name %zu knapsacks, which do not share the %u variables evenly",
                     names->count, draft->names.count);
}

static bool name_items(const struct mip_draft *draft, const struct name_comments *comments) {
    struct input *input = draft->reading->input;
    uint32_t step = (uint32_t)max_u64(input->knapsack_names.count, 1);
    for (uint32_t item = 0; item < draft->names.count; item += step)
        if (!add_name(&input->item_names, draft_variable_name(draft, item), comments,
                      draft->reading->error))
            return false;
    return true;
}

static bool name_rules(const struct mip_draft *draft, const struct name_comments *comments) {
    struct source rest = *draft->reading->source; /* so that no line is counted twice */
    size_t line = 1;
    for (uint32_t row = 0; row < draft->rule_count; row++) {
        struct text_span name = draft->rule_names[row];
        char text[32];
        if (!name.length) {
            line += source_line(&rest, name.at) - 1;
            rest.text += name.at - rest.text;
            name = (struct text_span){text, (size_t)snprintf(text, sizeof text, "line %zu", line)};
        }
        if (!add_name(&draft->reading->input->row_names, name, comments, draft->reading->error))
            return false;
    }
    return true;
}

/* Sets `whole` for the integers, and for the variables that are fixed at a whole number. */
static bool set_bounds(const struct mip_draft *draft, bool *whole) {
    struct model *model = &draft->reading->input->model;
    for (uint32_t item = 0; item < model->items; item++) {
        const struct variable *variable = &draft->variables[item];
        bool exact;
        if (!scale_bounds(draft->reading, item, variable->lower, variable->upper, &exact))
            return false;
        if (variable->kind == VARIABLE_BINARY) {
            model->lower[item] = max_i64(model->lower[item], 0);
            model->upper[item] = min_i64(model->upper[item], 1);
        }
        whole[item] = variable->kind != VARIABLE_CONTINUOUS ||
                      (exact && model->lower[item] == model->upper[item]);
    }
    return true;
}

/* Quantities count in a knapsack's hash even if all are 1, so mochila writes them as integers with
 * an upper bound. input_finish knows them by the absence of lower bounds. */
static void keep_quantities(const struct mip_draft *draft) {
    struct model *model = &draft->reading->input->model;
    for (uint32_t item = 0; item < model->items; item++)
        if (draft->variables[item].kind != VARIABLE_INTEGER || !draft->variables[item].upper ||
            model->lower[item] != 0)
            return;
    if (model->items > 0) {
        free(model->lower);
        model->lower = NULL;
    }
}

bool draft_to_input(struct mip_draft *draft) {
    struct reading *reading = draft->reading;
    struct model *model = &reading->input->model;
    struct name_comments comments;
    bool ok = name_comments_read(&comments, reading->source, reading->error);
    bool is_ours = is_written_by_mochila(reading->source);
    draft->objective.terms = draft->terms;
    point_to_terms(draft->rules, draft->rule_count, draft->terms, draft->objective.count);
    if (is_ours)
        join_halves(draft);
    ok = ok && name_knapsacks(draft, &comments) && name_items(draft, &comments) &&
         name_rules(draft, &comments);
    name_comments_free(&comments);
    struct written_model written = {draft->objective, draft->minimised, draft->rules,
                                    draft->rule_count};
    bool *whole;
    ok = ok && apply_capacity_option(reading, &written) &&
         model_create(model, draft->names.count, 1, reading->error) &&
         model_add_bounds(model, reading->error) &&
         (NEW_IN(&reading->arena, whole, model->items) || out_of_memory(reading->error)) &&
         set_bounds(draft, whole) && settle_continuous(draft, &written, whole) &&
         scale_model(reading, &written);
    if (ok && is_ours)
        keep_quantities(draft);
    return ok;
}
