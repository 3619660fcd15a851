#include "io/table/titles.h"

#include "core/text.h"
#include "io/csv_text.h"

#include <stdlib.h>
#include <string.h>

enum { FOLDED_SIZE = 256, MOST_NUMBER_DIGITS = 3 /* so that a year is a title */ };

/* Each list ends with NULL. */
static const char *const *const ROLE_WORDS[NO_ROLE] = {
    [ROLE_VALUE] = (const char *const[]){"value", "values", "profit", "profits", "valor", "valores",
                                         "lucro", NULL},
    [ROLE_WEIGHT] =
        (const char *const[]){"weight", "weights", "cost", "costs", "peso", "pesos", "custo", NULL},
    [ROLE_QUANTITY] = (const char *const[]){"quantity", "quantities", "qty", "quantidade", "qtd",
                                            "qtde", "copies", "pieces", NULL},
    [ROLE_NAME] = (const char *const[]){"name", "nome", "names", "item name", "project name",
                                        "item", "items", "project", "projeto", "product", "produto",
                                        "description", "descricao", NULL},
    [ROLE_MANDATORY] = (const char *const[]){"mandatory", "mandatory?", "is mandatory",
                                             "obrigatorio", "obrigatoria", NULL},
    [ROLE_REQUIRES] = (const char *const[]){"requires", "requires?", "requer", NULL},
    [ROLE_EXCLUDES] = (const char *const[]){"excludes", "excludes?", "exclui", NULL},
};
static const char *const *const PERHAPS_LINKS[LINK_KINDS] = {
    [LINK_MANDATORY] = (const char *const[]){"mandatory", "compulsory", "obligatory", "required",
                                             "must", "forced", "obrigatorio", "obligatorio",
                                             "obligatoire", "obbligatorio", "pflicht", NULL},
    [LINK_REQUIRES] = (const char *const[]){"requires", "require", "prerequisite", "prerequisites",
                                            "depends", "dependency", "dependencies", "predecessor",
                                            "predecessors", "requer", "requiere", "depende", NULL},
    [LINK_EXCLUDES] =
        (const char *const[]){"excludes", "exclude", "exclusion", "exclusions", "exclusive",
                              "conflict", "conflicts", "incompatible", "exclui", "excluye", NULL},
};
static const char *const COSTS[] = {"cost", "costs", "price", "custo", "custos", "preco", NULL};
static const char *const IDENTIFIERS[] = {
    "id", "code", "ref", "codigo", "item id", "item code", "project id", "project code", NULL};
static const char *const KNAPSACKS[] = {
    "knapsack", "sack",     "bag",     "bin", "box", "container", "truck",  "van", "vehicle",
    "mochila",  "caminhao", "veiculo", "id",  "no",  "nr",        "number", "",    NULL};
static const char *const CAPACITIES[] = {"capacity", "capacities", "capacidade", "limit",
                                         "limite",   "max weight", NULL};
static const char *const YESES[] = {
    "yes",  "y",          "true",      "t",         "1",   "1 0",  "x",  "sim",
    "s",    "verdadeiro", "si",        "verdadero", "oui", "vrai", "ja", "j",
    "wahr", "vero",       "mandatory", "required",  "✓",   "✔",    "☑",  NULL};
static const char *const NOES[] = {"no",     "n",        "false", "f",   "0",    "0 0",
                                   "-",      "nao",      "falso", "non", "faux", "nein",
                                   "falsch", "optional", "☐",     NULL};
static const char *const NO_ITEMS[] = {"-",   "–",    "—",      "none",    "n/a", "na",
                                       "nan", "null", "nenhum", "nenhuma", NULL};
/* The last of the quantity's words, which mochila 0.1 passed over. */
static const char *const NEWER_QUANTITIES[] = {"copies", "pieces", NULL};
static const char *const PERHAPS_QUANTITIES[] = {
    "stock",      "available",   "availability", "avail", "units",   "count",
    "inventory",  "supply",      "pcs",          "hand",  "estoque", "unidades",
    "disponivel", "disponiveis", "copias",       "pecas", NULL};
static const char *const OTHER_COSTS[] = {
    "expense", "expenses", "expenditure", "spend",    "spending", "outlay", "capex", "opex",
    "mass",    "custos",   "despesa",     "despesas", "gasto",    "gastos", "massa", NULL};
/* Words that leave one of those a count, as "price" in "stock price" does not. */
static const char *const QUALIFIERS[] = {"",      "in",   "on",     "of",      "no",      "n",
                                         "nr",    "num",  "number", "max",     "maximum", "total",
                                         "level", "left", "limit",  "current", "item",    "items",
                                         "unit",  "em",   "de",     NULL};
static const char *const UNITS[] = {"kg",           "g",        "t",   "lb",  "lbs", "oz",
                                    "usd",          "eur",      "brl", "gbp", "$",   "r$",
                                    "\xe2\x82\xac", "\xc2\xa3", NULL};
static const char *const TOTALS[] = {"total",  "totals",   "totais",         "subtotal", "sum",
                                     "soma",   "suma",     "somme",          "summe",    "totale",
                                     "gesamt", "ergebnis", "gesamtergebnis", NULL};
static const char *const SUMMARIES[] = {"grand total", "total geral", "average",    "mean",
                                        "median",      "moyenne",     "mittelwert", NULL};
static const char *const NO_NUMBERS[] = {"",     "-",    "?",   "n/a", "n a",     "na", "nan",
                                         "null", "none", "inf", "tbd", "unknown", NULL};
static const char *const FORMULA_ERRORS[] = {"#N/A",  "#REF!",  "#VALUE!", "#NAME?", "#DIV/0!",
                                             "#NUM!", "#NULL!", "#N/D",    "#NV",    NULL};
/* These may well be names. */
static const char *const EXTREMES[] = {"all", "max", "min", "maximum", "minimum", "media", NULL};

static bool find_word(const char *const *words, const char *word, size_t *place) {
    for (*place = 0; words[*place]; ++*place)
        if (*words[*place] == *word && strcmp(words[*place], word) == 0)
            return true;
    return false;
}

static bool is_among(const char *const *words, const char *word) {
    size_t place;
    return find_word(words, word, &place);
}

/* Small letters with no accents, and one space for any run of blanks and light punctuation. */
static void fold(const char *title, char folded[FOLDED_SIZE]) {
    text_fold(title, folded, FOLDED_SIZE);
    size_t length = 0;
    for (const char *at = folded; *at; at++) {
        char c = *at;
        if (at[0] == '\xc2' && at[1] == '\xa0')
            at++, c = ' ';
        if (c >= 'a' || !strchr(" \t\n_:*#.", c))
            folded[length++] = c;
        else if (length > 0 && folded[length - 1] != ' ')
            folded[length++] = ' ';
    }
    folded[length - (length > 0 && folded[length - 1] == ' ')] = '\0';
}

/* As in "weight (kg)", "value [eur]" or "weight_kg". */
static void drop_unit(char *folded) {
    char *unit = strpbrk(folded, "(["), *last = strrchr(folded, ' ');
    if (unit && unit > folded && strchr(")]", folded[strlen(folded) - 1]))
        unit[-(unit[-1] == ' ')] = '\0';
    else if (last && is_among(UNITS, last + 1))
        *last = '\0';
}

bool is_unit(const char *cell) {
    char folded[FOLDED_SIZE];
    fold(cell, folded);
    return is_among(UNITS, folded) || strcmp(cell, "-") == 0 ||
           (*cell && strchr("([", *cell) && strchr(")]", cell[strlen(cell) - 1]));
}

enum role title_role(const char *title, size_t *rank) {
    char folded[FOLDED_SIZE];
    fold(title, folded);
    drop_unit(folded);
    enum role role = 0;
    while (role < NO_ROLE && !find_word(ROLE_WORDS[role], folded, rank))
        role++;
    return role;
}

/* As "Best-known" and "best known" have. A hyphen at the start is a minus sign, and counts. */
static bool have_same_letters(const char *one, const char *other) {
    if ((*one == '-') != (*other == '-'))
        return false;
    for (;; one++, other++) {
        one += strspn(one, " -");
        other += strspn(other, " -");
        if (!*one || *one != *other)
            return *one == *other;
    }
}

/* `wanted` is what was typed, folded. */
static enum likeness title_likeness(const char *title, const char *wanted) {
    char folded[FOLDED_SIZE];
    fold(title, folded);
    if (*wanted && strcmp(folded, wanted) == 0)
        return SAME_BUT_FOR_CASE;
    drop_unit(folded);
    if (*wanted && strcmp(folded, wanted) == 0)
        return SAME_BUT_FOR_UNIT;
    if (*wanted && *folded && have_same_letters(folded, wanted))
        return SAME_LETTERS;
    /* Only a role's own name stands for its other words: "cost" never means "weight". */
    size_t rank;
    enum role role = title_role(title, &rank);
    return role != NO_ROLE && strcmp(wanted, ROLE_WORDS[role][0]) == 0 ? SAME_ROLE : UNLIKE;
}

/* Most titles are typed as they stand, which spares a wide table's from being folded. */
static size_t find_same_title(const struct names *titles, const char *typed, size_t *rival) {
    size_t found = *rival = NO_COLUMN;
    for (size_t column = 0; column < titles->count; column++) {
        const char *title = name_at(titles, column);
        if (strcmp(title, typed) == 0 || (*title == '\'' && strcmp(csv_unguard(title), typed) == 0))
            *(found == NO_COLUMN ? &found : rival) = column;
    }
    return found;
}

size_t find_title(const struct names *titles, const char *typed, enum likeness least,
                  size_t *rival) {
    size_t found = find_same_title(titles, typed, rival);
    if (found != NO_COLUMN)
        return found;
    char wanted[FOLDED_SIZE];
    fold(typed, wanted);
    enum likeness best = UNLIKE;
    for (size_t column = 0; column < titles->count; column++) {
        enum likeness likeness = title_likeness(name_at(titles, column), wanted);
        if (likeness >= least && likeness > best)
            best = likeness, found = column, *rival = NO_COLUMN;
        else if (likeness >= least && likeness == best)
            *rival = column;
    }
    return found;
}

size_t find_title_without_unit(const struct names *titles, const char *typed, size_t *rival) {
    char folded[FOLDED_SIZE];
    fold(typed, folded);
    drop_unit(folded);
    return find_title(titles, folded, SAME_BUT_FOR_CASE, rival);
}

size_t column_by_number(const char *typed) {
    size_t digits = strspn(typed, "0123456789");
    bool is_number = digits > 0 && digits <= MOST_NUMBER_DIGITS && !typed[digits];
    return is_number ? strtoul(typed, NULL, 10) - 1 : NO_COLUMN;
}

size_t column_named(const struct names *titles, const char *typed, size_t *rival) {
    size_t found = column_by_number(typed);
    if (found == NO_COLUMN)
        return find_title(titles, typed, SAME_ROLE, rival);
    *rival = NO_COLUMN;
    return found < titles->count ? found : NO_COLUMN;
}

static bool is_title_among(const char *const *words, const char *title) {
    char folded[FOLDED_SIZE];
    fold(title, folded);
    drop_unit(folded);
    return is_among(words, folded);
}

bool is_cost_title(const char *title) {
    return is_title_among(COSTS, title);
}

bool is_identifier_title(const char *title) {
    return is_title_among(IDENTIFIERS, title);
}

bool names_knapsacks(const char *title) {
    return *title &&
           (is_title_among(ROLE_WORDS[ROLE_NAME], title) || is_title_among(KNAPSACKS, title));
}

bool means_capacity(const char *title) {
    return is_title_among(CAPACITIES, title);
}

bool is_newer_quantity_title(const char *title) {
    return is_title_among(NEWER_QUANTITIES, title);
}

/* As in "unitsInStock". */
static void part_words(const char *title, char parted[FOLDED_SIZE]) {
    size_t length = 0;
    for (; *title && length + 2 < FOLDED_SIZE; title++) {
        parted[length++] = *title;
        if (title[0] >= 'a' && title[0] <= 'z' && title[1] >= 'A' && title[1] <= 'Z')
            parted[length++] = ' ';
    }
    parted[length] = '\0';
}

bool may_be_quantity(const char *title) {
    char parted[FOLDED_SIZE], folded[FOLDED_SIZE];
    part_words(title, parted);
    fold(parted, folded);
    bool suggests = false, other = false, bracketed = false;
    for (char *rest = folded; rest;) {
        char end = rest[strcspn(rest, " -/()[]?")];
        const char *word = strsep(&rest, " -/()[]?");
        if (is_among(ROLE_WORDS[ROLE_QUANTITY], word))
            return true;
        suggests |= is_among(PERHAPS_QUANTITIES, word);
        other |= !bracketed && !is_among(PERHAPS_QUANTITIES, word) && !is_among(QUALIFIERS, word);
        bracketed |= end == '(' || end == '[';
    }
    return suggests && !other;
}

static bool mentions(const char *const *words, const char *title) {
    char parted[FOLDED_SIZE], folded[FOLDED_SIZE];
    part_words(title, parted);
    fold(parted, folded);
    for (char *rest = folded; rest;)
        if (is_among(words, strsep(&rest, " -/()[]?,;'=+&$%0123456789")))
            return true;
    return false;
}

bool mentions_weight(const char *title) {
    return mentions(ROLE_WORDS[ROLE_WEIGHT], title) || mentions(OTHER_COSTS, title);
}

enum link_kind resembled_link(const char *title) {
    enum link_kind kind = 0;
    while (kind < LINK_KINDS && !mentions(PERHAPS_LINKS[kind], title))
        kind++;
    return kind;
}

bool stands_for_no_item(const char *cell) {
    char folded[FOLDED_SIZE];
    fold(cell, folded);
    return is_among(NO_ITEMS, folded);
}

enum answer yes_or_no(const char *cell) {
    char folded[FOLDED_SIZE];
    fold(cell, folded);
    if (!*cell || is_among(NOES, folded))
        return ANSWER_NO;
    return is_among(YESES, folded) ? ANSWER_YES : NO_ANSWER;
}

bool is_formula_error(const char *cell) {
    return is_among(FORMULA_ERRORS, cell);
}

bool stands_for_no_number(const char *cell) {
    char folded[FOLDED_SIZE];
    fold(cell, folded);
    return is_among(NO_NUMBERS, folded) || (*cell == '#' && strpbrk(cell, "!?"));
}

enum label summary_label(const char *cell) {
    char folded[FOLDED_SIZE];
    if (!strpbrk(cell, "lLmMsStTvV")) /* every one of the words has one of these */
        return NO_LABEL;
    fold(cell, folded);
    if (is_among(TOTALS, folded) || is_among(SUMMARIES, folded))
        return SAYS_TOTAL;
    if (is_among(EXTREMES, folded))
        return MENTIONS_TOTAL;
    for (char *rest = folded; rest;)
        if (is_among(TOTALS, strsep(&rest, " -(")))
            return MENTIONS_TOTAL;
    return NO_LABEL;
}
