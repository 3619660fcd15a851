#include "pareto/cover_tree.h"

#include "pareto/keyed.h"

#include <stdlib.h>

static void build(struct cover_tree *tree, const int64_t *points, struct keyed *entries,
                  size_t node, size_t begin, size_t count, uint32_t axis) {
    size_t width = tree->objectives, half = count / 2;
    int64_t *corner = tree->corners + node * width;
    if (count <= LEAF) {
        for (size_t i = begin; i < begin + count; i++) {
            for (size_t k = 0; k < width; k++) {
                int64_t x = tree->points[i * width + k] = points[entries[i].index * width + k];
                corner[k] = i == begin ? x : max_i64(corner[k], x);
            }
        }
        return;
    }
    for (size_t i = begin; i < begin + count; i++)
        entries[i].key = ~rising_key(points[entries[i].index * width + axis]);
    keyed_select(entries + begin, count, half);
    axis = axis + 1 < width ? axis + 1 : 0;
    build(tree, points, entries, 2 * node, begin, half, axis);
    build(tree, points, entries, 2 * node + 1, begin + half, count - half, axis);
    const int64_t *halves = tree->corners + 2 * node * width;
    for (size_t k = 0; k < width; k++)
        corner[k] = max_i64(halves[k], halves[width + k]);
}

bool cover_tree_build(struct cover_tree *tree, const int64_t *points, size_t count,
                      uint32_t objectives, struct error *error) {
    size_t point_size = objectives * sizeof *points, nodes = cover_tree_nodes(count);
    *tree = (struct cover_tree){objectives, count, calloc(count + 1, point_size),
                                calloc(nodes, point_size)};
    struct keyed *entries = calloc(count + 1, sizeof *entries);
    bool ok = tree->points && tree->corners && entries;
    for (size_t i = 0; ok && i < count; i++)
        entries[i].index = (uint32_t)i;
    if (ok)
        build(tree, points, entries, 1, 0, count, 0);
    free(entries);
    return ok || out_of_memory(error);
}

void cover_tree_free(struct cover_tree *tree) {
    free(tree->points);
    free(tree->corners);
    *tree = (struct cover_tree){0};
}

SHARED_INLINE const int64_t *search(const struct cover_tree *tree, uint32_t width,
                                    const int64_t *point, bool strictly) {
    struct cover_branch {
        size_t node, begin, count;
    } stack[64], at = {1, 0, tree->count};
    for (size_t depth = 0;;) {
        bool reaches = covers(tree->corners + at.node * width, point, width);
        if (reaches && at.count > LEAF) {
            size_t half = at.count / 2;
            stack[depth++] =
                (struct cover_branch){2 * at.node + 1, at.begin + half, at.count - half};
            at = (struct cover_branch){2 * at.node, at.begin, half};
            continue;
        }
        for (size_t i = at.begin; reaches && i < at.begin + at.count; i++) {
            const int64_t *other = tree->points + i * width;
            if (covers(other, point, width) && !(strictly && covers(point, other, width)))
                return other;
        }
        if (depth == 0)
            return NULL;
        at = stack[--depth];
    }
}

const int64_t *find_cover(const struct cover_tree *tree, const int64_t *point) {
    switch (tree->objectives) {
    case 2:
        return search(tree, 2, point, false);
    case 3:
        return search(tree, 3, point, false);
    case 4:
        return search(tree, 4, point, false);
    default:
        return search(tree, tree->objectives, point, false);
    }
}

bool is_dominated(const struct cover_tree *tree, const int64_t *point) {
    return search(tree, tree->objectives, point, true) != NULL;
}
