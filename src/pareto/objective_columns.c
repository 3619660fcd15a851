#include "pareto/objective_columns.h"

#include "io/table/header.h"
#include "io/table/roles.h"
#include "io/table/titles.h"

#include <ctype.h>
#include <stdio.h>
#include <string.h>

static const char *const SENSE_OPTIONS[] = {"--value-column", "--maximize", "--minimize"};

bool objective_columns_add(struct objective_columns *columns, const char *name, enum sense sense,
                           struct error *error) {
    if (columns->count == MAX_OBJECTIVES)
        return FAIL(error, ERROR_INPUT, "%s %.40s: the limit is %d objectives",
                    SENSE_OPTIONS[sense], name, MAX_OBJECTIVES);
    columns->names[columns->count] = name;
    columns->senses[columns->count++] = sense;
    return true;
}

/* The header as the reader will find it. Any fault is left for the reader to name. */
static struct names peek_titles(struct source *source, struct input_options options,
                                const struct objective_columns *stated, bool *has_weights) {
    struct named_capacities capacities;
    struct header header = {0};
    struct error ignored;
    uint32_t changes = 0;
    if (options.value_columns.count == 0)
        options.value_columns = (struct column_choice){stated->names, stated->count};
    if (capacities_parse(&capacities, options.capacity, &ignored))
        header_find(&header, &(struct reading){source, &options, NULL, NULL, &changes}, &capacities,
                    &ignored);
    *has_weights = options.weight_columns.count > 0 || capacities.count > 0;
    free(capacities.text);
    return header.cells;
}

static size_t column_of(const struct names *titles, const char *name) {
    size_t rival, column = column_named(titles, name, &rival);
    return rival == NO_COLUMN ? column : NO_COLUMN;
}

/* The place of the objective in that column, or the count if there is none. */
static uint32_t objective_in(const struct objective_columns *chosen, const struct names *titles,
                             size_t column) {
    uint32_t k = 0;
    while (k < chosen->count &&
           (column == NO_COLUMN || column_of(titles, chosen->names[k]) != column))
        k++;
    return k;
}

static bool add_stated(struct objective_columns *chosen, const struct names *titles,
                       const char *name, enum sense sense, struct error *error) {
    uint32_t k = objective_in(chosen, titles, column_of(titles, name));
    if (k == chosen->count)
        return objective_columns_add(chosen, name, sense, error);
    if (chosen->senses[k] && chosen->senses[k] != sense)
        return FAIL(error, ERROR_INPUT, "--minimize and --maximize both name the column \"%.40s\"",
                    name);
    chosen->senses[k] = sense;
    return true;
}

/* The one objective with a weight's title, if no other column has such a title; or NULL. */
static const char *const *only_weight(const struct objective_columns *chosen,
                                      const struct names *titles) {
    size_t found = NO_COLUMN, count = 0, rank;
    for (size_t column = 0; column < titles->count; column++)
        if (title_role(name_at(titles, column), &rank) == ROLE_WEIGHT)
            found = column, count++;
    uint32_t k = objective_in(chosen, titles, found);
    return count == 1 && k < chosen->count ? &chosen->names[k] : NULL;
}

static void rename_option(struct error *error, const char *shared, const char *own) {
    for (size_t from = 0; strstr(error->message + from, shared);) {
        struct error old = *error;
        const char *at = strstr(old.message + from, shared);
        error_set(error, old.kind, "%.*s%s%s", (int)(at - old.message), old.message, own,
                  at + strlen(shared));
        from = min_u64((size_t)(at - old.message) + strlen(own), strlen(error->message));
    }
}

/* The reader knows every objective as a value column. */
static void blame_option(const struct objective_columns *chosen, const struct names *titles,
                         struct error *error) {
    uint32_t k = 0;
    while (k < chosen->count && column_of(titles, chosen->names[k]) != NO_COLUMN)
        k++;
    if (k < chosen->count && titles->count > 0)
        rename_option(error, "--value-column", SENSE_OPTIONS[chosen->senses[k]]);
}

/* As in "cost", "Total cost (USD)" or "unitCost". */
static bool names_a_cost(const char *title) {
    for (const unsigned char *at = (const unsigned char *)title; *at;) {
        int length = 0;
        while ((isalpha(at[length]) || at[length] >= 0x80) &&
               !(length > 0 && islower(at[length - 1]) && isupper(at[length])))
            length++;
        char word[32];
        size_t rank;
        snprintf(word, sizeof word, "%.*s", length, at);
        if (title_role(word, &rank) == ROLE_WEIGHT)
            return true;
        at += length ? length : 1;
    }
    return false;
}

static bool check_sense(const struct source *source, const struct input *table, uint32_t k,
                        const char *typed, struct error *error) {
    const int64_t *values = k ? table->more_objectives[k - 1].values : table->instance.values;
    const char *title = name_at(&table->objective_names, k);
    bool negated = true;
    for (uint32_t item = 0; item < table->instance.items; item++)
        negated &= values[item] <= 0;
    return negated || !names_a_cost(title) ||
           FAIL(error, ERROR_INPUT,
                "%s: is less or more of \"%.40s\" better? Say so with --minimize \"%.40s\" or "
                "--maximize \"%.40s\"",
                source->name, title, typed, typed);
}

bool read_objective_table(struct source *source, struct input_options options,
                          const struct objective_columns *stated, const struct warnings *warnings,
                          struct input *table, bool minimised[MAX_OBJECTIVES],
                          struct error *error) {
    struct objective_columns chosen = {0};
    bool has_weights, ok = true;
    options.several_objectives = true;
    struct names titles = peek_titles(source, options, stated, &has_weights);
    for (uint32_t i = 0; ok && i < options.value_columns.count; i++)
        ok = objective_columns_add(&chosen, options.value_columns.names[i], SENSE_UNSTATED, error);
    for (uint32_t i = 0; ok && i < stated->count; i++)
        ok = add_stated(&chosen, &titles, stated->names[i], stated->senses[i], error);
    ok = ok && (chosen.count >= 2 ||
                FAIL(error, ERROR_INPUT,
                     "%s: a front needs two objectives or more, so give --maximize or --minimize "
                     "once for each; for one objective, use mochila solve",
                     source->name));
    options.value_columns = (struct column_choice){chosen.names, chosen.count};
    if (!has_weights && only_weight(&chosen, &titles))
        options.weight_columns = (struct column_choice){only_weight(&chosen, &titles), 1};
    bool read = ok && read_source(source, &options, warnings, table, error);
    if (ok && !read)
        blame_option(&chosen, &titles, error);
    names_free(&titles);
    for (uint32_t k = 0; read && ok && k < chosen.count; k++) {
        minimised[k] = chosen.senses[k] == SENSE_MINIMISE;
        ok = chosen.senses[k] || check_sense(source, table, k, chosen.names[k], error);
    }
    if (read && !ok)
        input_free(table);
    return read && ok;
}
