/* What the master and the workers say to each other during a search.
 *
 * A rank has a lane for its CPU threads and one for its GPU. The master keeps each lane supplied
 * with RANGES_AHEAD ranges, and every range is answered by one report, which asks for the next. */
#pragma once

#include "search/job.h"
#include "worker/station.h"

enum lane_kind { CPU_LANE, GPU_LANE, LANES_PER_RANK };

enum { RANGES_AHEAD = 2 };

#define NO_EPOCH UINT64_MAX

enum tag {
    /* To a worker. */
    TAG_EPOCH,  /* struct epoch and its arms; it comes before the first range in it */
    TAG_RANGE,  /* struct range_order */
    TAG_CUTOFF, /* uint64_t: start no iteration from this one on */
    TAG_FINISH,
    /* To the master. */
    TAG_REPORT,   /* struct range_report, without its unused arms */
    TAG_GPU_NEWS, /* struct gpu_news */
    TAG_HALT,     /* struct halt */
    TAG_BYE,      /* answers TAG_FINISH; nothing follows */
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
    struct outcome outcome;
};

/** A GPU that was started during the search is ready, or has failed. */
struct gpu_news {
    struct lane_pace pace;
    struct rank_summary summary;
};

struct halt {
    bool urgent;
    struct error error; /* of kind ERROR_NONE for a signal */
};
