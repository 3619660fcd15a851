#include "io/load.h"

#include "core/arrays.h"
#include "core/pages.h"
#include "io/arrays/table_text.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>
#include <zlib.h>

enum { FIRST_PIECE = 1 << 16, LARGEST_PIECE = 1 << 24 };

/* Real data packs tenfold. Beyond this, a small file could take minutes and all of the memory. */
enum { ALWAYS_UNPACKED = 1 << 28, MOST_EXPANSION = 200 };

static const char ZIP_MAGIC[] = "PK\3\4";

static bool may_be_workbook(const struct source *source, const struct sheet_choice *sheet) {
    return sheet && strncmp(source->text, ZIP_MAGIC, strlen(ZIP_MAGIC)) == 0;
}

static bool refuse_known_kinds(const struct source *source, struct error *error) {
    static const struct {
        const char *magic, *advice;
    } kinds[] = {
        {ZIP_MAGIC, "a workbook or a zip archive, where text is needed"},
        {"\xd0\xcf\x11\xe0", "an old Excel workbook (.xls) or one with a password; save it as "
                             "CSV, or as .xlsx with no password"},
        {"BZh91AY&SY", "compressed with bzip2; unpack it, or use gzip"},
        {"\xfd\x37zXZ", "compressed with xz; unpack it, or use gzip"},
        {"\x28\xb5\x2f\xfd", "compressed with zstd; unpack it, or use gzip"},
        {"PAR1\x15", "a Parquet table; save it as CSV"},
        {"ARROW1", "an Arrow or Feather table; save it as CSV"},
        {"\x93NUMPY", "a NumPy array; save it as CSV"},
        {"MATLAB 5.0 MAT", "a MATLAB workspace; save the items as CSV"},
        {"SQLite format 3", "an SQLite database; export the table as CSV"},
        {"%PDF-", "a PDF document; save its table as CSV"},
        {"\x1f\x8b", "compressed twice; unpack it once"},
    };
    for (size_t i = 0; i < COUNT_OF(kinds); i++)
        if (strncmp(source->text, kinds[i].magic, strlen(kinds[i].magic)) == 0)
            return FAIL(error, ERROR_INPUT, "%s: the file is %s", source->name, kinds[i].advice);
    return true;
}

static bool refuse_size(const struct source *source, struct error *error) {
    return FAIL(error, ERROR_INPUT, "%s: the file is over the limit of %d GiB", source->name,
                (int)(MAX_INPUT_BYTES >> 30));
}

static bool check_stream(const struct source *source, gzFile file, struct error *error) {
    int status;
    gzerror(file, &status);
    if (status == Z_MEM_ERROR)
        return out_of_memory(error);
    if (status == Z_ERRNO)
        return FAIL(error, ERROR_INPUT, "%s: cannot read: %s", source->name, strerror(errno));
    if (status != Z_OK)
        return FAIL(error, ERROR_INPUT, "%s: the gzip data is %s", source->name,
                    status == Z_BUF_ERROR ? "cut short" : "damaged");
    if (source->size > MAX_INPUT_BYTES)
        return refuse_size(source, error);
    z_off_t packed = source->size > ALWAYS_UNPACKED ? gzoffset(file) : -1; /* -1 for a pipe */
    return packed < 0 || source->size / MOST_EXPANSION <= (uint64_t)packed ||
           FAIL(error, ERROR_INPUT,
                "%s: the file unpacks to over %d times its size, which is the limit past %d MiB; "
                "unpack it with gunzip first",
                source->name, MOST_EXPANSION, ALWAYS_UNPACKED >> 20);
}

static bool read_all(struct source *source, gzFile file, struct encoding encoding,
                     const struct sheet_choice *sheet, struct error *error) {
    size_t room = 0;
    for (size_t piece = FIRST_PIECE;; piece = min_u64(2 * piece, LARGEST_PIECE)) {
        size_t known = source->size;
        if (!GROW(source->text, room, known + piece + 1))
            return out_of_memory(error);
        prefer_huge_pages(source->text, room);
        int got = gzread(file, source->text + known, (unsigned)piece);
        source->size += (size_t)max_i64(got, 0);
        source->text[source->size] = '\0';
        if (!check_stream(source, file, error) || !source_goes_on(source, error))
            return false;
        if (!may_be_workbook(source, sheet) &&
            !(refuse_known_kinds(source, error) && check_for_text(source, encoding, known, error)))
            return false;
        if (got < (int)piece)
            return true;
    }
}

static bool make_text(struct source *source, struct encoding encoding,
                      const struct sheet_choice *sheet, struct error *error) {
    if (may_be_workbook(source, sheet))
        return xlsx_unpack(source, sheet, error);
    if (sheet && sheet->typed)
        return FAIL(error, ERROR_INPUT, "%s: %s is not a workbook", sheet->option, source->name);
    return decode_source(source, encoding, error);
}

static bool read_file(struct source *source, const char *path, struct encoding encoding,
                      const struct sheet_choice *sheet, struct error *error) {
    int descriptor = strcmp(path, "-") == 0 ? fcntl(STDIN_FILENO, F_DUPFD_CLOEXEC, 0)
                                            : open(path, O_RDONLY | O_CLOEXEC);
    if (descriptor < 0)
        return FAIL(error, ERROR_INPUT, "%s: cannot open: %s", source->name, strerror(errno));
    struct stat status;
    bool too_large = fstat(descriptor, &status) == 0 && (uint64_t)status.st_size > MAX_INPUT_BYTES;
    gzFile file = too_large ? NULL : gzdopen(descriptor, "rb"); /* it passes other data through */
    if (!file) {
        close(descriptor);
        return too_large ? refuse_size(source, error) : out_of_memory(error);
    }
    bool ok =
        read_all(source, file, encoding, sheet, error) && make_text(source, encoding, sheet, error);
    gzclose(file);
    return ok;
}

bool source_load_table(struct source *source, const char *path, struct encoding encoding,
                       const struct sheet_choice *sheet, struct error *error) {
    const atomic_bool *cancelled = sheet ? sheet->cancelled : NULL;
    *source = (struct source){.name = source_name(path), .cancelled = cancelled};
    bool ok = sheet && sheet->table ? source_from_table(source, sheet->table, error)
                                    : read_file(source, path, encoding, sheet, error);
    source->cancelled = cancelled; /* also of the text that has replaced a workbook */
    if (!ok)
        source_free(source);
    return ok;
}
