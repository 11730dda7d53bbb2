/* A DSTREAM probe's blocks, each of which ends in eight bytes that are not trace. */
#ifndef SL_CAPTURE_DSTREAM_H
#define SL_CAPTURE_DSTREAM_H

#include "capture/buffer.h"

/* Notes where the blocks of a complete buffer shift. It does nothing for another framing. */
bool sl_dstream_find_shifts(sl_buffer *buffer, sl_arena *arena, sl_error *error);

/* From an offset in the trace to one among the bytes that are stored, and back. */
uint64_t sl_dstream_stored_offset(const sl_buffer *buffer, uint64_t offset);
uint64_t sl_dstream_size(const sl_buffer *buffer);

bool sl_dstream_read(const sl_buffer *buffer, uint64_t offset, uint8_t *into, size_t size,
                     sl_error *error);

#endif
