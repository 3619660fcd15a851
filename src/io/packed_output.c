#include "io/packed_output.h"

#include <string.h>
#include <strings.h>

#define ZLIB_CONST
#include <zlib.h>

enum { GZIP_WINDOW = 15 + 16, MEMORY_LEVEL = 8 };

static bool ends_in(const char *path, size_t length, const char *end) {
    return length >= strlen(end) && strncasecmp(path + length - strlen(end), end, strlen(end)) == 0;
}

bool has_extension(const char *path, const char *extension) {
    size_t length = strlen(path);
    return ends_in(path, length, extension) ||
           (ends_in(path, length, ".gz") && ends_in(path, length - strlen(".gz"), extension));
}

struct packer {
    void (*write)(FILE *file, const void *content);
    const void *content;
    z_stream stream;
    FILE *plain, *packed;
};

/* A failure to write stays on the packed stream, where output_write finds it. */
static void pump(struct packer *packer, int flush) {
    unsigned char piece[1 << 14];
    do {
        packer->stream.next_out = piece;
        packer->stream.avail_out = sizeof piece;
        deflate(&packer->stream, flush);
        fwrite(piece, 1, sizeof piece - packer->stream.avail_out, packer->packed);
    } while (packer->stream.avail_out == 0);
}

static ssize_t take_plain(void *context, const char *bytes, size_t size) {
    struct packer *packer = context;
    for (size_t done = 0, most = 1 << 30; done < size; done += most) {
        packer->stream.next_in = (const unsigned char *)bytes + done;
        packer->stream.avail_in = (unsigned)min_u64(size - done, most);
        pump(packer, Z_NO_FLUSH);
    }
    return (ssize_t)size;
}

static void write_packed(FILE *file, const void *context) {
    struct packer *packer = (struct packer *)context;
    packer->packed = file;
    packer->write(packer->plain, packer->content);
    fflush(packer->plain);
    pump(packer, Z_FINISH);
}

bool output_write_packed(const char *path, void (*write)(FILE *file, const void *content),
                         const void *content, struct error *error) {
    if (!has_extension(path, ".gz"))
        return output_write(path, write, content, error);
    struct packer packer = {.write = write, .content = content};
    if (deflateInit2(&packer.stream, Z_DEFAULT_COMPRESSION, Z_DEFLATED, GZIP_WINDOW, MEMORY_LEVEL,
                     Z_DEFAULT_STRATEGY) != Z_OK)
        return out_of_memory(error);
    packer.plain = fopencookie(&packer, "w", (cookie_io_functions_t){.write = take_plain});
    bool ok =
        packer.plain ? output_write(path, write_packed, &packer, error) : out_of_memory(error);
    if (packer.plain)
        fclose(packer.plain);
    deflateEnd(&packer.stream);
    return ok;
}
