/* A trace buffer: pieces of files, read as one run of bytes. */
#ifndef SL_CAPTURE_BUFFER_H
#define SL_CAPTURE_BUFFER_H

#include "base/file.h"

typedef enum sl_framing {
    SL_FRAMING_NONE,
    SL_FRAMING_FRAMES, /* CoreSight frames, with or without a trace port's syncs */
    SL_FRAMING_DSTREAM /* the same, in a probe's blocks */
} sl_framing;

typedef struct sl_extent {
    const sl_file *file;
    uint64_t offset;
    uint64_t size;
    uint64_t start; /* the size of those before it */
} sl_extent;

/* One run of the trace units, which owes nothing to the bytes before it. */
typedef struct sl_fragment {
    uint64_t start;        /* in the buffer */
    uint32_t number;       /* of its session, in its capture */
    bool is_truncated;     /* trace was lost before the next one */
    bool may_have_slipped; /* bytes may have been lost or added, in it or before it */
} sl_fragment;

/* From here on, a probe's blocks lie in a new place. */
typedef struct sl_block_shift {
    uint64_t offset;
    uint64_t stored;
    uint64_t suspect; /* the offset up to which the blocks before it were sound */
    unsigned lacking; /* bytes, from the start of its first block */
} sl_block_shift;

typedef struct sl_buffer {
    const char *name;
    sl_framing framing;
    sl_extent *extents;
    size_t extent_count;
    sl_fragment *fragments; /* none, where it is all one run; each starts with a whole frame */
    size_t fragment_count;
    sl_block_shift *shifts;
    size_t shift_count;
} sl_buffer;

bool sl_buffer_append(sl_buffer *buffer, sl_extent extent, sl_arena *arena, sl_error *error);

/* The extents that are appended from now on are this fragment's. */
bool sl_buffer_begin_fragment(sl_buffer *buffer, sl_fragment fragment, sl_arena *arena,
                              sl_error *error);

/* Sizes and offsets leave out what a probe added. */
uint64_t sl_buffer_size(const sl_buffer *buffer);

/* Bytes past the end read as zeros. Any thread may call it. */
bool sl_buffer_read(const sl_buffer *buffer, uint64_t offset, uint8_t *into, size_t size,
                    sl_error *error);

/* The same two, with what a probe added. */
uint64_t sl_buffer_stored_size(const sl_buffer *buffer);
bool sl_buffer_read_stored(const sl_buffer *buffer, uint64_t stored, uint8_t *into, size_t size,
                           sl_error *error);

/* The file that holds a byte, and where. The buffer must have an extent. */
const sl_file *sl_buffer_locate(const sl_buffer *buffer, uint64_t offset, uint64_t *file_offset);

#endif
