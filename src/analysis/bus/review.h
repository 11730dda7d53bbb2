/* The inside of an sl_bus_review. */
#ifndef SL_ANALYSIS_BUS_REVIEW_H
#define SL_ANALYSIS_BUS_REVIEW_H

#include "analysis/bus/witness.h"
#include "analysis/exchanges.h"
#include "analysis/point.h"
#include "analysis/series.h"

typedef struct sl_timed_marker {
    sl_marker marker;
    sl_when when;
} sl_timed_marker;

/* A blame that is being drawn up. */
typedef struct sl_charge {
    sl_blame blame;
    uint64_t key;
    uint64_t order;         /* of its last access */
    size_t place;           /* among those of its master */
    sl_timed_marker before; /* with no unit where there is none */
    sl_timed_marker after;
    struct sl_charge *next_awaiting;
    bool awaits_marker;
    bool is_of_loss;   /* its example is one of the two writes of a lost update */
    bool synchronises; /* the likeliest suspects include an atomic or ordered access */
} sl_charge;

/* A finding that is being drawn up. One whose count stays 0 is dropped. */
typedef struct sl_dossier {
    sl_bus_finding finding;
    sl_touch touch;         /* its first, or for some kinds its worst */
    const sl_master *other; /* the second party */
    const char *rule;       /* as the user gave it */
    const char *error;      /* as the trace names it, or NULL */
    uint64_t group;
    size_t order;
    uint64_t run; /* these three are each kind's own */
    uint64_t worst;
    uint64_t tally;
    uint64_t prompt_losses; /* lost updates whose write came right after their read */
    bool is_excused; /* these two are of a shared location: it is used atomically, or polled */
    bool is_polled;
    bool has_others; /* more than two masters wrote it */
} sl_dossier;

/* A source of bus events. */
typedef struct sl_port {
    struct sl_meter *packets;
    struct sl_meter *statistics;
    sl_dossier *congestion;
    sl_traffic *traffic;
    uint64_t requests;
    uint64_t responses;
    uint64_t slowest;
    uint64_t gaps;
    uint64_t judged_gaps;
    uint64_t hits; /* heat.c */
    bool has_events;
    bool has_time;
    bool has_master;
    bool has_cache; /* its format can mark a write-back */
} sl_port;

/* What waits for the cores' trace to catch up. */
typedef struct sl_queued {
    sl_touch touch; /* of a gap, only its type, source and time */
    uint64_t target;
    uint64_t depth;
    char error[24];
} sl_queued;

enum { SL_QUEUE_SIZE = 8192, SL_RECENT_MARKERS = 256, SL_MAX_FINDINGS = 1000 /* of a kind */ };

/* Is shown each transfer that has an address, at a moment when it can be blamed. */
typedef struct sl_onlooker {
    void (*take)(void *user, const sl_touch *touch);
    void *user;
} sl_onlooker;

struct sl_bus_review {
    sl_consumer consumer;
    sl_pass own_pass; /* unless it shares another's */
    sl_lexicon lexicon;
    sl_bus_options options;
    uint64_t slow; /* these three are the options', in the unit of the buses' times */
    uint64_t window;
    uint64_t skew;
    sl_onlooker onlooker;
    bool has_accesses;
    bool has_bus_source;
    size_t source_count;
    sl_witness *witnesses; /* by source */
    sl_port *ports;        /* likewise */
    sl_queued *queue;
    uint64_t queued;
    uint64_t taken;
    sl_when now; /* the timeline has given every event that can have been before this */

    sl_timed_marker markers[SL_RECENT_MARKERS]; /* blame.c */
    uint64_t marker_count;
    uint64_t charge_count;
    sl_charge *awaiting;
    sl_dossier **dossiers;
    size_t dossier_count;
    size_t finding_count; /* in the end, these come first */
    sl_index dossier_places;
    size_t counts_by_kind[SL_BUS_FINDING_HOT + 1];

    sl_point who; /* rules.c */
    sl_point *forbidden;
    sl_interval *memory;
    size_t memory_count;
    sl_interval *cacheable;

    sl_exchanges exchanges;
    struct sl_heat *heat;
    struct sl_races *races;
    struct sl_requests *requests;

    struct sl_meter **meters; /* traffic.c */
    size_t meter_count;
    sl_index meter_places;
    sl_series frame;
    sl_when frame_clock;
    sl_traffic *traffic;
    size_t traffic_count;
};

/* For a pass that others share. The result is there once the pass has run, and is empty where the
 * trace has no bus events. */
sl_bus_review *sl_bus_review_begin(sl_pass *pass, const sl_bus_options *options, sl_error *error);

/* dossier.c. This gives NULL past the limit, or where the pass has failed. */
sl_dossier *sl_dossier_of(sl_bus_review *review, sl_bus_finding_kind kind, uint64_t a, uint64_t b,
                          const sl_touch *touch);
sl_dossier *sl_find_dossier(const sl_bus_review *review, sl_bus_finding_kind kind, uint64_t a,
                            uint64_t b);
void sl_dossier_count(sl_dossier *dossier, const sl_touch *touch);
void sl_dossiers_conclude(sl_bus_review *review);

/* blame.c. The access joins those that have the same suspects. NULL past the limit. */
sl_charge *sl_blame_touch(sl_bus_review *review, sl_dossier *dossier, const sl_touch *touch);
/* The same for a write of a lost update, which stays the example when ordinary ones follow. */
sl_charge *sl_blame_loss(sl_bus_review *review, sl_dossier *dossier, const sl_touch *touch);
/* Makes the access the only one blamed, if `length` is clearly the worst yet. */
void sl_blame_worst(sl_bus_review *review, sl_dossier *dossier, const sl_touch *touch,
                    uint64_t length);
void sl_note_marker(sl_bus_review *review, const sl_event *event);
void sl_charge_conclude(sl_bus_review *review, sl_charge *charge);

/* rules.c */
bool sl_rules_begin(sl_bus_review *review, sl_error *error);
void sl_rules_take(sl_bus_review *review, const sl_touch *touch);
bool sl_is_mapped(const sl_bus_review *review, uint64_t address);
bool sl_is_cacheable(const sl_bus_review *review, uint64_t address);

/* views.c */
bool sl_is_part_of_view(const sl_touch *touch);
uint64_t sl_view_of(const sl_touch *touch); /* its low byte is the type of event */
void sl_views_conclude(sl_bus_review *review);

/* heat.c */
void sl_heat_take(sl_bus_review *review, const sl_touch *touch);
void sl_heat_conclude(sl_bus_review *review);
void sl_heat_free(struct sl_heat *all);

/* races.c */
void sl_races_take(sl_bus_review *review, const sl_touch *touch);
void sl_races_break(sl_bus_review *review, const sl_touch *gap);
void sl_races_conclude(sl_bus_review *review);

/* blind_spots.c, for the end. The channel is one that was not recorded or not selected; or NULL. */
const char *sl_lacking_ddr_channel(const sl_bus_review *review);
bool sl_is_filtered_probe(const sl_track *probe);

/* requests.c */
void sl_requests_take(sl_bus_review *review, const sl_queued *queued);
void sl_requests_age(sl_bus_review *review);
void sl_requests_break(sl_bus_review *review, uint16_t source);
void sl_requests_conclude(sl_bus_review *review);
void sl_requests_free(struct sl_requests *all);

/* traffic.c */
void sl_traffic_take(sl_bus_review *review, const sl_touch *touch, uint64_t depth);
void sl_traffic_take_statistics(sl_bus_review *review, const sl_event *event,
                                const sl_touch *touch);
void sl_traffic_conclude(sl_bus_review *review);

/* congestion.c */
void sl_find_congestion(sl_bus_review *review, sl_dossier *dossier, const sl_traffic *port);

/* summaries.c */
const char *sl_summarise(sl_bus_review *review, const sl_dossier *dossier);
void sl_review_add_notes(sl_bus_review *review);

/* So many requests with no response mean that a filter leaves responses out. */
static inline bool sl_records_no_responses(const sl_port *port)
{
    return port->requests > 16 && !port->responses;
}

static inline bool sl_selects_transfers(const sl_bus_review *review)
{
    return review->lexicon.pass->trace->active[0]->window.filter;
}

static inline bool sl_has_stopped_clock(const sl_bus_review *review, size_t source)
{
    return review->lexicon.pass->trace->tracks[source].has_stopped_clock;
}

static inline sl_unit sl_latency_unit(const sl_touch *touch)
{
    return touch->bus.latency_in_ns ? SL_UNIT_NS : SL_UNIT_TICKS;
}

#endif
