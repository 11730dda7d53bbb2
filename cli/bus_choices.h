/* The options that bus and report share. */
#ifndef SIGHTLINE_CLI_BUS_CHOICES_H
#define SIGHTLINE_CLI_BUS_CHOICES_H

#include "question.h"

/* popt fills it in. */
typedef struct bus_choices {
    char *who;
    char **forbidden;
    char **memory;
    char **cacheable;
    char *slow;
    char *window;
    char *skew;
} bus_choices;

/* clang-format off */
#define BUS_OPTIONS(chosen) \
    {"who", 0, POPT_ARG_STRING, &(chosen).who, GIVEN_ONCE, "who accessed an address, START..END, START+SIZE or a variable", "RANGE"}, \
    {"forbid", 0, POPT_ARG_ARGV, &(chosen).forbidden, 0, "accesses that are faults, as [read:|write:]RANGE[@[!]MASTER]; may be repeated", "RULE"}, \
    {"memory", 0, POPT_ARG_ARGV, &(chosen).memory, 0, "add to the memory map; may be repeated", "RANGE"}, \
    {"cacheable", 0, POPT_ARG_ARGV, &(chosen).cacheable, 0, "take its writes for write-backs; may be repeated", "RANGE"}, \
    {"slow", 0, POPT_ARG_STRING, &(chosen).slow, 0, "a latency that is a fault", "TIME"}, \
    {"window", 0, POPT_ARG_STRING, &(chosen).window, 0, "how near two writes are close; by default 10us", "TIME"}, \
    {"skew", 0, POPT_ARG_STRING, &(chosen).skew, 0, "how long an access may take to reach the bus; by default 1us", "TIME"}
/* clang-format on */

/* Returns PROCEED or an exit status. */
int take_bus_choices(const command *self, const bus_choices *chosen, char **map,
                     sl_bus_options *options);
void bus_choices_free(bus_choices *chosen);

#endif
