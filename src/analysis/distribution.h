/* Many values in little memory. A distribution is exact while it has up to 2,048 different values;
 * after that it keeps their leading bits, and each answer says between which two values it lies.
 * A zeroed one is empty. */
#ifndef SL_ANALYSIS_DISTRIBUTION_H
#define SL_ANALYSIS_DISTRIBUTION_H

#include <sightline/latency.h>

typedef struct sl_distribution {
    uint64_t count;
    double sum;
    sl_bin *bins; /* in order; a bin's ends are values that were added */
    unsigned bin_count;
    unsigned dropped_bits; /* a value keeps its leading 64 bits less these */
} sl_distribution;

/* False where memory runs out. */
bool sl_distribution_add(sl_distribution *distribution, uint64_t value);
void sl_distribution_free(sl_distribution *distribution);

/* The least value that `percent` of all do not exceed: 0 is the minimum, and 100 the maximum.
 * Both of those are exact. */
sl_interval sl_percentile(const sl_distribution *distribution, unsigned percent);

enum { SL_MAX_BARS = 16 };

typedef struct sl_histogram {
    sl_bin bars[SL_MAX_BARS]; /* in order, the empty ones between others included */
    unsigned count;
} sl_histogram;

/* How many of the values are known to be `least` or more. */
uint64_t sl_count_from(const sl_distribution *distribution, uint64_t least);

/* Bars of one width, or where the values spread widely, of widths that grow by a factor. */
sl_histogram sl_histogram_of(const sl_distribution *distribution);

#endif
