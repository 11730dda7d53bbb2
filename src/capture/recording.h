/* What `sightline record` and `collect` add to a snapshot folder. docs/capture-format.md has the
 * files. */
#ifndef SL_CAPTURE_RECORDING_H
#define SL_CAPTURE_RECORDING_H

#include "base/file.h"
#include "event/clock_link.h"

enum { SL_RECORDING_FORMAT = 1 };

typedef enum sl_buffer_fill {
    SL_FILL_PARTIAL,   /* it holds all that reached it */
    SL_FILL_WRAPPED,   /* the oldest trace was overwritten */
    SL_FILL_FULL,      /* the newest trace found no room */
    SL_FILL_UNBOUNDED, /* its write pointer was lost, so an earlier run's trace may follow */
    SL_FILL_UNORDERED, /* the same, and it may have wrapped, at an unknown place */
    SL_FILLS
} sl_buffer_fill;

const char *sl_fill_name(sl_buffer_fill fill);

/* What the user must know of the buffer, after its name; or NULL. `code` gets the warning's. */
const char *sl_fill_caveat(sl_buffer_fill fill, const char **code);

typedef struct sl_saved_setting {
    const char *name; /* BLOCK.NAME */
    const char *value;
} sl_saved_setting;

/* Whether the setting keeps some of that trace unit's instructions out of the trace. */
bool sl_is_filter_of(const sl_saved_setting *setting, const char *unit);

typedef struct sl_memory_range {
    const char *name;
    const char *kind; /* "ram", "reserved", "program", "trace" or "device" */
    uint64_t address;
    uint64_t size;
} sl_memory_range;

/* Zeroed for any other capture. A file is mapped; it, or a string, is NULL where there is none. */
typedef struct sl_recording {
    unsigned format;
    const char *version; /* of sightline */
    const char *target;
    const char *platform;
    const char *command;
    const char *note;
    const char *end;      /* one word, such as "exit" or "fault" */
    const char *end_text; /* a clause */
    const char *sink;
    sl_buffer_fill fill;
    uint64_t buffer_size; /* of the hardware's */
    bool has_checksum;    /* of the trace's file, as it was written */
    uint64_t bytes, crc32;
    bool has_pairs;
    sl_clock_pair pairs[2]; /* from the start and the end */
    sl_saved_setting *settings;
    size_t setting_count;
    sl_memory_range *memory;
    size_t memory_count;
    const sl_file *platform_file;
    const sl_file *state_file;
    const sl_file *markers_file;
    const sl_file **descriptions; /* the user's first */
    size_t description_count;
} sl_recording;

/* Reads the files in a snapshot's folder, if recording.ini is among them. */
struct sl_snapshot;
bool sl_recording_read(struct sl_snapshot *snapshot);

/* False, saying how, where the trace's file is not as it was recorded. It reads all of the file. */
struct sl_capture;
bool sl_recording_is_intact(const struct sl_capture *capture, sl_error *change);

#endif
