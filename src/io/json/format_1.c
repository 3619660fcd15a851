/* Format 1: a knapsack, with a weight for every item in each constraint. */
#include "io/json/formats.h"

#include <stdio.h>

static bool read_value(struct json_cursor *cursor) {
    return add_value(cursor->reading, 0, json_take_number(cursor));
}

static bool read_weight(struct json_cursor *cursor) {
    return add_weight(cursor->reading, cursor->reading->constraints - 1, json_take_number(cursor));
}

static bool read_copies(struct json_cursor *cursor) {
    return add_quantity(cursor->reading, json_take_number(cursor));
}

static bool read_capacity(struct json_cursor *cursor) {
    return (cursor->reading->weights[cursor->reading->constraints - 1].capacity =
                json_take_number(cursor)) != NULL;
}

static bool read_constraint(struct json_cursor *cursor) {
    static const struct json_key members[] = {
        {"name", .read = json_read_constraint_name},
        {"capacity", read_capacity, .required = true},
        {"weights", read_weight, .required = true, .is_list = true}};
    struct names *names = &cursor->reading->input->row_names;
    if (cursor->reading->constraints == MAX_ROWS)
        return JSON_REFUSE(cursor, "over the limit of %u constraints", MAX_ROWS);
    return reserve_constraints(cursor->reading, ++cursor->reading->constraints) &&
           json_read_object(cursor, members, COUNT_OF(members)) &&
           (names->count == cursor->reading->constraints ||
            names_add(names, "", 0, cursor->reading->error));
}

static bool read_constraints(struct json_cursor *cursor) {
    return json_read_list(cursor, read_constraint) &&
           (cursor->reading->constraints > 0 || JSON_REFUSE(cursor, "there is no constraint"));
}

static bool check_length(const struct reading *reading, size_t count, const char *list) {
    return json_check_length(reading, reading->values->count, count, list);
}

static bool check_lengths(const struct reading *reading) {
    size_t names = reading->input->item_names.count;
    bool ok =
        (!names || check_length(reading, names, "names")) &&
        (!reading->quantity_count || check_length(reading, reading->quantity_count, "quantities"));
    for (uint32_t row = 1; ok && row <= reading->constraints; row++) {
        char list[48];
        snprintf(list, sizeof list, "weights in constraint %u", row);
        ok = check_length(reading, reading->weights[row - 1].count, list);
    }
    return ok &&
           (reading->values->count <= MAX_ITEMS ||
            REFUSE_AT(reading, reading->source->text, "over the limit of %u items", MAX_ITEMS));
}

bool read_json_format_1(struct reading *reading) {
    static const struct json_key members[] = {
        {"format", .read = json_read_version},
        {"comment", .read = json_read_comment},
        {"values", read_value, .required = true, .is_list = true},
        {"constraints", read_constraints, .required = true},
        {"names", json_read_item_name, .is_list = true},
        {"quantities", read_copies, .is_list = true}};
    reading->constraints = 0;
    return json_read_document(reading, members, COUNT_OF(members), NULL) &&
           check_lengths(reading) &&
           given_capacities(reading, reading->constraints, reading->given) &&
           set_capacities(reading);
}
