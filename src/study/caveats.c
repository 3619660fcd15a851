#include "study/caveats.h"

#include <stdio.h>
#include <string.h>

enum { MOST_NAMED = 6 };

/* `chosen` is indexed by namesakes. False if it names none. */
static bool name_settings(const struct study *study, const bool *chosen, bool on_gpu,
                          char text[MOST_NAMED * (LABEL_SIZE + 8)]) {
    uint32_t count = 0;
    for (uint32_t i = 0; i < study->setting_count; i++) {
        if (!chosen[i] || (study->settings[i].backend == BACKEND_CUDA) != on_gpu)
            continue;
        if (count++ <= MOST_NAMED)
            text += sprintf(text, "%s%s", count > 1 ? "; " : "",
                            count > MOST_NAMED ? "and others" : study->settings[i].label);
    }
    return count > 0;
}

void warn_of_oversubscription(const struct study *study, const struct warnings *warnings) {
    bool crowded[MAX_SETTINGS] = {0};
    for (uint32_t i = 0; i < study->setting_count; i++)
        crowded[study->settings[i].namesake] |= study->settings[i].oversubscribed;
    char names[MOST_NAMED * (LABEL_SIZE + 8)];
    if (name_settings(study, crowded, false, names))
        warn_user(warnings,
                  "oversubscribed: ranks or threads outnumber the cores, so speed-ups mean nothing "
                  "for %s",
                  names);
    if (name_settings(study, crowded, true, names))
        warn_user(warnings, "oversubscribed: ranks share a GPU, so speed-ups mean nothing for %s",
                  names);
}

static bool same_conditions(const struct study_launch *a, const struct study_launch *b) {
    return strcmp(a->version, b->version) == 0 && strcmp(a->mpi, b->mpi) == 0 &&
           strcmp(a->nodes->cpu, b->nodes->cpu) == 0 && strcmp(a->nodes->gpu, b->nodes->gpu) == 0 &&
           a->nodes->cores == b->nodes->cores && a->node_count == b->node_count;
}

static void warn_of_proofs(const struct study *study, const struct warnings *warnings) {
    size_t cut_short = 0, missed = 0, on_one_rank = 0;
    for (const struct run *run = study->runs; run < study->runs + study_size(study); run++) {
        if (!run->done)
            continue;
        const struct setting *setting = &study->settings[run->setting];
        cut_short += run->stop == STOP_PROOF && !times_proofs(setting);
        missed += missed_proof(study, run);
        on_one_rank += setting->method == method_id(PROOF_NAME) && setting->ranks > 1 &&
                       instance_of(study, run->setting)->constraints == 1 &&
                       method_search(setting->search)->wants_knapsack;
    }
    if (cut_short > 0)
        warn_user(warnings,
                  "%zu of the runs ended at a proof, so their times do not show how the search "
                  "scales; to time proofs alone, use --method exact",
                  cut_short);
    if (missed > 0)
        warn_user(warnings,
                  "%zu of the runs stopped before their proofs; a setting has no median time or "
                  "speed-up unless half of its runs finish",
                  missed);
    if (on_one_rank > 0)
        warn_user(warnings, "rank 0 proves a knapsack of one constraint alone, so more ranks do "
                            "not make that proof faster");
}

void warn_of_caveats(const struct study *study, const struct warnings *warnings) {
    if (study->runs_done < study_size(study))
        warn_user(warnings, "only %zu of the %zu runs are done; the same command resumes the study",
                  study->runs_done, study_size(study));
    bool changed = false, shares_cores[MAX_SETTINGS] = {0};
    for (uint32_t i = 1; i < study->launch_count; i++)
        changed |= !same_conditions(study->launches, &study->launches[i]);
    if (changed)
        warn_user(warnings, "the study was resumed with other hardware or software, so its times "
                            "may not be comparable");
    size_t unsolved = 0;
    const struct study_instance *beaten = NULL;
    for (const struct run *run = study->runs; run < study->runs + study_size(study); run++) {
        const struct setting *setting = &study->settings[run->setting];
        const struct study_instance *instance = instance_of(study, run->setting);
        unsolved += run->done && run->value == NO_VALUE;
        if (run->done && instance->optimum != NO_VALUE &&
            merit_of(instance, run->value) > merit_of(instance, instance->optimum))
            beaten = instance;
        shares_cores[study->settings[run->setting].namesake] |=
            run->cores > 0 && !run->oversubscribed && setting_workers(setting) > run->cores;
    }
    char names[MOST_NAMED * (LABEL_SIZE + 8)];
    if (name_settings(study, shares_cores, false, names))
        warn_user(warnings,
                  "threads outnumber the physical cores, and share them as hardware "
                  "threads, so expect less speed-up for %s",
                  names);
    warn_of_proofs(study, warnings);
    if (unsolved > 0)
        warn_user(warnings,
                  "%zu of the runs have no solution; their times count, but the "
                  "statistics of values leave them out",
                  unsolved);
    if (beaten)
        warn_user(warnings, "runs on %s are %s its listed optimum; check that value", beaten->label,
                  beaten->minimised ? "below" : "above");
}
