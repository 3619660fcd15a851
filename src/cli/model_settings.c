#include "cli/model_settings.h"

#include <stdio.h>

enum { MOST_POINTS = 100000 };

static char *trimmed(char *text) {
    text += strspn(text, " \t");
    for (size_t end = strlen(text); end > 0 && strchr(" \t", text[end - 1]);)
        text[--end] = '\0';
    return text;
}

static bool refuse_points(struct error *error) {
    return FAIL(error, ERROR_INPUT, "--sweep asks for more than the limit of %d rows", MOST_POINTS);
}

static bool add_value(struct swept_name *swept, const char *text, struct error *error) {
    if (swept->count == MOST_POINTS)
        return refuse_points(error);
    if (!RESERVE(swept->values, swept->room, swept->count + 1) ||
        !(swept->values[swept->count] = strdup(text)))
        return out_of_memory(error);
    swept->count++;
    return true;
}

/* For an identifier, `a..b` stands for those whole numbers. */
static bool add_item(struct swept_name *swept, const char *item, bool is_domain,
                     struct error *error) {
    char *dots, *end, text[32];
    long long first = strtoll(item, &dots, 10);
    if (!*item)
        return FAIL(error, ERROR_INPUT, "--sweep %.60s has an empty value", swept->name);
    if (is_domain || dots == item || strncmp(dots, "..", 2) != 0)
        return add_value(swept, item, error);
    long long last = strtoll(dots + 2, &end, 10);
    if (end == dots + 2 || *end || last < first)
        return FAIL(error, ERROR_INPUT,
                    "--sweep %.60s needs a rising range of whole numbers, not \"%.40s\"",
                    swept->name, item);
    for (long long value = first;; value++) {
        snprintf(text, sizeof text, "%lld", value);
        if (!add_value(swept, text, error))
            return false;
        if (value == last)
            return true;
    }
}

/* Commas within brackets belong to min and max. */
static bool split_list(struct swept_name *swept, char *list, bool is_domain, struct error *error) {
    int depth = 0;
    for (char *at = list;; at++) {
        depth += (*at == '(' || *at == '[') - (*at == ')' || *at == ']');
        bool last = !*at;
        if (!last && (*at != ',' || depth > 0))
            continue;
        *at = '\0';
        if (!add_item(swept, trimmed(list), is_domain, error))
            return false;
        if (last)
            return true;
        list = at + 1;
    }
}

/* Adds a setting, and gives the text after its equals sign. */
static bool add_setting(struct sweep *sweep, const char *use, const char *form, char **value,
                        struct error *error) {
    char *text = sweep->texts[sweep->setting_count] = strdup(use);
    if (!text)
        return out_of_memory(error);
    struct san_setting *setting = &sweep->settings[sweep->setting_count++];
    char *equals = strchr(text, '=');
    if (!equals || equals == text)
        return FAIL(error, ERROR_INPUT, "%s, not \"%.40s\"", form, use);
    *equals = '\0';
    *value = trimmed(equals + 1);
    *setting = (struct san_setting){trimmed(text), *value};
    return true;
}

bool sweep_open(struct sweep *sweep, const struct option_value *set,
                const struct option_value *swept, const struct source *source,
                struct error *error) {
    *sweep = (struct sweep){.point_count = 1};
    size_t count = (size_t)set->use_count + swept->use_count;
    if (!NEW_ARRAY(sweep->settings, count) || !NEW_ARRAY(sweep->texts, count) ||
        !NEW_ARRAY(sweep->swept, swept->use_count))
        return out_of_memory(error);
    char *value;
    for (uint32_t i = 0; i < swept->use_count; i++) {
        if (!add_setting(sweep, swept->uses[i], "--sweep needs NAME=LIST", &value, error))
            return false;
        struct swept_name *name = &sweep->swept[sweep->swept_count++];
        name->name = sweep->settings[i].name;
        if (!split_list(name, value, san_is_domain(source, name->name), error))
            return false;
        if ((sweep->point_count *= name->count) > MOST_POINTS)
            return refuse_points(error);
    }
    for (uint32_t i = 0; i < set->use_count; i++)
        if (!add_setting(sweep, set->uses[i], "--set needs NAME=VALUE", &value, error))
            return false;
    return true;
}

void sweep_go_to(struct sweep *sweep, size_t point) {
    for (uint32_t i = sweep->swept_count; i-- > 0; point /= sweep->swept[i].count)
        sweep->settings[i].value = sweep->swept[i].values[point % sweep->swept[i].count];
}

void sweep_close(struct sweep *sweep) {
    for (uint32_t i = 0; i < sweep->swept_count; i++) {
        for (size_t k = 0; k < sweep->swept[i].count; k++)
            free(sweep->swept[i].values[k]);
        free(sweep->swept[i].values);
    }
    for (uint32_t i = 0; i < sweep->setting_count; i++)
        free(sweep->texts[i]);
    free(sweep->texts);
    free(sweep->swept);
    free(sweep->settings);
}
