#include "study/store/journal.h"

#include "core/clock.h"
#include "io/output.h"
#include "io/table/sheet.h"
#include "study/store/csv_row.h"

#include <errno.h>
#include <inttypes.h>
#include <string.h>
#include <unistd.h>

enum { LONGEST_HEADER = 1024 };

/* Each row reaches the system at once, which a kill cannot undo, and the disk this often. */
static const double SYNC_SECONDS = 5;

/* Both tables start with the setting, which gives the scale of the value. A run ends with a name,
 * so a row that was cut short can never pass for a whole one. */
static const struct field run_fields[] = {
    {FIELD(run, setting), FIELD_INDEX, .required = true},
    {FIELD(run, repeat), FIELD_INDEX, .required = true},
    {FIELD(run, iterations), FIELD_LARGE, .required = true},
    {FIELD(run, value), .type = FIELD_VALUE},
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
    {FIELD(run, stop), FIELD_CHOICE, true, .choices = stop_names},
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
    put_fields(row, run_fields, run, instance_of(study, run->setting)->places);
}

static void put_improvements(FILE *file, const struct study *study, size_t first) {
    for (size_t i = first; i < study->improvement_count; i++)
        put_fields(&(struct csv_row){.file = file}, improvement_fields, &study->improvements[i],
                   instance_of(study, study->improvements[i].setting)->places);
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

/* With those of setting_fields, what a run's row repeats from the manifest. */
static const struct field input_fields[] = {{"items", .type = FIELD_LARGE},
                                            {"index", .type = FIELD_LARGE},
                                            {"seed", .type = FIELD_LARGE},
                                            {0}};

_Static_assert(COUNT_OF(run_fields) + COUNT_OF(input_fields) + SETTING_FIELD_ROOM -
                       FIRST_SHOWN_FIELD <=
                   MAX_SHEET_NUMBERS,
               "a sheet has room for the columns");

struct journal_reader {
    struct sheet sheet;
    struct study *study;
    struct journal_state *state;
    const struct field *fields, *setting_fields;
    size_t columns[MAX_SHEET_NUMBERS], input_columns[COUNT_OF(input_fields)];
    size_t setting_columns[SETTING_FIELD_ROOM];
};

struct journal_file {
    const char *name;
    const struct field *fields;
    void (*write)(FILE *file, const void *study);
    bool (*read_row)(struct journal_reader *reader, struct error *error);
};

static bool read_cell(const struct rows *row, size_t column, const struct field *field,
                      uint32_t places, void *record, struct error *error) {
    const char *cell = row_cell(row, column), *needed = field_parse(field, cell, places, record);
    return !needed ||
           FAIL_IN_ROW(row, error, "%s must be %s, not \"%.40s\"", field->name, needed, cell);
}

static bool read_record(const struct journal_reader *reader, void *record, const uint32_t *setting,
                        const uint32_t *repeat, struct error *error) {
    const struct study *study = reader->study;
    const struct rows *row = &reader->sheet.row;
    for (size_t i = 0; reader->fields[i].name; i++) {
        if (!read_cell(row, reader->columns[i], &reader->fields[i],
                       instance_of(study, *setting)->places, record, error))
            return false;
        if (*setting >= study->setting_count || *repeat >= study->repeats)
            return FAIL_IN_ROW(row, error, "the study has only %u settings and %u repeats",
                               study->setting_count, study->repeats);
    }
    return true;
}

/* A row pasted from another study must not pass for one of this. An empty cell agrees with
 * anything, and so does a number that spreadsheets would round. */
static bool check_description(const struct journal_reader *reader, const struct run *run,
                              struct error *error) {
    const struct rows *row = &reader->sheet.row;
    const struct study *study = reader->study;
    const struct study_instance *instance = instance_of(study, run->setting);
    const struct setting *planned = &study->settings[run->setting];
    struct setting found = *planned;
    for (size_t i = 0; reader->setting_fields[i].name; i++)
        if (*row_cell(row, reader->setting_columns[i]) &&
            !read_cell(row, reader->setting_columns[i], &reader->setting_fields[i], 0, &found,
                       error))
            return false;
    if (!same_but_for_ranks(&found, planned) || found.ranks != planned->ranks)
        return FAIL_IN_ROW(row, error, "the row does not describe setting %u (%s)",
                           run->setting + 1, planned->label);
    const uint64_t inputs[] = {instance->items, instance->index,
                               study->protocol.seed + run->repeat};
    for (size_t i = 0; i < COUNT_OF(inputs); i++) {
        uint64_t number = inputs[i];
        if (number <= UINT32_MAX && *row_cell(row, reader->input_columns[i]) &&
            !read_cell(row, reader->input_columns[i], &input_fields[i], 0, &number, error))
            return false;
        if (number != inputs[i])
            return FAIL_IN_ROW(row, error,
                               "%s is %" PRIu64 ", not %" PRIu64 "; is the row from another study?",
                               input_fields[i].name, number, inputs[i]);
    }
    return true;
}

static bool read_run(struct journal_reader *reader, struct error *error) {
    struct run run = {.done = true};
    if (!read_record(reader, &run, &run.setting, &run.repeat, error) ||
        !check_description(reader, &run, error))
        return false;
    if (run.value == NO_VALUE && !instance_of(reader->study, run.setting)->general)
        return FAIL_IN_ROW(&reader->sheet.row, error, "value must be filled in");
    if (run.seconds < 1e-9)
        return FAIL_IN_ROW(&reader->sheet.row, error,
                           "seconds is 0; a spreadsheet may have rounded it");
    struct run *place = study_run(reader->study, run.setting, run.repeat);
    if (place->done)
        return (place->seconds == run.seconds && place->value == run.value) ||
               FAIL_IN_ROW(&reader->sheet.row, error,
                           "setting %u has a second, different row for repeat %u", run.setting + 1,
                           run.repeat + 1);
    study_add_run(reader->study, run);
    return true;
}

static bool read_improvement(struct journal_reader *reader, struct error *error) {
    struct improvement found = {0};
    if (!read_record(reader, &found, &found.setting, &found.repeat, error))
        return false;
    bool orphan = !study_run(reader->study, found.setting, found.repeat)->done;
    reader->state->has_orphans |= orphan;
    return orphan || study_add_improvement(reader->study, found) || out_of_memory(error);
}

static const struct journal_file runs_file = {RUNS_NAME, run_fields, write_runs, read_run};
static const struct journal_file improvements_file = {IMPROVEMENTS_NAME, improvement_fields,
                                                      write_improvements, read_improvement};

static int judge_header(const struct rows *row, const void *context) {
    (void)context;
    return (sheet_column(&row->cells, "seconds") != NO_COLUMN) +
           (sheet_column(&row->cells, "value") != NO_COLUMN);
}

static bool find_columns(struct sheet *sheet, const struct field *fields, size_t *columns,
                         bool may_lack, struct error *error) {
    for (const struct field *field = fields; field->name; field++, columns++) {
        *columns = sheet_column(&sheet->titles, field->name);
        if (field->required && !may_lack && *columns == NO_COLUMN)
            return FAIL_AT(sheet->row.source, sheet->header.at, error, "the column %s is missing",
                           field->name);
        if (field_is_number(field))
            sheet_expect_numbers(sheet, *columns, field->name);
    }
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

static bool read_rows(struct journal_reader *reader, const struct journal_file *kind,
                      const struct warnings *warnings, struct error *error) {
    struct sheet *sheet = &reader->sheet;
    const struct source *source = sheet->row.source;
    struct journal_state *state = reader->state;
    state->foreign = !has_own_header(source->name, kind, reader->study);
    for (uint32_t i = 0; i < sheet->numeric_count; i++)
        state->foreign |= sheet->marks[i].mark != MARK_POINT;
    state->sound_size = source->size;
    for (enum row_status status; (status = sheet_next(sheet, error)) != ROWS_OVER;) {
        if (status == ROW_READ && kind->read_row(reader, error))
            continue;
        state->sound_size = (size_t)(sheet->row.place.at - source->text);
        if (error->kind == ERROR_RUN || sheet_next(sheet, &(struct error){0}) != ROWS_OVER)
            return false;
        warn_user(warnings, "%s; this last row is damaged, and was dropped", error->message);
    }
    return true;
}

static bool read_file(const char *folder, const struct journal_file *kind, struct study *study,
                      struct journal_state *state, const struct warnings *warnings,
                      struct error *error) {
    char path[PATH_MAX];
    if (access(path_in(folder, kind->name, path), F_OK) != 0)
        return true;
    struct field room[SETTING_FIELD_ROOM];
    struct journal_reader reader = {
        .study = study, state, kind->fields, setting_fields(room) + FIRST_SHOWN_FIELD};
    struct sheet *sheet = &reader.sheet;
    /* A loss of power can leave NUL bytes or half a character at the end. And as the names of
     * files are not read, it does not matter in which code page a spreadsheet has saved them. */
    if (!sheet_open(sheet, path, (struct encoding){.masks_damage = true}, (struct sheet_choice){0},
                    judge_header, NULL, error))
        return false;
    state->exists = *next_field(sheet->source.text);
    bool ok =
        !state->exists ||
        ((sheet->titles.count > 0 ||
          FAIL(error, ERROR_INPUT, "%s:1: no header names the columns seconds and value", path)) &&
         find_columns(sheet, kind->fields, reader.columns, false, error) &&
         find_columns(sheet, input_fields, reader.input_columns, true, error) &&
         find_columns(sheet, reader.setting_fields, reader.setting_columns, true, error) &&
         sheet_decide_marks(sheet, (struct mark_choice){0}, sheet->row.delimiter, warnings,
                            error) &&
         read_rows(&reader, kind, warnings, error));
    sheet_close(sheet);
    return ok;
}

bool journal_read(struct journal *journal, const char *folder, struct study *study,
                  const struct warnings *warnings, struct error *error) {
    return read_file(folder, &runs_file, study, &journal->runs, warnings, error) &&
           read_file(folder, &improvements_file, study, &journal->improvements, warnings, error);
}

static bool cannot_write(const char *folder, const char *name, struct error *error) {
    return FAIL(error, ERROR_RUN, "%s/%s: cannot write: %s", folder, name, strerror(errno));
}

/* With a hard link the file is never missing. It is renamed on file systems that have none. */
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
                      const struct study *study, struct journal_state *state,
                      const struct warnings *warnings, struct error *error) {
    char path[PATH_MAX];
    path_in(folder, kind->name, path);
    if (state->foreign && !keep_aside(folder, kind->name, warnings, error))
        return false;
    if (!state->exists || state->foreign || state->has_orphans) {
        if (!output_write(path, kind->write, study, error))
            return false;
    } else if (truncate(path, (off_t)state->sound_size) != 0) {
        return cannot_write(folder, kind->name, error);
    }
    if ((state->file = fopen(path, "a+e")) == NULL || fseek(state->file, -1, SEEK_END) != 0)
        return cannot_write(folder, kind->name, error);
    bool ends_its_line = fgetc(state->file) == '\n';
    return (fseek(state->file, 0, SEEK_END) == 0 &&
            (ends_its_line || fputc('\n', state->file) != EOF)) ||
           cannot_write(folder, kind->name, error);
}

bool journal_open(struct journal *journal, const char *folder, const struct study *study,
                  const struct warnings *warnings, struct error *error) {
    journal->folder = folder;
    journal->last_sync = clock_seconds();
    return open_file(folder, &runs_file, study, &journal->runs, warnings, error) &&
           open_file(folder, &improvements_file, study, &journal->improvements, warnings, error);
}

/* The run's row is written last, so a run that has one also has all its improvements. */
bool journal_add(struct journal *journal, const struct study *study, const struct run *run,
                 size_t first_improvement, struct error *error) {
    put_improvements(journal->improvements.file, study, first_improvement);
    if (fflush(journal->improvements.file) != 0 || ferror(journal->improvements.file))
        return cannot_write(journal->folder, IMPROVEMENTS_NAME, error);
    put_run(&(struct csv_row){.file = journal->runs.file}, study, run);
    if (fflush(journal->runs.file) != 0 || ferror(journal->runs.file))
        return cannot_write(journal->folder, RUNS_NAME, error);
    if (clock_seconds() - journal->last_sync >= SYNC_SECONDS) {
        fdatasync(fileno(journal->runs.file));
        journal->last_sync = clock_seconds();
    }
    return true;
}

void journal_close(struct journal *journal) {
    FILE *files[] = {journal->improvements.file, journal->runs.file};
    for (size_t i = 0; i < COUNT_OF(files); i++) {
        if (files[i]) {
            fdatasync(fileno(files[i]));
            fclose(files[i]);
        }
    }
    *journal = (struct journal){0};
}
