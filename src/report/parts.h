/* What the results of `solve` and `pareto` have in common. */
#pragma once

#include "core/input.h"
#include "core/option.h"
#include "report/json.h"
#include "session/session.h"

static inline const char *plural(uint64_t count) {
    return count == 1 ? "" : "s";
}

static inline bool is_rounded(const struct model *model) {
    bool any = false;
    for (uint32_t k = 0; k < model->objective_count; k++)
        any |= model->objectives[k].scale.rounded;
    for (uint32_t row = 0; row < model->row_count; row++)
        any |= model->rows[row].scale.rounded;
    return any;
}

/** Users' text on one line of a terminal, cut short if it is long. */
void print_user_text(FILE *file, const char *text);
/** The same with more room, for text that ends its line. */
void print_user_line(FILE *file, const char *text);

mochila_column_use describe_column(const struct column_uses *uses, size_t place);

/** What each column served for: a line of text, or none, and a JSON list, or null. */
void print_columns(FILE *file, const struct column_uses *uses);
void put_columns(struct json *json, const struct column_uses *uses);

enum { DURATION_TEXT_SIZE = 32 };

/** In plain words, from "1 second" to "more than a century". `hedge`, such as
 * "about ", goes before a number. */
const char *describe_duration(double seconds, const char *hedge, char text[DURATION_TEXT_SIZE]);

/** Such as "1.250 s on 2 ranks, 16 threads, 1 GPU". */
void print_hardware(FILE *file, double seconds, const struct rank_summary *ranks, uint32_t count);
/** `work` is the key for each rank's iterations. A rank that never answered is null. */
void put_ranks(struct json *json, const struct rank_summary *ranks, uint32_t count,
               const char *work);

void put_phase_times(struct json *json, double read, double prepare, double search, double total);
void put_names(struct json *json, const char *key, const struct names *names);
/** An object of those that were given, by name. */
void put_options(struct json *json, const char *key, struct option_list options);
