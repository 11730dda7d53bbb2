/* Taking CoreSight frames apart. A trace port's full and half syncs are skipped wherever they
 * stand, since no frame can hold them. */
#ifndef SL_DECODE_FRAMES_DEFRAME_H
#define SL_DECODE_FRAMES_DEFRAME_H

#include "decode/frames/vector.h"

enum {
    SL_TRACE_IDS = 128,
    SL_LAST_SOURCE_ID = 0x6F,
    /* Each function may read, and take, this many bytes past the size it was given. */
    SL_DEFRAME_LOOKAHEAD = 4,
    /* sl_deframe() writes up to this many bytes more than it reads. */
    SL_DEFRAME_SLACK = 3 * SL_FRAME_SIZE
};

/* Zeroed, it is at the start of a frame, in data that belongs to no source. */
typedef struct sl_deframer {
    uint8_t id;
    uint8_t filled; /* bytes of `partial` */
    uint8_t doubts; /* so many more syncs that would move the frames are taken for damage */
    uint8_t partial[SL_FRAME_SIZE];
} sl_deframer;

typedef struct sl_deframed {
    size_t taken;
    size_t written;
    bool lost; /* bytes of the source were lost right after those written */
} sl_deframed;

/* Copies out one source's bytes, and stops early where some were lost. */
sl_deframed sl_deframe(sl_deframer *deframer, const uint8_t *bytes, size_t size, unsigned id,
                       uint8_t *into);

typedef struct sl_census {
    uint64_t bytes[SL_TRACE_IDS];
    uint64_t losses; /* frames cut short by a sync, and reserved IDs */
} sl_census;

/* Adds to the count of every source's bytes, and returns how many bytes it took. */
size_t sl_count_frames(sl_deframer *deframer, const uint8_t *bytes, size_t size, sl_census *census);

/* Copies out the bytes of every ID at once. Each needs room for its count, and a frame more. */
void sl_split_frames(sl_deframer deframer, const uint8_t *bytes, size_t size,
                     uint8_t *const into[SL_TRACE_IDS]);

#endif
