/* The parts of a page that needs no other file. */
#pragma once

#include <stdio.h>

void html_begin(FILE *file, const char *title);
void html_end(FILE *file);

/** Writes text so that HTML shows it as it is. */
void html_text(FILE *file, const char *text);

/** A heading, and a paragraph unless that is NULL. Both are HTML. */
void html_section(FILE *file, const char *title, const char *introduction);

/** `svg` is a whole file of gnuplot's, or NULL. The caption is text. */
void html_figure(FILE *file, size_t number, const char *svg, const char *caption);
