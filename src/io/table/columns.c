#include "io/table/columns.h"

bool header_take_titles(struct header *header, struct place place, char delimiter,
                        struct arena *arena, struct error *error) {
    struct rows rows;
    rows_open(&rows, header->source, place, delimiter);
    bool ok = rows_next(&rows, error) != ROW_BAD;
    header->delimiter = delimiter;
    header->place = place;
    header->body = rows.next;
    header->has_titles = true;
    header->cells = rows.cells;
    rows.cells = (struct names){0};
    rows_close(&rows);
    header->name_column = header->id_column = header->quantity_column = NO_COLUMN;
    for (enum link_kind kind = 0; kind < LINK_KINDS; kind++)
        header->link_columns[kind] = NO_COLUMN;
    return ok && (NEW_IN(arena, header->uses, header->cells.count) || out_of_memory(error));
}

static bool holds_text(const struct header *header, size_t column) {
    unsigned links = 1U << USE_MANDATORY | 1U << USE_REQUIRES | 1U << USE_EXCLUDES;
    return header->uses[column] & (1U << USE_NAME | 1U << USE_GROUP | links) ||
           may_number_items(header, column);
}

bool header_list_columns(struct header *header, struct arena *arena, struct error *error) {
    size_t count = header->cells.count;
    if (!NEW_IN(arena, header->numeric, count + 1) || !NEW_IN(arena, header->textual, count))
        return out_of_memory(error);
    for (size_t column = 0; column < count; column++) {
        if (is_amount(header, column))
            header->numeric[header->amount_count++] = column;
        if (holds_text(header, column))
            header->textual[header->textual_count++] = column;
    }
    header->numeric_count = header->amount_count;
    if (header->quantity_column != NO_COLUMN)
        header->numeric[header->numeric_count++] = header->quantity_column;
    return true;
}
