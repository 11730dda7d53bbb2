/* The measures in order, and what to say where one that was asked for is missing. */
#include "analysis/latency/latency.h"

#include <stdlib.h>

#define TIME_ADVICE "the settings 'ETM.Timestamps=true' and 'STM.Timestamp=true' record them"

static bool is_shown(const sl_latency *latency, const sl_gauge *gauge)
{
    return gauge->is_wanted && (gauge->measure.best || !latency->is_overview);
}

const sl_measure *sl_measure_at(const sl_latency *latency, size_t index)
{
    return index < latency->shown_count ? &latency->gauges[index]->measure : NULL;
}

const char *sl_latency_note_at(const sl_latency *latency, size_t index)
{
    return index < latency->lexicon.note_count ? latency->lexicon.notes[index] : NULL;
}

const char *sl_measure_kind_name(sl_measure_kind kind)
{
    static const char *const names[] = {
        [SL_MEASURE_PAIR] = "pair",         [SL_MEASURE_HANDLER] = "handler",
        [SL_MEASURE_DISPATCH] = "dispatch", [SL_MEASURE_PREEMPTED] = "preempted",
        [SL_MEASURE_YIELDED] = "yielded",   [SL_MEASURE_REQUEST] = "request",
        [SL_MEASURE_FUNCTION] = "function"};
    return (size_t)kind < SL_COUNT(names) ? names[kind] : "unknown";
}

static int compare_gauges(const void *left, const void *right)
{
    const sl_gauge *one = *(sl_gauge *const *)left;
    const sl_gauge *other = *(sl_gauge *const *)right;
    const sl_measure *a = &one->measure;
    const sl_measure *b = &other->measure;
    if (one->is_wanted != other->is_wanted || !one->is_wanted)
        return other->is_wanted - one->is_wanted;
    if (a->kind != b->kind)
        return a->kind < b->kind ? -1 : 1;
    if (a->time->max.low != b->time->max.low)
        return a->time->max.low > b->time->max.low ? -1 : 1;
    if (a->instructions->max.low != b->instructions->max.low)
        return a->instructions->max.low > b->instructions->max.low ? -1 : 1;
    return strcmp(a->name, b->name);
}

static bool has_kinds(const sl_latency *latency, sl_measure_kind first, sl_measure_kind last)
{
    for (size_t i = 0; i < latency->shown_count; i++)
        if (latency->gauges[i]->measure.kind >= first && latency->gauges[i]->measure.kind <= last)
            return true;
    return false;
}

static bool fail_no_task(sl_latency *latency, sl_error *error)
{
    sl_text *advice = &latency->lexicon.scratch;
    sl_suggestions nearest = {.typed = latency->options.task};
    for (size_t i = 0; i < latency->gauge_count; i++) {
        const sl_measure *measure = &latency->gauges[i]->measure;
        if (measure->name &&
            (measure->kind == SL_MEASURE_PREEMPTED || measure->kind == SL_MEASURE_YIELDED))
            sl_suggest(&nearest, measure->name);
    }
    if (!nearest.count)
        return sl_fail(error,
                       "the trace shows no task switch; where the system sets CONTEXTIDR, the "
                       "setting 'ETM.Trace Context ID=true' records them");
    sl_put_suggestions(advice, &nearest);
    return sl_fail(error, "no task '%s' was switched out%s", nearest.typed, sl_text_string(advice));
}

static bool fail_no_handler(sl_latency *latency, sl_error *error)
{
    const char *name = latency->options.handler;
    const char *extent = sl_keep_extent(&latency->lexicon);
    if (sl_wants_all(name))
        return sl_fail(error, "%s has no exception", extent);
    if (latency->handlers.count)
        return sl_fail(error, "'%s' is not entered in %s", name, extent);
    sl_functions *functions = &latency->lexicon.pass->functions;
    sl_suggestions nearest = {.typed = name};
    sl_functions_suggest(functions, &nearest);
    for (size_t i = 0; i < functions->count; i++)
        if (functions->items[i]->kind == SL_FUNCTION_EXCEPTION)
            sl_suggest(&nearest, functions->items[i]->name);
    for (size_t i = 0; i < latency->gauge_count; i++)
        if (latency->gauges[i]->measure.kind == SL_MEASURE_HANDLER)
            sl_suggest(&nearest, latency->gauges[i]->measure.name);
    sl_put_suggestions(&latency->lexicon.scratch, &nearest);
    return sl_fail(error, "%s has no exception or function '%s'%s", extent, name,
                   sl_keep_scratch(&latency->lexicon));
}

static bool check_choices(sl_latency *latency, sl_error *error)
{
    const sl_latency_options *options = &latency->options;
    bool has_functions = has_kinds(latency, SL_MEASURE_FUNCTION, SL_MEASURE_FUNCTION);
    if ((options->function || options->task ||
         (options->handler && !(latency->present & SL_POINT_EXCEPTION))) &&
        !(latency->present & SL_POINT_INSTRUCTION))
        return sl_fail(error,
                       "functions, handlers and tasks need instruction trace, and there is "
                       "none; %s",
                       sl_advice_for(&latency->lexicon, SL_SOURCE_CORE, SL_CORE_ADVICE));
    if (options->function && !has_functions && strcmp(options->function, "all") == 0)
        return sl_fail(
            error,
            "the trace does not show calls; measure between two addresses with --start and --end");
    if (options->function && !has_functions)
        return sl_fail(error, "'%s' is not entered in %s", options->function,
                       sl_keep_extent(&latency->lexicon));
    if (options->handler && !has_kinds(latency, SL_MEASURE_HANDLER, SL_MEASURE_DISPATCH) &&
        !(latency->handlers.count && has_functions))
        return fail_no_handler(latency, error);
    if (options->task && !has_kinds(latency, SL_MEASURE_PREEMPTED, SL_MEASURE_YIELDED))
        return fail_no_task(latency, error);
    if (options->requests && !has_kinds(latency, SL_MEASURE_REQUEST, SL_MEASURE_REQUEST))
        return sl_fail(error, "the trace has no request with a response; %s",
                       sl_advice_for(&latency->lexicon, SL_SOURCE_BUS, SL_REQUEST_ADVICE));
    return true;
}

static bool check_pair(sl_latency *latency, sl_error *error)
{
    const sl_measure *pair = &latency->pair->measure;
    if (!latency->pair->starts || !latency->ends)
        return sl_point_fail_absent(latency->pair->starts ? &latency->end : &latency->start,
                                    latency->present, error);
    if (pair->count && !pair->time->count && !pair->instructions->count)
        return sl_fail(error, "'%s' and '%s' have no running clock in common; " TIME_ADVICE,
                       latency->start.text, latency->end.text);
    /* Sources with no time follow one another, so their ends may all come first. */
    bool is_untimed = !latency->pair->time.unit && !pair->instructions->count;
    for (size_t i = 0; is_untimed && !pair->count && i < latency->starts.count; i++)
        is_untimed = latency->starts.items[i].duration.start.moment.timing == SL_TIME_UNKNOWN &&
                     !latency->cores[latency->starts.items[i].duration.start.source].has_ended_pair;
    return !is_untimed ||
           sl_fail(error, "'%s' and '%s' have no timestamps that compare; " TIME_ADVICE,
                   latency->start.text, latency->end.text);
}

static bool check_unit(const sl_latency *latency, sl_error *error)
{
    sl_unit unit = latency->options.unit;
    for (size_t i = 0; i < latency->shown_count; i++)
        if (latency->gauges[i]->measure.best)
            return true;
    if (unit == SL_UNIT_CYCLES)
        return sl_fail(error, "nothing here has cycle counts; the setting 'ETM.Cycle Counts=true' "
                              "records them");
    if (unit == SL_UNIT_INSTRUCTIONS)
        return sl_fail(error, "nothing here starts and ends in one core's instruction trace");
    return !unit || sl_fail(error, "nothing here lies between timestamps; " TIME_ADVICE);
}

static void note_unseen_exceptions(sl_latency *latency)
{
    sl_lexicon *lexicon = &latency->lexicon;
    if (!latency->options.handler || !latency->unseen_exceptions)
        return;
    sl_put_counted(&lexicon->scratch, latency->unseen_exceptions, "exception return");
    sl_add_note(lexicon,
                "the handlers' figures leave out %s with no traced entry, as where a filter hides "
                "the interrupted code; to time those too, give a function of the handler to "
                "'latency --function'",
                sl_keep_scratch(lexicon));
}

/* Outside an overview, each measure counts its own. */
static void note_calls_cut_short(sl_latency *latency)
{
    enum { MOST_NAMED = 8 };
    sl_text *names = &latency->lexicon.scratch;
    size_t count = 0;
    for (size_t i = 0; latency->is_overview && i < latency->gauge_count; i++) {
        const sl_gauge *gauge = latency->gauges[i];
        if (gauge->cut_short && count++ < MOST_NAMED)
            sl_put_format(names, "%s%s (%ju)", count > 1 ? ", " : "", gauge->measure.name,
                          (uintmax_t)gauge->cut_short);
    }
    if (count > MOST_NAMED)
        sl_put_format(names, " and %zu more", count - MOST_NAMED);
    if (count)
        sl_add_note(
            &latency->lexicon,
            "calls that a gap or a filter cuts short are left out, and may be the slowest: %s",
            sl_keep_scratch(&latency->lexicon));
}

static void add_notes(sl_latency *latency)
{
    sl_lexicon *lexicon = &latency->lexicon;
    bool has_time = false;
    bool has_any = false;
    sl_point_add_notes(&latency->start);
    if (latency->pair && strcmp(latency->start.text, latency->end.text) != 0)
        sl_point_add_notes(&latency->end);
    for (size_t i = 0; i < latency->shown_count; i++) {
        has_time |= latency->gauges[i]->time.unit != SL_UNIT_NONE;
        has_any |= latency->gauges[i]->measure.count != 0;
    }
    if (!latency->shown_count)
        sl_add_note(lexicon,
                    "nothing in the trace has both a start and an end. Functions and handlers need "
                    "'ETM.Enable Trace=true' and the code, markers need 'STM.Timestamp=true' and a "
                    "running clock, and for requests " SL_REQUEST_ADVICE);
    else if (has_any && !has_time)
        sl_add_note(lexicon,
                    "with no timestamps around them, durations are not in time; " TIME_ADVICE);
    if ((has_kinds(latency, SL_MEASURE_DISPATCH, SL_MEASURE_DISPATCH) ||
         has_kinds(latency, SL_MEASURE_FUNCTION, SL_MEASURE_FUNCTION)) &&
        !sl_code_has_symbols(&lexicon->pass->trace->code))
        sl_add_note(lexicon, "with no symbols, functions are named by address; " SL_SYMBOL_ADVICE);
    if (latency->marker_gauges > SL_MAX_MARKER_PAIRS && has_time)
        sl_add_note(lexicon, "only the first %d different pairs of markers are measured",
                    SL_MAX_MARKER_PAIRS);
    latency->first_blind_note = lexicon->note_count;
    note_unseen_exceptions(latency);
    note_calls_cut_short(latency);
}

void sl_latency_conclude(sl_latency *latency)
{
    sl_error *error = &latency->lexicon.pass->failure;
    if (latency->options.task)
        sl_waits_name_tasks(latency);
    for (size_t i = 0; i < latency->gauge_count; i++) {
        sl_gauge *gauge = latency->gauges[i];
        if (gauge->is_wanted)
            sl_gauge_conclude(latency, gauge);
        gauge->is_wanted = is_shown(latency, gauge);
        latency->shown_count += gauge->is_wanted;
    }
    if (latency->gauge_count)
        qsort(latency->gauges, latency->gauge_count, sizeof(sl_gauge *), compare_gauges);
    if ((latency->is_overview || check_choices(latency, error)) &&
        (!latency->pair || check_pair(latency, error)) && check_unit(latency, error))
        add_notes(latency);
}
