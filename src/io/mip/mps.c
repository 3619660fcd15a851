/* The MPS format, fixed and free. docs/formats.md says what is done where solvers differ. */
#include "io/format.h"
#include "io/mip/draft_input.h"
#include "io/mip/mps_bounds.h"
#include "io/written_pairs.h"

static bool read_sense(struct mps_reader *reader, struct text_span word) {
    bool maximised = word_is(word, "max") || word_is(word, "maximize") || word_is(word, "maximise");
    reader->draft.minimised = !maximised;
    return maximised || word_is(word, "min") || word_is(word, "minimize") ||
           word_is(word, "minimise") || mps_refuse_fields(reader, "MAX or MIN");
}

/* PuLP gives the sense in a comment alone. */
static bool is_commented_as_maximum(const struct source *source) {
    static const char comment[] = "*sense:max";
    for (const char *at = next_field(source->text); *at == '*'; split_line(&at, NULL, 0))
        if (after_spelling(at, comment, strlen(comment)))
            return true;
    return false;
}

static bool read_row(struct mps_reader *reader) {
    struct mps_rows *rows = &reader->rows;
    struct text_span type = reader->line.fields[0], name = reader->line.fields[1];
    if (reader->line.count == MPS_FIELDS && word_is(type, "n"))
        return MPS_REFUSE(reader, "the model has several objectives; keep one");
    if (reader->line.count != 2 || type.length != 1 || !strchr("NLGEnlge", *type.at))
        return mps_refuse_fields(reader, "N, L, G or E, and a row's name");
    uint32_t known = rows->names.count, row = dictionary_add(&rows->names, name.at, name.length);
    if (row == NO_INDEX || !GROW(rows->at, rows->room, (size_t)row + 1))
        return out_of_memory(reader->draft.reading->error);
    if (row < known)
        return MPS_REFUSE(reader, "two rows are named \"%.*s\"", SHOWN(name));
    rows->at[row] = (struct mps_row){name, .type = (char)(*type.at | ' ')};
    return true;
}

static bool is_marker(const struct mps_line *line, size_t field) {
    return line->count > field + 1 && word_is(line->fields[field], "'marker'");
}

static bool read_marker(struct mps_reader *reader) {
    struct text_span kind = reader->line.fields[min_u64(reader->line.count, MPS_FIELDS) - 1];
    if (word_is(kind, "'sosorg'"))
        return refuse_nonlinear(&reader->draft, kind.at, "SOS constraints");
    reader->in_integers = word_is(kind, "'intorg'");
    return reader->in_integers || word_is(kind, "'intend'") ||
           mps_refuse_fields(reader, "'INTORG' or 'INTEND' after 'MARKER'");
}

static bool begin_column(struct mps_reader *reader, struct text_span name) {
    struct mip_draft *draft = &reader->draft;
    uint32_t known = draft->names.count, item = draft_variable(draft, name);
    if (item == NO_INDEX)
        return false;
    if (item < known)
        return MPS_REFUSE(reader, "the column \"%.*s\" came before; keep its lines together",
                          SHOWN(name));
    reader->column = name;
    if (reader->in_integers)
        mps_mark_integer(&draft->variables[item]);
    return true;
}

/* Checks a row's name and the number after it, and gives the row or NO_INDEX. */
static uint32_t read_pair(const struct mps_reader *reader, const struct text_span *pair,
                          bool is_limit) {
    uint32_t row = mps_find_row(reader, pair[0]);
    bool ok = (row != NO_INDEX || MPS_REFUSE(reader, "no row is named \"%.*s\"", SHOWN(pair[0]))) &&
              mps_check_number(reader, pair[1], is_limit);
    return ok ? row : NO_INDEX;
}

static bool read_entries(struct mps_reader *reader) {
    const struct mps_line *line = &reader->line;
    struct mps_rows *rows = &reader->rows;
    if (is_marker(line, 1) || is_marker(line, 2))
        return read_marker(reader);
    if (line->count != 3 && line->count != 5)
        return mps_refuse_fields(reader, "a column's name, and one or two rows with a number each");
    if (!same_words(line->fields[0], reader->column) && !begin_column(reader, line->fields[0]))
        return false;
    if (!GROW(rows->entries, rows->entry_room, rows->entry_count + 2))
        return out_of_memory(reader->draft.reading->error);
    for (size_t field = 1; field < line->count; field += 2) {
        uint32_t row = read_pair(reader, &line->fields[field], false);
        if (row == NO_INDEX)
            return false;
        rows->entries[rows->entry_count++] =
            (struct mps_entry){line->fields[field + 1].at, reader->draft.names.count - 1, row};
    }
    return true;
}

static bool read_limits(struct mps_reader *reader) {
    const struct mps_line *line = &reader->line;
    if (line->count < 2 || line->count > 5)
        return mps_refuse_fields(reader, "a set's name, and one or two rows with a number each");
    bool names_set = line->count % 2, is_range = reader->heading->section == MPS_RANGES;
    if (names_set && !mps_is_first_set(reader, line->fields[0]))
        return true;
    for (size_t field = names_set; field < line->count; field += 2) {
        uint32_t number = read_pair(reader, &line->fields[field], true);
        if (number == NO_INDEX)
            return false;
        struct mps_row *row = &reader->rows.at[number];
        const char **limit = is_range ? &row->range : &row->rhs;
        if (*limit)
            return MPS_REFUSE(reader, "the row \"%.*s\" has a second %s", SHOWN(row->name),
                              is_range ? "range" : "right-hand side");
        *limit = line->fields[field + 1].at;
        if (row->type == 'n' && !mps_check_number(reader, line->fields[field + 1], false))
            return false;
    }
    return true;
}

/* The objective has half of x'Qx, so an entry that stands for its mirror image too counts whole. */
static bool read_product(struct mps_reader *reader) {
    const struct text_span *fields = reader->line.fields;
    uint32_t items[2];
    if (reader->line.count != 3)
        return mps_refuse_fields(reader, "the names of two columns, and a number");
    for (size_t i = 0; i < COUNT_OF(items); i++)
        if ((items[i] = mps_find_column(reader, fields[i])) == NO_INDEX)
            return MPS_REFUSE(reader, "no column is named \"%.*s\"", SHOWN(fields[i]));
    bool halved = reader->heading->section == MPS_MATRIX || items[0] == items[1];
    return mps_check_number(reader, fields[2], false) &&
           add_pair(reader->draft.reading, (struct term){fields[2].at, items[0], false}, items[1],
                    halved);
}

static bool is_known(const struct mps_reader *reader, struct text_span name) {
    return mps_find_row(reader, name) != NO_INDEX || mps_find_column(reader, name) != NO_INDEX;
}

/* A comment may follow a dollar sign. And names may have blanks in the fixed format, but a free
 * line can keep to its columns by chance, so those count only if they give a name that is known. */
static void settle_fields(struct mps_reader *reader) {
    struct mps_line *line = &reader->line, fixed;
    for (size_t field = 2; field < min_u64(line->count, MPS_FIELDS); field++) {
        if (*line->fields[field].at == '$' && !is_known(reader, line->fields[field])) {
            line->count = field;
            return;
        }
    }
    if (!mps_split_fixed(line, &fixed) || fixed.count < 2)
        return;
    bool has_number = fixed.count > 2 && reader->heading->section != MPS_BOUNDS;
    if (reader->heading->section == MPS_ROWS
            ? fixed.count == 2
            : is_known(reader, fixed.fields[fixed.count - 2]) ||
                  (!has_number && is_known(reader, fixed.fields[fixed.count - 1])))
        *line = fixed;
}

static bool read_data(struct mps_reader *reader) {
    const struct mps_line *line = &reader->line;
    enum mps_section section = reader->heading ? reader->heading->section : MPS_NO_SECTION;
    if (section >= MPS_ROWS && section < MPS_BOUNDS && line->start >= reader->expected_end)
        reader->expected_end = expect_names(&reader->draft.names, &reader->rows.names, line->start);
    if (section >= MPS_ROWS)
        settle_fields(reader);
    if (section >= MPS_ROWS && line->count == 1 && line->fields[0].at == line->start)
        return MPS_REFUSE(reader, "the section \"%.*s\" is unknown", SHOWN(line->fields[0]));
    switch (section) {
    case MPS_SENSE:
        return read_sense(reader, line->fields[0]);
    case MPS_OBJECTIVE_NAME:
        reader->rows.objective_name = line->fields[0];
        return true;
    case MPS_ROWS:
        return read_row(reader);
    case MPS_COLUMNS:
        return read_entries(reader);
    case MPS_RHS:
    case MPS_RANGES:
        return read_limits(reader);
    case MPS_BOUNDS:
        return mps_read_bound(reader);
    case MPS_TRIANGLE:
    case MPS_MATRIX:
        return read_product(reader);
    case MPS_NONLINEAR:
        return refuse_nonlinear(&reader->draft, line->start, reader->heading->part);
    default:
        return word_is(line->fields[0], "name") || mps_refuse_fields(reader, "ROWS");
    }
}

static bool begin_section(struct mps_reader *reader, const struct mps_keyword *heading) {
    struct mps_line *line = &reader->line;
    reader->heading = heading;
    reader->set = (struct text_span){0};
    if (line->count == 1 ||
        (heading->section != MPS_SENSE && heading->section != MPS_OBJECTIVE_NAME))
        return true;
    line->fields[0] = line->fields[1];
    return read_data(reader);
}

static bool read_sections(struct mps_reader *reader) {
    const struct reading *reading = reader->draft.reading;
    for (const char *last = reader->line.end;; last = reader->line.start) {
        if (!mps_next_line(&reader->line))
            return REFUSE_AT(reading, last, "the file ends where ENDATA is expected");
        const struct mps_keyword *heading = mps_heading(&reader->line);
        if (heading && heading->section == MPS_END)
            break;
        if (!(heading ? begin_section(reader, heading) : read_data(reader)) ||
            !source_goes_on(reading->source, reading->error))
            return false;
    }
    /* Some programs put quadratic terms there, under a second NAME. */
    return !mps_next_line(&reader->line) || mps_refuse_fields(reader, "nothing after ENDATA");
}

static bool read_mps(struct reading *reading) {
    struct mps_reader reader = {.draft.reading = reading,
                                .line.end = reading->source->text,
                                .expected_end = reading->source->text};
    reader.draft.minimised = !is_commented_as_maximum(reading->source);
    bool ok = read_sections(&reader) && mps_rows_to_draft(&reader.rows, &reader.draft);
    mps_rows_free(&reader.rows);
    if (ok)
        mps_free_negative_columns(&reader.draft);
    ok = ok && draft_to_input(&reader.draft);
    draft_free(&reader.draft);
    return ok;
}

/* ROWS comes after a name, a sense and an objective's name at most, and a row's type after it. */
bool is_mps(const struct source *source) {
    enum { MOST_OPENING_LINES = 6 };
    struct mps_line line = {.end = source->text};
    for (int seen = 0; seen < MOST_OPENING_LINES && mps_next_line(&line); seen++) {
        const struct mps_keyword *heading = mps_heading(&line);
        if (!heading && seen == 0 && !word_is(line.fields[0], "name"))
            break;
        if (heading && heading->section == MPS_ROWS)
            return mps_next_line(&line) && (line.fields[0].length == 1 || mps_heading(&line));
    }
    return false;
}

const struct format mps_format = {"mps", .read = read_mps, .has_rules = true};
