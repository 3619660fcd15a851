#include "pareto/front.h"

#include "pareto/cover_tree.h"

#include <stdlib.h>

static bool make_room(struct front *front, size_t room) {
    int64_t *points = realloc(front->points, room * point_size(front) + 1);
    if (!points)
        return false;
    front->points = points;
    unsigned char *solutions = realloc(front->solutions, room * front->solution_size + 1);
    if (!solutions)
        return false;
    front->solutions = solutions;
    front->room = room;
    return true;
}

bool front_extend(struct front *front, size_t count, struct error *error) {
    size_t total = front->count + count;
    if ((total > front->room || !front->points) && !make_room(front, total + front->count / 2))
        return out_of_memory(error);
    memset(front_point(front, front->count), 0, count * point_size(front));
    memset(front_solution(front, front->count), 0, count * front->solution_size);
    front->count = total;
    return true;
}

static void copy_entry(struct front *to, size_t place, const struct front *from, size_t i) {
    memcpy(front_point(to, place), front_point(from, i), point_size(from));
    memcpy(front_solution(to, place), front_solution(from, i), from->solution_size);
}

bool front_append(struct front *front, const struct front *more, struct error *error) {
    size_t first = front->count;
    if (!front_extend(front, more->count, error))
        return false;
    for (size_t i = 0; i < more->count; i++)
        copy_entry(front, first + i, more, i);
    return true;
}

void front_keep(struct front *front, const bool *flags) {
    size_t kept = 0;
    for (size_t i = 0; i < front->count; kept += flags[i++])
        if (flags[i] && kept != i)
            copy_entry(front, kept, front, i);
    front->count = kept;
}

static void sort_from(const struct front *front, struct keyed *order, size_t count, uint32_t k) {
    for (size_t i = 0; i < count; i++)
        order[i].key = ~rising_key(front_point(front, order[i].index)[k]);
    keyed_sort(order, count);
    for (size_t begin = 0, end = 0; k + 1 < front->objectives && begin < count; begin = end) {
        while (end < count && order[end].key == order[begin].key)
            end++;
        if (end - begin > 1)
            sort_from(front, order + begin, end - begin, k + 1);
    }
}

static struct keyed *sorted_order(const struct front *front) {
    struct keyed *order = calloc(front->count + 1, sizeof *order);
    for (size_t i = 0; order && i < front->count; i++)
        order[i].index = (uint32_t)i;
    if (order)
        sort_from(front, order, front->count, 0);
    return order;
}

bool front_prune(struct front *front, struct brake brake, struct error *error) {
    struct cover_tree tree = {0};
    struct keyed *order = sorted_order(front);
    bool *flags = calloc(front->count + 1, sizeof *flags);
    bool ok = ((order && flags) || out_of_memory(error)) &&
              cover_tree_build(&tree, front->points, front->count, front->objectives, error);
    for (size_t i = 0; ok && i < front->count; i++) {
        if (i % QUERIES_BETWEEN_BRAKES == 0 && must_stop(brake)) {
            front->count = 0;
            break;
        }
        const int64_t *point = front_point(front, order[i].index);
        bool repeats =
            i > 0 && memcmp(point, front_point(front, order[i - 1].index), point_size(front)) == 0;
        flags[order[i].index] = !repeats && !is_dominated(&tree, point);
    }
    if (ok)
        front_keep(front, flags);
    cover_tree_free(&tree);
    free(order);
    free(flags);
    return ok;
}

bool front_sort(struct front *front, struct error *error) {
    struct front sorted = empty_front(front->objectives, front->solution_size);
    struct keyed *order = sorted_order(front);
    bool ok = (order || out_of_memory(error)) && front_extend(&sorted, front->count, error);
    for (size_t i = 0; ok && i < front->count; i++)
        copy_entry(&sorted, i, front, order[i].index);
    free(order);
    front_free(ok ? front : &sorted);
    if (ok)
        *front = sorted;
    return ok;
}

void add_front_words(struct word_list *words, const struct front *front) {
    add_word(words, front->count);
    add_words(words, front->points, front->count * front->objectives);
    add_words(words, front->solutions, front->count * front->solution_size / sizeof(uint64_t));
}

bool read_front_words(struct word_cursor *cursor, struct front *front, struct error *error) {
    struct front stored = *front;
    stored.count = min_u64(next_word(cursor), UINT32_MAX);
    stored.points = (int64_t *)next_words(cursor, stored.count * front->objectives);
    stored.solutions =
        (unsigned char *)next_words(cursor, stored.count * front->solution_size / sizeof(uint64_t));
    return cursor->overrun || stored.count == 0 || front_append(front, &stored, error);
}

void front_free(struct front *front) {
    free(front->points);
    free(front->solutions);
    *front = empty_front(front->objectives, front->solution_size);
}
