#include "pareto/evolve/generation.h"

static void breed_children(struct machine *machine, const struct population *p) {
    if (p->kind == PROBLEM_KNAPSACK) {
        machine->for_each(machine, p, STEP_pack, p->size);
        return;
    }
    if (draws_children(p) && !p->has_children)
        machine->for_each(machine, p, STEP_draw_child, p->size * p->lanes);
    machine->breed(machine, p);
    if (is_costly(p->kind))
        machine->for_each(machine, p, STEP_export_child, p->size * p->lanes);
}

void make_children(struct machine *machine, const struct population *p) {
    machine->for_each(machine, p, STEP_mate, p->rows);
    breed_children(machine, p);
}

void remeasure_children(struct machine *machine, const struct population *p) {
    struct population given = *p;
    given.has_children = true;
    breed_children(machine, &given);
}

void score_initial_members(struct machine *machine, const struct population *p) {
    machine->for_each(machine, p, STEP_mate, 1); /* which counts the candidates */
    if (!is_costly(p->kind))
        breed_children(machine, p);
    machine->for_each(machine, p, STEP_score, p->size);
}

static void admit_by_keys(struct machine *machine, const struct population *p) {
    machine->count_ahead(machine, p, 0);
    machine->for_each(machine, p, STEP_admit, p->rows);
    machine->partition(machine, p);
}

static void select_by_niches(struct machine *machine, const struct population *p) {
    struct point_set units = point_set_of(p->units, p->rows, p->ranked, &p->state->shortlist);
    machine->sort_fronts(machine, p);
    machine->for_each(machine, p, STEP_find_extremes, p->rows);
    machine->for_each(machine, p, STEP_find_intercepts, 1);
    machine->for_each(machine, p, STEP_normalise, p->rows);
    machine->find_nearest(machine, p, units, false, p->nearest);
    machine->for_each(machine, p, STEP_count_niches, p->rows);
    machine->for_each(machine, p, STEP_queue_in_niches, p->rows);
    machine->count_ahead(machine, p, UINT64_MAX << NICHE_SHIFT);
    machine->for_each(machine, p, STEP_queue_by_level, p->rows);
    admit_by_keys(machine, p);
}

static void select_by_subproblems(struct machine *machine, const struct population *p) {
    if (!p->is_initial) {
        machine->for_each(machine, p, STEP_score_holders, p->size);
        machine->for_each(machine, p, STEP_challenge, p->size * p->lanes);
    }
    machine->for_each(machine, p, STEP_adopt, p->size);
    machine->partition(machine, p);
}

static void estimate_shares(struct machine *machine, const struct population *population,
                            struct hype_set hype) {
    struct population p = *population;
    p.hype = hype;
    struct point_set samples = point_set_of(p.samples, p.sample_count, NULL, &p.state->samples);
    machine->for_each(machine, &p, STEP_enclose, p.rows);
    machine->for_each(machine, &p, STEP_draw_samples, p.sample_count);
    machine->sum_covers(machine, &p, samples, hype.set, NULL, p.sample_weights);
    machine->for_each(machine, &p, STEP_weigh_samples, p.sample_count);
    machine->sum_covers(machine, &p, hype.set, samples, p.sample_weights, hype.shares);
}

static void select_by_hypervolume(struct machine *machine, const struct population *p) {
    struct generation_state *state = p->state;
    struct point_set contenders = point_set_of(p->points, p->rows, p->ranked, &state->contenders);
    struct point_set members = point_set_of(p->row_points, p->rows, p->order, &state->members);
    machine->sort_fronts(machine, p);
    estimate_shares(machine, p,
                    (struct hype_set){contenders, &state->shortlist_box, p->shares, false});
    machine->for_each(machine, p, STEP_queue_by_share, p->rows);
    admit_by_keys(machine, p);
    estimate_shares(machine, p, (struct hype_set){members, &state->member_box, p->fitness, true});
}

static void select_by_angles(struct machine *machine, const struct population *p) {
    struct point_set units = point_set_of(p->units, p->rows, NULL, &p->state->candidates);
    struct point_set changed = all_directions(p);
    changed.range = &p->state->new_directions;
    if (!p->is_initial) {
        machine->for_each(machine, p, STEP_find_units, p->rows);
        machine->find_nearest(machine, p, units, false, p->nearest);
        machine->for_each(machine, p, STEP_penalise, p->rows);
    }
    machine->for_each(machine, p, STEP_keep_best, p->size);
    machine->for_each(machine, p, STEP_adapt, p->size);
    machine->find_nearest(machine, p, changed, true, p->gaps);
    machine->partition(machine, p);
}

static void select_by_lot(struct machine *machine, const struct population *p) {
    machine->for_each(machine, p, STEP_queue_by_lot, p->rows);
    admit_by_keys(machine, p);
}

void select_survivors(struct machine *machine, const struct population *p) {
    static generation_function *const selections[] = {[PARETO_NSGA3] = select_by_niches,
                                                      [PARETO_MOEAD] = select_by_subproblems,
                                                      [PARETO_HYPE] = select_by_hypervolume,
                                                      [PARETO_RVEA] = select_by_angles,
                                                      [PARETO_RANDOM] = select_by_lot};
    machine->for_each(machine, p, STEP_score, p->rows);
    selections[p->method](machine, p);
}
