/* The layouts of one constraint, in which line breaks matter. docs/formats.md shows them. */
#include "io/format.h"
#include "io/number_walk.h"

#include <string.h>

enum { MOST_FIELDS = 4 };

static bool read_line(struct reading *reading, size_t fields, const char *what) {
    if (!*reading->at)
        return REFUSE_AT(reading, reading->last, "the file ends before %s", what);
    const char *line = reading->last = reading->at;
    size_t count = split_line(&reading->at, NULL, 0);
    return count == fields ||
           REFUSE_AT(reading, line, "expected %s, but found %zu field%s, starting \"%.*s\"", what,
                     count, count == 1 ? "" : "s", shown_length(line), line);
}

static bool take_count(struct reading *reading, const char *field) {
    return read_count(reading->source, field, "item count", MAX_ITEMS, &reading->items,
                      reading->error);
}

static bool take_capacity(struct reading *reading, const char *field) {
    reading->weights[0].capacity = field;
    return set_capacities(reading);
}

/* The first or the second of an item's two numbers. */
static bool add_number(struct reading *reading, bool second, const char *field) {
    return second == reading->weights_first ? add_value(reading, 0, field)
                                            : add_weight(reading, 0, field);
}

/* Lines of `fields` fields, of which the item's two numbers start at `first`. */
static bool read_items(struct reading *reading, size_t fields, size_t first, const char *what) {
    for (uint32_t item = 0; item < reading->items; item++) {
        if (!*reading->at)
            return REFUSE_AT(reading, reading->last,
                             "the file ends after %u of the %u items that its header promises",
                             item, reading->items);
        const char *line = reading->last = reading->at, *found[MOST_FIELDS];
        size_t count = split_line(&reading->at, found, MOST_FIELDS);
        if (count != fields)
            return REFUSE_AT(
                reading, line,
                "expected %s of item %u of %u, but found %zu field%s, starting \"%.*s\"", what,
                item + 1, reading->items, count, count == 1 ? "" : "s", shown_length(line), line);
        if (!add_number(reading, false, found[first]) ||
            !add_number(reading, true, found[first + 1]))
            return false;
    }
    return true;
}

static bool expect_end(const struct reading *reading) {
    return !*reading->at ||
           REFUSE_AT(reading, reading->at, "more lines than the %u items that the header promises",
                     reading->items);
}

/* Pisinger's instances are distributed with a known solution at the end. */
static bool read_pairs(struct reading *reading) {
    if (!read_items(reading, 2, 0, "the value and the weight"))
        return false;
    if (is_solution_line(reading->at, reading->items))
        split_line(&reading->at, NULL, 0);
    return expect_end(reading);
}

static bool parse_plain(struct reading *reading) {
    return read_line(reading, 2, "the item count and the capacity, with a blank between them") &&
           take_count(reading, reading->last) &&
           take_capacity(reading, field_after(reading->last)) && read_pairs(reading);
}

/* Two numbers, on one line or on two. */
static bool read_head(struct reading *reading, const char *what) {
    const char *first = reading->at, *rest = first;
    if (split_line(&rest, NULL, 0) != 1)
        return read_line(reading, 2, what);
    reading->at = rest;
    bool ok = read_line(reading, 1, what);
    reading->last = first;
    return ok;
}

static bool parse_capacity_first(struct reading *reading) {
    return read_head(reading, "the capacity and the item count") &&
           take_capacity(reading, reading->last) &&
           take_count(reading, field_after(reading->last)) && read_pairs(reading);
}

static bool read_row(struct reading *reading, bool second) {
    const char *at = reading->at;
    const char *what = second == reading->weights_first ? "a value for each item, on one line"
                                                        : "a weight for each item, on one line";
    bool ok = reading->items == 0 || read_line(reading, reading->items, what);
    for (uint32_t item = 0; ok && item < reading->items; item++, at = skip_blanks(field_end(at)))
        ok = add_number(reading, second, at);
    return ok;
}

static bool parse_two_rows(struct reading *reading) {
    return read_head(reading, "the item count and the capacity") &&
           take_count(reading, reading->last) &&
           take_capacity(reading, field_after(reading->last)) && read_row(reading, false) &&
           read_row(reading, true) && expect_end(reading);
}

static bool parse_jooken(struct reading *reading) {
    return read_line(reading, 1, "the item count") && take_count(reading, reading->last) &&
           read_items(reading, 3, 1, "the number, value and weight") &&
           read_line(reading, 1, "the capacity, after the last item") &&
           take_capacity(reading, reading->last) && expect_end(reading);
}

static bool parse_kplib(struct reading *reading) {
    return read_line(reading, 1, "the item count") && take_count(reading, reading->last) &&
           read_line(reading, 1, "the capacity") && take_capacity(reading, reading->last) &&
           read_items(reading, 2, 0, "the value and the weight") && expect_end(reading);
}

static bool is_labelled(const char *line, const char *label) {
    return strncmp(line, label, strlen(label)) == 0 && blank_length(line + strlen(label));
}

static bool read_labelled(struct reading *reading, const char *label, const char *what) {
    return read_line(reading, 2, what) && (is_labelled(reading->last, label) ||
                                           REFUSE_AT(reading, reading->last, "expected %s", what));
}

/* Counts Pisinger's blocks by their "n" lines, and moves to the chosen one's. */
static bool find_block(struct reading *reading) {
    uint32_t count = 0, wanted = max_u32(reading->options->index, 1);
    for (const char *at = reading->at; *at; split_line(&at, NULL, 0))
        if (is_labelled(at, "n") && ++count == wanted)
            reading->at = at;
    return choose_instance(reading, max_u32(count, 1));
}

static bool parse_pisinger(struct reading *reading) {
    /* Delimiters and quotes become blanks, so an empty cell leaves its line a field short. */
    for (char *at = reading->source->text; (at = strpbrk(at, ",;\"")) != NULL;)
        *at = ' ';
    reading->at = next_field(reading->at);
    if (!find_block(reading) || !read_labelled(reading, "n", "\"n ITEMS\"") ||
        !take_count(reading, field_after(reading->last)) ||
        !read_labelled(reading, "c", "\"c CAPACITY\"") ||
        !take_capacity(reading, field_after(reading->last)))
        return false;
    while (is_labelled(reading->at, "z") || is_labelled(reading->at, "time"))
        split_line(&reading->at, NULL, 0);
    return read_items(reading, 4, 1, "the number, value, weight and 0 or 1") &&
           (*reading->at < '0' || *reading->at > '9' || expect_end(reading));
}

static enum fit fit_lines(const struct format *format, const struct source *source,
                          const struct survey *survey) {
    const char *at = next_field(source->text);
    size_t items = peek_count(at), first = survey->first_lines[0], second = survey->first_lines[1];
    if (format == &pisinger_format) {
        at += strcspn(at, "\r\n");
        at += strspn(at, "\r\n\t ,;\"");
        return is_labelled(at, "n") && *skip_blanks(at + 1) != '=' ? FIT_EXACTLY : FIT_NONE;
    }
    bool resembles, exactly;
    if (format == &plain_format) {
        resembles = first == 2 && (second == 2 || survey->lines == 1);
        exactly = items <= 1 && survey->lines <= items + 2 && survey->fields <= 2 + 3 * items;
    } else if (format == &jooken_format) {
        /* OR-Library's files start with the same shape, but not with item numbers in a column. */
        split_line(&at, NULL, 0);
        uint32_t number = peek_count(at);
        split_line(&at, NULL, 0);
        exactly = survey->lines == items + 2 && survey->fields == 3 * items + 2;
        resembles = first == 1 && second == 3 &&
                    (exactly || (survey->first_lines[2] == 3 && peek_count(at) == number + 1));
    } else {
        exactly = survey->lines == items + 2 && survey->fields == 2 * items + 2;
        resembles = first == 1 && second == 1 && (exactly || survey->first_lines[2] == 2);
    }
    return !resembles ? FIT_NONE : exactly ? FIT_EXACTLY : FIT_RESEMBLES;
}

const struct format plain_format = {"plain", fit_lines, parse_plain, .takes_order = true};
const struct format jooken_format = {"jooken", fit_lines, .read = parse_jooken};
const struct format kplib_format = {"kplib", fit_lines, parse_kplib, .takes_order = true};
const struct format pisinger_format = {"pisinger", fit_lines, .read = parse_pisinger};
/* These are read only by name, as a plain file with a mistake could pass for them. */
const struct format capacity_first_format = {"capacity-first", .read = parse_capacity_first,
                                             .takes_order = true};
const struct format two_rows_format = {"two-rows", .read = parse_two_rows, .takes_order = true};
