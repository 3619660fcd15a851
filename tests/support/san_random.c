#include "support/san_case.h"

#include <stdio.h>

enum { MOST_KINDS = 4, EVENTS = 6, FUNCTIONS = 3 };

struct author {
    struct dice *dice;
    FILE *out;
    int kinds, copies[MOST_KINDS], states[MOST_KINDS];
    int singling; /* per cent of terms that name one replica or part of a kind */
};

static int pick(struct author *author, int least, int most) {
    return (int)roll(author->dice, least, most);
}

static bool chance(struct author *author, int percent) {
    return pick(author, 1, 100) <= percent;
}

static void write_span(struct author *author) {
    int first = pick(author, 0, author->kinds - 1), last = pick(author, first, author->kinds - 1);
    int start = 0, end = author->copies[last] - 1;
    if (chance(author, author->singling)) {
        end = pick(author, 0, end);
        start = pick(author, 0, first == last ? end : author->copies[first] - 1);
    }
    fprintf(author->out, "[a%d[%d]..a%d[%d]]", first, start, last, end);
}

/* The same test of every replica, written out in a rotated order. */
static void write_each(struct author *author) {
    static const char *const joints[] = {"+", "*", "&&", "||", "^"};
    int kind = pick(author, 0, author->kinds - 1), state = pick(author, 0, 1);
    int turn = pick(author, 0, 5);
    const char *joint = joints[pick(author, 0, 4)];
    for (int i = 0; i < author->copies[kind]; i++)
        fprintf(author->out, "%s(st a%d[%d] == s[%d])", i ? joint : "(", kind,
                (i + turn) % author->copies[kind], state);
    fputc(')', author->out);
}

static void write_leaf(struct author *author) {
    static const char *const folds[] = {"nb", "sum_rw", "prod_rw"};
    int kind = pick(author, 0, author->kinds - 1), form = pick(author, 0, 5);
    if (chance(author, author->copies[kind] == 1 ? 30 : author->singling)) {
        fprintf(author->out, "%s a%d[%d]", form % 2 ? "st" : "rw", kind,
                pick(author, 0, author->copies[kind] - 1));
    } else if (form < 3) {
        fprintf(author->out, "%s ", folds[form]);
        write_span(author);
        if (form == 0 || chance(author, 50))
            fprintf(author->out, " s[%d]", pick(author, 0, 1));
    } else if (form == 3) {
        fprintf(author->out, "nb s[%d]", pick(author, 0, 1));
    } else if (form == 4) {
        write_each(author);
    } else {
        fprintf(author->out, "%d", pick(author, 0, 3));
    }
}

/* Every value is a small multiple of a power of two, so comparisons do not depend on rounding. */
static void write_expression(struct author *author, int depth) {
    static const char *const operators[] = {
        "+", "+", "-", "*", "==", "!=", "<", "<=", ">", ">=", "&&", "||", "^", "->", "<->"};
    if (depth == 0) {
        write_leaf(author);
        return;
    }
    int form = pick(author, 0, 17);
    fputs(form == 15 ? "min(" : form == 16 ? "max(" : form == 17 ? "!(" : "(", author->out);
    write_expression(author, pick(author, 0, depth - 1));
    if (form < 17) {
        fprintf(author->out, " %s ", form < 15 ? operators[form] : ",");
        write_expression(author, pick(author, 0, depth - 1));
    }
    fputc(')', author->out);
}

static void write_arc(struct author *author, int states, bool steps) {
    static const char *const targets[] = {"++", "--", "==", "+2"};
    static const char *const probabilities[] = {"", "", "", "(0.25)", "(0.75)", "(f0)"};
    if (steps && chance(author, 70))
        fprintf(author->out, " to (%s)", targets[pick(author, 0, 3)]);
    else
        fprintf(author->out, " to (s[%d])", pick(author, 0, states - 1));
    fprintf(author->out, " e%d%s", pick(author, 0, EVENTS - 1), probabilities[pick(author, 0, 5)]);
}

static void write_automaton(struct author *author, int kind) {
    static const char *const rewards[] = {"", "", " (2)", " (-0.5)"};
    int states = author->states[kind];
    fprintf(author->out, "\naut a%d[0..%d] stt s[0..%d]%s", kind, author->copies[kind] - 1,
            states - 1, rewards[pick(author, 0, 3)]);
    if (chance(author, 60))
        fputs(" to (++) e0 to (--) e1", author->out);
    for (int i = pick(author, 0, 3); i > 0; i--)
        write_arc(author, states, true);
    for (int i = pick(author, 0, 3); i > 0; i--) {
        fprintf(author->out, "\n  from s[%d]", pick(author, 0, states - 1));
        write_arc(author, states, false);
    }
}

static void choose_shape(struct author *author, uint32_t most_states) {
    double size;
    do {
        size = 1;
        author->kinds = pick(author, 1, MOST_KINDS);
        for (int kind = 0; kind < author->kinds; kind++) {
            author->copies[kind] = pick(author, 1, 6);
            author->states[kind] = pick(author, 2, 6);
            size *= pow(author->states[kind], author->copies[kind]);
        }
    } while (size > most_states || size < most_states / 12.0);
}

void random_model(struct dice *dice, uint32_t most_states, char text[MODEL_TEXT_SIZE]) {
    struct author author = {.dice = dice, .out = fmemopen(text, MODEL_TEXT_SIZE, "w")};
    FILE *out = author.out;
    choose_shape(&author, most_states);
    author.singling = chance(&author, 50) ? 0 : 15;
    fputs("identifiers", out);
    for (int i = 0; i < FUNCTIONS; i++) {
        fprintf(out, "\nf%d = max(%s, ", i, chance(&author, 3) ? "-1" : i ? "0.5" : "0");
        write_expression(&author, 2);
        fputs(");", out);
    }
    fputs("\nevents", out);
    for (int i = 0; i < EVENTS; i++) {
        fprintf(out, "\n%s e%d ", i < 3 ? "loc" : "syn", i);
        if (chance(&author, 40))
            fprintf(out, "f%d", pick(&author, 0, FUNCTIONS - 1));
        else
            fprintf(out, "%g", pick(&author, 1, 40) / 4.0);
    }
    int reach = pick(&author, 0, 9);
    fprintf(out, "\n%sreachability = %s", reach < 5 ? "partial " : "", reach > 5 ? "1 || " : "");
    write_expression(&author, 2);
    fputs(";\nnetwork random (continuous)", out);
    for (int kind = 0; kind < author.kinds; kind++)
        write_automaton(&author, kind);
    fputs("\nresults", out);
    author.singling = 40;
    for (int i = 0; i < 4; i++) {
        fprintf(out, "\nr%d = ", i);
        write_expression(&author, i);
        fputc(';', out);
    }
    assert_int_equal(fclose(out), 0);
}
