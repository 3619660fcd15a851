#include "io/gnuplot.h"
#include "support/testing.h"

#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static const char WRITE_A_FILE[] = "set print 'made'\nprint 1\n";

static void commands_run_in_a_folder_of_any_name(void **state) {
    (void)state;
    static const char *const names[] = {"~",      "a b",        "it's \"7\"", "`echo a`@b;#",
                                        "a\nb\\", "ação\xff\1", "-e"};
    for (size_t i = 0; i < sizeof names / sizeof *names; i++) {
        struct error error;
        char made[64];
        snprintf(made, sizeof made, "%s/made", names[i]);
        assert_int_equal(mkdir(names[i], 0700), 0);
        assert_int_equal(gnuplot_run(WRITE_A_FILE, names[i], NULL, &error), GNUPLOT_DONE);
        assert_true(unlink(made) == 0 && rmdir(names[i]) == 0);
    }
}

static void nothing_runs_if_the_folder_is_missing(void **state) {
    (void)state;
    struct error error;
    assert_int_equal(gnuplot_run(WRITE_A_FILE, "missing", NULL, &error), GNUPLOT_FAILED);
    assert_non_null(strstr(error.message, "directory"));
    assert_int_equal(unlink("made"), -1);
}

static void a_wrong_command_fails_with_its_cause(void **state) {
    (void)state;
    struct error error;
    assert_int_equal(gnuplot_run("print nothing\n", NULL, NULL, &error), GNUPLOT_FAILED);
    assert_non_null(strstr(error.message, "undefined variable: nothing"));
}

int main(void) {
    struct error error;
    if (gnuplot_run("", NULL, NULL, &error) == GNUPLOT_MISSING) {
        puts(error.message);
        return ALL_SKIPPED;
    }
    char folder[] = "/tmp/mochila-test-XXXXXX";
    if (!mkdtemp(folder) || chdir(folder) != 0)
        return EXIT_FAILURE;
    const struct CMUnitTest tests[] = {cmocka_unit_test(commands_run_in_a_folder_of_any_name),
                                       cmocka_unit_test(nothing_runs_if_the_folder_is_missing),
                                       cmocka_unit_test(a_wrong_command_fails_with_its_cause)};
    int failures = cmocka_run_group_tests(tests, NULL, NULL);
    rmdir(folder);
    return failures;
}
