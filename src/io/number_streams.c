/* The layouts of several constraints: streams of numbers that differ in their order.
 * docs/formats.md shows them. */
#include "io/format.h"
#include "io/number_walk.h"

#include <string.h>

struct matrix_layout {
    bool counted;           /* the file starts with its number of instances */
    bool constraints_first; /* in the header, before the items */
    bool optimum_in_header, optimum_last;
    bool capacities_first; /* before the weights */
};

/* One instance's place in the file. */
struct block {
    uint32_t items, constraints;
    const char *values, *weights, *capacities;
};

/* Line breaks carry no meaning, but where the values and most rows take a line each, a row of
 * another length is a mistake, even if a second mistake makes up the total. */
static bool check_rows(const struct source *source, const struct block *block,
                       struct error *error) {
    const char *at = block->values, *ragged = NULL;
    if (!starts_line(source, at) || split_line(&at, NULL, 0) != block->items ||
        !starts_line(source, block->weights))
        return true;
    size_t length = 0, longest = 0;
    uint32_t even = 0, ragged_row = 0;
    at = block->weights;
    for (uint32_t row = 1; row <= block->constraints && !ends_numbers(at); row++) {
        const char *line = at;
        size_t count = split_line(&at, NULL, 0);
        even += count == block->items;
        longest = max_u64(longest, count);
        if (count != block->items && !ragged)
            ragged = line, length = count, ragged_row = row;
    }
    bool wrapped_or_joined =
        even == 0 && (longest < block->items || longest >= 2 * (size_t)block->items);
    return !ragged || wrapped_or_joined ||
           FAIL_AT(source, ragged, error, "constraint %u has %zu weights for %u items", ragged_row,
                   length, block->items);
}

static bool walk_header(const struct matrix_layout *layout, struct number_walk *walk,
                        struct block *block) {
    const char *first = walk->at;
    if (!walk_pass(walk, layout->optimum_in_header ? 3 : 2, "header numbers", 0))
        return false;
    const char *second = field_after(first);
    return read_count(walk->source, layout->constraints_first ? second : first, "item count",
                      MAX_ITEMS, &block->items, walk->error) &&
           read_count(walk->source, layout->constraints_first ? first : second, "constraint count",
                      MAX_ROWS, &block->constraints, walk->error) &&
           (block->constraints > 0 ||
            FAIL_AT(walk->source, first, walk->error, "there is no constraint"));
}

static bool pass_capacities(struct number_walk *walk, struct block *block) {
    block->capacities = walk->at;
    return walk_pass(walk, block->constraints, "capacities", 0);
}

static bool walk_block(const struct matrix_layout *layout, struct number_walk *walk,
                       struct block *block) {
    if (!walk_header(layout, walk, block))
        return false;
    block->values = walk->at;
    if (!walk_pass(walk, block->items, "values", 0) ||
        (layout->capacities_first && !pass_capacities(walk, block)))
        return false;
    block->weights = walk->at;
    bool ok = check_rows(walk->source, block, walk->error);
    for (uint32_t row = 1; ok && row <= block->constraints; row++)
        ok = walk_pass(walk, block->items, "weights", row);
    return ok && (layout->capacities_first || pass_capacities(walk, block)) &&
           walk_pass(walk, layout->optimum_last, "known optimum", 0);
}

/* The first number after the next "problem NAME" line that has a rule under it, or NULL. */
static const char *next_problem(const char *at) {
    while (*at) {
        bool titled = strncmp(at, "problem", 7) == 0 && blank_length(at + 7);
        size_t fields = split_line(&at, NULL, 0);
        if (titled && fields == 2 && is_plus_rule(at)) {
            split_line(&at, NULL, 0);
            return at;
        }
    }
    return NULL;
}

/* Walks every instance, since a fault in one shifts all that follow, and keeps number `wanted`. */
static bool walk_file(const struct matrix_layout *layout, const struct source *source,
                      uint32_t wanted, struct block *chosen, uint32_t *count, struct error *error) {
    struct number_walk walk = walk_start(source, error);
    const char *problem = layout->optimum_last ? next_problem(walk.at) : NULL;
    bool titled = problem != NULL;
    *count = 1;
    if (layout->counted) {
        if (!read_count(source, walk.at, "instance count", UINT32_MAX - 1, count, error))
            return false;
        walk.at = field_after(walk.at);
    }
    for (; walk.instance <= *count; walk.instance++) {
        struct block block;
        walk.at = titled ? problem : walk.at;
        if (!walk_block(layout, &walk, &block))
            return false;
        if (walk.instance == wanted)
            *chosen = block;
        if (titled ? !ends_numbers(walk.at) : walk.instance == *count && *walk.at)
            return FAIL_AT(source, walk.at, error,
                           "more numbers than the %u items and %u constraints of instance %u need",
                           block.items, block.constraints, walk.instance);
        *count += titled && (problem = next_problem(walk.at)) != NULL;
    }
    return *count > 0 || FAIL_AT(source, walk.last, error, "the file holds no instance");
}

static bool read_matrix(struct reading *reading) {
    struct block block = {0};
    uint32_t count;
    if (!walk_file(reading->format->layout, reading->source, max_u32(reading->options->index, 1),
                   &block, &count, reading->error) ||
        !choose_instance(reading, count) || !reserve_constraints(reading, block.constraints))
        return false;
    reading->constraints = block.constraints;
    const char *at = block.values;
    for (uint32_t i = 0; i < block.items; i++, at = field_after(at))
        if (!add_value(reading, 0, at))
            return false;
    at = block.weights;
    for (uint32_t row = 0; row < block.constraints; row++)
        for (uint32_t i = 0; i < block.items; i++, at = field_after(at))
            if (!add_weight(reading, row, at))
                return false;
    at = block.capacities;
    for (uint32_t row = 0; row < block.constraints; row++, at = field_after(at))
        reading->weights[row].capacity = at;
    return set_capacities(reading);
}

/* A lone instance has as many numbers in the gk layout as in sac94's. Only the lines can tell. */
static enum fit fit_matrix(const struct format *format, const struct source *source,
                           const struct survey *survey) {
    const struct matrix_layout *layout = format->layout;
    const char *start = next_field(source->text);
    if (layout->optimum_last && next_problem(start))
        return FIT_EXACTLY;
    size_t first = survey->first_lines[0];
    bool like_gk = first == 3 && survey->first_lines[1] != 3;
    bool like_sac94 = first == 2 && survey->last_line == 1;
    struct error ignored;
    struct block block = {0};
    uint32_t count;
    if (walk_file(layout, source, 1, &block, &count, &ignored)) {
        bool outranked = (format == &gk_format && like_sac94 && block.constraints > 1) ||
                         (format == &sac94_format && like_gk);
        return outranked ? FIT_NONE : FIT_EXACTLY;
    }
    bool resembles = layout->counted             ? first == 1
                     : layout->optimum_in_header ? first == 3
                                                 : first == 2 && survey->first_lines[1] > 3;
    return resembles && peek_count(start) ? FIT_RESEMBLES : FIT_NONE;
}

static const struct matrix_layout orlib = {.counted = true, .optimum_in_header = true},
                                  gk = {.optimum_in_header = true}, gk_short = {0},
                                  fepss = {.capacities_first = true},
                                  sac94 = {.constraints_first = true,
                                           .optimum_last = true,
                                           .capacities_first = true};

const struct format orlib_format = {"orlib", fit_matrix, read_matrix, .layout = &orlib};
const struct format gk_format = {"gk", fit_matrix, read_matrix, .layout = &gk};
const struct format sac94_format = {"sac94", fit_matrix, read_matrix, .layout = &sac94};
const struct format gk_short_format = {"gk-short", fit_matrix, read_matrix, .layout = &gk_short};
const struct format fepss_format = {"fepss", fit_matrix, read_matrix, .layout = &fepss};
