#include "io/xlsx/styles.h"

#include "core/dictionary.h"

struct style_pass {
    struct styles *styles;
    struct dictionary ids; /* of the workbook's own number formats */
    struct styles formats; /* in that order */
    bool in_cell_styles;
    struct error *error;
};

/* The formats that a workbook need not spell out. Those from 27 to 36 and from 50 are Asian. */
static enum shown_as built_in_format(uint32_t id) {
    static const struct {
        uint32_t first, last;
        enum shown_as shown;
    } ranges[] = {{14, 17, SHOWN_AS_DATE}, {18, 21, SHOWN_AS_TIME}, {22, 22, SHOWN_AS_DATE},
                  {27, 36, SHOWN_AS_DATE}, {45, 47, SHOWN_AS_TIME}, {50, 58, SHOWN_AS_DATE}};
    for (size_t i = 0; i < COUNT_OF(ranges); i++)
        if (id >= ranges[i].first && id <= ranges[i].last)
            return ranges[i].shown;
    return SHOWN_AS_NUMBER;
}

/* Passes quoted text, an escaped character, a colour or a currency. [h] and [mm] are times. */
static const char *past_literal(const char *at) {
    if (strchr("\\_*", *at))
        return at + (at[1] ? 2 : 1);
    bool is_elapsed_time = *at == '[' && at[1 + strspn(at + 1, "hHmMsS")] == ']';
    if (*at != '"' && (*at != '[' || is_elapsed_time))
        return at;
    const char *end = strchrnul(at + 1, *at == '"' ? '"' : ']');
    return *end ? end + 1 : end;
}

static enum shown_as custom_format(const char *code) {
    bool date = false, time = false, month_or_minute = false, digits = false;
    for (const char *at = code, *next; *at && *at != ';'; at = next) {
        if ((next = past_literal(at)) > at)
            continue;
        date |= strchr("dDyY", *at) != NULL;
        time |= strchr("hHsS[", *at) != NULL;
        month_or_minute |= strchr("mM", *at) != NULL;
        /* Scripts leave units unquoted, as in "0.0 days". A time has digits only after its seconds.
         */
        digits |= strchr("0#?", *at) && !time;
        next++;
    }
    if (digits)
        return SHOWN_AS_NUMBER;
    if (date || (month_or_minute && !time))
        return SHOWN_AS_DATE;
    return time ? SHOWN_AS_TIME : SHOWN_AS_NUMBER;
}

static bool append(struct styles *list, enum shown_as shown, struct error *error) {
    if (!GROW(list->shown, list->room, list->count + 1))
        return out_of_memory(error);
    list->shown[list->count++] = shown;
    return true;
}

static bool open_element(void *context, const char *element, const char **attributes) {
    struct style_pass *pass = context;
    uint32_t id = xml_index(xml_attribute(attributes, "numFmtId"));
    uint32_t known = dictionary_find(&pass->ids, &id, sizeof id);
    pass->in_cell_styles |= strcmp(element, "cellXfs") == 0;
    if (strcmp(element, "numFmt") == 0 && known == NO_INDEX)
        return dictionary_add(&pass->ids, &id, sizeof id) == NO_INDEX
                   ? out_of_memory(pass->error)
                   : append(&pass->formats, custom_format(xml_attribute(attributes, "formatCode")),
                            pass->error);
    if (strcmp(element, "xf") == 0 && pass->in_cell_styles)
        return append(pass->styles,
                      known == NO_INDEX ? built_in_format(id) : pass->formats.shown[known],
                      pass->error);
    return true;
}

static bool close_element(void *context, const char *element) {
    ((struct style_pass *)context)->in_cell_styles &= strcmp(element, "cellXfs") != 0;
    return true;
}

bool read_styles(struct package *package, const char *part, struct styles *styles) {
    static const struct xml_reader reader = {open_element, close_element, NULL};
    struct style_pass pass = {styles, .error = package->error};
    bool ok = package_read(package, part, &reader, &pass);
    dictionary_free(&pass.ids);
    free(pass.formats.shown);
    return ok;
}
