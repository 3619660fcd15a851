/* Checkpoints, with their checksum put right so that the fields behind it are reached. Run it from
 * the top of the checkout, with tests/data/stored as the seeds. */
#include "api/settings.h"
#include "io/words.h"
#include "master/setup.h"
#include "memory_file.h"
#include "methods/local_proof.h"

#include <string.h>
#include <zlib.h>

static const double PROOF_SECONDS = 0.3;

/* The prover checks its own words. */
static void resume_proof(const struct master *master) {
    struct local_proof local;
    local_proof_open(&local, EFFORT_FULL,
                     (struct brake){.deadline = clock_seconds() + PROOF_SECONDS}, (size_t)64 << 20);
    local.proof.wanted = master->policy.wanted;
    local.proof.saved = cursor_at_start(&master->ledger.proof_log.state);
    master->policy.recipe.prover->prove(&master->search, (struct solution){0}, &local.proof);
    local_proof_close(&local);
}

static void resume(const char *path, struct input *input, uint32_t method, uint32_t best,
                   const char *checkpoint) {
    struct warnings warnings = {0};
    struct error error;
    struct option_value options[OPTION_COUNT];
    shared_options_reset(options);
    struct input_options wishes = input_options_from(options);
    struct request request;
    options[OPTION_METHOD].number = method;
    if ((!input->format && !read_input(path, &wishes, &warnings, input, &error)) ||
        !request_from(options, &input->model, &request, &error))
        abort();
    request.seed = 4;
    request.best = best;
    request.iterations = 40;
    request.checkpoint = checkpoint;
    struct comm comm = comm_alone();
    struct session session;
    session_open(&session, &comm, (struct session_options){0});
    struct master master;
    struct result result = {0};
    bool ok = master_open(&master, &session, &input->model, &request, &error);
    if (ok && best && master.needs_ranks && master.ledger.proof_log.state.count > 0)
        resume_proof(&master);
    if (ok)
        master_conclude(&master, &result, &error);
    master_close(&master);
    session_close(&session);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    static struct input single, matrix, fleet, proved;
    uint64_t checksum;
    if (size < sizeof checksum)
        return 0;
    uint8_t *sealed = malloc(size);
    if (!sealed)
        abort();
    checksum = crc32_z(0, memcpy(sealed, data, size), size - sizeof checksum);
    memcpy(sealed + size - sizeof checksum, &checksum, sizeof checksum);
    uint8_t format = size > WORDS_MAGIC_SIZE ? sealed[WORDS_MAGIC_SIZE] : 0;
    if (format > 2)
        resume("tests/data/stored/chu-beasley_10_75", &proved,
               method_id(format == 3 ? "join" : "mip"), 3, memory_file(sealed, size));
    else if (format == 2)
        resume("tests/data/stored/fleet.lp", &fleet, DEFAULT_METHOD, 0, memory_file(sealed, size));
    else if (size > 4096) /* only epochs make one so long */
        resume("instances/chu-beasley_10_500", &matrix, method_id("tabu"), 0,
               memory_file(sealed, size));
    else
        resume("instances/knapPI_1_100_1000_1", &single, method_id("classic"), 0,
               memory_file(sealed, size));
    free(sealed);
    return 0;
}
