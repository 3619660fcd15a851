/* A planar robot: slides that carry a root, and a tree of links with a hinge each. In the plane, x
 * is forward, y is up or to the left, and angles are anticlockwise. */
#pragma once

#include "pareto/robots/task.h"

enum { MAX_LINKS = 7, MAX_JOINTS = 9, CAPSULE_ENDS = 2, MAX_PLANAR_INPUTS = 17 };
enum { MAX_PLANAR_POLICY = 390 };

/** What the simulator is compiled for. The slides are the first joints, and the hinges follow. */
struct skeleton {
    int slides, links;
    int fork;        /* the link that starts a second limb at link 0, or 0 */
    int first_motor; /* the joint of the first action; the others follow */
    int colliding;   /* a bit for each link whose capsule can touch the floor */
    bool swims;
};

SHARED_INLINE struct skeleton skeleton_of(enum robot_task task) {
    const struct skeleton skeletons[] = {{2, 7, 4, 3, 0x5B, false}, {2, 4, 0, 3, 0x08, false},
                                         {2, 7, 4, 3, 0x49, false}, {2, 3, 0, 3, 0, true},
                                         {1, 2, 0, 0, 0, false},    {0, 2, 0, 0, 0, false}};
    return skeletons[task];
}

/** For a link other than 0. */
SHARED_INLINE int parent_of(struct skeleton skeleton, int link) {
    return link == skeleton.fork ? 0 : link - 1;
}

/** Of a limit or a contact, in MuJoCo's terms. The impedance rises from `least` to `most` over a
 * width of penetration. */
struct softness {
    float stiffness, damping;
    float least, most, inverse_width;
    float mass; /* the inverse of MuJoCo's invweight, with a contact's factor for friction */
};

struct planar_joint {
    float sign; /* -1 for a hinge whose positions count clockwise */
    float armature, damping, stiffness, gear;
    float weight; /* of what a slide moves before the first hinge; its mass is in the armature */
    float low, high;
    struct softness limit;
};

/** Resistance along a capsule, across it and to its turning. */
struct drag {
    float axis[2];
    float viscous, viscous_turning, along, across, turning;
};

/** Places are from its hinge, in the model's own pose. */
struct planar_link {
    float hinge[2];                 /* from the parent's; that of link 0 is from the floor */
    float centre[2], mass, inertia; /* the last is about the hinge */
    float ends[CAPSULE_ENDS][2], radius, friction;
    struct softness contact;
    struct drag drag;
};

struct planar_model {
    float time_step, gravity[2];
    struct planar_joint joints[MAX_JOINTS];
    struct planar_link links[MAX_LINKS];
};
