/* Bandwidth, latency and queue depth over time, by port and by master. */
#include "analysis/bus/review.h"

#include <stdlib.h>

enum { MAX_MASTER_METERS = 256, BUSIEST_PERIODS = 3 };

typedef struct sl_meter {
    sl_series series;
    sl_load total;
    size_t busiest[BUSIEST_PERIODS];
    const sl_master *master; /* or NULL */
    const char *port;
    uint16_t source;
    uint8_t type;
} meter;

static meter *new_meter(sl_bus_review *review, const sl_touch *touch, const sl_master *master)
{
    meter *made = SL_NEW(&review->lexicon, meter, 1);
    if (made) {
        made->port = master && !sl_is_part_of_view(touch)
                         ? review->lexicon.pass->trace->tracks[touch->source].source.name
                         : NULL;
        made->source = touch->source;
        made->type = touch->type;
        made->master = master;
    }
    return made;
}

static meter *meter_of_master(sl_bus_review *review, const sl_touch *touch)
{
    sl_lexicon *lexicon = &review->lexicon;
    uint32_t place = sl_index_find(&review->meter_places, touch->master->index, sl_view_of(touch));
    if (place != SL_NOT_INDEXED)
        return review->meters[place];
    meter *made =
        review->meter_count < MAX_MASTER_METERS ? new_meter(review, touch, touch->master) : NULL;
    meter **slot = made ? SL_GROW(lexicon, meter *, review->meters, review->meter_count) : NULL;
    if (!slot)
        return NULL;
    sl_index_set(&review->meter_places, touch->master->index, sl_view_of(touch),
                 review->meter_count - 1, &lexicon->pass->failure);
    return *slot = made;
}

/* The series share the first clock that is met. */
static bool fits_frame(sl_bus_review *review, const sl_when *when)
{
    if (!review->frame_clock.unit)
        review->frame_clock = *when;
    if (!sl_whens_compare(when, &review->frame_clock))
        return false;
    sl_series_add(&review->frame, sl_time_of(when), &(sl_load){0});
    return true;
}

static void add(meter *to, const sl_when *when, bool is_timed, const sl_load *load)
{
    if (to)
        sl_load_add(&to->total, load);
    if (to && is_timed)
        sl_series_add(&to->series, sl_time_of(when), load);
}

static void note_worst(sl_bus_review *review, const sl_touch *touch, uint64_t latency)
{
    sl_port *port = &review->ports[touch->source];
    if (!port->congestion)
        port->congestion =
            sl_dossier_of(review, SL_BUS_FINDING_CONGESTION, touch->source, 0, touch);
    if (port->congestion)
        sl_blame_worst(review, port->congestion, touch, latency);
}

void sl_traffic_take(sl_bus_review *review, const sl_touch *touch, uint64_t depth)
{
    sl_port *port = &review->ports[touch->source];
    bool is_transfer = sl_is_transfer(touch);
    bool has_latency =
        touch->bus.has_latency && !touch->bus.has_more && touch->bus.outcome == SL_BUS_OK;
    if (!is_transfer && !has_latency)
        return;
    uint64_t latency = has_latency ? touch->bus.latency : 0;
    sl_load load = {is_transfer, is_transfer ? touch->bus.size : 0, latency, has_latency, latency,
                    depth};
    bool is_timed = fits_frame(review, &touch->when);
    if (!port->packets)
        port->packets = new_meter(review, touch, NULL);
    add(port->packets, &touch->when, is_timed, &load);
    if (touch->master)
        add(meter_of_master(review, touch), &touch->when, is_timed, &load);
    if (has_latency)
        note_worst(review, touch, latency);
}

static uint64_t count_field(const sl_event *event, const char *name)
{
    sl_message_field field;
    return sl_message_find(event->bus.message, name, &field) ? field.number : 0;
}

void sl_traffic_take_statistics(sl_bus_review *review, const sl_event *event, const sl_touch *touch)
{
    const sl_trace *trace = review->lexicon.pass->trace;
    sl_port *port = &review->ports[event->source];
    uint64_t mean = sl_duration_field(trace, event, "mean_latency");
    sl_load load = {.accesses = count_field(event, "packets"),
                    .bytes = count_field(event, "bytes"),
                    .max_latency = SL_MAX(mean, sl_duration_field(trace, event, "max_latency")),
                    .max_depth = count_field(event, "queue_depth")};
    load.latency_count = mean ? SL_MAX(load.accesses, 1) : 0;
    load.latency_sum = load.latency_count * mean;
    if (!port->statistics && !(port->statistics = new_meter(review, touch, NULL)))
        return;
    sl_load_add(&port->statistics->total, &load);
    if (!port->packets)
        note_worst(review, touch, load.max_latency);
    if (!fits_frame(review, &touch->when))
        return;
    uint64_t end = sl_time_of(&touch->when);
    uint64_t start = sl_minus(end, sl_minus(sl_duration_field(trace, event, "period"), 1));
    sl_series_add(&review->frame, start, &(sl_load){0});
    sl_series_spread(&port->statistics->series, (sl_interval){start, end}, &load);
}

static uint64_t volume_of(const sl_traffic *traffic, size_t period)
{
    return traffic->total.bytes ? traffic->periods[period].bytes
                                : traffic->periods[period].accesses;
}

static void find_busiest(sl_traffic *traffic, size_t busiest[BUSIEST_PERIODS])
{
    traffic->busiest = busiest;
    for (size_t period = 0; period < traffic->period_count; period++) {
        size_t at = traffic->busiest_count;
        while (at && volume_of(traffic, busiest[at - 1]) < volume_of(traffic, period))
            at--;
        if (at == BUSIEST_PERIODS || !volume_of(traffic, period))
            continue;
        traffic->busiest_count = SL_MIN(traffic->busiest_count + 1, BUSIEST_PERIODS);
        memmove(&busiest[at + 1], &busiest[at], (traffic->busiest_count - 1 - at) * sizeof(size_t));
        busiest[at] = period;
    }
}

static sl_traffic describe(const sl_bus_review *review, meter *from, const char *name)
{
    sl_traffic traffic = {.name = name,
                          .bus = sl_event_type_name(from->type),
                          .port = from->port,
                          .is_master = from->master,
                          .total = from->total};
    if (!from->series.count || sl_has_stopped_clock(review, from->source))
        return traffic;
    sl_series_align(&from->series, &review->frame);
    traffic.unit = review->frame_clock.unit;
    traffic.start = sl_period_start(&review->frame, 0);
    traffic.period = UINT64_C(1) << review->frame.shift;
    traffic.periods = from->series.periods;
    traffic.period_count = from->series.count;
    find_busiest(&traffic, from->busiest);
    return traffic;
}

static int compare_meters(const void *left, const void *right)
{
    const meter *a = *(meter *const *)left;
    const meter *b = *(meter *const *)right;
    if (a->type != b->type)
        return a->type - b->type;
    return a->port && a->source != b->source ? a->source - b->source
                                             : strcmp(a->master->name, b->master->name);
}

/* Statistics count what a port's packets may have lost or filtered out. */
void sl_traffic_conclude(sl_bus_review *review)
{
    const sl_trace *trace = review->lexicon.pass->trace;
    sl_traffic *all =
        SL_NEW(&review->lexicon, sl_traffic, review->source_count + review->meter_count);
    if (!all)
        return;
    review->traffic = all;
    for (size_t i = 0; i < review->source_count; i++) {
        sl_port *port = &review->ports[i];
        if (!port->packets && !port->statistics)
            continue;
        port->traffic = &all[review->traffic_count++];
        *port->traffic = describe(review, port->statistics ? port->statistics : port->packets,
                                  trace->tracks[i].source.name);
        port->traffic->gaps = port->gaps;
    }
    if (review->meter_count)
        qsort(review->meters, review->meter_count, sizeof(meter *), compare_meters);
    for (size_t i = 0; i < review->meter_count; i++)
        all[review->traffic_count++] =
            describe(review, review->meters[i], review->meters[i]->master->name);
    for (size_t i = 0; i < review->source_count; i++)
        if (review->ports[i].congestion && review->ports[i].traffic)
            sl_find_congestion(review, review->ports[i].congestion, review->ports[i].traffic);
}
