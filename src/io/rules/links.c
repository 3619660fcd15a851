#include "io/rules/links.h"

#include "io/rules/groups.h"
#include "io/rules/nearest.h"
#include "io/table/titles.h"

#include <stdio.h>

/* The ways to find the item that a cell gives, in the order in which they are tried. */
static const struct lookup {
    bool by_id;
    enum grouping grouping;
} LOOKUPS[] = {
    {false, GROUP_EXACTLY}, {true, GROUP_EXACTLY}, {false, GROUP_ALIKE}, {true, GROUP_ALIKE}};

struct link_reader {
    struct link_list *links;
    const struct table_cells *cells;
    struct reading *reading;
    struct groups lookups[COUNT_OF(LOOKUPS)]; /* each made when it is first needed */
    struct dictionary seen;
    enum link_kind kind; /* of the cell at hand */
    uint32_t item;
};

#define REFUSE(reader, ...) \
    FAIL_AT_ITEM((reader)->cells, (reader)->item, (reader)->reading->error, __VA_ARGS__)

static const char *title_of(const struct link_reader *reader) {
    const struct header *header = reader->cells->header;
    return name_at(&header->cells, header->link_columns[reader->kind]);
}

static bool add_link(struct link_reader *reader, uint32_t other) {
    struct link_list *links = reader->links;
    uint32_t item = reader->item, known = reader->seen.count;
    bool swapped = reader->kind == LINK_EXCLUDES && other < item; /* which goes both ways */
    uint32_t key[] = {reader->kind, swapped ? other : item, swapped ? item : other};
    uint32_t number = dictionary_add(&reader->seen, key, sizeof key);
    if (number == NO_INDEX ||
        !GROW_IN(&reader->reading->arena, links->at, links->room, links->count + 1))
        return out_of_memory(reader->reading->error);
    if (number == known)
        links->at[links->count++] = (struct item_link){reader->kind, item, other};
    return links->count <= MAX_RULE_ROWS ||
           REFUSE(reader, "over the limit of %d rules", MAX_RULE_ROWS);
}

static bool read_mandatory(struct link_reader *reader, const char *cell) {
    enum answer answer = yes_or_no(cell);
    if (answer == NO_ANSWER)
        return REFUSE(reader,
                      "\"%.40s\" in column \"%.40s\" is neither yes nor no; to leave the column "
                      "out, give --mandatory-column none",
                      cell, title_of(reader));
    return answer == ANSWER_NO || add_link(reader, reader->item);
}

/* NULL if the table has no such column. */
static const struct names *labels_of(const struct table_cells *cells, bool by_id) {
    size_t column = by_id ? cells->header->id_column : cells->header->name_column;
    return column == NO_COLUMN ? NULL : &cells->columns[column].texts;
}

static bool find_named(struct link_reader *reader, struct text_span name, struct item_list *found) {
    *found = (struct item_list){0};
    for (size_t i = 0; found->count == 0 && i < COUNT_OF(LOOKUPS); i++) {
        const struct names *labels = labels_of(reader->cells, LOOKUPS[i].by_id);
        struct groups *groups = &reader->lookups[i];
        if (!labels)
            continue;
        if (!groups->starts &&
            !groups_make(groups, labels, LOOKUPS[i].grouping, reader->reading->error))
            return false;
        uint32_t group = groups_find(groups, name);
        if (group != NO_INDEX)
            *found = group_items(groups, group);
    }
    return true;
}

static bool link_to(struct link_reader *reader, struct text_span name, struct item_list named) {
    const struct table_cells *cells = reader->cells;
    if (named.count > 1)
        return REFUSE(reader,
                      "\"%.*s\" in column \"%.40s\" could be the item on line %zu or on line %zu; "
                      "give them different names",
                      SHOWN(name), title_of(reader),
                      source_line(&cells->staged, cells->rows[named.at[0]]),
                      source_line(&cells->staged, cells->rows[named.at[1]]));
    if (named.at[0] != reader->item)
        return add_link(reader, named.at[0]);
    return reader->kind == LINK_REQUIRES || REFUSE(reader, "\"%.*s\" excludes itself", SHOWN(name));
}

static bool refuse_unknown(struct link_reader *reader, struct text_span name) {
    const struct names *names = cell_names(reader->cells);
    char typed[NEAREST_SIZE], hint[2 * NEAREST_SIZE];
    snprintf(typed, sizeof typed, "%.*s", (int)min_u64(name.length, sizeof typed), name.at);
    if (stands_for_no_item(typed))
        return true;
    if (!names)
        return REFUSE(
            reader,
            "column \"%.40s\" names items, but they have no names; give --name-column, or "
            "--%s-column none to leave it out",
            title_of(reader), LINK_NAMES[reader->kind]);
    struct nearest nearest = nearest_among(names, typed);
    const struct names *ids = labels_of(reader->cells, true);
    for (size_t item = 0; ids && item < ids->count; item++)
        nearest_offer(&nearest, name_at(ids, item));
    const struct header *header = reader->cells->header;
    return REFUSE(reader,
                  "\"%s\" in column \"%.40s\" is no item's name in column \"%.40s\"%s (--%s-column "
                  "none leaves the column out)",
                  typed, title_of(reader), column_title(header, header->name_column),
                  nearest_hint(&nearest, hint), LINK_NAMES[reader->kind]);
}

/* A name may have a comma in it, so a text is parted only if it is no name as it stands. */
static bool read_names(struct link_reader *reader, struct text_span cell) {
    struct item_list named;
    struct text_span part, name;
    if (!find_named(reader, cell, &named))
        return false;
    if (named.count > 0)
        return link_to(reader, cell, named);
    while (span_next(&cell, ";\n", &part)) {
        if (!find_named(reader, part, &named))
            return false;
        const char *separators = named.count > 0 ? "" : ",";
        while (span_next(&part, separators, &name))
            if (!find_named(reader, name, &named) ||
                !(named.count > 0 ? link_to(reader, name, named) : refuse_unknown(reader, name)))
                return false;
    }
    return true;
}

bool links_read(struct link_list *links, const struct table_cells *cells, struct reading *reading) {
    struct link_reader reader = {links, cells, reading, .item = 0};
    bool ok = true;
    for (reader.kind = 0; reader.kind < LINK_KINDS; reader.kind++) {
        size_t column = cells->header->link_columns[reader.kind];
        for (reader.item = 0; ok && column != NO_COLUMN && reader.item < cells->items;
             reader.item++) {
            const char *cell = name_at(&cells->columns[column].texts, reader.item);
            ok = !*cell || (reader.kind == LINK_MANDATORY ? read_mandatory(&reader, cell)
                                                          : read_names(&reader, span_of(cell)));
        }
    }
    for (size_t i = 0; i < COUNT_OF(LOOKUPS); i++)
        groups_free(&reader.lookups[i]);
    dictionary_free(&reader.seen);
    return ok;
}
