#include "report/parts.h"
#include "support/testing.h"

static void durations_are_in_plain_words(void **state) {
    static const struct {
        double seconds;
        const char *words;
    } cases[] = {
        {0, "about 1 second"},    {89.6, "about 90 seconds"},   {91, "about 2 minutes"},
        {10000, "about 3 hours"}, {400000, "about 5 days"},     {3e7, "about 11 months"},
        {3e9, "about 95 years"},  {4e9, "more than a century"}, {1e300, "more than a century"}};
    char text[DURATION_TEXT_SIZE];
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        assert_string_equal(describe_duration(cases[i].seconds, "about ", text), cases[i].words);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(durations_are_in_plain_words)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
