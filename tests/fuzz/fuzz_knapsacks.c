/* An input is a table of knapsacks, for these items. */
#include "memory_file.h"
#include "reading.h"

static const char ITEMS[] = "name,value,weight (kg),volume,quantity,requires,excludes\n"
                            "A,9,7,1,2,,B\n"
                            "B,8,6,-3,3,,\n"
                            "C,5,4.5,1,1,A,\n";

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    return try_reading((const uint8_t *)ITEMS, strlen(ITEMS),
                       (struct input_options){.decimals = AUTOMATIC_DECIMALS,
                                              .knapsacks = memory_file(data, size)});
}
