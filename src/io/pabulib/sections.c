#include "io/pabulib/sections.h"

#include "core/arrays.h"
#include "io/table/search.h"

#include <strings.h>

enum { MAX_META_ROWS = 1000 };

static const char *const SECTION_TITLES[SECTION_COUNT] = {"META", "PROJECTS", "VOTES"};

/* What a spreadsheet may save around a line's only cell. */
static const char PADDING[] = " \t;,\"";

static bool is_title(const char *line, enum section_kind kind) {
    size_t length = strlen(SECTION_TITLES[kind]);
    line += strspn(line, PADDING);
    return strncasecmp(line, SECTION_TITLES[kind], length) == 0 &&
           ends_line(line[length + strspn(line + length, PADDING)]);
}

static struct place skip_empty_lines(struct place place) {
    while (*place.at && ends_line(place.at[strspn(place.at, PADDING)]))
        place = next_line(place);
    return place;
}

bool opens_with_meta(const struct source *source) {
    return is_title(skip_empty_lines(first_place(source, 1)).at, SECTION_META);
}

static bool find_sections(struct election_file *file, struct error *error) {
    struct section *open = NULL;
    for (struct place place = first_place(file->source, 1); *place.at; place = next_line(place)) {
        for (enum section_kind kind = 0; kind < SECTION_COUNT; kind++) {
            if (!is_title(place.at, kind))
                continue;
            if (file->sections[kind].header.at)
                return FAIL_AT(file->source, place.at, error,
                               "%s comes a second time; a file holds one election",
                               SECTION_TITLES[kind]);
            if (open)
                open->last_line = place.line - 1;
            open = &file->sections[kind];
            *open = (struct section){skip_empty_lines(next_line(place)), SIZE_MAX};
        }
    }
    for (enum section_kind kind = 0; kind < SECTION_VOTES; kind++)
        if (!file->sections[kind].header.at)
            return FAIL(error, ERROR_INPUT, "%s: the file has no section %s", file->source->name,
                        SECTION_TITLES[kind]);
    return true;
}

enum row_status section_next(const struct election_file *file, enum section_kind kind,
                             struct rows *rows, struct error *error) {
    while (rows->next.line <= file->sections[kind].last_line) {
        enum row_status status = rows_next(rows, error);
        if (status != ROW_READ || row_extent(rows) > 0)
            return status;
    }
    return ROWS_OVER;
}

bool section_open(const struct election_file *file, enum section_kind kind, struct rows *rows,
                  struct error *error) {
    rows_open(rows, file->source, file->sections[kind].header, file->delimiter);
    enum row_status status = section_next(file, kind, rows, error);
    return status == ROW_READ ||
           (status == ROWS_OVER &&
            FAIL_IN_ROW(rows, error, "the section %s is empty", SECTION_TITLES[kind]));
}

size_t meta_entry(const struct election_file *file, const char *key) {
    for (size_t entry = 0; entry < file->keys.count; entry++)
        if (strcasecmp(name_at(&file->keys, entry), key) == 0)
            return entry;
    return NO_COLUMN;
}

static bool add_entry(struct election_file *file, const struct rows *row, struct error *error) {
    const char *key = row_cell(row, 0), *value = row_cell(row, 1);
    size_t count = file->keys.count, earlier = meta_entry(file, key);
    if (count == MAX_META_ROWS)
        return FAIL_IN_ROW(row, error, "META is over the limit of %d rows", MAX_META_ROWS);
    if (strncasecmp(key, "budget", strlen("budget")) == 0 && row_extent(row) > 2)
        return FAIL_IN_ROW(row, error, "\"%.40s\" has more than one cell; put its value in quotes",
                           key);
    if (strncasecmp(key, "budget", strlen("budget")) == 0 && earlier != NO_COLUMN &&
        strcmp(name_at(&file->values, earlier), value) != 0)
        return FAIL_IN_ROW(row, error, "\"%.40s\" is given twice", key);
    if (!GROW(file->rows, file->row_room, count + 1))
        return out_of_memory(error);
    file->rows[count] = row->place.at;
    return names_add(&file->keys, key, strlen(key), error) &&
           names_add(&file->values, value, strlen(value), error);
}

/* Its header, key;value, is kept as one more entry, so that a file may do without it. */
static bool read_meta(struct election_file *file, struct error *error) {
    const char *header = file->sections[SECTION_META].header.at;
    file->delimiter = header[strcspn(header, ";,\t|\r\n")];
    if (ends_line(file->delimiter))
        return FAIL_AT(file->source, header, error, "META needs the header key;value");
    struct rows rows;
    enum row_status status = section_open(file, SECTION_META, &rows, error) ? ROW_READ : ROW_BAD;
    while (status == ROW_READ && add_entry(file, &rows, error))
        status = section_next(file, SECTION_META, &rows, error);
    rows_close(&rows);
    return status == ROWS_OVER;
}

bool election_open(struct election_file *file, const struct source *source, struct error *error) {
    *file = (struct election_file){.source = source};
    return find_sections(file, error) && read_meta(file, error);
}

void election_close(struct election_file *file) {
    names_free(&file->keys);
    names_free(&file->values);
    free((void *)file->rows);
}
