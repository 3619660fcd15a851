/* What a study's job would deliver on more ranks, with nodes that fail. It is found by solving a
 * stochastic automata network of the scheduler, which docs/model.md describes. */
#pragma once

#include "study/study.h"

#include <stdio.h>

struct page;

enum {
    MOST_PREDICTED_SIZES = 64,
    MOST_PREDICTED_RANKS = 10000000,
    MODEL_NAME_SIZE = 40,
    REASON_SIZE = 240
};

struct prediction_request {
    uint32_t ranks[MOST_PREDICTED_SIZES]; /* rising */
    uint32_t count;                       /* 0 asks for none */
    uint32_t ranks_per_node;
    double mtbf, repair; /* of one node, in seconds; INFINITY if nodes never fail */
    double survive;      /* seconds that a launch lasts; 0 if any lost node ends it */
};

/** What the runs of some settings that differ only in their ranks say about the scheduler. */
struct calibration {
    uint32_t setting;                  /* the first of them */
    uint32_t fewest_ranks, most_ranks; /* of those that were used */
    bool crowded;                      /* they were oversubscribed */
    double rate;                       /* iterations a second, of a rank while it works */
    /* Seconds for each range: that a rank loses among others and alone, and the master's. */
    double wait, wait_alone, service;
    double planning; /* seconds for an epoch, if the method learns */
    double checkpoint, start;
    double interval; /* that the scheduler leaves between checkpoints of that cost */
};

struct predicted_point {
    uint32_t ranks;
    bool withheld;                /* the study contradicts the model, and all figures are NAN */
    double undisturbed, measured; /* iterations a second with no checkpoints; NAN if not measured */
    double throughput, efficiency, master_busy; /* with the scheduler's own interval */
    double best_interval, best_throughput;      /* NAN if nodes never fail */
};

struct prediction {
    struct calibration calibration;
    char *model; /* the text of its file */
    char file[MODEL_NAME_SIZE];
    char contradiction[REASON_SIZE]; /* empty if the study bears the model out */
    struct predicted_point points[MOST_PREDICTED_SIZES];
};

struct predictions {
    const struct study *study;
    struct prediction_request request;
    struct prediction *list;
    size_t count, room;
};

/** One for each family of settings. It borrows the study. Free them either way. */
bool predict(const struct study *study, const struct prediction_request *request,
             const struct warnings *warnings, struct predictions *predictions, struct error *error);
void predictions_free(struct predictions *predictions);

/* calibration.c */

/** Uses the family's settings of fewer than `below` ranks, or all if it has none. False if no run
 * of theirs dealt out ranges. */
bool calibrate(const struct study *study, uint32_t setting, uint32_t below,
               const struct warnings *warnings, struct calibration *calibration);

/** Iterations a second of search in the family's runs on so many ranks, or NAN. */
double measured_throughput(const struct study *study, uint32_t setting, uint32_t ranks,
                           bool with_crowded);

/* model.c */

/** In the order of the results of models/cluster.san. */
enum model_result {
    RESULT_THROUGHPUT,
    RESULT_EFFICIENCY,
    RESULT_MASTER_BUSY,
    RESULT_RANGE_SECONDS,
    RESULT_COUNT
};

/** For the largest size in the request. NULL without memory. */
char *scheduler_model(const struct study *study, const struct calibration *calibration,
                      const struct prediction_request *request);

/* report.c */

/** Writes the models, passing over any that the user has edited, and cluster.csv. */
bool predictions_save(const char *folder, struct predictions *predictions,
                      const struct warnings *warnings, struct error *error);

void predictions_write_section(struct page *page, const struct predictions *predictions);

bool predictions_print(FILE *file, const struct predictions *predictions, struct error *error);
