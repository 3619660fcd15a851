#include "methods/dp/state_list.h"

#include "backends/gpu.h"
#include "backends/team.h"

#include <stdlib.h>
#include <string.h>

enum {
    THREAD_STATES = 1 << 17,  /* the fewest that pay for a thread */
    GPU_STATES = 1 << 16,     /* and for a launch */
    GPU_START_WORK = 1 << 24, /* and the work after which starting CUDA is worth it */
    BRAKE_STATES = 1 << 22,   /* between two looks at the brake */
    FEWEST_THREADS = 3,       /* two would only make up for the second pass */
    MOST_THREADS = 128,
    ARCHIVE_SPARE_PART = 8,
};

void *dp_resize(struct dp_context *dp, void *block, size_t old_size, size_t new_size) {
    void *resized =
        new_size <= dp->memory_left + old_size ? realloc(block, max_u64(new_size, 1)) : NULL;
    if (resized)
        dp->memory_left = dp->memory_left + old_size - new_size;
    return resized;
}

void dp_release(struct dp_context *dp, void *block, size_t size) {
    dp->memory_left += block ? size : 0;
    free(block);
}

static void release_buffer(struct dp_context *dp, struct buffer *buffer) {
    dp_release(dp, buffer->states, buffer->room * sizeof *buffer->states);
    *buffer = (struct buffer){0};
}

void dp_close(struct dp_context *dp) {
    release_buffer(dp, &dp->spare);
    word_list_free(&dp->journal.words);
    if (dp->device)
        dp->gpu->close(dp->device);
}

static bool make_room(struct dp_context *dp, struct buffer *buffer, size_t room) {
    if (room <= buffer->room)
        return true;
    size_t unit = sizeof *buffer->states;
    struct state *states = dp_resize(dp, buffer->states, buffer->room * unit, room * unit);
    if (states)
        *buffer = (struct buffer){states, room};
    return states != NULL;
}

bool list_open(struct dp_context *dp, struct state_list *list, struct state only) {
    *list = (struct state_list){.count = 1, .on_host = true};
    dp->lists[dp->list_count++] = list;
    if (!make_room(dp, &list->host, 64))
        return false;
    list->host.states[0] = only;
    return true;
}

bool list_open_archive(struct dp_context *dp, struct state_list *archive) {
    bool ok = list_open(dp, archive, (struct state){0, 0});
    archive->count = 0;
    archive->is_archive = true;
    return ok;
}

bool list_append(struct dp_context *dp, struct state_list *archive, struct state_list *list) {
    const struct state *states = list_states(dp, list);
    size_t count = archive->count + list->count;
    if (!states || (count > archive->host.room &&
                    !make_room(dp, &archive->host, count + count / ARCHIVE_SPARE_PART) &&
                    !make_room(dp, &archive->host, count)))
        return false;
    memcpy(archive->host.states + archive->count, states, list->count * sizeof *states);
    archive->count = count;
    return true;
}

bool list_restore(struct dp_context *dp, struct state_list *list, const void *states) {
    list->first = 0;
    if (!make_room(dp, &list->host, list->count + 1))
        return false;
    memcpy(list->host.states, states, list->count * sizeof *list->host.states);
    return true;
}

void list_close(struct dp_context *dp, struct state_list *list) {
    uint32_t kept = 0;
    for (uint32_t i = 0; i < dp->list_count; i++)
        if (dp->lists[i] != list)
            dp->lists[kept++] = dp->lists[i];
    dp->list_count = kept;
    release_buffer(dp, &list->host);
    if (list->device.states)
        dp->gpu->release(&list->device);
}

const struct state *list_states(struct dp_context *dp, struct state_list *list) {
    if (!list->on_host && make_room(dp, &list->host, list->first + list->count + 1)) {
        list->on_host = dp->gpu->download(list->host.states + list->first,
                                          list->device.states + list->first, list->count);
        dp->has_lost_list |= !list->on_host;
    }
    return list->on_host ? list->host.states + list->first : NULL;
}

/* One thread's share of a merge. */
struct share {
    const struct state *states;
    const struct extension *extension;
    struct brake brake;
    struct cut end;
    size_t first, last; /* points of the merge, by the states before them */
    struct state *out;  /* NULL to count */
    size_t count;       /* in: the most to write; out: how many survived */
    bool braked;
};

static void merge_share(void *shares, size_t index, size_t end, uint32_t member) {
    (void)end, (void)member;
    struct share *share = (struct share *)shares + index;
    struct state item = share->extension->item;
    size_t most = share->count, count = 0;
    struct cut from = cut_merge(share->states, item, share->end, share->first);
    for (size_t at = share->first; at < share->last && !share->braked;) {
        at = min_u64(at + BRAKE_STATES, share->last);
        struct cut to = cut_merge(share->states, item, share->end, at);
        count += share->out
                     ? merge_part(share->states, *share->extension, from, to, share->out + count,
                                  most - count)
                     : merge_part(share->states, *share->extension, from, to, NULL, SIZE_MAX);
        from = to;
        share->braked = at < share->last && must_stop(share->brake);
    }
    share->count = count;
}

static bool merge_shares(struct team *team, struct share *shares, size_t count) {
    if (count == 1)
        merge_share(shares, 0, 1, 0);
    else
        team_for(team, count, 1, merge_share, shares);
    bool finished = true;
    for (size_t i = 0; i < count; i++)
        finished &= !shares[i].braked;
    return finished;
}

/* One thread with room for every state writes at once. Otherwise a first pass counts. */
static bool merge_into_spare(struct dp_context *dp, struct share whole, size_t *count) {
    struct share shares[MOST_THREADS];
    size_t total = whole.last,
           parts = min_u64(MOST_THREADS, total / (dp->eager ? 2 : THREAD_STATES));
    struct team *team = parts >= FEWEST_THREADS ? dp->proof->team(dp->proof->context) : NULL;
    parts = team && team_size(team) >= FEWEST_THREADS ? min_u64(parts, team_size(team)) : 1;
    for (size_t i = 0; i < parts; i++) {
        shares[i] = whole;
        shares[i].first = total * i / parts;
        shares[i].last = total * (i + 1) / parts;
    }
    bool roomy = total < dp->spare.room + dp->memory_left / 4 / sizeof(struct state);
    if ((parts > 1 || !roomy) && !merge_shares(team, shares, parts))
        return false;
    *count = 0;
    for (size_t i = 0; i < parts; i++)
        *count += shares[i].count;
    if (!make_room(dp, &dp->spare, *count + 1))
        return false;
    for (size_t i = 0, place = 0; i < parts; place += shares[i++].count)
        shares[i].out = dp->spare.states + place;
    bool finished = merge_shares(team, shares, parts);
    if (parts == 1)
        *count = shares[0].count;
    return finished;
}

static bool extend_on_host(struct dp_context *dp, struct state_list *list,
                           const struct extension *extension, int64_t mark, struct marked *marked) {
    const struct state *states = list_states(dp, list);
    if (!states)
        return false;
    struct cut end = merge_end(states, list->count, extension);
    size_t total = end.kept + end.moved, count;
    struct share whole = {states, extension, dp->proof->brake, end, .last = total, .count = total};
    if (!merge_into_spare(dp, whole, &count))
        return false;
    struct buffer merged = dp->spare;
    dp->spare = list->host;
    *list = (struct state_list){0, count, merged, list->device, .on_host = true};
    marked->count = count_within(merged.states, count, mark);
    marked->last = marked->count ? merged.states[marked->count - 1] : (struct state){0, -1};
    return true;
}

static bool put_on_device(struct dp_context *dp, struct state_list *list) {
    list->on_device = list->on_device ||
                      (dp->device && dp->gpu->upload(&list->device, list->first,
                                                     list->host.states + list->first, list->count));
    return list->on_device;
}

static bool extend_on_device(struct dp_context *dp, struct state_list *list,
                             const struct extension *extension, int device, int64_t mark,
                             struct marked *marked) {
    if (!dp->device)
        dp->device = dp->gpu->open(device);
    dp->device_failed =
        !put_on_device(dp, list) || !dp->gpu->extend(dp->device, &list->device, list->first,
                                                     &list->count, extension, mark, marked);
    if (dp->device_failed)
        return false;
    list->first = 0;
    list->on_host = false;
    return true;
}

bool list_extend(struct dp_context *dp, struct state_list *list, const struct extension *extension,
                 int64_t mark, struct marked *marked) {
    dp->work += list->count + STEP_WORK;
    bool large =
        dp->eager ? list->count > 0 : list->count >= GPU_STATES && dp->work >= GPU_START_WORK;
    int device = large && !dp->device_failed ? dp->proof->device(dp->proof->context) : NO_DEVICE;
    return (device != NO_DEVICE && extend_on_device(dp, list, extension, device, mark, marked)) ||
           extend_on_host(dp, list, extension, mark, marked);
}

static struct state_run run_on_device(const struct state_list *list) {
    return (struct state_run){list->device.states + list->first, list->count};
}

bool lists_join(struct dp_context *dp, struct state_list *first, struct state_list *second,
                int64_t capacity, struct state best[2]) {
    best[0] = best[1] = (struct state){0, -1};
    if (first->count == 0 || second->count == 0)
        return true;
    /* Fetching long lists from the card takes longer than making them did. */
    if (!(first->on_host && second->on_host) && put_on_device(dp, first) &&
        put_on_device(dp, second) &&
        dp->gpu->join(dp->device, run_on_device(first), run_on_device(second), capacity, best))
        return true;
    const struct state *left = list_states(dp, first), *right = list_states(dp, second);
    for (size_t a = 0, b = second->count; left && right && a < first->count; a++) {
        while (b > 0 && right[b - 1].weight > capacity - left[a].weight)
            b--;
        if (b > 0 && left[a].value + right[b - 1].value > best[0].value + best[1].value)
            best[0] = left[a], best[1] = right[b - 1];
    }
    return left && right;
}
