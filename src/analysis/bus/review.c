/* Hands each access to the parts that judge it, once the cores' trace has caught up with it. */
#include "analysis/bus/review.h"

#include "base/options.h"

#include <stdio.h>
#include <stdlib.h>

enum { DEFAULT_WINDOW = 10000 };

static void judge(sl_bus_review *review, const sl_queued *queued)
{
    const sl_touch *touch = &queued->touch;
    if (touch->type == SL_EVENT_GAP) {
        review->ports[touch->source].judged_gaps++;
        sl_races_break(review, touch);
        sl_requests_break(review, touch->source);
        return;
    }
    sl_traffic_take(review, touch, queued->depth);
    sl_requests_take(review, queued);
    if (!sl_is_transfer(touch) || !touch->bus.has_address)
        return;
    sl_rules_take(review, touch);
    sl_heat_take(review, touch);
    if (!sl_selects_transfers(review))
        sl_races_take(review, touch);
    if (review->onlooker.take)
        review->onlooker.take(review->onlooker.user, touch);
}

static bool is_due(const sl_bus_review *review, const sl_when *when)
{
    return !sl_whens_compare(when, &review->now) || when->latest < review->now.earliest ||
           review->queued - review->taken == SL_QUEUE_SIZE;
}

static void judge_queue(sl_bus_review *review, bool is_end)
{
    for (; review->taken < review->queued; review->taken++) {
        const sl_queued *next = &review->queue[review->taken % SL_QUEUE_SIZE];
        if (!is_end && !is_due(review, &next->touch.when))
            return;
        judge(review, next);
    }
}

static void enqueue(sl_bus_review *review, sl_queued queued)
{
    review->queue[review->queued++ % SL_QUEUE_SIZE] = queued;
    judge_queue(review, false);
}

static uint64_t number_field(const sl_event *event, const char *name)
{
    sl_message_field field;
    if (!sl_message_find(event->bus.message, name, &field))
        return 0;
    return field.form == SL_FORM_TEXT ? sl_hash_string(field.text) : field.number;
}

static void name_error(sl_queued *queued, const sl_event *event)
{
    sl_message_field field;
    if ((sl_message_find(event->bus.message, "error", &field) ||
         sl_message_find(event->bus.message, "status", &field)) &&
        field.text)
        snprintf(queued->error, sizeof queued->error, "%s", field.text);
}

static void take_touch(sl_bus_review *review, const sl_event *event, const sl_touch *touch)
{
    sl_port *port = &review->ports[event->source];
    sl_queued queued = {.touch = *touch};
    sl_bus_event *bus = &queued.touch.bus;
    review->has_accesses |=
        bus->kind != SL_BUS_OTHER && (event->type != SL_EVENT_MESSAGE || bus->has_address);
    sl_exchanges_take(&review->exchanges, &review->lexicon, &queued.touch);
    port->has_events = true;
    port->has_time |= touch->when.unit != SL_UNIT_NONE;
    port->has_master |= touch->master != NULL;
    port->has_cache |= bus->cache != SL_BUS_UNCACHED;
    if (bus->kind == SL_BUS_STATISTICS) {
        sl_traffic_take_statistics(review, event, touch);
        return;
    }
    if (bus->access == SL_ACCESS_WRITE && event->type != SL_EVENT_DATA && bus->has_address &&
        (!touch->master || touch->master->core >= 0) && sl_is_cacheable(review, bus->address))
        bus->cache = SL_BUS_WRITE_BACK;
    if (bus->has_latency)
        queued.target = number_field(event, "target");
    if (bus->kind == SL_BUS_REQUEST || event->type == SL_EVENT_NOC)
        queued.depth = number_field(event, "queue_depth");
    if (bus->outcome == SL_BUS_ERROR)
        name_error(&queued, event);
    enqueue(review, queued);
}

static void take_time(sl_bus_review *review, const sl_event *event)
{
    sl_when when = sl_when_of(review->lexicon.pass->trace, event);
    if (!when.has_earliest)
        return;
    review->now = when;
    judge_queue(review, false);
    sl_requests_age(review);
}

static void take_event(sl_consumer *self, const sl_tracker *core, const sl_event *event)
{
    sl_bus_review *review = (sl_bus_review *)self;
    const sl_trace *trace = core->pass->trace;
    sl_witness *witness = &review->witnesses[event->source];
    sl_touch touch;
    take_time(review, event);
    if (sl_touch_of(&review->lexicon, event, &touch)) {
        take_touch(review, event, &touch);
    } else if (event->type == SL_EVENT_STM || event->type == SL_EVENT_ITM) {
        sl_note_marker(review, event);
    } else if (review->has_bus_source && !sl_witness_take(witness, trace, event)) {
        sl_fail_memory(&core->pass->failure);
    }
    const sl_port *port = &review->ports[event->source];
    if (event->type == SL_EVENT_GAP && (port->has_events || core->track->feed.decoder->bus)) {
        sl_exchanges_break(&review->exchanges, event->source);
        review->ports[event->source].gaps++;
        enqueue(review, (sl_queued){.touch = {.when = sl_when_of(trace, event),
                                              .source = event->source,
                                              .type = SL_EVENT_GAP}});
    }
}

static void finish(sl_consumer *self)
{
    sl_bus_review *review = (sl_bus_review *)self;
    judge_queue(review, true);
    sl_views_conclude(review);
    sl_heat_conclude(review);
    sl_races_conclude(review);
    sl_requests_conclude(review);
    sl_traffic_conclude(review);
    sl_dossiers_conclude(review);
    sl_review_add_notes(review);
}

/* Following every instruction is wasted on a trace that can have no bus events. */
static bool may_be_bus(const sl_track *track)
{
    return track->feed.decoder && track->feed.decoder->protocol->has_messages;
}

/* The clock is the first bus monitor's, or for data trace the first source's. */
static bool convert_time(const sl_trace *trace, const char *name, sl_position given, uint64_t *time,
                         sl_error *error)
{
    const sl_track *track = trace->active[0];
    for (size_t i = trace->active_count; i-- > 0;)
        track = may_be_bus(trace->active[i]) ? trace->active[i] : track;
    if (given.unit > SL_UNIT_TICKS)
        return sl_fail_as(error, SL_ERROR_USAGE, "%s needs a time, and not cycles or instructions",
                          name);
    if (given.unit == SL_UNIT_NS && !track->source.clock_hz)
        return sl_fail(error,
                       "%s: the clock's frequency is not known; give --clock-hz, or %s in ticks",
                       track->capture->path, name);
    if (given.unit)
        *time =
            given.unit == SL_UNIT_TICKS ? sl_duration_of_ticks(track, given.value) : given.value;
    return true;
}

static bool begin(sl_bus_review *review, sl_pass *pass, sl_error *error)
{
    const sl_trace *trace = pass->trace;
    sl_bus_options *options = &review->options;
    sl_arena *arena = &review->lexicon.arena;
    review->window = DEFAULT_WINDOW;
    review->skew = sl_trace_is_simulated(trace) ? 0 : SL_USUAL_SKEW;
    if (!convert_time(trace, "--slow", options->slow, &review->slow, error) ||
        !convert_time(trace, "--window", options->window, &review->window, error) ||
        !convert_time(trace, "--skew", options->skew, &review->skew, error))
        return false;
    for (size_t i = 0; i < trace->track_count; i++)
        review->has_bus_source |= may_be_bus(&trace->tracks[i]);
    if (!sl_lexicon_begin(&review->lexicon, pass, options->maps, options->map_count, error) ||
        !sl_rules_begin(review, error))
        return false;
    review->witnesses = sl_arena_array(arena, trace->track_count, sizeof(sl_witness), error);
    review->ports = sl_arena_array(arena, trace->track_count, sizeof(sl_port), error);
    review->queue = sl_arena_array(arena, SL_QUEUE_SIZE, sizeof(sl_queued), error);
    if (!review->witnesses || !review->ports || !review->queue)
        return false;
    review->source_count = trace->track_count;
    review->consumer = (sl_consumer){.event = take_event, .finish = finish};
    sl_pass_add(pass, &review->consumer);
    return true;
}

static bool run(sl_bus_review *review, sl_error *error)
{
    return sl_pass_run(&review->own_pass, error) &&
           (review->has_accesses ||
            sl_fail(error, "%s: the trace has no bus events and no data trace; %s",
                    review->own_pass.trace->captures[0].path,
                    sl_advice_for(&review->lexicon, SL_SOURCE_BUS, SL_BUS_ADVICE)));
}

/* With a trace in place of a pass, it also runs. */
static sl_bus_review *create(sl_pass *pass, sl_trace *trace, const sl_bus_options *options,
                             sl_error *error)
{
    sl_bus_review *review = calloc(1, sizeof *review);
    if (!review) {
        sl_fail_memory(error);
        return NULL;
    }
    pass = pass ? pass : &review->own_pass;
    if (SL_COPY_OPTIONS(&review->options, options, error) &&
        (!trace || sl_pass_begin(pass, trace, error)) && begin(review, pass, error) &&
        (!trace || run(review, error)))
        return review;
    sl_bus_review_free(review);
    return NULL;
}

sl_bus_review *sl_bus_review_begin(sl_pass *pass, const sl_bus_options *options, sl_error *error)
{
    return create(pass, NULL, options, error);
}

sl_bus_review *sl_bus_review_make(sl_trace *trace, const sl_bus_options *options, sl_error *error)
{
    return create(NULL, trace, options, error);
}

void sl_bus_review_free(sl_bus_review *review)
{
    if (!review)
        return;
    for (size_t i = 0; i < review->source_count; i++)
        sl_witness_free(&review->witnesses[i]);
    sl_heat_free(review->heat);
    sl_requests_free(review->requests);
    sl_index_free(&review->dossier_places);
    sl_index_free(&review->meter_places);
    sl_index_free(&review->exchanges.places);
    sl_lexicon_free(&review->lexicon);
    sl_pass_free(&review->own_pass);
    free(review);
}

const sl_bus_finding *sl_bus_finding_at(const sl_bus_review *review, size_t index)
{
    return index < review->finding_count ? &review->dossiers[index]->finding : NULL;
}

const sl_traffic *sl_traffic_at(const sl_bus_review *review, size_t index)
{
    return index < review->traffic_count ? &review->traffic[index] : NULL;
}

const char *sl_bus_note_at(const sl_bus_review *review, size_t index)
{
    return index < review->lexicon.note_count ? review->lexicon.notes[index] : NULL;
}
