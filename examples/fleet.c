/* The cheapest fleet under rules:  cc fleet.c $(pkg-config --cflags --libs mochila) */
#include <inttypes.h>
#include <mochila/mochila.h>
#include <stdio.h>

enum { VAN, TRUCK, TRAILER, ITEMS };
enum { RULES = 3 };

static void print_result(const mochila_instance *instance, const mochila_result *result) {
    mochila_outcome outcome = mochila_result_outcome(result);
    if (outcome == MOCHILA_UNKNOWN || outcome == MOCHILA_INFEASIBLE) {
        puts(outcome == MOCHILA_UNKNOWN ? "no fleet was found" : "these rules clash:");
        for (size_t place = 0; place < mochila_result_conflict_size(result); place++)
            puts(mochila_result_conflict_name(result, place));
        return;
    }
    printf("%" PRId64 " cents (%s)\n", mochila_result_value(result),
           outcome == MOCHILA_OPTIMAL ? "optimal" : "feasible");
    for (size_t item = 0; item < ITEMS; item++)
        printf("%" PRId64 " x %s\n", mochila_result_count(result, item),
               mochila_instance_item_name(instance, item));
}

int main(void) {
    const char *names[ITEMS] = {"van", "truck", "trailer"};
    const int64_t cents[ITEMS] = {9950, 31000, 8025};
    const int64_t upper[ITEMS] = {MOCHILA_NO_HIGH, MOCHILA_NO_HIGH, 2};
    const int64_t tenths_of_tonnes[ITEMS] = {15, 75, 50}, towing[] = {1, -1};
    const size_t driven[] = {VAN, TRUCK}, towed[] = {TRAILER, TRUCK};
    const mochila_rule rules[RULES] = {
        {"carry 34 tonnes", 340, MOCHILA_NO_HIGH, ITEMS, NULL, tenths_of_tonnes, 1},
        {"six drivers", MOCHILA_NO_LOW, 6, 2, driven, NULL, 0},
        {"a truck for each trailer", MOCHILA_NO_LOW, 0, 2, towed, towing, 0}};
    const mochila_model model = {.sense = MOCHILA_MINIMIZE,
                                 .items = ITEMS,
                                 .values = cents,
                                 .decimals = 2,
                                 .upper = upper,
                                 .item_names = names,
                                 .rule_count = RULES,
                                 .rules = rules};

    mochila_instance *instance = NULL;
    mochila_result *result = NULL;
    mochila_error error;
    if (mochila_instance_create_model(&model, &instance, &error) == MOCHILA_OK &&
        mochila_solve(instance, NULL, &result, &error) == MOCHILA_OK)
        print_result(instance, result);
    else
        fprintf(stderr, "%s\n", error.message);
    mochila_result_free(result);
    mochila_instance_free(instance);
    return (int)error.status;
}
