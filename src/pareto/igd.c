#include "pareto/cover_tree.h"
#include "pareto/front.h"
#include "pareto/indicators.h"

#include <math.h>

/* The front in the order of a cover tree, with the box around each node's points. */
struct nearest_query {
    struct points points, lows, highs;
    const double *point;
    double least; /* squared distance */
    double effort;
};

static void enclose(struct nearest_query *query, size_t node, size_t begin, size_t count) {
    double *low = point_at(&query->lows, node), *high = point_at(&query->highs, node);
    bool leaf = count <= LEAF;
    if (!leaf) {
        enclose(query, 2 * node, begin, count / 2);
        enclose(query, 2 * node + 1, begin + count / 2, count - count / 2);
    }
    const struct points *lows = leaf ? &query->points : &query->lows;
    const struct points *highs = leaf ? &query->points : &query->highs;
    size_t first = leaf ? begin : 2 * node, end = first + (leaf ? count : 2);
    for (uint32_t k = 0; k < lows->objectives; k++) {
        low[k] = INFINITY, high[k] = -INFINITY;
        for (size_t i = first; i < end; i++) {
            low[k] = fmin(low[k], point_at(lows, i)[k]);
            high[k] = fmax(high[k], point_at(highs, i)[k]);
        }
    }
}

static double squared_distance(struct nearest_query *query, const double *low, const double *high) {
    double square = 0;
    for (uint32_t k = 0; k < query->points.objectives; k++) {
        double x = query->point[k], nearest = x < low[k] ? low[k] : x;
        nearest = nearest > high[k] ? high[k] : nearest;
        square += (nearest - x) * (nearest - x);
    }
    query->effort += query->points.objectives;
    return square;
}

static void find_nearest(struct nearest_query *query, size_t node, size_t begin, size_t count) {
    for (size_t i = begin; count <= LEAF && i < begin + count; i++) {
        const double *other = point_at(&query->points, i);
        double square = squared_distance(query, other, other);
        query->least = square < query->least ? square : query->least;
    }
    if (count <= LEAF)
        return;
    double bounds[2];
    for (size_t side = 0; side < 2; side++)
        bounds[side] = squared_distance(query, point_at(&query->lows, 2 * node + side),
                                        point_at(&query->highs, 2 * node + side));
    for (size_t turn = 0, half = count / 2; turn < 2; turn++) {
        size_t side = turn ^ (bounds[1] < bounds[0]);
        if (bounds[side] < query->least)
            find_nearest(query, 2 * node + side, begin + side * half, side ? count - half : half);
    }
}

static bool arrange(struct nearest_query *query, const struct points *front, struct error *error) {
    size_t count = front->count * front->objectives, nodes = cover_tree_nodes(front->count);
    int64_t *keys = calloc(count + 1, sizeof *keys);
    if (!keys)
        return out_of_memory(error);
    for (size_t i = 0; i < count; i++)
        keys[i] = cost_key(front->at[i]);
    struct cover_tree tree;
    bool ok = cover_tree_build(&tree, keys, front->count, front->objectives, error) &&
              points_create(&query->points, front->count, front->objectives, error) &&
              points_create(&query->lows, nodes, front->objectives, error) &&
              points_create(&query->highs, nodes, front->objectives, error);
    for (size_t i = 0; ok && i < count; i++)
        query->points.at[i] = cost_of_key(tree.points[i]);
    if (ok)
        enclose(query, 1, 0, front->count);
    cover_tree_free(&tree);
    free(keys);
    return ok;
}

bool measure_igd(const struct points *front, const struct points *reference, struct brake brake,
                 double *igd, struct error *error) {
    struct nearest_query query = {0};
    bool ok = arrange(&query, front, error);
    double sum = 0;
    for (size_t i = 0; ok && i < reference->count && !isnan(sum); i++) {
        query.point = point_at(reference, i);
        query.least = INFINITY;
        find_nearest(&query, 1, 0, front->count);
        if (!must_stop(brake))
            query.effort = 0;
        sum += query.effort > HURRIED_EFFORT ? (double)NAN : sqrt(query.least);
    }
    *igd = sum / (double)reference->count;
    free(query.points.at);
    free(query.lows.at);
    free(query.highs.at);
    return ok;
}
