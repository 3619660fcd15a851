#include "io/xlsx/xlsx.h"

#include "core/text.h"
#include "io/table/search.h"
#include "io/xlsx/worksheet.h"

#include <string.h>

enum { LIST_SIZE = 240, FOLDED_SIZE = 2 * SHEET_NAME_SIZE };

struct tab_list {
    size_t count;
    const struct tab *last;
    char text[LIST_SIZE + sizeof ", ..."];
    bool is_cut;
};

static void list_tab(struct tab_list *list, const struct workbook *workbook, size_t index) {
    const struct tab *tab = list->last = &workbook->tabs[index];
    size_t length = strlen(list->text);
    if (!list->is_cut && !text_append(list->text, LIST_SIZE, "%s%zu \"%s\"%s", length ? ", " : "",
                                      index + 1, tab->name, tab->hidden ? " (hidden)" : "")) {
        list->is_cut = true;
        list->text[length] = '\0';
        text_append(list->text, sizeof list->text, ", ...");
    }
    list->count++;
}

static struct tab_list all_tabs(const struct workbook *workbook) {
    struct tab_list list = {0};
    for (size_t i = 0; i < workbook->tab_count; i++)
        list_tab(&list, workbook, i);
    return list;
}

static const struct tab *tab_named(const struct workbook *workbook, const char *typed) {
    const struct tab *similar = NULL;
    char wanted[FOLDED_SIZE], name[FOLDED_SIZE];
    text_fold(typed, wanted, sizeof wanted);
    for (const struct tab *tab = workbook->tabs; tab < workbook->tabs + workbook->tab_count;
         tab++) {
        if (strcmp(tab->name, typed) == 0)
            return tab;
        text_fold(tab->name, name, sizeof name);
        if (!similar && strcmp(name, wanted) == 0)
            similar = tab;
    }
    return similar;
}

static const struct tab *tab_numbered(const struct workbook *workbook,
                                      const struct sheet_choice *choice) {
    uint32_t number = xml_index(choice->typed);
    if (number == 0 || number > workbook->tab_count)
        return NULL;
    bool any_hidden = false;
    for (uint32_t i = 0; i < number; i++)
        any_hidden |= workbook->tabs[i].hidden;
    if (any_hidden)
        warn_user(choice->warnings, "%s %u is \"%s\", as hidden sheets count too", choice->option,
                  number, workbook->tabs[number - 1].name);
    return &workbook->tabs[number - 1];
}

static const struct tab *typed_tab(const struct workbook *workbook,
                                   const struct sheet_choice *choice) {
    const struct package *package = &workbook->package;
    const struct tab *tab = tab_named(workbook, choice->typed);
    if (!tab && !(tab = tab_numbered(workbook, choice)))
        error_set(package->error, ERROR_INPUT, "%s: %s has no sheet \"%.60s\" among %s",
                  choice->option, package->name, choice->typed, all_tabs(workbook).text);
    else if (!*tab->part)
        error_set(package->error, ERROR_INPUT, "%s: the sheet \"%s\" of %s has no cells",
                  choice->option, tab->name, package->name);
    return tab && *tab->part ? tab : NULL;
}

/* Lists the visible sheets that have something in their first rows, and those with a table. */
static bool survey_tabs(struct workbook *workbook, const struct sheet_choice *choice,
                        struct tab_list *filled, struct tab_list *tables) {
    for (size_t i = 0; i < workbook->tab_count; i++) {
        const struct tab *tab = &workbook->tabs[i];
        struct source start;
        if (tab->hidden || !*tab->part)
            continue;
        if (!worksheet_read(workbook, tab, SEARCHED_LINES + 1, &(struct warnings){0}, &start))
            return false;
        if (start.size > 0)
            list_tab(filled, workbook, i);
        if (start.size > 0 && choice->could_be_table(&start, choice->context))
            list_tab(tables, workbook, i);
        source_free(&start);
    }
    return true;
}

static const struct tab *only_tab(struct workbook *workbook, const struct sheet_choice *choice) {
    struct tab_list filled = {0}, tables = {0};
    if (workbook->tab_count == 1 && *workbook->tabs->part)
        return workbook->tabs;
    if (!survey_tabs(workbook, choice, &filled, &tables))
        return NULL;
    if (tables.count == 1 || filled.count == 1)
        return tables.count == 1 ? tables.last : filled.last;
    error_set(workbook->package.error, ERROR_INPUT, "%s: %s: %s; %s%s", workbook->package.name,
              tables.count ? "more than one sheet could be the table"
                           : "no visible sheet has the titles that the table needs",
              tables.count ? tables.text : all_tabs(workbook).text,
              choice->option ? "choose by name or number with "
                             : "save the right one as a file of its own",
              choice->option ? choice->option : "");
    return NULL;
}

bool xlsx_unpack(struct source *source, const struct sheet_choice *choice, struct error *error) {
    struct workbook workbook;
    if (!workbook_open(&workbook, source, error))
        return false;
    const struct tab *tab =
        choice->typed ? typed_tab(&workbook, choice) : only_tab(&workbook, choice);
    struct source sheet;
    bool ok = tab && worksheet_read(&workbook, tab, MAX_SHEET_ROWS, choice->warnings, &sheet);
    workbook_close(&workbook);
    if (ok) {
        source_free(source);
        *source = sheet;
    }
    return ok;
}
