#include "reading.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    return try_reading(data, size,
                       (struct input_options){.format = "json",
                                              .capacity = size % 4 ? NULL : "cost=5.5",
                                              .decimals = AUTOMATIC_DECIMALS});
}
