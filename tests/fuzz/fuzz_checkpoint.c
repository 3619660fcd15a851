/* Checkpoints, with their checksum put right so that the fields behind it are reached. Run it from
 * the top of the checkout, with tests/data/stored as the seeds. */
#include "api/settings.h"
#include "master/setup.h"
#include "memory_file.h"

#include <string.h>
#include <zlib.h>

static void resume(const char *path, struct input *input, enum method method,
                   const char *checkpoint) {
    static const struct interruption none;
    struct warnings warnings = {0};
    struct error error;
    struct option_value options[OPTION_COUNT];
    options_reset(option_specs, OPTION_COUNT, options);
    struct input_options wishes = input_options_from(options);
    struct request request;
    if ((!input->format && !read_input(path, &wishes, &warnings, input, &error)) ||
        !request_from(options, &request, &error))
        abort();
    request.method = method;
    request.seed = 4;
    request.iterations = 40;
    request.checkpoint = checkpoint;
    request.interruption = &none;
    request.warnings = &warnings;
    struct comm comm = comm_alone();
    struct master master;
    struct job job = {0};
    struct result result;
    int64_t weights[MAX_CONSTRAINTS];
    if (master_open(&master, &comm, &input->instance, &request, &job, &error))
        master_conclude(&master, weights, &result, &error);
    master_close(&master);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    static struct input single, matrix;
    uint64_t checksum;
    if (size < sizeof checksum)
        return 0;
    uint8_t *sealed = malloc(size);
    if (!sealed)
        abort();
    checksum = crc32_z(0, memcpy(sealed, data, size), size - sizeof checksum);
    memcpy(sealed + size - sizeof checksum, &checksum, sizeof checksum);
    if (size > 4096) /* only epochs make one so long */
        resume("instances/chu-beasley_10_500", &matrix, METHOD_TABU, memory_file(sealed, size));
    else
        resume("instances/knapPI_1_100_1000_1", &single, METHOD_CLASSIC, memory_file(sealed, size));
    free(sealed);
    return 0;
}
