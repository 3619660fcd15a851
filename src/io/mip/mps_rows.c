#include "io/mip/mps_rows.h"

#include "core/pages.h"

static bool find_objective(const struct mps_rows *rows, const struct reading *reading,
                           uint32_t *objective) {
    struct text_span name = rows->objective_name;
    *objective = dictionary_find(&rows->names, name.length ? name.at : "", name.length);
    if (name.length && (*objective == NO_INDEX || rows->at[*objective].type != 'n'))
        return REFUSE_AT(reading, name.at, "no row of type N is named \"%.*s\"", SHOWN(name));
    bool warned = false;
    for (uint32_t row = 0; row < rows->names.count; row++) {
        if (rows->at[row].type != 'n' || row == *objective || warned)
            continue;
        if (*objective == NO_INDEX) {
            *objective = row;
            continue;
        }
        warn_user(reading->warnings,
                  "%s:%zu: the objective is \"%.*s\"; other rows of type N, such as \"%.*s\", "
                  "limit nothing and are left out",
                  reading->source->name, source_line(reading->source, rows->at[row].name.at),
                  SHOWN(rows->at[*objective].name), SHOWN(rows->at[row].name));
        warned = true;
    }
    return true;
}

/* A range gives the limit that the type leaves open. In an equation, its sign says which. */
static bool set_limits(struct mip_draft *draft, const struct mps_row *row,
                       struct written_row *rule) {
    const char *rhs = row->rhs ? row->rhs : "0";
    char type = row->type;
    if (type == 'e' && row->range)
        type = *row->range == '-' ? 'l' : 'g';
    if ((type != 'l' && !draft_set_limit(draft, &rule->low, -1, rhs)) ||
        (type != 'g' && !draft_set_limit(draft, &rule->high, 1, rhs)))
        return false;
    if (row->range && !is_infinite(row->range) && (rule->low || rule->high))
        rule->range = row->range;
    return true;
}

/* Turns each row's count of entries into where its terms will begin, or SIZE_MAX if it is left out.
 */
static bool add_rules(const struct mps_rows *rows, uint32_t objective, struct mip_draft *draft,
                      size_t *starts) {
    draft->term_count = draft->objective.count;
    for (uint32_t i = 0; i < rows->names.count; i++) {
        const struct mps_row *row = &rows->at[i];
        size_t count = starts[i];
        starts[i] = i == objective ? row->rhs != NULL : SIZE_MAX;
        if (row->type == 'n')
            continue;
        struct written_row *rule = draft_add_rule(draft, row->name);
        if (!rule || !set_limits(draft, row, rule))
            return false;
        rule->count = count;
        starts[i] = draft->term_count;
        draft->term_count += count;
    }
    return true;
}

/* Some solvers add up two entries for one place, and others keep the first. */
static bool check_repeats(const struct mip_draft *draft) {
    const struct term *terms = draft->terms;
    for (uint32_t row = 0; row <= draft->rule_count; row++) {
        size_t count = row ? draft->rules[row - 1].count : draft->objective.count;
        for (size_t i = 1; i < count; i++)
            if (terms[i].item == terms[i - 1].item)
                return REFUSE_AT(draft->reading, terms[i].number,
                                 "the column \"%.60s\" has a second number in one row",
                                 (const char *)dictionary_key(&draft->names, terms[i].item));
        terms += count;
    }
    return true;
}

bool mps_rows_to_draft(struct mps_rows *rows, struct mip_draft *draft) {
    struct reading *reading = draft->reading;
    uint32_t objective;
    size_t *starts;
    if (!find_objective(rows, reading, &objective))
        return false;
    if (!NEW_IN(&reading->arena, starts, rows->names.count))
        return out_of_memory(reading->error);
    for (size_t i = 0; i < rows->entry_count; i++)
        starts[rows->entries[i].row]++;
    const char *constant = NULL;
    if (objective != NO_INDEX) {
        constant = rows->at[objective].rhs;
        draft->objective.count = starts[objective] + (constant != NULL);
        draft->objective.origin = rows->at[objective].name.at;
    }
    if (!add_rules(rows, objective, draft, starts))
        return false;
    if (!NEW_ARRAY(draft->terms, draft->term_count))
        return out_of_memory(reading->error);
    prefer_huge_pages(draft->terms, draft->term_count * sizeof *draft->terms);
    if (constant) /* it stands on the right-hand side */
        draft->terms[0] = (struct term){constant, CONSTANT_TERM, true};
    for (size_t i = 0; i < rows->entry_count; i++) {
        struct mps_entry entry = rows->entries[i];
        if (starts[entry.row] != SIZE_MAX)
            draft->terms[starts[entry.row]++] = (struct term){entry.number, entry.item, false};
    }
    return check_repeats(draft);
}

void mps_rows_free(struct mps_rows *rows) {
    dictionary_free(&rows->names);
    free(rows->at);
    free(rows->entries);
}
