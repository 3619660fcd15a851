/* Packs a bag from arrays:  cc solve.c $(pkg-config --cflags --libs mochila) */
#include <inttypes.h>
#include <mochila/mochila.h>
#include <stdio.h>

enum { ITEMS = 4, CONSTRAINTS = 2 };

static int stop_after_five_seconds(const mochila_progress *progress, void *context) {
    (void)context;
    return progress->seconds > 5;
}

int main(void) {
    const char *names[ITEMS] = {"tent", "stove", "rope", "water"};
    const int64_t values[ITEMS] = {60, 44, 47, 9}, quantities[ITEMS] = {1, 1, 1, 6};
    const int64_t weights[CONSTRAINTS * ITEMS] = {65, 50, 60, 10, /* mass */
                                                  20, 8,  5,  1}; /* volume */
    const int64_t capacities[CONSTRAINTS] = {150, 30};

    mochila_instance *instance = NULL;
    mochila_options *options = NULL;
    mochila_result *result = NULL;
    mochila_error error;
    if (mochila_instance_create(ITEMS, CONSTRAINTS, values, weights, capacities, quantities,
                                &instance, &error) == MOCHILA_OK &&
        mochila_options_create(&options, &error) == MOCHILA_OK &&
        mochila_options_set(options, "threads", "2", &error) == MOCHILA_OK) {
        mochila_options_on_progress(options, stop_after_five_seconds, NULL);
        mochila_solve(instance, options, &result, &error);
    }
    if (result) {
        int64_t value = mochila_result_value(result);
        printf("%" PRId64 " (%s)\n", value,
               value == mochila_result_bound(result) ? "optimal" : "feasible");
        for (size_t item = 0; item < ITEMS; item++)
            printf("%" PRId64 " x %s\n", mochila_result_count(result, item), names[item]);
    } else {
        fprintf(stderr, "%s\n", error.message);
    }
    mochila_result_free(result);
    mochila_options_free(options);
    mochila_instance_free(instance);
    return (int)error.status;
}
