/* How a faulty run differs from a healthy one. */
#ifndef SIGHTLINE_DIFF_H
#define SIGHTLINE_DIFF_H

#include <sightline/bus.h>

typedef struct sl_diff sl_diff;

/* Zero is the default of every field but the first. */
typedef struct sl_diff_options {
    size_t size;             /* sizeof(sl_diff_options) */
    size_t rows;             /* that are written as text; 0 for all */
    const char *const *maps; /* each "VIRTUAL=PHYSICAL+SIZE" */
    size_t map_count;
} sl_diff_options;

typedef enum sl_difference_kind {
    SL_DIFFERENCE_END, /* of the run */
    SL_DIFFERENCE_EXCEPTION,
    SL_DIFFERENCE_FUNCTION,
    SL_DIFFERENCE_MARKER,
    SL_DIFFERENCE_ADDRESS,
    SL_DIFFERENCE_FINDING, /* a fault on the buses */
    SL_DIFFERENCE_PATH,
    SL_DIFFERENCE_LATENCY,
    SL_DIFFERENCE_BANDWIDTH,
    SL_DIFFERENCE_COUNTER,
    SL_DIFFERENCE_SETTING
} sl_difference_kind;

typedef enum sl_change { SL_CHANGED, SL_ONLY_IN_GOOD, SL_ONLY_IN_BAD } sl_change;

/* May grow. */
typedef struct sl_difference {
    sl_difference_kind kind;
    sl_change change;
    const char *name;
    const char *summary;
    const char *unit; /* of the two figures, such as "entries"; NULL where there are none */
    uint64_t good;
    uint64_t bad;
    sl_site site; /* in the bad run, unless only the good one has it */
    sl_when when; /* likewise */
    bool has_address;
    uint64_t address;           /* on the bus */
    const sl_suspect *suspects; /* that can have made the access; a lone one is also the site */
    size_t suspect_count;
} sl_difference;

/* Reads both traces to their ends. Free the result before closing them. */
SL_API sl_diff *sl_diff_make(sl_trace *good, sl_trace *bad, const sl_diff_options *options,
                             sl_error *error);
SL_API void sl_diff_free(sl_diff *diff);

/* The most telling difference is first. A note says what was allowed for, or could not be
 * compared. */
SL_API const sl_difference *sl_difference_at(const sl_diff *diff, size_t index);
SL_API const char *sl_diff_note_at(const sl_diff *diff, size_t index);

SL_API const char *sl_difference_kind_name(sl_difference_kind kind);

SL_API bool sl_write_diff(const sl_diff *diff, sl_format format, sl_destination to,
                          sl_error *error);

#endif
