/* Ranks that are threads of one process. Tests run a whole job on them with no MPI. */
#pragma once

#include "comm/comm.h"

struct memory_job;

/** Takes over a message on its way, and passes it to memory_deliver when it likes, or never. */
typedef void carrier(struct memory_job *job, uint32_t to, struct message *message);

/** With a NULL carrier, messages arrive at once. */
struct memory_job *memory_job_open(uint32_t ranks, uint32_t ranks_per_node, carrier *carry);

/** The comm of one rank, for that rank to close. */
struct comm memory_job_join(struct memory_job *job, uint32_t rank, bool allows_thread);

void memory_deliver(struct memory_job *job, uint32_t to, struct message *message);

/** Once all comms are closed. Returns how many messages were never received. */
size_t memory_job_close(struct memory_job *job);

/** A job on one node, with a comm for each rank. */
struct memory_job *comm_open_in_memory(struct comm *comms, uint32_t count);

/** Closes those comms that are still open, and then the job. */
size_t comm_close_in_memory(struct memory_job *job, struct comm *comms);
