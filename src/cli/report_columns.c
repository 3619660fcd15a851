#include "cli/json.h"
#include "cli/report.h"

enum { SHOWN_OF_A_USE = 12 };

static const char *const use_names[] = {"name", "value", "weight", "quantity", "unused"};

static const char *title_of(const struct column_uses *uses, size_t column) {
    const char *title = name_at(&uses->titles, column);
    return title && *title ? title : NULL;
}

void print_columns(FILE *file, const struct column_uses *uses) {
    for (size_t i = 0, of_use = 0; i < uses->count; i++) {
        struct used_column used = uses->at[i];
        const char *title = title_of(uses, used.column);
        of_use = i > 0 && used.use == uses->at[i - 1].use ? of_use + 1 : 0;
        if (of_use >= SHOWN_OF_A_USE) {
            fputs(of_use == SHOWN_OF_A_USE ? ", ..." : "", file);
            continue;
        }
        if (of_use == 0)
            fprintf(file, "%s%s: ", i ? "; " : "columns  ", use_names[used.use]);
        fprintf(file, "%s%zu%s", of_use ? ", " : "", used.column + 1, title ? " \"" : "");
        print_user_text(file, title ? title : "");
        fputs(title ? "\"" : "", file);
    }
    fputs(uses->count ? "\n" : "", file);
}

json_object *new_column_list(const struct column_uses *uses) {
    json_object *list = uses->count ? new_array() : NULL;
    for (size_t i = 0; i < uses->count; i++) {
        const char *title = title_of(uses, uses->at[i].column);
        json_object *entry = append(list, new_object());
        put(entry, "number", new_count(uses->at[i].column + 1));
        put(entry, "title", title ? new_name(title) : NULL);
        put(entry, "use", new_text(use_names[uses->at[i].use]));
    }
    return list;
}
