#include "study/report/tables.h"

#include "study/labels.h"
#include "study/thesis.h"

#include <inttypes.h>

bool in_milliseconds(const struct analysis *analysis) {
    double longest = 0;
    for (uint32_t i = 0; i < analysis->study->setting_count; i++)
        longest = fmax(longest, analysis->summaries[i].mean.value);
    return longest < 1;
}

void head_instance(struct text_table *table, const struct study_instance *instance) {
    char text[LABEL_SIZE + 4 * DECIMAL_TEXT_SIZE], number[DECIMAL_TEXT_SIZE];
    char *end = text + sprintf(text, "%s: %u item%s", instance->label, instance->items,
                               plural(instance->items));
    if (instance->constraints > 1)
        end += sprintf(end, ", %u constraints", instance->constraints);
    if (instance->minimised)
        end += sprintf(end, ", minimised");
    if (instance->optimum != NO_VALUE)
        end += sprintf(end, ", optimum %s",
                       decimal_format(instance->optimum, (int)instance->places, number));
    if (instance->target != NO_VALUE)
        sprintf(end, ", target %s",
                decimal_format(instance->target, (int)instance->places, number));
    table_heading(table, text);
}

void table_p(struct text_table *table, double p) {
    if (isnan(p))
        table_blank(table);
    else if (p < 0.001)
        table_cell(table, "<0.001");
    else
        table_cell(table, "%.3f", p);
}

static void begin_row(struct text_table *table, const struct analysis *analysis, uint32_t setting) {
    const struct study *study = analysis->study;
    if (instance_of(study, setting)->first_setting == setting)
        head_instance(table, instance_of(study, setting));
    table_cell(table, "%s%s", study->settings[setting].label,
               study->settings[setting].oversubscribed ? " *" : "");
}

static void add_fixed(struct text_table *table, double number, int places) {
    if (isfinite(number))
        table_cell(table, "%.*f", places, number);
    else
        table_blank(table);
}

static void add_value(struct text_table *table, const struct study_instance *instance,
                      int64_t value) {
    char text[DECIMAL_TEXT_SIZE];
    table_cell(table, "%s",
               value == NO_VALUE ? "" : decimal_format(value, (int)instance->places, text));
}

struct text_table time_table(const struct analysis *analysis) {
    bool ms = in_milliseconds(analysis);
    double factor = ms ? 1000 : 1;
    struct text_table table = {
        .titles = {"Setting", "Nodes", "Runs", ms ? "Median, ms" : "Median, s",
                   ms ? "Mean, ms" : "Mean, s",
                   analysis->study->protocol.weak ? "Scaled speed-up" : "Speed-up", "Efficiency",
                   "Karp-Flatt", "p"}};
    for (uint32_t i = 0; i < analysis->study->setting_count; i++) {
        const struct summary *summary = &analysis->summaries[i];
        begin_row(&table, analysis, i);
        add_fixed(&table, summary->nodes ? summary->nodes : (double)NAN, 0);
        table_cell(&table, "%u", summary->runs);
        table_estimate(&table, summary->median, factor);
        table_estimate(&table, summary->mean, factor);
        table_estimate(&table, summary->speedup, 1);
        add_fixed(&table, summary->efficiency.value, 2);
        add_fixed(&table, summary->serial_fraction.value, 3);
        table_p(&table, summary->p_time);
    }
    return table;
}

static void add_success(struct text_table *table, struct interval success) {
    if (isnan(success.value))
        table_blank(table);
    else
        table_cell(table, "%.0f [%.0f, %.0f]", 100 * success.value, 100 * success.low,
                   100 * success.high);
}

struct text_table quality_table(const struct analysis *analysis) {
    struct text_table table = {.titles = {"Setting", "Iterations/s", "Best value", "Mean value",
                                          "Best dev., %", "Mean dev., %", "Success, %", "p"}};
    for (uint32_t i = 0; i < analysis->study->setting_count; i++) {
        const struct summary *summary = &analysis->summaries[i];
        const struct study_instance *instance = instance_of(analysis->study, i);
        begin_row(&table, analysis, i);
        table_number(&table, summary->rate);
        add_value(&table, instance, summary->best);
        add_fixed(&table, summary->mean_value.value, (int)instance->places + 1);
        table_number(&table, summary->best_deviation);
        table_number(&table, summary->mean_deviation);
        add_success(&table, summary->success);
        table_p(&table, summary->p_value);
    }
    return table;
}

struct text_table forecast_table(const struct analysis *analysis) {
    const struct study *study = analysis->study;
    bool ms = in_milliseconds(analysis);
    double factor = ms ? 1000 : 1;
    struct text_table table = {
        .titles = {"From the runs of", "Ranks", ms ? "Predicted mean, ms" : "Predicted mean, s",
                   "Predicted speed-up", ms ? "Measured mean, ms" : "Measured mean, s",
                   "Error, %"}};
    for (size_t i = 0; i < analysis->forecast_count; i++) {
        const struct forecast *forecast = &analysis->forecasts[i];
        if (i == 0 || instance_of(study, forecast->basis) != instance_of(study, forecast[-1].basis))
            head_instance(&table, instance_of(study, forecast->basis));
        table_cell(&table, "%s", study->settings[forecast->basis].label);
        table_cell(&table, "%u", forecast->ranks);
        table_estimate(&table, forecast->seconds, factor);
        table_estimate(&table, forecast->speedup, 1);
        table_number(&table, forecast->measured_seconds * factor);
        add_fixed(&table, 100 * (forecast->seconds.value / forecast->measured_seconds - 1), 1);
    }
    return table;
}

struct text_table thesis_table(const struct analysis *analysis) {
    const struct study *study = analysis->study;
    struct text_table table = {.titles = {"Setting", "Thesis: mean, ms", "Value", "Dev., %",
                                          "Ours: mean, ms", "Best value", "Mean value",
                                          "Mean dev., %", "Optimal, %"}};
    for (uint32_t instance = 0; instance < min_u32(study->instance_count, THESIS_INSTANCES);
         instance++) {
        const struct study_instance *ours = &study->instances[instance];
        double optimum = (double)thesis_instances[instance].optimum;
        head_instance(&table, ours);
        for (const struct thesis_row *row = thesis_rows; row < thesis_rows + THESIS_ROWS; row++) {
            uint32_t i = ours->first_setting, end = i + ours->setting_count;
            while (i < end && thesis_row_of(&study->settings[i]) != row)
                i++;
            if (i < end)
                table_cell(&table, "%s%s", study->settings[i].label,
                           study->settings[i].oversubscribed ? " *" : "");
            else
                table_cell(&table, "cuda %ux%u (not run)", row->blocks, row->block_size);
            add_fixed(&table, 1000 * row->seconds[instance], 0);
            table_cell(&table, "%" PRId64, row->values[instance]);
            add_fixed(&table, 100 * (optimum - (double)row->values[instance]) / optimum, 3);
            struct summary none = {.mean = no_estimate(),
                                   .best = NO_VALUE,
                                   .mean_value.value = NAN,
                                   .mean_deviation = NAN,
                                   .success.value = NAN};
            const struct summary *summary = i < end ? &analysis->summaries[i] : &none;
            table_number(&table, 1000 * summary->mean.value);
            add_value(&table, ours, summary->best);
            add_fixed(&table, summary->mean_value.value, 1);
            add_fixed(&table, summary->mean_deviation, 3);
            add_fixed(&table, 100 * summary->success.value, 0);
        }
    }
    return table;
}

bool any_oversubscribed(const struct analysis *analysis) {
    for (uint32_t i = 0; i < analysis->study->setting_count; i++)
        if (analysis->study->settings[i].oversubscribed)
            return true;
    return false;
}

static bool print_titled(FILE *file, const char *title, struct text_table table) {
    fprintf(file, "%s\n", title);
    bool whole = table_print(file, &table);
    fputc('\n', file);
    return whole;
}

bool print_tables(FILE *file, const struct analysis *analysis, struct error *error) {
    bool ok = print_titled(file, "Time, with 95% intervals; p is against the baseline, corrected",
                           time_table(analysis)) &&
              print_titled(file, "Quality", quality_table(analysis));
    if (ok && analysis->study->protocol.preset == PRESET_THESIS)
        ok = print_titled(file, "Beside the thesis, which ran on " THESIS_HARDWARE,
                          thesis_table(analysis));
    /* Without a target, forecasts of the time to the optimum are only on the page. */
    if (ok && analysis->forecast_count > 0 && analysis->study->instances->target != NO_VALUE)
        ok = print_titled(file, "Predicted time to target, for independent trajectories",
                          forecast_table(analysis));
    if (any_oversubscribed(analysis))
        fputs(OVERSUBSCRIBED_NOTE "\n", file);
    return ok || out_of_memory(error);
}
