/* Who made an access: its master, the instructions that can have, and the markers around it. */
#include "analysis/bus/review.h"

#include <stdlib.h>
#include <string.h>

enum { MAX_BLAMES = 256 };

#define MISSING_TRACE \
    "the cores' trace does not cover all of that time, so it may have been another instruction"
#define IF_CACHEABLE                                                                            \
    "if the address is cacheable, this is a write-back that came long after its store, and no " \
    "line here is to blame"

static const char untraced[] =
    "its core has no instruction trace at that time: 'ETM.Enable Trace=true' records it";
static const char unselected[] = "--source leaves out the instruction trace of some cores";
static const char untimed[] =
    "the core's trace has no timestamps on this clock: 'ETM.Timestamps=true' records them";

typedef struct verdict {
    sl_testimonies testimonies;
    const char *caveat;
} verdict;

/* Where the code runs at physical addresses, the MMU is off or maps them to themselves. */
static bool trusts_addresses(const sl_bus_review *review, const sl_witness *witness,
                             uint64_t address)
{
    uint64_t offset;
    if (review->lexicon.translation_count)
        return sl_is_translated(&review->lexicon, address);
    return sl_variable_holding(&review->lexicon, address, &offset) ||
           (witness->cursor.region && sl_is_mapped(review, witness->cursor.region->address));
}

/* The root complex asks on behalf of the cores. */
static bool may_be_core(const sl_touch *touch, int core)
{
    const sl_master *master = touch->master;
    if (master && master->core >= 0)
        return master->core == core;
    return !master || (touch->type == SL_EVENT_PCIE ? master->number == 0 : !master->is_named);
}

static bool sounds_like_core(const char *name)
{
    return strcasestr(name, "cpu") || strcasestr(name, "core") || strcasestr(name, "cluster");
}

static sl_interval times_of(const sl_bus_review *review, const sl_touch *touch)
{
    const sl_track *track = &review->lexicon.pass->trace->tracks[touch->source];
    bool is_late = touch->bus.kind == SL_BUS_RESPONSE && touch->bus.has_latency &&
                   sl_latency_unit(touch) == touch->when.unit;
    uint64_t delay = is_late ? touch->bus.latency : 0;
    uint64_t tick = is_late ? sl_duration_of_ticks(track, 1) : 0;
    uint64_t earliest = sl_minus(sl_minus(touch->when.earliest, delay + tick), review->skew);
    return (sl_interval){earliest, sl_minus(touch->when.latest, sl_minus(delay, tick))};
}

static const char *ask_witnesses(const sl_bus_review *review, const sl_touch *touch,
                                 sl_testimonies *testimonies)
{
    const sl_trace *trace = review->lexicon.pass->trace;
    const char *caveat = trace->left_out[SL_SOURCE_CORE] ? unselected : untraced;
    bool was_asked = false;
    for (size_t i = 0; i < review->source_count; i++) {
        const sl_witness *witness = &review->witnesses[i];
        if (!witness->has_run || !may_be_core(touch, trace->tracks[i].source.core_number))
            continue;
        sl_when clock = {.unit = witness->when.unit, .clock = (uint16_t)trace->tracks[i].domain};
        if (!sl_whens_compare(&clock, &touch->when)) {
            caveat = untimed;
            testimonies->is_incomplete = true;
            continue;
        }
        sl_inquiry inquiry = {&review->lexicon,
                              touch,
                              times_of(review, touch),
                              trusts_addresses(review, witness, touch->bus.address),
                              trace->tracks[touch->source].source.simulated &&
                                  touch->type != SL_EVENT_PCIE,
                              NULL};
        sl_witness_testify(witness, (uint16_t)i, &inquiry, testimonies);
        was_asked = true;
    }
    return was_asked ? NULL : caveat;
}

static const char *doubt_about(const sl_bus_review *review, const sl_touch *touch,
                               const sl_testimonies *testimonies)
{
    const sl_track *track = &review->lexicon.pass->trace->tracks[touch->source];
    bool may_be_write_back = touch->bus.access != SL_ACCESS_READ && !track->source.simulated &&
                             !review->ports[touch->source].has_cache &&
                             touch->type != SL_EVENT_PCIE;
    if (testimonies->is_incomplete)
        return may_be_write_back ? MISSING_TRACE "; and " IF_CACHEABLE : MISSING_TRACE;
    if (may_be_write_back)
        return IF_CACHEABLE;
    if (!touch->master || touch->master->core < 0)
        return touch->type == SL_EVENT_PCIE
                   ? NULL
                   : "the trace does not name a core, so it may have been a device";
    return testimonies->count ? NULL : "no instruction that the core ran at that time fits it";
}

static const char *find_suspects(const sl_bus_review *review, const sl_touch *touch,
                                 sl_testimonies *testimonies)
{
    if (touch->pc.is_known) {
        testimonies->items[testimonies->count++] =
            (sl_testimony){touch->pc, SL_EVIDENCE_TRACED, touch->source, touch->bus.is_exclusive};
        return NULL;
    }
    if (touch->type == SL_EVENT_DATA)
        return "the trace does not show its instruction";
    if (touch->bus.kind == SL_BUS_STATISTICS)
        return NULL;
    if (touch->bus.cache == SL_BUS_WRITE_BACK)
        return "a cache write-back comes long after the store that it holds, so no line is to "
               "blame";
    if (touch->master && !may_be_core(touch, touch->master->core))
        return sounds_like_core(touch->master->name)
                   ? "only a master named CoreN, as in Core0, is taken for a core"
                   : "a device made it";
    if (!touch->when.unit)
        return "it has no timestamp: 'NXC Trace Config.Timestamp Enable Mask' records them";
    const char *caveat = ask_witnesses(review, touch, testimonies);
    return caveat ? caveat : doubt_about(review, touch, testimonies);
}

static int compare_testimonies(const void *left, const void *right)
{
    const sl_testimony *a = left;
    const sl_testimony *b = right;
    if (a->evidence != b->evidence)
        return a->evidence < b->evidence ? -1 : 1;
    if (a->source != b->source)
        return a->source - b->source;
    return (a->pc.address > b->pc.address) - (a->pc.address < b->pc.address);
}

static uint64_t key_of(const sl_touch *touch, const verdict *found)
{
    uint64_t key =
        sl_mix(sl_mix((unsigned)(touch->type << 8 | touch->bus.access << 4 | touch->bus.cache),
                      (uintptr_t)touch->master),
               (uintptr_t)found->caveat);
    for (size_t i = 0; i < found->testimonies.count; i++) {
        const sl_testimony *testimony = &found->testimonies.items[i];
        /* Evidence ranks the candidates, so it does not set apart the accesses of a sole one. */
        unsigned rank = found->testimonies.count > 1 ? testimony->evidence : 0;
        key = sl_mix(sl_mix(key, testimony->pc.address), (unsigned)testimony->source << 2 | rank);
    }
    return key;
}

static sl_charge *add_charge(sl_bus_review *review, sl_bus_finding *finding, const sl_touch *touch,
                             const verdict *found)
{
    sl_lexicon *lexicon = &review->lexicon;
    const sl_testimonies *testimonies = &found->testimonies;
    sl_charge *charge = SL_NEW(lexicon, sl_charge, 1);
    sl_suspect *suspects = SL_NEW(lexicon, sl_suspect, testimonies->count);
    const sl_blame **slot = charge && suspects ? SL_GROW(lexicon, const sl_blame *, finding->blames,
                                                         finding->blame_count)
                                               : NULL;
    if (!slot)
        return NULL;
    for (size_t i = 0; i < testimonies->count; i++) {
        const sl_testimony *testimony = &testimonies->items[i];
        suspects[i] = (sl_suspect){sl_keep_core_name(lexicon, testimony->source),
                                   sl_site_at(lexicon, testimony->pc), testimony->evidence};
        charge->synchronises |=
            testimony->synchronises && testimony->evidence == testimonies->items[0].evidence;
    }
    charge->key = key_of(touch, found);
    charge->blame = (sl_blame){.master = touch->master ? touch->master->name : NULL,
                               .access = touch->bus.access,
                               .cache = touch->bus.cache,
                               .first = touch->when,
                               .suspects = suspects,
                               .suspect_count = testimonies->count,
                               .caveat = found->caveat};
    *slot = &charge->blame;
    return charge;
}

static void find_markers(sl_bus_review *review, sl_charge *charge)
{
    const sl_when *when = &charge->blame.when;
    uint64_t oldest = sl_minus(review->marker_count, SL_RECENT_MARKERS);
    charge->before = charge->after = (sl_timed_marker){0};
    for (uint64_t number = review->marker_count; number-- > oldest && !charge->before.when.unit;) {
        const sl_timed_marker *marker = &review->markers[number % SL_RECENT_MARKERS];
        if (sl_whens_compare(&marker->when, when))
            *(sl_time_of(&marker->when) < sl_time_of(when) ? &charge->before : &charge->after) =
                *marker;
    }
    if (oldest && !charge->before.when.unit)
        charge->after = (sl_timed_marker){0}; /* nearer ones are forgotten */
    else if (!charge->after.when.unit && !charge->awaits_marker && when->unit) {
        charge->awaits_marker = true;
        charge->next_awaiting = review->awaiting;
        review->awaiting = charge;
    }
}

void sl_note_marker(sl_bus_review *review, const sl_event *event)
{
    const sl_trace *trace = review->lexicon.pass->trace;
    sl_timed_marker marker = {.when = sl_when_of(trace, event)};
    if (!sl_marker_of(trace, event, &marker.marker) || marker.marker.is_variable ||
        !marker.when.unit)
        return;
    review->markers[review->marker_count++ % SL_RECENT_MARKERS] = marker;
    for (sl_charge *charge = review->awaiting; charge; charge = charge->next_awaiting) {
        charge->awaits_marker = false;
        if (!charge->after.when.unit && sl_whens_compare(&marker.when, &charge->blame.when))
            charge->after = marker;
    }
    review->awaiting = NULL;
}

static void add_to_charge(sl_bus_review *review, sl_charge *charge, const sl_touch *touch,
                          bool is_loss)
{
    sl_blame *blame = &charge->blame;
    blame->count++;
    if (charge->is_of_loss && !is_loss)
        return;
    charge->is_of_loss = is_loss;
    blame->source = review->lexicon.pass->trace->tracks[touch->source].source.name;
    blame->when = touch->when;
    blame->address = touch->bus.address;
    blame->has_address = touch->bus.has_address;
    blame->data = touch->bus.data;
    blame->has_data = touch->bus.has_data;
    blame->size = touch->bus.size;
    charge->order = review->charge_count++;
    find_markers(review, charge);
}

static sl_charge *lay_blame(sl_bus_review *review, sl_dossier *dossier, const sl_touch *touch,
                            bool is_loss)
{
    sl_bus_finding *finding = &dossier->finding;
    verdict found;
    found.testimonies.count = 0;
    found.testimonies.is_incomplete = false;
    found.caveat = find_suspects(review, touch, &found.testimonies);
    qsort(found.testimonies.items, found.testimonies.count, sizeof(sl_testimony),
          compare_testimonies);
    uint64_t key = key_of(touch, &found);
    sl_charge *charge = NULL;
    for (size_t i = 0; i < finding->blame_count && !charge; i++)
        charge =
            ((sl_charge *)finding->blames[i])->key == key ? (sl_charge *)finding->blames[i] : NULL;
    if (!charge && finding->blame_count < MAX_BLAMES)
        charge = add_charge(review, finding, touch, &found);
    if (charge)
        add_to_charge(review, charge, touch, is_loss);
    if (charge && found.testimonies.count == 1) {
        sl_suspect *sole = (sl_suspect *)charge->blame.suspects;
        sole->evidence = SL_MAX(sole->evidence, found.testimonies.items[0].evidence);
    }
    finding->unlisted += !charge;
    return charge;
}

sl_charge *sl_blame_touch(sl_bus_review *review, sl_dossier *dossier, const sl_touch *touch)
{
    return lay_blame(review, dossier, touch, false);
}

sl_charge *sl_blame_loss(sl_bus_review *review, sl_dossier *dossier, const sl_touch *touch)
{
    return lay_blame(review, dossier, touch, true);
}

void sl_blame_worst(sl_bus_review *review, sl_dossier *dossier, const sl_touch *touch,
                    uint64_t length)
{
    /* Each blame takes memory, so a sixteenth more is asked for. */
    if (length <= dossier->worst + dossier->worst / 16)
        return;
    dossier->worst = length;
    dossier->finding.blame_count = 0;
    sl_blame_touch(review, dossier, touch);
}

static sl_nearby_marker describe_marker(sl_lexicon *lexicon, const sl_timed_marker *marker)
{
    if (!marker->when.unit)
        return (sl_nearby_marker){0};
    sl_put_marker(&lexicon->scratch, &marker->marker);
    return (sl_nearby_marker){sl_keep_scratch(lexicon), marker->when};
}

void sl_charge_conclude(sl_bus_review *review, sl_charge *charge)
{
    sl_blame *blame = &charge->blame;
    blame->variable =
        blame->has_address ? sl_keep_variable(&review->lexicon, blame->address) : NULL;
    /* A source with no time may come after all the accesses. */
    for (size_t i = 0; blame->caveat == untraced && i < review->source_count; i++)
        if (review->witnesses[i].has_run && !review->witnesses[i].has_time)
            blame->caveat = untimed;
    blame->before = describe_marker(&review->lexicon, &charge->before);
    blame->after = describe_marker(&review->lexicon, &charge->after);
}
