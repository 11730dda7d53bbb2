/* Any format that a description gives. */
#ifndef SL_DECODE_DESCRIBED_DESCRIBED_H
#define SL_DECODE_DESCRIBED_DESCRIBED_H

#include "decode/protocol.h"

extern const sl_protocol sl_described_protocol;

/* How a stream has fared so far. */
typedef struct sl_fit {
    uint64_t run; /* of valid messages, up to here */
    uint64_t longest_run;
    bool is_unmarked;        /* as in a format that realigns, so that a run can be chance */
    bool has_skipped;        /* bytes, in looking for a sync */
    char first_failure[160]; /* empty until there is one */
} sl_fit;

const sl_fit *sl_described_fit(const sl_decoder *decoder);

#endif
