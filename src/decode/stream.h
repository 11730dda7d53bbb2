/* A window that slides over the bytes of one source, frames removed. memcpy() can copy one. */
#ifndef SL_DECODE_STREAM_H
#define SL_DECODE_STREAM_H

#include "decode/survey.h"

enum { SL_STREAM_PIECE = SL_FRAMES_PIECE };

/* What comes after the window's last byte. */
typedef enum sl_stream_edge {
    SL_EDGE_MORE,
    SL_EDGE_CUT,
    SL_EDGE_FRAGMENT, /* the source's next fragment */
    SL_EDGE_END
} sl_stream_edge;

typedef struct sl_stream {
    const sl_survey *survey;
    unsigned id;
    size_t stride;
    const sl_fragment *fragment; /* that the window is in, or NULL */
    uint64_t buffer_offset;
    sl_deframer deframer;
    bool has_stale_id; /* so it cannot split a piece for the others */
    sl_stream_edge edge;
    uint64_t offset; /* in the source, of window[start] */
    size_t start;
    size_t end;
    /* A margin, the start of a packet, a piece, and a margin. */
    uint8_t window[SL_INPUT_MARGIN + SL_MAX_UNTAKEN + SL_STREAM_PIECE + SL_DEFRAME_SLACK +
                   SL_INPUT_MARGIN];
} sl_stream;

/* `id` is 0 for a buffer without frames. */
bool sl_stream_open(sl_stream *stream, const sl_survey *survey, unsigned id, uint64_t offset,
                    sl_error *error);

/* Adds bytes to the window, or finds its edge. No more than SL_MAX_UNTAKEN may be left in it. */
bool sl_stream_fill(sl_stream *stream, sl_error *error);

/* Drops what is left in the window, and goes on after the cut or in the next fragment. */
void sl_stream_pass_cut(sl_stream *stream);

static inline void sl_stream_advance(sl_stream *stream, size_t size)
{
    stream->start += size;
    stream->offset += size;
}

#endif
