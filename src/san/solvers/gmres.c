/* Restarted GMRES on x = Gx, where G is a symmetric Gauss-Seidel sweep.
 *
 * A round works on corrections relative to the current x, so that rare states count as much as
 * common ones. It need gain only a few digits, and so its basis is kept in single precision.
 * A round that runs to its end also tries the last few corrections, which carry the slow modes that
 * a restart would forget (LGMRES, of Baker, Jessup and Manteuffel). */
#include "san/solvers/flows.h"
#include "san/solvers/iteration.h"

#include <float.h>
#include <math.h>

enum {
    DEEPEST = 30,
    SHALLOWEST = 4,
    MOST_SAVED_CORRECTIONS = 4,
    BLOCK = 1024,
    PIECE = 16 * BLOCK,
    LANES = 8
};

/* Each piece's sums, one for each vector of the basis and a square norm; then the largest rise and
 * fall of a state above the floor, and the largest change of one below it. */
enum { SQUARES = DEEPEST + 1, RISE, FALL, BELOW_FLOOR, SUMS };

/* Beyond this the chain has modes too slow for a basis in single precision. */
static const double STIFF_AMPLIFICATION = 1e4;

static const double LARGEST_BASIS_BYTES = 0.8e9, MOST_GAIN = 1e-5, SKEW_TOLERANCE = 1e-5;

struct gmres_round {
    struct san_iteration *iteration;
    uint32_t vectors;            /* in the basis so far */
    uint32_t subtracted;         /* those that this pass takes out of the scratch vector, */
    double weights[DEEPEST + 1]; /* by these amounts */
    double norm;
    const float *directions[DEEPEST + 1]; /* that the columns stand for */
    float *saved_correction;              /* where the correction is kept, or NULL */
    double totals[SUMS];
    double triangle[DEEPEST][DEEPEST + 1]; /* by columns */
    double cosines[DEEPEST], sines[DEEPEST], right_side[DEEPEST + 1];
};

bool san_gmres_open(struct san_iteration *iteration, double memory, struct arena *arena) {
    size_t count = iteration->chain->count;
    double vectors = fmin(memory, fmax(LARGEST_BASIS_BYTES, 44.0 * (double)count)) /
                     (double)(count * sizeof(float));
    iteration->correction_room = (uint32_t)fmax(fmin(vectors / 8, MOST_SAVED_CORRECTIONS), 0);
    iteration->saved_corrections = 0;
    iteration->depth =
        (uint32_t)fmax(fmin(vectors - 1 - iteration->correction_room, DEEPEST), SHALLOWEST);
    return NEW_IN(arena, iteration->basis,
                  (iteration->depth + 1 + iteration->correction_room) * count) &&
           NEW_IN(arena, iteration->sums, divide_up(count, PIECE) * SUMS);
}

static inline double scale_of(double x, double floor) {
    return x > floor ? x : floor;
}

static float *basis_vector(const struct gmres_round *round, uint32_t number) {
    return round->iteration->basis + number * round->iteration->chain->count;
}

static double dot(const float *restrict a, const double *restrict b, size_t count) {
    double lanes[LANES] = {0}, sum = 0;
    size_t i = 0;
    for (; i + LANES <= count; i += LANES)
        for (size_t lane = 0; lane < LANES; lane++)
            lanes[lane] += a[i + lane] * b[i + lane];
    for (; i < count; i++)
        sum += a[i] * b[i];
    for (size_t lane = 0; lane < LANES; lane++)
        sum += lanes[lane];
    return sum;
}

static void subtract_block(const struct gmres_round *round, bool directions, size_t start,
                           size_t count) {
    double *restrict w = round->iteration->scratch + start;
    for (uint32_t k = 0; k < round->subtracted; k++) {
        const float *restrict v =
            (directions ? round->directions[k] : basis_vector(round, k)) + start;
        double weight = round->weights[k];
        for (size_t i = 0; i < count; i++)
            w[i] -= weight * v[i];
    }
}

static void measure_block(const struct gmres_round *round, size_t start, size_t count,
                          double *sums) {
    const double *w = round->iteration->scratch + start;
    double squares[2] = {0, 0};
    for (uint32_t k = 0; k < round->vectors; k++)
        sums[k] += dot(basis_vector(round, k) + start, w, count);
    for (size_t i = 0; i < count; i += 2) {
        squares[0] += w[i] * w[i];
        squares[1] += i + 1 < count ? w[i + 1] * w[i + 1] : 0;
    }
    sums[SQUARES] += squares[0] + squares[1];
}

static double *cleared_sums(const struct gmres_round *round, size_t begin) {
    return memset(round->iteration->sums + begin / PIECE * SUMS, 0, SUMS * sizeof(double));
}

/* From Gx to the relative change that it makes. */
static void measure_change(void *context, size_t begin, size_t end, uint32_t member) {
    const struct gmres_round *round = context;
    const struct san_iteration *iteration = round->iteration;
    double *sums = cleared_sums(round, begin), *w = iteration->scratch;
    double rise = -DBL_MAX, fall = -DBL_MAX, below_floor = 0;
    (void)member;
    for (size_t i = begin; i < end; i++) {
        w[i] = (w[i] - iteration->x[i]) / scale_of(iteration->x[i], iteration->floor);
        if (iteration->x[i] >= iteration->floor) {
            rise = w[i] > rise ? w[i] : rise;
            fall = -w[i] > fall ? -w[i] : fall;
        } else {
            below_floor = fabs(w[i]) > below_floor ? fabs(w[i]) : below_floor;
        }
    }
    sums[RISE] = rise;
    sums[FALL] = fall;
    sums[BELOW_FLOOR] = below_floor;
    measure_block(round, begin, end - begin, sums);
}

/* Adds the scratch vector to the basis, and leaves the next direction ready for the sweep. */
static void extend_basis(void *context, size_t begin, size_t end, uint32_t member) {
    const struct gmres_round *round = context;
    const double *restrict x = round->iteration->x;
    double *w = round->iteration->scratch, floor = round->iteration->floor,
           shrink = 1 / round->norm;
    float *v = basis_vector(round, round->vectors);
    const float *direction = round->directions[round->vectors];
    (void)member;
    subtract_block(round, false, begin, end - begin);
    for (size_t i = begin; i < end; i++)
        v[i] = (float)(w[i] * shrink);
    for (size_t i = begin; i < end; i++)
        w[i] = direction[i] * scale_of(x[i], floor);
}

/* From Gv to v - Gv, and its parts along the basis. */
static void project(void *context, size_t begin, size_t end, uint32_t member) {
    const struct gmres_round *round = context;
    const double *restrict x = round->iteration->x;
    const float *restrict v = round->directions[round->vectors - 1];
    double *sums = cleared_sums(round, begin), *w = round->iteration->scratch;
    double floor = round->iteration->floor;
    (void)member;
    for (size_t start = begin; start < end; start += BLOCK) {
        size_t stop = min_u64(start + BLOCK, end);
        for (size_t i = start; i < stop; i++)
            w[i] = v[i] - w[i] / scale_of(x[i], floor);
        measure_block(round, start, stop - start, sums);
    }
}

static void orthogonalise(void *context, size_t begin, size_t end, uint32_t member) {
    const struct gmres_round *round = context;
    double *sums = cleared_sums(round, begin);
    (void)member;
    for (size_t start = begin; start < end; start += BLOCK) {
        subtract_block(round, false, start, min_u64(BLOCK, end - start));
        measure_block(round, start, min_u64(BLOCK, end - start), sums);
    }
}

/* A correction that overshoots zero shows that the true value is far below the old one. The
 * magnitude is then as good a guess, and keeps x positive. */
static void correct(void *context, size_t begin, size_t end, uint32_t member) {
    const struct gmres_round *round = context;
    double *x = round->iteration->x, *w = round->iteration->scratch;
    (void)member;
    memset(w + begin, 0, (end - begin) * sizeof *w);
    subtract_block(round, true, begin, end - begin);
    for (size_t i = begin; round->saved_correction && i < end; i++)
        round->saved_correction[i] = (float)(w[i] / round->norm);
    for (size_t i = begin; i < end; i++)
        x[i] = fabs(x[i] - w[i] * scale_of(x[i], round->iteration->floor));
}

static void run_pass(struct gmres_round *round, team_work *work) {
    const struct san_iteration *iteration = round->iteration;
    size_t count = iteration->chain->count;
    team_for(iteration->team, count, PIECE, work, round);
    memset(round->totals, 0, sizeof round->totals);
    for (size_t piece = 0; piece * PIECE < count; piece++) {
        const double *sums = iteration->sums + piece * SUMS;
        for (size_t k = 0; k < RISE; k++)
            round->totals[k] += sums[k];
        for (size_t k = RISE; k < SUMS; k++)
            round->totals[k] = piece ? fmax(round->totals[k], sums[k]) : sums[k];
    }
}

/* One step of Arnoldi. A second Gram-Schmidt, where it is needed, is left to extend_basis. */
static void find_column(struct gmres_round *round, double *column) {
    struct san_iteration *iteration = round->iteration;
    uint32_t left = iteration->depth - round->vectors;
    bool reuses_correction =
        left <= min_u32(iteration->saved_corrections, iteration->correction_room);
    round->directions[round->vectors] =
        basis_vector(round, reuses_correction ? iteration->depth + left : round->vectors);
    team_for(iteration->team, iteration->chain->count, PIECE, extend_basis, round);
    uint32_t vectors = ++round->vectors;
    san_relax(iteration->chain, iteration->team, iteration->scratch);
    iteration->steps++;
    run_pass(round, project);
    for (uint32_t k = 0; k < vectors; k++)
        column[k] = round->weights[k] = round->totals[k];
    round->subtracted = vectors;
    run_pass(round, orthogonalise);
    double skew = 0, squares = round->totals[SQUARES];
    for (uint32_t k = 0; k < vectors; k++)
        skew += round->totals[k] * round->totals[k];
    round->subtracted = skew > SKEW_TOLERANCE * SKEW_TOLERANCE * squares ? vectors : 0;
    for (uint32_t k = 0; k < round->subtracted; k++)
        column[k] += round->weights[k] = round->totals[k];
    column[vectors] = round->norm = sqrt(fmax(squares - skew, 0));
}

/* Givens rotations keep the least-squares problem triangular. False if the column adds nothing. */
static bool rotate(struct gmres_round *round, uint32_t j) {
    double *column = round->triangle[j];
    for (uint32_t k = 0; k < j; k++) {
        double upper = round->cosines[k] * column[k] + round->sines[k] * column[k + 1];
        column[k + 1] = round->cosines[k] * column[k + 1] - round->sines[k] * column[k];
        column[k] = upper;
    }
    double length = hypot(column[j], column[j + 1]);
    if (!(length > FLT_EPSILON && length < DBL_MAX))
        return false;
    round->cosines[j] = column[j] / length;
    round->sines[j] = column[j + 1] / length;
    column[j] = length;
    round->right_side[j + 1] = -round->sines[j] * round->right_side[j];
    round->right_side[j] *= round->cosines[j];
    return true;
}

/* Returns the size of the correction. */
static double solve_triangle(struct gmres_round *round, uint32_t columns) {
    double size = 0;
    for (uint32_t j = columns; j-- > 0;) {
        double rest = round->right_side[j];
        for (uint32_t k = j + 1; k < columns; k++)
            rest -= round->triangle[k][j] * round->weights[k];
        round->weights[j] = rest / round->triangle[j][j];
        size = hypot(size, round->weights[j]);
    }
    round->subtracted = columns;
    return size;
}

bool san_gmres_round(struct san_iteration *iteration) {
    const struct san_chain *chain = iteration->chain;
    struct gmres_round round = {.iteration = iteration};
    san_relax(chain, iteration->team, iteration->x);
    san_normalise(iteration->x, chain->count);
    memcpy(iteration->scratch, iteration->x, chain->count * sizeof *iteration->x);
    san_relax(chain, iteration->team, iteration->scratch);
    iteration->steps++;
    run_pass(&round, measure_change);
    double start = round.right_side[0] = round.norm = sqrt(round.totals[SQUARES]);
    /* A rise of all states together only scales x, so it does not count as a change. */
    double before = iteration->change, spread = (round.totals[RISE] + round.totals[FALL]) / 2;
    iteration->change = isfinite(start)
                            ? fmax(spread, round.totals[BELOW_FLOOR] - fabs(round.totals[RISE]))
                            : (double)INFINITY;
    if (san_has_converged(iteration))
        return true;
    double needed = iteration->tolerance / (10 * iteration->change * iteration->amplification);
    double enough = start * fmin(fmax(MOST_GAIN, needed), 0.01);
    uint32_t columns = 0;
    while (columns < iteration->depth && iteration->steps < iteration->most_steps &&
           isfinite(start) && fabs(round.right_side[columns]) > enough) {
        find_column(&round, round.triangle[columns]);
        if (!rotate(&round, columns))
            break;
        columns++;
    }
    double left = fabs(round.right_side[columns]), size = solve_triangle(&round, columns);
    round.norm = size;
    if (columns == iteration->depth && iteration->correction_room > 0 && size > 0)
        round.saved_correction =
            basis_vector(&round, iteration->depth + 1 +
                                     iteration->saved_corrections++ % iteration->correction_room);
    team_for(iteration->team, chain->count, PIECE, correct, &round);
    iteration->amplification = left < start ? fmax(size / (start - left), 1) : (double)INFINITY;
    iteration->slow = !(left < start / 10) || iteration->amplification > STIFF_AMPLIFICATION ||
                      (before < 1e-3 && iteration->change > before / 2);
    return false;
}
