#include "san/solvers/dense.h"

#include "core/cpu.h"

#include <fenv.h>
#include <stdatomic.h>

enum { PANEL = 32, TILE_ROWS = 4, TILE_COLUMNS = 8, WORK_AT_ONCE = 500000 };

/* With exit rates above this, what underflows is a negligible share of any of them. */
static const double SMALLEST_SAFE_EXIT = 1e-100;

typedef double quad __attribute__((vector_size(32), aligned(8), may_alias));

/* The rows from `first` to before `end` are eliminated, and hold their routing probabilities. */
struct pivot_panel {
    double *matrix;
    size_t size, first, end;
    atomic_bool underflowed;
};

SHARED_INLINE void add_scaled(double *restrict row, const double *restrict pivot, double rate,
                              size_t first, size_t end) {
    for (size_t column = first; column < end; column++)
        row[column] += rate * pivot[column];
}

/* Replaces a row's moves into the panel's pivots before `end` by the moves out of those pivots. It
 * touches only the columns from `least` to before `limit`. */
SHARED_INLINE void reroute(const struct pivot_panel *panel, double *row, size_t end, size_t least,
                           size_t limit) {
    for (size_t k = panel->first; k < end; k++)
        if (row[k] != 0)
            add_scaled(row, panel->matrix + k * panel->size, row[k], max_u64(k + 1, least), limit);
}

SHARED_INLINE void reroute_tile(const struct pivot_panel *panel, double *rows, size_t column) {
    size_t size = panel->size;
    quad left[TILE_ROWS], right[TILE_ROWS];
    UNROLLED
    for (size_t r = 0; r < TILE_ROWS; r++) {
        left[r] = *(const quad *)(rows + r * size + column);
        right[r] = *(const quad *)(rows + r * size + column + 4);
    }
    for (size_t k = panel->first; k < panel->end; k++) {
        const quad *pivot = (const quad *)(panel->matrix + k * size + column);
        UNROLLED
        for (size_t r = 0; r < TILE_ROWS; r++) {
            left[r] += rows[r * size + k] * pivot[0];
            right[r] += rows[r * size + k] * pivot[1];
        }
    }
    UNROLLED
    for (size_t r = 0; r < TILE_ROWS; r++) {
        *(quad *)(rows + r * size + column) = left[r];
        *(quad *)(rows + r * size + column + 4) = right[r];
    }
}

/* Rows are counted from the panel's end. */
SHARED_INLINE void reroute_rows(const struct pivot_panel *panel, size_t begin, size_t end) {
    size_t size = panel->size;
    for (size_t i = begin; i < end; i += TILE_ROWS) {
        double *rows = panel->matrix + (panel->end + i) * size;
        size_t height = min_u64(TILE_ROWS, end - i), column = panel->end;
        for (size_t r = 0; r < height; r++)
            reroute(panel, rows + r * size, panel->end, 0, panel->end);
        for (; height == TILE_ROWS && column + TILE_COLUMNS <= size; column += TILE_COLUMNS)
            reroute_tile(panel, rows, column);
        for (size_t r = 0; r < height && column < size; r++)
            reroute(panel, rows + r * size, panel->end, column, size);
    }
}

#ifdef __x86_64__
__attribute__((target("avx2"))) static void reroute_rows_avx2(const struct pivot_panel *panel,
                                                              size_t begin, size_t end) {
    reroute_rows(panel, begin, end);
}
#endif

static void reroute_rows_anywhere(const struct pivot_panel *panel, size_t begin, size_t end) {
#ifdef __x86_64__
    if (cpu_has_avx2()) {
        reroute_rows_avx2(panel, begin, end);
        return;
    }
#endif
    reroute_rows(panel, begin, end);
}

/* Each thread has its own floating-point flags. */
static void collect_underflow(struct pivot_panel *panel) {
    if (fetestexcept(FE_UNDERFLOW)) {
        panel->underflowed = true;
        feclearexcept(FE_UNDERFLOW);
    }
}

static void reroute_piece(void *context, size_t begin, size_t end, uint32_t member) {
    if (member != 0)
        feclearexcept(FE_UNDERFLOW);
    reroute_rows_anywhere(context, begin, end);
    collect_underflow(context);
}

static bool eliminate_plain(double *matrix, size_t size, size_t pivots, bool strict,
                            struct team *team) {
    struct pivot_panel panel = {.matrix = matrix, .size = size};
    if (fetestexcept(FE_UNDERFLOW))
        feclearexcept(FE_UNDERFLOW);
    for (; panel.first < pivots; panel.first = panel.end) {
        panel.end = min_u64(panel.first + PANEL, pivots);
        for (size_t k = panel.first; k < panel.end; k++) {
            double *row = matrix + k * size, exit_rate = 0;
            reroute(&panel, row, k, 0, size);
            for (size_t column = k + 1; column < size; column++)
                exit_rate += row[column];
            if (!(exit_rate >= SMALLEST_SAFE_EXIT && exit_rate <= 1 / SMALLEST_SAFE_EXIT))
                return false;
            for (size_t column = k + 1; column < size; column++)
                row[column] /= exit_rate;
            row[k] = exit_rate;
        }
        size_t rest = size - panel.end;
        size_t tiles = 1 + WORK_AT_ONCE / (TILE_ROWS * (panel.end - panel.first) * (rest + 1));
        team_for(team, rest, tiles * TILE_ROWS, reroute_piece, &panel);
    }
    collect_underflow(&panel);
    return !(strict && panel.underflowed);
}

static void eliminate_wide(struct san_numbers matrix, size_t size, size_t pivots) {
    for (size_t k = 0; k < pivots; k++) {
        struct wide_float exit_rate = {0, 0};
        for (size_t j = k + 1; j < size; j++)
            exit_rate = wide_sum(exit_rate, san_number_at(matrix, k * size + j));
        san_set_number(matrix, k * size + k, exit_rate);
        for (size_t i = k + 1; i < size; i++) {
            struct wide_float share = wide_quotient(san_number_at(matrix, i * size + k), exit_rate);
            for (size_t j = k + 1; j < size && share.digits != 0; j++)
                san_set_number(matrix, i * size + j,
                               wide_sum(san_number_at(matrix, i * size + j),
                                        wide_product(share, san_number_at(matrix, k * size + j))));
        }
    }
}

bool san_eliminate(struct san_numbers matrix, size_t size, size_t pivots, bool strict,
                   struct team *team) {
    if (!matrix.scales)
        return eliminate_plain(matrix.digits, size, pivots, strict, team);
    eliminate_wide(matrix, size, pivots);
    return true;
}
