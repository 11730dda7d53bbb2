/* The subcommands of `sightline pmu`, and the command line that they share. */
#ifndef SIGHTLINE_CLI_PMU_H
#define SIGHTLINE_CLI_PMU_H

#include "values.h"

/* Each is named "pmu WORD". */
extern const command pmu_check_command;
extern const command pmu_list_command;
extern const command pmu_sample_command;
extern const command pmu_stat_command;
extern const command pmu_stress_command;

/* The `val` of each option in a subcommand's table. */
enum {
    PMU_EVENT = 1,
    PMU_PID,
    PMU_TID,
    PMU_CPU,
    PMU_ALL_CPUS,
    PMU_NO_INHERIT,
    PMU_DURATION,
    PMU_INTERVAL,
    PMU_FREQUENCY,
    PMU_PERIOD,
    PMU_CALL_CHAINS,
    PMU_DATA,
    PMU_PAGES,
    PMU_RECORD,
    PMU_FORCE,
    PMU_YES,
    PMU_SEED,
    PMU_CALLS,
    PMU_RATE,
    PMU_LOG,
    PMU_REPLAY,
    PMU_REDUCE,
    PMU_JSON,
    PMU_OUTPUT,
    PMU_STRICT,
    PMU_HELP
};

/* clang-format off */
#define PMU_SUBJECT_OPTIONS \
    {"pid", 'p', POPT_ARG_STRING, NULL, PMU_PID, "measure these processes, and not the command", "PID,..."}, \
    {"tid", 't', POPT_ARG_STRING, NULL, PMU_TID, "measure these threads", "TID,..."}, \
    {"cpu", 'C', POPT_ARG_STRING, NULL, PMU_CPU, "measure all that runs on these CPUs", "0,2-3"}, \
    {"all-cpus", 'a', POPT_ARG_NONE, NULL, PMU_ALL_CPUS, "measure all that runs", NULL}, \
    {"no-inherit", 'i', POPT_ARG_NONE, NULL, PMU_NO_INHERIT, "leave out children and new threads", NULL}, \
    {"duration", 0, POPT_ARG_STRING, NULL, PMU_DURATION, "stop after this long, in ms or s", "TIME"}
#define PMU_OUTPUT_OPTIONS \
    {"json", 0, POPT_ARG_NONE, NULL, PMU_JSON, "one JSON object", NULL}, \
    {"output", 'o', POPT_ARG_STRING, NULL, PMU_OUTPUT, "write this file, whole or not at all", "FILE"}
#define PMU_LAST_OPTIONS \
    {"strict", 0, POPT_ARG_NONE, NULL, PMU_STRICT, "exit with status 3 if there is a warning", NULL}, \
    {"help", 'h', POPT_ARG_NONE, NULL, PMU_HELP, "show this help", NULL}, \
    POPT_TABLEEND
/* clang-format on */

typedef struct pmu_request {
    sl_pmu_options options; /* the words that are no options are its `command` */
    sl_format format;
    sl_destination to;
    sl_stress_options stress;
    const char *to_reduce;
    bool has_seed;
} pmu_request;

/* Reads the command line, and if it is sound calls `act`. Returns the exit status. */
int pmu_request_run(const command *self, int argc, const char **argv,
                    const struct poptOption *table,
                    int (*act)(const command *, const pmu_request *));

#endif
