#include "cli/rank_arguments.h"

#include <argz.h>
#include <fcntl.h>
#include <linux/magic.h>
#include <poll.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/vfs.h>
#include <unistd.h>
#include <zlib.h>

static const uint64_t OPTIONS_OF_A_RANK = SHARED(BACKEND) | SHARED(THREADS) | SHARED(BLOCKS) |
                                          SHARED(BLOCK_SIZE) | SHARED(MEMORY_LIMIT) | SHARED(QUIET);

#define CURE "; to run each process by itself, add --no-mpi"

/* The other ranks parse the master's command line into `first`. */
static bool receive_arguments(struct comm *comm, char **words, struct arguments *first,
                              struct error *error) {
    char *text = NULL;
    size_t size = 0;
    bool master = comm->rank == MASTER, ok = !master || argz_create(words, &text, &size) == 0;
    comm_broadcast(comm, &size, sizeof size);
    /* Room for the words' addresses, then for their text. */
    char **copy = calloc(size + 1, sizeof *copy + 1);
    if ((ok = comm_agree(comm, (ok && copy) || out_of_memory(error), error))) {
        char *received = (char *)(copy + size + 1);
        comm_broadcast(comm, master ? text : received, size);
        if (!master) {
            argz_extract(received, size, copy);
            ok = parse_arguments((int)argz_count(received, size), copy, first, error);
        }
        ok = comm_agree(comm, ok, error);
    }
    first->own_words = copy;
    free(text);
    return ok;
}

/* One use of an option, or the last of one that does not repeat. */
static const char *shown(const struct option_spec *spec, const struct option_value *value,
                         uint32_t use) {
    if (spec->repeats)
        return use < value->use_count ? value->uses[use] : "not given";
    return value->text ? value->text : value->given ? "given" : "not given";
}

/* Such as 1000 and 1e3. */
static bool is_same_number(const struct option_spec *spec, const char *first, const char *second) {
    struct error ignored;
    uint64_t a = 0, b = 1; /* which texts and flags leave as they are */
    return option_parse(spec, first, &a, &ignored) && option_parse(spec, second, &b, &ignored) &&
           a == b;
}

/* An option that a rank leaves out follows the master's. */
static bool check_option(const struct option_spec *spec, const struct option_value *first,
                         const struct option_value *mine, struct error *error) {
    for (uint32_t use = 0; mine->given && use <= max_u32(first->use_count, mine->use_count);
         use++) {
        const char *theirs = shown(spec, first, use), *ours = shown(spec, mine, use);
        if (strcmp(theirs, ours) != 0 && !is_same_number(spec, theirs, ours))
            return FAIL(
                error, ERROR_INPUT,
                "the ranks of one job differ in --%s: %.300s on rank 0, and %.300s on another" CURE,
                spec->name, theirs, ours);
    }
    return true;
}

static bool check_usage(const struct arguments *first, const struct arguments *mine,
                        struct error *error) {
    const struct command *command = first->command;
    if (command != mine->command)
        return FAIL(error, ERROR_INPUT,
                    "the ranks of one job were given different commands: %s and %s" CURE,
                    command->name, mine->command->name);
    if (first->operand_count != mine->operand_count)
        return FAIL(error, ERROR_INPUT,
                    "the ranks of one job were given different numbers of files: %d and %d" CURE,
                    first->operand_count, mine->operand_count);
    bool ok = true;
    for (enum option_id i = 0; ok && i < OPTION_COUNT; i++)
        ok = OPTIONS_OF_A_RANK >> i & 1 || !shared_option(i) ||
             check_option(shared_option(i), &first->options[i], &mine->options[i], error);
    for (size_t i = 0; ok && i < command->own_count; i++)
        ok = check_option(&command->own[i], &first->own[i], &mine->own[i], error);
    return ok;
}

struct file_identity {
    uint64_t is_regular, size, inode, seconds, nanoseconds;
};

static struct file_identity identify(const char *path) {
    struct stat status;
    if (stat(path, &status) != 0 || !S_ISREG(status.st_mode))
        return (struct file_identity){0};
    return (struct file_identity){true, (uint64_t)status.st_size, status.st_ino,
                                  (uint64_t)status.st_mtim.tv_sec,
                                  (uint64_t)status.st_mtim.tv_nsec};
}

/* -1 if the file cannot be read. */
static int64_t checksum_of(const char *path) {
    FILE *file = fopen(path, "re");
    if (!file)
        return -1;
    unsigned char piece[1 << 16];
    unsigned long checksum = 0;
    while (!feof(file) && !ferror(file))
        checksum = crc32_z(checksum, piece, fread(piece, 1, sizeof piece, file));
    bool whole = !ferror(file);
    fclose(file);
    return whole ? (int64_t)checksum : -1;
}

struct pipe_start {
    size_t size;
    char bytes[1 << 14];
};

/* Leaves the bytes in the pipe. Launchers also give ranks pipes that nobody ever writes to. */
static void peek_at_pipe(const char *path, struct pipe_start *start) {
    enum { WAIT_MILLISECONDS = 1000 };
    struct pollfd input = {open(path, O_RDONLY | O_NONBLOCK | O_CLOEXEC), .events = POLLIN};
    int copy[2];
    if (input.fd < 0)
        return;
    if (poll(&input, 1, WAIT_MILLISECONDS) > 0 && pipe2(copy, O_CLOEXEC) == 0) {
        if (tee(input.fd, copy[1], sizeof start->bytes, SPLICE_F_NONBLOCK) > 0)
            start->size = (size_t)max_i64(read(copy[0], start->bytes, sizeof start->bytes), 0);
        close(copy[0]);
        close(copy[1]);
    }
    close(input.fd);
}

/* Collective. Only the master reads its pipe, so another rank's must be empty or begin alike. A
 * named pipe is left alone, since opening it would wake its writer. */
static bool pipes_begin_alike(struct comm *comm, const char *path) {
    struct statfs system;
    bool piped = statfs(path, &system) == 0 && system.f_type == PIPEFS_MAGIC;
    if (comm_agree(comm, !piped || comm->rank == MASTER, &(struct error){0}))
        return true;
    struct pipe_start mine = {0};
    if (piped)
        peek_at_pipe(path, &mine);
    struct pipe_start first = mine;
    comm_broadcast(comm, &first, sizeof first);
    return memcmp(first.bytes, mine.bytes, min_u64(first.size, mine.size)) == 0;
}

/* Collective. One name may be several files, in several folders or on several nodes, and several
 * names may be copies of one. So where a rank sees a file its contents count, and otherwise its
 * name. Ranks that see the master's very file read nothing. */
static bool check_file(struct comm *comm, const char *first_name, const char *name,
                       struct error *error) {
    const char *path = strcmp(name, "-") == 0 ? "/dev/stdin" : name;
    struct file_identity mine = identify(path), first = mine;
    comm_broadcast(comm, &first, sizeof first);
    bool same_name = strcmp(first_name, name) == 0, seen = first.is_regular && mine.is_regular;
    bool same = pipes_begin_alike(comm, path) && (seen ? first.size == mine.size : same_name);
    bool may_be_copy = seen && same && memcmp(&first, &mine, sizeof mine) != 0;
    if (!comm_agree(comm, !may_be_copy, &(struct error){0})) {
        int64_t checksum = may_be_copy || comm->rank == MASTER ? checksum_of(path) : -1;
        int64_t first_checksum = checksum;
        comm_broadcast(comm, &first_checksum, sizeof first_checksum);
        if (may_be_copy)
            same = checksum < 0 || first_checksum < 0 ? same_name : checksum == first_checksum;
    }
    if (!same)
        error_set(
            error, ERROR_INPUT,
            "the ranks of one job were given different inputs: %.300s on rank 0, and %s%.300s "
            "on another" CURE,
            first_name, same_name ? "other contents in " : "", name);
    return comm_agree(comm, same, error);
}

static void adopt(struct arguments *mine, struct arguments *first) {
    struct arguments own = *mine;
    *mine = *first;
    for (size_t i = 0; i < OPTION_COUNT; i++) {
        if (OPTIONS_OF_A_RANK >> i & 1) {
            mine->options[i] = own.options[i];
            own.options[i] = first->options[i];
        }
    }
    *first = own;
}

bool agree_on_arguments(struct comm *comm, struct arguments *arguments, struct error *error) {
    if (comm->size == 1)
        return true;
    struct arguments received = {0};
    const struct arguments *first = comm->rank == MASTER ? arguments : &received;
    bool ok = receive_arguments(comm, arguments->words, &received, error) &&
              comm_agree(comm, check_usage(first, arguments, error), error);
    for (int i = 0; ok && i < arguments->operand_count; i++)
        ok = check_file(comm, first->operands[i], arguments->operands[i], error);
    if (ok && comm->rank != MASTER)
        adopt(arguments, &received);
    arguments_free(&received);
    return ok;
}
