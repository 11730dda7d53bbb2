/* Running a command so that its maps can be noted as it exits, when they are complete and about to
 * go. That takes ptrace, which stops it at each signal until it is resumed. */
#ifndef SL_SETUP_LIVE_WATCH_H
#define SL_SETUP_LIVE_WATCH_H

#include "setup/live/live.h"

/* Where ptrace is forbidden, the command runs unwatched. */
bool sl_watch_start(const char *const *command, bool is_watched, pid_t *pid, sl_error *error);

/* After waitpid() has given a stop. */
void sl_watch_resume(sl_live *live, pid_t child, int status);

/* Lets it run on by itself. False if it has exited, and is reaped. */
bool sl_watch_release(pid_t child);

#endif
