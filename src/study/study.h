/* A study in memory: its grid, its runs so far, and where they ran. docs/study.md describes the
 * folder that holds the same. */
#pragma once

#include "core/decimal.h"
#include "master/request.h"

#include <limits.h>

enum {
    STUDY_FORMAT = 1,
    MAX_REPEATS = 100000,
    MAX_SETTINGS = 20000,
    MAX_SETTINGS_PER_INSTANCE = 256,
    MAX_RUNS = 1000000,
    LABEL_SIZE = 96,
    RECORD_TEXT_SIZE = 256
};

/** For a target or an optimum that is not known, and for a run that found no solution. A study
 * keeps its values in the user's own sign. */
#define NO_VALUE NO_TARGET

enum placement { PLACEMENT_PACK, PLACEMENT_SPREAD };
enum preset { PRESET_NONE, PRESET_THESIS };

/** In the order of their enumerations, then NULL. */
extern const char *const placement_names[], *const preset_names[];

/** What all runs have in common. The fields are those of struct request. */
struct protocol {
    uint64_t seed;       /* of the first repeat; each further one takes the next */
    uint64_t iterations; /* as given, before any weak scaling */
    double time_limit;   /* NAN if there is none */
    uint64_t memory_limit, range_size;
    bool weak;
    enum schedule schedule;
    enum placement placement;
    enum preset preset;
};

/** What a study records of an instance. */
struct study_instance {
    char *file, hash[RECORD_TEXT_SIZE];
    uint32_t index, items, constraints;
    uint32_t places; /* of its values */
    bool minimised,
        general; /* the second if it is no plain knapsack, and so may have no solution */
    int64_t target, optimum; /* scaled like its values */
    struct model data;       /* empty if the study was loaded from its folder */
    enum form form;          /* in which `auto` worked on it before the study was resumed */
    /* Derived. */
    char label[LABEL_SIZE];
    uint32_t first_setting, setting_count;
};

/** A cell of the grid. Those of one instance are neighbours. */
struct setting {
    uint32_t instance;
    uint32_t method;
    enum backend_kind backend;
    uint32_t ranks;
    uint32_t threads;            /* of each rank; 0 under cuda */
    uint32_t blocks, block_size; /* 0: the back end's choice */
    uint64_t iterations;         /* the limit; 0: none given */
    uint32_t search;             /* the id of the search that the method runs on this instance */
    uint64_t options[METHOD_OPTIONS]; /* the numbers of that search's options */
    /* Derived. */
    char label[LABEL_SIZE]; /* it tells the setting from the others of its instance */
    uint32_t namesake;      /* the first setting with this label, of any instance */
    bool oversubscribed;    /* in some run, or in its warm-up */
    /* A family is the neighbouring settings that differ only in their ranks, which rise. */
    uint32_t family, family_end; /* the first of this one's, and the one after its last */
};

struct run {
    bool done;
    uint32_t number;          /* in the order of running, from 1 */
    uint32_t setting, repeat; /* from 0 */
    uint32_t nodes, cores;    /* the cores are those of all its nodes */
    bool oversubscribed;      /* on some node, threads or ranks had to take turns */
    uint64_t iterations, best_iteration;
    int64_t value;
    enum stop stop;
    double seconds;                         /* from the start of the solve to its checked answer */
    double prepare_seconds, search_seconds; /* parts of `seconds` */
    double best_seconds;                    /* until the master first knew of `value` */
    double overhead_seconds;                /* since the last answer, outside `seconds` */
    uint64_t reports;                       /* one for each range */
    double master_seconds;                  /* of processor time, on the reports */
    double range_iterations, range_seconds; /* the mean work of one range */
    double checkpoint_seconds;              /* that writing a checkpoint would take */
};

/** A new best value during a run. */
struct improvement {
    uint32_t setting, repeat;
    double seconds;
    uint64_t iteration;
    int64_t value;
};

struct node {
    char host[RECORD_TEXT_SIZE], cpu[RECORD_TEXT_SIZE], gpu[RECORD_TEXT_SIZE]; /* the first card */
    uint32_t ranks, cores, cpus, gpus;
};

/** One launch of the command. A study that was resumed has several. */
struct study_launch {
    char *command, version[RECORD_TEXT_SIZE], started[RECORD_TEXT_SIZE], mpi[RECORD_TEXT_SIZE];
    struct node *nodes;
    uint32_t node_count;
};

/** It owns all that it points to. */
struct study {
    struct protocol protocol;
    uint32_t format, repeats;
    struct option_list reading; /* empty if the study was loaded from its folder */
    struct study_instance *instances;
    struct setting *settings;
    struct study_launch *launches;
    uint32_t instance_count, setting_count, launch_count;
    /* Derived for each method_option: whether settings that own it differ in it, and the first
     * that has a value of it, or NULL. */
    bool swept[ALL_METHODS_OPTIONS];
    const struct setting *with_option[ALL_METHODS_OPTIONS];
    struct run *runs; /* a place for each repeat of each setting; see study_run */
    size_t runs_done;
    size_t runs_left_out; /* by this launch, as it had lost the ranks for them */
    struct improvement *improvements;
    size_t improvement_count, improvement_room;
};

void study_free(struct study *study);
void study_launch_free(struct study_launch *launch);

static inline struct run *study_run(const struct study *study, uint32_t setting, uint32_t repeat) {
    return &study->runs[(size_t)setting * study->repeats + repeat];
}

static inline size_t study_size(const struct study *study) {
    return (size_t)study->setting_count * study->repeats;
}

static inline const struct study_instance *instance_of(const struct study *study,
                                                       uint32_t setting) {
    return &study->instances[study->settings[setting].instance];
}

/** Higher is better, and NO_VALUE is the worst. */
static inline int64_t merit_of(const struct study_instance *instance, int64_t value) {
    if (value == NO_VALUE)
        return INT64_MIN;
    return instance->minimised ? -value : value;
}

/** The value that counts as a success: the target, or else the optimum, or NO_VALUE. */
static inline int64_t goal_of(const struct study_instance *instance) {
    return instance->target != NO_VALUE ? instance->target : instance->optimum;
}

/** A scaled value in the instance's own units. */
double in_user_units(const struct study_instance *instance, double scaled);

static inline bool takes_threads(const struct setting *setting) {
    return setting->backend == BACKEND_THREADS || setting->backend == BACKEND_AUTO;
}

/** Threads over all ranks, or under cuda the ranks. */
static inline double setting_workers(const struct setting *setting) {
    return (double)setting->ranks * max_u32(setting->threads, 1);
}

/** Whether its runs are timed to their proofs. */
static inline bool times_proofs(const struct setting *setting) {
    return method_proof_role(setting->method) == PROOF_ALONE;
}

/** Whether a limit ended a run that was to be timed to its proof. */
static inline bool missed_proof(const struct study *study, const struct run *run) {
    return times_proofs(&study->settings[run->setting]) && run->stop != STOP_PROOF &&
           instance_of(study, run->setting)->target == NO_VALUE;
}

/** NULL if its search does not learn. */
static inline const struct learning *setting_learning(const struct setting *setting) {
    return method_search(setting->search)->learning;
}

/** Where an option of some method is in the setting's `options`, or METHOD_OPTIONS if it is not. */
size_t setting_option_place(const struct setting *setting, const struct option_spec *option);

/** Also clears the other option, if the two are alternatives. */
void setting_set_option(struct setting *setting, size_t place, uint64_t number);

/** The setting's value of an option, in `room` or the spec. It is empty if it does not apply. */
const char *setting_option_text(const struct setting *setting, const struct option_spec *option,
                                char room[DECIMAL_TEXT_SIZE]);

/** Whether two settings do the same iterations: on one instance, by one method and its options. */
bool same_search(const struct setting *a, const struct setting *b);

/** Whether two settings differ in nothing but their ranks. */
bool same_but_for_ranks(const struct setting *a, const struct setting *b);

/** Stores a finished run in its place. */
void study_add_run(struct study *study, struct run run);

bool study_add_improvement(struct study *study, struct improvement improvement);

/** Writes FOLDER/NAME to `path` and returns it. */
const char *path_in(const char *folder, const char *name, char path[PATH_MAX]);
