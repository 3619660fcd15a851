#include "reading.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    return try_reading(data, size,
                       (struct input_options){.format = "pabulib", .decimals = AUTOMATIC_DECIMALS});
}
