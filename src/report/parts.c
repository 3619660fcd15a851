#include "report/parts.h"

#include "core/text.h"

#include <inttypes.h>
#include <math.h>

enum { SHOWN_CHARACTERS = 60, LINE_CHARACTERS = 200, SHOWN_OF_A_USE = 12 };

static const char *const use_names[] = {"name",  "value",     "weight",   "quantity", "rule",
                                        "group", "mandatory", "requires", "excludes", "unused"};

/* Line breaks and tabs show as spaces. */
static void print_at_most(FILE *file, const char *text, size_t characters) {
    size_t shown = 0;
    for (size_t step; *text && shown < characters; text += max_u64(step, 1), shown++) {
        if ((step = text_printable_length(text)) != 0)
            fwrite(text, 1, step, file);
        else
            fputc(*text == '\n' || *text == '\t' ? ' ' : '?', file);
    }
    fputs(*text ? "..." : "", file);
}

void print_user_text(FILE *file, const char *text) {
    print_at_most(file, text, SHOWN_CHARACTERS);
}

void print_user_line(FILE *file, const char *text) {
    print_at_most(file, text, LINE_CHARACTERS);
}

static const char *title_of(const struct column_uses *uses, size_t column) {
    const char *title = name_at(&uses->titles, column);
    return title && *title ? title : NULL;
}

mochila_column_use describe_column(const struct column_uses *uses, size_t place) {
    struct used_column used = uses->at[place];
    return (mochila_column_use){used.column, title_of(uses, used.column), use_names[used.use]};
}

void print_columns(FILE *file, const struct column_uses *uses) {
    for (size_t i = 0, of_use = 0; i < uses->count; i++) {
        struct used_column used = uses->at[i];
        const char *title = title_of(uses, used.column);
        of_use = i > 0 && used.use == uses->at[i - 1].use ? of_use + 1 : 0;
        if (of_use >= SHOWN_OF_A_USE) {
            fputs(of_use == SHOWN_OF_A_USE ? ", ..." : "", file);
            continue;
        }
        if (of_use == 0)
            fprintf(file, "%s%s: ", i ? "; " : "columns  ", use_names[used.use]);
        fprintf(file, "%s%zu%s", of_use ? ", " : "", used.column + 1, title ? " \"" : "");
        print_user_text(file, title ? title : "");
        fputs(title ? "\"" : "", file);
    }
    fputs(uses->count ? "\n" : "", file);
}

void put_columns(struct json *json, const struct column_uses *uses) {
    if (uses->count == 0) {
        json_put_null(json, "columns");
        return;
    }
    json_open_list(json, "columns");
    for (const struct used_column *used = uses->at; used < uses->at + uses->count; used++) {
        json_open_object(json, NULL);
        json_put_count(json, "number", used->column + 1);
        json_put_text(json, "title", title_of(uses, used->column));
        json_put_text(json, "use", use_names[used->use]);
        json_close_object(json);
    }
    json_close_list(json);
}

const char *describe_duration(double seconds, const char *hedge, char text[DURATION_TEXT_SIZE]) {
    static const struct {
        const char *name;
        double seconds, most;
    } units[] = {{"second", 1, 90},  {"minute", 60, 90},     {"hour", 3600, 47},
                 {"day", 86400, 60}, {"month", 2629800, 23}, {"year", 31557600, 100}};
    for (size_t i = 0; i < COUNT_OF(units); i++) {
        double count = fmax(round(seconds / units[i].seconds), 1);
        if (count <= units[i].most) {
            snprintf(text, DURATION_TEXT_SIZE, "%s%.0f %s%s", hedge, count, units[i].name,
                     plural((uint64_t)count));
            return text;
        }
    }
    return "more than a century";
}

void print_hardware(FILE *file, double seconds, const struct rank_summary *ranks, uint32_t count) {
    uint64_t threads = 0, gpus = 0, lost = 0;
    for (uint32_t rank = 0; rank < count; rank++) {
        threads += ranks[rank].threads;
        lost += ranks[rank].is_lost;
        gpus += ranks[rank].backend == BACKEND_CUDA;
    }
    fprintf(file, "%.3f s on %u rank%s", seconds, count, plural(count));
    if (lost)
        fprintf(file, " (%" PRIu64 " lost)", lost);
    if (threads)
        fprintf(file, ", %" PRIu64 " thread%s", threads, plural(threads));
    if (gpus)
        fprintf(file, ", %" PRIu64 " GPU%s", gpus, plural(gpus));
}

void put_ranks(struct json *json, const struct rank_summary *ranks, uint32_t count,
               const char *work) {
    json_open_list(json, "ranks");
    for (const struct rank_summary *rank = ranks; rank < ranks + count; rank++) {
        if (!*rank->host && !rank->threads) {
            json_put_null(json, NULL);
            continue;
        }
        json_open_object(json, NULL);
        json_put_text(json, "host", rank->host);
        json_put_text(json, "backend", backend_names[rank->backend]);
        json_put_count(json, "threads", rank->threads);
        json_put_text(json, "device", rank->backend == BACKEND_CUDA ? rank->gpu.name : NULL);
        json_put_count(json, work, rank->iterations);
        json_close_object(json);
    }
    json_close_list(json);
    json_open_list(json, "lost_ranks");
    for (uint32_t rank = 0; rank < count; rank++)
        if (ranks[rank].is_lost)
            json_put_count(json, NULL, rank);
    json_close_list(json);
}

void put_phase_times(struct json *json, double read, double prepare, double search, double total) {
    json_open_object(json, "seconds");
    json_put_seconds(json, "read", read);
    json_put_seconds(json, "prepare", prepare);
    json_put_seconds(json, "search", search);
    json_put_seconds(json, "total", total);
    json_close_object(json);
}

void put_names(struct json *json, const char *key, const struct names *names) {
    json_open_list(json, key);
    for (size_t i = 0; i < names->count; i++)
        json_put_text(json, NULL, name_at(names, i));
    json_close_list(json);
}

static void put_option(struct json *json, const struct option_spec *spec,
                       const struct option_value *value) {
    if (spec->repeats) {
        json_open_list(json, spec->name);
        for (uint32_t use = 0; use < value->use_count; use++)
            json_put_text(json, NULL, value->uses[use]);
        json_close_list(json);
    } else if (spec->type == TYPE_WHOLE && !option_is_word(spec, *value)) {
        json_put_count(json, spec->name, value->number);
    } else {
        json_put_text(json, spec->name, value->text);
    }
}

void put_options(struct json *json, const char *key, struct option_list options) {
    json_open_object(json, key);
    for (size_t i = 0; i < options.count; i++)
        if (options.values[i].given)
            put_option(json, &options.specs[i], &options.values[i]);
    json_close_object(json);
}
