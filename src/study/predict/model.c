/* The scheduler as a .san file. */
#include "study/predict/predict.h"

#include <math.h>
#include <stdlib.h>

/* With so many phases, the time between checkpoints varies by a quarter. */
enum { PHASES = 16, FULL_GROWN_EPOCH = 100000 };

static const char INTRODUCTION[] =
    "// A mochila job on a cluster whose nodes fail. Times are in seconds.\n"
    "//\n"
    "//   mochila model FILE --sweep ranks=64,256,1024\n"
    "//   mochila model FILE --set t_save=0.5 --sweep interval=2,10,60,300\n"
    "//\n"
    "// Each worker holds a few ranges of iterations, and reports each to the master, which "
    "answers\n"
    "// with the next. No worker waits for another. The master also works, and answers nobody "
    "while\n"
    "// it writes a checkpoint. A lost node ends the job, which starts again from the "
    "checkpoint.\n";

static const char FLOWS[] =
    "\n"
    "  // The inbox counts reports in batches, so the model has one size for any number of ranks.\n"
    "  Batches = [0..128];\n"
    "  workers = ranks - 1;\n"
    "  batch = max (1, workers / 64);\n"
    "  unanswered = (st inbox) * batch;\n"
    "\n"
    "  // Rank 0's own ranges keep the master from the core, for up to the kernel's time slice.\n"
    "  // Between two such turns it can answer only the ranges that the ranks hold.\n"
    "  t_turn = t_range + ((ranks > 1) * t_wait) + ((ranks == 1) * t_alone);\n"
    "  t_away = min (ahead * t_turn, 0.003);\n"
    "  pace = min (1 / t_turn, ahead / (t_away + (ahead * ranks * t_serve)));\n"
    "\n"
    "  // Ranges take nearly equal times, so a worker stands still only once all its reports "
    "wait.\n"
    "  alive = st job != down;\n"
    "  serving = st job < save;\n"
    "  supplied = max (0, (ahead * workers) - unanswered) / t_turn;\n"
    "  reports = alive * min (workers * pace, supplied);\n"
    "  busy = (serving && (st inbox > 0)) || (st job == save);\n"
    "  own_ranges = alive * (1 - (busy / threads)) / t_turn;\n"
    "\n"
    "  r_report = reports / batch;\n"
    "  r_answer = serving / (t_serve * batch);\n"
    "  r_save = 1 / t_save;\n"
    "  r_fail = max (1, ranks / ranks_per_node) / mtbf;\n"
    "  r_restart = 1 / (repair + t_start);\n";

static const char EVENTS[] = "  kept = (reports + own_ranges) * (rw job) * t_range * rate;\n"
                             "\n"
                             "events\n"
                             "  loc report (r_report);\n"
                             "  loc answer (r_answer);\n"
                             "  loc tick (r_tick);\n"
                             "  loc saved (r_save);\n"
                             "  loc fail (r_fail);\n"
                             "  syn restart (r_restart);\n"
                             "\n"
                             "partial reachability = (st job == down) && (st inbox == 0);\n"
                             "\n"
                             "network cluster (continuous)\n"
                             "  aut job\n";

/* The results are in the order of enum model_result. */
static const char ENDING[] =
    "    stt save (k_save) to (run1) saved to (down) fail\n"
    "    stt down (0) to (run1) restart\n"
    "  aut inbox\n"
    "    stt q[Batches] to (++) report to (--) answer to (q[0]) restart\n"
    "\n"
    "results\n"
    "  throughput = kept;  // iterations a second that are never lost\n"
    "  efficiency = kept * (t_range + t_alone) / (t_range * rate * ranks);\n"
    "  master_busy = busy;\n"
    "  range_seconds = t_range;\n"
    "  job_down = !alive;\n";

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

static void write_chances(FILE *file) {
    fprintf(file,
            "\n  // The interval has %d phases, because one exponential time would double the work "
            "lost.\n"
            "  // A state's reward is the chance that work done in it reaches a checkpoint.\n"
            "  r_tick = %d / interval;\n"
            "  p_phase = r_tick / (r_tick + r_fail);\n"
            "  p_save = r_save / (r_save + r_fail);\n"
            "  p_reported = 1 / (1 + (r_fail * t_range / 2));\n"
            "  k%d = p_phase * p_save * p_reported;",
            PHASES, PHASES, PHASES);
    for (int phase = PHASES - 1; phase > 0; phase--)
        fprintf(file, "%sk%d = p_phase * k%d;", (PHASES - 1 - phase) % 3 ? " " : "\n  ", phase,
                phase + 1);
    fputs("\n  k_save = p_save * k1;\n", file);
}

char *scheduler_model(const struct study *study, const struct calibration *calibration,
                      const struct prediction_request *request) {
    char *text = NULL;
    size_t size;
    FILE *file = open_memstream(&text, &size);
    if (!file)
        return NULL;
    fputs(INTRODUCTION, file);
    write_inputs(file, study, calibration, request);
    fputs(FLOWS, file);
    write_chances(file);
    fputs(EVENTS, file);
    for (int phase = 1; phase < PHASES; phase++)
        fprintf(file, "    stt run%d (k%d) to (run%d) tick to (down) fail\n", phase, phase,
                phase + 1);
    fprintf(file, "    stt run%d (k%d) to (save) tick to (down) fail\n%s", PHASES, PHASES, ENDING);
    if (fclose(file) == 0)
        return text;
    free(text);
    return NULL;
}
