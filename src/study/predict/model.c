/* The scheduler as a .san file: models/cluster.san with the inputs of a study. */
#include "study/predict/predict.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { FULL_GROWN_EPOCH = 100000 };

static const char EXAMPLE[] = {
#include "cluster_model.inc"
    '\0'};

static void write_value(FILE *file, const char *name, double value, const char *meaning) {
    char definition[64];
    snprintf(definition, sizeof definition, "%s = %.8g;", name, value);
    fprintf(file, "  %-28s // %s\n", definition, meaning);
}

static void write_range(FILE *file, const struct study *study, const struct learning *learns) {
    write_value(file, "ahead", RANGES_AHEAD, "the ranges that a worker holds");
    if (learns)
        write_value(file, "epoch", (double)span_size(learns->span(FULL_GROWN_EPOCH)),
                    "iterations, late in a run; the ranks share them");
    if (study->protocol.range_size > 0) {
        write_value(file, "range_size", (double)study->protocol.range_size, "as in the study");
        fputs("  t_range = range_size / rate;\n", file);
    } else {
        write_value(file, "t_longest", LONGEST_RANGE_SECONDS, "that a range takes");
        write_value(file, "most_reports", MOST_REPORTS_PER_SECOND,
                    "a second; ranges grow to keep to it");
        fprintf(file,
                "  t_dealt = max (t_longest, ranks / most_reports);\n"
                "  t_range = max (%s, threads / rate);\n",
                learns ? "min (t_dealt, epoch / (ranks * rate))" : "t_dealt");
    }
    if (learns)
        fputs("  t_serve = t_report + (t_plan * t_range * rate / epoch);\n", file);
}

static void write_inputs(FILE *file, const struct study *study,
                         const struct calibration *calibration,
                         const struct prediction_request *request) {
    bool fails = isfinite(request->mtbf);
    fputs("identifiers\n", file);
    write_value(file, "ranks", request->ranks[request->count - 1], "the master included");
    write_value(file, "ranks_per_node", request->ranks_per_node, "which fail together");
    write_value(file, "mtbf", fails ? request->mtbf : 1e30, "mean time to failure of one node");
    write_value(file, "repair", request->repair, "until the job is launched again");
    write_value(file, "survive", request->survive,
                "how long a launch lasts that outlives nodes; 0 if it does not");
    write_value(file, "interval", calibration->interval, "between checkpoints");
    fprintf(file, "\n  // Measured on %u to %u ranks.\n", calibration->fewest_ranks,
            calibration->most_ranks);
    write_value(file, "threads", max_u32(study->settings[calibration->setting].threads, 1),
                "of a rank; the master takes one from rank 0");
    write_value(file, "rate", calibration->rate, "iterations a second of a rank while it works");
    write_value(file, "t_wait", calibration->wait,
                "that a rank loses for each range, with an idle master");
    write_value(file, "t_alone", calibration->wait_alone, "the same in a job of one rank");
    const struct learning *learns = setting_learning(&study->settings[calibration->setting]);
    write_value(file, learns ? "t_report" : "t_serve", calibration->service,
                "the master's time for one report");
    if (learns)
        write_value(file, "t_plan", calibration->planning, "and for planning an epoch");
    write_value(file, "t_save", calibration->checkpoint, "to write a checkpoint");
    write_value(file, "t_start", calibration->start, "to prepare the search");
    fputc('\n', file);
    write_range(file, study, learns);
}

char *scheduler_model(const struct study *study, const struct calibration *calibration,
                      const struct prediction_request *request) {
    char *text = NULL;
    size_t size;
    FILE *file = open_memstream(&text, &size);
    if (!file)
        return NULL;
    fwrite(EXAMPLE, 1, (size_t)(strstr(EXAMPLE, "identifiers") - EXAMPLE), file);
    write_inputs(file, study, calibration, request);
    fputs(strstr(EXAMPLE, "\n  // The inbox"), file);
    if (fclose(file) == 0)
        return text;
    free(text);
    return NULL;
}
