/* The state that the parts of the perf.data reader share. One pass over the records gathers what
 * they say; the capture is put together after it, since records come in no useful order. */
#ifndef SL_CAPTURE_PERF_READER_H
#define SL_CAPTURE_PERF_READER_H

#include "base/index.h"
#include "capture/capture.h"
#include "capture/perf/fields.h"
#include "capture/perf/system.h"

/* Linux's PERF_RECORD_*. They are spelled out here because a file can be newer than our headers. */
enum {
    SL_RECORD_MMAP = 1,
    SL_RECORD_LOST = 2,
    SL_RECORD_COMM = 3,
    SL_RECORD_THROTTLE = 5,
    SL_RECORD_FORK = 7,
    SL_RECORD_SAMPLE = 9,
    SL_RECORD_MMAP2 = 10,
    SL_RECORD_AUX = 11,
    SL_RECORD_LOST_SAMPLES = 13,
    SL_RECORD_AUX_OUTPUT_HW_ID = 21,
    SL_RECORD_HEADER_ATTR = 64,
    SL_RECORD_HEADER_TRACING_DATA = 66,
    SL_RECORD_HEADER_BUILD_ID = 67,
    SL_RECORD_AUXTRACE_INFO = 70,
    SL_RECORD_AUXTRACE = 71,
    SL_RECORD_STAT = 76,
    SL_RECORD_STAT_ROUND = 77,
    SL_RECORD_EVENT_UPDATE = 78,
    SL_RECORD_TIME_CONV = 79,
    SL_RECORD_HEADER_FEATURE = 80,
    SL_RECORD_COMPRESSED = 81,
    SL_RECORD_COMPRESSED2 = 83
};

enum { SL_RECORD_HEADER_SIZE = 8, SL_FIRST_ATTR_SIZE = 64, SL_FEATURE_EVENT_DESC = 12 };

typedef struct sl_perf_record {
    uint32_t type;
    uint16_t misc;
    sl_fields body;
} sl_perf_record;

/* A count, and the nanoseconds for which its event was enabled and had a counter. */
typedef struct sl_perf_reading {
    uint64_t value;
    uint64_t enabled;
    uint64_t running;
} sl_perf_reading;

typedef struct sl_perf_event {
    uint64_t sample_type;
    uint64_t read_format;
    uint64_t period; /* 0 where it varies */
    bool has_trailers;
    const char *name;
    sl_perf_reading counted; /* up to the last round */
    uint64_t counted_until;
    sl_perf_reading round; /* the sum so far of the next */
    bool is_in_round;
} sl_perf_event;

/* Where and when a record was made. The IDs are -1 where it does not say. */
typedef struct sl_perf_origin {
    uint64_t time;
    uint64_t ordinal;
    int32_t pid;
    int32_t tid;
    int32_t cpu;
    bool has_time;
} sl_perf_origin;

/* One CPU's trace unit. */
typedef struct sl_perf_unit {
    int32_t cpu;
    sl_device device;
    uint32_t sink;
    uint8_t trace_id;
    bool has_hardware_id;
    sl_buffer *raw; /* these two are NULL until they have trace */
    sl_buffer *framed;
} sl_perf_unit;

typedef struct sl_perf_reader {
    sl_capture *capture;
    sl_perf_system *system;
    const sl_file *file;
    sl_files *files;
    sl_warnings *warnings;
    sl_error *error;
    sl_arena scratch; /* freed once the capture is made */

    uint64_t offset; /* of the record in hand, or of the compressed one that holds it */
    uint64_t ordinal;
    bool is_cut;
    uint64_t bad_records;
    uint64_t first_bad_offset;

    sl_perf_event *events;
    size_t event_count;
    struct sl_perf_id *ids;
    size_t id_count;
    size_t sorted_id_count;
    unsigned id_sorts;

    struct sl_perf_build_id *build_ids;
    size_t build_id_count;

    sl_sample_row *rows; /* those that are not in `sorted_runs` yet */
    size_t row_count;
    sl_file *sorted_runs;
    uint64_t lost_records;
    uint64_t lost_samples;
    sl_index caller_index;
    uint64_t lost_chains;
    bool chains_failed; /* and the error says why */

    sl_perf_unit *units;
    size_t unit_count;
    size_t virtual_time_count; /* of those that stamp with the architected counter */
    sl_clock_link conversion;
    sl_buffer *raw_of_no_unit;
    struct sl_perf_hardware_id *hardware_ids;
    size_t hardware_id_count;
    sl_arena stretches; /* holds the next two, until they are cut into pieces */
    struct sl_perf_run *runs;
    size_t run_count;
    struct sl_perf_chunk *chunks;
    size_t chunk_count;
    bool is_snapshot;
    bool has_foreign_trace;
    bool has_pcie_trace; /* HiSilicon's */
} sl_perf_reader;

/* Every function that returns false has filled in the error. A record that is malformed is counted
 * and skipped instead: its parser leaves `body.overran` set. */

/* sections.c */
bool sl_perf_read_sections(sl_perf_reader *reader);

/* records.c */
bool sl_perf_read_records(sl_perf_reader *reader, uint64_t start, uint64_t end);
void sl_perf_note_bad_record(sl_perf_reader *reader);
const char *sl_perf_string(sl_perf_reader *reader, sl_fields fields);

/* events.c */
bool sl_perf_add_event(sl_perf_reader *reader, sl_fields attr, sl_fields ids);
sl_perf_event *sl_perf_find_event(sl_perf_reader *reader, uint64_t id);
/* Whether `attr` gives records the same fields as the event has. */
bool sl_perf_has_layout(const sl_perf_event *event, sl_fields attr);
bool sl_perf_take_attr(sl_perf_reader *reader, sl_perf_record *record);
bool sl_perf_take_event_update(sl_perf_reader *reader, sl_perf_record *record);
sl_perf_origin sl_perf_take_trailer(sl_perf_reader *reader, sl_perf_record *record);
sl_sample_row sl_perf_parse_sample(sl_perf_reader *reader, sl_perf_record *record);
bool sl_perf_finish_events(sl_perf_reader *reader);

/* callers.c. Gives what a row keeps of a call chain. */
uint32_t sl_perf_take_chain(sl_perf_reader *reader, sl_fields *body);

/* features.c */
bool sl_perf_uses_feature(uint64_t feature);
/* Takes the events from the copy that is kept with their names. It adds none unless all are sound.
 */
bool sl_perf_copy_events(sl_perf_reader *reader, sl_fields fields);
bool sl_perf_read_feature(sl_perf_reader *reader, uint64_t feature, sl_fields *fields);
bool sl_perf_take_feature(sl_perf_reader *reader, sl_perf_record *record);

/* changes.c */
bool sl_perf_take_mapping(sl_perf_reader *reader, sl_perf_record *record);
bool sl_perf_take_comm(sl_perf_reader *reader, sl_perf_record *record);
bool sl_perf_take_fork(sl_perf_reader *reader, sl_perf_record *record);
bool sl_perf_take_build_id(sl_perf_reader *reader, sl_perf_record *record);
void sl_perf_finish_changes(sl_perf_reader *reader);

/* counts.c */
bool sl_perf_take_count(sl_perf_reader *reader, sl_perf_record *record);
bool sl_perf_take_round(sl_perf_reader *reader, sl_perf_record *record);

/* clocks.c */
bool sl_perf_take_time_conversion(sl_perf_reader *reader, sl_perf_record *record);
void sl_perf_read_clock_data(sl_perf_reader *reader, sl_fields *fields);
void sl_perf_finish_clocks(sl_perf_reader *reader);

/* rows.c */
bool sl_perf_add_row(sl_perf_reader *reader, sl_sample_row row);
bool sl_perf_take_throttle(sl_perf_reader *reader, sl_perf_record *record);
bool sl_perf_take_sample(sl_perf_reader *reader, sl_perf_record *record);
bool sl_perf_take_loss(sl_perf_reader *reader, sl_perf_record *record);
bool sl_perf_finish_samples(sl_perf_reader *reader);

/* units.c */
bool sl_perf_take_metadata(sl_perf_reader *reader, sl_perf_record *record);
bool sl_perf_take_hardware_id(sl_perf_reader *reader, sl_perf_record *record);
bool sl_perf_finish_units(sl_perf_reader *reader);
/* The buffer for what a CPU wrote, made on first use, with its sources. `cpu` may be -1. */
sl_buffer *sl_perf_buffer_for(sl_perf_reader *reader, int32_t cpu, bool is_raw);

/* fragments.c */
bool sl_perf_take_aux(sl_perf_reader *reader, sl_perf_record *record);
/* The record's trace is the `size` bytes at `file_offset`. It is sound if a record follows it. */
bool sl_perf_take_chunk(sl_perf_reader *reader, sl_perf_record *record, uint64_t file_offset,
                        uint64_t size, bool is_sound);
bool sl_perf_finish_trace(sl_perf_reader *reader);

#define SL_COMPARE(a, b) (((a) > (b)) - ((a) < (b)))

#endif
