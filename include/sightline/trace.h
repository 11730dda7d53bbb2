/* Opening captures, and reading their events as one timeline. */
#ifndef SIGHTLINE_TRACE_H
#define SIGHTLINE_TRACE_H

#include <sightline/event.h>

typedef struct sl_trace sl_trace;

typedef enum sl_detail {
    SL_DETAIL_RANGES,
    SL_DETAIL_INSTRUCTIONS, /* an instruction event for each one, in place of ranges */
    SL_DETAIL_PACKETS       /* packet events only, source by source; needs no code */
} sl_detail;

typedef enum sl_unit {
    SL_UNIT_NONE, /* no limit */
    SL_UNIT_NS,
    SL_UNIT_TICKS,
    SL_UNIT_CYCLES,      /* counted for each source from its start */
    SL_UNIT_INSTRUCTIONS /* likewise */
} sl_unit;

typedef struct sl_position {
    sl_unit unit;
    uint64_t value;
} sl_position;

/* Code to use before the capture's own. Fixed, as is sl_source_map, since they come in arrays. */
typedef struct sl_image {
    const char *path;
    uint64_t address; /* of a raw image; for an ELF file, added to the addresses it is linked at */
    bool is_elf;
} sl_image;

/* Source paths that start with `from` are shown as starting with `to`. */
typedef struct sl_source_map {
    const char *from;
    const char *to;
} sl_source_map;

/* How to read the captures that are raw dumps. Each field may be left zero. Fixed: a later option
 * of a dump goes at the end of sl_options. */
typedef struct sl_raw_options {
    const char *protocol; /* "etm3", "ptm", "etm4", "ete", "stm" or "itm" */
    const char *framing;  /* "none", "frames", "tpiu" or "dstream" */
    const unsigned *ids;  /* the trace IDs to decode from frames */
    size_t id_count;
    const char *const *registers; /* each "NAME=VALUE" */
    size_t register_count;
    const char *core; /* its type, such as "Cortex-M3" */
    uint64_t wrap_at; /* where a circular buffer's oldest byte is */
} sl_raw_options;

/* Called now and then on the caller's thread, with the trace bytes done. False cancels. */
typedef bool (*sl_progress)(void *user, uint64_t done, uint64_t total);

/* Zero is the default of every field but the first three. sl_open() copies what it keeps. */
typedef struct sl_options {
    size_t size;                 /* sizeof(sl_options) */
    const char *const *captures; /* snapshots, perf.data files, dumps or listings; "-" is stdin */
    size_t capture_count;
    const sl_image *images; /* where they overlap, the later wins */
    size_t image_count;
    const sl_source_map *source_maps;
    size_t source_map_count;
    const char *symfs;   /* the root of the files that a perf.data names */
    const char *markers; /* a file of names for STM and ITM values and channels */
    sl_raw_options raw;
    const char *const *descriptions; /* files or built-in names, for dumps and for monitors */
    size_t description_count;
    /* Only the sources of "dddi", "pxdi", "noc", "stm" or "etm", which are looked for in a dump. */
    const char *module;
    /* These three select transfers: bus events, data trace and, for masters, STM writes. All that
     * is no transfer goes too, except in a question, which needs the code. */
    const char *addresses; /* ADDRESS, START..END, START+SIZE or a symbol; also selects code */
    sl_access direction;
    const char *const *masters; /* each a number, or a name such as "DMA0" */
    size_t master_count;
    const char *const *sources; /* only these: by name, core or trace ID */
    size_t source_count;
    sl_position from;
    sl_position to;    /* a time is included; a count of cycles or instructions is not */
    uint64_t clock_hz; /* of timestamps; overrides the capture's */
    sl_detail detail;
    unsigned threads; /* the default is one for each processor, up to 8 */
    sl_progress progress;
    void *progress_user;
} sl_options;

/* May grow. */
typedef struct sl_source {
    const char *name;
    const char *protocol; /* "etm4", "ete", or what the capture calls one that is not decoded */
    const char *core;     /* the name of the core it traces, or NULL */
    const char *buffer;
    int core_number;   /* or -1 */
    int trace_id;      /* or -1 */
    bool decoded;      /* false where a warning says why not */
    bool simulated;    /* it did not come from hardware */
    uint64_t clock_hz; /* or 0 */
    uint64_t bytes;    /* of trace, frames removed */
    /* Counts of the selected events, filled in at the end of the trace. */
    uint64_t instructions;
    uint64_t exceptions;
    uint64_t timestamps;
    uint64_t cycles;
    uint64_t gaps;
    uint64_t overflows;
} sl_source;

/* A pointer is NULL where the images do not say. May grow. */
typedef struct sl_location {
    const char *image; /* the file's name, without its folder */
    uint64_t image_offset;
    const char *function;
    uint64_t function_offset;
    const char *file;
    unsigned line;
} sl_location;

SL_API sl_trace *sl_open(const sl_options *options, sl_error *error);
SL_API void sl_close(sl_trace *trace);

/* Gives the next batch of events in time order, valid until the next call. A count of 0 is the
 * end. A trace with no valid packet fails, with the cause. */
SL_API bool sl_read(sl_trace *trace, const sl_event **events, size_t *count, sl_error *error);

/* Decodes to the end for the counts and warnings alone, which is much faster than reading. */
SL_API bool sl_skim(sl_trace *trace, sl_error *error);

/* What these give lasts until sl_close(). Warnings about the files are there after sl_open();
 * those about the trace are added at its end. */
SL_API const sl_source *sl_source_at(const sl_trace *trace, size_t index);
SL_API const sl_warning *sl_warning_at(const sl_trace *trace, size_t index);

/* Names an address of `event`. The result is valid until the next call. */
SL_API const sl_location *sl_locate(sl_trace *trace, const sl_event *event, uint64_t address);

/* An event's message, or NULL. Bus events have one, and so do most events from a listing. */
SL_API const sl_message *sl_message_of(const sl_trace *trace, const sl_event *event);

/* Walks a sample's call chain outwards: start with `*chain` as the sample has it. Gives an address
 * within each calling instruction in turn, and then false. */
SL_API bool sl_next_caller(const sl_trace *trace, size_t source, uint32_t *chain,
                           uint64_t *address);

/* The name of a packet event's kind, such as "atom-f3". */
SL_API const char *sl_packet_name(const sl_trace *trace, const sl_event *event);

/* Reads a number with its unit: "1.5ms", "200ticks", "1000insns". */
SL_API bool sl_parse_position(const char *text, sl_position *position, sl_error *error);

#endif
