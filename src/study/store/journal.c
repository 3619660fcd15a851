#include "study/store/journal.h"

#include "core/clock.h"
#include "io/output.h"
#include "study/store/csv_row.h"
#include "study/store/sheet.h"

#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { LARGEST_JOURNAL = 1 << 30, MOST_FIELDS = 24, LONGEST_HEADER = 1024 };

/* Each row reaches the system at once, which a kill cannot undo, and the disk this often. */
static const double SYNC_SECONDS = 5;

/* Both tables start with the setting, which gives the scale of the value. A run ends with a name,
 * so a row that was cut short can never pass for a whole one. */
static const struct field run_fields[] = {
    {FIELD(run, setting), FIELD_INDEX, .required = true},
    {FIELD(run, repeat), FIELD_INDEX, .required = true},
    {FIELD(run, iterations), FIELD_LARGE, .required = true},
    {FIELD(run, value), FIELD_VALUE, .required = true},
    {FIELD(run, seconds), FIELD_REAL, .required = true},
    {FIELD(run, prepare_seconds), .type = FIELD_REAL},
    {FIELD(run, search_seconds), .type = FIELD_REAL},
    {FIELD(run, best_seconds), .type = FIELD_REAL},
    {FIELD(run, best_iteration), .type = FIELD_ITERATION},
    {FIELD(run, nodes), .type = FIELD_COUNT},
    {FIELD(run, cores), .type = FIELD_COUNT},
    {FIELD(run, oversubscribed), .type = FIELD_FLAG},
    {FIELD(run, reports), .type = FIELD_LARGE},
    {FIELD(run, master_seconds), .type = FIELD_REAL},
    {FIELD(run, range_iterations), .type = FIELD_REAL},
    {FIELD(run, range_seconds), .type = FIELD_REAL},
    {FIELD(run, checkpoint_seconds), .type = FIELD_REAL},
    {FIELD(run, overhead_seconds), .type = FIELD_REAL},
    {"order", offsetof(struct run, number), .type = FIELD_COUNT},
    {FIELD(run, stop), FIELD_CHOICE, true, stop_names},
    {0},
};

static const struct field improvement_fields[] = {
    {FIELD(improvement, setting), FIELD_INDEX, .required = true},
    {FIELD(improvement, repeat), FIELD_INDEX, .required = true},
    {FIELD(improvement, seconds), FIELD_REAL, .required = true},
    {FIELD(improvement, iteration), .type = FIELD_ITERATION},
    {FIELD(improvement, value), FIELD_VALUE, .required = true},
    {0},
};

static void put_fields(struct csv_row *row, const struct field *fields, const void *record,
                       uint32_t places) {
    for (const struct field *field = fields; field->name; field++)
        put_field(row, field, record, places);
    end_csv_row(row);
}

static void put_run(struct csv_row *row, const struct study *study, const struct run *run) {
    put_setting(row, study, &study->settings[run->setting]);
    put_count(row, "seed", study->protocol.seed + run->repeat);
    put_fields(row, run_fields, run, subject_of(study, run->setting)->places);
}

static void put_improvements(FILE *file, const struct study *study, size_t first) {
    for (size_t i = first; i < study->improvement_count; i++)
        put_fields(&(struct csv_row){.file = file}, improvement_fields, &study->improvements[i],
                   subject_of(study, study->improvements[i].setting)->places);
}

static void write_runs(FILE *file, const void *content) {
    const struct study *study = content;
    struct csv_row row = {file, .header = true};
    put_run(&row, study, &(struct run){0});
    for (size_t i = 0; study->runs_done > 0 && i < study_size(study); i++)
        if (study->runs[i].done)
            put_run(&row, study, &study->runs[i]);
}

static void write_improvements(FILE *file, const void *study) {
    put_fields(&(struct csv_row){file, .header = true}, improvement_fields, NULL, 0);
    put_improvements(file, study, 0);
}

struct reading {
    struct sheet sheet;
    struct study *study;
    struct journal_state *state;
    const struct field *fields;
    size_t columns[MOST_FIELDS];
};

struct journal_file {
    const char *name;
    const struct field *fields;
    void (*write)(FILE *file, const void *study);
    bool (*read_row)(struct reading *reading, size_t row, struct error *error);
};

static bool read_cell(const struct sheet *sheet, size_t row, size_t column,
                      const struct field *field, uint32_t places, void *record,
                      struct error *error) {
    char room[DECIMAL_TEXT_SIZE];
    const char *cell = sheet_cell(sheet, row, column);
    const char *text = field_is_number(field) ? sheet_number(sheet, cell, room) : cell;
    if (!text)
        return FAIL_IN_ROW(sheet, row, error, "%s: \"%s\" could be thousands or decimals",
                           field->name, cell);
    const char *needed = field_parse(field, text, places, record);
    return !needed || FAIL_IN_ROW(sheet, row, error, "%s must be %s, not \"%.40s\"", field->name,
                                  needed, cell);
}

static bool read_record(const struct reading *reading, size_t row, void *record,
                        const uint32_t *setting, const uint32_t *repeat, struct error *error) {
    const struct study *study = reading->study;
    const struct sheet *sheet = &reading->sheet;
    for (size_t i = 0; reading->fields[i].name; i++) {
        if (!read_cell(sheet, row, reading->columns[i], &reading->fields[i],
                       subject_of(study, *setting)->places, record, error))
            return false;
        if (*setting >= study->setting_count || *repeat >= study->repeats)
            return FAIL_IN_ROW(sheet, row, error, "the study has only %u settings and %u repeats",
                               study->setting_count, study->repeats);
    }
    return true;
}

/* An empty cell agrees with anything, and so does a number that spreadsheets would round. */
static bool matches_number(const struct sheet *sheet, size_t row, const char *name,
                           uint64_t planned, struct error *error) {
    size_t column = sheet_column(sheet, name);
    uint64_t found = planned;
    if (!*sheet_cell(sheet, row, column) || planned > UINT32_MAX)
        return true;
    return read_cell(sheet, row, column, &(struct field){name, .type = FIELD_LARGE}, 0, &found,
                     error) &&
           (found == planned ||
            FAIL_IN_ROW(sheet, row, error,
                        "%s is %" PRIu64 ", not %" PRIu64 "; is the row from another study?", name,
                        found, planned));
}

static bool matches_input(const struct reading *reading, size_t row, const struct run *run,
                          struct error *error) {
    const struct sheet *sheet = &reading->sheet;
    const struct subject *subject = subject_of(reading->study, run->setting);
    return matches_number(sheet, row, "items", subject->items, error) &&
           matches_number(sheet, row, "index", subject->index, error) &&
           matches_number(sheet, row, "seed", reading->study->protocol.seed + run->repeat, error);
}

/* A row pasted from another study must not pass for one of this. */
static bool matches_setting(const struct reading *reading, size_t row, const struct run *run,
                            struct error *error) {
    static const struct field shown[] = {
        {FIELD(setting, method), FIELD_CHOICE, .choices = method_names},
        {FIELD(setting, backend), FIELD_CHOICE, .choices = backend_names},
        {FIELD(setting, ranks), .type = FIELD_COUNT},
        {FIELD(setting, threads), .type = FIELD_COUNT},
        {FIELD(setting, blocks), .type = FIELD_COUNT},
        {FIELD(setting, block_size), .type = FIELD_COUNT},
    };
    const struct sheet *sheet = &reading->sheet;
    const struct setting *planned = &reading->study->settings[run->setting];
    struct setting found = *planned;
    for (size_t i = 0; i < COUNT_OF(shown); i++) {
        size_t column = sheet_column(sheet, shown[i].name);
        if (*sheet_cell(sheet, row, column) &&
            !read_cell(sheet, row, column, &shown[i], 0, &found, error))
            return false;
    }
    return (same_but_for_ranks(&found, planned) && found.ranks == planned->ranks) ||
           FAIL_IN_ROW(sheet, row, error, "the row does not describe setting %u (%s)",
                       run->setting + 1, planned->label);
}

static bool read_run(struct reading *reading, size_t row, struct error *error) {
    struct run run = {.done = true};
    if (!read_record(reading, row, &run, &run.setting, &run.repeat, error) ||
        !matches_setting(reading, row, &run, error) || !matches_input(reading, row, &run, error))
        return false;
    if (run.seconds < 1e-9)
        return FAIL_IN_ROW(&reading->sheet, row, error,
                           "seconds is 0; a spreadsheet may have rounded it");
    struct run *place = study_run(reading->study, run.setting, run.repeat);
    if (place->done)
        return (place->seconds == run.seconds && place->value == run.value) ||
               FAIL_IN_ROW(&reading->sheet, row, error,
                           "setting %u has a second, different row for repeat %u", run.setting + 1,
                           run.repeat + 1);
    *place = run;
    reading->study->runs_done++;
    return true;
}

static bool read_improvement(struct reading *reading, size_t row, struct error *error) {
    struct improvement found = {0};
    if (!read_record(reading, row, &found, &found.setting, &found.repeat, error))
        return false;
    bool orphan = !study_run(reading->study, found.setting, found.repeat)->done;
    reading->state->has_orphans |= orphan;
    return orphan || study_add_improvement(reading->study, found) || out_of_memory(error);
}

static const struct journal_file runs_file = {RUNS_NAME, run_fields, write_runs, read_run};
static const struct journal_file improvements_file = {IMPROVEMENTS_NAME, improvement_fields,
                                                      write_improvements, read_improvement};

static bool is_header(const struct sheet *sheet) {
    return sheet_column(sheet, "seconds") != NO_COLUMN && sheet_column(sheet, "value") != NO_COLUMN;
}

static bool find_columns(struct reading *reading, struct error *error) {
    struct sheet *sheet = &reading->sheet;
    if (!sheet->has_header)
        return FAIL(error, ERROR_INPUT, "%s:1: no header names the columns seconds and value",
                    sheet->source.name);
    for (size_t i = 0; reading->fields[i].name; i++) {
        const struct field *field = &reading->fields[i];
        reading->columns[i] = sheet_column(sheet, field->name);
        if (field->required && reading->columns[i] == NO_COLUMN)
            return FAIL_IN_ROW(sheet, 0, error, "the column %s is missing", field->name);
        if (field->type == FIELD_REAL)
            sheet_learn_mark(sheet, reading->columns[i]);
    }
    if (sheet->decimal_mark == MARK_AUTO && sheet->separator == ',')
        sheet->decimal_mark = MARK_POINT;
    return true;
}

/* Whether the file on disk starts with the very header that would be written now. */
static bool has_own_header(const char *path, const struct journal_file *kind,
                           const struct study *study) {
    char own[LONGEST_HEADER] = "", found[LONGEST_HEADER] = "";
    struct study empty = *study;
    empty.runs_done = empty.improvement_count = 0;
    FILE *file = fmemopen(own, sizeof own, "w");
    if (file) {
        kind->write(file, &empty);
        fclose(file);
    }
    if ((file = fopen(path, "r")) == NULL)
        return false;
    bool same = fgets(found, sizeof found, file) && strcmp(own, found) == 0;
    fclose(file);
    return same;
}

static bool read_rows(struct reading *reading, const struct journal_file *kind,
                      const struct warnings *warnings, struct error *error) {
    const struct sheet *sheet = &reading->sheet;
    struct journal_state *state = reading->state;
    state->foreign = sheet->recoded || sheet->decimal_mark != MARK_POINT ||
                     !has_own_header(sheet->source.name, kind, reading->study);
    state->sound_size = sheet->source.size;
    for (size_t row = 1; row < sheet->row_count; row++) {
        const char *key = sheet_cell(sheet, row, reading->columns[0]);
        bool repeats_header = strcmp(key, sheet_cell(sheet, 0, reading->columns[0])) == 0;
        if (repeats_header ||
            (sheet_check_row(sheet, row, error) && kind->read_row(reading, row, error)))
            continue;

        if (row + 1 < sheet->row_count || error->kind == ERROR_RUN)
            return false;
        warn_user(warnings, "%s; this last row is damaged, and was dropped", error->message);
        state->sound_size = sheet->rows[row].offset;
    }
    if (sheet->lost_its_end && state->sound_size == sheet->source.size)
        warn_user(warnings, "%s: the last row is damaged, and was dropped", sheet->source.name);
    return true;
}

static bool read_file(const char *folder, const struct journal_file *kind, struct study *study,
                      struct journal_state *state, const struct warnings *warnings,
                      struct error *error) {
    char path[PATH_MAX];
    if (access(path_in(folder, kind->name, path), F_OK) != 0)
        return true;
    struct reading reading = {.study = study, .state = state, .fields = kind->fields};
    /* No comments, as a row starts with a file's name, and that may start with #. */
    bool ok = sheet_load(&reading.sheet, path, LARGEST_JOURNAL, is_header, false, error);
    state->exists = reading.sheet.row_count > 0;
    ok = ok && (!state->exists ||
                (find_columns(&reading, error) && read_rows(&reading, kind, warnings, error)));
    sheet_free(&reading.sheet);
    return ok;
}

bool journal_read(struct journal *journal, const char *folder, struct study *study,
                  const struct warnings *warnings, struct error *error) {
    return read_file(folder, &runs_file, study, &journal->runs_found, warnings, error) &&
           read_file(folder, &improvements_file, study, &journal->improvements_found, warnings,
                     error);
}

static bool cannot_write(const char *folder, const char *name, struct error *error) {
    return FAIL(error, ERROR_RUN, "%s/%s: cannot write: %s", folder, name, strerror(errno));
}

/* A link leaves no moment without the file; not every file system has them. */
static bool keep_aside(const char *folder, const char *name, const struct warnings *warnings,
                       struct error *error) {
    char path[PATH_MAX], kept[PATH_MAX], kept_name[64];
    unsigned number = 0;
    do
        snprintf(kept_name, sizeof kept_name, "edited-%u-%s", ++number, name);
    while (access(path_in(folder, kept_name, kept), F_OK) == 0);
    if (link(path_in(folder, name, path), kept) != 0 && rename(path, kept) != 0)
        return cannot_write(folder, kept_name, error);
    warn_user(warnings, "%s was saved by another program; it is kept as %s and written anew", path,
              kept_name);
    return true;
}

static bool open_file(const char *folder, const struct journal_file *kind,
                      const struct study *study, struct journal_state state, FILE **file,
                      const struct warnings *warnings, struct error *error) {
    char path[PATH_MAX];
    path_in(folder, kind->name, path);
    if (state.foreign && !keep_aside(folder, kind->name, warnings, error))
        return false;
    if (!state.exists || state.foreign || state.has_orphans) {
        if (!output_write(path, kind->write, study, error))
            return false;
    } else if (truncate(path, (off_t)state.sound_size) != 0) {
        return cannot_write(folder, kind->name, error);
    }
    if ((*file = fopen(path, "a+e")) == NULL || fseek(*file, -1, SEEK_END) != 0)
        return cannot_write(folder, kind->name, error);
    bool ends_its_line = fgetc(*file) == '\n';
    return (fseek(*file, 0, SEEK_END) == 0 && (ends_its_line || fputc('\n', *file) != EOF)) ||
           cannot_write(folder, kind->name, error);
}

bool journal_open(struct journal *journal, const char *folder, const struct study *study,
                  const struct warnings *warnings, struct error *error) {
    journal->folder = folder;
    journal->last_sync = clock_seconds();
    return open_file(folder, &runs_file, study, journal->runs_found, &journal->runs, warnings,
                     error) &&
           open_file(folder, &improvements_file, study, journal->improvements_found,
                     &journal->improvements, warnings, error);
}

/* The run goes last: once it is there, all of it is. */
bool journal_add(struct journal *journal, const struct study *study, const struct run *run,
                 size_t first_improvement, struct error *error) {
    put_improvements(journal->improvements, study, first_improvement);
    if (fflush(journal->improvements) != 0 || ferror(journal->improvements))
        return cannot_write(journal->folder, IMPROVEMENTS_NAME, error);
    put_run(&(struct csv_row){.file = journal->runs}, study, run);
    if (fflush(journal->runs) != 0 || ferror(journal->runs))
        return cannot_write(journal->folder, RUNS_NAME, error);
    if (clock_seconds() - journal->last_sync >= SYNC_SECONDS) {
        fdatasync(fileno(journal->runs));
        journal->last_sync = clock_seconds();
    }
    return true;
}

void journal_close(struct journal *journal) {
    FILE *files[] = {journal->improvements, journal->runs};
    for (size_t i = 0; i < COUNT_OF(files); i++) {
        if (files[i]) {
            fdatasync(fileno(files[i]));
            fclose(files[i]);
        }
    }
    journal->runs = journal->improvements = NULL;
}
