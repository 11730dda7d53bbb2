/* A command that is held back until its counters are ready. */
#ifndef SL_PMU_COMMAND_H
#define SL_PMU_COMMAND_H

#include "base/child.h"
#include "pmu/kernel.h"

#include <pthread.h>

/* Zeroed, there is none. */
typedef struct sl_held_command {
    const char *const *words;
    sl_child child; /* its pid is 0 once it is reaped */
    int end_fd;     /* while it runs: readable once it has ended */
    bool is_loaded; /* it is held after its exec, and not before */
    bool is_running;
    bool has_failed; /* to start */
    int status;      /* as a shell gives it */
    pthread_t waiter;
} sl_held_command;

/* With `loads`, the program is held at its first instruction, where its addresses are known. A
 * command that cannot start is no error: there is a warning, and a status. */
bool sl_hold_command(sl_held_command *command, sl_pmu_kernel *kernel, bool loads);
void sl_held_command_release(sl_held_command *command, const sl_pmu_kernel *kernel);

/* Ends it, if it has not ended, and takes its status. */
void sl_held_command_finish(sl_held_command *command, const sl_pmu_kernel *kernel);

#endif
