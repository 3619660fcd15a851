#include "reading.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    static const char *const numbers[] = {"2", "1", "3"};
    struct input_options options[] = {
        {.capacity = "12.5"},
        {.capacity = "weight=9e18,staff=3", .lines = "1-9"},
        {.capacity = "3", .delimiter = DELIMITER_BLANK, .header = HEADER_YES},
        {.capacity = "7",
         .value_columns = {numbers, 2},
         .weight_columns = {numbers + 2, 1},
         .objectives = &(struct objective_columns){1, {"1"}, {SENSE_MINIMISE}},
         .decimal_mark = MARK_COMMA},
    };
    for (size_t i = 0; i < COUNT_OF(options); i++) {
        options[i].format = "csv";
        options[i].decimals = AUTOMATIC_DECIMALS;
        try_reading(data, size, options[i]);
    }
    return 0;
}
