#include "pmu/stress/run.h"

#include "pmu/kernel.h"
#include "pmu/stress/bounds.h"

#include <inttypes.h>

typedef struct run {
    const sl_subject *subject;
    sl_journal *log;
    sl_stress_outcome *result;
    sl_bounds bounds;
    sl_stress_finding finding;
} run;

bool sl_stress_open(const sl_stress_options *options, sl_journal *journal, const char *path,
                    int flags, sl_error *error)
{
    if (!sl_journal_open(journal, path, flags, error))
        return false;
    if (journal->is_volatile)
        sl_tell_warning(&options->listener, "stress-volatile",
                        "%s is not on a disk or a serial port, so a crash would lose it", path);
    return true;
}

static void put_answer(sl_text *text, int answer)
{
    const char *name = answer ? strerrorname_np(answer) : "ok";
    if (name)
        sl_put_format(text, " = %s\n", name);
    else if (answer > 0)
        sl_put_format(text, " = errno %d\n", answer);
    else
        sl_put(text, " = no answer\n");
}

/* The answer waits for the next call's commit, so that a call costs one. */
static bool make_call(run *r, const sl_call *call, sl_error *error)
{
    sl_stress_tally *tally = &r->result->tallies[call->kind];
    r->result->calls++;
    sl_put_call(&r->log->pending, call);
    if (!sl_bounds_allow(&r->bounds, call)) {
        tally->withheld++;
        sl_put(&r->log->pending, " = withheld\n");
        return sl_journal_commit(r->log, error);
    }
    if (!sl_journal_commit(r->log, error))
        return false;
    int answer = r->subject->make(r->subject->self, call, &r->finding);
    put_answer(&r->log->pending, answer);
    tally->succeeded += answer == 0;
    tally->refused += answer > 0;
    if (answer == 0)
        sl_bounds_note(&r->bounds, call);
    return true;
}

static bool make_calls(run *r, const sl_stress_options *options, sl_call_source source,
                       sl_error *error)
{
    uint64_t start = sl_pmu_now();
    while (r->result->calls < source.count && !r->finding.verdict &&
           (!options->duration_ns || sl_pmu_now() - start < options->duration_ns)) {
        if (sl_wants_stop(&options->listener)) {
            r->result->is_interrupted = true;
            break;
        }
        sl_call call;
        if (!source.next(source.self, &call, error) || !make_call(r, &call, error))
            return false;
    }
    sl_put(&r->log->pending, "# The process exits, which closes what is still open.\n");
    return sl_journal_commit(r->log, error);
}

bool sl_stress_run(const sl_subject *subject, const sl_stress_options *options,
                   sl_call_source source, sl_journal *log, sl_stress_outcome *result,
                   sl_error *error)
{
    *result = (sl_stress_outcome){0};
    for (sl_call_kind kind = 0; kind < SL_CALL_KINDS; kind++)
        result->tallies[kind].name = sl_call_name(kind);
    run r = {subject, log, result, .bounds.rate = options->rate};
    if (!subject->start(subject->self, error))
        return false;
    bool done = make_calls(&r, options, source, error);
    const char *when = r.finding.verdict ? "at" : "on exit, after";
    subject->finish(subject->self, &r.finding);
    result->verdict = r.finding.verdict;
    if (result->verdict)
        snprintf(result->finding, sizeof result->finding, "%s call %" PRIu64 ", %s", when,
                 result->calls, r.finding.text);
    sl_make_printable(result->finding);
    sl_put_format(&log->pending, "# %s%s.\n", result->verdict ? "Failed " : "Survived",
                  result->finding);
    return done && sl_journal_commit(log, error);
}
