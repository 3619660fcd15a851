#pragma once

#include "io/output.h"

/** Whether the path ends in the extension, such as ".csv", in any case, or in that and ".gz". */
bool has_extension(const char *path, const char *extension);

/** As output_write, through gzip if the path ends in ".gz". */
bool output_write_packed(const char *path, void (*write)(FILE *file, const void *content),
                         const void *content, struct error *error);
