/* What the commands share. They use the library's public API, and nothing else of it. */
#ifndef SIGHTLINE_CLI_H
#define SIGHTLINE_CLI_H

#include <sightline/sightline.h>

#include <popt.h>

enum { PROCEED = -1, EXIT_DONE, EXIT_FAILED, EXIT_USAGE, EXIT_WARNED };

/* The common options that mean nothing to a command that reads captures. */
typedef enum omission {
    OMITS_NOTHING,
    OMITS_TRANSFERS,
    OMITS_QUERIES /* those too, and all else that a snapshot cannot hold */
} omission;

typedef struct command {
    const char *name;
    const char *summary;
    const char *usage;
    const char *examples;
    omission omits;
    int (*run)(const struct command *self, int argc, const char **argv);
} command;

extern const command bus_command;
extern const command collect_command;
extern const command configure_command;
extern const command coverage_command;
extern const command decode_command;
extern const command diff_command;
extern const command doctor_command;
extern const command export_command;
extern const command history_command;
extern const command import_command;
extern const command latency_command;
extern const command pmu_command;
extern const command profile_command;
extern const command record_command;
extern const command report_command;
extern const command stats_command;
extern const command template_command;
extern const command topology_command;

/* The command of a link such as dddi.decoder, or NULL. */
const command *decoder_named(const char *path);

/* Prints what is wrong with the command line, and returns EXIT_USAGE. */
__attribute__((format(printf, 2, 3))) int usage_error(const command *self, const char *format, ...);

/* For the words after the command's name. `flags` are popt's. */
poptContext new_context(int argc, const char **argv, const struct poptOption *groups,
                        unsigned flags);

/* Each prints, and returns the exit status. `groups` is a table of tables of options. */
int print_command_help(const command *self, poptContext context);
int refuse_bad_option(const command *self, poptContext context, int fault,
                      const struct poptOption *groups);
int report_error(const command *self, const sl_error *error);
int report_no_memory(void);

/* For an sl_listener, whose `user` is a size_t that counts the warnings. */
void print_remark(void *user, const sl_warning *remark, bool is_warning);

/* Runs the one of `commands`, which end with NULL, that argv[1] names; or gives their help. */
int run_one_of(const command *self, const command *const *commands, int argc, const char **argv);

/* Whether a word of the command line is this option, with or without =VALUE. */
bool has_option(const char **argv, const char *name);

/* Finds the nearest of the names that it is offered, if one is near enough. */
typedef struct suggestion {
    const char *typed;
    const char *best;
    size_t distance;
} suggestion;

void suggest(suggestion *nearest, const char *name);

/* From now on, a first Ctrl-C, SIGTERM or SIGHUP is only noted, so that the work can end in order.
 */
void defer_signals(void);

/* The same for later ones too, since `timeout` sends its signal twice, and for a Ctrl-C or SIGTERM
 * that was being ignored. For work whose ending is quick. */
void defer_every_signal(void);

/* The number of that signal, or 0. */
int deferred_signal(void);

/* For an sl_listener: whether there was one. */
bool wants_stop(void *user);

#endif
