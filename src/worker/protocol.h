/* What the master and the workers say to each other during a run.
 *
 * A rank has a lane for its CPU threads and one for its GPU. The master keeps each lane supplied
 * with RANGES_AHEAD ranges, and every range is answered by one report, which asks for the next. The
 * pieces of a proof's round are dealt in the same way, beside the search's iterations. The master's
 * goodbye ends the run. */
#pragma once

#include "methods/job.h"
#include "methods/round.h"
#include "session/session.h"

enum lane_kind { CPU_LANE, GPU_LANE, LANES_PER_RANK };

enum { RANGES_AHEAD = 2 };

#define NO_EPOCH UINT64_MAX

#define WRONG_ANSWER "it gave a wrong answer"

enum tag {
    /* To a worker. */
    TAG_BEGIN = FIRST_FREE_TAG, /* bool: whether other ranks have work */
    TAG_EPOCH,  /* struct epoch and its block; it comes before the first range in it */
    TAG_RANGE,  /* struct range_order */
    TAG_CUTOFF, /* uint64_t: start no iteration from this one on; it rises only if the search
                   restarts */
    TAG_PLAN,   /* of a round; this and the next come before the first pieces that need them */
    TAG_ORDERS,
    TAG_PIECES, /* struct piece_order */
    TAG_START_CARD,
    TAG_DROP_CARD,    /* it has given a wrong answer */
    TAG_RENEW_MEMORY, /* a silent rank of the node may be using the one that they share */
    TAG_PROOF_OVER,
    /* To the master. */
    TAG_REPORT,   /* struct range_report */
    TAG_FINDINGS, /* struct piece_report, and then the findings */
    TAG_GPU_NEWS, /* struct gpu_news */
};

struct lane_pace {
    double rate;    /* iterations or pieces per second */
    uint64_t width; /* how many it takes to fill the lane; 0 if it wants no work */
    double latency; /* the seconds that even one takes; 0 until that has been measured */
};

/** A range, and the number by which the master knows its report. */
struct lease {
    uint64_t number;
    struct span span;
};

struct range_order {
    enum lane_kind lane;
    struct lease lease;
    uint64_t epoch;
};

struct range_report {
    enum lane_kind lane;
    struct lease finished; /* the start of the range; not all of it after a cutoff or a failure */
    struct lane_pace pace;
    struct outcome outcome; /* last, as its words follow */
};

struct piece_order {
    enum lane_kind lane;
    uint64_t lease_number;
    uint32_t threads;   /* of the lane, that take part */
    struct round round; /* whose pieces are the range; its bytes came by themselves */
};

struct piece_report {
    enum lane_kind lane;
    struct lease finished; /* all of the range, or nothing if it was called off */
    struct lane_pace pace;
    double seconds, loading_seconds; /* summed over the lane's threads */
    bool out_of_memory;
};

static inline double guessed_seconds(const struct round *round, enum lane_kind lane) {
    return lane == GPU_LANE ? round->card_seconds : round->thread_seconds;
}

/** A GPU that was started during the search is ready, or any has failed. */
struct gpu_news {
    struct lane_pace paces[LANES_PER_RANK];
    struct rank_summary summary;
};
