#include "exact/single/state_list.h"

#include <pthread.h>
#include <stdlib.h>

enum {
    THREAD_STATES = 1 << 17,  /* the fewest that pay for a thread */
    GPU_STATES = 1 << 16,     /* and for a launch */
    GPU_START_WORK = 1 << 24, /* and the work after which starting CUDA is worth it */
    BRAKE_STATES = 1 << 22,   /* between two looks at the brake */
    MOST_THREADS = 128,
};

void *workshop_resize(struct workshop *shop, void *block, size_t old_size, size_t new_size) {
    void *resized =
        new_size <= shop->memory_left + old_size ? realloc(block, max_u64(new_size, 1)) : NULL;
    if (resized)
        shop->memory_left = shop->memory_left + old_size - new_size;
    return resized;
}

void workshop_release(struct workshop *shop, void *block, size_t size) {
    shop->memory_left += block ? size : 0;
    free(block);
}

static void release_buffer(struct workshop *shop, struct buffer *buffer) {
    workshop_release(shop, buffer->states, buffer->room * sizeof *buffer->states);
    *buffer = (struct buffer){0};
}

void workshop_close(struct workshop *shop) {
    release_buffer(shop, &shop->spare);
    if (shop->device)
        shop->gpu->close(shop->device);
}

static bool make_room(struct workshop *shop, struct buffer *buffer, size_t room) {
    if (room <= buffer->room)
        return true;
    size_t unit = sizeof *buffer->states;
    struct state *states = workshop_resize(shop, buffer->states, buffer->room * unit, room * unit);
    if (states)
        *buffer = (struct buffer){states, room};
    return states != NULL;
}

bool list_open(struct workshop *shop, struct state_list *list, struct state only) {
    *list = (struct state_list){.count = 1, .on_host = true};
    if (!make_room(shop, &list->host, 64))
        return false;
    list->host.states[0] = only;
    return true;
}

void list_close(struct workshop *shop, struct state_list *list) {
    release_buffer(shop, &list->host);
    if (list->device.states)
        shop->gpu->release(&list->device);
}

const struct state *list_states(struct workshop *shop, struct state_list *list) {
    list->on_host =
        list->on_host || (make_room(shop, &list->host, list->first + list->count + 1) &&
                          shop->gpu->download(list->host.states + list->first,
                                              list->device.states + list->first, list->count));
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
    bool braked, threaded;
    pthread_t thread;
};

static void *merge_share(void *argument) {
    struct share *share = argument;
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
    return NULL;
}

/* A share whose thread cannot start runs on this one. */
static bool merge_shares(struct share *shares, size_t count) {
    for (size_t i = 1; i < count; i++)
        shares[i].threaded = pthread_create(&shares[i].thread, NULL, merge_share, &shares[i]) == 0;
    bool finished = true;
    for (size_t i = 0; i < count; i++) {
        if (shares[i].threaded)
            pthread_join(shares[i].thread, NULL);
        else
            merge_share(&shares[i]);
        finished &= !shares[i].braked;
    }
    return finished;
}

/* One thread with room for every state writes at once. Otherwise a first pass counts. */
static bool merge_into_spare(struct workshop *shop, struct share whole, uint32_t threads,
                             size_t *count) {
    struct share shares[MOST_THREADS];
    size_t total = whole.last, parts = min_u64(min_u32(threads, MOST_THREADS),
                                               total / (shop->eager ? 2 : THREAD_STATES));
    parts = parts < 3 ? 1 : parts; /* two threads would only make up for the second pass */
    for (size_t i = 0; i < parts; i++) {
        shares[i] = whole;
        shares[i].first = total * i / parts;
        shares[i].last = total * (i + 1) / parts;
    }
    bool roomy = total < shop->spare.room + shop->memory_left / 4 / sizeof(struct state);
    if ((parts > 1 || !roomy) && !merge_shares(shares, parts))
        return false;
    *count = 0;
    for (size_t i = 0; i < parts; i++)
        *count += shares[i].count;
    if (!make_room(shop, &shop->spare, *count + 1))
        return false;
    for (size_t i = 0, place = 0; i < parts; place += shares[i++].count)
        shares[i].out = shop->spare.states + place;
    bool finished = merge_shares(shares, parts);
    if (parts == 1)
        *count = shares[0].count;
    return finished;
}

static bool extend_on_host(struct workshop *shop, struct state_list *list,
                           const struct extension *extension, uint32_t threads, int64_t mark,
                           struct marked *marked) {
    const struct state *states = list_states(shop, list);
    if (!states)
        return false;
    struct cut end = merge_end(states, list->count, extension);
    size_t total = end.kept + end.moved, count;
    struct share whole = {states, extension,     shop->proof->brake,
                          end,    .last = total, .count = total};
    if (!merge_into_spare(shop, whole, threads, &count))
        return false;
    struct buffer merged = shop->spare;
    shop->spare = list->host;
    *list = (struct state_list){0, count, merged, list->device, .on_host = true};
    marked->count = count_within(merged.states, count, mark);
    marked->last = marked->count ? merged.states[marked->count - 1] : (struct state){0, -1};
    return true;
}

static bool put_on_device(struct workshop *shop, struct state_list *list) {
    list->on_device =
        list->on_device ||
        (shop->device && shop->gpu->upload(&list->device, list->first,
                                           list->host.states + list->first, list->count));
    return list->on_device;
}

static bool extend_on_device(struct workshop *shop, struct state_list *list,
                             const struct extension *extension, struct proof_hardware hardware,
                             int64_t mark, struct marked *marked) {
    if (!shop->device) {
        shop->gpu = hardware.gpu;
        shop->device = shop->gpu->open(hardware.device);
    }
    shop->device_failed =
        !put_on_device(shop, list) || !shop->gpu->extend(shop->device, &list->device, list->first,
                                                         &list->count, extension, mark, marked);
    if (shop->device_failed)
        return false;
    list->first = 0;
    list->on_host = false;
    return true;
}

bool list_extend(struct workshop *shop, struct state_list *list, const struct extension *extension,
                 int64_t mark, struct marked *marked) {
    struct proof_hardware hardware = {.threads = 1};
    shop->work += list->count + 8;
    if (list->count > 0 && (shop->eager || list->count >= GPU_STATES))
        hardware = shop->proof->hardware(shop->proof->context);
    if (hardware.gpu && !shop->device_failed && (shop->eager || shop->work >= GPU_START_WORK) &&
        extend_on_device(shop, list, extension, hardware, mark, marked))
        return true;
    return extend_on_host(shop, list, extension, hardware.threads, mark, marked);
}

static struct state_run run_on_device(const struct state_list *list) {
    return (struct state_run){list->device.states + list->first, list->count};
}

bool lists_join(struct workshop *shop, struct state_list *first, struct state_list *second,
                int64_t capacity, struct state best[2]) {
    best[0] = best[1] = (struct state){0, -1};
    if (first->count == 0 || second->count == 0)
        return true;
    /* Fetching long lists from the card takes longer than making them did. */
    if (!(first->on_host && second->on_host) && put_on_device(shop, first) &&
        put_on_device(shop, second) &&
        shop->gpu->join(shop->device, run_on_device(first), run_on_device(second), capacity, best))
        return true;
    const struct state *left = list_states(shop, first), *right = list_states(shop, second);
    for (size_t a = 0, b = second->count; left && right && a < first->count; a++) {
        while (b > 0 && right[b - 1].weight > capacity - left[a].weight)
            b--;
        if (b > 0 && left[a].value + right[b - 1].value > best[0].value + best[1].value)
            best[0] = left[a], best[1] = right[b - 1];
    }
    return left && right;
}
