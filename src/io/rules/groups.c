#include "io/rules/groups.h"

#include "core/text.h"
#include "io/source.h"

/* Folding at most triples a text. Longer values than this are alike only if they are the same. */
enum { LONGEST_FOLDED = 255, KEY_SIZE = 4 * (LONGEST_FOLDED + 1) };

/* A script writes 7.0 for 7 in a column that has empty cells. */
static size_t drop_zero_fraction(const char *key, size_t length) {
    size_t digits = strspn(key, "0123456789");
    return digits > 0 && strcmp(key + digits, ".0") == 0 ? digits : length;
}

static struct text_span key_of(const struct groups *groups, struct text_span value,
                               char key[KEY_SIZE]) {
    if (groups->grouping == GROUP_EXACTLY || value.length > LONGEST_FOLDED)
        return value;
    char spaced[LONGEST_FOLDED + 1], *out = spaced;
    for (const char *at = value.at, *end = at + value.length; at < end;) {
        if (ends_field(at)) {
            *out++ = ' ';
            at = next_field(at);
        } else {
            *out++ = *at++;
        }
    }
    *out = '\0';
    text_fold_case(spaced, key, KEY_SIZE);
    return (struct text_span){key, drop_zero_fraction(key, strlen(key))};
}

uint32_t groups_find(const struct groups *groups, struct text_span value) {
    char room[KEY_SIZE];
    struct text_span key = key_of(groups, value, room);
    return dictionary_find(&groups->keys, key.at, key.length);
}

/* Which item is in which group, in the order of the items. */
struct memberships {
    struct membership {
        uint32_t item, group;
    } * at;
    size_t count, room;
    uint32_t *last_items; /* of each group */
    size_t group_room;
};

static bool add_member(struct groups *groups, struct memberships *members, uint32_t item,
                       struct text_span value, struct error *error) {
    char room[KEY_SIZE];
    struct text_span key = key_of(groups, value, room);
    uint32_t group = dictionary_add(&groups->keys, key.at, key.length);
    if (group == NO_INDEX || !GROW(members->at, members->room, members->count + 1) ||
        !GROW(members->last_items, members->group_room, (size_t)group + 1))
        return out_of_memory(error);
    bool is_new = group == groups->values.count;
    if (is_new && !names_add(&groups->values, value.at, value.length, error))
        return false;
    if (groups->respelt_item == NO_INDEX && !span_is(value, name_at(&groups->values, group))) {
        groups->respelt_item = item;
        groups->respelt_group = group;
    }
    if (is_new || members->last_items[group] != item)
        members->at[members->count++] = (struct membership){item, group};
    members->last_items[group] = item;
    return true;
}

static bool sort_members(struct groups *groups, const struct memberships *members,
                         struct error *error) {
    size_t count = groups->values.count;
    if (!NEW_ARRAY(groups->starts, count + 1) || !NEW_ARRAY(groups->items, members->count))
        return out_of_memory(error);
    for (size_t i = 0; i < members->count; i++)
        groups->starts[members->at[i].group]++;
    for (size_t group = 0; group < count; group++)
        groups->starts[group + 1] += groups->starts[group];
    for (size_t i = members->count; i-- > 0;)
        groups->items[--groups->starts[members->at[i].group]] = members->at[i].item;
    return true;
}

bool groups_make(struct groups *groups, const struct names *cells, enum grouping grouping,
                 struct error *error) {
    *groups = (struct groups){grouping, .respelt_item = NO_INDEX};
    struct memberships members = {0};
    bool ok = true;
    for (uint32_t item = 0; ok && item < cells->count; item++) {
        struct text_span rest = span_of(name_at(cells, item)), value;
        while (ok && span_next(&rest, grouping == GROUP_LISTS ? "," : "", &value))
            ok = add_member(groups, &members, item, value, error);
    }
    ok = ok && sort_members(groups, &members, error);
    free(members.at);
    free(members.last_items);
    return ok;
}

void groups_free(struct groups *groups) {
    dictionary_free(&groups->keys);
    names_free(&groups->values);
    free(groups->starts);
    free(groups->items);
    *groups = (struct groups){0};
}
