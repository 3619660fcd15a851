#include "core/hash.h"
#include "io/load.h"
#include "io/output.h"
#include "study/labels.h"
#include "study/predict/predict.h"
#include "study/report/plot.h"
#include "study/store/csv_row.h"

#include <inttypes.h>
#include <unistd.h>

enum { HASH_LINE_SIZE = 128 };

/* A model's first line holds a hash of the rest, which tells whether the user has edited it. */
static const char *hash_line(const char *model, char line[HASH_LINE_SIZE]) {
    uint64_t hash = 0;
    for (const char *c = model; *c; c++)
        hash = hash_mix(hash, (unsigned char)*c);
    snprintf(line, HASH_LINE_SIZE,
             "// From mochila study --predict, which leaves it alone once it is edited. %016" PRIx64
             "\n",
             hash);
    return line;
}

static void write_model(FILE *file, const void *model) {
    char line[HASH_LINE_SIZE];
    fprintf(file, "%s%s", hash_line(model, line), (const char *)model);
}

static bool may_replace(const char *path) {
    struct source source;
    char line[HASH_LINE_SIZE];
    if (access(path, F_OK) != 0)
        return true;
    if (!source_load(&source, path, &(struct error){0}))
        return false;
    const char *end = strchr(source.text, '\n');
    bool unedited = end && strstr(source.text, hash_line(end + 1, line)) == source.text;
    source_free(&source);
    return unedited;
}

static void put_point(struct csv_row *row, const void *content, size_t index) {
    const struct predictions *predictions = content;
    const struct prediction_request *request = &predictions->request;
    const struct prediction *prediction = &predictions->list[index / request->count];
    const struct predicted_point *point = &prediction->points[index % request->count];
    struct setting setting = predictions->study->settings[prediction->calibration.setting];
    setting.ranks = point->ranks;
    put_setting(row, predictions->study, &setting);
    put_text(row, "model", prediction->file);
    put_count(row, "ranks_per_node", request->ranks_per_node);
    put_real(row, "mtbf_seconds", isfinite(request->mtbf) ? request->mtbf : (double)NAN);
    put_real(row, "repair_seconds", isfinite(request->mtbf) ? request->repair : (double)NAN);
    put_real(row, "interval_seconds", prediction->calibration.interval);
    put_real(row, "throughput", point->throughput);
    put_real(row, "efficiency", point->efficiency);
    put_real(row, "master_busy", point->master_busy);
    put_real(row, "best_interval_seconds", point->best_interval);
    put_real(row, "best_throughput", point->best_throughput);
    put_real(row, "undisturbed_throughput", point->undisturbed);
    put_real(row, "measured_throughput", point->measured);
    put_text(row, "withheld", point->withheld ? prediction->contradiction : "");
    put_real(row, "survive_seconds", request->survive > 0 ? request->survive : (double)NAN);
}

bool predictions_save(const char *folder, struct predictions *predictions,
                      const struct warnings *warnings, struct error *error) {
    char path[PATH_MAX];
    for (size_t i = 0, number = 1; i < predictions->count; number++) {
        struct prediction *prediction = &predictions->list[i];
        if (number == 1)
            snprintf(prediction->file, MODEL_NAME_SIZE, "cluster.san");
        else
            snprintf(prediction->file, MODEL_NAME_SIZE, "cluster-%zu.san", number);
        if (!may_replace(path_in(folder, prediction->file, path)))
            warn_user(warnings, "%s has been edited, and is left as it is", path);
        else if (output_write(path, write_model, prediction->model, error))
            i++;
        else
            return false;
    }
    return csv_save(folder, "cluster.csv", put_point, predictions,
                    predictions->count * predictions->request.count, error);
}

static void head_prediction(struct text_table *table, const struct study *study,
                            const struct prediction *prediction) {
    const struct calibration *calibration = &prediction->calibration;
    char family[LABEL_SIZE], heading[4 * LABEL_SIZE];
    label_family(study, &study->settings[calibration->setting], true, family);
    snprintf(heading, sizeof heading, "%s%s%s: %s, from runs on %u to %u ranks",
             instance_of(study, calibration->setting)->label, *family ? ", " : "", family,
             prediction->file, calibration->fewest_ranks, calibration->most_ranks);
    table_heading(table, heading);
}

static struct text_table prediction_table(const struct predictions *predictions) {
    struct text_table table = {.titles = {"Ranks", "Iterations/s", "Efficiency, %",
                                          "Master busy, %", "Interval, s", "Best interval, s",
                                          "Its gain, %", "Measured/s", "Error, %"}};
    for (size_t i = 0; i < predictions->count; i++) {
        const struct prediction *prediction = &predictions->list[i];
        head_prediction(&table, predictions->study, prediction);
        for (uint32_t k = 0; k < predictions->request.count; k++) {
            const struct predicted_point *point = &prediction->points[k];
            table_cell(&table, "%u", point->ranks);
            if (point->withheld)
                table_cell(&table, "withheld");
            else
                table_number(&table, point->throughput);
            table_number(&table, 100 * point->efficiency);
            table_number(&table, 100 * point->master_busy);
            table_number(&table, point->withheld ? (double)NAN : prediction->calibration.interval);
            table_number(&table, point->best_interval);
            table_number(&table,
                         round(1e5 * (point->best_throughput / point->throughput - 1)) / 1e3);
            table_number(&table, point->measured);
            table_number(&table, 100 * (point->undisturbed / point->measured - 1));
        }
    }
    return table;
}

static struct text_table calibration_table(const struct predictions *predictions) {
    struct text_table table = {.titles = {"Model", "Iterations/s of a rank", "Wait for a range, µs",
                                          "Service of a report, µs", "Checkpoint, ms",
                                          "Start, ms"}};
    for (size_t i = 0; i < predictions->count; i++) {
        const struct calibration *calibration = &predictions->list[i].calibration;
        table_cell(&table, "%s", predictions->list[i].file);
        table_number(&table, calibration->rate);
        table_number(&table, 1e6 * calibration->wait);
        table_number(&table, 1e6 * calibration->service);
        table_number(&table, 1e3 * calibration->checkpoint);
        table_number(&table, 1e3 * calibration->start);
    }
    return table;
}

static void describe_cluster(FILE *file, const struct prediction_request *request) {
    if (isinf(request->mtbf))
        fputs("nodes never fail (see --mtbf)", file);
    else
        fprintf(file,
                "each node has %u rank%s and fails every %.4g days; a restart takes %.4g minutes",
                request->ranks_per_node, plural(request->ranks_per_node), request->mtbf / 86400,
                request->repair / 60);
    if (request->survive > 0)
        fprintf(file, "; a launch lasts %.4g hours, and outlives any node but rank 0's",
                request->survive / 3600);
}

/* The texts are ours, and need no escaping. */
static void list_contradictions(FILE *file, const struct predictions *predictions,
                                const char *before, const char *after) {
    for (size_t i = 0; i < predictions->count; i++)
        if (*predictions->list[i].contradiction)
            fprintf(file, "%sThe study contradicts %s: %s.%s", before, predictions->list[i].file,
                    predictions->list[i].contradiction, after);
}

static void plot_throughput(struct page *page, const struct predictions *predictions) {
    struct plot plot;
    plot_open(&plot, page, "predicted-throughput", 0, (struct axis){"Ranks", AXIS_COUNTS},
              (struct axis){"Iterations a second", AXIS_LOG});
    for (uint32_t i = 0; i < predictions->count; i++) {
        const struct prediction *prediction = &predictions->list[i];
        plot_series(&plot, MARK_DASHES, i, prediction->file);
        for (uint32_t k = 0; k < predictions->request.count; k++)
            plot_point(&plot, prediction->points[k].ranks, prediction->points[k].throughput);
        plot_series(&plot, MARK_POINTS, i, "");
        for (uint32_t k = 0; k < predictions->request.count; k++)
            plot_point(&plot, prediction->points[k].ranks, prediction->points[k].measured);
    }
    plot_close(&plot, "Predicted throughput in dashes; any points are measured.");
}

void predictions_write_section(struct page *page, const struct predictions *predictions) {
    page_section(page, "Predictions: throughput on a cluster", NULL);
    fputs("<p><b>These are not measurements.</b> They solve a stochastic automata network of the "
          "scheduler in a long run, where ",
          page->body);
    describe_cluster(page->body, &predictions->request);
    fprintf(page->body,
            ". %s restarts the job from its checkpoint. The model knows only the network and "
            "the disk that the study used. Edit its <code>.san</code> file, and solve it with "
            "<code>mochila model</code>.</p>\n",
            predictions->request.survive > 0 ? "The loss of that node" : "A lost node");
    list_contradictions(page->body, predictions, "<p><b>", "</b></p>\n");
    if (predictions->request.count > 1)
        plot_throughput(page, predictions);
    page_table(
        page,
        "Iterations that are never lost, at the scheduler's own interval between checkpoints. "
        "Efficiency is against one rank that never fails. Where the study ran on those "
        "ranks, the error is that of the prediction without failures or checkpoints.",
        prediction_table(predictions));
    page_table(page, "The measured times behind them.", calibration_table(predictions));
}

bool predictions_print(FILE *file, const struct predictions *predictions, struct error *error) {
    struct text_table table = prediction_table(predictions);
    fputs("Predicted throughput, if ", file);
    describe_cluster(file, &predictions->request);
    fputc('\n', file);
    bool ok = table_print(file, &table);
    list_contradictions(file, predictions, "", "\n");
    fputc('\n', file);
    return ok || out_of_memory(error);
}
