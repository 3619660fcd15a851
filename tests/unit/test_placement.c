/* Cores and GPUs on machines that exist only as descriptions. */
#include "backends/cores.h"
#include "backends/gpu_choice.h"
#include "support/testing.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

/* Two sockets of four cores; core c has hardware threads 2c and 2c + 1. */
static const char TWO_SOCKETS[] = "package:2 core:4 pu:2";

static struct core_share share_of(const char *const *bindings, uint32_t ranks, uint32_t me,
                                  double cpu_limit) {
    struct core_share share = {.cpus = hwloc_bitmap_alloc()};
    assert_int_equal(hwloc_topology_init(&share.topology), 0);
    assert_int_equal(hwloc_topology_set_synthetic(share.topology, TWO_SOCKETS), 0);
    assert_int_equal(hwloc_topology_load(share.topology), 0);
    struct cpu_mask masks[20];
    for (uint32_t rank = 0; rank < ranks; rank++) {
        hwloc_bitmap_list_sscanf(share.cpus, bindings ? bindings[rank] : "0-15");
        hwloc_bitmap_to_ulongs(share.cpus, COUNT_OF(masks->words), masks[rank].words);
    }
    struct error error;
    assert_true(core_share_divide(&share, masks, ranks, me, cpu_limit, &error));
    return share;
}

static void assert_cpus(hwloc_const_bitmap_t cpus, const char *expected) {
    char text[64];
    hwloc_bitmap_list_snprintf(text, sizeof text, cpus);
    assert_string_equal(text, expected);
}

static void assert_division(const char *const *bindings, const char *const *shares,
                            uint32_t ranks) {
    for (uint32_t me = 0; me < ranks; me++) {
        struct core_share share = share_of(bindings, ranks, me, INFINITY);
        assert_cpus(share.cpus, shares[me]);
        assert_int_equal(share.threads, hwloc_bitmap_weight(share.cpus));
        core_share_close(&share);
    }
}

static void unbound_ranks_get_runs_of_whole_cores(void **state) {
    assert_division(NULL, (const char *[]){"0-7", "8-15"}, 2);
    assert_division(NULL, (const char *[]){"0-5", "6-11", "12-15"}, 3);
}

static void bindings_are_respected(void **state) {
    assert_division((const char *[]){"0-7", "8-15", "0-7", "8-15"},
                    (const char *[]){"0-3", "8-11", "4-7", "12-15"}, 4);
    assert_division((const char *[]){"0-5", "0-1"}, (const char *[]){"2-5", "0-1"}, 2);
    assert_division((const char *[]){"2", "3"}, (const char *[]){"2", "3"}, 2);
}

static void ranks_double_up_only_when_nothing_is_idle(void **state) {
    for (uint32_t me = 0; me < 20; me++) {
        struct core_share share = share_of(NULL, 20, me, INFINITY);
        assert_int_equal(share.threads, 1);
        if (me < 16)
            assert_int_equal(hwloc_bitmap_last(share.cpus), me);
        core_share_close(&share);
    }
}

static void a_single_core_and_idle_ones_are_noticed(void **state) {
    struct core_share share = share_of((const char *[]){"0-1", "2-3"}, 2, 1, INFINITY);
    assert_true(share.bound_to_one_core);
    assert_int_equal(share.idle_cores, 6);
    core_share_close(&share);
}

static void a_cgroup_quota_limits_the_threads(void **state) {
    for (uint32_t me = 0; me < 2; me++) {
        struct core_share share = share_of(NULL, 2, me, 4.5);
        assert_int_equal(share.threads, me == 0 ? 3 : 2);
        core_share_close(&share);
    }
}

static void threads_spread_over_cores_before_sharing_one(void **state) {
    static const struct {
        uint32_t index, count;
        const char *place;
    } cases[] = {{0, 1, "0-7"}, {1, 2, "4-7"}, {3, 4, "6-7"}, {3, 6, "6"},
                 {4, 6, "1"},   {7, 8, "7"},   {8, 9, "0-7"}};
    struct core_share share = share_of(NULL, 2, 0, INFINITY);
    hwloc_bitmap_t place = hwloc_bitmap_alloc();
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        core_share_place(&share, cases[i].index, cases[i].count, place);
        assert_cpus(place, cases[i].place);
    }
    hwloc_bitmap_free(place);
    core_share_close(&share);
}

/* A rank's visible is a word with a letter for each card that it sees: a capital if it is near.
 * `expected` has the chosen card's letter for each rank, a capital if shared, or '-'. */
static void assert_cards(const char *const *words, bool may_share, const char *expected) {
    struct visible_gpus visible_by_rank[8] = {0};
    uint32_t ranks = 0;
    for (; expected[ranks]; ranks++) {
        for (const char *letter = words[ranks]; *letter; letter++) {
            visible_by_rank[ranks].near[visible_by_rank[ranks].count] = *letter < 'a';
            visible_by_rank[ranks].gpus[visible_by_rank[ranks].count++].uuid[15] =
                (unsigned char)(*letter | 0x20);
        }
    }
    char found[9] = "";
    for (uint32_t me = 0; me < ranks; me++) {
        struct gpu_choice choice;
        struct error error;
        assert_true(choose_gpu(visible_by_rank, ranks, me, may_share, &choice, &error));
        found[me] = (char)(choice.device == NO_DEVICE ? '-'
                                                      : (words[me][choice.device] | 0x20) -
                                                            (choice.other_ranks ? 0x20 : 0));
    }
    assert_string_equal(found, expected);
}

static void each_card_serves_one_near_rank(void **state) {
    assert_cards((const char *[]){"Ab", "Ab", "aB", "aB"}, false, "a-b-");
    assert_cards((const char *[]){"abCD", "ABcd", "abCD", "ABcd"}, false, "cadb");
    assert_cards((const char *[]){"Ab", "Ab"}, false, "ab");
}

static void cards_are_matched_however_they_are_numbered(void **state) {
    assert_cards((const char *[]){"A", "B", "A"}, false, "ab-");
    assert_cards((const char *[]){"AB", "BA"}, false, "ab");
    assert_cards((const char *[]){"AB", "A", ""}, false, "ba-");
}

static void asking_for_cuda_shares_cards_evenly(void **state) {
    assert_cards((const char *[]){"AB", "AB", "AB", "AB"}, true, "ABAB");
    assert_cards((const char *[]){"Ab", "aB", "aB", ""}, true, "aBB-");
}

/* The sample is two sockets of four cores, with four GPUs on each socket's PCI bus. */
static void eight_ranks_get_the_gpus_of_their_own_socket(void **state) {
    enum { RANKS = 8 };
    struct visible_gpus visible_by_rank[RANKS] = {0};
    for (uint32_t rank = 0; rank < RANKS; rank++) {
        struct core_share share = {.cpus = hwloc_bitmap_alloc()};
        assert_int_equal(hwloc_topology_init(&share.topology), 0);
        assert_int_equal(hwloc_topology_set_xml(share.topology, "data/two-sockets-eight-gpus.xml"),
                         0);
        hwloc_topology_set_io_types_filter(share.topology, HWLOC_TYPE_FILTER_KEEP_ALL);
        assert_int_equal(hwloc_topology_load(share.topology), 0);
        hwloc_bitmap_only(share.cpus, rank % 2 * 4 + rank / 2); /* as mpirun maps by socket */
        for (uint32_t device = 0; device < 8; device++, visible_by_rank[rank].count++) {
            char pci[16];
            snprintf(pci, sizeof pci, "0000:%02x:%02x.0", device / 4 * 0x80, device % 4);
            visible_by_rank[rank].gpus[device].uuid[0] = (unsigned char)device;
            visible_by_rank[rank].near[device] = core_share_is_near(&share, pci);
        }
        core_share_close(&share);
    }
    for (uint32_t rank = 0; rank < RANKS; rank++) {
        struct gpu_choice choice;
        struct error error;
        assert_true(choose_gpu(visible_by_rank, RANKS, rank, false, &choice, &error));
        assert_int_equal(choice.device, rank % 2 * 4 + rank / 2);
    }
}

static void a_driver_must_be_of_the_toolkits_major_version(void **state) {
    struct error error;
    assert_true(check_driver(12000, 12080, &error));
    assert_true(check_driver(13000, 12080, &error));
    assert_false(check_driver(12040, 13010, &error));
    assert_int_equal(error.kind, ERROR_RUN);
    assert_non_null(
        strstr(error.message, "supports CUDA 12.4, but mochila was built with CUDA 13.1"));
    assert_false(check_driver(0, 13010, &error));
    assert_int_equal(error.kind, ERROR_INPUT); /* which is no cause for a warning */
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(unbound_ranks_get_runs_of_whole_cores),
        cmocka_unit_test(bindings_are_respected),
        cmocka_unit_test(ranks_double_up_only_when_nothing_is_idle),
        cmocka_unit_test(a_single_core_and_idle_ones_are_noticed),
        cmocka_unit_test(a_cgroup_quota_limits_the_threads),
        cmocka_unit_test(threads_spread_over_cores_before_sharing_one),
        cmocka_unit_test(each_card_serves_one_near_rank),
        cmocka_unit_test(cards_are_matched_however_they_are_numbered),
        cmocka_unit_test(asking_for_cuda_shares_cards_evenly),
        cmocka_unit_test(eight_ranks_get_the_gpus_of_their_own_socket),
        cmocka_unit_test(a_driver_must_be_of_the_toolkits_major_version),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
