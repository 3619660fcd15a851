#include "study/thesis.h"

const struct thesis_instance thesis_instances[THESIS_INSTANCES] = {
    {"knapPI_1_100_1000_1", 100, 9147},
    {"knapPI_1_500_1000_1", 500, 28857},
    {"knapPI_1_1000_1000_1", 1000, 54503},
    {"knapPI_1_2000_1000_1", 2000, 110625},
};

const struct thesis_row thesis_rows[THESIS_ROWS] = {
    {BACKEND_SERIAL, 1, 0, 0, {0.01, 0.10, 0.32, 1.13}, {9147, 28857, 54503, 110625}},
    {BACKEND_THREADS, 4, 0, 0, {0.01, 0.03, 0.06, 0.17}, {8693, 28589, 54269, 110560}},
    {BACKEND_THREADS, 16, 0, 0, {0.03, 0.04, 0.08, 0.18}, {8940, 28589, 54311, 110527}},
    {BACKEND_THREADS, 32, 0, 0, {0.06, 0.06, 0.11, 0.20}, {8940, 28794, 54405, 110527}},
    {BACKEND_THREADS, 64, 0, 0, {0.14, 0.12, 0.17, 0.23}, {8940, 28794, 54405, 110500}},
    {BACKEND_CUDA, 0, 32, 32, {0.12, 0.16, 0.25, 0.48}, {8940, 28805, 54481, 110579}},
    {BACKEND_CUDA, 0, 64, 16, {0.11, 0.16, 0.24, 0.51}, {8940, 28754, 54481, 110577}},
    {BACKEND_CUDA, 0, 16, 64, {0.11, 0.15, 0.24, 0.48}, {8940, 28702, 54481, 110577}},
    {BACKEND_CUDA, 0, 16, 32, {0.11, 0.18, 0.26, 0.66}, {8940, 28794, 54481, 110570}},
    {BACKEND_CUDA, 0, 32, 16, {0.11, 0.16, 0.23, 0.52}, {9147, 28691, 54481, 110570}},
    {BACKEND_CUDA, 0, 16, 4, {0.13, 0.34, 0.60, 1.91}, {9147, 28805, 54405, 110570}},
};

void thesis_grid(bool with_gpu, struct grid *grid) {
    *grid = (struct grid){0};
    uint32_t method = method_id("classic");
    list_add(&grid->methods, method);
    list_add(grid_option(grid, method_search(method)->options), THESIS_RCL);
    list_add(&grid->ranks, 1);
    for (const struct thesis_row *row = thesis_rows; row < thesis_rows + THESIS_ROWS; row++) {
        if (row->backend == BACKEND_CUDA && !with_gpu)
            continue;
        list_add(&grid->backends, row->backend);
        if (row->backend == BACKEND_THREADS)
            list_add(&grid->threads, row->threads);
        if (row->backend == BACKEND_CUDA)
            list_add(&grid->shapes, shape_of(row->blocks, row->block_size));
    }
}

const struct thesis_row *thesis_row_of(const struct setting *setting) {
    for (const struct thesis_row *row = thesis_rows; row < thesis_rows + THESIS_ROWS; row++)
        if (row->backend == setting->backend && row->threads == setting->threads &&
            row->blocks == setting->blocks && row->block_size == setting->block_size)
            return row;
    return NULL;
}
