/* Work on every pair of a target and a source, on a CPU. The sources are packed so that vectors run
 * along them, a block at a time and three objectives to a pass. */
#include "pareto/evolve/cpu.h"

enum { PASS = 3, BLOCK = 256 };

enum pair_rule { DOMINATORS, COVERS, WEIGHTED_COVERS, NEAREST, NEAREST_OTHER };

struct pair_job {
    enum pair_rule rule;
    uint32_t objectives;
    struct point_set targets;
    const float *sources; /* with a stride of source_count, and rows of 0 up to a whole pass */
    uint32_t source_count;
    const uint32_t *weights;
    uint32_t *sums, sign; /* what is found is added, times the sign */
    uint64_t *nearest;
};

static uint32_t padded(uint32_t objectives) {
    return (uint32_t)divide_up(objectives, PASS) * PASS;
}

size_t cpu_sources_size(const struct population *p) {
    return (size_t)padded(p->objectives) * max_u32(p->rows, p->sample_count);
}

/* When these are ORed over the objectives, the sign bit is clear if no difference is negative, and
 * the whole is 0 if every difference is 0. */
SHARED_INLINE uint32_t compare_one(float target, float source, bool flip) {
    return bits_of_float(flip ? source - target : target - source);
}

SHARED_INLINE uint32_t count_block(const struct pair_job *job, enum pair_rule rule,
                                   const float *target, uint32_t first, size_t count) {
    size_t stride = job->source_count;
    uint32_t signs[BLOCK], sum = 0, k = 0;
    bool flip = rule == WEIGHTED_COVERS, carried = job->objectives > PASS;
    const float *sources = job->sources + first;
    if (carried)
        memset(signs, 0, sizeof signs);
    for (; k + PASS < job->objectives; k++, sources += stride)
        for (size_t i = 0; i < count; i++)
            signs[i] |= compare_one(target[k], sources[i], flip);
    for (size_t i = 0; i < count; i++) {
        uint32_t joined = (carried ? signs[i] : 0) | compare_one(target[k], sources[i], flip) |
                          compare_one(target[k + 1], sources[i + stride], flip) |
                          compare_one(target[k + 2], sources[i + 2 * stride], flip);
        sum += flip ? job->weights[first + i] & ((joined >> 31) - 1)
                    : (uint32_t)((int32_t)joined >= (rule == DOMINATORS));
    }
    return sum;
}

SHARED_INLINE uint64_t nearest_in_block(const struct pair_job *job, const float *target,
                                        uint32_t self, uint32_t first, size_t count,
                                        uint64_t nearest) {
    size_t stride = job->source_count;
    float squares[BLOCK];
    const float *sources = job->sources + first;
    for (uint32_t k = 0; k == 0 || k < job->objectives; k += PASS, sources += PASS * stride) {
        for (size_t i = 0; i < count; i++) {
            float x = target[k] - sources[i], y = target[k + 1] - sources[i + stride];
            float z = target[k + 2] - sources[i + 2 * stride];
            squares[i] = (k ? squares[i] + x * x : x * x) + y * y + z * z;
        }
    }
    if (job->rule == NEAREST_OTHER && self - first < count)
        squares[self - first] = INFINITY;
    uint32_t least = UINT32_MAX;
    for (size_t i = 0; i < count; i++)
        least = min_u32(least, bits_of_float(squares[i]));
    for (uint32_t i = 0; i < count && least < nearest >> 32; i++)
        if (bits_of_float(squares[i]) == least)
            nearest = scored(squares[i], first + i);
    return nearest;
}

SHARED_INLINE void meet_targets(void *context, size_t begin, size_t end, uint32_t member) {
    const struct pair_job job = *(const struct pair_job *)context;
    const struct point_set *targets = &job.targets;
    float target[MAX_OBJECTIVES + PASS] = {0};
    (void)member;
    for (size_t at = begin; at < end; at++) {
        uint32_t id = member_of(targets, targets->range->begin + (uint32_t)at), sum = 0;
        if (job.sign == UINT32_MAX && job.sums[id] == 0)
            continue;
        for (uint32_t k = 0; k < job.objectives; k++)
            target[k] = targets->coordinates[k * targets->stride + id];
        for (uint32_t first = 0; first < job.source_count; first += BLOCK) {
            size_t count = min_u32(BLOCK, job.source_count - first);
            if (job.rule == DOMINATORS)
                sum += count_block(&job, DOMINATORS, target, first, count);
            else if (job.rule == COVERS)
                sum += count_block(&job, COVERS, target, first, count);
            else if (job.rule == WEIGHTED_COVERS)
                sum += count_block(&job, WEIGHTED_COVERS, target, first, count);
            else
                job.nearest[id] = nearest_in_block(&job, target, id, first, count, job.nearest[id]);
        }
        if (job.rule < NEAREST)
            job.sums[id] += sum * job.sign;
    }
}

VECTOR_WORK(meet_piece, meet_targets)

static void meet(struct machine *machine, const struct population *p, struct pair_job job,
                 struct point_set sources) {
    struct cpu_machine *cpu = as_cpu(machine);
    struct index_range range = *sources.range;
    float *packed = cpu->sources;
    if (cpu->cutoff->passed)
        return;
    for (uint32_t k = 0; k < padded(p->objectives); k++)
        for (uint32_t entry = range.begin; entry < range.end; entry++)
            *packed++ = k < p->objectives
                            ? sources.coordinates[k * sources.stride + member_of(&sources, entry)]
                            : 0;
    job.objectives = p->objectives;
    job.sources = cpu->sources;
    job.source_count = range.end - range.begin;
    cpu_for(cpu, job.targets.range->end - job.targets.range->begin,
            grain_for((size_t)job.source_count * p->objectives / 4 + 50), meet_piece, &job);
}

void cpu_sort_fronts(struct machine *machine, const struct population *p) {
    struct generation_state *state = p->state;
    struct pair_job job = {DOMINATORS, .targets = all_candidates(p), .sums = p->dominators,
                           .sign = 1};
    meet(machine, p, job, all_candidates(p));
    if (as_cpu(machine)->cutoff->passed)
        return;
    memset(p->rank, 0xFF, p->rows * sizeof *p->rank);
    struct index_range *front = &state->contenders;
    front->end = 0;
    job.sign = UINT32_MAX;
    for (uint32_t rank = 0; !as_cpu(machine)->cutoff->passed; rank++) {
        front->begin = front->end;
        for (uint32_t i = 0; i < state->candidates.end; i++) {
            if (p->dominators[i] == 0 && p->rank[i] == UINT32_MAX) {
                p->rank[i] = rank;
                p->ranked[front->end++] = i;
            }
        }
        if (front->end >= p->size)
            break;
        meet(machine, p, job, point_set_of(p->points, p->rows, p->ranked, front));
    }
    state->shortlist.end = front->end;
}

void cpu_find_nearest(struct machine *machine, const struct population *p, struct point_set points,
                      bool skip_self, uint64_t *nearest) {
    meet(machine, p,
         (struct pair_job){skip_self ? NEAREST_OTHER : NEAREST, .targets = points,
                           .nearest = nearest},
         all_directions(p));
}

void cpu_sum_covers(struct machine *machine, const struct population *p, struct point_set targets,
                    struct point_set sources, const uint32_t *weights, uint32_t *sums) {
    meet(machine, p,
         (struct pair_job){weights ? WEIGHTED_COVERS : COVERS, .targets = targets,
                           .weights = weights, .sums = sums, .sign = 1},
         sources);
}
