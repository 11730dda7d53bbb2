/* The inside of an sl_trace, and the steps that its life is made of. */
#ifndef SL_TIMELINE_TRACE_H
#define SL_TIMELINE_TRACE_H

#include "image/locator.h"
#include "timeline/clock.h"
#include "timeline/lines.h"
#include "timeline/window.h"

#include <sightline/record.h>

/* Events are merged in the order of this. */
typedef struct sl_merge_key {
    enum { SL_ORDER_BY_NS, SL_ORDER_BY_TICKS, SL_ORDER_APART } order;
    uint64_t time;
    uint64_t ticks;
} sl_merge_key;

typedef enum sl_source_role {
    SL_SOURCE_CORE,
    SL_SOURCE_SOFTWARE,
    SL_SOURCE_BUS,
    SL_SOURCE_ROLES
} sl_source_role;

/* One selected source. */
typedef struct sl_track {
    sl_source source;
    const sl_capture *capture;
    const sl_device *device;
    sl_source_role role;
    sl_survey *survey; /* of its buffer; or NULL */
    bool shares_core;  /* so the core's number alone does not tell which source it is */
    sl_feed feed;      /* its decoder is NULL unless the source is decoded */
    sl_clock clock;
    unsigned domain;        /* the same for all sources on one clock */
    bool has_stopped_clock; /* known at the end */
    sl_clock_link link;     /* of samples or counts that are on the trace's clock */
    const char *why_apart;  /* of those that are not; or NULL */
    sl_line_joiner *joiner; /* NULL unless it can have text channels */
    sl_window window;
    bool is_selecting; /* false once only the tally is wanted */
    sl_piece piece;    /* what is not merged yet */
    sl_merge_key key;  /* of the piece's first event */
} sl_track;

/* The ranges that are being turned into instructions. */
typedef struct sl_expansion {
    sl_piece rest;
    sl_code_cursor cursor;
    sl_event *instructions;
} sl_expansion;

struct sl_trace {
    sl_arena arena;
    sl_files files;
    sl_warnings warnings;
    sl_code code;
    sl_capture *captures;
    size_t capture_count;
    sl_track *tracks;
    size_t track_count;
    sl_track **active; /* those with bytes to decode */
    size_t active_count;
    const char *left_out[SL_SOURCE_ROLES]; /* the first source that is not selected, or NULL */
    sl_markers markers;
    sl_transfer_filter filter;
    sl_detail detail;
    bool wants_ranges; /* as a question does, even of a listing with a line for each instruction */
    uint32_t brief;    /* see sl_trace_abridge() */
    sl_workers workers;
    sl_event woven[256]; /* the last piece, where it is of two sources */
    sl_expansion expansion;
    sl_locator locator;
    sl_location location;
    sl_capture_facts facts;
    enum { SL_TRACE_OPEN, SL_TRACE_READING, SL_TRACE_ENDED } state;
    sl_error failure; /* once there is one, every later call gives it */
};

/* Reads the captures, and gives their monitors their descriptions. */
bool sl_trace_read_captures(sl_trace *trace, const sl_options *options, sl_error *error);

/* Adds the names that listings give to markers that have none. */
bool sl_trace_add_listed_names(sl_trace *trace, sl_error *error);

/* Sets aside the sources whose descriptions do not fit; and at the end, warns of one that fitted
 * badly. */
bool sl_trace_try_descriptions(sl_trace *trace, sl_error *error);
void sl_warn_of_poor_fit(sl_trace *trace, const sl_track *track);

/* Names an address by the code, or else by what a listing's line says of it. */
sl_location sl_locate_event(const sl_trace *trace, sl_locator *locator, const sl_event *event,
                            uint64_t address, bool with_line);

/* sl_open(), into a zeroed trace. Where that fails only for want of anything to decode, `active` is
 * set and empty, and the tracks and warnings are there to look at. */
bool sl_trace_open(sl_trace *trace, const sl_options *options, sl_error *error);

/* Loads the captures' code and the user's. `first_cores` gets each capture's first core's index
 * in the code; after its cores comes one for the sources that have none. */
bool sl_trace_load_code(sl_trace *trace, const sl_options *options, unsigned *first_cores,
                        sl_error *error);

/* Adds a track for each selected source of a capture. */
bool sl_trace_add_tracks(sl_trace *trace, const sl_options *options, const sl_capture *capture,
                         unsigned first_core, sl_error *error);
bool sl_trace_check_selection(const sl_trace *trace, const sl_options *options, sl_error *error);

/* Lets decoders read ahead, for such things as their clock's frequency. Needs the workers. */
bool sl_trace_preview(sl_trace *trace, const sl_options *options, sl_error *error);

/* Gives the offset in the feed's source from which its bytes are noise, or 0. */
bool sl_find_stale_memory(const sl_feed *feed, uint64_t *offset, sl_error *error);

/* After the preview, which may find the trace clock's frequency. */
bool sl_trace_link_clocks(sl_trace *trace, const sl_options *options, sl_error *error);

/* Groups the tracks by clock; and at the end, warns of times that may not compare. */
void sl_assign_domains(sl_trace *trace);
void sl_warn_of_domains(sl_trace *trace);

/* Starts the tracks for events, and gives the next run of them in time order. */
bool sl_merge_start(sl_trace *trace, sl_error *error);
bool sl_merge_next(sl_trace *trace, sl_piece *piece, sl_error *error);

/* Decodes the rest of each track, for its tally alone. */
bool sl_skim_tracks(sl_trace *trace, sl_error *error);

/* Comes before a question. Fails unless it is opened for ranges, and nothing has been read. */
bool sl_trace_check_unread(sl_trace *trace, sl_error *error);

/* Lets `read` go through a trace that is unread, and leaves it unread, and with no new warnings. */
bool sl_trace_rehearse(sl_trace *trace, bool (*read)(void *user, sl_error *error), void *user,
                       sl_error *error);

/* Before the first read, asks for no more than runs, ranges, and the types in `keep`, with no time
 * but the stamps' own. A selection depends on each event, so where there is one, all still come. */
void sl_trace_abridge(sl_trace *trace, uint32_t keep);

/* Fills the expansion's buffer from what is left of its ranges. */
sl_piece sl_expand(sl_expansion *expansion, const sl_code *code);
enum { SL_EXPANSION_EVENTS = 4096 };

/* Warns of the gaps that a track has had so far. */
bool sl_warn_of_gaps(sl_trace *trace, const sl_track *track, sl_error *error);

/* At the end: fills in the sources' counts and adds the warnings. Fails if no packet was valid. */
bool sl_trace_conclude(sl_trace *trace, sl_error *error);

/* Whether the user has selected only a part of it. */
static inline bool sl_trace_is_narrowed(const sl_trace *trace)
{
    return trace->left_out[SL_SOURCE_CORE] || trace->left_out[SL_SOURCE_SOFTWARE] ||
           trace->left_out[SL_SOURCE_BUS] || sl_window_is_set(&trace->active[0]->window);
}

/* The tally of the selected events. */
static inline const sl_tally *sl_track_tally(const sl_track *track)
{
    return sl_window_is_set(&track->window) ? &track->window.tally : &track->feed.sink.tally;
}

/* Where `event` points to its message, or NULL. To keep the event, point this at a copy. */
const sl_message **sl_message_slot(const sl_trace *trace, const sl_event *event);

#endif
