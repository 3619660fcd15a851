/* The container of a workbook: a zip archive of XML parts, read through libzip and expat. */
#pragma once

#include "io/source.h"

enum { PART_NAME_SIZE = 256 };

struct package {
    const char *name; /* of the file, for messages */
    struct zip *archive;
    uint64_t allowance; /* bytes that may still be unpacked, or written as a sheet's text */
    struct error *error;
    const struct source *file;
};

/** What to do with a part's XML. Names come without their prefixes, so that strict and transitional
 * workbooks read alike. A function returns false to stop; `close` and `text` may be NULL. */
struct xml_reader {
    bool (*open)(void *context, const char *element, const char **attributes);
    bool (*close)(void *context, const char *element);
    bool (*text)(void *context, const char *text, size_t length);
};

/** The file's bytes must outlive the package. After success, call package_close. */
bool package_open(struct package *package, const struct source *file, struct error *error);
void package_close(struct package *package);

bool package_has(const struct package *package, const char *part);

/** False after a failure, and also if the reader stopped. */
bool package_read(struct package *package, const char *part, const struct xml_reader *reader,
                  void *context);

/** Takes `bytes` from the allowance, or refuses the file as a bomb. */
bool package_spend(struct package *package, uint64_t bytes);

/** Records that the file breaks the format's rules, and gives false. */
__attribute__((format(printf, 2, 3))) bool package_damaged(const struct package *package,
                                                           const char *format, ...);

/** An empty text if the element lacks it. */
const char *xml_attribute(const char **attributes, const char *name);

bool xml_flag(const char **attributes, const char *name);

/** UINT32_MAX if the text is not a whole number below that. */
uint32_t xml_index(const char *text);
