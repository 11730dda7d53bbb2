/* The program, where it is a command on the host. */
#include "setup/live/watch.h"
#include "setup/record/session.h"
#include "target/channel.h"

#include <signal.h>
#include <stdio.h>
#include <sys/wait.h>

enum { EXIT_PATIENCE_MS = 2000 };

bool sl_command_start(sl_session *session, sl_error *error)
{
    bool wants_maps = session->live.root && !session->options->pid;
    return sl_watch_start(session->program, wants_maps, &session->child, error);
}

bool sl_command_poll(sl_session *session, sl_run_end *end, sl_error *error)
{
    int status = 0;
    pid_t found;
    while ((found = waitpid(session->child, &status, WNOHANG)) > 0 && WIFSTOPPED(status))
        sl_watch_resume(&session->live, session->child, status);
    if (found == 0)
        return true;
    session->child = 0;
    if (found < 0)
        return sl_fail(error, "cannot wait for %s", session->program[0]);
    end->cause = WIFSIGNALED(status)   ? SL_END_FAULT
                 : WEXITSTATUS(status) ? SL_END_FAILURE
                                       : SL_END_EXIT;
    if (end->cause == SL_END_FAULT)
        snprintf(end->text, sizeof end->text, "the program was ended by signal %d (%s)",
                 WTERMSIG(status), strsignal(WTERMSIG(status)));
    if (end->cause == SL_END_FAILURE)
        snprintf(end->text, sizeof end->text, "the program exited with status %d",
                 WEXITSTATUS(status));
    return true;
}

void sl_command_end(sl_session *session)
{
    if (session->child && sl_watch_release(session->child)) {
        kill(session->child, SIGTERM);
        sl_reap(session->child, EXIT_PATIENCE_MS);
    }
    session->child = 0;
}
