#include "comm/comm.h"
#include "support/testing.h"

struct link {
    int closed, abandoned;
};

static void close_link(void *link) {
    ((struct link *)link)->closed++;
}

static void abandon_link(void *link) {
    ((struct link *)link)->abandoned++;
}

static void an_abandoned_link_is_released_once_and_never_closed(void **state) {
    static const struct transport transport = {.close = close_link, .abandon = abandon_link};
    struct link link = {0};
    struct comm comm = {.size = 2, .transport = &transport, .link = &link};
    comm_abandon(&comm);
    comm_abandon(&comm);
    comm_close(&comm);
    assert_int_equal(link.abandoned, 1);
    assert_int_equal(link.closed, 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(an_abandoned_link_is_released_once_and_never_closed),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
