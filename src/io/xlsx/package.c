#include "io/xlsx/package.h"

#include "core/arrays.h"

#include <expat.h>
#include <stdarg.h>
#include <stdio.h>
#include <zip.h>

/* Real workbooks unpack to some twenty times their size. */
enum { ALWAYS_ALLOWED = 64 << 20, MOST_EXPANSION = 200 };
static const uint64_t MOST_ALLOWED = (uint64_t)4 << 30;

/* expat keeps every open element, and may scan an unfinished tag again with each piece. */
enum { PIECE = 1 << 16, LONGEST_TAG = 1 << 20, DEEPEST = 64 };

bool package_damaged(const struct package *package, const char *format, ...) {
    char cause[256];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(cause, sizeof cause, format, arguments);
    va_end(arguments);
    return FAIL(package->error, ERROR_INPUT, "%s: the workbook is damaged: %s", package->name,
                cause);
}

static bool refuse_archive(const struct package *package, zip_error_t *fault) {
    int code = zip_error_code_zip(fault);
    if (code == ZIP_ER_MEMORY)
        return out_of_memory(package->error);
    if (code == ZIP_ER_NOPASSWD || code == ZIP_ER_ENCRNOTSUPP)
        return FAIL(package->error, ERROR_INPUT, "%s: the file has a password; save it with none",
                    package->name);
    return FAIL(package->error, ERROR_INPUT,
                "%s: the workbook or zip archive is damaged or cut short (%s)", package->name,
                zip_error_strerror(fault));
}

bool package_open(struct package *package, const struct source *file, struct error *error) {
    uint64_t allowance = max_u64(ALWAYS_ALLOWED, (uint64_t)file->size * MOST_EXPANSION);
    *package = (struct package){file->name, NULL, min_u64(allowance, MOST_ALLOWED), error, file};
    zip_error_t fault;
    zip_error_init(&fault);
    zip_source_t *source = zip_source_buffer_create(file->text, file->size, 0, &fault);
    package->archive = source ? zip_open_from_source(source, ZIP_RDONLY, &fault) : NULL;
    if (!package->archive) {
        zip_source_free(source);
        refuse_archive(package, &fault);
    }
    zip_error_fini(&fault);
    return package->archive != NULL;
}

void package_close(struct package *package) {
    zip_discard(package->archive);
}

static bool check_allowance(const struct package *package, uint64_t bytes) {
    return bytes <= package->allowance ||
           FAIL(package->error, ERROR_INPUT,
                "%s: the workbook unpacks to over the limit: %d MiB or %d times its size, and at "
                "most %d GiB; save the sheet as CSV",
                package->name, ALWAYS_ALLOWED >> 20, MOST_EXPANSION, (int)(MOST_ALLOWED >> 30));
}

bool package_spend(struct package *package, uint64_t bytes) {
    if (!check_allowance(package, bytes) || !source_goes_on(package->file, package->error))
        return false;
    package->allowance -= bytes;
    return true;
}

bool package_has(const struct package *package, const char *part) {
    return zip_name_locate(package->archive, part, ZIP_FL_NOCASE) >= 0;
}

static const char *without_prefix(const char *name) {
    const char *colon = strchr(name, ':');
    return colon ? colon + 1 : name;
}

const char *xml_attribute(const char **attributes, const char *name) {
    for (; *attributes; attributes += 2)
        if (strcmp(without_prefix(*attributes), name) == 0 &&
            strncmp(*attributes, "xmlns", strlen("xmlns")) != 0)
            return attributes[1];
    return "";
}

bool xml_flag(const char **attributes, const char *name) {
    const char *value = xml_attribute(attributes, name);
    return strcmp(value, "1") == 0 || strcmp(value, "true") == 0;
}

uint32_t xml_index(const char *text) {
    char *end;
    unsigned long long index = strtoull(text, &end, 10);
    return end > text && !*end && index < UINT32_MAX ? (uint32_t)index : UINT32_MAX;
}

struct xml_pass {
    struct package *package;
    const char *part;
    const struct xml_reader *reader;
    void *context;
    XML_Parser parser;
    int depth;
    bool stopped; /* expat may still call a handler after that */
};

static void stop(struct xml_pass *pass) {
    pass->stopped = true;
    XML_StopParser(pass->parser, XML_FALSE);
}

static void on_open(void *context, const char *element, const char **attributes) {
    struct xml_pass *pass = context;
    if (pass->stopped)
        return;
    bool ok = ++pass->depth <= DEEPEST ||
              package_damaged(pass->package, "%.80s nests over %d elements", pass->part, DEEPEST);
    if (!ok || !pass->reader->open(pass->context, without_prefix(element), attributes))
        stop(pass);
}

static void on_close(void *context, const char *element) {
    struct xml_pass *pass = context;
    pass->depth--;
    if (!pass->stopped && pass->reader->close &&
        !pass->reader->close(pass->context, without_prefix(element)))
        stop(pass);
}

static void on_text(void *context, const char *text, int length) {
    struct xml_pass *pass = context;
    if (!pass->stopped && pass->reader->text &&
        !pass->reader->text(pass->context, text, (size_t)length))
        stop(pass);
}

/* The format forbids one, and only there can entities be defined. */
static void on_doctype(void *context, const char *name, const char *system_id,
                       const char *public_id, int has_subset) {
    (void)name, (void)system_id, (void)public_id, (void)has_subset;
    struct xml_pass *pass = context;
    package_damaged(pass->package, "%.80s has a DOCTYPE, which is not allowed", pass->part);
    stop(pass);
}

static bool refuse_xml(const struct xml_pass *pass) {
    enum XML_Error code = XML_GetErrorCode(pass->parser);
    if (code == XML_ERROR_NO_MEMORY)
        return out_of_memory(pass->package->error);
    return !pass->stopped &&
           package_damaged(pass->package, "%.80s: %s", pass->part, XML_ErrorString(code));
}

static bool parse_file(struct xml_pass *pass, zip_file_t *file) {
    for (int64_t fed = 0, parsed = 0;;) {
        void *piece = XML_GetBuffer(pass->parser, PIECE);
        if (!piece)
            return out_of_memory(pass->package->error);
        zip_int64_t size = zip_fread(file, piece, PIECE);
        if (size < 0)
            return refuse_archive(pass->package, zip_file_get_error(file));
        if (!package_spend(pass->package, (uint64_t)size))
            return false;
        if (XML_ParseBuffer(pass->parser, (int)size, size == 0) != XML_STATUS_OK)
            return refuse_xml(pass);
        if (size == 0)
            return true;
        fed += size;
        parsed = max_i64(parsed, XML_GetCurrentByteIndex(pass->parser));
        if (fed - parsed > LONGEST_TAG)
            return package_damaged(pass->package, "%.80s has a tag of over %d MiB", pass->part,
                                   LONGEST_TAG >> 20);
    }
}

bool package_read(struct package *package, const char *part, const struct xml_reader *reader,
                  void *context) {
    zip_stat_t entry;
    if (zip_stat(package->archive, part, ZIP_FL_NOCASE, &entry) != 0)
        return package_damaged(package, "it lacks %.80s", part);
    /* The stated size may be false, so parse_file counts too. */
    if (!check_allowance(package, entry.size))
        return false;
    zip_file_t *file = zip_fopen_index(package->archive, entry.index, 0);
    if (!file)
        return refuse_archive(package, zip_get_error(package->archive));
    struct xml_pass pass = {package, part, reader, context, .parser = XML_ParserCreate(NULL)};
    bool ok = pass.parser || out_of_memory(package->error);
    if (ok) {
        XML_SetUserData(pass.parser, &pass);
        XML_SetElementHandler(pass.parser, on_open, on_close);
        XML_SetCharacterDataHandler(pass.parser, on_text);
        XML_SetStartDoctypeDeclHandler(pass.parser, on_doctype);
        ok = parse_file(&pass, file);
        XML_ParserFree(pass.parser);
    }
    zip_fclose(file);
    return ok;
}
