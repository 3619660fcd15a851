#include "reading.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    return try_reading(data, size,
                       (struct input_options){.format = size % 2 ? "lp" : NULL,
                                              .capacity = size % 7 ? NULL : "cost=5.5",
                                              .decimals = size % 5 ? AUTOMATIC_DECIMALS : 1});
}
