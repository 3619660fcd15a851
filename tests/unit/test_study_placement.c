/* Crews on clusters that exist only as descriptions. */
#include "study/run/conduct.h"
#include "study/run/placement.h"
#include "support/testing.h"

#include <math.h>

enum { RANKS = 12, NODES = 3 };

/* Nodes of four cores and two cards, whose ranks were dealt out in turn. Returns the members as
 * the letters of their nodes. */
static const char *place(struct setting setting, enum placement placement,
                         struct seating *seating) {
    static char text[RANKS + 1];
    struct seat seats[RANKS];
    bool members[RANKS];
    struct error error;
    for (uint32_t rank = 0; rank < RANKS; rank++)
        seats[rank] = (struct seat){rank % NODES, 4, 8, .sees_gpu = rank % NODES != 1,
                                    .owns_gpu = rank % NODES != 1 && rank < 2 * NODES};
    if (!place_ranks(seats, RANKS, &setting, placement, members, seating, &error))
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
    struct seating seating;
    assert_string_equal(place(on_threads(4, 1), PLACEMENT_PACK, &seating), "a..a..a..a..");
    assert_true(seating.nodes == 1 && seating.cores == 4 && !seating.oversubscribed);
    assert_string_equal(place(on_threads(5, 1), PLACEMENT_PACK, &seating), "ab.a..a..a..");
    assert_true(seating.nodes == 2 && seating.cores == 8);
    assert_string_equal(place(on_threads(4, 2), PLACEMENT_PACK, &seating), "ab.ab.......");
}

static void spreading_takes_each_node_in_turn(void **state) {
    (void)state;
    struct seating seating;
    assert_string_equal(place(on_threads(4, 1), PLACEMENT_SPREAD, &seating), "abca........");
    assert_int_equal(seating.nodes, 3);
}

static void nodes_are_crowded_last_and_evenly(void **state) {
    (void)state;
    struct seating seating;
    assert_string_equal(place(on_threads(5, 4), PLACEMENT_PACK, &seating), "abcab.......");
    assert_false(seating.oversubscribed); /* on hardware threads */
    assert_string_equal(place(on_threads(7, 4), PLACEMENT_PACK, &seating), "abcabca.....");
    assert_true(seating.oversubscribed);
}

static void gpu_ranks_go_where_the_cards_are(void **state) {
    (void)state;
    struct seating seating;
    struct setting setting = {.backend = BACKEND_CUDA, .ranks = 3};
    assert_string_equal(place(setting, PLACEMENT_PACK, &seating), "a.ca........");
    assert_true(seating.nodes == 2 && !seating.oversubscribed);
    setting.ranks = 5;
    assert_string_equal(place(setting, PLACEMENT_PACK, &seating), "a.ca.ca.....");
    assert_true(seating.oversubscribed);
    setting.ranks = 9;
    assert_string_equal(place(setting, PLACEMENT_PACK, &seating), "refused");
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
