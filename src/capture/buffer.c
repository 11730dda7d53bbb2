#include "capture/buffer.h"

#include "base/bits.h"
#include "capture/dstream.h"

uint64_t sl_buffer_stored_size(const sl_buffer *buffer)
{
    if (!buffer->extent_count)
        return 0;
    const sl_extent *last = &buffer->extents[buffer->extent_count - 1];
    return last->start + last->size;
}

bool sl_buffer_append(sl_buffer *buffer, sl_extent extent, sl_arena *arena, sl_error *error)
{
    extent.start = sl_buffer_stored_size(buffer);
    sl_extent *added = SL_APPEND_MOVING(arena, buffer->extents, buffer->extent_count, error);
    if (added)
        *added = extent;
    return added;
}

bool sl_buffer_begin_fragment(sl_buffer *buffer, sl_fragment fragment, sl_arena *arena,
                              sl_error *error)
{
    fragment.start = sl_buffer_stored_size(buffer);
    sl_fragment *added = SL_APPEND_MOVING(arena, buffer->fragments, buffer->fragment_count, error);
    if (added)
        *added = fragment;
    return added;
}

uint64_t sl_buffer_size(const sl_buffer *buffer)
{
    return buffer->framing == SL_FRAMING_DSTREAM ? sl_dstream_size(buffer)
                                                 : sl_buffer_stored_size(buffer);
}

/* The last extent that starts at or before `stored`. */
static const sl_extent *find_extent(const sl_buffer *buffer, uint64_t stored)
{
    size_t low = 0;
    for (size_t high = buffer->extent_count; high - low > 1;) {
        size_t middle = low + (high - low) / 2;
        if (buffer->extents[middle].start <= stored)
            low = middle;
        else
            high = middle;
    }
    return &buffer->extents[low];
}

bool sl_buffer_read_stored(const sl_buffer *buffer, uint64_t stored, uint8_t *into, size_t size,
                           sl_error *error)
{
    while (size && stored < sl_buffer_stored_size(buffer)) {
        const sl_extent *extent = find_extent(buffer, stored);
        uint64_t skipped = stored - extent->start;
        size_t part = (size_t)SL_MIN(size, extent->size - skipped);
        if (!sl_file_read(extent->file, extent->offset + skipped, into, part, error))
            return false;
        stored += part;
        into += part;
        size -= part;
    }
    memset(into, 0, size);
    return true;
}

bool sl_buffer_read(const sl_buffer *buffer, uint64_t offset, uint8_t *into, size_t size,
                    sl_error *error)
{
    if (buffer->framing == SL_FRAMING_DSTREAM)
        return sl_dstream_read(buffer, offset, into, size, error);
    return sl_buffer_read_stored(buffer, offset, into, size, error);
}

const sl_file *sl_buffer_locate(const sl_buffer *buffer, uint64_t offset, uint64_t *file_offset)
{
    uint64_t stored =
        buffer->framing == SL_FRAMING_DSTREAM ? sl_dstream_stored_offset(buffer, offset) : offset;
    const sl_extent *extent = find_extent(buffer, stored);
    *file_offset = extent->offset + (stored - extent->start);
    return extent->file;
}
