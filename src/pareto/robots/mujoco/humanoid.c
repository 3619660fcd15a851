#include "pareto/robots/mujoco/humanoid.h"

enum { MAX_BODIES = 32, TORSO = 1 };

struct link_motion {
    double velocity[3], spin[3];
};

bool is_humanoid(const mjModel *model) {
    int links = 0;
    bool fits = model->nbody <= MAX_BODIES && model->jnt_type[0] == mjJNT_FREE &&
                model->jnt_bodyid[0] == TORSO;
    for (int body = TORSO; body < model->nbody; body++) {
        links += model->body_jntnum[body] > 0;
        fits &= model->body_rootid[body] == TORSO;
    }
    for (int motor = 0; motor < model->nu; motor++)
        fits &= model->actuator_trntype[motor] == mjTRN_JOINT;
    return fits && links == HUMANOID_LINKS;
}

double find_centre_of_mass(const mjModel *model, const mjData *data, double centre[3]) {
    double mass = 0;
    mju_zero3(centre);
    for (size_t body = TORSO; body < (size_t)model->nbody; body++) {
        mju_addToScl3(centre, data->xipos + 3 * body, model->body_mass[body]);
        mass += model->body_mass[body];
    }
    mju_scl3(centre, centre, 1 / mass);
    return mass;
}

/* Brax's recurrence, which is not the true velocity where hinges share a body or lie off its
 * origin. So MuJoCo's cvel cannot replace it. */
static struct link_motion motion_of(const mjModel *model, const mjData *data, size_t body,
                                    const struct link_motion *earlier) {
    struct link_motion motion = {{0}, {0}};
    double own_spin[3] = {0}, arm[3];
    if (body == TORSO) {
        mju_copy3(motion.velocity, data->qvel);
        mju_copy3(own_spin, data->qvel + 3);
    } else {
        size_t parent = (size_t)model->body_weldid[model->body_parentid[body]];
        mju_sub3(arm, data->xpos + 3 * body, data->xpos + 3 * parent);
        mju_copy3(motion.spin, earlier[parent].spin);
        mju_cross(motion.velocity, motion.spin, arm);
        mju_addTo3(motion.velocity, earlier[parent].velocity);
        for (int i = 0, joint = model->body_jntadr[body]; i < model->body_jntnum[body];
             i++, joint++)
            mju_addToScl3(own_spin, model->jnt_axis + 3 * (size_t)joint,
                          data->qvel[model->jnt_dofadr[joint]]);
    }
    for (size_t k = 0; k < 3; k++)
        motion.spin[k] += mju_dot3(data->xmat + 9 * body + 3 * k, own_spin);
    return motion;
}

/* About `centre`, in the world's axes. */
static void add_inertia(const mjModel *model, const mjData *data, size_t body, const double *centre,
                        double *inertia) {
    const double *axes = data->ximat + 9 * body, *principal = model->body_inertia + 3 * body;
    double arm[3];
    mju_sub3(arm, data->xipos + 3 * body, centre);
    double squared = mju_dot3(arm, arm);
    for (size_t i = 0; i < 3; i++) {
        for (size_t j = 0; j < 3; j++) {
            double sum = model->body_mass[body] * ((i == j ? squared : 0) - arm[i] * arm[j]);
            for (size_t k = 0; k < 3; k++)
                sum += axes[3 * i + k] * principal[k] * axes[3 * j + k];
            inertia[3 * i + j] += sum;
        }
    }
}

/* Writes the link's inertia and mass, and gives the way from its origin to its centre of mass. */
static void weigh_link(const mjModel *model, const mjData *data, size_t link, const double *centre,
                       double *inertia, double *arm) {
    double moment[3] = {0}, *mass = inertia + 9;
    for (size_t body = link; body < (size_t)model->nbody; body++) {
        if ((size_t)model->body_weldid[body] != link)
            continue;
        add_inertia(model, data, body, centre, inertia);
        mju_addToScl3(moment, data->xipos + 3 * body, model->body_mass[body]);
        *mass += model->body_mass[body];
    }
    mju_scl3(arm, moment, 1 / *mass);
    mju_subFrom3(arm, data->xpos + 3 * link);
}

void observe_links(const mjModel *model, const mjData *data, double seen[LINK_INPUTS]) {
    struct link_motion motions[MAX_BODIES];
    double centre[3], mass = find_centre_of_mass(model, data, centre);
    double *inertia = seen, *motion = seen + HUMANOID_LINKS * INERTIA_INPUTS;
    mju_zero(seen, LINK_INPUTS);
    for (size_t body = TORSO; body < (size_t)model->nbody; body++) {
        if (model->body_jntnum[body] == 0)
            continue;
        double arm[3];
        motions[body] = motion_of(model, data, body, motions);
        weigh_link(model, data, body, centre, inertia, arm);
        mju_cross(motion, motions[body].spin, arm);
        mju_addTo3(motion, motions[body].velocity);
        mju_scl3(motion, motion, inertia[9] / mass);
        mju_copy3(motion + 3, motions[body].spin);
        inertia += INERTIA_INPUTS, motion += MOTION_INPUTS;
    }
    double *torques = seen + LINK_INPUTS - HUMANOID_JOINTS;
    for (size_t motor = 0; motor < (size_t)model->nu; motor++)
        torques[model->jnt_dofadr[model->actuator_trnid[2 * motor]]] =
            model->actuator_gear[6 * motor] * data->ctrl[motor];
}
