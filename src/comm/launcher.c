#include "comm/launcher.h"

#include <stdlib.h>

static uint32_t variable(const char *name, uint32_t otherwise) {
    const char *text = getenv(name);
    return text ? (uint32_t)strtoul(text, NULL, 10) : otherwise;
}

/* SLURM_PROCID and SLURM_NTASKS prove nothing: a plain batch script has them too. */
struct launcher launcher_detect(void) {
    if (getenv("OMPI_COMM_WORLD_SIZE"))
        return (struct launcher){WIRING_OPEN_MPI, variable("OMPI_COMM_WORLD_RANK", 0),
                                 variable("OMPI_COMM_WORLD_SIZE", 1)};
    if (getenv("PMI_PORT") && getenv("PMI_ID")) /* Hydra's -pmi-port */
        return (struct launcher){WIRING_PMI, variable("PMI_ID", 0), UNKNOWN_SIZE};
    if (getenv("PMI_RANK"))
        return (struct launcher){WIRING_PMI, variable("PMI_RANK", 0), variable("PMI_SIZE", 1)};
    uint32_t tasks = variable("SLURM_STEP_NUM_TASKS", 1);
    if (getenv("PMIX_RANK"))
        return (struct launcher){WIRING_PMIX, variable("PMIX_RANK", 0), tasks};
    return (struct launcher){WIRING_NONE, tasks > 1 ? variable("SLURM_PROCID", 0) : 0, tasks};
}

bool launcher_survives_deaths(void) {
    return variable("OMPI_MCA_orte_enable_recovery", 0) || variable("OMPI_MCA_mpi_ft_enable", 0);
}

/* Open MPI's mpirun stops reading while it kills the ranks. Version 4 then takes what their
 * terminals hold, and version 5 nothing. */
size_t launcher_last_output_size(void) {
    return getenv("PRTE_LAUNCHED") ? 0 : getenv("OMPI_COMM_WORLD_SIZE") ? 2048 : SIZE_MAX;
}
