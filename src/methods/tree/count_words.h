/* A count for each item, packed into words: as many bits each as the largest needs. */
#pragma once

#include "core/word_list.h"
#include "presolve/program.h"

void add_count_words(struct word_list *words, const struct program *program, const int64_t *counts);

/** False unless all are within the programme's bounds. */
bool read_count_words(struct word_cursor *cursor, const struct program *program, int64_t *counts);
