#include "support/san_case.h"

#include <stdio.h>

static struct team *team;

/* The state stays at A=y, B=x, w[1]=w[2]=c[3]. */
static struct san_case evaluate(const char *identifiers, const char *expression) {
    char text[MODEL_TEXT_SIZE];
    snprintf(
        text, sizeof text,
        "Identifiers half = 0.5; D = [2..4]; %s\n"
        "events loc at 1; partial reachability = (st A == y) && (st B == x) && (nb c[3] == 2);\n"
        "network n (continuous) aut A stt x stt y (-3) to (y) at aut B stt z stt q stt x\n"
        "aut w[1..2] stt c[D] (half) Results r = %s;",
        identifiers, expression);
    return solve_text(text, (struct san_options){0}, team);
}

static void expressions_have_their_values(void **state) {
    static const struct {
        const char *identifiers, *expression;
        double value;
    } rows[] = {
        {"", "2 + 3 * 4", 20},
        {"", "1 || 0 && 0", 0},
        {"", "3 > 2 > 1", 0},
        {"", "!0 + 1", 2},
        {"s = t + 1; t = 1;", "3 * s", 6},
        {"", "1 / 2 - -1 + +2.5E1 + 1e-1", 26.6},
        {"", "1--1", 2},
        {"", "(2 ^ 3) + (2 ^ 0) + (0 -> 0) + (1 -> 0) + (2 <-> 3) + (0<-1)", 3},
        {"", "(1 =< 1) + (1 => 2) + (1 != 2) /* * / */ // é\r\n", 2},
        {"", "min (1, 2) + max [3, 4]", 5},
        {"", "st w[1] + @A", 2},
        {"", "rw A + %B + rw w[2]", -0.5},
        {"", "(st A * 0) + x", 0},
        {"", "(rw B * 0) + x", 2},
        {"b = st B;", "b == x", 1},
        {"here = x;", "(st A != here) + (st B == here)", 2},
        {"", "(st A * 0) + q + c[4]", 3},
        {"", "nb x + nb [A...A] x + nb [B..w[1]] c[3]", 2},
        {"", "sum_rw [A..w[2]]", 0},
        {"", "prod_rw [A..w[2]]", -1.5},
        {"", "sum_rw [A..w[2]] c[3] + prod_rw [A..w[2]] c[3] + prod_rw c[3] [A..w[1]]", 1.75},
        {"", "sum_rw [A..B] z + prod_rw z [A..B]", 1},
    };
    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        struct san_case found = evaluate(rows[i].identifiers, rows[i].expression);
        if (!found.solved || fabs(found.results[0] - rows[i].value) > 1e-12)
            fail_msg("%s gave %g %s", rows[i].expression, found.results[0], found.error.message);
    }
}

static void it_warns_just_where_precedence_would_differ(void **state) {
    static const char *const differing[] = {"st A == y && st B == x", "1 + 2 * 3", "1 < 2 + 3",
                                            "1 || 1 && 0", "1 -> 1 -> 0"};
    static const char *const same[] = {"1 * 2 + 3 < 4 == 1 && 1 || 0", "1 + (2 * 3)", "1 - 2 + 3"};
    for (size_t i = 0; i < COUNT_OF(differing); i++)
        assert_non_null(strstr(evaluate("", differing[i]).warnings, "left to right"));
    for (size_t i = 0; i < COUNT_OF(same); i++)
        assert_null(strstr(evaluate("", same[i]).warnings, "left to right"));
}

static void assert_message(const char *text, const char *message, const char *phrase) {
    if (!strstr(message, phrase))
        fail_msg("wanted \"%s\", got \"%s\"\n%s", phrase, message, text);
}

static void wrong_expressions_are_refused(void **state) {
    static const char *const rows[][3] = {
        {"", "x", "m:4:41: the state 'x' is ambiguous"},
        {"unused = x;", "1", "ambiguous"},
        {"a = b; b = a;", "1", "m:1:48: 'a' is defined in terms of itself"},
        {"half = 1;", "1", "defined twice"},
        {"z = 1;", "1", "the state 'z' has the name of an identifier"},
        {"E = [3..2];", "1", "ends before it starts"},
        {"", "D", "is a domain"},
        {"", "nope", "undeclared identifier or state 'nope'"},
        {"", "st w", "undeclared automaton 'w'; it has copies"},
        {"", "nb c[9]", "undeclared state 'c[9]'"},
        {"", "nb [B..A] x", "declared before its start"},
        {"", "1.", "digits on both sides"},
        {"", ".5", "digits on both sides"},
        {"", "0,5", "written with a point"},
        {"", "1e999", "beyond the range"},
        {"", "/* é */ 1 − 2", "m:4:51: unexpected character '−'"},
        {"", "1 /* open", "never closed"},
        {"", "(1", "expected ')'"},
        {"", "1; r = 2", "the result 'r' is defined twice"},
        {"", "1; to = 2", "the reserved word 'to'"},
    };
    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        struct san_case found = evaluate(rows[i][0], rows[i][1]);
        assert_message(rows[i][1], found.error.message, rows[i][2]);
        assert_int_equal(found.error.kind, ERROR_INPUT);
    }
}

static struct san_case solve_network(const char *events, const char *automata, const char *result) {
    char text[MODEL_TEXT_SIZE];
    snprintf(text, sizeof text,
             "identifiers f = st A; g = 0 - f; h = 1 / f;\nevents loc u 1 loc d (2) %s\n"
             "reachability = 1; network n (continuous)\naut %s results r = %s;",
             events, automata, result);
    return solve_text(text, (struct san_options){0}, team);
}

static void arcs_and_events_have_their_meaning(void **state) {
    static const struct {
        const char *events, *automata;
        double mean; /* of st A */
        const char *warning;
    } rows[] = {
        {"", "A stt c[2..4] to (++) u to (--) d", 4 / 7.0, ""},
        {"", "A stt c[0..2] to (+2) u to (-2) d from (c[1]) to (c[0]) u", 2 / 3.0, ""},
        {"", "A stt a to (c[1]) u stt c[0..1] to (--) d to (==) u from c[0] to (a) d", 3 / 4.0, ""},
        {"", "A stt a to (b) u d stt b to (a) u", 3 / 4.0, ""},
        {"loc e[1..2] 3;", "A stt a to (b) e[1] e[2] stt b to (a) d", 3 / 4.0, ""},
        {"", "A stt a to (b) u(0.5) to (a) u(0.5) stt b to (a) d", 1 / 5.0, ""},
        {"", "A stt a to (b) u(0.5) stt b to (a) d", 1 / 5.0, "m:4:20: the probabilities of 'u'"},
        {"", "A stt a to (b) u d(f) stt b to (a) d(f)", 1 / 3.0, ""},
        {"syn s 1", "A stt a to (b) s stt b to (a) d", 1 / 3.0, "'s' has only one participant"},
        {"syn s 1", "A stt a to (b) s stt b to (a) d aut B[0..9] stt k to (k) s", 1 / 3.0, ""},
        {"syn s 1", "A stt a to (b) s stt b to (a) d aut B stt k[0..0] to (++) s", 0, "deadlock"},
        {"syn s 4", "A stt a to (b) s stt b to (a) d aut B[0..1] stt k to (k) s(0.5)", 1 / 3.0,
         "add up to 0.5"},
        {"loc e h", "A stt a to (b) u to (a) e stt b to (a) e", 1 / 2.0, ""},
        {"", "A stt a to (b) u to (c) d stt b stt c", 14 / 9.0, "2 closed classes"},
    };
    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        struct san_case found = solve_network(rows[i].events, rows[i].automata, "st A");
        if (!found.solved || fabs(found.results[0] - rows[i].mean) > 1e-12)
            fail_msg("%s gave %g %s", rows[i].automata, found.results[0], found.error.message);
        assert_message(rows[i].automata, found.warnings, rows[i].warning);
        assert_int_equal(!*found.warnings, !*rows[i].warning);
    }
}

static void wrong_networks_are_refused(void **state) {
    static const char *const rows[][3] = {
        {"", "A stt a to (++) u", "m:4:17: a step"},
        {"", "A stt c[0..1] from c[0] to (++) u", "only a named target"},
        {"", "A stt a from a to (a) u stt b", "after the automaton's last 'stt'"},
        {"", "A stt a to (b) u", "undeclared state 'b'"},
        {"", "A stt a to (a) e", "undeclared event 'e'"},
        {"loc e[0..1] 1", "A stt a to (a) e", "it has copies"},
        {"", "A stt a to (a) u u", "twice"},
        {"", "A stt a stt a", "declared twice"},
        {"", "A stt a aut A stt a", "declared twice"},
        {"syn u 1", "A stt a", "declared twice"},
        {"", "A stt a aut B[3] stt a", "not a bare count"},
        {"", "A stt a[f]", "not a domain"},
        {"", "A stt a (f)", "must be a constant"},
        {"loc e (2 * 3)", "A stt a", "give an expression a name"},
        {"loc e a", "A stt a", "undeclared identifier 'a'"},
        {"loc e g", "A stt a stt b to (a) e",
         "m:2:30: the rate of 'e' is negative in the state A=b"},
        {"loc e h", "A stt a to (b) e stt b", "infinite"},
        {"", "A stt a stt b to (a) u(g)", "the probability of 'u' is negative"},
        {"", "A stt a aut B[0..999999999999] stt a", "1000000000001 automata"},
        {"", "A stt a[0..999999999]", "1000000000 local states"},
        {"loc e[0..99999999] 1", "A stt a", "100000002 events"},
    };
    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        struct san_case found = solve_network(rows[i][0], rows[i][1], "1");
        assert_message(rows[i][1], found.error.message, rows[i][2]);
        assert_int_equal(found.error.kind, ERROR_INPUT);
    }
}

static void wrong_blocks_are_refused(void **state) {
    static const char *const rows[][2] = {
        {"", "m:1:1: expected 'identifiers' or 'events', but the file ends here"},
        {"events reachability", "expected an event"},
        {"events loc e 1 reachability = 1; network n (discrete)", "only continuous"},
        {"events loc e 1 reachability = 1; network n (continuous) aut A stt a", "'results'"},
        {"events loc e 1 reachability = 0; network n (continuous) aut A stt a results", "empty"},
        {"events loc e 1 reachability = st A == a; network n (continuous)\r"
         "aut A stt a to (b) e stt b results",
         "m:2:20: the event 'e' leaves the set that 'reachability' declares, from A=a to A=b"},
    };
    for (size_t i = 0; i < COUNT_OF(rows); i++)
        assert_message(rows[i][0],
                       solve_text(rows[i][0], (struct san_options){0}, team).error.message,
                       rows[i][1]);
}

static void nesting_has_a_limit_and_length_has_none(void **state) {
    char expression[8200] = "", identifiers[4096] = "v0 = st A;";
    memset(expression, '(', 2000);
    assert_message("", evaluate("", expression).error.message, "nesting deeper than the limit");
    for (size_t i = 0; i < 4000; i++)
        snprintf(expression + 2 * i, 3, "%s", i ? "+1" : " 1");
    assert_true(evaluate("", expression).results[0] == 4000);
    for (int i = 1; i <= 100; i++)
        snprintf(identifiers + strlen(identifiers), 40, "v%d = v%d + v%d;", i, i - 1, i - 1);
    assert_true(evaluate(identifiers, "v100").results[0] == 0x1p100);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(expressions_have_their_values),
        cmocka_unit_test(it_warns_just_where_precedence_would_differ),
        cmocka_unit_test(wrong_expressions_are_refused),
        cmocka_unit_test(arcs_and_events_have_their_meaning),
        cmocka_unit_test(wrong_networks_are_refused),
        cmocka_unit_test(wrong_blocks_are_refused),
        cmocka_unit_test(nesting_has_a_limit_and_length_has_none),
    };
    team = team_open(1, NULL, &(struct error){0});
    int failures = cmocka_run_group_tests(tests, NULL, NULL);
    team_close(team);
    return failures;
}
