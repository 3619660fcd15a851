/* What the master and the workers say to each other during a search.
 *
 * A rank has a lane for its CPU threads and one for its GPU. The master keeps each lane supplied
 * with RANGES_AHEAD ranges, and every range is answered by one report, which asks for the next. */
#pragma once

#include "search/job.h"

enum lane_kind { CPU_LANE, GPU_LANE, LANES_PER_RANK };

enum { RANGES_AHEAD = 2 };

enum tag {
    /* To a worker. */
    TAG_RANGE,  /* struct range_order */
    TAG_CUTOFF, /* uint64_t: start no iteration from this one on */
    TAG_FINISH,
    /* To the master. */
    TAG_REPORT, /* struct range_report */
    TAG_JOIN,   /* struct lane_pace: the GPU lane is ready */
    TAG_HALT,   /* a signal, or a failure that comm_agree will tell */
    TAG_BYE,    /* answers TAG_FINISH; nothing follows */
};

struct lane_pace {
    double rate;    /* iterations per second */
    uint64_t width; /* iterations that it takes to fill the lane; 0 if it wants no work */
};

struct range_order {
    enum lane_kind lane;
    struct task task;
};

struct range_report {
    enum lane_kind lane;
    struct span span;
    uint64_t finished; /* from the span's start; fewer than all only after a cutoff */
    struct lane_pace pace;
    struct outcome outcome;
};
