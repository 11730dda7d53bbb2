/* Configuring, recording and collecting, each as the steps of a session. */
#include "base/options.h"
#include "setup/record/saved_plan.h"
#include "setup/record/session.h"

#include <inttypes.h>

#define GOOD_SUFFIX ".good"

/* What a plan says of real addresses is no concern on the board, nor what it says of earlier plans
 * to a recording, which looks for itself. */
static bool is_of_concern(const sl_session *session, const char *code)
{
    if (session->options->path && strcmp(code, "default-used") == 0)
        return false;
    return !session->connection.is_simulated ||
           (strncmp(code, "unverified", strlen("unverified")) != 0 &&
            strcmp(code, "assumed-part") != 0 && strcmp(code, "not-reserved") != 0);
}

static void pass_on_remarks(sl_session *session)
{
    const sl_report *report = &session->plan->report;
    bool is_simulated = session->connection.is_simulated;
    for (size_t i = 0; i < report->warnings.count; i++) {
        const sl_warning *warning = &report->warnings.items[i];
        if (is_of_concern(session, warning->code))
            sl_report_warning(session->report, SL_NOWHERE, warning->code, "%s", warning->message);
    }
    const sl_listener *listener = &session->options->listener;
    sl_session_tell(session);
    for (size_t i = 0; listener->hear && i < report->notes.count; i++)
        if (!is_simulated || strcmp(report->notes.items[i].code, "no-source") == 0)
            listener->hear(listener->user, &report->notes.items[i], false);
}

static bool check_plan(const sl_plan *plan, sl_error *error)
{
    return !sl_plan_problem_at(plan, 0) || sl_fail(error, "%s", sl_plan_problem_at(plan, 0));
}

static bool keep_registers(sl_plan *plan, sl_session *session)
{
    sl_state *kept = plan->programmed ? plan->programmed : sl_plan_allocate(plan, 1, sizeof *kept);
    if (!kept)
        return false;
    sl_state_free(kept);
    *kept = session->configured;
    session->configured = (sl_state){0};
    plan->programmed = kept;
    plan->is_simulated = session->connection.is_simulated;
    return true;
}

/* The copy of the options points to the copy of their target. */
static bool copy_options(sl_record_options *options, sl_target_options *target,
                         const sl_record_options *given, sl_error *error)
{
    if (!SL_COPY_OPTIONS(options, given, error) || !SL_COPY_OPTIONS(target, options->target, error))
        return false;
    options->target = target;
    return true;
}

bool sl_configure_trace(sl_plan *plan, const sl_record_options *options, sl_error *error)
{
    sl_record_options copy;
    sl_target_options target;
    if (!copy_options(&copy, &target, options, error))
        return false;
    const sl_driver *driver = sl_driver_for(&target, error);
    if (!driver || !check_plan(plan, error))
        return false;
    copy = (sl_record_options){.target = &target, .listener = copy.listener};
    sl_session session = {.options = &copy, .platform = plan->platform, .plan = plan};
    bool done = sl_session_open(&session, driver, error) && driver->check(&session, error) &&
                driver->start(&session, error) &&
                (keep_registers(plan, &session) || sl_fail_memory(error));
    if (done)
        pass_on_remarks(&session);
    sl_session_close(&session);
    return done;
}

static bool leave_for_collect(sl_session *session, sl_error *error)
{
    sl_error cause = *error;
    sl_error later;
    if (!session->driver->restore || session->connection.kind == &sl_board_connection ||
        (!session->plan && !session->sink))
        return false;
    bool is_stopped = session->driver->restore(session, true, &later);
    return sl_fail(error, "%s; %s%s, for 'sightline collect' to save", cause.message,
                   is_stopped ? "the trace is still in " : "the sources may still be tracing into ",
                   session->sink ? session->sink->name : "the buffer");
}

static void restore(sl_session *session)
{
    sl_error cause;
    if (session->driver->restore && !session->driver->restore(session, false, &cause))
        sl_report_warning(session->report, SL_NOWHERE, "not-restored",
                          "the hardware was not all restored: %s", cause.message);
}

/* Ends the writer. The hardware keeps its trace until the capture is in place. */
static bool finish(sl_session *session, bool has_run, sl_error *error)
{
    bool is_saved = has_run && sl_session_save_trace(session, error);
    if (!sl_snapshot_end(&session->writer, is_saved, error))
        return leave_for_collect(session, error);
    restore(session);
    return true;
}

static bool start(sl_session *session, sl_error *error)
{
    if (!session->driver->check(session, error) || !sl_session_save_inputs(session, error))
        return false;
    if (!session->run)
        pass_on_remarks(session);
    if (!session->driver->start(session, error))
        return false;
    if (session->connection.kind == &sl_board_connection)
        return true;
    sl_session_pair_clocks(session);
    if (!session->program && !session->run && !session->options->duration_ns)
        sl_report_note(session->report, "recording", "recording; Ctrl-C stops it");
    sl_session_tell(session);
    if (!session->program || sl_command_start(session, error))
        return true;
    restore(session);
    return false;
}

/* Where `good` is not NULL, a run that does not fail goes there in place of the last that did not;
 * and one that is interrupted is dropped. */
static bool run_and_save(sl_session *session, const char *good, sl_error *error)
{
    bool has_run = sl_session_run(session, error);
    sl_session_pair_clocks(session);
    bool is_kept = !good || sl_is_failed_run(session->end.cause);
    if (has_run && good && session->end.cause == SL_END_INTERRUPT && session->run) {
        sl_snapshot_end(&session->writer, false, error);
        if (session->driver->inspect(session, error))
            session->driver->stop(session, error);
        restore(session);
        return true;
    }
    if (!is_kept) {
        session->writer.folder.path = good;
        session->writer.folder.replaces = session->run;
    }
    if (!finish(session, has_run, error))
        return false;
    if (is_kept)
        sl_session_summarise(session, session->options->path);
    return true;
}

static void conclude_repeating(sl_session *session, const char *good)
{
    unsigned run = session->run;
    if (sl_is_failed_run(session->end.cause) && session->connection.kind == &sl_board_connection)
        sl_report_note(session->report, "seed", "--board seed=%" PRIu64 " repeats the failure",
                       session->seed);
    if (sl_is_failed_run(session->end.cause) && run)
        sl_report_note(session->report, "repeated",
                       "run %u failed; the last good one is in %s, for 'sightline diff'", run + 1,
                       good);
    else if (sl_is_failed_run(session->end.cause))
        sl_report_note(session->report, "repeated",
                       "the first run failed, so there is no good one");
    else
        sl_report_warning(session->report, SL_NOWHERE, "no-failure",
                          "no run failed, of %u; the last is in %s",
                          SL_MAX(1, run + (session->end.cause != SL_END_INTERRUPT)), good);
}

/* Sets `is_last` where no further run should follow. */
static bool record_once(const sl_plan *plan, const sl_record_options *options, unsigned run,
                        const char *good, bool *is_last, sl_error *error)
{
    sl_session session = {.options = options,
                          .platform = plan->platform,
                          .plan = plan,
                          .program = options->program_count ? options->program : NULL,
                          .run = run};
    if (!sl_snapshot_begin(&session.writer, options->path, error))
        return false;
    bool done = sl_session_open(&session, sl_driver_for(options->target, error), error) &&
                start(&session, error);
    done =
        done ? run_and_save(&session, good, error) : sl_snapshot_end(&session.writer, false, error);
    *is_last = !good || sl_is_failed_run(session.end.cause) ||
               session.end.cause == SL_END_INTERRUPT || run + UINT64_C(1) == options->max_runs;
    if (done && good && *is_last)
        conclude_repeating(&session, good);
    if (done && *is_last)
        sl_session_tell(&session);
    sl_session_close(&session);
    return done;
}

static bool check_path(const sl_record_options *options, sl_error *error)
{
    return (options->path && options->path[0]) ||
           sl_fail_as(error, SL_ERROR_USAGE, "this needs -o DIR, the capture's folder");
}

static bool check_program(const sl_record_options *options, sl_error *error)
{
    if (sl_connection_kind_of(options->target->name) == &sl_board_connection &&
        options->program_count != 1)
        return sl_fail_as(error, SL_ERROR_USAGE,
                          "the board runs one ELF file, with no arguments: end with -- PROGRAM");
    return true;
}

bool sl_record_trace(const sl_plan *plan, const sl_record_options *options, sl_error *error)
{
    sl_record_options copy;
    sl_target_options target;
    if (!copy_options(&copy, &target, options, error) || !check_path(&copy, error))
        return false;
    options = &copy;
    if (!sl_driver_for(options->target, error) || !check_program(options, error) ||
        !check_plan(plan, error))
        return false;
    sl_arena arena = {0};
    int size = (int)strlen(options->path);
    while (size > 1 && options->path[size - 1] == '/')
        size--;
    const char *good = options->repeats_until_failure
                           ? sl_arena_printf(&arena, error, "%.*s" GOOD_SUFFIX, size, options->path)
                           : NULL;
    copy.program = sl_arena_argv(&arena, copy.program, copy.program_count, error);
    bool done = copy.program &&
                (!options->repeats_until_failure || (good && sl_outfolder_check(good, error)));
    bool is_last = false;
    for (unsigned run = 0; done && !is_last; run++)
        done = record_once(plan, options, run, good, &is_last, error);
    sl_arena_free(&arena);
    return done;
}

static bool collect(sl_session *session, const sl_driver *driver, sl_error *error)
{
    if (!sl_snapshot_begin(&session->writer, session->options->path, error))
        return false;
    session->end.cause = SL_END_COLLECT;
    bool done =
        sl_session_open(session, driver, error) &&
        (!session->saved || sl_saved_plan_registers(session->saved, &session->configured, error)) &&
        (!driver->check || driver->check(session, error)) && sl_session_save_inputs(session, error);
    done = done ? finish(session, true, error) : sl_snapshot_end(&session->writer, false, error);
    if (done) {
        sl_session_summarise(session, session->options->path);
        sl_session_tell(session);
    }
    sl_session_close(session);
    return done;
}

bool sl_collect_trace(const sl_platform *platform, const sl_record_options *options,
                      sl_error *error)
{
    sl_record_options copy;
    sl_target_options target;
    if (!copy_options(&copy, &target, options, error) || !check_path(&copy, error))
        return false;
    options = &copy;
    const sl_driver *driver =
        options->ram_dump && !target.name ? &sl_dump_driver : sl_driver_for(options->target, error);
    sl_saved_plan saved = {0};
    sl_platform *own = NULL;
    bool done = driver && sl_saved_plan_read(&saved, options->plans, options->plan_count, error) &&
                (platform || (own = sl_platform_open(saved.platform_path, error)));
    sl_session session = {.options = options,
                          .platform = platform ? platform : own,
                          .saved = options->plan_count ? &saved : NULL};
    done = done && collect(&session, driver, error);
    sl_platform_close(own);
    sl_saved_plan_free(&saved);
    return done;
}
