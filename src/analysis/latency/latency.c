/* Hands what the pass sees to the parts that measure it. */
#include "analysis/latency/latency.h"

#include "analysis/stack/tracker.h"
#include "base/options.h"

#include <stdlib.h>

static bool measures_calls(const sl_latency *latency)
{
    return latency->options.function || latency->options.handler;
}

/* A gap stands where it began, and can hide all up to the source's next event. */
static void note_gaps(sl_latency *latency, const sl_event *event)
{
    sl_core_watch *watch = &latency->cores[event->source];
    unsigned points = sl_points_like(event);
    watch->points |= points;
    latency->present |= points;
    if (watch->is_in_gap && points) {
        watch->is_in_gap = false;
        sl_pairs_break(latency, event->source);
    }
}

static void take_break(sl_consumer *self, const sl_tracker *core, const sl_event *cause)
{
    sl_latency *latency = (sl_latency *)self;
    sl_core_watch *watch = &latency->cores[core->source];
    watch->last_break = ++latency->breaks;
    watch->is_in_gap = cause->type == SL_EVENT_GAP;
    watch->was_filtered = watch->is_in_gap && cause->gap.cause == SL_GAP_TRACE_OFF;
    latency->has_last_marker &= !(watch->points & SL_POINT_MARKER);
    sl_exchanges_break(&latency->exchanges, core->source);
    sl_pairs_break(latency, core->source);
}

static void take_pair_event(sl_latency *latency, const sl_tracker *core, const sl_event *event)
{
    bool is_start = sl_point_is_event(&latency->start, event);
    bool is_end = sl_point_is_event(&latency->end, event);
    if (!is_start && !is_end)
        return;
    sl_duration at = {.start = sl_instant_of(latency, core, event)};
    if (event->type == SL_EVENT_EXCEPTION)
        at.pc = (sl_pc){event->exception.return_address, event->view,
                        event->exception.has_return_address};
    if (event->type == SL_EVENT_INSTRUCTION)
        at.pc = (sl_pc){event->instruction.address, event->view, true};
    latency->event = event;
    sl_pairs_take(latency, &at, event->type == SL_EVENT_STM ? event->stm.master : 0, is_start,
                  is_end);
    latency->event = NULL;
}

/* An exception from code that a filter leaves out has no packet, and only its return shows it. */
static void note_unseen_exception(sl_latency *latency, const sl_tracker *core,
                                  const sl_event *event)
{
    sl_core_watch *watch = &latency->cores[core->source];
    bool returns = event->type == SL_EVENT_EXCEPTION_RETURN ||
                   (event->type == SL_EVENT_RANGE && event->range.taken &&
                    event->range.branch == SL_BRANCH_EXCEPTION_RETURN);
    if (returns && watch->was_filtered && core->stack && !sl_handler_base(core->stack)) {
        latency->unseen_exceptions++;
        watch->was_filtered = false;
    }
}

static void take_event(sl_consumer *self, const sl_tracker *core, const sl_event *event)
{
    sl_latency *latency = (sl_latency *)self;
    sl_core_watch *watch = &latency->cores[core->source];
    note_gaps(latency, event);
    note_unseen_exception(latency, core, event);
    sl_origin_take(latency, event);
    if (event->type == SL_EVENT_RANGE)
        return;
    watch->exceptions += event->type == SL_EVENT_EXCEPTION;
    if (event->type == SL_EVENT_CYCLES)
        watch->cycle_step = (uint32_t)SL_MIN(event->cycles.count, UINT32_MAX);
    sl_marker marker;
    if (latency->pair)
        take_pair_event(latency, core, event);
    if (latency->pair && sl_marker_of(core->pass->trace, event, &marker) && !marker.is_variable) {
        latency->last_marker = marker;
        latency->has_last_marker = true;
    }
    if (latency->is_overview)
        sl_pairs_take_marker(latency, core, event);
    if (latency->options.handler && event->type == SL_EVENT_DWT)
        sl_dwt_take_exception(latency, core, event);
    if (latency->options.requests && sl_is_bus_event(event))
        sl_waits_take_response(latency, core, event);
}

/* Where the piece holds the point's instruction, gives the moment just before that. */
static bool find_in_piece(const sl_latency *latency, const sl_tracker *core, const sl_point *point,
                          sl_event piece, sl_duration *at)
{
    if (!sl_point_cuts_range(point, &piece))
        return false;
    sl_moment moment = core->now;
    moment.instructions += piece.range.count;
    moment.cycles_are_exact &= !piece.range.count;
    *at = (sl_duration){.start = sl_instant_at(latency, core, &moment),
                        .pc = {piece.range.end, piece.view, true}};
    return true;
}

static void take_pair_piece(sl_latency *latency, const sl_tracker *core, const sl_event *piece)
{
    sl_duration start;
    sl_duration end;
    bool is_start = find_in_piece(latency, core, &latency->start, *piece, &start);
    bool is_end = find_in_piece(latency, core, &latency->end, *piece, &end);
    bool starts_first = is_start && is_end && start.pc.address < end.pc.address;
    sl_pairs_take(latency, &start, 0, starts_first, false);
    sl_pairs_take(latency, &end, 0, false, is_end);
    sl_pairs_take(latency, &start, 0, is_start && !starts_first, false);
}

static void take_piece(sl_consumer *self, const sl_tracker *core, const sl_event *piece)
{
    sl_latency *latency = (sl_latency *)self;
    latency->cores[core->source].last_branch = piece->range.taken ? piece->range.branch : 0;
    if (measures_calls(latency))
        sl_calls_run(latency, core, piece);
    if ((latency->start.kinds | latency->end.kinds) & SL_POINT_INSTRUCTION)
        take_pair_piece(latency, core, piece);
}

static void take_entry(sl_consumer *self, const sl_tracker *core, sl_frame *frame)
{
    sl_latency *latency = (sl_latency *)self;
    if (measures_calls(latency))
        sl_calls_enter(latency, core, frame);
    bool is_start = sl_point_is_entry(&latency->start, frame);
    bool is_end = sl_point_is_entry(&latency->end, frame);
    if (is_start || is_end)
        sl_pairs_take(latency,
                      &(sl_duration){.start = sl_instant_at(latency, core, &frame->entered),
                                     .pc = {core->address, frame->view, true}},
                      0, is_start, is_end);
}

static void take_exit(sl_consumer *self, const sl_tracker *core, const sl_stack *stack,
                      sl_exit exit)
{
    sl_latency *latency = (sl_latency *)self;
    if (measures_calls(latency))
        sl_calls_leave(latency, core, stack, exit);
    bool is_start = sl_point_is_return(&latency->start, sl_stack_top(stack), exit);
    bool is_end = sl_point_is_return(&latency->end, sl_stack_top(stack), exit);
    if (is_start || is_end)
        sl_pairs_take(latency, &(sl_duration){.start = sl_instant_at(latency, core, &core->now)}, 0,
                      is_start, is_end);
}

static void take_switch(sl_consumer *self, const sl_tracker *core, const sl_stack *from)
{
    sl_latency *latency = (sl_latency *)self;
    if (latency->options.task)
        sl_waits_switch(latency, core, from);
}

static void finish(sl_consumer *self)
{
    sl_latency_conclude((sl_latency *)self);
}

static bool begin_pair(sl_latency *latency, sl_error *error)
{
    const sl_latency_options *options = &latency->options;
    if (!options->start || !options->end)
        return options->start == options->end ||
               sl_fail_as(error, SL_ERROR_USAGE, "a pair needs both --start and --end");
    if (!sl_point_parse(&latency->start, &latency->lexicon, options->start, error) ||
        !sl_point_parse(&latency->end, &latency->lexicon, options->end, error))
        return false;
    latency->pair = sl_gauge_of(latency, SL_MEASURE_PAIR, 0, 0);
    if (!latency->pair)
        return sl_fail_memory(error);
    sl_put_format(&latency->lexicon.scratch, "%s to %s", options->start, options->end);
    latency->pair->measure.name = sl_keep_scratch(&latency->lexicon);
    latency->pair->is_wanted = true;
    return true;
}

static bool begin(sl_latency *latency, sl_pass *pass, sl_error *error)
{
    sl_latency_options *options = &latency->options;
    sl_error no_such_function;
    if (options->unit > SL_UNIT_INSTRUCTIONS)
        return sl_fail_as(error, SL_ERROR_USAGE, "version %s has no such unit", sl_version());
    latency->is_overview = !options->function && !options->handler && !options->task &&
                           !options->requests && !options->start && !options->end;
    if (latency->is_overview) {
        options->function = options->handler = options->task = "all";
        options->requests = true;
    }
    if (!sl_lexicon_begin(&latency->lexicon, pass, options->maps, options->map_count, error) ||
        !begin_pair(latency, error) ||
        (options->function && !sl_wants_all(options->function) &&
         !sl_functions_named(&pass->functions, options->function, &latency->functions, error)))
        return false;
    if (options->handler && !sl_wants_all(options->handler))
        sl_functions_named(&pass->functions, options->handler, &latency->handlers,
                           &no_such_function);
    latency->cores = sl_arena_array(&latency->lexicon.arena, pass->trace->track_count,
                                    sizeof *latency->cores, error);
    latency->source_count = pass->trace->track_count;
    latency->consumer = (sl_consumer){.event = take_event,
                                      .ran = take_piece,
                                      .enter = take_entry,
                                      .leave = take_exit,
                                      .switched = take_switch,
                                      .broken = take_break,
                                      .finish = finish};
    if (latency->cores)
        sl_pass_add(pass, &latency->consumer);
    return latency->cores;
}

/* With a trace in place of a pass, it also runs. */
static sl_latency *create(sl_pass *pass, sl_trace *trace, const sl_latency_options *options,
                          sl_error *error)
{
    sl_latency *latency = calloc(1, sizeof *latency);
    if (!latency) {
        sl_fail_memory(error);
        return NULL;
    }
    pass = pass ? pass : &latency->own_pass;
    if (SL_COPY_OPTIONS(&latency->options, options, error) &&
        (!trace || sl_pass_begin(pass, trace, error)) && begin(latency, pass, error) &&
        (!trace || sl_pass_run(pass, error)))
        return latency;
    sl_latency_free(latency);
    return NULL;
}

sl_latency *sl_latency_begin(sl_pass *pass, const sl_latency_options *options, sl_error *error)
{
    return create(pass, NULL, options, error);
}

sl_latency *sl_latency_make(sl_trace *trace, const sl_latency_options *options, sl_error *error)
{
    return create(NULL, trace, options, error);
}

void sl_latency_free(sl_latency *latency)
{
    if (!latency)
        return;
    for (size_t i = 0; i < latency->gauge_count; i++)
        sl_gauge_free(latency->gauges[i]);
    for (size_t i = 0; latency->cores && i < latency->source_count; i++)
        sl_witness_free(&latency->cores[i].witness);
    sl_calls_free(latency);
    sl_index_free(&latency->exchanges.places);
    sl_index_free(&latency->dwt_exceptions.places);
    sl_index_free(&latency->gauge_places);
    sl_index_free(&latency->waiting_tasks.places);
    sl_index_free(&latency->starts.places);
    sl_index_free(&latency->last_markers.places);
    sl_lexicon_free(&latency->lexicon);
    sl_pass_free(&latency->own_pass);
    free(latency);
}
