/* Starting the user's command. It is held before its exec, so that it can be watched from the
 * start. */
#ifndef SL_BASE_CHILD_H
#define SL_BASE_CHILD_H

#include "base/error.h"

#include <sys/types.h>

typedef struct sl_child {
    pid_t pid;
    int gate; /* a socket, which the caller closes */
} sl_child;

/* `argv` ends with NULL. With `is_traced` the child asks for ptrace, and so stops after its exec.
 * One that cannot exec exits with 126 or 127, as in a shell. */
bool sl_child_hold(sl_child *child, const char *const *argv, bool is_traced, sl_error *error);
void sl_child_release(const sl_child *child);

/* Waits for the exec, and gives its errno, or minus that of ptrace, or 0. */
int sl_child_fault(const sl_child *child);

#endif
