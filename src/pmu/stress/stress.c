/* From the options to a run from a seed, a replay or a reduction. */
#include "event/time.h"
#include "pmu/stress/generate.h"
#include "pmu/stress/run.h"

#include <fcntl.h>
#include <inttypes.h>

enum { DEFAULT_SECONDS = 10, DEFAULT_RATE = 4000, HIGHEST_RATE = 100000000 };

bool sl_stress_check(const sl_stress_options *options, sl_error *error)
{
    if (options->rate && (options->rate < SL_STRESS_LIVE_EVENTS || options->rate > HIGHEST_RATE))
        return sl_fail_as(error, SL_ERROR_USAGE, "--rate must be from %d to %d samples a second",
                          SL_STRESS_LIVE_EVENTS, HIGHEST_RATE);
    if (options->reduced &&
        (!options->replay || options->log || options->duration_ns || options->calls))
        return sl_fail_as(
            error, SL_ERROR_USAGE,
            "a reduction needs a log to reduce, and takes no --log, --duration or --calls");
    if (!options->is_accepted)
        return sl_fail_as(error, SL_ERROR_USAGE,
                          "this test may crash or hang the machine, and lose unsaved data; on a "
                          "device that you can restart, add --yes");
    return true;
}

static bool run_logged(const sl_subject *subject, const sl_stress_options *options,
                       sl_call_source source, sl_stress_outcome *result, sl_error *error)
{
    sl_journal log;
    if (!sl_stress_open(options, &log, options->log, O_EXCL, error))
        return false;
    sl_put_log_head(&log.pending, options->rate);
    if (!options->replay)
        sl_put_format(&log.pending, "# From seed %" PRIu64 ", for %u CPUs.\n", options->seed,
                      subject->cpus);
    sl_tell_note(&options->listener, "progress", "logging each call to %s", options->log);
    if (options->calls)
        source.count = SL_MIN(source.count, options->calls);
    bool done = sl_stress_run(subject, options, source, &log, result, error);
    sl_journal_close(&log);
    return done;
}

static bool next_generated(void *generator, sl_call *call, sl_error *error)
{
    (void)error;
    sl_generate_call(generator, call);
    return true;
}

static bool next_logged(void *log, sl_call *call, sl_error *error)
{
    return sl_stress_log_next(log, call, error);
}

static bool run_from_log(const sl_subject *subject, const sl_stress_options *options,
                         sl_stress_log *log, sl_stress_outcome *result, sl_error *error)
{
    if (log->rate > options->rate)
        return sl_fail(error,
                       "%s was made with --rate %" PRIu64 "; give that again to sample as fast",
                       log->path, log->rate);
    if (log->is_torn)
        sl_tell_note(&options->listener, "progress",
                     "%s ends in half a call, which was never made and is left out", log->path);
    return options->reduced
               ? sl_stress_reduce(subject, options, log, result, error)
               : run_logged(subject, options, (sl_call_source){next_logged, log, log->count},
                            result, error);
}

bool sl_stress_subject(const sl_subject *subject, const sl_stress_options *given,
                       sl_stress_outcome *result, sl_error *error)
{
    if (!sl_stress_check(given, error))
        return false;
    sl_stress_options options = *given;
    options.rate = options.rate ? options.rate : DEFAULT_RATE;
    options.log = options.log ? options.log : "pmu-stress.log";
    if (!options.replay) {
        options.duration_ns = options.duration_ns ? options.duration_ns
                                                  : DEFAULT_SECONDS * (uint64_t)SL_NS_PER_SECOND;
        sl_generator generator = {options.seed, subject->cpus, .expected.rate = options.rate};
        return run_logged(subject, &options,
                          (sl_call_source){next_generated, &generator, UINT64_MAX}, result, error);
    }
    sl_stress_log log;
    if (!sl_stress_log_open(&log, options.replay, error))
        return false;
    bool done = run_from_log(subject, &options, &log, result, error);
    sl_stress_log_close(&log);
    return done;
}
