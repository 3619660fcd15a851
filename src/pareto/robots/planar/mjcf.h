/* The part of MuJoCo's model format that planar robots use. Fields are named as its attributes. */
#pragma once

#include "io/source.h"

enum { MAX_MJCF_PARTS = 32, MJCF_NAME_SIZE = 64, WORLD_BODY = 0 };

/** The values of the attributes that take a word. */
enum mjcf_word {
    MJCF_AUTO,
    MJCF_TRUE,
    MJCF_FALSE,
    MJCF_DEGREE,
    MJCF_RADIAN,
    MJCF_HINGE,
    MJCF_SLIDE,
    MJCF_SPHERE,
    MJCF_CAPSULE,
    MJCF_PLANE,
};

/** A body, a joint, a geom or a motor. A number that has no default is NaN until it is given. */
struct mjcf_part {
    const char *at; /* in the source */
    int body;       /* that holds it */
    char name[MJCF_NAME_SIZE], joint[MJCF_NAME_SIZE];
    enum mjcf_word type, limited;
    double pos[3], axis[3], range[2], armature, damping, stiffness;
    double size[3], fromto[6], quat[4], axisangle[4], density, mass;
    double contype, conaffinity, condim, friction[3], solref[2], solimp[3];
    double gear;
};

struct mjcf_parts {
    int count;
    struct mjcf_part usual, at[MAX_MJCF_PARTS];
};

struct mjcf {
    const struct source *source;
    enum mjcf_word angle;
    double settotalmass, timestep, gravity[3], density, viscosity;
    struct mjcf_parts bodies, joints, geoms, motors;
};

/** It refuses any element or attribute that it does not know, as that might change the dynamics. */
bool mjcf_read(struct mjcf *mjcf, const struct source *source, struct error *error);

/** Records that the planar simulator lacks something, and gives false. */
__attribute__((format(printf, 4, 5))) bool
mjcf_refuse(const struct mjcf *mjcf, const char *at, struct error *error, const char *format, ...);
