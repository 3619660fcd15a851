/* What the humanoids see of their links. A link is a body that has a joint, with the bodies that
 * are welded to it. */
#pragma once

#include "core/portable.h"

#include <mujoco/mujoco.h>

enum { HUMANOID_LINKS = 11, INERTIA_INPUTS = 10, MOTION_INPUTS = 6, HUMANOID_JOINTS = 23 };
enum { LINK_INPUTS = HUMANOID_LINKS * (INERTIA_INPUTS + MOTION_INPUTS) + HUMANOID_JOINTS };

/** Whether the model has the shape that the functions below count on. */
bool is_humanoid(const mjModel *model);

/** Gives the mass. */
double find_centre_of_mass(const mjModel *model, const mjData *data, double centre[3]);

/** Each link's inertia and mass, then each link's motion, then each joint's torque. */
void observe_links(const mjModel *model, const mjData *data, double seen[LINK_INPUTS]);
