#include "core/clock.h"
#include "core/cpu.h"
#include "methods/classic/batch.h"
#include "methods/classic/classic.h"
#include "methods/classic/iterate.h"

#include <stdlib.h>

struct classic_runner {
    struct classic_view view;
    batch_function *batch;
    int64_t target;
    size_t cell_count;
    uint32_t cells[]; /* ample, but only the pages that iterations reach are ever touched */
};

size_t usable_batch_functions(batch_function *functions[3]) {
    size_t count = 0;
#ifdef __x86_64__
    if (cpu_has_avx2()) {
        /* Before Zen 3, AMD's PDEP is a loop in microcode. */
        if (!__builtin_cpu_is("amdfam15h") && !__builtin_cpu_is("amdfam17h"))
            functions[count++] = classic_batch_avx2_pdep;
        functions[count++] = classic_batch_avx2;
    }
#endif
    functions[count++] = classic_batch_portable;
    return count;
}

struct classic_runner *classic_open(const struct classic_plan *plan, int64_t target,
                                    struct error *error) {
    struct classic_runner *runner = malloc(sizeof *runner + ample_cells(plan) * sizeof(uint32_t));
    if (!runner) {
        out_of_memory(error);
        return NULL;
    }
    batch_function *functions[3];
    usable_batch_functions(functions);
    runner->view = classic_view_at(plan, plan);
    runner->target = target;
    runner->batch = functions[0];
    runner->cell_count = ample_cells(plan);
    return runner;
}

uint64_t classic_width(const struct classic_plan *plan) {
    return plan->window.words ? BATCH : 1;
}

static struct packing iterate(struct classic_runner *runner, uint64_t iteration) {
    const struct classic_view view = runner->view;
    struct packing packing = {0};
    classic_iterate(&view, iteration, (struct scratch){runner->cells, runner->cell_count, 1},
                    &packing);
    return packing;
}

struct best classic_run(struct classic_runner *runner, struct span span) {
    struct best best = no_best();
    int64_t values[BATCH];
    for (uint64_t first = span.first; first < span.end; first += BATCH) {
        uint64_t count = min_u64(span.end - first, BATCH);
        bool batched = runner->view.plan.window.words && count > BATCH / 8;
        if (batched)
            runner->batch(&runner->view, first, values);
        for (uint64_t i = 0; i < count; i++) {
            int64_t value = batched ? values[i] : ESCAPED_VALUE;
            if (value == ESCAPED_VALUE)
                value = iterate(runner, first + i).value;
            if (value > best.score)
                offer(&best, value, runner->target, first + i);
        }
    }
    return best;
}

double classic_time_iteration(const struct classic_plan *plan) {
    struct error ignored;
    struct classic_runner *runner =
        has_wide_list(&plan->settings) ? NULL : classic_open(plan, NO_TARGET, &ignored);
    if (!runner) /* with a wide list even one iteration can be too long to spend on this */
        return 2e-7 * (plan->count + 1);
    uint64_t done = 0, width = classic_width(plan);
    double start = clock_seconds(), elapsed = 0;
    while (elapsed < 1e-4) {
        classic_run(runner, (struct span){done, done + width});
        done += width;
        elapsed = clock_seconds() - start;
    }
    free(runner);
    return elapsed / (double)done;
}

bool classic_replay(const struct classic_plan *plan, const struct ranking *ranking,
                    const struct instance *instance, uint64_t iteration,
                    struct selection *selection, int64_t *value, struct error *error) {
    struct classic_runner *runner = classic_open(plan, NO_TARGET, error);
    if (!runner)
        return false;
    struct packing packing = iterate(runner, iteration);
    *value = packing.value;
    bool ok = ranking_select(ranking, instance, packing.prefix, packing.listed.cells, packing.count,
                             selection, error);
    free(runner);
    return ok;
}
