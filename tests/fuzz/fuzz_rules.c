/* An input is a table, a form feed, and a file of rules. */
#include "memory_file.h"
#include "reading.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    const uint8_t *feed = memchr(data, '\f', size);
    size_t table = feed ? (size_t)(feed - data) : size;
    const char *path = memory_file(data + table + (feed != NULL), size - table - (feed != NULL));
    return try_reading(data, table,
                       (struct input_options){.decimals = AUTOMATIC_DECIMALS,
                                              .minimize = size % 2,
                                              .rule_files = {&path, 1}});
}
