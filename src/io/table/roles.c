#include "io/table/roles.h"

#include "core/text.h"
#include "io/table/numeral.h"
#include "io/table/titles.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { LIST_SIZE = 200, MOST_NUMBER_DIGITS = 3 /* so that a year is a title */ };

static const char *const ROLE_NAMES[NO_ROLE] = {"value", "weight", "quantity", "name"};

size_t column_by_number(const char *typed) {
    size_t digits = strspn(typed, "0123456789");
    bool is_number = digits > 0 && digits <= MOST_NUMBER_DIGITS && !typed[digits];
    return is_number ? strtoul(typed, NULL, 10) - 1 : NO_COLUMN;
}

size_t column_named(const struct names *cells, const char *typed, size_t *rival) {
    size_t found = column_by_number(typed);
    if (found == NO_COLUMN)
        return find_title(cells, typed, SAME_ROLE, rival);
    *rival = NO_COLUMN;
    return found < cells->count ? found : NO_COLUMN;
}

struct column_choice typed_values(const struct column_request *request) {
    const struct objective_columns *stated = request->options->objectives;
    return request->options->value_columns.count || !stated
               ? request->options->value_columns
               : (struct column_choice){stated->names, stated->count};
}

struct column_choice typed_weights(const struct column_request *request) {
    const struct named_capacities *capacities = request->capacities;
    return request->options->weight_columns.count
               ? request->options->weight_columns
               : (struct column_choice){capacities->names, capacities->count};
}

static bool could_meet(const struct rows *row, struct column_choice typed, enum role role) {
    size_t unused;
    if (typed.count > 0)
        return *row_cell(row, column_named(&row->cells, typed.names[0], &unused));
    for (size_t column = 0; column < row->cells.count; column++)
        if (title_role(row_cell(row, column), &unused) == role)
            return true;
    return false;
}

int roles_met(const struct rows *row, const void *request) {
    return could_meet(row, typed_values(request), ROLE_VALUE) +
           could_meet(row, typed_weights(request), ROLE_WEIGHT);
}

struct assignment {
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

static bool refuse_rivals(const struct assignment *job, size_t first, size_t second,
                          const char *what, const char *option) {
    const struct names *cells = &job->header->cells;
    return REFUSE(job,
                  "both column %zu, \"%.40s\", and column %zu, \"%.40s\", could be the %.40s; "
                  "choose by title or number with %s",
                  first + 1, name_at(cells, first), second + 1, name_at(cells, second), what,
                  option);
}

static bool find_typed(const struct assignment *job, const char *typed, const char *option,
                       size_t *column) {
    char list[LIST_SIZE];
    size_t rival;
    *column = column_named(&job->header->cells, typed, &rival);
    if (*column == NO_COLUMN)
        return REFUSE(job, "%s: there is no column \"%.40s\" among %s", option, typed,
                      list_titles(job->header, list));
    return rival == NO_COLUMN || refuse_rivals(job, *column, rival, typed, option);
}

/* Of several titles that could be the name, the best serves, as no result depends on it. */
static bool find_by_role(const struct assignment *job, enum role role, bool may_be_used,
                         size_t *found) {
    const struct names *cells = &job->header->cells;
    char option[32], list[LIST_SIZE];
    snprintf(option, sizeof option, "--%s-column", ROLE_NAMES[role]);
    size_t chosen = NO_COLUMN;
    for (size_t column = 0, best = SIZE_MAX, rank; column < cells->count; column++) {
        if (title_role(name_at(cells, column), &rank) != role ||
            (!may_be_used && is_used(job->header, column)))
            continue;
        if (chosen != NO_COLUMN && role != ROLE_NAME)
            return refuse_rivals(job, chosen, column, ROLE_NAMES[role], option);
        if (rank < best)
            best = rank, chosen = column;
    }
    if ((*found = chosen) != NO_COLUMN || role > ROLE_WEIGHT)
        return true;
    if (!may_be_used && job->request->options->objectives) /* one of which may be the weight too */
        return find_by_role(job, role, true, found);
    return REFUSE(job, "there is no %s column among %s; name it with %s", ROLE_NAMES[role],
                  list_titles(job->header, list), option);
}

static bool find_optional(const struct assignment *job, enum role role, const char *typed,
                          const char *option, size_t *column) {
    *column = NO_COLUMN;
    if (!typed)
        return find_by_role(job, role, false, column);
    return strcmp(typed, "none") == 0 || find_typed(job, typed, option, column);
}

static bool take_weights(const struct assignment *job, struct column_choice typed) {
    const char *option =
        job->request->options->weight_columns.count ? "--weight-column" : "--capacity";
    size_t *columns = job->header->numeric;
    if (typed.count > MAX_CONSTRAINTS)
        return REFUSE(job, "over the limit of %d weight columns", MAX_CONSTRAINTS);
    for (uint32_t i = 0; i < typed.count; i++) {
        if (!find_typed(job, typed.names[i], option, &columns[i]))
            return false;
        for (uint32_t earlier = 0; earlier < i; earlier++)
            if (columns[earlier] == columns[i])
                return REFUSE(job, "%s names column %zu twice", option, columns[i] + 1);
    }
    return true;
}

/* A sense may be stated for a column that is an objective already. */
static bool take_value(const struct assignment *job, const char *typed, enum sense sense) {
    static const char *const options[] = {"--value-column", "--maximize", "--minimize"};
    struct objective_columns *objectives = &job->header->objectives;
    size_t column, *columns = job->header->numeric + job->header->weight_count;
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
    return true;
}

static bool take_values(const struct assignment *job) {
    const struct input_options *options = job->request->options;
    const struct objective_columns *stated = options->objectives;
    if (!stated && options->value_columns.count > 1)
        return REFUSE(job, "several --value-column make several objectives; use mochila pareto");
    bool ok = true;
    for (uint32_t i = 0; ok && i < options->value_columns.count; i++)
        ok = take_value(job, options->value_columns.names[i], SENSE_UNSTATED);
    for (uint32_t i = 0; ok && stated && i < stated->count; i++)
        ok = take_value(job, stated->names[i], stated->senses[i]);
    return ok &&
           (!stated || job->header->objectives.count >= 2 ||
            REFUSE(job, "a front needs two objectives or more, so give --maximize or --minimize "
                        "once for each; for one objective, use mochila solve"));
}

static bool match_capacities(const struct assignment *job, const char **given) {
    const struct named_capacities *capacities = job->request->capacities;
    struct header *header = job->header;
    for (uint32_t i = 0; i < capacities->count; i++) {
        size_t column, row = 0;
        if (!find_typed(job, capacities->names[i], "--capacity", &column))
            return false;
        while (row < header->weight_count && header->numeric[row] != column)
            row++;
        if (row == header->weight_count || given[row])
            return REFUSE(job, "--capacity must name each --weight-column once, and no other");
        given[row] = capacities->numbers[i];
    }
    return capacities->count == 0 || capacities->count == header->weight_count ||
           REFUSE(job, "--capacity names %u of the %u weight columns", capacities->count,
                  header->weight_count);
}

bool roles_assign(const struct column_request *request, struct header *header,
                  const char **capacities, struct error *error) {
    const struct input_options *options = request->options;
    struct assignment job = {request, header, error};
    struct column_choice weights = typed_weights(request);
    for (size_t i = 0; i < MAX_NUMERIC_COLUMNS; i++)
        header->numeric[i] = NO_COLUMN;
    header->name_column = NO_COLUMN;
    header->weight_count = max_u32(weights.count, 1);
    if (!take_weights(&job, weights) || !take_values(&job))
        return false;
    header->value_count = max_u32(header->objectives.count, 1);
    header->numeric_count = amount_count(header);
    size_t *value = &header->numeric[header->weight_count], quantity;
    if ((*value == NO_COLUMN && !find_by_role(&job, ROLE_VALUE, false, value)) ||
        (!weights.count && !find_by_role(&job, ROLE_WEIGHT, false, &header->numeric[0])) ||
        !find_optional(&job, ROLE_NAME, options->name_column, "--name-column",
                       &header->name_column) ||
        !find_optional(&job, ROLE_QUANTITY, options->quantity_column, "--quantity-column",
                       &quantity))
        return false;
    if (quantity != NO_COLUMN && options->objectives)
        return REFUSE(&job, "quantities cannot go with several objectives; give "
                            "--quantity-column none to take each item at most once");
    if (quantity != NO_COLUMN)
        header->numeric[header->numeric_count++] = quantity;
    return match_capacities(&job, capacities);
}
