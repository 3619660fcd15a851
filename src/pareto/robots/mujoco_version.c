#include "pareto/robots/mujoco_version.h"

#include <stddef.h>

#ifdef MOCHILA_MUJOCO
#include <mujoco/mujoco.h>
#endif

const char *mujoco_version(void) {
#ifdef MOCHILA_MUJOCO
    return mj_versionString();
#else
    return NULL;
#endif
}
