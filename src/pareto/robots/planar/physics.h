/* One step of a planar robot, with MuJoCo's equations: soft contacts in pyramidal cones, soft
 * limits, drag on inertia boxes, and Euler's method with implicit damping. */
#pragma once

#include "pareto/robots/planar/articulated.h"

/** A contact has three rows: the edges of its cone to the left, to the right, and the two that
 * lie out of the plane. */
enum { CONTACT_ROWS = 3, ALL_CONTACT_ROWS = 7, MAX_CONTACTS = 10, MOST_NEWTON_STEPS = 10 };

/** A bit for each row of each contact, and for each joint's limit. */
struct row_set {
    truth contacts, limits;
};

struct planar_state {
    real q[MAX_JOINTS], v[MAX_JOINTS];
    struct row_set
        slack; /* rows that were in touch but did not push: the next step's first guess */
};

/** A row pushes with `weight` times what its acceleration lacks of the `wanted` one. */
struct soft_row {
    real weight, wanted;
};

struct contact {
    struct vector arm;
    struct soft_row normal;
    real wanted_along;
};

/** What a step knows before it has any acceleration. */
struct pose {
    struct vector arms[MAX_LINKS], centres[MAX_LINKS];
    struct link_cost costs[MAX_LINKS];
    struct joint_cost joints[MAX_JOINTS];
    struct contact contacts[MAX_CONTACTS];
    struct soft_row limits[MAX_JOINTS]; /* each wants an acceleration of the joint itself */
    truth at_high_limit;
    struct row_set touching;
    int32_t any_contacts, any_limits; /* in any element */
};

SHARED_INLINE struct soft_row soften(const struct softness *soft, real depth, real speed) {
    real x = clip(depth * soft->inverse_width, 1);
    real rise = choose(x < 0.5F, 2 * x * x, 1 - 2 * (1 - x) * (1 - x));
    real impedance = soft->least + choose(x > 0, rise, as_real(0)) * (soft->most - soft->least);
    struct soft_row row = {soft->mass * impedance / (1 - impedance),
                           soft->stiffness * impedance * depth - soft->damping * speed};
    return row;
}

/** Contacts are numbered by link, and then by end. */
SHARED_INLINE int contact_number(struct skeleton skeleton, int link, int end) {
    FOR_CHAIN (earlier, MAX_LINKS)
        end += earlier < link && skeleton.colliding >> earlier & 1 ? CAPSULE_ENDS : 0;
    return end;
}

SHARED_INLINE void find_contact(struct pose *pose, int number, const struct planar_link *link,
                                struct vector end, real height, struct motion velocity) {
    real depth = link->radius - (height + end.y);
    struct contact *contact = &pose->contacts[number];
    if (!in_any(depth > 0)) {
        const real zero = {0};
        const struct contact none = {{zero, zero}, {zero, zero}, zero};
        *contact = none;
        return;
    }
    pose->any_contacts |= 1 << CONTACT_ROWS * number;
    pose->touching.contacts |= bits_if(depth > 0, ALL_CONTACT_ROWS << CONTACT_ROWS * number);
    contact->arm.x = end.x;
    contact->arm.y = -0.5F * depth - height;
    velocity = motion_at(velocity, contact->arm);
    contact->normal = soften(&link->contact, depth, velocity.y);
    contact->wanted_along = -link->contact.damping * velocity.x;
}

SHARED_INLINE void find_limit(struct pose *pose, int number, const struct planar_joint *joint,
                              real q, real v) {
    truth high = q > joint->high;
    if (!in_any(high | (q < joint->low))) {
        pose->limits[number].weight = pose->limits[number].wanted = as_real(0);
        return;
    }
    pose->any_limits |= 1 << number;
    real away = choose(high, as_real(-1), as_real(1));
    real depth = choose(high, q - joint->high, joint->low - q);
    pose->touching.limits |= bits_if(depth > 0, 1 << number);
    pose->at_high_limit |= bits_if(high, 1 << number);
    pose->limits[number] = soften(&joint->limit, depth, away * v);
    pose->limits[number].wanted *= away;
}

SHARED_INLINE void add_drag(struct link_cost *cost, const struct drag *drag, struct turn turn,
                            struct vector centre, struct motion velocity) {
    struct vector axis = turned(turn, drag->axis);
    velocity = motion_at(velocity, centre);
    real along = velocity.x * axis.x + velocity.y * axis.y;
    real across = velocity.y * axis.x - velocity.x * axis.y;
    along *= -drag->viscous - drag->along * size_of(along);
    across *= -drag->viscous - drag->across * size_of(across);
    add_force(cost, centre, along * axis.x - across * axis.y, along * axis.y + across * axis.x);
    cost->w += velocity.w * (drag->viscous_turning + drag->turning * size_of(velocity.w));
}

/** Of a link, on the way out from the root. */
struct link_state {
    real angle, height;
    struct turn turn;
    struct motion velocity;
    struct vector drift; /* the hinge's acceleration if no joint had any, less gravity */
};

SHARED_INLINE struct link_state base_state(struct skeleton skeleton,
                                           const struct planar_model *model,
                                           const struct planar_state *state) {
    real zero = as_real(0);
    struct link_state base = {
        zero,
        model->links[0].hinge[1] + (skeleton.slides == 2 ? state->q[1] : zero),
        {zero, zero},
        {zero, skeleton.slides > 0 ? state->v[0] : zero, skeleton.slides > 1 ? state->v[1] : zero},
        {as_real(-model->gravity[0]), as_real(-model->gravity[1])}};
    return base;
}

SHARED_INLINE struct link_state state_at(struct link_state parent, struct vector arm) {
    real inward = parent.velocity.w * parent.velocity.w;
    parent.height += arm.y;
    parent.velocity = motion_at(parent.velocity, arm);
    parent.drift.x -= inward * arm.x;
    parent.drift.y -= inward * arm.y;
    return parent;
}

SHARED_INLINE void pose_links(struct skeleton skeleton, const struct planar_model *model,
                              const struct planar_state *state, struct pose *pose) {
    struct link_state states[MAX_LINKS];
    FOR_CHAIN (i, skeleton.links) {
        const struct planar_link *link = &model->links[i];
        int joint = skeleton.slides + i;
        struct link_state at =
            i ? states[parent_of(skeleton, i)] : base_state(skeleton, model, state);
        if (i > 0) {
            pose->arms[i] = turned(at.turn, link->hinge);
            at = state_at(at, pose->arms[i]);
        }
        at.angle += model->joints[joint].sign * state->q[joint];
        at.velocity.w += model->joints[joint].sign * state->v[joint];
        at.turn = turn_by(at.angle);
        states[i] = at;
        struct vector centre = pose->centres[i] = turned(at.turn, link->centre);
        struct vector drift = state_at(at, centre).drift;
        pose->costs[i] = inertia_cost(link, centre);
        add_force(&pose->costs[i], centre, -link->mass * drift.x, -link->mass * drift.y);
        if (skeleton.swims)
            add_drag(&pose->costs[i], &link->drag, at.turn, centre, at.velocity);
        FOR_CHAIN (end, skeleton.colliding >> i & 1 ? CAPSULE_ENDS : 0)
            find_contact(pose, contact_number(skeleton, i, end), link,
                         turned(at.turn, link->ends[end]), at.height, at.velocity);
    }
}

SHARED_INLINE void add_contact(struct link_cost *cost, const struct contact *contact,
                               float friction, truth rows) {
    real zero = as_real(0), weight = contact->normal.weight;
    real left = choose(has_bits(rows, 1), weight, zero);
    real right = choose(has_bits(rows, 2), weight, zero);
    struct point_cost point = {friction * friction * (left + right), friction * (right - left),
                               left + right + choose(has_bits(rows, 4), 2 * weight, zero), zero,
                               zero};
    point.x = -(point.xx * contact->wanted_along + point.xy * contact->normal.wanted);
    point.y = -(point.xy * contact->wanted_along + point.yy * contact->normal.wanted);
    add_point(cost, contact->arm, point);
}

SHARED_INLINE truth pushing_rows(const struct contact *contact, float friction,
                                 struct motion acceleration) {
    acceleration = motion_at(acceleration, contact->arm);
    real normal = acceleration.y - contact->normal.wanted;
    real along = friction * (acceleration.x - contact->wanted_along);
    return bits_if(normal < along, 1) | bits_if(normal < -along, 2) | bits_if(normal < 0, 4);
}

/** A full step of Newton's method: the accelerations if just those `rows` push. Gives the rows that
 * would push at them. */
SHARED_INLINE struct row_set newton_step(struct skeleton skeleton, const struct planar_model *model,
                                         const struct pose *pose, struct row_set rows, real *a) {
    struct link_cost costs[MAX_LINKS];
    struct joint_cost joints[MAX_JOINTS];
    struct motion links[MAX_LINKS];
    FOR_CHAIN (i, skeleton.links) {
        costs[i] = pose->costs[i];
        FOR_CHAIN (end, skeleton.colliding >> i & 1 ? CAPSULE_ENDS : 0) {
            int number = contact_number(skeleton, i, end), shift = CONTACT_ROWS * number;
            if (pose->any_contacts >> shift & 1)
                add_contact(&costs[i], &pose->contacts[number], model->links[i].friction,
                            rows.contacts >> shift);
        }
    }
    FOR_CHAIN (i, skeleton.slides + skeleton.links) {
        joints[i] = pose->joints[i];
        if (pose->any_limits >> i & 1) {
            real weight = choose(has_bits(rows.limits, 1 << i), pose->limits[i].weight, as_real(0));
            joints[i].inertia += weight;
            joints[i].force += weight * pose->limits[i].wanted;
        }
    }
    minimise(skeleton, model, pose->arms, costs, joints, links, a);
    rows.contacts &= 0, rows.limits &= 0;
    FOR_CHAIN (i, skeleton.links) {
        FOR_CHAIN (end, skeleton.colliding >> i & 1 ? CAPSULE_ENDS : 0) {
            int number = contact_number(skeleton, i, end), shift = CONTACT_ROWS * number;
            if (pose->any_contacts >> shift & 1)
                rows.contacts |=
                    pushing_rows(&pose->contacts[number], model->links[i].friction, links[i])
                    << shift;
        }
    }
    FOR_CHAIN (i, skeleton.slides + skeleton.links)
        if (pose->any_limits >> i & 1)
            rows.limits |= bits_if(a[i] < pose->limits[i].wanted, 1 << i);
    rows.contacts &= pose->touching.contacts;
    rows.limits = (rows.limits ^ pose->at_high_limit) & pose->touching.limits;
    return rows;
}

/* A step depends only on its rows, so an element that has settled is not moved by more steps. */
SHARED_INLINE void find_accelerations(struct skeleton skeleton, const struct planar_model *model,
                                      const struct pose *pose, struct row_set *slack, real *a) {
    struct row_set rows = {pose->touching.contacts & ~slack->contacts,
                           pose->touching.limits & ~slack->limits};
    int steps = 0;
    for (bool changes = true; changes && steps < MOST_NEWTON_STEPS; steps++) {
        struct row_set next = newton_step(skeleton, model, pose, rows, a);
        changes = in_any((next.contacts ^ rows.contacts) | (next.limits ^ rows.limits));
        rows = next;
    }
    slack->contacts = pose->touching.contacts & ~rows.contacts;
    slack->limits = pose->touching.limits & ~rows.limits;
}

/* With damping B, the step takes (M + hB)^-1 M a, which is a less (M + hB)^-1 hB a. */
SHARED_INLINE void damp_implicitly(struct skeleton skeleton, const struct planar_model *model,
                                   const struct pose *pose, real *a) {
    struct link_cost costs[MAX_LINKS];
    struct joint_cost joints[MAX_JOINTS];
    struct motion links[MAX_LINKS];
    real excess[MAX_JOINTS];
    FOR_CHAIN (i, skeleton.links)
        costs[i] = inertia_cost(&model->links[i], pose->centres[i]);
    FOR_CHAIN (i, skeleton.slides + skeleton.links) {
        float damping = model->time_step * model->joints[i].damping;
        joints[i].inertia = as_real(model->joints[i].armature + damping);
        joints[i].force = damping * a[i];
    }
    minimise(skeleton, model, pose->arms, costs, joints, links, excess);
    FOR_CHAIN (i, skeleton.slides + skeleton.links)
        a[i] -= excess[i];
}

SHARED_INLINE void planar_step(enum robot_task task, const struct planar_model *model,
                               const real *actions, struct planar_state *state) {
    const struct skeleton skeleton = skeleton_of(task);
    const truth none = {0};
    struct pose pose;
    real a[MAX_JOINTS];
    pose.touching.contacts = pose.touching.limits = pose.at_high_limit = none;
    pose.any_contacts = pose.any_limits = 0;
    pose_links(skeleton, model, state, &pose);
    FOR_CHAIN (i, skeleton.slides + skeleton.links) {
        const struct planar_joint *joint = &model->joints[i];
        int motor = i - skeleton.first_motor;
        real force = joint->weight - joint->damping * state->v[i] - joint->stiffness * state->q[i];
        pose.joints[i].inertia = as_real(joint->armature);
        pose.joints[i].force = motor >= 0 && motor < sizes_of(task).actions
                                   ? force + joint->gear * actions[motor]
                                   : force;
        find_limit(&pose, i, joint, state->q[i], state->v[i]);
    }
    find_accelerations(skeleton, model, &pose, &state->slack, a);
    damp_implicitly(skeleton, model, &pose, a);
    FOR_CHAIN (i, skeleton.slides + skeleton.links) {
        state->v[i] += model->time_step * a[i];
        state->q[i] += model->time_step * state->v[i];
    }
}
