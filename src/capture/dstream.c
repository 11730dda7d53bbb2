/* Arm does not document the trailer. In real dumps it ends in a 12-bit count that falls by one
 * with each block, which finds the blocks again after bytes were lost or added. A dump without such
 * counts is taken as it lies. */
#include "capture/dstream.h"

#include "base/bits.h"

enum {
    BLOCK = 512,
    PAYLOAD = 504,
    COUNT_AT = BLOCK - 2,
    COUNT_MASK = 0xFFF,
    CONVINCING_BLOCKS = 4,
    PIECE = 32 * BLOCK,
    MAX_SHIFTS = 4096
};

static uint64_t payload_of(uint64_t stored)
{
    return stored / BLOCK * PAYLOAD + SL_MIN(stored % BLOCK, PAYLOAD);
}

/* Of those at or before `offset`. */
static size_t count_shifts(const sl_buffer *buffer, uint64_t offset)
{
    size_t low = 0;
    for (size_t high = buffer->shift_count; low < high;) {
        size_t middle = low + (high - low) / 2;
        if (buffer->shifts[middle].offset <= offset)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

static sl_block_shift last_of(const sl_buffer *buffer, size_t shift_count)
{
    return shift_count ? buffer->shifts[shift_count - 1] : (sl_block_shift){0};
}

/* An offset, counted from the start of the block in which its shift lies. */
static uint64_t since(sl_block_shift shift, uint64_t offset)
{
    return offset - shift.offset + shift.lacking;
}

uint64_t sl_dstream_stored_offset(const sl_buffer *buffer, uint64_t offset)
{
    sl_block_shift shift = last_of(buffer, count_shifts(buffer, offset));
    uint64_t within = since(shift, offset);
    return shift.stored + within / PAYLOAD * BLOCK + within % PAYLOAD - shift.lacking;
}

static uint64_t offset_after_last_shift(const sl_buffer *buffer, uint64_t stored)
{
    sl_block_shift shift = last_of(buffer, buffer->shift_count);
    return shift.offset + payload_of(stored - shift.stored + shift.lacking) - shift.lacking;
}

uint64_t sl_dstream_size(const sl_buffer *buffer)
{
    return offset_after_last_shift(buffer, sl_buffer_stored_size(buffer));
}

bool sl_dstream_read(const sl_buffer *buffer, uint64_t offset, uint8_t *into, size_t size,
                     sl_error *error)
{
    uint8_t blocks[PIECE];
    while (size) {
        size_t passed = count_shifts(buffer, offset);
        uint64_t end = passed < buffer->shift_count ? buffer->shifts[passed].offset : UINT64_MAX;
        size_t skipped = (size_t)(since(last_of(buffer, passed), offset) % PAYLOAD);
        if (!sl_buffer_read_stored(buffer, sl_dstream_stored_offset(buffer, offset),
                                   blocks + skipped, PIECE - skipped, error))
            return false;
        for (size_t at = 0; size && offset < end && at < PIECE; at += BLOCK, skipped = 0) {
            size_t part = (size_t)SL_MIN(SL_MIN(size, PAYLOAD - skipped), end - offset);
            memcpy(into, blocks + at + skipped, part);
            offset += part;
            into += part;
            size -= part;
        }
    }
    return true;
}

typedef struct finder {
    uint64_t size;
    uint64_t good_end; /* of the last block that is known to be in its place, or 0 */
    unsigned good_count;
} finder;

static unsigned count_before(const uint8_t *end)
{
    return sl_load16(end - (BLOCK - COUNT_AT)) & COUNT_MASK;
}

/* Whether a block ends at `end`, which is byte `at` of the dump. Too near the dump's end for a row
 * of counts, they must go on from the last good one, and the last block must be whole. */
static bool ends_block(const finder *f, const uint8_t *end, uint64_t at)
{
    unsigned count = count_before(end);
    unsigned fall = (f->good_count - count) & COUNT_MASK;
    if (f->good_end && at == f->good_end + BLOCK && fall == 1)
        return true;
    for (size_t i = 1; i < CONVINCING_BLOCKS; i++) {
        if (at + i * BLOCK > f->size)
            return f->good_end && (f->size - at) % BLOCK == 0 && fall && fall <= CONVINCING_BLOCKS;
        if (((count - count_before(end + i * BLOCK)) & COUNT_MASK) != i)
            return false;
    }
    return true;
}

/* The damage lies somewhere between the two trailers. What is in the block that ends at `end` goes
 * with the new place of the blocks, and what is before it with the old. */
static bool add_shift(sl_buffer *buffer, uint64_t good_end, uint64_t end, sl_arena *arena,
                      sl_error *error)
{
    uint64_t kept = SL_MIN(end - good_end, BLOCK);
    bool has_payload = kept > BLOCK - PAYLOAD;
    sl_block_shift shift = {.stored = has_payload ? end - kept : end,
                            .suspect = offset_after_last_shift(buffer, good_end),
                            .lacking = has_payload ? (unsigned)(BLOCK - kept) : 0};
    shift.offset = offset_after_last_shift(buffer, has_payload ? shift.stored : good_end);
    sl_block_shift *added = SL_APPEND(arena, buffer->shifts, buffer->shift_count, error);
    if (added)
        *added = shift;
    return added;
}

bool sl_dstream_find_shifts(sl_buffer *buffer, sl_arena *arena, sl_error *error)
{
    if (buffer->framing != SL_FRAMING_DSTREAM)
        return true;
    finder f = {.size = sl_buffer_stored_size(buffer)};
    uint8_t piece[PIECE + CONVINCING_BLOCKS * BLOCK];
    /* Each piece starts with the count of a block that would end at `first`. */
    for (uint64_t at = BLOCK - COUNT_AT; at <= f.size && buffer->shift_count < MAX_SHIFTS;) {
        uint64_t first = at;
        if (!sl_buffer_read_stored(buffer, first - (BLOCK - COUNT_AT), piece, sizeof piece, error))
            return false;
        for (; at <= f.size && at < first + PIECE - BLOCK; at++) {
            const uint8_t *end = piece + (at - first) + (BLOCK - COUNT_AT);
            if (!ends_block(&f, end, at))
                continue;
            if ((at - f.good_end) % BLOCK && !add_shift(buffer, f.good_end, at, arena, error))
                return false;
            f.good_end = at;
            f.good_count = count_before(end);
            if (at + BLOCK <= f.size && ends_block(&f, end + BLOCK, at + BLOCK))
                at += BLOCK - 1;
        }
    }
    return true;
}
