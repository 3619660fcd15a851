/* Accelerations of a planar tree in time linear in its links, by the articulated-body method
 * (Featherstone, 1983). They minimise a sum of quadratic costs, one for each link and each joint.
 * Inertia gives such a cost, and so does a soft contact or limit while it pushes. */
#pragma once

#include "pareto/robots/planar/model.h"
#include "pareto/robots/real.h"

/** A loop that the compiler unrolls, so that a GPU can keep the arrays in registers. */
#define FOR_CHAIN(name, count) \
    UNROLLED for (int name##_count = (count), (name) = 0; (name) < name##_count; (name)++)

struct vector {
    real x, y;
};

/** The velocity or the acceleration of a link: angular, and that of its hinge. */
struct motion {
    real w, x, y;
};

/** a'Ma / 2 + f'a for the acceleration a of a point, where M is symmetric. */
struct point_cost {
    real xx, xy, yy, x, y;
};

/** The same for a motion, whose angular part has the terms with w. */
struct link_cost {
    real ww, wx, wy, w;
    struct point_cost hinge;
};

/** inertia a^2 / 2 - force a for a joint's own acceleration a. */
struct joint_cost {
    real inertia, force;
};

SHARED_INLINE struct vector turned(struct turn turn, const float *place) {
    struct vector vector = {turn.cos * place[0] - turn.sin * place[1],
                            turn.sin * place[0] + turn.cos * place[1]};
    return vector;
}

/** The same motion, as seen at the end of `arm`. */
SHARED_INLINE struct motion motion_at(struct motion motion, struct vector arm) {
    motion.x -= motion.w * arm.y;
    motion.y += motion.w * arm.x;
    return motion;
}

SHARED_INLINE void add_force(struct link_cost *cost, struct vector arm, real x, real y) {
    cost->w -= arm.x * y - arm.y * x;
    cost->hinge.x -= x;
    cost->hinge.y -= y;
}

SHARED_INLINE void add_point(struct link_cost *cost, struct vector arm, struct point_cost point) {
    real wx = point.xy * arm.x - point.xx * arm.y, wy = point.yy * arm.x - point.xy * arm.y;
    cost->ww += wy * arm.x - wx * arm.y;
    cost->wx += wx;
    cost->wy += wy;
    cost->hinge.xx += point.xx;
    cost->hinge.xy += point.xy;
    cost->hinge.yy += point.yy;
    add_force(cost, arm, -point.x, -point.y);
}

SHARED_INLINE void add_child(struct link_cost *cost, struct vector arm, struct link_cost child) {
    cost->ww += child.ww + 2 * (child.wy * arm.x - child.wx * arm.y);
    cost->wx += child.wx;
    cost->wy += child.wy;
    cost->w += child.w;
    add_point(cost, arm, child.hinge);
}

/** A link's best angular acceleration, as a linear function of its parent's motion at its hinge. */
struct response {
    real w, x, y, constant;
};

/** Turns the cost of a link with all that it carries into the cost that its parent feels. */
SHARED_INLINE struct response free_hinge(struct link_cost *cost, real inertia, real torque) {
    real share = 1 / (cost->ww + inertia);
    struct response best = {share * inertia, share * cost->wx, share * cost->wy,
                            share * (torque - cost->w)};
    cost->hinge.xx -= best.x * cost->wx;
    cost->hinge.xy -= best.x * cost->wy;
    cost->hinge.yy -= best.y * cost->wy;
    cost->hinge.x += best.constant * cost->wx;
    cost->hinge.y += best.constant * cost->wy;
    cost->ww *= best.w;
    cost->wx *= best.w;
    cost->wy *= best.w;
    cost->w = torque - inertia * best.constant;
    return best;
}

SHARED_INLINE struct motion move_slides(int slides, struct point_cost cost,
                                        const struct joint_cost *joints) {
    struct motion base = {as_real(0), as_real(0), as_real(0)};
    real xx = cost.xx + joints[0].inertia, x = joints[0].force - cost.x;
    if (slides == 1)
        base.x = x / xx;
    if (slides == 2) {
        real yy = cost.yy + joints[1].inertia, y = joints[1].force - cost.y;
        real inverse = 1 / (xx * yy - cost.xy * cost.xy);
        base.x = (yy * x - cost.xy * y) * inverse;
        base.y = (xx * y - cost.xy * x) * inverse;
    }
    return base;
}

/** `arms` lead to each hinge from its parent's. It uses up `costs`, and gives the accelerations of
 * the links and of the joints. */
SHARED_INLINE void minimise(struct skeleton skeleton, const struct planar_model *model,
                            const struct vector *arms, struct link_cost *costs,
                            const struct joint_cost *joints, struct motion *links, real *a) {
    struct response responses[MAX_LINKS];
    FOR_CHAIN (back, skeleton.links) {
        int link = skeleton.links - 1 - back, joint = skeleton.slides + link;
        responses[link] = free_hinge(&costs[link], joints[joint].inertia,
                                     model->joints[joint].sign * joints[joint].force);
        if (link > 0)
            add_child(&costs[parent_of(skeleton, link)], arms[link], costs[link]);
    }
    struct motion base = move_slides(skeleton.slides, costs[0].hinge, joints);
    FOR_CHAIN (slide, skeleton.slides)
        a[slide] = slide == 0 ? base.x : base.y;
    FOR_CHAIN (link, skeleton.links) {
        struct motion at = link ? motion_at(links[parent_of(skeleton, link)], arms[link]) : base;
        struct response best = responses[link];
        int joint = skeleton.slides + link;
        links[link] = at;
        links[link].w = (best.constant + best.w * at.w) - (best.x * at.x + best.y * at.y);
        a[joint] = model->joints[joint].sign * (links[link].w - at.w);
    }
}

/** The cost of a link's inertia, given where its centre of mass now is. */
SHARED_INLINE struct link_cost inertia_cost(const struct planar_link *link, struct vector centre) {
    real zero = as_real(0), mass = as_real(link->mass);
    struct link_cost cost = {as_real(link->inertia),
                             -link->mass * centre.y,
                             link->mass * centre.x,
                             zero,
                             {mass, zero, mass, zero, zero}};
    return cost;
}
