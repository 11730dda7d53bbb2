/* Finding where a buffer's frames start, and where they shift after bytes were lost or added.
 * Frames in memory have no mark, so the evidence is which alignment gives packets that parse. */
#ifndef SL_DECODE_FRAMES_ALIGN_H
#define SL_DECODE_FRAMES_ALIGN_H

#include "decode/frames/deframe.h"
#include "decode/protocol.h"

/* Whole frames lie from `start` up to `end`. */
typedef struct sl_frame_run {
    uint64_t start;
    uint64_t end;
} sl_frame_run;

typedef struct sl_frame_runs {
    sl_frame_run *items;
    size_t count;
    bool lacks_syncs; /* as frames in memory do */
} sl_frame_runs;

/* `part` is the whole buffer, or one of its fragments.
 * `decoders` has a fresh decoder at each trace ID that can be decoded, and NULL elsewhere. */
bool sl_align_frames(const sl_buffer *buffer, sl_frame_run part,
                     const sl_decoder *const decoders[SL_TRACE_IDS], sl_frame_runs *runs,
                     sl_arena *arena, sl_error *error);

#endif
