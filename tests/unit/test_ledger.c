#include "master/ledger.h"
#include "methods/local.h"
#include "support/toy_method.h"

#include <stdlib.h>
#include <string.h>

static struct error error;

static void open_toy(struct ledger *ledger, const struct search *search) {
    ledger_open(ledger, search, NO_TARGET);
    assert_true(epochs_open(&ledger->epochs, search, OPEN_EPOCHS, &error));
}

static void record(struct ledger *ledger, uint64_t first, uint64_t end) {
    struct outcome *outcome = toy_outcome((struct span){first, end});
    assert_true(ledger_record(ledger, (struct span){first, end}, outcome, &error));
    free(outcome);
}

static void an_epoch_turns_only_when_it_is_whole(void **state) {
    struct search search = toy_search();
    struct ledger ledger;
    open_toy(&ledger, &search);
    record(&ledger, 10, 20);
    record(&ledger, 6, 10);
    record(&ledger, 0, 5);
    assert_false(ledger_oldest_is_finished(&ledger));
    record(&ledger, 5, 6);
    assert_int_equal(ledger.done.count, 1);
    /* Epoch 2 learns from epoch 0 alone, though epoch 1 finished first. */
    for (uint64_t sum = 45; sum <= 190; sum += 145) {
        assert_true(ledger_oldest_is_finished(&ledger) && ledger_turn_epoch(&ledger, &error));
        assert_int_equal(*epochs_at(&ledger.epochs, 1)->learnt, sum);
    }
    assert_false(ledger_oldest_is_finished(&ledger));
    assert_int_equal(epochs_at(&ledger.epochs, 0)->plan->span.first, 20);
    assert_int_equal(ledger.moves, 20);
    ledger_close(&ledger);
}

static void any_order_of_reports_ends_like_one_thread(void **state) {
    struct search search = toy_search();
    struct solution best = {0};
    uint64_t learnt;
    struct local_run run = {6, OPEN_EPOCHS, NO_DEVICE, NO_BRAKE, &best, &learnt};
    assert_true(run_locally(&search, &run, &error));
    assert_int_equal(learnt, 59 * 60 / 2);
    assert_int_equal(best.value, -70);
    struct dice dice = {1};
    for (unsigned round = 0; round < 20; round++) {
        struct ledger ledger;
        open_toy(&ledger, &search);
        while (ledger.epochs.oldest < 6) {
            uint64_t i = ledger.epochs.oldest * TOY_EPOCH + (uint64_t)roll(&dice, 0, 19);
            if (i < 60 && span_size(span_set_gap(&ledger.done, (struct span){i, i + 1})) > 0)
                record(&ledger, i, i + 1);
            if (ledger_oldest_is_finished(&ledger))
                assert_true(ledger_turn_epoch(&ledger, &error));
        }
        assert_int_equal(*epochs_at(&ledger.epochs, 1)->learnt, learnt);
        /* 22 and 53 tie, and the first was replayed before its epoch went. */
        assert_int_equal(ledger.replayed, 22);
        assert_int_equal(ledger.searched.value, best.value);
        ledger_close(&ledger);
    }
}

static void a_solution_of_any_value_is_not_none(void **state) {
    struct search search = toy_search();
    struct ledger ledger;
    open_toy(&ledger, &search);
    assert_false(ledger_has_solution(&ledger));
    record(&ledger, 0, 1);
    assert_true(ledger_replay_best(&ledger, &error));
    ledger_restart(&ledger);
    assert_true(ledger_has_solution(&ledger));
    assert_int_equal(ledger_value(&ledger), -100);
    assert_int_equal(ledger.done.total, 0);
    ledger_close(&ledger);
}

static void a_value_that_does_not_repeat_is_caught(void **state) {
    struct search search = toy_search();
    struct ledger ledger;
    open_toy(&ledger, &search);
    record(&ledger, 0, 3);
    ledger.best.score++;
    assert_false(ledger_replay_best(&ledger, &error));
    assert_non_null(strstr(error.message, "does not repeat"));
    ledger_close(&ledger);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(an_epoch_turns_only_when_it_is_whole),
        cmocka_unit_test(any_order_of_reports_ends_like_one_thread),
        cmocka_unit_test(a_solution_of_any_value_is_not_none),
        cmocka_unit_test(a_value_that_does_not_repeat_is_caught),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
