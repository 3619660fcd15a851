/* What the master and the workers say to each other during a search.
 *
 * A rank has a lane for its CPU threads and one for its GPU. The master keeps each lane supplied
 * with RANGES_AHEAD ranges, and every range is answered by one report, which asks for the next. The
 * master's goodbye ends the run. */
#pragma once

#include "methods/job.h"
#include "session/session.h"

enum lane_kind { CPU_LANE, GPU_LANE, LANES_PER_RANK };

enum { RANGES_AHEAD = 2 };

#define NO_EPOCH UINT64_MAX

enum tag {
    /* To a worker. */
    TAG_BEGIN = FIRST_FREE_TAG, /* bool: whether there is a search, or only a proof */
    TAG_EPOCH,  /* struct epoch and its block; it comes before the first range in it */
    TAG_RANGE,  /* struct range_order */
    TAG_CUTOFF, /* uint64_t: start no iteration from this one on */
    /* To the master. */
    TAG_REPORT,   /* struct range_report */
    TAG_GPU_NEWS, /* struct gpu_news */
};

struct lane_pace {
    double rate;    /* iterations per second */
    uint64_t width; /* iterations that it takes to fill the lane; 0 if it wants no work */
};

struct range_order {
    enum lane_kind lane;
    struct span span;
    uint64_t epoch;
};

struct range_report {
    enum lane_kind lane;
    struct span finished; /* the start of the range; less than all of it only after a cutoff */
    struct lane_pace pace;
    struct outcome outcome; /* last, as its words follow */
};

/** A GPU that was started during the search is ready, or has failed. */
struct gpu_news {
    struct lane_pace pace;
    struct rank_summary summary;
};
