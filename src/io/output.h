/* Files that appear whole or not at all. */
#pragma once

#include "core/error.h"

#include <stdio.h>

/** Writes a file's content. It leaves any failure on the stream. */
typedef void file_writer(FILE *file, const void *content);

/** For a writer that cannot go on: what it wrote does not replace the file. */
void output_abandon(FILE *file);

/** For content that is a string. */
file_writer write_string;

/** Checks, without touching `path`, that output_write can be expected to work. It also
 * removes the temporary files that killed runs left beside it. */
bool output_check(const char *path, struct error *error);

/** Has `write` fill a temporary file beside `path`, then syncs and renames it. A device or a pipe
 * is written in place. */
bool output_write(const char *path, file_writer *write, const void *content, struct error *error);

/** The same, through gzip if the path ends in ".gz". */
bool output_write_packed(const char *path, file_writer *write, const void *content,
                         struct error *error);

/** In place and with no sync, for a file that can be made again at any time. */
bool output_overwrite(const char *path, file_writer *write, const void *content,
                      struct error *error);

/** Makes the folder of --out, and those above it, where they are missing. */
bool output_make_folder(const char *folder, struct error *error);

/** Whether the path ends in the extension, such as ".csv", in any case, or in that and ".gz". */
bool has_extension(const char *path, const char *extension);

/** Whether it has the extension of a well-known format. */
bool promises_format(const char *path);
