/* What the answers of history, latency, bus and diff are made of. An answer's strings and arrays
 * last as long as it does. docs/history.md has the forms of a point and of an address range.
 * These structs are fixed, since others hold them by value. */
#ifndef SIGHTLINE_QUESTION_H
#define SIGHTLINE_QUESTION_H

#include <sightline/output.h>

/* From `low` to `high`, both included. */
typedef struct sl_interval {
    uint64_t low;
    uint64_t high;
} sl_interval;

typedef struct sl_bin {
    sl_interval values;
    uint64_t count;
} sl_bin;

/* The bounds of a moment. One that is not known is 0 or UINT64_MAX. */
typedef struct sl_when {
    uint64_t earliest;
    uint64_t latest;
    uint16_t clock; /* two moments compare only if they have the same one, and the same unit */
    uint8_t unit;   /* sl_unit: nanoseconds, ticks, or none where there is no time */
    bool has_earliest;
    bool has_latest;
} sl_when;

/* A place in the code. A pointer is NULL where the images do not say. */
typedef struct sl_site {
    const char *function;
    const char *file;
    unsigned line;
    bool has_address;
    uint64_t address;
    uint64_t offset; /* in the function */
    uint64_t reserved[2];
} sl_site;

#endif
