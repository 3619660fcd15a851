#pragma once

/** NULL in a build without MuJoCo. */
const char *mujoco_version(void);
