#include "decode/frames/deframe.h"

enum { FLUSH_ID = 0x7B, TRIGGER_ID = 0x7D, SYNC_BYTE = 0xFF, LAST_SYNC_BYTE = 0x7F };

/* One loop serves all jobs: it counts where there is a census, and otherwise copies. */
typedef struct pass {
    sl_census *census;
    uint8_t **places; /* where each ID goes on; or NULL, if only one is wanted */
    uint8_t *into;
    unsigned wanted;
    unsigned id;
    uint64_t run; /* bytes of `id` that the census lacks */
    bool lost;
} pass;

SL_ALWAYS_INLINE bool is_kept(const pass *p)
{
    return p->places || p->id == p->wanted;
}

/* Copies to the frame's end, whatever the size. No load passes that end, since one that is not
 * inside the store just made must wait for it. */
SL_ALWAYS_INLINE void take_data(pass *p, const uint8_t *data, unsigned start, unsigned size)
{
    if (p->census) {
        p->run += size;
        return;
    }
    unsigned first = SL_MIN(start, 8U);
    uint64_t halves[2] = {htole64(sl_load64(data + first) >> 8 * (start - first)),
                          htole64(sl_load64(data + 8) >> 8 * (start % 8))};
    memcpy(p->into, &halves[0], 8);
    memcpy(p->into + 8, &halves[1], 8);
    p->into += is_kept(p) ? size : 0;
}

SL_ALWAYS_INLINE void take_delayed_byte(pass *p, uint8_t byte, unsigned count)
{
    if (p->census) {
        p->run += count;
        return;
    }
    *p->into = byte;
    p->into += is_kept(p) ? count : 0;
}

SL_ALWAYS_INLINE void change_id(pass *p, unsigned id)
{
    if (p->census) {
        p->census->bytes[p->id] += p->run;
        p->run = 0;
    } else if (p->places) {
        p->places[p->id] = p->into;
        p->into = p->places[id];
    }
    p->id = id;
}

SL_ALWAYS_INLINE void lose(pass *p, bool is_wanted)
{
    if (p->census)
        p->census->losses++;
    else if (!p->places)
        p->lost = is_wanted;
    change_id(p, 0);
}

static bool is_reserved(unsigned id)
{
    return id > SL_LAST_SOURCE_ID && id != FLUSH_ID && id != TRIGGER_ID;
}

SL_ALWAYS_INLINE void take_frame(pass *p, const uint8_t *frame, unsigned ids)
{
    uint8_t data[SL_FRAME_SIZE];
    sl_frame_restore(frame, data);
    unsigned start = 0;
    for (; ids; ids &= ids - 1) {
        unsigned pair = (unsigned)__builtin_ctz(ids);
        unsigned at = 2 * pair;
        /* For an ID, the bit in the last byte says that one more byte is the old source's. */
        unsigned delay = (frame[SL_FRAME_DATA] & 0x7FU) >> pair & 1;
        take_data(p, data, start, at - start);
        if (SL_UNLIKELY(is_reserved(frame[at] >> 1U))) {
            /* Most likely a damaged data byte of the source that it interrupts. */
            lose(p, p->id == p->wanted);
            return;
        }
        take_delayed_byte(p, data[at + 1], delay);
        change_id(p, frame[at] >> 1U);
        start = at + 1 + delay;
    }
    take_data(p, data, start, SL_FRAME_DATA - start);
}

static inline bool has_sync_byte(const uint8_t *frame)
{
    const uint64_t even = UINT64_C(0x00FF00FF00FF00FF);
    const uint64_t one = UINT64_C(0x0001000100010001);
    return (((sl_load64(frame) & even) + one) | ((sl_load64(frame + 8) & even) + one)) & ~even;
}

/* The size of the sync at `bytes`, or 0. Three bytes are the end of a full sync that began at an
 * odd offset. */
static unsigned sync_size(const uint8_t *bytes)
{
    unsigned ones = 0;
    while (ones < 3 && bytes[ones] == SYNC_BYTE)
        ones++;
    return ones && bytes[ones] == LAST_SYNC_BYTE ? ones + 1 : 0;
}

/* Takes a sync, or else one halfword of a frame. */
SL_ALWAYS_INLINE size_t take_slowly(pass *p, sl_deframer *deframer, const uint8_t *bytes)
{
    unsigned sync = sync_size(bytes);
    if (sync && deframer->doubts && (sync != 4 || deframer->filled)) {
        deframer->doubts--;
        sync = 0;
    }
    if (sync == 3 || (sync == 4 && deframer->filled)) {
        lose(p, true);
        deframer->filled = 0;
    }
    if (sync)
        return sync;
    memcpy(deframer->partial + deframer->filled, bytes, 2);
    deframer->filled = (deframer->filled + 2U) % SL_FRAME_SIZE;
    if (!deframer->filled)
        take_frame(p, deframer->partial, sl_frame_ids(deframer->partial));
    return 2;
}

/* Passes frames that cannot concern a source, but not the last whole one. The ID that is then left
 * may be out of date, which does no harm, since it is still not the source's. */
SL_ALWAYS_INLINE size_t skip_other_sources(unsigned id, const uint8_t *bytes, size_t at,
                                           size_t size)
{
    while (at + 2 * SL_FRAME_SIZE <= size && !sl_frame_may_concern(bytes + at, id))
        at += SL_FRAME_SIZE;
    return at;
}

SL_ALWAYS_INLINE size_t run(pass *p, sl_deframer *deframer, const uint8_t *bytes, size_t size)
{
    size_t at = 0;
    while (at < size && !p->lost) {
        for (; !deframer->filled && at + SL_FRAME_SIZE <= size && !p->lost; at += SL_FRAME_SIZE) {
            if (!p->census && !is_kept(p))
                at = skip_other_sources(p->wanted, bytes, at, size);
            const uint8_t *frame = bytes + at;
            unsigned ids = sl_frame_ids(frame);
            if (ids && has_sync_byte(frame))
                break;
            if (ids) {
                take_frame(p, frame, ids);
            } else if (p->census) {
                p->run += SL_FRAME_DATA;
            } else if (is_kept(p)) {
                sl_frame_restore(frame, p->into);
                p->into += SL_FRAME_DATA;
            }
        }
        if (at < size && !p->lost)
            at += take_slowly(p, deframer, bytes + at);
    }
    deframer->id = (uint8_t)p->id;
    return at;
}

sl_deframed sl_deframe(sl_deframer *deframer, const uint8_t *bytes, size_t size, unsigned id,
                       uint8_t *into)
{
    pass p = {.wanted = id, .id = deframer->id};
    p.into = into;
    sl_deframer state = *deframer; /* a copy, which the stores of data cannot alias */
    size_t taken = run(&p, &state, bytes, size);
    *deframer = state;
    return (sl_deframed){.taken = taken, .written = (size_t)(p.into - into), .lost = p.lost};
}

__attribute__((nonnull)) size_t sl_count_frames(sl_deframer *deframer, const uint8_t *bytes,
                                                size_t size, sl_census *census)
{
    pass p = {.census = census, .id = deframer->id};
    sl_deframer state = *deframer;
    size_t taken = run(&p, &state, bytes, size);
    *deframer = state;
    census->bytes[p.id] += p.run;
    return taken;
}

void sl_split_frames(sl_deframer deframer, const uint8_t *bytes, size_t size,
                     uint8_t *const into[SL_TRACE_IDS])
{
    uint8_t *places[SL_TRACE_IDS];
    memcpy((void *)places, (const void *)into, sizeof places);
    run(&(pass){.places = places, .into = places[deframer.id], .id = deframer.id}, &deframer, bytes,
        size);
}
