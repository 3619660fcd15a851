#include "san/sweep.h"

#include "io/text_span.h"

#include <stdio.h>

enum { MOST_POINTS = 100000 };

static struct text_span trimmed(const char *start, const char *end) {
    return span_trimmed((struct text_span){start, (size_t)(end - start)});
}

static bool refuse_points(struct error *error) {
    return FAIL(error, ERROR_INPUT, "--sweep asks for more than the limit of %d rows", MOST_POINTS);
}

static bool add_text(struct names *list, struct text_span text, struct error *error) {
    return (list->count <= MOST_POINTS || refuse_points(error)) &&
           names_add(list, text.at, text.length, error);
}

/* For an identifier, `a..b` stands for those whole numbers. */
static bool add_item(struct names *list, struct text_span item, bool is_domain,
                     struct error *error) {
    char *dots, *end, text[32];
    long long first = strtoll(item.at, &dots, 10);
    if (item.length == 0)
        return FAIL(error, ERROR_INPUT, "--sweep %.60s has an empty value", name_at(list, 0));
    if (is_domain || dots == item.at || strncmp(dots, "..", 2) != 0)
        return add_text(list, item, error);
    long long last = strtoll(dots + 2, &end, 10);
    if (end == dots + 2 || end != item.at + item.length || last < first)
        return FAIL(error, ERROR_INPUT,
                    "--sweep %.60s needs a rising range of whole numbers, not \"%.*s\"",
                    name_at(list, 0), (int)min_i64((int64_t)item.length, 40), item.at);
    for (long long value = first;; value++) {
        int length = snprintf(text, sizeof text, "%lld", value);
        if (!add_text(list, (struct text_span){text, (size_t)length}, error))
            return false;
        if (value == last)
            return true;
    }
}

/* Commas within brackets belong to min and max. */
static bool add_items(struct names *list, const char *text, bool is_domain, struct error *error) {
    int depth = 0;
    for (const char *at = text;; at++) {
        depth += (*at == '(' || *at == '[') - (*at == ')' || *at == ']');
        if (*at && (*at != ',' || depth > 0))
            continue;
        if (!add_item(list, trimmed(text, at), is_domain, error))
            return false;
        if (!*at)
            return true;
        text = at + 1;
    }
}

static bool read_setting(struct names *list, const char *text, bool swept,
                         const struct source *source, struct error *error) {
    const char *equals = strchr(text, '=');
    if (!equals || equals == text)
        return FAIL(error, ERROR_INPUT, "%s, not \"%.40s\"",
                    swept ? "--sweep needs NAME=LIST" : "--set needs NAME=VALUE", text);
    if (!add_text(list, trimmed(text, equals), error))
        return false;
    return swept ? add_items(list, equals + 1, san_is_domain(source, name_at(list, 0)), error)
                 : add_text(list, trimmed(equals + 1, strchr(equals, '\0')), error);
}

bool san_sweep_open(struct san_sweep *sweep, struct setting_texts set, struct setting_texts swept,
                    const struct source *source, struct error *error) {
    *sweep = (struct san_sweep){.swept_count = swept.count, .point_count = 1};
    uint32_t count = swept.count + set.count;
    if (!NEW_ARRAY(sweep->settings, count) || !NEW_ARRAY(sweep->lists, count))
        return out_of_memory(error);
    sweep->setting_count = count;
    for (uint32_t i = 0; i < count; i++) {
        const char *text = i < swept.count ? swept.texts[i] : set.texts[i - swept.count];
        if (!read_setting(&sweep->lists[i], text, i < swept.count, source, error))
            return false;
        if ((sweep->point_count *= sweep->lists[i].count - 1) > MOST_POINTS)
            return refuse_points(error);
    }
    return true;
}

void san_sweep_go_to(struct san_sweep *sweep, size_t point) {
    for (uint32_t i = sweep->setting_count; i-- > 0;) {
        const struct names *list = &sweep->lists[i];
        size_t values = list->count - 1;
        sweep->settings[i] =
            (struct san_setting){name_at(list, 0), name_at(list, 1 + point % values)};
        point /= values;
    }
}

void san_sweep_close(struct san_sweep *sweep) {
    for (uint32_t i = 0; i < sweep->setting_count; i++)
        names_free(&sweep->lists[i]);
    free(sweep->lists);
    free(sweep->settings);
}
