/* The pieces of a buffer that were read last, each split into the bytes of all its sources. While
 * the sources keep abreast, only the first to need a piece reads it and takes its frames apart. */
#ifndef SL_DECODE_SPLITS_H
#define SL_DECODE_SPLITS_H

#include "capture/buffer.h"
#include "decode/frames/deframe.h"

enum { SL_FRAMES_PIECE = 32 * 1024 };

typedef struct sl_splits sl_splits;

/* `span` is how far apart in the buffer the sources may be. */
sl_splits *sl_splits_new(const sl_buffer *buffer, uint64_t span, sl_error *error);
void sl_splits_free(sl_splits *splits);

/* Where a stream stands in the buffer, and what it wants next. */
typedef struct sl_split_request {
    uint64_t offset;
    size_t size; /* the same for each source, and no more than a piece */
    unsigned id;
    sl_deframer *deframer; /* its ID must be up to date, which sl_deframe() does not ensure */
} sl_split_request;

/* As sl_deframe() of those bytes, where they have no losses. Any thread may call it. */
bool sl_splits_read(sl_splits *splits, sl_split_request request, uint8_t *into, sl_deframed *done,
                    sl_error *error);

#endif
