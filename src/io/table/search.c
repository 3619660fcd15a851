#include "io/table/search.h"

#include "io/table/numeral.h"

#include <string.h>
#include <strings.h>

/* Excel's way to declare the delimiter, which a spreadsheet may have quoted in turn. */
static char declared_delimiter(const char *text) {
    text += *text == '"';
    if (strncasecmp(text, "sep=", 4) != 0 || ends_line(text[4]) || (unsigned char)text[4] >= 0x80)
        return '\0';
    return text[4];
}

/* Prose has blanks too, so a header between blanks needs a row with numbers soon after it, with as
 * many cells. */
static bool columns_follow(const struct rows *header) {
    enum { SEARCHED_ROWS = 4 };
    struct rows rows;
    struct error ignored;
    bool has_number = false;
    rows_open(&rows, header->source, header->next, ' ');
    for (int i = 0; i < SEARCHED_ROWS && !has_number && rows_next(&rows, &ignored) == ROW_READ; i++)
        for (size_t column = 0; column < rows.cells.count; column++)
            has_number |= is_numeral(row_cell(&rows, column));
    bool as_wide = has_number && rows.cells.count == header->cells.count;
    rows_close(&rows);
    return as_wide;
}

/* Tells a header from a title that happens to list the same words. */
static bool rows_follow(const struct rows *rows) {
    const char *line = next_field(rows->next.at);
    if (rows->delimiter == ' ')
        return !*line || columns_follow(rows);
    return !*line || memchr(line, rows->delimiter, strcspn(line, "\r\n"));
}

static void search_with(const struct header_search *search, char delimiter,
                        struct header_candidate *best) {
    struct rows rows;
    struct error ignored;
    rows_open(&rows, search->source, search->from, delimiter);
    rows.cuts_long_lines = search->cuts_long_lines;
    while (rows.next.line <= min_u64(search->last_line, search->from.line + SEARCHED_LINES) &&
           rows.next.at - search->from.at < SEARCHED_BYTES &&
           (best->score < IS_CONFIRMED_HEADER || rows.next.line < best->place.line)) {
        enum row_status status = rows_next(&rows, &ignored);
        if (status == ROWS_OVER)
            break;
        if (delimiter == ' ' && *rows.place.at == '#' && blank_length(rows.place.at + 1) &&
            !rows_follow(&rows)) { /* numpy and gnuplot write the header as a comment */
            rows.next = (struct place){rows.place.at + 1, rows.place.line};
            continue;
        }
        int score = status == ROW_READ ? search->judge(&rows, search->context) : NOT_A_ROW;
        if (score < IS_HEADER && row_extent(&rows) < 2)
            continue;
        if (score == IS_HEADER && rows_follow(&rows))
            score = IS_CONFIRMED_HEADER;
        if (score > best->score || (score == best->score && rows.place.line < best->place.line))
            *best = (struct header_candidate){score, delimiter, rows.place};
        if (score >= (delimiter == ' ' ? IS_CONFIRMED_HEADER : IS_HEADER))
            break; /* a later header would lose the rows between the two */
    }
    rows_close(&rows);
}

struct place first_place(const struct source *source, size_t line) {
    struct place from = {source->text, 1};
    while (*from.at && from.line < max_u64(line, declared_delimiter(source->text) ? 2 : 1))
        from = next_line(from);
    return from;
}

struct header_candidate search_header(struct header_search search) {
    if (search.source->is_sheet)
        search.delimiter = '\t';
    const char known[] = {
        (char)(search.delimiter ? search.delimiter : declared_delimiter(search.source->text)),
        '\0'};
    struct header_candidate best = {NOT_A_ROW, search.source->is_sheet ? '\t' : ',', search.from},
                            by_blanks = best;
    for (const char *tried = *known ? known : TABLE_DELIMITERS; *tried; tried++)
        search_with(&search, *tried, &best);
    if (*known || !search.tries_blanks || best.score >= IS_HEADER)
        return best;
    search_with(&search, ' ', &by_blanks);
    return by_blanks.score == IS_CONFIRMED_HEADER ||
                   (best.score < 1 && by_blanks.score > best.score)
               ? by_blanks
               : best;
}
