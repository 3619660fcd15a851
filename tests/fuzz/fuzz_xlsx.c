/* An input is a whole workbook, or the XML of its parts with a form feed after each. Mutations of
 * the first kind seldom get past the archive's checksums. */
#include "io/read.h"
#include "memory_file.h"

#include <string.h>
#include <zip.h>

static const char *const PARTS[] = {
    "xl/worksheets/sheet1.xml", "xl/sharedStrings.xml",       "xl/styles.xml",
    "xl/workbook.xml",          "xl/_rels/workbook.xml.rels", "_rels/.rels"};

static void try_workbook(const uint8_t *data, size_t size) {
    struct input_options options = {.capacity = "12.5", .decimals = AUTOMATIC_DECIMALS};
    struct input input;
    struct error error;
    if (read_input(memory_file(data, size), &options, &(struct warnings){0}, &input, &error))
        input_free(&input);
    else if (error.kind != ERROR_INPUT)
        abort();
}

static zip_source_t *pack(const uint8_t *data, size_t size) {
    zip_source_t *packed = zip_source_buffer_create(NULL, 0, 0, NULL);
    zip_t *archive = zip_open_from_source(packed, ZIP_TRUNCATE, NULL);
    zip_source_keep(packed);
    for (size_t i = 0, at = 0; i < COUNT_OF(PARTS) && at <= size; i++) {
        const uint8_t *end = memchr(data + at, '\f', size - at);
        size_t length = end ? (size_t)(end - data) - at : size - at;
        zip_file_add(archive, PARTS[i], zip_source_buffer(archive, data + at, length, 0), 0);
        zip_set_file_compression(archive, i, ZIP_CM_STORE, 0);
        at += length + 1;
    }
    if (zip_close(archive) != 0 || zip_source_open(packed) != 0)
        abort();
    return packed;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    static uint8_t bytes[1 << 20];
    if (size == 0 || *data != '<') {
        try_workbook(data, size);
        return 0;
    }
    zip_source_t *packed = pack(data, size);
    try_workbook(bytes, (size_t)max_i64(zip_source_read(packed, bytes, sizeof bytes), 0));
    zip_source_free(packed);
    return 0;
}
