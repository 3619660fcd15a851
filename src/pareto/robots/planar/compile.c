#include "pareto/robots/planar/compile.h"

#include "pareto/robots/planar/articulated.h"
#include "pareto/robots/planar/mjcf.h"

#include <stdlib.h>
#include <string.h>

/* In place of a link: what the slides alone move, and what is no part of the robot. */
enum { CARRIAGE = -1, SCENERY = -2 };

static const float NO_LIMIT = 1e6F;

/** A sphere, or a capsule about `axis`. */
struct solid {
    double centre[3], axis[3], radius, half_length;
    double mass, inertia_along, inertia_across;
};

struct compilation {
    struct mjcf mjcf;
    enum robot_task task;
    struct skeleton skeleton;
    struct planar_model *model;
    struct error *error;
    int up, normal; /* which of the file's axes are y, and at right angles to the plane */
    double places[MAX_MJCF_PARTS][3]; /* of bodies */
    int links[MAX_MJCF_PARTS];        /* that they belong to */
    const struct mjcf_part *joints[MAX_JOINTS];
    double hinges[MAX_LINKS][3];
    struct solid solids[MAX_MJCF_PARTS];
};

#define REFUSE(c, part, ...) mjcf_refuse(&(c)->mjcf, (part)->at, (c)->error, __VA_ARGS__)

static double radians(const struct compilation *c, double angle) {
    return c->mjcf.angle == MJCF_RADIAN ? angle : angle * M_PI / 180;
}

static double normalise(double *vector, int size) {
    double squares = 0;
    for (int k = 0; k < size; k++)
        squares += vector[k] * vector[k];
    for (int k = 0; k < size; k++)
        vector[k] /= sqrt(squares);
    return sqrt(squares);
}

static void project(const struct compilation *c, const double *point, const double *origin,
                    float *planar) {
    planar[0] = (float)(point[0] - origin[0]);
    planar[1] = (float)(point[c->up] - origin[c->up]);
}

static bool lies_along(const double *axis, int k) {
    return axis[k] != 0 && axis[(k + 1) % 3] == 0 && axis[(k + 2) % 3] == 0;
}

static bool add_joint(struct compilation *c, const struct mjcf_part *joint, int number) {
    int link = number - c->skeleton.slides, *own = &c->links[joint->body];
    bool fits = link < 0
                    ? joint->type == MJCF_SLIDE && joint->body == 1 &&
                          lies_along(joint->axis, number ? c->up : 0) &&
                          joint->axis[number ? c->up : 0] > 0
                    : joint->type == MJCF_HINGE && lies_along(joint->axis, c->normal) &&
                          *own == (link ? parent_of(c->skeleton, link) : CARRIAGE) &&
                          (number == 0 || link == 0 || c->joints[number - 1]->body != joint->body);
    if (!fits)
        return REFUSE(c, joint, "this joint in %s", task_names[c->task].name);
    c->joints[number] = joint;
    *own = link < 0 ? CARRIAGE : link;
    for (int k = 0; link >= 0 && k < 3; k++)
        c->hinges[link][k] = c->places[joint->body][k] + joint->pos[k];
    return true;
}

/* The robot is the first body of the world. The reacher's target, which never moves, is another. */
static bool find_links(struct compilation *c) {
    const struct mjcf *mjcf = &c->mjcf;
    int found = 0, wanted = c->skeleton.slides + c->skeleton.links;
    c->links[WORLD_BODY] = SCENERY;
    for (int body = 1; body < mjcf->bodies.count; body++) {
        const struct mjcf_part *part = &mjcf->bodies.at[body];
        for (int k = 0; k < 3; k++)
            c->places[body][k] = c->places[part->body][k] + part->pos[k];
        c->links[body] = body == 1 ? CARRIAGE : c->links[part->body];
        for (int i = 0; c->links[body] != SCENERY && i < mjcf->joints.count; i++) {
            const struct mjcf_part *joint = &mjcf->joints.at[i];
            if (joint->body == body && found++ < wanted && !add_joint(c, joint, found - 1))
                return false;
        }
    }
    struct task_sizes sizes = sizes_of(c->task);
    return (found == wanted && mjcf->joints.count == sizes.velocities &&
            mjcf->motors.count == sizes.actions) ||
           FAIL(c->error, ERROR_INPUT, "%s: %s needs %d joints and %d motors, not %d and %d",
                mjcf->source->name, task_names[c->task].name, sizes.velocities, sizes.actions,
                mjcf->joints.count, mjcf->motors.count);
}

/* Where the geom's own z axis points. */
static void find_axis(const struct compilation *c, const struct mjcf_part *geom, double *axis) {
    double q[4];
    memcpy(q, geom->quat, sizeof q);
    if (!isnan(geom->axisangle[0])) {
        double half = radians(c, geom->axisangle[3]) / 2;
        normalise(memcpy(q + 1, geom->axisangle, 3 * sizeof *q), 3);
        q[0] = cos(half), q[1] *= sin(half), q[2] *= sin(half), q[3] *= sin(half);
    }
    normalise(q, 4);
    axis[0] = 2 * (q[1] * q[3] + q[0] * q[2]);
    axis[1] = 2 * (q[2] * q[3] - q[0] * q[1]);
    axis[2] = 1 - 2 * (q[1] * q[1] + q[2] * q[2]);
}

static struct solid solid_of(const struct compilation *c, const struct mjcf_part *geom) {
    struct solid solid = {.radius = geom->size[0], .half_length = geom->size[1]};
    bool has_ends = !isnan(geom->fromto[0]);
    for (int k = 0; k < 3; k++) {
        solid.centre[k] = c->places[geom->body][k] +
                          (has_ends ? (geom->fromto[k] + geom->fromto[k + 3]) / 2 : geom->pos[k]);
        solid.axis[k] = geom->fromto[k] - geom->fromto[k + 3];
    }
    if (has_ends)
        solid.half_length = normalise(solid.axis, 3) / 2;
    else
        find_axis(c, geom, solid.axis);
    double r = solid.radius, length = geom->type == MJCF_CAPSULE ? 2 * solid.half_length : 0;
    solid.mass =
        isnan(geom->mass) ? geom->density * M_PI * r * r * (length + 4 * r / 3) : geom->mass;
    double caps = solid.mass * 4 * r / (4 * r + 3 * length), shaft = solid.mass - caps;
    solid.inertia_along = (shaft / 2 + caps * 2 / 5) * r * r;
    solid.inertia_across = shaft * (3 * r * r + length * length) / 12 +
                           caps * (2 * r * r / 5 + length * (3 * r + 2 * length) / 8);
    return solid;
}

static bool weigh_solids(struct compilation *c) {
    const struct mjcf_parts *geoms = &c->mjcf.geoms;
    double total = 0;
    for (int i = 0; i < geoms->count; i++) {
        const struct mjcf_part *geom = &geoms->at[i];
        c->solids[i] = solid_of(c, geom);
        if (geom->body == WORLD_BODY)
            continue;
        if ((geom->type != MJCF_CAPSULE && geom->type != MJCF_SPHERE) ||
            !(c->solids[i].radius > 0 && c->solids[i].inertia_across >= 0))
            return REFUSE(c, geom, "a moving geom that is no capsule or sphere with a size");
        total += c->solids[i].mass;
    }
    double scale = c->mjcf.settotalmass > 0 ? c->mjcf.settotalmass / total : 1;
    for (struct solid *solid = c->solids; solid < c->solids + geoms->count; solid++)
        solid->mass *= scale, solid->inertia_along *= scale, solid->inertia_across *= scale;
    return true;
}

/* MuJoCo drags the box that has the same inertia. */
static struct drag drag_of(const struct compilation *c, const struct solid *solid) {
    double width = sqrt(6 * solid->inertia_along / solid->mass), density = c->mjcf.density;
    double length = sqrt(6 * (2 * solid->inertia_across - solid->inertia_along) / solid->mass);
    double diameter = (2 * width + length) / 3, viscous = M_PI * diameter * c->mjcf.viscosity;
    return (struct drag){{(float)solid->axis[0], (float)solid->axis[c->up]},
                         (float)(3 * viscous),
                         (float)(viscous * diameter * diameter),
                         (float)(density * width * width / 2),
                         (float)(density * width * length / 2),
                         (float)(density * width * (pow(width, 4) + pow(length, 4)) / 64)};
}

static bool is_flat_capsule(const struct compilation *c, int geom) {
    return c->mjcf.geoms.at[geom].type == MJCF_CAPSULE &&
           fabs(c->solids[geom].axis[c->normal]) < 1e-6;
}

static bool fill_link(struct compilation *c, int number) {
    struct planar_link *link = &c->model->links[number];
    const double *hinge = c->hinges[number], origin[3] = {0};
    double mass = 0, inertia = 0, centre[3] = {0};
    for (int i = 0; i < c->mjcf.geoms.count; i++) {
        const struct solid *solid = &c->solids[i];
        if (c->links[c->mjcf.geoms.at[i].body] != number)
            continue;
        if (c->skeleton.swims && (mass > 0 || !is_flat_capsule(c, i)))
            return REFUSE(c, &c->mjcf.geoms.at[i], "drag on anything but one capsule in the plane");
        double x = solid->centre[0] - hinge[0], y = solid->centre[c->up] - hinge[c->up];
        double tilt = solid->axis[c->normal] * solid->axis[c->normal];
        mass += solid->mass;
        inertia += tilt * solid->inertia_along + (1 - tilt) * solid->inertia_across +
                   solid->mass * (x * x + y * y);
        for (int k = 0; k < 3; k++)
            centre[k] += solid->mass * solid->centre[k];
        link->drag = drag_of(c, solid);
    }
    for (int k = 0; k < 3; k++)
        centre[k] /= mass;
    project(c, hinge, number ? c->hinges[parent_of(c->skeleton, number)] : origin, link->hinge);
    project(c, centre, hinge, link->centre);
    link->mass = (float)mass;
    link->inertia = (float)inertia;
    return mass > 0 || REFUSE(c, c->joints[c->skeleton.slides + number], "a link with no mass");
}

/* Two parts' parameters are averaged. `mass` is left for later. */
static bool fill_softness(const struct compilation *c, const struct mjcf_part *one,
                          const struct mjcf_part *other, struct softness *softness) {
    double time = fmax((one->solref[0] + other->solref[0]) / 2, 2 * c->mjcf.timestep);
    double ratio = (one->solref[1] + other->solref[1]) / 2, impedances[2];
    double width = (one->solimp[2] + other->solimp[2]) / 2;
    for (int k = 0; k < 2; k++)
        impedances[k] = fmin(fmax((one->solimp[k] + other->solimp[k]) / 2, 1e-4), 0.9999);
    *softness = (struct softness){(float)(1 / pow(impedances[1] * time * ratio, 2)),
                                  (float)(2 / (impedances[1] * time)), (float)impedances[0],
                                  (float)impedances[1], .inverse_width = (float)(1 / width)};
    return (one->solref[0] > 0 && other->solref[0] > 0 && ratio > 0 && width > 0) ||
           REFUSE(c, one, "a solref or a width of impedance that is not positive");
}

static bool fill_joint(struct compilation *c, int number) {
    const struct mjcf_part *part = c->joints[number];
    struct planar_joint *joint = &c->model->joints[number];
    bool slides = number < c->skeleton.slides;
    bool limited = part->limited != MJCF_FALSE && !isnan(part->range[1]);
    double unit = slides ? 1 : radians(c, 1), carried = 0;
    for (int i = 0; slides && i < c->mjcf.geoms.count; i++)
        carried += c->links[c->mjcf.geoms.at[i].body] == CARRIAGE ? c->solids[i].mass : 0;
    /* From x towards z is clockwise about the file's y axis. */
    *joint =
        (struct planar_joint){slides || (part->axis[c->normal] > 0) == (c->normal == 2) ? 1 : -1,
                              (float)(part->armature + carried),
                              (float)part->damping,
                              (float)part->stiffness,
                              .weight = slides ? (float)carried * c->model->gravity[number] : 0,
                              .low = limited ? (float)(unit * part->range[0]) : -NO_LIMIT,
                              .high = limited ? (float)(unit * part->range[1]) : NO_LIMIT};
    int action = number - c->skeleton.first_motor;
    if (action >= 0 && action < c->mjcf.motors.count) {
        const struct mjcf_part *motor = &c->mjcf.motors.at[action];
        if (strcmp(motor->joint, part->name) != 0 || motor->range[0] > -1 || motor->range[1] < 1)
            return REFUSE(c, motor, "a motor out of the joints' order, or with a narrow range");
        joint->gear = (float)motor->gear;
    }
    return fill_softness(c, part, part, &joint->limit);
}

static bool can_collide(const struct mjcf_part *one, const struct mjcf_part *other) {
    return one->body != other->body &&
           (((int64_t)fmod(one->contype, 0x1p32) & (int64_t)fmod(other->conaffinity, 0x1p32)) != 0);
}

static bool fill_contact(struct compilation *c, int geom, int floor, int *filled) {
    const struct mjcf_part *part = &c->mjcf.geoms.at[geom], *ground = &c->mjcf.geoms.at[floor];
    const struct solid *solid = &c->solids[geom], *plane = &c->solids[floor];
    int number = c->links[part->body];
    if (number < 0 || !((c->skeleton.colliding & ~*filled) >> number & 1) ||
        c->joints[c->skeleton.slides + number]->body != part->body || !is_flat_capsule(c, geom) ||
        ground->type != MJCF_PLANE || plane->axis[2] != 1 || plane->centre[2] != 0 ||
        fmax(part->condim, ground->condim) != 3)
        return REFUSE(c, part, "this geom's contacts in %s", task_names[c->task].name);
    *filled |= 1 << number;
    struct planar_link *link = &c->model->links[number];
    for (int end = 0; end < CAPSULE_ENDS; end++) {
        double point[3];
        for (int k = 0; k < 3; k++)
            point[k] = solid->centre[k] + (end ? -1 : 1) * solid->half_length * solid->axis[k];
        project(c, point, c->hinges[number], link->ends[end]);
    }
    link->radius = (float)solid->radius;
    link->friction = (float)fmax(fmax(part->friction[0], ground->friction[0]), 1e-5);
    return fill_softness(c, part, ground, &link->contact);
}

static bool fill_contacts(struct compilation *c) {
    const struct mjcf_parts *geoms = &c->mjcf.geoms;
    int filled = 0;
    for (int i = 0; i < geoms->count; i++)
        for (int j = 0; geoms->at[i].body != WORLD_BODY && j < geoms->count; j++)
            if ((can_collide(&geoms->at[i], &geoms->at[j]) ||
                 can_collide(&geoms->at[j], &geoms->at[i])) &&
                !fill_contact(c, i, j, &filled))
                return false;
    return filled == c->skeleton.colliding ||
           REFUSE(c, c->joints[0], "a %s that lacks some contacts", task_names[c->task].name);
}

/* In the model's own pose: the acceleration of a joint under a unit force of its own, or else that
 * of a link's centre under a unit force along one axis. */
static float mobility(const struct compilation *c, int joint, int link, int axis) {
    const struct planar_model *model = c->model;
    struct vector arms[MAX_LINKS] = {{0}}, centres[MAX_LINKS] = {{0}};
    struct link_cost costs[MAX_LINKS] = {{0}};
    struct joint_cost joints[MAX_JOINTS];
    struct motion links[MAX_LINKS] = {{0}};
    float a[MAX_JOINTS] = {0};
    for (int i = 0; i < c->skeleton.links; i++) {
        arms[i] = turned(turn_by(0), model->links[i].hinge);
        centres[i] = turned(turn_by(0), model->links[i].centre);
        costs[i] = inertia_cost(&model->links[i], centres[i]);
    }
    for (int i = 0; i < MAX_JOINTS; i++)
        joints[i] = (struct joint_cost){model->joints[i].armature, i == joint ? 1.0F : 0};
    if (joint < 0)
        add_force(&costs[link], centres[link], (float)(1 - axis), (float)axis);
    minimise(c->skeleton, model, arms, costs, joints, links, a);
    struct motion centre = motion_at(links[link], centres[link]);
    return joint >= 0 ? a[joint] : axis == 0 ? centre.x : centre.y;
}

/* A body's invweight is the mean over three axes, of which one cannot move. */
static void fill_constraint_masses(const struct compilation *c) {
    for (int i = 0; i < c->skeleton.slides + c->skeleton.links; i++)
        c->model->joints[i].limit.mass = 1 / mobility(c, i, 0, 0);
    for (int i = 0; i < c->skeleton.links; i++) {
        struct planar_link *link = &c->model->links[i];
        float squared = link->friction * link->friction;
        float invweight = (mobility(c, -1, i, 0) + mobility(c, -1, i, 1)) / 3;
        if (c->skeleton.colliding >> i & 1)
            link->contact.mass = 1 / (invweight * (1 + squared) * 2 * squared);
    }
}

static bool compile(struct compilation *c) {
    const struct mjcf *mjcf = &c->mjcf;
    *c->model = (struct planar_model){.time_step = (float)mjcf->timestep};
    project(c, mjcf->gravity, (double[3]){0}, c->model->gravity);
    bool ok = find_links(c) && weigh_solids(c);
    for (int i = 0; ok && i < c->skeleton.links; i++)
        ok = fill_link(c, i);
    for (int i = 0; ok && i < c->skeleton.slides + c->skeleton.links; i++)
        ok = fill_joint(c, i);
    if (!ok || !fill_contacts(c))
        return false;
    fill_constraint_masses(c);
    bool has_fluid = mjcf->density != 0 || mjcf->viscosity != 0;
    bool moves_target = c->task == REACHER && (mjcf->gravity[0] != 0 || mjcf->gravity[1] != 0);
    return (mjcf->timestep > 0 && (c->skeleton.swims || !has_fluid) && !moves_target) ||
           mjcf_refuse(mjcf, mjcf->source->text, c->error, "this time step, fluid or gravity");
}

bool planar_model_read(struct planar_model *model, enum robot_task task,
                       const struct source *source, struct error *error) {
    struct compilation *c = malloc(sizeof *c);
    if (!c)
        return out_of_memory(error);
    bool lies_flat = task == SWIMMER || task == REACHER;
    *c = (struct compilation){.task = task,
                              skeleton_of(task),
                              model,
                              error,
                              .up = lies_flat ? 1 : 2,
                              .normal = lies_flat ? 2 : 1};
    bool ok = mjcf_read(&c->mjcf, source, error) && compile(c);
    free(c);
    return ok;
}
