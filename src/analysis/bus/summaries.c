/* A sentence for each finding, and notes on what could not be looked for. */
#include "analysis/bus/review.h"

static void put_place(sl_bus_review *review, sl_text *text, const sl_bus_finding *finding)
{
    sl_interval addresses = finding->addresses;
    uint64_t offset;
    const sl_object *variable = sl_variable_holding(&review->lexicon, addresses.low, &offset);
    sl_put_address(text, addresses.low);
    if (addresses.high - addresses.low >= 8) {
        sl_put(text, " to ");
        sl_put_address(text, addresses.high);
    }
    if (!variable)
        return;
    sl_put(text, " (");
    sl_put_site(text, &(sl_site){.function = variable->name, .offset = offset});
    sl_put_char(text, ')');
}

/* "3 writes by Core1 to 0x8000_0000 (config) on DDDI1" */
static void put_accesses(sl_bus_review *review, sl_text *text, const sl_dossier *dossier)
{
    const sl_touch *touch = &dossier->touch;
    sl_put_counted(text, dossier->finding.count, sl_access_name(touch->bus.access));
    if (touch->master)
        sl_put_format(text, " by %s", touch->master->name);
    if (dossier->finding.has_addresses && dossier->finding.kind != SL_BUS_FINDING_SLOW) {
        sl_put(text, " at ");
        put_place(review, text, &dossier->finding);
    }
    if (touch->type != SL_EVENT_DDR && touch->type != SL_EVENT_DATA)
        sl_put_format(text, " on %s",
                      review->lexicon.pass->trace->tracks[touch->source].source.name);
}

static void put_mix(sl_text *text, const sl_dossier *dossier)
{
    uint64_t reads = dossier->finding.count - dossier->tally;
    if (dossier->tally)
        sl_put_counted(text, dossier->tally, "write");
    sl_put(text, !dossier->finding.count ? "no access" : dossier->tally && reads ? " and " : "");
    if (reads)
        sl_put_counted(text, reads, "read");
}

/* What --who was narrowed to, since the place may have had other accesses. */
static void put_narrowing(sl_text *text, const sl_point *who)
{
    if (who->master) {
        sl_put(text, who->excludes_master ? " by masters other than " : " by ");
        sl_put_printable(text, who->master);
    }
    if (who->access)
        sl_put_format(text, ", counting only %ss", sl_access_name(who->access));
}

static void put_sharing(sl_bus_review *review, sl_text *text, const sl_dossier *dossier)
{
    const sl_bus_finding *finding = &dossier->finding;
    sl_put_format(text, dossier->has_others ? "%s, %s and others wrote " : "%s and %s wrote ",
                  dossier->touch.master->name, dossier->other->name);
    put_place(review, text, finding);
    sl_put(text, " close together ");
    sl_put_counted(text, finding->count, "time");
    if (finding->is_fault && dossier->tally) {
        sl_put(text, ", and lost an update ");
        sl_put_counted(text, dossier->tally, "time");
        sl_put(text, ": one wrote it between another's read and write");
    } else {
        sl_put(text, finding->is_fault     ? ", with no lock or flag seen between the two"
                     : dossier->is_excused ? ", atomically or in order, as for a lock"
                     : dossier->is_polled  ? "; it is polled, as a flag is"
                                           : "; no update was seen to be lost");
    }
}

static void put_slowness(sl_text *text, const sl_dossier *dossier)
{
    sl_unit unit = sl_latency_unit(&dossier->touch);
    sl_put(text, " took ");
    sl_put_amount(text, (sl_interval){dossier->worst, dossier->worst}, unit);
    sl_put(text, " or more; the median is ");
    sl_put_thousands(text, dossier->tally);
    sl_put(text, ", and the slowest ");
    sl_put_thousands(text, dossier->touch.bus.latency);
}

static void put_outcome(sl_text *text, const sl_dossier *dossier)
{
    const sl_bus_finding *finding = &dossier->finding;
    switch (finding->kind) {
    case SL_BUS_FINDING_FORBIDDEN:
        sl_put_format(text, ", which '%s' forbids", dossier->rule);
        break;
    case SL_BUS_FINDING_UNMAPPED:
        sl_put(text, ", outside the memory map");
        break;
    case SL_BUS_FINDING_ERROR:
        sl_put(text, " got an error response");
        if (dossier->error[0])
            sl_put_format(text, " (%s)", dossier->error);
        break;
    case SL_BUS_FINDING_UNANSWERED:
        sl_put(text, finding->is_fault ? " never got an answer"
                                       : " had no answer yet when the trace ended");
        break;
    case SL_BUS_FINDING_RETRIES:
        sl_put_format(text, " had to be retried, up to %ju in a row", (uintmax_t)dossier->worst);
        break;
    default:
        put_slowness(text, dossier);
    }
}

const char *sl_summarise(sl_bus_review *review, const sl_dossier *dossier)
{
    const sl_bus_finding *finding = &dossier->finding;
    sl_text *text = &review->lexicon.scratch;
    if (finding->kind == SL_BUS_FINDING_WHO || finding->kind == SL_BUS_FINDING_HOT) {
        put_place(review, text, finding);
        sl_put(text, " had ");
        put_mix(text, dossier);
        if (finding->kind == SL_BUS_FINDING_WHO)
            put_narrowing(text, &review->who);
        if (finding->kind == SL_BUS_FINDING_HOT)
            sl_put_format(text, ", %.0f%% of all in %s trace",
                          100.0 * (double)finding->count / (double)dossier->run,
                          sl_event_type_name(dossier->touch.type));
    } else if (finding->kind == SL_BUS_FINDING_RACE || finding->kind == SL_BUS_FINDING_SHARED) {
        put_sharing(review, text, dossier);
    } else {
        put_accesses(review, text, dossier);
        put_outcome(text, dossier);
    }
    return sl_keep_scratch(&review->lexicon);
}

static void add_port_notes(sl_lexicon *lexicon, const sl_port *port, const char *name)
{
    if (!port->has_time && strcmp(port->traffic->bus, sl_event_type_name(SL_EVENT_DATA)) == 0)
        sl_add_note(lexicon,
                    "%s has no timestamps, so its accesses have no markers or rates; the setting "
                    "'ETM.Timestamps=true' records them",
                    name);
    else if (!port->has_time)
        sl_add_note(
            lexicon,
            "%s has no timestamps, so its accesses have no source lines, markers or "
            "rates; for a DDDI, the setting 'NXC Trace Config.Timestamp Enable Mask' records them",
            name);
    if (!port->has_master && port->packets)
        sl_add_note(lexicon,
                    "%s does not name masters, so races on it cannot be seen; a DDDI's 'Trace "
                    "Mode' Verbose or Terse1 records them",
                    name);
    if (port->gaps)
        sl_add_note(lexicon,
                    "%s has %ju gap%s, in which accesses were lost; counts are of the rest", name,
                    (uintmax_t)port->gaps, sl_plural(port->gaps));
    if (sl_records_no_responses(port))
        sl_add_note(lexicon, "%s has requests and no responses, so none is taken for unanswered",
                    name);
}

static void warn_of_absent_master(const sl_point *point)
{
    const char *clause = sl_point_absent_master(point);
    if (clause)
        sl_warn(&point->lexicon->pass->trace->warnings, "unknown-master", "the trace has %s",
                clause);
}

void sl_review_add_notes(sl_bus_review *review)
{
    sl_lexicon *lexicon = &review->lexicon;
    bool has_latency = false;
    if (!review->has_accesses)
        return;
    for (size_t i = 0; i < review->source_count; i++) {
        const sl_port *port = &review->ports[i];
        has_latency |= port->congestion || port->requests;
        if (port->traffic)
            add_port_notes(lexicon, port, port->traffic->name);
        if (port->traffic && sl_has_stopped_clock(review, i))
            sl_add_note(lexicon,
                        "the clock of %s is stopped, so it has no rates, and no writes count as "
                        "close; start the timestamp generator",
                        port->traffic->name);
    }
    const char *const *left_out = lexicon->pass->trace->left_out;
    if (left_out[SL_SOURCE_BUS])
        sl_add_note(lexicon, "--source leaves out %s, so accesses may be missing",
                    left_out[SL_SOURCE_BUS]);
    if (sl_selects_transfers(review))
        sl_add_note(lexicon, "races are not looked for under --address, --master or --direction, "
                             "which hide the locks and flags");
    if (review->who.kinds && !review->dossiers[0]->finding.count)
        sl_add_note(lexicon, SL_UNSEEN_ADVICE);
    if (!review->memory_count && !review->who.kinds)
        sl_add_note(
            lexicon,
            "the capture has no memory map to hold accesses to; give one with --memory RANGE");
    if (!has_latency && !review->who.kinds && !left_out[SL_SOURCE_BUS])
        sl_add_note(lexicon,
                    "to look for slow accesses, errors and congestion, " SL_REQUEST_ADVICE);
    warn_of_absent_master(&review->who);
    for (size_t i = 0; i < review->options.forbidden_count; i++)
        warn_of_absent_master(&review->forbidden[i]);
    for (unsigned kind = 0; kind <= SL_BUS_FINDING_HOT; kind++)
        if (review->counts_by_kind[kind] > SL_MAX_FINDINGS)
            sl_add_note(lexicon, "only the first 1,000 places were followed for '%s'",
                        sl_bus_finding_kind_name(kind));
}
