/* Following the trace up to the point. */
#include "analysis/history/history.h"

#include "base/ending.h"
#include "base/options.h"
#include "event/dwt.h"

#include <inttypes.h>
#include <stdlib.h>
#include <strings.h>

enum { DEFAULT_COUNT = 30, MAX_COUNT = 1000000 };

static void add_event(sl_history *history, const sl_event *event)
{
    if (!sl_recent_add(&history->recent, history->pass.trace, event))
        sl_fail_memory(&history->pass.failure);
}

static void copy_stacks(sl_history *history)
{
    for (size_t i = 0; i < history->lane_count; i++)
        sl_lane_copy_stack(history, history->lanes[i]);
}

static bool is_wanted_occurrence(sl_history *history)
{
    history->last_occurrence = ++history->occurrences;
    return history->occurrences == history->options.nth;
}

static void stop(sl_history *history, const sl_tracker *core, sl_when when, sl_pc pc)
{
    history->is_found = true;
    history->source = core->source;
    history->when = when;
    history->pc = pc;
    sl_lane *lane = core->stack ? sl_lane_of_core(history, core->source) : NULL;
    if (lane)
        lane->is_core = true;
    copy_stacks(history);
}

static void stop_at_event(sl_history *history, const sl_tracker *core, const sl_event *event)
{
    sl_pc pc = {0};
    if (event->type == SL_EVENT_EXCEPTION) {
        pc = (sl_pc){event->exception.return_address, event->view,
                     event->exception.has_return_address};
        sl_put_format(&history->lexicon.scratch, "exception %s", event->exception.name);
        history->label = sl_keep_scratch(&history->lexicon);
    } else if (event->type == SL_EVENT_DWT) {
        sl_put(&history->lexicon.scratch, "exception ");
        sl_put_dwt_exception_name(&history->lexicon.scratch, &event->dwt);
        history->label = sl_keep_scratch(&history->lexicon);
    }
    if (history->skips_halts && !sl_is_fault_name(history->label + strlen("exception ")))
        sl_add_note(&history->lexicon,
                    "this is the first exception of any kind; for a crash, give --before fault");
    stop(history, core, sl_when_of(history->pass.trace, event), pc);
}

static bool is_halt(const sl_event *event)
{
    return event->type == SL_EVENT_EXCEPTION && strcmp(event->exception.name, "Debug halt") == 0;
}

/* The timeline puts a point at the earliest that it can have been, so markers and accesses that
 * follow it there may yet have come first. */
static void take_late_event(sl_history *history, const sl_tracker *core, const sl_event *event)
{
    sl_when when = sl_when_of(history->pass.trace, event);
    if (!sl_whens_compare(&when, &history->when) || !history->when.has_latest ||
        when.earliest >= history->when.latest)
        history->pass.is_done = true;
    else if (!core->stack && event->type != SL_EVENT_INSTRUCTION &&
             event->source != history->source)
        sl_lanes_add_step(history, core, event);
}

static void take_event(sl_consumer *self, const sl_tracker *core, const sl_event *event)
{
    sl_history *history = (sl_history *)self;
    history->is_in_range = false;
    history->present |= sl_points_like(event);
    if (history->is_found)
        take_late_event(history, core, event);
    if (history->is_found || event->type == SL_EVENT_RANGE)
        return;
    bool is_point = sl_point_is_event(&history->point, event);
    if (is_point && history->skips_halts && is_halt(event)) {
        history->occurrences++;
        history->options.nth += !history->only_counts;
    } else if (is_point && is_wanted_occurrence(history)) {
        stop_at_event(history, core, event);
        return;
    }
    add_event(history, event);
    sl_lanes_add_step(history, core, event);
}

/* Puts the pieces of a range together again, as far as they come before the point. */
static void add_piece(sl_history *history, const sl_tracker *core, const sl_event *piece)
{
    if (history->is_in_range) {
        sl_range *whole = &sl_recent_newest(&history->recent)->range;
        sl_range joined = piece->range;
        joined.start = whole->start;
        joined.count += whole->count;
        *whole = joined;
    } else {
        add_event(history, piece);
    }
    history->is_in_range = true;
    sl_spins_take(&history->spins, &history->lexicon, core, piece);
    sl_lanes_add_step(history, core, piece);
}

static void take_piece(sl_consumer *self, const sl_tracker *core, const sl_event *piece)
{
    sl_history *history = (sl_history *)self;
    if (history->is_found)
        return;
    sl_event before = *piece;
    if (!sl_point_cuts_range(&history->point, &before) || !is_wanted_occurrence(history)) {
        add_piece(history, core, piece);
        return;
    }
    if (before.range.count)
        add_piece(history, core, &before);
    stop(history, core, sl_when_of(history->pass.trace, piece),
         (sl_pc){before.range.end, piece->view, true});
}

static void take_entry(sl_consumer *self, const sl_tracker *core, sl_frame *frame)
{
    sl_history *history = (sl_history *)self;
    if (!history->is_found && sl_point_is_entry(&history->point, frame) &&
        is_wanted_occurrence(history))
        stop(history, core, sl_when_of_moment(core->track, &frame->entered),
             (sl_pc){core->address, frame->view, true});
}

static void take_exit(sl_consumer *self, const sl_tracker *core, const sl_stack *stack,
                      sl_exit exit)
{
    sl_history *history = (sl_history *)self;
    if (history->is_found)
        return;
    if (history->pass.is_finishing && !history->point.kinds) {
        history->is_found = true;
        copy_stacks(history);
    } else if (sl_point_is_return(&history->point, sl_stack_top(stack), exit) &&
               is_wanted_occurrence(history)) {
        stop(history, core, sl_when_of_moment(core->track, &core->now), (sl_pc){0});
    }
}

/* The timeline lists such sources one after another, so these came after the point by chance. */
static void note_unrelated_sources(sl_history *history)
{
    const sl_trace *trace = history->pass.trace;
    sl_text *names = &history->lexicon.scratch;
    for (size_t i = 0; i < trace->track_count; i++) {
        const sl_track *track = &trace->tracks[i];
        const sl_tally *tally = &track->feed.sink.tally;
        bool is_related =
            history->when.unit && tally->stamps.count && track->domain == history->when.clock;
        if (is_related || i == history->source || !(tally->instructions || tally->records) ||
            history->has_shown[i])
            continue;
        sl_put(names, names->size ? ", " : "");
        sl_put_core_name(names, track);
    }
    if (names->size)
        sl_add_note(&history->lexicon,
                    "not shown, since no timestamps relate them to the point: %s",
                    sl_keep_scratch(&history->lexicon));
}

static void note_end(sl_history *history)
{
    const sl_saved_setting *filter = sl_trace_filter(history->pass.trace);
    const sl_recording *recording = &history->pass.trace->captures[0].recording;
    if (recording->end_text && sl_is_failed_run(sl_end_named(recording->end)))
        sl_add_note(&history->lexicon, "the run ended when %s", recording->end_text);
    if (!filter)
        return;
    sl_put_setting(&history->lexicon.scratch, filter);
    sl_add_note(&history->lexicon,
                "%s filters the trace, so a core may have run on after its last step",
                sl_keep_scratch(&history->lexicon));
}

static void note_copies_of_trigger(sl_history *history)
{
    const sl_trace *trace = history->pass.trace;
    size_t cores = 0;
    for (size_t i = 0; i < trace->active_count; i++)
        cores += sl_track_tally(trace->active[i])->instructions != 0;
    if (history->point.kinds == SL_POINT_TRIGGER && cores > 1)
        sl_add_note(
            &history->lexicon,
            "each core that hears a trigger marks it, and each mark is an occurrence, so the "
            "core that raised it may stop short of its cause here; --source shows one core up to "
            "its own mark");
}

static void finish(sl_consumer *self)
{
    sl_history *history = (sl_history *)self;
    uint64_t found = history->occurrences;
    const sl_lexicon *lexicon = &history->lexicon;
    if (history->only_counts)
        return;
    sl_point_add_notes(&history->point);
    if (history->point.kinds && !found)
        sl_point_fail_absent(&history->point, history->present, &history->pass.failure);
    else if (history->skips_halts && !history->is_found)
        sl_fail(
            &history->pass.failure,
            "the only exceptions in the trace are a debugger's halts; for the first, add --nth 1");
    else if (history->point.kinds && !history->is_found)
        sl_fail(&history->pass.failure,
                "'%s' occurs %" PRIu64 " time%s in %s, so there is no occurrence %" PRIu64 "%s%s",
                history->point.text, found, sl_plural(found), sl_keep_extent(&history->lexicon),
                history->options.nth, lexicon->note_count ? "; " : "",
                lexicon->note_count ? lexicon->notes[0] : "");
    if (history->pass.failure.kind)
        return;
    if (history->point.kinds)
        note_unrelated_sources(history);
    else
        note_end(history);
    note_copies_of_trigger(history);
    sl_lanes_sort(history);
    for (size_t i = 0; i < history->lane_count && history->lanes[i]->is_core; i++)
        sl_lane_conclude(history, history->lanes[i]);
    const sl_trace *trace = history->pass.trace;
    if (history->lane_count && history->lanes[0]->is_core && !trace->captures[0].is_listing &&
        !sl_code_has_symbols(&trace->code))
        sl_add_note(&history->lexicon,
                    "with no symbols, code is named by address; " SL_SYMBOL_ADVICE);
    history->events = sl_recent_list(&history->recent, &history->lexicon,
                                     history->options.instructions, &history->event_count);
}

static bool begin(sl_history *history, sl_error *error)
{
    /* Without code, a listing's own lines say more than ranges made of them. */
    history->pass.trace->wants_ranges = history->pass.trace->code.region_count;
    sl_history_options *options = &history->options;
    bool is_end = !options->before || strcasecmp(options->before, "end") == 0;
    bool is_any = !options->nth || history->only_counts;
    options->count = options->count ? options->count : DEFAULT_COUNT;
    options->nth = options->nth ? options->nth : 1;
    if (options->count > MAX_COUNT)
        return sl_fail_as(error, SL_ERROR_USAGE,
                          "a history has at most 1,000,000 events; decode lists any number");
    if (is_end && options->nth > 1)
        return sl_fail_as(error, SL_ERROR_USAGE, "a trace has one end; --nth goes with --before");
    if (!sl_lexicon_begin(&history->lexicon, &history->pass, options->maps, options->map_count,
                          error) ||
        (!is_end && !sl_point_parse(&history->point, &history->lexicon, options->before, error)))
        return false;
    if (history->point.line)
        history->point.line->doubts = history->counted_doubts;
    history->has_shown = sl_arena_array(&history->lexicon.arena, history->pass.trace->track_count,
                                        sizeof(bool), error);
    if (!history->has_shown)
        return false;
    history->skips_halts =
        is_any && history->point.kinds == SL_POINT_EXCEPTION && !history->point.name;
    history->label = is_end ? "the end" : history->point.text;
    history->consumer = (sl_consumer){.event = take_event,
                                      .ran = take_piece,
                                      .enter = take_entry,
                                      .leave = take_exit,
                                      .finish = finish};
    sl_pass_add(&history->pass, &history->consumer);
    return sl_recent_init(&history->recent, options->count) || sl_fail_memory(error);
}

static bool run(sl_history *history, sl_trace *trace, sl_error *error)
{
    return sl_pass_begin(&history->pass, trace, error) && begin(history, error) &&
           sl_pass_run(&history->pass, error);
}

/* Puts the number of the last occurrence in the options; or 0, and the real pass will say why. */
static bool count_occurrences(void *user, sl_error *error)
{
    sl_history *history = user;
    sl_history *counter = calloc(1, sizeof *counter);
    if (!counter)
        return sl_fail_memory(error);
    counter->options = history->options;
    counter->only_counts = true;
    bool done = run(counter, history->pass.trace, error);
    history->options.nth = counter->last_occurrence;
    if (counter->point.line)
        history->counted_doubts = counter->point.line->doubts;
    sl_history_free(counter);
    return done;
}

sl_history *sl_history_make(sl_trace *trace, const sl_history_options *options, sl_error *error)
{
    sl_history *history = calloc(1, sizeof *history);
    if (!history) {
        sl_fail_memory(error);
        return NULL;
    }
    history->pass.trace = trace;
    if (SL_COPY_OPTIONS(&history->options, options, error) &&
        (history->options.nth != SL_LAST_OCCURRENCE ||
         sl_trace_rehearse(trace, count_occurrences, history, error)) &&
        run(history, trace, error))
        return history;
    sl_history_free(history);
    return NULL;
}

void sl_history_free(sl_history *history)
{
    if (!history)
        return;
    for (size_t i = 0; i < history->lane_count; i++) {
        sl_fold_free(&history->lanes[i]->fold);
        free(history->lanes[i]->frames);
    }
    sl_index_free(&history->lane_places);
    sl_index_free(&history->spins.places);
    sl_recent_free(&history->recent);
    sl_lexicon_free(&history->lexicon);
    sl_pass_free(&history->pass);
    free(history);
}

const sl_event *sl_history_events_of(const sl_history *history, size_t *count)
{
    *count = history->event_count;
    return history->events;
}

const char *sl_history_note_at(const sl_history *history, size_t index)
{
    return index < history->lexicon.note_count ? history->lexicon.notes[index] : NULL;
}

const sl_core_history *sl_history_core_at(const sl_history *history, size_t index)
{
    bool is_core = index < history->lane_count && history->lanes[index]->is_core;
    return is_core ? &history->lanes[index]->core : NULL;
}
