#include "io/table/pair_table.h"

#include "io/rules/groups.h"
#include "io/rules/nearest.h"
#include "io/table/sheet.h"
#include "io/table/titles.h"
#include "io/written_pairs.h"

enum { FIRST, SECOND, VALUE, PAIR_COLUMNS };

struct item_lookup {
    struct groups exactly, alike;
};

struct pair_reader {
    struct reading *reading;
    struct sheet sheet;
    size_t columns[PAIR_COLUMNS];
    struct item_lookup by_name, by_id;
    struct dictionary seen; /* the pairs, each with its line */
    size_t *lines, line_room;
};

#define REFUSE(reader, ...) FAIL_IN_ROW(&(reader)->sheet.row, (reader)->reading->error, __VA_ARGS__)

static bool lookup_make(struct item_lookup *lookup, const struct names *labels,
                        struct error *error) {
    return labels->count == 0 || (groups_make(&lookup->exactly, labels, GROUP_EXACTLY, error) &&
                                  groups_make(&lookup->alike, labels, GROUP_ALIKE, error));
}

static void lookup_free(struct item_lookup *lookup) {
    groups_free(&lookup->exactly);
    groups_free(&lookup->alike);
}

static struct item_list lookup_find(const struct item_lookup *lookup, const char *cell) {
    const struct groups *groups = &lookup->exactly;
    if (!groups->starts)
        return (struct item_list){0};
    uint32_t group = groups_find(groups, span_of(cell));
    if (group == NO_INDEX)
        group = groups_find(groups = &lookup->alike, span_of(cell));
    return group == NO_INDEX ? (struct item_list){0} : group_items(groups, group);
}

static struct item_list items_named(const struct pair_reader *reader, const char *cell) {
    struct item_list named = lookup_find(&reader->by_name, cell);
    return named.count > 0 ? named : lookup_find(&reader->by_id, cell);
}

/* The item with that number, or NO_INDEX. */
static uint32_t item_numbered(const struct input *input, const char *cell) {
    uint32_t item = peek_count(cell) - 1;
    return !*field_end(cell) && item < user_items(input) ? item : NO_INDEX;
}

static size_t value_column(const struct names *titles) {
    size_t rival;
    return find_title(titles, "value", SAME_ROLE, &rival);
}

/* As in 5k, -5% or #REF!. A title such as "2025 bonus" has a blank. */
static bool is_meant_as_number(const char *cell) {
    struct decimal number;
    return is_formula_error(cell) || (decimal_scan(cell, &number) && !*field_end(cell));
}

/* A row that names an item is a pair, even if its value is bad. */
static int judge_header(const struct rows *row, const void *reader) {
    size_t titles = 0, numbers = 0, items = 0;
    for (size_t column = 0; column < row->cells.count; column++) {
        const char *cell = row_cell(row, column);
        titles += *cell != '\0';
        numbers += is_numeral(cell);
        items += items_named(reader, cell).count;
    }
    if (titles < PAIR_COLUMNS || *row->place.at == '#')
        return 0;
    if (row->source->has_only_rows) /* a frame's titles may be 0, 1 and 2 */
        return row->place.line == 1 ? IS_HEADER : 0;
    bool has_value_title = value_column(&row->cells) != NO_COLUMN;
    bool is_like_pair = items > 0 || is_meant_as_number(row_cell(row, row_extent(row) - 1));
    return numbers == 0 && (!is_like_pair || has_value_title) ? IS_HEADER : numbers > 0;
}

/* The column after the first two cells that are filled, if both give items; or else NO_COLUMN. */
static size_t column_after_items(const struct pair_reader *reader, const struct names *cells) {
    const struct input *input = reader->reading->input;
    size_t column = 0, items = 0;
    for (; column < cells->count && items < 2; column++) {
        const char *cell = name_at(cells, column);
        if (*cell && (input->item_names.count ? items_named(reader, cell).count == 0
                                              : item_numbered(input, cell) == NO_INDEX))
            return NO_COLUMN;
        items += *cell != '\0';
    }
    return items == 2 ? column : NO_COLUMN;
}

/* The worse scores higher, so that a search finds it. */
enum { NO_PAIR, SOUND_PAIR, PAIR_WITH_NO_NUMBER };

static int judge_pair(const struct rows *row, const void *reader) {
    size_t value = column_after_items(reader, &row->cells);
    if (value == NO_COLUMN || value_column(&row->cells) != NO_COLUMN)
        return NO_PAIR;
    return is_numeral(row_cell(row, value)) ? SOUND_PAIR : PAIR_WITH_NO_NUMBER;
}

/* A bad pair, a note, or a pair parted at its blanks can pass for a header, and would be lost with
 * the rows above it. Sorting can put a header below pairs, but only its titles can show that. */
static void doubt_header(struct pair_reader *reader) {
    struct sheet *sheet = &reader->sheet;
    if (sheet->titles.count == 0 || sheet->source.has_only_rows)
        return;
    struct header_candidate pair = search_header(
        (struct header_search){&sheet->source, judge_pair, reader, first_place(&sheet->source, 1),
                               sheet->header.line, .tries_blanks = true, .cuts_long_lines = true});
    bool is_sorted = pair.score == SOUND_PAIR && pair.delimiter == sheet->row.delimiter &&
                     value_column(&sheet->titles) != NO_COLUMN &&
                     column_after_items(reader, &sheet->titles) == NO_COLUMN;
    if (pair.score > NO_PAIR && !is_sorted)
        sheet_forget_header(sheet, pair.delimiter);
}

/* Of three titled columns, the value's is the last unless a title says otherwise. Among more, the
 * items are in the two before it. */
static bool choose_columns(struct pair_reader *reader) {
    const struct sheet *sheet = &reader->sheet;
    size_t *columns = reader->columns, value = value_column(&sheet->titles), others = 0;
    for (size_t column = sheet->titles.count; value == NO_COLUMN && column-- > 0;)
        value = *name_at(&sheet->titles, column) ? column : NO_COLUMN;
    for (size_t column = 0; column < sheet->titles.count; column++) {
        if (column == value || !*name_at(&sheet->titles, column))
            continue;
        if (++others <= 2 || column < value) {
            columns[FIRST] = columns[SECOND];
            columns[SECOND] = column;
        }
    }
    columns[VALUE] = value;
    if (others == 2)
        return true;
    if (value_column(&sheet->titles) == NO_COLUMN || columns[SECOND] > value)
        return FAIL_AT(&sheet->source, sheet->header.at, reader->reading->error,
                       "among more than three columns, title one \"value\", and put the two items "
                       "just before it");
    warn_user(reader->reading->warnings,
              "%s: the pairs are in columns \"%.40s\" and \"%.40s\"; others are left out",
              sheet->source.name, name_at(&sheet->titles, columns[FIRST]),
              name_at(&sheet->titles, columns[SECOND]));
    return true;
}

static bool find_by_number(const struct pair_reader *reader, const char *cell, uint32_t *item) {
    const struct reading *reading = reader->reading;
    const size_t *rivals = reading->rival_columns;
    if ((*item = item_numbered(reading->input, cell)) == NO_INDEX)
        return REFUSE(reader, "\"%.40s\" is no item: they have no names, and go from 1 to %u%s",
                      cell, user_items(reading->input),
                      rivals ? "; if a column identifies them, give it as --name-column" : "");
    return !rivals || !rivals[*item] ||
           REFUSE(reader,
                  "\"%.40s\" could be item %u, or the item that has it in column %zu of %s; give "
                  "--name-column %zu, or --name-column none to count the items from 1",
                  cell, *item + 1, rivals[*item], reading->source->name, rivals[*item]);
}

static bool refuse_unknown(const struct pair_reader *reader, const char *cell) {
    const struct reading *reading = reader->reading;
    char hint[2 * NEAREST_SIZE];
    struct nearest nearest = nearest_among(&reading->input->item_names, cell);
    for (size_t item = 0; item < reading->item_ids.count; item++)
        nearest_offer(&nearest, name_at(&reading->item_ids, item));
    return REFUSE(reader, "\"%.40s\" is no item's name%s in %s%s", cell,
                  reading->item_ids.count ? " or identifier" : "", reading->source->name,
                  nearest_hint(&nearest, hint));
}

static bool find_item(const struct pair_reader *reader, const char *cell, uint32_t *item) {
    if (!*cell)
        return REFUSE(reader, "the pair lacks an item");
    if (reader->reading->input->item_names.count == 0)
        return find_by_number(reader, cell, item);
    struct item_list named = items_named(reader, cell), by_id = lookup_find(&reader->by_id, cell);
    if (named.count == 0)
        return refuse_unknown(reader, cell);
    if (named.count > 1)
        return REFUSE(reader, "\"%.40s\" could be item %u or item %u; give them different %s", cell,
                      named.at[0] + 1, named.at[1] + 1,
                      named.at == by_id.at ? "identifiers" : "names");
    *item = named.at[0];
    return by_id.count != 1 || by_id.at[0] == *item ||
           REFUSE(
               reader,
               "\"%.40s\" is the name of item %u and the identifier of item %u; say which column "
               "is meant with --name-column",
               cell, *item + 1, by_id.at[0] + 1);
}

/* A second listing may be meant to add to the first, to replace it, or to mirror it. */
static bool check_new(struct pair_reader *reader, uint32_t first, uint32_t second) {
    uint32_t key[] = {min_u32(first, second), max_u32(first, second)};
    uint32_t known = reader->seen.count, number = dictionary_add(&reader->seen, key, sizeof key);
    if (number == NO_INDEX || !GROW(reader->lines, reader->line_room, (size_t)number + 1))
        return out_of_memory(reader->reading->error);
    if (number < known)
        return REFUSE(reader, "this pair is also on line %zu; list each once, in either order",
                      reader->lines[number]);
    reader->lines[number] = reader->sheet.row.place.line;
    return first != second ||
           REFUSE(reader, "an item cannot pair with itself; add this to its own value");
}

/* A total, or the unit below the title. */
static bool is_remark(const struct pair_reader *reader) {
    const struct rows *row = &reader->sheet.row;
    const char *first = row_cell(row, reader->columns[FIRST]);
    if (reader->sheet.titles.count == 0 && row_extent(row) == 2) /* its empty cell was dropped */
        return summary_label(first) == SAYS_TOTAL && items_named(reader, first).count == 0 &&
               is_numeral(row_cell(row, 1));
    return !*row_cell(row, reader->columns[SECOND]) &&
           (*first ? summary_label(first) == SAYS_TOTAL
                   : is_unit(row_cell(row, reader->columns[VALUE])));
}

static bool read_pair(struct pair_reader *reader) {
    struct reading *reading = reader->reading;
    const struct rows *row = &reader->sheet.row;
    const char *value = row_cell(row, reader->columns[VALUE]);
    size_t width = max_u64(reader->sheet.titles.count, PAIR_COLUMNS);
    uint32_t first = 0, second = 0;
    char *kept;
    if (row_extent(row) > width || row->cells.count < PAIR_COLUMNS)
        return REFUSE(reader, "expected two items and a value, but the row has %zu cell%s",
                      row_extent(row), row_extent(row) == 1 ? "" : "s");
    if (!find_item(reader, row_cell(row, reader->columns[FIRST]), &first) ||
        !find_item(reader, row_cell(row, reader->columns[SECOND]), &second) ||
        !check_new(reader, first, second))
        return false;
    if (!decimal_parse(value, &(struct decimal){0}))
        return REFUSE(reader, "the value \"%.40s\" is not a number", value);
    if (!NEW_IN(&reading->arena, kept, strlen(value) + 1))
        return out_of_memory(reading->error);
    memcpy(kept, value, strlen(value) + 1);
    return add_pair(reading, (struct term){kept, first, false}, second, false);
}

static bool read_rows(struct pair_reader *reader) {
    struct reading *reading = reader->reading;
    struct sheet *sheet = &reader->sheet;
    struct mark_choice mark = {reading->options->pairs_mark, "--pairs-decimal-mark"};
    if (!*next_field(sheet->source.text))
        return FAIL_AT(&sheet->source, sheet->source.text, reading->error, "the file is empty");
    doubt_header(reader);
    if (sheet->titles.count > 0 && !choose_columns(reader))
        return false;
    const char *title = name_at(&sheet->titles, reader->columns[VALUE]);
    sheet_expect_numbers(sheet, reader->columns[VALUE], title ? title : "value");
    bool ok =
        sheet_decide_marks(sheet, mark, sheet->row.delimiter, reading->warnings, reading->error);
    for (enum row_status status; ok && (status = sheet_next(sheet, reading->error)) != ROWS_OVER;)
        ok = status == ROW_READ && source_goes_on(&sheet->source, reading->error) &&
             (is_remark(reader) || read_pair(reader));
    if (ok && reading->pairs.count == 0)
        warn_user(reading->warnings, "%s holds no pairs", sheet->source.name);
    return ok;
}

static bool check_suits(const struct reading *reading) {
    const char *obstacle = reading->input->model.objective_count > 1 ? "several objectives"
                           : knapsack_count(reading->input) > 1      ? "several knapsacks"
                           : reading->pairs.count > 0                ? "pair values of its own"
                                                                     : NULL;
    return !obstacle || FAIL(reading->error, ERROR_INPUT,
                             "--pairs cannot go with a model that has %s", obstacle);
}

bool read_pair_table(struct reading *reading) {
    const struct input_options *options = reading->options;
    struct pair_reader reader = {reading, .columns = {FIRST, SECOND, VALUE}};
    struct encoding encoding = {options->pairs_encoding, .option = "--pairs-encoding"};
    struct sheet_choice choice = {options->pairs_sheet, "--pairs-sheet",
                                  .warnings = reading->warnings, .table = options->pair_table,
                                  .cancelled = options->cancelled};
    if (!options->pairs)
        return true;
    bool ok = check_suits(reading) &&
              lookup_make(&reader.by_name, &reading->input->item_names, reading->error) &&
              lookup_make(&reader.by_id, &reading->item_ids, reading->error) &&
              sheet_open(&reader.sheet, options->pairs, encoding, choice, judge_header, &reader,
                         reading->error);
    if (ok) {
        ok = read_rows(&reader);
        sheet_close(&reader.sheet);
    }
    lookup_free(&reader.by_name);
    lookup_free(&reader.by_id);
    dictionary_free(&reader.seen);
    free(reader.lines);
    return ok;
}
