#include "io/xlsx/workbook.h"

#include "core/dictionary.h"
#include "core/text.h"
#include "io/xlsx/strings.h"

#include <stdio.h>

enum { MAX_SHEETS = 1000 };

/* Parts are found through lists of relationships, as writers name them freely. */
struct workbook_pass {
    struct workbook *workbook;
    char main[PART_NAME_SIZE], strings[PART_NAME_SIZE], styles[PART_NAME_SIZE];
    struct dictionary sheet_ids;
    struct names sheet_parts; /* in the order of the ids */
};

static bool ends_with(const char *text, const char *end) {
    return strlen(text) >= strlen(end) && strcmp(text + strlen(text) - strlen(end), end) == 0;
}

static int folder_length(const char *part) {
    const char *slash = strrchr(part, '/');
    return slash ? (int)(slash + 1 - part) : 0;
}

/* The part that `target` names, from the folder of the part `from`. */
static void resolve(const char *from, const char *target, char part[PART_NAME_SIZE]) {
    *part = '\0';
    if (*target != '/')
        text_append(part, PART_NAME_SIZE, "%.*s", folder_length(from), from);
    for (; *target == '/' || strncmp(target, "./", 2) == 0 || strncmp(target, "../", 3) == 0;
         target = strchr(target, '/') + 1) {
        if (strncmp(target, "..", 2) == 0 && *part) {
            part[strlen(part) - 1] = '\0';
            part[folder_length(part)] = '\0';
        }
    }
    text_append(part, PART_NAME_SIZE, "%s", target);
}

static bool note_main_part(void *context, const char *element, const char **attributes) {
    (void)element;
    if (ends_with(xml_attribute(attributes, "Type"), "/officeDocument"))
        resolve("", xml_attribute(attributes, "Target"), ((struct workbook_pass *)context)->main);
    return true;
}

static bool note_part(void *context, const char *element, const char **attributes) {
    (void)element;
    struct workbook_pass *pass = context;
    struct error *error = pass->workbook->package.error;
    const char *type = xml_attribute(attributes, "Type"), *id = xml_attribute(attributes, "Id"),
               *target = xml_attribute(attributes, "Target");
    if (ends_with(type, "/sharedStrings"))
        resolve(pass->main, target, pass->strings);
    if (ends_with(type, "/styles"))
        resolve(pass->main, target, pass->styles);
    if (!ends_with(type, "sheet") || dictionary_find(&pass->sheet_ids, id, strlen(id)) != NO_INDEX)
        return true;
    char part[PART_NAME_SIZE] = "";
    if (ends_with(type, "/worksheet"))
        resolve(pass->main, target, part);
    return dictionary_add(&pass->sheet_ids, id, strlen(id)) == NO_INDEX
               ? out_of_memory(error)
               : names_add(&pass->sheet_parts, part, strlen(part), error);
}

static bool add_tab(struct workbook_pass *pass, const char **attributes) {
    struct workbook *workbook = pass->workbook;
    const struct package *package = &workbook->package;
    if (workbook->tab_count == MAX_SHEETS)
        return FAIL(package->error, ERROR_INPUT, "%s: the workbook is over the limit of %d sheets",
                    package->name, MAX_SHEETS);
    if (!GROW(workbook->tabs, workbook->tab_room, workbook->tab_count + 1))
        return out_of_memory(package->error);
    const char *id = xml_attribute(attributes, "id"), *state = xml_attribute(attributes, "state");
    const char *part =
        name_at(&pass->sheet_parts, dictionary_find(&pass->sheet_ids, id, strlen(id)));
    struct tab *tab = &workbook->tabs[workbook->tab_count++];
    *tab = (struct tab){.hidden = *state && strcmp(state, "visible") != 0};
    text_append(tab->name, sizeof tab->name, "%s", xml_attribute(attributes, "name"));
    if (!part && !tab->hidden) /* old macro modules are hidden sheets with no part */
        return package_damaged(package, "it lacks the sheet \"%s\"", tab->name);
    return text_append(tab->part, sizeof tab->part, "%s", part ? part : "");
}

static bool note_setting(void *context, const char *element, const char **attributes) {
    struct workbook_pass *pass = context;
    if (strcmp(element, "workbookPr") == 0)
        pass->workbook->dates_from_1904 |= xml_flag(attributes, "date1904");
    if (strcmp(element, "calcPr") == 0)
        pass->workbook->wants_calculating = xml_flag(attributes, "fullCalcOnLoad");
    return strcmp(element, "sheet") != 0 || add_tab(pass, attributes);
}

static bool refuse_other_archive(const struct package *package) {
    static const struct {
        const char *part, *advice;
    } kinds[] = {
        {"xl/workbook.bin", "a binary Excel workbook (.xlsb); save it as .xlsx or CSV"},
        {"content.xml", "an OpenDocument file, such as .ods; save it as .xlsx or CSV"},
        {"Index/Document.iwa", "a Numbers document; export it as .xlsx or CSV"},
        {"word/document.xml", "a Word document; save its table as .xlsx or CSV"},
    };
    const char *advice = "a zip archive, and no .xlsx workbook; unzip it";
    for (size_t i = 0; i < COUNT_OF(kinds); i++)
        if (package_has(package, kinds[i].part))
            advice = kinds[i].advice;
    return FAIL(package->error, ERROR_INPUT, "%s: the file is %s", package->name, advice);
}

static bool read_tabs(struct workbook_pass *pass) {
    static const char ROOT[] = "_rels/.rels";
    struct package *package = &pass->workbook->package;
    if (package_has(package, ROOT) &&
        !package_read(package, ROOT, &(struct xml_reader){.open = note_main_part}, pass))
        return false;
    char relationships[PART_NAME_SIZE] = "";
    int folder = folder_length(pass->main);
    text_append(relationships, sizeof relationships, "%.*s_rels/%s.rels", folder, pass->main,
                pass->main + folder);
    if (!ends_with(pass->main, ".xml") || !package_has(package, relationships))
        return refuse_other_archive(package);
    return package_read(package, relationships, &(struct xml_reader){.open = note_part}, pass) &&
           package_read(package, pass->main, &(struct xml_reader){.open = note_setting}, pass) &&
           (pass->workbook->tab_count > 0 || refuse_other_archive(package));
}

bool workbook_open(struct workbook *workbook, const struct source *file, struct error *error) {
    *workbook = (struct workbook){0};
    struct package *package = &workbook->package;
    if (!package_open(package, file, error))
        return false;
    /* Some writers list strings that they do not write. A cell that needs one is refused. */
    struct workbook_pass pass = {.workbook = workbook};
    bool ok = read_tabs(&pass) &&
              (!package_has(package, pass.strings) ||
               read_shared_strings(package, pass.strings, &workbook->strings)) &&
              (!*pass.styles || read_styles(package, pass.styles, &workbook->styles));
    dictionary_free(&pass.sheet_ids);
    names_free(&pass.sheet_parts);
    if (!ok)
        workbook_close(workbook);
    return ok;
}

void workbook_close(struct workbook *workbook) {
    package_close(&workbook->package);
    free(workbook->tabs);
    names_free(&workbook->strings);
    free(workbook->styles.shown);
}
