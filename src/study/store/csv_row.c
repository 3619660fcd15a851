#include "study/store/csv_row.h"

#include "io/csv_text.h"
#include "io/output.h"

#include <inttypes.h>

/* True if the value is to follow. */
static bool begin_cell(struct csv_row *row, const char *name) {
    if (row->started)
        fputc(',', row->file);
    row->started = true;
    if (row->header)
        fputs(name, row->file);
    return !row->header;
}

void put_text(struct csv_row *row, const char *name, const char *text) {
    if (begin_cell(row, name))
        csv_write_text(row->file, text);
}

void put_count(struct csv_row *row, const char *name, uint64_t count) {
    if (begin_cell(row, name))
        fprintf(row->file, "%" PRIu64, count);
}

void put_real(struct csv_row *row, const char *name, double number) {
    if (begin_cell(row, name) && isfinite(number))
        fprintf(row->file, "%.12g", number);
}

void put_value(struct csv_row *row, const char *name, int64_t scaled, uint32_t places) {
    put_field(row, &(struct field){name, .type = FIELD_VALUE}, &scaled, places);
}

void put_estimate(struct csv_row *row, const char *name, struct interval estimate) {
    char end[64];
    put_real(row, name, estimate.value);
    snprintf(end, sizeof end, "%s_low", name);
    put_real(row, end, estimate.low);
    snprintf(end, sizeof end, "%s_high", name);
    put_real(row, end, estimate.high);
}

void put_field(struct csv_row *row, const struct field *field, const void *record,
               uint32_t places) {
    char room[DECIMAL_TEXT_SIZE];
    if (begin_cell(row, field->name))
        fputs(field_format(field, record, places, room), row->file);
}

void put_setting(struct csv_row *row, const struct study *study, const struct setting *setting) {
    const struct study_instance *instance = &study->instances[setting->instance];
    put_text(row, "instance", instance->file);
    put_count(row, "index", instance->index);
    put_count(row, "items", instance->items);
    struct field room[SETTING_FIELD_ROOM];
    for (const struct field *field = setting_fields(room) + FIRST_SHOWN_FIELD; field->name; field++)
        if (!field->option || study->swept[field - room - FIRST_OPTION_FIELD])
            put_field(row, field, setting, 0);
}

void end_csv_row(struct csv_row *row) {
    fputc('\n', row->file);
    row->header = row->started = false;
}

struct csv_rows {
    csv_row_function *put;
    const void *content;
    size_t count;
};

static void write_rows(FILE *file, const void *content) {
    const struct csv_rows *rows = content;
    struct csv_row row = {file, .header = true};
    for (size_t line = 0; line <= rows->count; line++) {
        rows->put(&row, rows->content, line - !row.header);
        end_csv_row(&row);
    }
}

bool csv_save(const char *folder, const char *name, csv_row_function *put, const void *content,
              size_t count, struct error *error) {
    char path[PATH_MAX];
    return output_write(path_in(folder, name, path), write_rows,
                        &(struct csv_rows){put, content, count}, error);
}
