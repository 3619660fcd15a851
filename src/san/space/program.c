#include "san/space/program.h"

#include "san/language/limits.h"

static const struct san_range ANYTHING = {-INFINITY, INFINITY}, EITHER = {0, 1};

static bool add_parts(struct san_program *program, const struct san_node *leaf, struct arena *arena,
                      struct error *error) {
    const struct san_layout *layout = program->layout;
    const struct san_model *model = layout->model;
    bool single = leaf->left == leaf->right;
    uint32_t g = single ? layout->group_of[leaf->left] : 0;
    for (uint32_t end = single ? g + 1 : layout->group_count; g < end; g++) {
        const struct san_group *group = &layout->groups[g];
        struct san_part part = {
            g, group->offset, count_below(group->members, group->size, leaf->left),
            count_below(group->members, group->size, leaf->right + 1), NO_INDEX};
        if (leaf->state != NO_INDEX && part.first < part.end)
            part.state = san_position(model, (uint32_t)(group->body - model->bodies), leaf->state);
        if (part.first == part.end || (leaf->state != NO_INDEX && part.state == NO_INDEX))
            continue;
        if (program->part_count == SAN_MOST_TERMS)
            return FAIL(error, ERROR_INPUT, "%s: the spans expand past the limit of %d terms",
                        model->file, SAN_MOST_TERMS);
        if (!GROW_IN(arena, program->parts, program->part_room, program->part_count + 1))
            return out_of_memory(error);
        program->parts[program->part_count++] = part;
    }
    return true;
}

bool san_program_open(struct san_program *program, const struct san_layout *layout,
                      const uint32_t *roots, size_t root_count, struct arena *arena,
                      struct error *error) {
    *program = (struct san_program){.layout = layout};
    uint32_t count = 0, *nodes = san_nodes_under(layout->model, roots, root_count, &count, arena);
    bool ok = (nodes && NEW_IN(arena, program->steps, count)) || out_of_memory(error);
    for (uint32_t i = 0; ok && i < count; i++) {
        const struct san_node *node = &layout->model->nodes[nodes[i]];
        struct san_step step = {node->operation, nodes[i], node->left, node->right};
        if (san_reads_state(node->operation)) {
            step.left = (uint32_t)program->part_count;
            ok = add_parts(program, node, arena, error);
            step.right = (uint32_t)program->part_count;
        }
        if (node->operation != SAN_CONSTANT)
            program->steps[program->step_count++] = step;
    }
    return ok;
}

double *san_new_values(const struct san_model *model, struct arena *arena) {
    double *values;
    if (NEW_IN(arena, values, model->node_count))
        for (uint32_t i = 0; i < model->node_count; i++)
            values[i] = model->nodes[i].value;
    return values;
}

/* Adds `count` members in `state` to a sum or product of rewards. */
static inline long double add_rewards(const struct san_program *program,
                                      enum san_operation operation, const struct san_part *part,
                                      uint32_t state, uint32_t count, long double value) {
    if (part->state != NO_INDEX && state != part->state)
        return value;
    long double reward = program->layout->groups[part->group].body->rewards[state];
    if (operation == SAN_REWARD_SUM)
        return value + reward * count;
    for (; count > 1; count /= 2) {
        value *= count % 2 ? reward : 1;
        reward *= reward;
    }
    return value * reward;
}

/* Rewards are rounded once, at the end, so that neither their order nor lumping decides whether
 * ten of 0.1 reach a threshold of 1. */
static inline double leaf_value(const struct san_program *program, const struct san_step *step,
                                const struct san_view *view) {
    long double rewards = step->operation == SAN_REWARD_PRODUCT;
    uint32_t whole = 0;
    for (uint32_t p = step->left; p < step->right; p++) {
        const struct san_part *part = &program->parts[p];
        const struct san_occupancy *occupancy = view->occupancies + part->offset;
        const struct san_occupancy *last = occupancy + view->lengths[part->group];
        for (uint32_t start = 0; start < part->end && occupancy < last;
             start += occupancy++->count) {
            uint32_t first = max_u32(start, part->first);
            uint32_t end = min_u32(start + occupancy->count, part->end);
            if (first >= end)
                continue;
            if (step->operation == SAN_COUNT)
                whole += (occupancy->state == part->state) * (end - first);
            else if (step->operation == SAN_POSITION)
                whole = occupancy->state;
            else
                rewards = add_rewards(program, step->operation, part, occupancy->state, end - first,
                                      rewards);
        }
    }
    return step->operation == SAN_COUNT || step->operation == SAN_POSITION ? whole
                                                                           : (double)rewards;
}

void san_evaluate(const struct san_program *program, const struct san_view *view, double *values) {
    for (size_t i = 0; i < program->step_count; i++) {
        const struct san_step *step = &program->steps[i];
        values[step->node] =
            san_reads_state(step->operation)
                ? leaf_value(program, step, view)
                : san_apply(step->operation, values[step->left], values[step->right]);
    }
}

static struct san_range exactly(double value) {
    return isfinite(value) ? (struct san_range){value, value} : ANYTHING;
}

struct san_range *san_new_ranges(const struct san_model *model, struct arena *arena) {
    struct san_range *ranges;
    if (NEW_IN(arena, ranges, model->node_count))
        for (uint32_t i = 0; i < model->node_count; i++)
            ranges[i] = exactly(model->nodes[i].value);
    return ranges;
}

/* What one member that will be in `next` or a later state adds to a sum. */
static struct san_range share_of_one(enum san_operation operation, const struct san_body *body,
                                     uint32_t wanted, uint32_t next) {
    uint32_t last = body->state_count - 1;
    if (operation == SAN_POSITION)
        return (struct san_range){next, last};
    if (wanted == NO_INDEX)
        return (struct san_range){body->least_reward, body->most_reward};
    double value = wanted < next ? 0 : operation == SAN_COUNT ? 1 : body->rewards[wanted];
    return next == last ? exactly(value) : (struct san_range){fmin(value, 0), fmax(value, 0)};
}

static struct san_range leaf_range(const struct san_program *program, const struct san_step *step,
                                   const struct san_view *view) {
    struct san_range range = exactly(leaf_value(program, step, view));
    double size = fabs(range.most);
    bool open = false;
    for (uint32_t p = step->left; p < step->right; p++) {
        const struct san_part *part = &program->parts[p];
        uint32_t placed = 0, next = 0;
        for (uint32_t i = 0; i < view->lengths[part->group]; i++) {
            placed += view->occupancies[part->offset + i].count;
            next = view->occupancies[part->offset + i].state + 1;
        }
        if (placed >= part->end)
            continue;
        double members = part->end - max_u32(placed, part->first);
        struct san_range share = share_of_one(
            step->operation, program->layout->groups[part->group].body, part->state, next);
        range.least += members * share.least;
        range.most += members * share.most;
        size += members * (fabs(share.least) + fabs(share.most));
        open = true;
    }
    if (open && step->operation == SAN_REWARD_PRODUCT)
        return san_surely_false(exactly(leaf_value(program, step, view))) ? exactly(0) : ANYTHING;
    /* Rewards will be added in another order, and round differently. */
    double slack = open && step->operation == SAN_REWARD_SUM ? size * 1e-10 : 0;
    return (struct san_range){range.least - slack, range.most + slack};
}

static struct san_range hull(const double values[4]) {
    struct san_range range = {values[0], values[0]};
    for (int i = 1; i < 4; i++) {
        range.least = values[i] < range.least ? values[i] : range.least;
        range.most = values[i] > range.most ? values[i] : range.most;
    }
    return range;
}

static struct san_range truth_of(struct san_range range) {
    return (struct san_range){san_surely_true(range), !san_surely_false(range)};
}

/* Nearly every operation takes its extremes at the corners of its operands' ranges. */
static struct san_range combine(enum san_operation operation, struct san_range a,
                                struct san_range b) {
    bool logical = operation >= SAN_AND && operation <= SAN_EQUIVALENT;
    bool compares = operation >= SAN_EQUAL && operation <= SAN_AT_LEAST;
    if (logical) {
        a = truth_of(a);
        b = truth_of(b);
    } else if (isinf(a.most) || isinf(b.most)) {
        return compares ? EITHER : ANYTHING;
    }
    if (operation == SAN_DIVIDE && !san_surely_true(b))
        return ANYTHING;
    if ((operation == SAN_EQUAL || operation == SAN_UNEQUAL) && a.least <= b.most &&
        b.least <= a.most && (a.least < a.most || b.least < b.most))
        return EITHER;
    return hull(
        (double[]){san_apply(operation, a.least, b.least), san_apply(operation, a.least, b.most),
                   san_apply(operation, a.most, b.least), san_apply(operation, a.most, b.most)});
}

void san_bound(const struct san_program *program, const struct san_view *view,
               struct san_range *ranges) {
    for (size_t i = 0; i < program->step_count; i++) {
        const struct san_step *step = &program->steps[i];
        struct san_range range =
            san_reads_state(step->operation)
                ? leaf_range(program, step, view)
                : combine(step->operation, ranges[step->left], ranges[step->right]);
        ranges[step->node] = isfinite(range.least) && isfinite(range.most) ? range : ANYTHING;
    }
}
