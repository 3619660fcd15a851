/* Several ranks share a System V segment. Unlike a file in /dev/shm, it has no small limit in a
 * container, and unlike an MPI window, it can be freed after a rank has died. */
#include "session/node_memory.h"

#include "core/arrays.h"
#include "core/pages.h"

#include <stdatomic.h>
#include <sys/random.h>
#include <sys/shm.h>

enum { NO_SEGMENT = -1, GRAIN = 1 << 16 };

struct node_member {
    int segment;
    size_t size;
    uint64_t token;
    uint32_t threads; /* 0 for a rank that was not heard */
    bool attached;
};

/* It follows the memory. */
struct segment_tail {
    uint64_t token;       /* in another container, the segment's number means another segment */
    atomic_int successor; /* whose token is the next number; or NO_SEGMENT */
};

static struct segment_tail *tail_of(char *start, size_t size) {
    return (struct segment_tail *)(start + size);
}

/* Under ulimit -v or strict overcommit a reservation counts, and malloc needs room as well. */
static size_t affordable_size(size_t wanted) {
    for (size_t size = wanted / GRAIN * GRAIN; size > 0; size = size / 2 / GRAIN * GRAIN) {
        void *trial = reserve_pages(3 * size);
        release_pages(trial, 3 * size);
        if (trial)
            return size;
    }
    return 0;
}

/* At a multiple of the huge page, or it could have none. */
static char *attach(int segment, size_t size) {
    size_t room = size + 2 * (size_t)HUGE_PAGE;
    char *free_place = reserve_pages(room);
    release_pages(free_place, room);
    char *start = shmat(segment, free_place + -(uintptr_t)free_place % HUGE_PAGE, 0);
    if ((intptr_t)start == -1) /* another thread has taken the place */
        start = shmat(segment, NULL, 0);
    return (intptr_t)start == -1 ? NULL : start;
}

/* Linux lets others attach a removed segment, and frees it when the last has gone. */
static char *create_segment(struct node_member *leader) {
    int segment =
        shmget(IPC_PRIVATE, leader->size + sizeof(struct segment_tail), SHM_NORESERVE | 0600);
    if (segment == NO_SEGMENT)
        return NULL;
    char *start = attach(segment, leader->size);
    shmctl(segment, IPC_RMID, NULL);
    if (start) {
        *tail_of(start, leader->size) = (struct segment_tail){leader->token, NO_SEGMENT};
        leader->segment = segment;
    }
    return start;
}

static char *join_segment(const struct node_member *leader) {
    struct shmid_ds status;
    if (leader->segment == NO_SEGMENT || shmctl(leader->segment, IPC_STAT, &status) != 0 ||
        status.shm_segsz != leader->size + sizeof(struct segment_tail))
        return NULL;
    char *start = attach(leader->segment, leader->size);
    if (!start || tail_of(start, leader->size)->token == leader->token)
        return start;
    shmdt(start);
    return NULL;
}

static void exchange(struct comm *comm, struct node_member mine, struct node_member *members) {
    comm_node_share(comm, &mine, sizeof mine, members);
    comm_node_shared(comm, true);
}

/* True if every rank of the node has the segment. */
static bool share_segment(struct node_memory *memory, struct comm *comm, struct node_member mine,
                          struct node_member *members) {
    bool creates = comm->node_rank == 0 && getentropy(&mine.token, sizeof mine.token) == 0;
    char *start = creates ? create_segment(&mine) : NULL;
    exchange(comm, mine, members);
    if (comm->node_rank > 0 && members[0].threads > 0)
        start = join_segment(&members[0]);
    *memory = (struct node_memory){start, members[0].size, .is_segment = start != NULL};
    mine.attached = start != NULL;
    exchange(comm, mine, members);
    bool all = true;
    for (uint32_t rank = 0; rank < comm->node_size; rank++) {
        all &= members[rank].attached || members[rank].threads == 0;
        memory->threads += members[rank].threads;
    }
    if (all)
        prefer_huge_pages(start, memory->size);
    else
        node_memory_close(memory);
    return all;
}

static struct node_memory own_memory(size_t size, uint32_t threads) {
    void *start = reserve_pages(size);
    return (struct node_memory){start, start ? size : 0, threads, false};
}

bool node_memory_open(struct node_memory *memory, struct comm *comm, size_t wanted,
                      uint32_t threads, struct error *error) {
    struct node_member mine = {NO_SEGMENT, affordable_size(wanted), .threads = threads}, *members;
    bool ok = comm_agree(comm, NEW_ARRAY(members, comm->node_size) || out_of_memory(error), error);
    if (ok && (comm->node_size == 1 || !share_segment(memory, comm, mine, members)))
        *memory = own_memory(min_u64(mine.size, wanted / comm->node_size), threads);
    free(members);
    return ok;
}

/* The first to come makes it. One who comes after all others have left it makes another. */
struct node_memory node_memory_after(const struct node_memory *old) {
    struct segment_tail *tail = tail_of(old->start, old->size);
    struct node_member next = {tail->successor, old->size, .token = tail->token + 1};
    char *start;
    while (!(start = join_segment(&next))) {
        int known = next.segment;
        if (!(start = create_segment(&next)))
            return own_memory(old->size, old->threads);
        if (atomic_compare_exchange_strong(&tail->successor, &known, next.segment))
            break;
        shmdt(start);
        next.segment = known;
    }
    prefer_huge_pages(start, old->size);
    return (struct node_memory){start, old->size, old->threads, true};
}

void node_memory_close(struct node_memory *memory) {
    if (memory->is_segment)
        shmdt(memory->start);
    else
        release_pages(memory->start, memory->size);
    *memory = (struct node_memory){0};
}
