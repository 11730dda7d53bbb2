/* What the commands history, latency, bus and diff share. */
#ifndef SIGHTLINE_CLI_QUESTION_H
#define SIGHTLINE_CLI_QUESTION_H

#include "request.h"

/* The options that all four have. popt fills it in. */
typedef struct question_choices {
    int json;
    char *rows;
    char **map;
} question_choices;

/* clang-format off */
#define QUESTION_OPTIONS(chosen, rows_name, rows_help) \
    {rows_name, 'n', POPT_ARG_STRING, &(chosen).rows, 0, rows_help, "N"}, \
    {"map", 0, POPT_ARG_ARGV, &(chosen).map, 0, "where virtual addresses are on the bus; may be repeated", "VIRTUAL=PHYSICAL+SIZE"}, \
    {"json", 0, POPT_ARG_NONE, &(chosen).json, 0, "one JSON object", NULL}, \
    POPT_TABLEEND
/* clang-format on */

sl_format question_format(const question_choices *chosen);
void question_free(question_choices *chosen);

/* For a list that popt made, or NULL. */
void free_words(char **list);

#endif
