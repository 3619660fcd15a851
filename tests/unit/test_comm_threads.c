/* Collective calls on ranks that are threads. tests/simulation has those with faults. */
#include "support/in_memory.h"
#include "support/testing.h"

#include <pthread.h>
#include <stdatomic.h>

enum { RANKS = 5, LONGEST = (1 << 24) + (1 << 20) + 3 };

static atomic_int faults;

static void on_all_ranks(void *(*run)(void *)) {
    struct comm comms[RANKS];
    pthread_t threads[RANKS];
    struct memory_job *job = comm_open_in_memory(comms, RANKS);
    for (int rank = 0; rank < RANKS; rank++)
        assert_int_equal(pthread_create(&threads[rank], NULL, run, &comms[rank]), 0);
    for (int rank = 0; rank < RANKS; rank++)
        pthread_join(threads[rank], NULL);
    assert_int_equal(comm_close_in_memory(job, comms), 0);
    assert_int_equal(faults, 0);
}

static void *broadcast_all_sizes(void *argument) {
    struct comm *comm = argument;
    const size_t sizes[] = {0, 1, 4096, 4097, 1 << 20, (1 << 24) + 1, LONGEST};
    for (size_t i = 0; i < COUNT_OF(sizes); i++) {
        uint8_t *bytes = calloc(sizes[i] + 1, 1);
        for (size_t at = 0; comm->rank == MASTER && at < sizes[i]; at++)
            bytes[at] = (uint8_t)(at % 251 + i);
        comm_broadcast(comm, bytes, sizes[i]);
        for (size_t at = 0; at <= sizes[i]; at++)
            if (bytes[at] != (at < sizes[i] ? (uint8_t)(at % 251 + i) : 0))
                faults++;
        free(bytes);
    }
    return NULL;
}

static void a_broadcast_of_any_size_arrives_whole(void **state) {
    on_all_ranks(broadcast_all_sizes);
}

static void check_calls(struct comm *comm) {
    uint32_t mine = rank_in_job(comm, comm->rank), all[RANKS], node[RANKS];
    struct error error = {ERROR_INPUT, "no"};
    comm_gather(comm, &mine, sizeof mine, all);
    comm_node_share(comm, &mine, sizeof mine, node);
    struct best winner = comm_reduce_best(comm, (struct best){mine % 4, mine});
    faults +=
        comm_all_ok(comm, comm->rank == MASTER, &error) || !strstr(error.message, "rank 1 on");
    comm_node_shared(comm, true);
    for (uint32_t rank = 0; rank < comm->size; rank++)
        faults += node[rank] != rank_in_job(comm, rank) ||
                  (comm->rank == MASTER && all[rank] != node[rank]);
    faults += comm->rank == MASTER && winner.iteration != (comm->size == RANKS ? 3 : 2);
}

static void *use_part_and_whole(void *argument) {
    struct comm *world = argument;
    const bool members[RANKS] = {true, false, true, false, true};
    if (members[world->rank]) {
        struct comm part = comm_part(world, members, 1);
        faults += part.size != 3 || part.rank != world->rank / 2;
        check_calls(&part);
        comm_close(&part);
    }
    check_calls(world);
    return NULL;
}

/* The ranks outside the part are in the whole's calls meanwhile. */
static void a_part_and_the_whole_keep_their_calls_apart(void **state) {
    on_all_ranks(use_part_and_whole);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_broadcast_of_any_size_arrives_whole),
        cmocka_unit_test(a_part_and_the_whole_keep_their_calls_apart),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
