/* Trace lost: in the buffer, or to an overflow on the way there. */
#include "base/ending.h"
#include "doctor/case.h"

#include <inttypes.h>

enum { STS_FULL = 1 << 0, MODE_CIRCULAR = 0, PRIORITY_BITS = 3 };

static uint64_t overflows_of(const sl_case_source *source)
{
    return source->tally->gaps[SL_GAP_OVERFLOW].count;
}

static const sl_case_source *busiest_but(const sl_examination *c, const sl_case_source *except)
{
    const sl_case_source *busiest = NULL;
    SL_EACH_SOURCE(c, source)
        if (source != except && sl_has_events(source) &&
            (!busiest || source->bytes > busiest->bytes))
            busiest = source;
    return busiest;
}

static void check_live_buffer(const sl_examination *c, const sl_component *sink)
{
    int64_t status = sl_case_register(c, sink, "STS");
    int64_t mode = sl_case_register(c, sink, "MODE");
    if (status < 0 || !(status & STS_FULL) || sl_is_fifo(c, sink) ||
        sl_enable_switch(c, sink).position != SL_SWITCH_ON)
        return;
    sl_add_evidence(c->diagnosis,
                    mode > MODE_CIRCULAR ? SL_CAUSE_BUFFER_FULL : SL_CAUSE_BUFFER_OVERWRITTEN, NULL,
                    "%s's STS, 0x%08" PRIx64 ", says Full", sink->name, status);
}

static void check_syncs(const sl_examination *c)
{
    SL_EACH_SOURCE(c, source)
        if (source->track && source->track->role != SL_SOURCE_BUS && source->bytes &&
            !source->tally->syncs && !source->is_explained)
            source->is_explained = sl_add_evidence(
                c->diagnosis, SL_CAUSE_SYNC_OVERWRITTEN, source->name,
                "%s has %" PRIu64 " bytes, and no sync", source->name, source->bytes);
}

/* A buffer that a trigger stopped was meant to wrap until then. */
static void check_recorded_buffer(const sl_examination *c)
{
    const sl_recording *recording = c->recording;
    bool is_full = recording->fill == SL_FILL_FULL;
    if (!is_full && recording->fill != SL_FILL_WRAPPED)
        return;
    if (!is_full && sl_end_named(recording->end) == SL_END_TRIGGER)
        sl_remark(c->diagnosis, "the buffer wrapped before the trigger stopped it");
    else
        sl_add_evidence(c->diagnosis, is_full ? SL_CAUSE_BUFFER_FULL : SL_CAUSE_BUFFER_OVERWRITTEN,
                        NULL, "%s holds %" PRIu64 " bytes, and %s",
                        recording->sink ? recording->sink : "it", recording->buffer_size,
                        is_full ? "was full when the run ended" : "its write pointer went round");
    if (!is_full)
        check_syncs(c);
    SL_EACH_SOURCE(c, stm) {
        const sl_case_source *busiest = sl_is_stm(stm) ? busiest_but(c, stm) : NULL;
        if (busiest && stm->is_wanted && !stm->is_explained && !sl_has_events(stm))
            stm->is_explained =
                sl_add_evidence(c->diagnosis, SL_CAUSE_STM_CROWDED_OUT, stm->name,
                                "%s is on, and if the program wrote to it, the buffer kept none of "
                                "that; %s took %" PRIu64 " of its %" PRIu64 " bytes",
                                stm->name, busiest->name, busiest->bytes, recording->buffer_size);
    }
}

/* The lower is served first. -1 where the link's end takes its inputs in turn, or does not say. */
static int priority_of(const sl_examination *c, const sl_link *link)
{
    const sl_declared_register *control = sl_component_register(link->to, "CTRL");
    const sl_register_field *field =
        control ? sl_register_find_field(control, "arbitration") : NULL;
    const sl_field_value *fixed = field ? sl_field_find_value(field, "Fixed Priority") : NULL;
    if (fixed)
        return sl_case_field(c, link->to, "CTRL", "arbitration") == fixed->value
                   ? (int)link->to_port
                   : -1;
    int64_t priorities = sl_case_register(c, link->to, "PRICTL");
    return priorities < 0 || link->to_port > 7
               ? -1
               : (int)(priorities >> PRIORITY_BITS * link->to_port & 7);
}

static const sl_link *way_into(const sl_examination *c, const sl_case_source *source,
                               const sl_component *to)
{
    const sl_link *hop = source->component ? c->hops[source->component->index] : NULL;
    while (hop && hop->to != to)
        hop = c->hops[hop->to->index];
    return hop;
}

/* The DDDIs share a stream, so between them it is messages that are counted. */
static uint64_t share_of(const sl_case_source *source, const sl_link *hop)
{
    return hop->to->kind == SL_COMPONENT_NXC ? source->tally->records : source->bytes;
}

/* A source is starved where those that are served before it took more of the link than it did. */
static bool check_arbiter(const sl_examination *c, const sl_case_source *victim, const sl_link *hop)
{
    int own = priority_of(c, hop);
    const sl_case_source *greediest = NULL;
    uint64_t taken = 0;
    SL_EACH_SOURCE(c, rival) {
        const sl_link *other = way_into(c, rival, hop->to);
        if (!other || priority_of(c, other) >= own)
            continue;
        taken += share_of(rival, hop);
        if (!greediest || share_of(rival, hop) > share_of(greediest, hop))
            greediest = rival;
    }
    if (!greediest || taken <= share_of(victim, hop))
        return false;
    return sl_add_evidence(
        c->diagnosis, SL_CAUSE_STARVED, victim->name,
        "%s overflowed %" PRIu64 " time%s, and got %" PRIu64 " %s through port %u of %s;"
        " %s, which has priority there, got %" PRIu64,
        victim->name, overflows_of(victim), sl_plural(overflows_of(victim)), share_of(victim, hop),
        hop->to->kind == SL_COMPONENT_NXC ? "messages" : "bytes", hop->to_port, hop->to->name,
        greediest->name, share_of(greediest, hop));
}

static bool check_starvation(const sl_examination *c, const sl_case_source *victim)
{
    for (const sl_link *hop = victim->component ? c->hops[victim->component->index] : NULL; hop;
         hop = c->hops[hop->to->index])
        if (check_arbiter(c, victim, hop))
            return true;
    return false;
}

static bool check_crowding(const sl_examination *c, const sl_case_source *stm)
{
    const sl_case_source *busiest = busiest_but(c, stm);
    return sl_is_stm(stm) && busiest && busiest->bytes > stm->bytes &&
           sl_add_evidence(c->diagnosis, SL_CAUSE_STM_CROWDED_OUT, stm->name,
                           "%s dropped writes %" PRIu64 " time%s, having sent %" PRIu64
                           " bytes while %s sent %" PRIu64,
                           stm->name, overflows_of(stm), sl_plural(overflows_of(stm)), stm->bytes,
                           busiest->name, busiest->bytes);
}

static void blame_bandwidth(const sl_examination *c, const sl_case_source *source)
{
    const sl_stamp_tally *stamps = &source->tally->stamps;
    uint64_t hz = source->track->source.clock_hz;
    sl_text rate = {0};
    if (hz && stamps->last > stamps->first && !stamps->steps_back)
        sl_put_format(&rate, ", which came at about %.3g MB/s",
                      (double)source->bytes * (double)hz / (double)(stamps->last - stamps->first) /
                          1e6);
    sl_add_evidence(c->diagnosis, SL_CAUSE_BANDWIDTH, source->name,
                    "%s overflowed %" PRIu64 " time%s in %" PRIu64 " bytes%s", source->name,
                    overflows_of(source), sl_plural(overflows_of(source)), source->bytes,
                    sl_text_string(&rate));
    sl_text_free(&rate);
    if (!c->state)
        sl_remark(c->diagnosis, "without the funnels' registers, a source that is starved by "
                                "arbitration looks like one that sends too much");
}

void sl_check_loss(sl_examination *c)
{
    for (size_t i = 0; !c->trace && i < c->platform->component_count; i++)
        check_live_buffer(c, &c->platform->components[i]);
    SL_EACH_SOURCE(c, source)
        if (overflows_of(source) && !source->is_explained) {
            if (!check_crowding(c, source) && !check_starvation(c, source))
                blame_bandwidth(c, source);
            source->is_explained = !sl_has_events(source);
        }
    check_recorded_buffer(c);
}
