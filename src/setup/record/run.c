/* The run of a recording, from the start of the program to whatever ends it. */
#include "base/listener.h"
#include "setup/record/session.h"
#include "target/board_wire.h"
#include "target/channel.h"

/* A slice is simulated time; a pause is the host's. */
enum { SLICE_NS = 1000 * 1000, PAUSE_MS = 2 };

typedef struct progress {
    uint64_t started_ms;
    uint64_t elapsed_ns;
    sl_run_end program; /* how the program has ended, if it has */
    bool is_told;
} progress;

/* A long run may be just what was meant, so this is no warning. */
static bool tell_progress(sl_session *session, sl_error *error)
{
    const sl_connection *connection = &session->connection;
    const char *clause = connection->kind->progress(connection->registers.self, error);
    if (!clause)
        return false;
    sl_report_note(session->report, "running", "%s", clause);
    sl_report_note(
        session->report, "running",
        "%s; --board limit=INSTRUCTIONS or --duration TIME sets the end",
        session->options->repeats_until_failure
            ? "a run that reaches the limit has failed, and is kept"
            : "if it has locked up, Ctrl-C stops it and keeps the trace for 'sightline history'");
    sl_session_tell(session);
    return true;
}

static bool run_slice(sl_session *session, progress *p, sl_error *error)
{
    const sl_connection *connection = &session->connection;
    uint64_t duration = session->options->duration_ns;
    if (!p->is_told && p->elapsed_ns &&
        sl_milliseconds_now() - p->started_ms >= SL_BOARD_QUIET_MS) {
        p->is_told = true;
        if (!tell_progress(session, error))
            return false;
    }
    uint64_t slice = duration ? SL_MIN(SLICE_NS, duration - p->elapsed_ns) : SLICE_NS;
    return connection->kind->run(connection->registers.self, slice, &p->elapsed_ns, &p->program,
                                 error);
}

static bool is_watched(const sl_connection *connection)
{
    return connection->is_simulated && connection->kind && connection->kind->watch;
}

/* Through a debugger the command only sets the target going. Where something else will end the
 * run, its success does not. */
static bool outlives_command(const sl_session *session)
{
    return session->connection.kind == &sl_openocd_connection &&
           (session->options->duration_ns || is_watched(&session->connection));
}

static bool wait_a_moment(sl_session *session, progress *p, sl_error *error)
{
    const sl_connection *connection = &session->connection;
    sl_pause_ms(PAUSE_MS);
    p->elapsed_ns = (sl_milliseconds_now() - p->started_ms) * 1000000;
    if (session->child && !sl_command_poll(session, &p->program, error))
        return false;
    if (p->program.cause == SL_END_EXIT && outlives_command(session))
        p->program.cause = SL_END_NONE;
    return p->program.cause || !is_watched(connection) ||
           connection->kind->watch(connection->registers.self, !session->program, &p->program,
                                   error);
}

/* The buffer's end came first, and a program may be stuck because of it. But a fault matters more
 * than a full buffer, and a run that is to pass or fail must get to its own end. */
static void choose_end(sl_session *session, const progress *p)
{
    const sl_record_options *options = session->options;
    sl_end_cause program = p->program.cause;
    sl_run_end *end = &session->end;
    if (end->cause == SL_END_FULL && options->repeats_until_failure && program != SL_END_STUCK &&
        session->program)
        end->cause = SL_END_NONE;
    bool has_failed = program == SL_END_FAULT || program == SL_END_FAILURE;
    if (has_failed && end->cause == SL_END_TRIGGER)
        sl_report_warning(session->report, SL_NOWHERE, "program-failed",
                          "%s; a trigger had stopped the buffer by then", sl_end_text(&p->program));
    else if (has_failed || !end->cause)
        *end = p->program;
    if (!end->cause && options->duration_ns && p->elapsed_ns >= options->duration_ns)
        end->cause = SL_END_DURATION;
    /* Ctrl-C reaches the program too, which is no fault of its. */
    if ((!end->cause || session->program) && sl_wants_stop(&options->listener))
        *end = (sl_run_end){.cause = SL_END_INTERRUPT};
}

bool sl_session_run(sl_session *session, sl_error *error)
{
    const sl_connection_kind *kind = session->connection.kind;
    bool is_stepped = kind && kind->run;
    progress p = {.started_ms = sl_milliseconds_now()};
    while (!session->end.cause) {
        if (!(is_stepped ? run_slice : wait_a_moment)(session, &p, error) ||
            (session->driver->watch && !session->driver->watch(session, error)))
            return false;
        choose_end(session, &p);
    }
    return true;
}
