/* Groups of ranks on clusters that exist only as descriptions. */
#include "study/run/placement.h"
#include "study/run/runner.h"
#include "support/testing.h"

#include <math.h>

enum { RANKS = 12, NODES = 3 };

/* Nodes of four cores and two cards, whose ranks were dealt out in turn. Returns the members as
 * the letters of their nodes. */
static const char *place(struct setting setting, enum placement placement,
                         struct hardware_use *use) {
    static char text[RANKS + 1];
    struct rank_location locations[RANKS];
    bool members[RANKS];
    struct error error;
    for (uint32_t rank = 0; rank < RANKS; rank++)
        locations[rank] = (struct rank_location){rank % NODES, 4, 8, .sees_gpu = rank % NODES != 1,
                                                 .owns_gpu = rank % NODES != 1 && rank < 2 * NODES};
    if (!place_ranks(locations, RANKS, &setting, placement, members, use, &error))
        return "refused";
    for (uint32_t rank = 0; rank < RANKS; rank++)
        text[rank] = (members[rank] ? "abc" : "...")[rank % NODES];
    return text;
}

static struct setting on_threads(uint32_t ranks, uint32_t threads) {
    return (struct setting){.backend = BACKEND_THREADS, .ranks = ranks, .threads = threads};
}

static void packing_fills_a_node_before_the_next(void **state) {
    (void)state;
    struct hardware_use use;
    assert_string_equal(place(on_threads(4, 1), PLACEMENT_PACK, &use), "a..a..a..a..");
    assert_true(use.nodes == 1 && use.cores == 4 && !use.oversubscribed);
    assert_string_equal(place(on_threads(5, 1), PLACEMENT_PACK, &use), "ab.a..a..a..");
    assert_true(use.nodes == 2 && use.cores == 8);
    assert_string_equal(place(on_threads(4, 2), PLACEMENT_PACK, &use), "ab.ab.......");
}

static void spreading_takes_each_node_in_turn(void **state) {
    (void)state;
    struct hardware_use use;
    assert_string_equal(place(on_threads(4, 1), PLACEMENT_SPREAD, &use), "abca........");
    assert_int_equal(use.nodes, 3);
}

static void nodes_are_crowded_last_and_evenly(void **state) {
    (void)state;
    struct hardware_use use;
    assert_string_equal(place(on_threads(5, 4), PLACEMENT_PACK, &use), "abcab.......");
    assert_false(use.oversubscribed); /* on hardware threads */
    assert_string_equal(place(on_threads(7, 4), PLACEMENT_PACK, &use), "abcabca.....");
    assert_true(use.oversubscribed);
}

static void gpu_ranks_go_where_the_cards_are(void **state) {
    (void)state;
    struct hardware_use use;
    struct setting setting = {.backend = BACKEND_CUDA, .ranks = 3};
    assert_string_equal(place(setting, PLACEMENT_PACK, &use), "a.ca........");
    assert_true(use.nodes == 2 && !use.oversubscribed);
    setting.ranks = 5;
    assert_string_equal(place(setting, PLACEMENT_PACK, &use), "a.ca.ca.....");
    assert_true(use.oversubscribed);
    setting.ranks = 9;
    assert_string_equal(place(setting, PLACEMENT_PACK, &use), "refused");
}

static void sleeping_ranks_lend_their_cores(void **state) {
    (void)state;
    struct core_share whole = {.cpus = hwloc_bitmap_alloc()}, part;
    assert_int_equal(hwloc_topology_init(&whole.topology), 0);
    assert_int_equal(hwloc_topology_set_synthetic(whole.topology, "package:1 core:8 pu:1"), 0);
    assert_int_equal(hwloc_topology_load(whole.topology), 0);
    struct cpu_mask launched[] = {{{0x02}}, {{0x04}}, {{0x10}}, {{0x80}}}, lent[2];
    struct error error;
    assert_true(core_share_divide(&whole, launched, 4, 1, INFINITY, &error));
    assert_true(core_share_borrow(&part, &whole, &lent[0], &error));
    lent[1] = lent[0];
    assert_true(core_share_divide(&part, lent, 2, 1, INFINITY, &error));
    assert_int_equal(hwloc_bitmap_to_ulong(part.cpus), 0x90);
    core_share_close(&part);
    core_share_close(&whole);
}

static void every_setting_is_as_often_early_as_late(void **state) {
    (void)state;
    enum { SETTINGS = 5, REPEATS = 5000 };
    uint32_t order[SETTINGS], seen[SETTINGS][SETTINGS] = {{0}};
    for (uint32_t repeat = 0; repeat < REPEATS; repeat++) {
        unsigned present = 0;
        shuffle_settings(1, repeat, order, SETTINGS);
        for (uint32_t place = 0; place < SETTINGS; place++) {
            present |= 1U << order[place];
            seen[order[place]][place]++;
        }
        assert_int_equal(present, (1 << SETTINGS) - 1);
    }
    for (uint32_t i = 0; i < SETTINGS * SETTINGS; i++)
        assert_in_range(seen[i / SETTINGS][i % SETTINGS], 880, 1120);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(packing_fills_a_node_before_the_next),
        cmocka_unit_test(spreading_takes_each_node_in_turn),
        cmocka_unit_test(nodes_are_crowded_last_and_evenly),
        cmocka_unit_test(gpu_ranks_go_where_the_cards_are),
        cmocka_unit_test(sleeping_ranks_lend_their_cores),
        cmocka_unit_test(every_setting_is_as_often_early_as_late),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
