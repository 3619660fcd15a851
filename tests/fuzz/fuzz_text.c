/* The layouts of bare numbers, each by name and all by content. The length picks which. */
#include "reading.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    static const char *const formats[] = {
        "plain",    "pisinger", "jooken", "kplib",          "orlib",    "gk",
        "sac94",    "gk-short", "fepss",  "capacity-first", "two-rows", "mmkp",
        "multiple", "gap",      "dckp",   "mdmkp",          "qkp",      "sukp"};
    struct input_options options = {.index = size % 3,
                                    .decimals = size % 5 ? AUTOMATIC_DECIMALS : 1};
    try_reading(data, size, options);
    static const char *const places[] = {"1", "2"};
    if (size % 2) {
        options.weight_columns = (struct text_list){places, 1};
        options.value_columns = (struct text_list){places + 1, 1};
        options.capacity = size % 4 == 1 ? "9" : NULL;
        try_reading(data, size, options);
    }
    options.format = formats[size % COUNT_OF(formats)];
    return try_reading(data, size, options);
}
