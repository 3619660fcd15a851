#include "io/table/sheet.h"

#include "io/load.h"
#include "io/table/titles.h"

#include <string.h>

/* How many numbers the first rows have in their first two cells, where the second is one. */
static size_t count_parted_numbers(const struct source *source, char delimiter) {
    enum { SAMPLED_LINES = 200 };
    struct rows row;
    struct error ignored;
    size_t count = 0;
    rows_open(&row, source, first_place(source, 1), delimiter);
    row.drops_empty_cells = row.cuts_long_lines = true;
    while (row.next.line <= SAMPLED_LINES && rows_next(&row, &ignored) != ROWS_OVER)
        if (*row.place.at != '#' && is_numeral(row_cell(&row, 1)))
            count += 1 + (size_t)is_numeral(row_cell(&row, 0));
    rows_close(&row);
    return count;
}

static char likeliest_delimiter(const struct source *source, char best) {
    size_t most = 0;
    for (const char *tried = TABLE_DELIMITERS " "; *tried; tried++) {
        size_t count = count_parted_numbers(source, *tried);
        if (count > most)
            most = count, best = *tried;
    }
    return best;
}

static struct header_candidate search_source(const struct source *source,
                                             const struct header_search *wanted) {
    return search_header((struct header_search){source, wanted->judge, wanted->context,
                                                first_place(source, 1), SIZE_MAX,
                                                .tries_blanks = true, .cuts_long_lines = true});
}

static bool has_header(const struct source *first_rows, const void *wanted) {
    return search_source(first_rows, wanted).score >= IS_HEADER;
}

bool sheet_open(struct sheet *sheet, const char *path, struct encoding encoding,
                struct sheet_choice choice, header_judge *judge, const void *context,
                struct error *error) {
    *sheet = (struct sheet){0};
    struct source *source = &sheet->source;
    struct header_search wanted = {.judge = judge, .context = context};
    choice.could_be_table = has_header;
    choice.context = &wanted;
    if (!source_load_table(source, path, encoding, &choice, error))
        return false;
    struct header_candidate found = search_source(source, &wanted);
    bool titled = found.score >= (found.delimiter == ' ' ? IS_CONFIRMED_HEADER : IS_HEADER);
    if (!titled && !source->is_sheet && (found.score < 1 || found.delimiter == ' '))
        found.delimiter = likeliest_delimiter(source, found.delimiter);
    rows_open(&sheet->row, source, found.place, found.delimiter);
    sheet->row.cuts_long_lines = true;
    sheet->row.drops_empty_cells |= !titled;
    if (titled && rows_next(&sheet->row, &(struct error){0}) == ROW_READ) {
        sheet->header = found.place;
        sheet->titles = sheet->row.cells;
        sheet->row.cells = (struct names){0};
    }
    sheet_rewind(sheet);
    return true;
}

void sheet_close(struct sheet *sheet) {
    rows_close(&sheet->row);
    names_free(&sheet->titles);
    source_free(&sheet->source);
}

void sheet_forget_header(struct sheet *sheet, char delimiter) {
    rows_close(&sheet->row);
    names_free(&sheet->titles);
    sheet->header = (struct place){0};
    rows_open(&sheet->row, &sheet->source, first_place(&sheet->source, 1), delimiter);
    sheet->row.cuts_long_lines = sheet->row.drops_empty_cells = true;
}

void sheet_rewind(struct sheet *sheet) {
    sheet->row.next = first_place(sheet->row.source, 1);
}

size_t sheet_column(const struct names *titles, const char *title) {
    size_t rival;
    return find_title(titles, title, SAME_LETTERS, &rival);
}

void sheet_expect_numbers(struct sheet *sheet, size_t column, const char *title) {
    for (uint32_t i = 0; i < sheet->numeric_count; i++)
        if (sheet->numeric[i] == column)
            return;
    sheet->marks[sheet->numeric_count].title = title;
    sheet->numeric[sheet->numeric_count++] = column;
}

/* Sorting can leave rows above the header. Unlike a title, they are as wide as it. */
static bool holds_data(const struct sheet *sheet) {
    const struct rows *row = &sheet->row;
    if (row->place.line <= sheet->header.line &&
        (row->place.line == sheet->header.line || row_extent(row) != sheet->titles.count ||
         !row_has_numbers(row, sheet->numeric, 1)))
        return false;
    return !row_is_decoration(row) && !row_repeats(row, &sheet->titles) &&
           !row_is_comment(row, sheet->numeric, sheet->numeric_count);
}

static void make_numbers_plain(struct sheet *sheet) {
    struct names *cells = &sheet->row.cells;
    struct numeral numeral;
    for (uint32_t i = 0; i < sheet->numeric_count; i++)
        if (sheet->marks[i].mark &&
            numeral_parse(row_numeral(&sheet->row, sheet->numeric[i]), &numeral))
            *numeral_write(&numeral, sheet->marks[i].mark,
                           cells->text + cells->starts[sheet->numeric[i]]) = '\0';
}

enum row_status sheet_next(struct sheet *sheet, struct error *error) {
    const struct place *place = &sheet->row.place;
    for (;;) {
        enum row_status status = rows_next(&sheet->row, error);
        bool is_prose = place->line < sheet->header.line || strncmp(place->at, "# ", 2) == 0;
        if (status == ROWS_OVER || (status == ROW_BAD && (!is_prose || error->kind == ERROR_RUN)))
            return status;
        if (status == ROW_READ && holds_data(sheet)) {
            for (uint32_t i = 0; i < sheet->numeric_count; i++)
                if (!row_check_calculated(&sheet->row, sheet->numeric[i], sheet->marks[i].title,
                                          error))
                    return ROW_BAD;
            make_numbers_plain(sheet);
            return status;
        }
    }
}

bool sheet_decide_marks(struct sheet *sheet, struct mark_choice choice, char delimiter,
                        const struct warnings *warnings, struct error *error) {
    while (sheet_next(sheet, error) != ROWS_OVER) {
        for (uint32_t i = 0; i < sheet->numeric_count; i++) {
            const char *cell = row_numeral(&sheet->row, sheet->numeric[i]);
            struct numeral numeral;
            if (numeral_parse(cell, &numeral) &&
                !marks_observe(&sheet->marks[i], &numeral, cell, &sheet->row, error))
                return false;
        }
    }
    sheet_rewind(sheet);
    return marks_decide(sheet->marks, sheet->numeric_count, choice, delimiter, sheet->row.source,
                        warnings, error);
}
