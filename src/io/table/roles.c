#include "io/table/roles.h"

#include "core/text.h"
#include "io/rules/nearest.h"
#include "io/table/numeral.h"
#include "io/table/titles.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { LIST_SIZE = 200, OPTION_SIZE = 32, SEARCHED_RULES = 100 };

static const char *const ROLE_NAMES[NO_ROLE] = {"value",     "weight",   "quantity", "name",
                                                "mandatory", "requires", "excludes"};

struct text_list typed_values(const struct column_request *request) {
    const struct objective_columns *stated = request->options->objectives;
    return request->options->value_columns.count || !stated
               ? request->options->value_columns
               : (struct text_list){stated->names, stated->count};
}

struct text_list typed_weights(const struct column_request *request) {
    const struct named_capacities *capacities = request->capacities;
    return request->options->weight_columns.count
               ? request->options->weight_columns
               : (struct text_list){capacities->names, capacities->count};
}

static bool could_meet(const struct rows *row, struct text_list typed, enum role role) {
    size_t unused;
    if (typed.count > 0)
        return *row_cell(row, column_named(&row->cells, typed.at[0], &unused));
    for (size_t column = 0; column < row->cells.count; column++)
        if (title_role(row_cell(row, column), &unused) == role)
            return true;
    return false;
}

/* With rules a header needs no weight, but their first title tells it from the notes above it. */
static bool could_meet_rules(const struct rows *row, const struct rule_list *rules,
                             bool has_value) {
    size_t rival;
    for (size_t i = 0; rules && i < min_u64(rules->count, SEARCHED_RULES); i++) {
        const struct rule *rule = &rules->at[i];
        const char *title = rule->title ? rule->title : rule->group_title;
        if (title)
            return find_title(&row->cells, title, SAME_ROLE, &rival) != NO_COLUMN;
    }
    return has_value;
}

int roles_met(const struct rows *row, const void *context) {
    const struct column_request *request = context;
    struct text_list values = typed_values(request), none = {0};
    bool has_value = request->has_no_values || could_meet(row, values, ROLE_VALUE);
    for (size_t i = 0; request->options->minimize && !values.count && i < row->cells.count; i++)
        has_value |= is_cost_title(row_cell(row, i));
    bool has_limit = could_meet(row, typed_weights(request), ROLE_WEIGHT) ||
                     ((has_rules(request->options) || request->options->sweep) &&
                      could_meet_rules(row, request->rules, has_value));
    for (enum role role = ROLE_MANDATORY; has_value && !has_limit && role < NO_ROLE; role++)
        has_limit = could_meet(row, none, role);
    return has_value + has_limit;
}

struct column_search {
    const struct column_request *request;
    struct header *header;
    struct error *error;
};

#define REFUSE(job, ...) \
    FAIL_AT((job)->request->source, (job)->header->place.at, (job)->error, __VA_ARGS__)

/* A title that is a number may really be an item's cell, so its column is listed by its place. */
static const char *list_titles(const struct header *header, char list[LIST_SIZE]) {
    *list = '\0';
    for (size_t i = 0; i < header->cells.count; i++) {
        const char *title = name_at(&header->cells, i), *comma = *list ? ", " : "";
        if (!header->has_titles || is_numeral(title))
            text_append(list, LIST_SIZE, "%scolumn %zu", comma, i + 1);
        else if (*title)
            text_append(list, LIST_SIZE, "%s\"%.30s\"", comma, title);
    }
    return list;
}

static bool refuse_rivals(const struct column_search *job, size_t first, size_t second,
                          const char *what, const char *option) {
    const struct names *cells = &job->header->cells;
    return REFUSE(job,
                  "both column %zu, \"%.40s\", and column %zu, \"%.40s\", could be the %.40s; "
                  "choose by title or number with %s",
                  first + 1, name_at(cells, first), second + 1, name_at(cells, second), what,
                  option);
}

static const char *option_for(enum role role, char option[OPTION_SIZE]) {
    snprintf(option, OPTION_SIZE, "--%s-column", ROLE_NAMES[role]);
    return option;
}

static bool find_typed(const struct column_search *job, const char *typed, const char *option,
                       size_t *column) {
    char list[LIST_SIZE];
    size_t rival;
    *column = column_named(&job->header->cells, typed, &rival);
    if (*column == NO_COLUMN) {
        char hint[2 * NEAREST_SIZE] = "";
        struct nearest nearest = nearest_among(&job->header->cells, typed);
        if (job->header->has_titles && nearest.distance <= strlen(typed) / 3 + 1 &&
            !is_numeral(typed))
            nearest_hint(&nearest, hint);
        return REFUSE(job, "%s: there is no column \"%.40s\" among %s%s", option, typed,
                      list_titles(job->header, list), hint);
    }
    return rival == NO_COLUMN || refuse_rivals(job, *column, rival, typed, option);
}

/* Of several titles that could be the name, the best serves, as no result depends on it. */
static bool find_by_role(const struct column_search *job, enum role role, bool may_be_used,
                         size_t *found) {
    const struct header *header = job->header;
    char option[OPTION_SIZE];
    *found = NO_COLUMN;
    for (size_t column = 0, best = SIZE_MAX, rank; column < header->cells.count; column++) {
        if (title_role(column_title(header, column), &rank) != role ||
            (!may_be_used && header->uses[column] & ~(1U << USE_GROUP)))
            continue;
        if (*found != NO_COLUMN && role != ROLE_NAME)
            return refuse_rivals(job, *found, column, ROLE_NAMES[role], option_for(role, option));
        if (rank < best)
            best = rank, *found = column;
    }
    return true;
}

static bool refuse_missing(const struct column_search *job, enum role role) {
    char option[OPTION_SIZE], list[LIST_SIZE];
    return REFUSE(job, "there is no %s column among %s; name it with %s%s", ROLE_NAMES[role],
                  list_titles(job->header, list), option_for(role, option),
                  role == ROLE_WEIGHT ? ", or give a --rule" : "");
}

static bool take_optional(const struct column_search *job, enum role role, const char *typed,
                          enum column_use use, size_t *column) {
    char option[OPTION_SIZE];
    bool ok = typed ? strcmp(typed, "none") == 0 ||
                          find_typed(job, typed, option_for(role, option), column)
                    : find_by_role(job, role, false, column);
    column_use_for(job->header, ok ? *column : NO_COLUMN, use);
    return ok;
}

static void add_weight_column(struct header *header, size_t column) {
    header->weights[header->weight_count++] = column;
    column_use_for(header, column, USE_WEIGHT);
}

static bool take_weights(const struct column_search *job, struct text_list typed) {
    const char *option =
        job->request->options->weight_columns.count ? "--weight-column" : "--capacity";
    for (uint32_t i = 0; i < typed.count; i++) {
        size_t column;
        if (!find_typed(job, typed.at[i], option, &column))
            return false;
        if (column_has_use(job->header, column, USE_WEIGHT))
            return REFUSE(job, "%s names column %zu twice", option, column + 1);
        add_weight_column(job->header, column);
    }
    return true;
}

/* A sense may be stated for a column that is an objective already. */
static bool take_value(const struct column_search *job, const char *typed, enum sense sense) {
    static const char *const options[] = {"--value-column", "--maximize", "--minimize"};
    struct objective_columns *objectives = &job->header->objectives;
    size_t column, *columns = job->header->values;
    if (!find_typed(job, typed, options[sense], &column))
        return false;
    uint32_t k = 0;
    while (k < objectives->count && columns[k] != column)
        k++;
    if (k == MAX_OBJECTIVES)
        return REFUSE(job, "%s %.40s: the limit is %d objectives", options[sense], typed,
                      MAX_OBJECTIVES);
    if (k < objectives->count && !sense)
        return REFUSE(job, "--value-column names column %zu twice", column + 1);
    if (objectives->senses[k] && objectives->senses[k] != sense)
        return REFUSE(job, "--minimize and --maximize both name the column \"%.40s\"", typed);
    objectives->count += k == objectives->count;
    objectives->names[k] = typed;
    objectives->senses[k] = sense;
    columns[k] = column;
    job->header->value_count = objectives->count;
    column_use_for(job->header, column, USE_VALUE);
    return true;
}

static bool take_values(const struct column_search *job) {
    const struct input_options *options = job->request->options;
    const struct objective_columns *stated = options->objectives;
    if (!stated && options->value_columns.count > 1)
        return REFUSE(job, "several --value-column make several objectives; use mochila pareto");
    bool ok = true;
    for (uint32_t i = 0; ok && i < options->value_columns.count; i++)
        ok = take_value(job, options->value_columns.at[i], SENSE_UNSTATED);
    for (uint32_t i = 0; ok && stated && i < stated->count; i++)
        ok = take_value(job, stated->names[i], stated->senses[i]);
    return ok &&
           (!stated || job->header->objectives.count >= 2 ||
            REFUSE(job, "a front needs two objectives or more, so give --maximize or --minimize "
                        "once for each; for one objective, use mochila solve"));
}

static bool find_cost(const struct column_search *job, size_t *found) {
    const struct header *header = job->header;
    for (size_t column = 0; column < header->cells.count; column++) {
        if (!is_cost_title(column_title(header, column)))
            continue;
        if (*found != NO_COLUMN)
            return refuse_rivals(job, *found, column, "cost to minimise", "--value-column");
        *found = column;
    }
    return true;
}

/* What is minimised is a cost, where the table has nothing that is called a value. */
static bool find_value(const struct column_search *job) {
    struct header *header = job->header;
    size_t *column = &header->values[0];
    if (header->value_count > 0 || job->request->has_no_values)
        return true;
    if (!find_by_role(job, ROLE_VALUE, false, column) ||
        (*column == NO_COLUMN && job->request->options->minimize && !find_cost(job, column)))
        return false;
    header->value_count = 1;
    column_use_for(header, *column, USE_VALUE);
    return *column != NO_COLUMN || refuse_missing(job, ROLE_VALUE);
}

static bool take_rules(const struct column_search *job) {
    const struct column_request *request = job->request;
    struct header *header = job->header;
    if (!rule_list_find_columns(request->rules, &header->cells, job->error))
        return false;
    for (size_t i = 0; i < request->rules->count; i++) {
        column_use_for(header, request->rules->at[i].column, USE_RULE);
        column_use_for(header, request->rules->at[i].group_column, USE_GROUP);
    }
    return true;
}

/* A --capacity that names no column is for the weight, which one of several objectives may be too.
 */
static bool find_weight(const struct column_search *job) {
    size_t column;
    if (job->header->weight_count > 0)
        return true;
    if (!find_by_role(job, ROLE_WEIGHT, false, &column) ||
        (column == NO_COLUMN && job->request->options->objectives &&
         !find_by_role(job, ROLE_WEIGHT, true, &column)))
        return false;
    if (column != NO_COLUMN)
        add_weight_column(job->header, column);
    return true;
}

/* Whether a front minimises that column, or with NO_COLUMN any. */
static bool minimises(const struct header *header, size_t column) {
    for (uint32_t k = 0; k < header->objectives.count; k++)
        if (header->objectives.senses[k] == SENSE_MINIMISE &&
            (column == NO_COLUMN || header->values[k] == column))
            return true;
    return false;
}

/* With no --capacity, a weight column needs none if a rule or the knapsacks limit it, or a front
 * minimises it. */
static void take_packed(const struct column_search *job) {
    const struct column_request *request = job->request;
    struct header *header = job->header;
    uint32_t kept = 0;
    for (uint32_t i = 0; i < header->weight_count; i++) {
        size_t column = header->weights[i];
        bool is_limited = column_has_use(header, column, USE_RULE) || minimises(header, column);
        for (uint32_t k = 0; k < request->packed_count; k++)
            is_limited |= request->packed[k] == column;
        if (request->options->capacity || !is_limited)
            header->weights[kept++] = column;
    }
    header->weight_count = kept;
    for (uint32_t k = 0; k < request->packed_count; k++)
        column_use_for(header, request->packed[k], USE_WEIGHT);
}

static bool take_optional_columns(const struct column_search *job) {
    const struct input_options *options = job->request->options;
    struct header *header = job->header;
    bool ok = take_optional(job, ROLE_NAME, options->name_column, USE_NAME, &header->name_column) &&
              take_optional(job, ROLE_QUANTITY, options->quantity_column, USE_QUANTITY,
                            &header->quantity_column);
    for (enum link_kind kind = 0; ok && kind < LINK_KINDS; kind++)
        ok = take_optional(job, (enum role)(ROLE_MANDATORY + kind), options->link_columns[kind],
                           (enum column_use)(USE_MANDATORY + kind), &header->link_columns[kind]);
    header->asks_for_quantity = header->quantity_column == NO_COLUMN && !options->quantity_column;
    return ok;
}

static bool has_links(const struct header *header) {
    for (enum link_kind kind = 0; kind < LINK_KINDS; kind++)
        if (header->link_columns[kind] != NO_COLUMN)
            return true;
    return false;
}

static bool match_capacities(const struct column_search *job) {
    const struct named_capacities *capacities = job->request->capacities;
    struct header *header = job->header;
    bool in_order = !job->request->options->weight_columns.count;
    for (uint32_t i = 0; i < capacities->count; i++) {
        size_t column, row = in_order ? i : 0;
        if (!in_order && !find_typed(job, capacities->names[i], "--capacity", &column))
            return false;
        while (!in_order && row < header->weight_count && header->weights[row] != column)
            row++;
        if (row == header->weight_count || header->capacities[row])
            return REFUSE(job, "--capacity must name each --weight-column once, and no other");
        header->capacities[row] = capacities->numbers[i];
    }
    return capacities->count == 0 || capacities->count == header->weight_count ||
           REFUSE(job, "--capacity names %u of the %u weight columns", capacities->count,
                  header->weight_count);
}

bool roles_assign(const struct column_request *request, struct header *header, struct arena *arena,
                  struct error *error) {
    const struct input_options *options = request->options;
    struct column_search job = {request, header, error};
    struct text_list weights = typed_weights(request);
    bool needs_weight = options->capacity || (request->rules->count == 0 && !options->knapsacks);
    if (!NEW_IN(arena, header->weights, weights.count + 1) ||
        !NEW_IN(arena, header->capacities, weights.count + 1))
        return out_of_memory(error);
    if (!take_weights(&job, weights) || !take_values(&job) || !find_value(&job) ||
        (needs_weight && !find_weight(&job)) || !take_rules(&job))
        return false;
    take_packed(&job);
    if (!take_optional_columns(&job))
        return false;
    bool needs_no_limit = has_links(header) || minimises(header, NO_COLUMN);
    if (needs_weight && header->weight_count == 0 && (options->capacity || !needs_no_limit))
        return refuse_missing(&job, ROLE_WEIGHT);
    return match_capacities(&job);
}
