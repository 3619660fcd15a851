#include "io/rules/nearest.h"

#include "core/text.h"

#include <stdio.h>
#include <string.h>

/* Damerau and Levenshtein's distance, or `enough` as soon as it cannot be less. */
static size_t edit_distance(const char *one, const char *other, size_t enough) {
    size_t height = strlen(one), width = strlen(other), table[NEAREST_SIZE][NEAREST_SIZE];
    if (max_u64(height, width) - min_u64(height, width) >= enough)
        return enough;
    for (size_t j = 0; j <= width; j++)
        table[0][j] = j;
    for (size_t i = 1; i <= height; i++) {
        size_t least = table[i][0] = i;
        for (size_t j = 1; j <= width; j++) {
            size_t best = min_u64(table[i - 1][j], table[i][j - 1]) + 1;
            best = min_u64(best, table[i - 1][j - 1] + (one[i - 1] != other[j - 1]));
            if (i > 1 && j > 1 && one[i - 1] == other[j - 2] && one[i - 2] == other[j - 1])
                best = min_u64(best, table[i - 2][j - 2] + 1);
            table[i][j] = best;
            least = min_u64(least, best);
        }
        if (least >= enough)
            return enough;
    }
    return table[height][width];
}

void nearest_offer(struct nearest *nearest, const char *text) {
    char folded[NEAREST_SIZE];
    text_fold(text, folded, sizeof folded);
    size_t distance = edit_distance(nearest->typed, folded, nearest->distance);
    /* What follows the first word or words is often a unit or a remark. */
    for (char *space; (space = strrchr(folded, ' ')) != NULL && distance > 1;) {
        *space = '\0';
        distance = min_u64(distance, edit_distance(nearest->typed, folded, distance) + 1);
    }
    if (*text && distance < nearest->distance) {
        nearest->text = text;
        nearest->distance = distance;
    }
}

struct nearest nearest_among(const struct names *names, const char *typed) {
    struct nearest nearest = {.distance = NEAREST_SIZE};
    text_fold(typed, nearest.typed, sizeof nearest.typed);
    for (size_t i = 0; i < names->count; i++)
        nearest_offer(&nearest, name_at(names, i));
    return nearest;
}

const char *nearest_hint(const struct nearest *nearest, char hint[2 * NEAREST_SIZE]) {
    *hint = '\0';
    if (nearest->text)
        snprintf(hint, (size_t)2 * NEAREST_SIZE, "; the nearest is \"%.80s\"", nearest->text);
    return hint;
}
