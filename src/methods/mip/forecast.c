#include "methods/mip/forecast.h"

/* The samples thin out down the heap, as its first nodes weigh most. */
enum { MOST_SAMPLES = 1024, STRIDE_PART = 32 };

enum { HALVINGS = 14 };
static const double MOST_LOG_SIZE = 100;

struct gap_sample {
    double nodes; /* that it stands for */
    double power; /* of its gap, as a share of the root's */
};

/* The power of 1.5 fitted both dense knapsacks and sparse models best. */
static size_t sample_gaps(const struct branch_tree *tree, double worthless,
                          struct gap_sample *samples) {
    const struct frontier *frontier = &tree->frontier;
    double root_gap = (double)tree->solver->bound - worthless;
    size_t count = 0;
    for (size_t i = 0, stride; i < frontier->open_count; i += stride) {
        double gap = (double)frontier->nodes[frontier->open[i].number].bound - worthless;
        double share = fmin(fmax(gap / root_gap, 0), 1);
        stride = min_u64(1 + i / STRIDE_PART, frontier->open_count - i);
        samples[count++] = (struct gap_sample){(double)stride, share * sqrt(share)};
    }
    return count;
}

/* The logarithm of a subtree's size is taken to grow as a power of its gap. The root's own size,
 * which is what has been visited and what is left, then fixes the factor. */
double forecast_nodes(const struct branch_tree *tree, int64_t worthless) {
    struct gap_sample samples[MOST_SAMPLES];
    size_t count = sample_gaps(tree, (double)worthless, samples);
    double low = 0, high = MOST_LOG_SIZE, left = 0;
    for (int halving = 0; halving < HALVINGS; halving++) {
        double log_size = (low + high) / 2;
        left = 0;
        for (size_t i = 0; i < count; i++)
            left += samples[i].nodes * exp(log_size * samples[i].power);
        *(exp(log_size) > left + (double)tree->visited ? &high : &low) = log_size;
    }
    left = high < MOST_LOG_SIZE ? left : (double)INFINITY;
    /* A tree that lists also splits nodes whose gap does not shrink, which misleads that model. */
    return tree->lists ? fmin(left, (double)tree->visited * fmax(1 / tree->settled - 1, 0)) : left;
}
