#include "backends/team.h"
#include "support/testing.h"

enum { COUNT = 1000, MEMBERS = 3 };

struct tally {
    uint32_t visits[COUNT];
    size_t grain;
    bool misplaced[MEMBERS];
};

static void visit(void *context, size_t begin, size_t end, uint32_t member) {
    struct tally *tally = context;
    tally->misplaced[member] |= begin % tally->grain != 0 || end - begin > tally->grain;
    for (size_t i = begin; i < end; i++)
        tally->visits[i]++;
}

static void every_step_covers_its_range_once(void **state) {
    (void)state;
    struct error error;
    struct tally tally = {0};
    struct team *team = team_open(MEMBERS, NULL, &error);
    assert_non_null(team);
    for (size_t count = 0; count <= COUNT; count++) {
        tally.grain = 1 + count % 40;
        team_for(team, count, tally.grain, visit, &tally);
    }
    team_close(team);
    for (uint32_t i = 0; i < COUNT; i++)
        assert_int_equal(tally.visits[i], COUNT - i);
    for (uint32_t member = 0; member < MEMBERS; member++)
        assert_false(tally.misplaced[member]);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(every_step_covers_its_range_once)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
