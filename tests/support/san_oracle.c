/* It shares the reader with the solver, and nothing else. */
#include "support/san_case.h"

enum { N = MOST_ORACLE_STATES };

struct oracle {
    struct san_model model;
    uint32_t count;
    double rates[N][N], start[N], x[N];
    bool wrong[N]; /* some move out of the state has a negative rate */
    bool reaches[N][N], inside[N];
};

static const struct san_body *body_of(const struct oracle *oracle, uint32_t automaton) {
    return &oracle->model.bodies[oracle->model.automata[automaton].body];
}

static uint32_t stride_of(const struct oracle *oracle, uint32_t automaton) {
    return automaton
               ? stride_of(oracle, automaton - 1) * body_of(oracle, automaton - 1)->state_count
               : 1;
}

static uint32_t local_state(const struct oracle *oracle, uint32_t state, uint32_t automaton) {
    return state / stride_of(oracle, automaton) % body_of(oracle, automaton)->state_count;
}

static double value_of(const struct oracle *oracle, uint32_t number, uint32_t state) {
    const struct san_node *node = &oracle->model.nodes[number];
    if (node->operation == SAN_CONSTANT)
        return node->value;
    if (!san_reads_state(node->operation))
        return san_apply(node->operation, value_of(oracle, node->left, state),
                         value_of(oracle, node->right, state));
    double sum = 0, product = 1;
    for (uint32_t a = node->left; a <= node->right; a++) {
        uint32_t local = local_state(oracle, state, a);
        if (node->state != NO_INDEX && body_of(oracle, a)->state_names[local] != node->state)
            continue;
        double reward = body_of(oracle, a)->rewards[local];
        sum += node->operation == SAN_COUNT ? 1 : node->operation == SAN_POSITION ? local : reward;
        product *= reward;
    }
    return node->operation == SAN_REWARD_PRODUCT ? product : sum;
}

struct trial {
    uint32_t event, from, to;
    double weight;
    bool negative;
};

static void add_move(struct oracle *oracle, struct trial trial) {
    double rate = value_of(oracle, oracle->model.events[trial.event].rate, trial.from);
    if (trial.to == trial.from || rate == 0)
        return;
    oracle->wrong[trial.from] |= rate < 0 || trial.negative;
    oracle->rates[trial.from][trial.to] += rate * trial.weight;
}

/* Tries the event on the automata from `a` on. */
static void fire(struct oracle *oracle, struct trial trial, uint32_t a) {
    bool together = oracle->model.events[trial.event].synchronises, joined = false;
    if (a == oracle->model.automaton_count) {
        add_move(oracle, trial);
        return;
    }
    const struct san_body *body = body_of(oracle, a);
    for (uint32_t i = 0; i < body->joined_count; i++)
        joined |= body->joined[i] == trial.event;
    for (uint32_t i = 0; i < body->first_arc[body->state_count]; i++) {
        struct san_arc arc = body->arcs[i];
        if (arc.event != trial.event || arc.from != local_state(oracle, trial.from, a))
            continue;
        double probability = value_of(oracle, arc.probability, trial.from);
        struct trial next = {trial.event, trial.from,
                             trial.to + (arc.to - arc.from) * stride_of(oracle, a),
                             trial.weight * probability, trial.negative || probability < 0};
        fire(oracle, next, together ? a + 1 : oracle->model.automaton_count);
    }
    if (!joined)
        fire(oracle, trial, a + 1);
}

static void close_transitively(struct oracle *oracle) {
    uint32_t n = oracle->count;
    for (uint32_t i = 0; i < n; i++)
        for (uint32_t j = 0; j < n; j++)
            oracle->reaches[i][j] = i == j || oracle->rates[i][j] > 0;
    for (uint32_t k = 0; k < n; k++)
        for (uint32_t i = 0; i < n; i++)
            for (uint32_t j = 0; oracle->reaches[i][k] && j < n; j++)
                oracle->reaches[i][j] |= oracle->reaches[k][j];
}

static bool find_space(struct oracle *oracle, struct san_truth *truth) {
    bool valid = true;
    for (uint32_t i = 0; i < oracle->count; i++)
        for (uint32_t j = 0; j < oracle->count; j++)
            oracle->inside[j] |= oracle->start[i] > 0 && oracle->reaches[i][j];
    for (uint32_t i = 0; i < oracle->count; i++) {
        truth->reachable += oracle->inside[i];
        if (oracle->inside[i])
            valid &= !oracle->wrong[i] && (oracle->model.partial || oracle->start[i] > 0);
    }
    return valid && truth->reachable > 0;
}

/* The first state of its closed class, or NO_INDEX for a transient state. */
static uint32_t leader_of(const struct oracle *oracle, uint32_t state) {
    uint32_t leader = state;
    for (uint32_t j = oracle->count; j-- > 0;) {
        if (oracle->reaches[state][j] && !oracle->reaches[j][state])
            return NO_INDEX;
        leader = oracle->reaches[state][j] ? j : leader;
    }
    return leader;
}

/* Takes a state out of the chain, and passes its start on. Its column stays. */
static double eliminate(struct oracle *oracle, uint32_t k) {
    double exit_rate = 0;
    oracle->inside[k] = false;
    for (uint32_t j = 0; j < oracle->count; j++)
        exit_rate += oracle->inside[j] ? oracle->rates[k][j] : 0;
    for (uint32_t j = 0; j < oracle->count; j++) {
        double share = oracle->inside[j] ? oracle->rates[k][j] / exit_rate : 0;
        oracle->start[j] += oracle->start[k] * share;
        for (uint32_t i = 0; share > 0 && i < oracle->count; i++)
            oracle->rates[i][j] += oracle->inside[i] ? oracle->rates[i][k] * share : 0;
    }
    return exit_rate;
}

static void find_limit(struct oracle *oracle, struct san_truth *truth) {
    uint32_t n = oracle->count, leaders[N] = {0};
    double exit_rates[N] = {0}, totals[N] = {0}, sizes[N] = {0}, started = 0;
    for (uint32_t k = 0; k < n; k++) {
        started += oracle->start[k];
        leaders[k] = oracle->inside[k] ? leader_of(oracle, k) : NO_INDEX;
    }
    for (uint32_t k = n; k-- > 0;)
        if (oracle->inside[k] && leaders[k] != k)
            exit_rates[k] = eliminate(oracle, k);
    for (uint32_t k = 0; k < n; k++) {
        if (leaders[k] == NO_INDEX)
            continue;
        oracle->x[k] = leaders[k] == k;
        for (uint32_t i = 0; leaders[k] != k && i < k; i++)
            oracle->x[k] += oracle->x[i] * oracle->rates[i][k] / exit_rates[k];
        totals[leaders[k]] += oracle->x[k];
        sizes[leaders[k]]++;
    }
    for (uint32_t k = 0; k < n; k++) {
        truth->closed_classes += sizes[k] > 0;
        truth->deadlocks += sizes[k] == 1;
        for (uint32_t r = 0; leaders[k] != NO_INDEX && r < oracle->model.result_count; r++)
            truth->results[r] += value_of(oracle, oracle->model.results[r].node, k) * oracle->x[k] /
                                 totals[leaders[k]] * oracle->start[leaders[k]] / started;
    }
}

struct san_truth san_oracle(const char *text) {
    struct oracle *oracle = test_calloc(1, sizeof *oracle);
    struct source source = {"m", (char *)text, .size = strlen(text)};
    struct error error;
    struct san_truth truth = {0};
    if (!san_read(&oracle->model, &source, NULL, 0, NULL, &error))
        fail_msg("%s\n%s", error.message, text);
    oracle->count = min_u32(stride_of(oracle, oracle->model.automaton_count), N);
    for (uint32_t state = 0; state < oracle->count; state++) {
        oracle->start[state] = value_of(oracle, oracle->model.reachability.node, state) != 0;
        for (uint32_t event = 0; event < oracle->model.event_count; event++)
            fire(oracle, (struct trial){event, state, state, 1, false}, 0);
    }
    close_transitively(oracle);
    truth.valid = find_space(oracle, &truth);
    if (truth.valid)
        find_limit(oracle, &truth);
    san_model_free(&oracle->model);
    test_free(oracle);
    return truth;
}
