#include "decode/frames/align.h"

#include <stdlib.h>

enum {
    SAMPLE = 16 * 1024, /* holds a few syncs, at their usual period */
    SPACING = 256 * 1024,
    PARSE_STEP = 256,
    ENOUGH_PACKETS = 400, /* a wrong alignment gives a bad one well before this many */
    FAULT_WEIGHT = 16,
    MAX_RUNS = 4096,
    NO_EVIDENCE = SL_FRAME_SIZE
};

typedef struct aligner {
    const sl_buffer *buffer;
    const sl_decoder *const *decoders;
    uint64_t base; /* in the buffer, of the part in hand; other offsets are from here */
    uint64_t size;
    sl_error *error;
    bool failed;
    bool is_familiar[SL_TRACE_IDS]; /* it has a decoder, or was seen in frames that had not slipped
                                     */
    uint8_t raw[SAMPLE + SL_DEFRAME_LOOKAHEAD];
    uint8_t data[SL_INPUT_MARGIN + SAMPLE + SL_DEFRAME_SLACK + SL_INPUT_MARGIN];
} aligner;

typedef struct evidence {
    uint64_t packets;
    uint64_t faults;
    size_t first_fault; /* the offset of its frame in the sample */
    bool has_strangers;
} evidence;

static size_t load_sample(aligner *a, uint64_t offset)
{
    if (offset >= a->size)
        return 0;
    size_t size = (size_t)SL_MIN(SAMPLE, a->size - offset);
    memset(a->raw + size, 0, sizeof a->raw - size);
    a->failed |=
        !sl_buffer_read(a->buffer, a->base + offset, a->raw, size + SL_DEFRAME_LOOKAHEAD, a->error);
    return a->failed ? 0 : size / SL_FRAME_SIZE * SL_FRAME_SIZE;
}

static size_t frame_of_byte(aligner *a, size_t size, unsigned id, uint64_t offset)
{
    sl_deframer deframer = {.id = (uint8_t)id};
    sl_census census = {0};
    size_t at = 0;
    while (at < size) {
        size_t taken = sl_count_frames(&deframer, a->raw + at, SL_FRAME_SIZE, &census);
        if (census.bytes[id] > offset || at + taken + SL_FRAME_SIZE > size)
            break;
        at += taken;
    }
    return at / SL_FRAME_SIZE * SL_FRAME_SIZE;
}

static void add_fault(evidence *found, uint64_t count, size_t at)
{
    found->first_fault = found->faults ? SL_MIN(found->first_fault, at) : at;
    found->faults += count;
}

/* Goes on past losses, or the true alignment would lose to any that misses the damage. */
static size_t deframe_source(aligner *a, size_t size, unsigned id, evidence *found)
{
    sl_deframer deframer = {.id = (uint8_t)id};
    size_t written = 0;
    for (size_t at = 0; at < size;) {
        sl_deframed piece =
            sl_deframe(&deframer, a->raw + at, size - at, id, a->data + SL_INPUT_MARGIN + written);
        written += piece.written;
        at += piece.taken;
        if (piece.lost)
            add_fault(found, 1, (at - 1) / SL_FRAME_SIZE * SL_FRAME_SIZE);
    }
    return written;
}

static void parse_source(aligner *a, size_t size, unsigned id, uint64_t max_packets,
                         evidence *found)
{
    sl_decoder *decoder = sl_decoder_copy(a->decoders[id], a->error);
    a->failed |= !decoder;
    if (!decoder)
        return;
    uint8_t *data = a->data + SL_INPUT_MARGIN;
    size_t written = deframe_source(a, size, id, found);
    sl_sink sink = {.limit = 1};
    for (size_t at = 0, taken = 1; taken && sink.tally.packets < max_packets; at += taken) {
        size_t left = written - at;
        sl_step step = {.bytes = data + at,
                        .size = left,
                        .stop = SL_MIN(left, PARSE_STEP),
                        .offset = at,
                        .sink = &sink};
        taken = decoder->protocol->decode(decoder, &step);
    }
    free(decoder);
    const sl_gap_tally *bad = &sink.tally.gaps[SL_GAP_BAD_PACKET];
    found->packets += sink.tally.packets;
    if (bad->count)
        add_fault(found, bad->count, frame_of_byte(a, size, id, bad->first.offset));
}

/* What comes of taking a frame to start at `offset`. */
static evidence probe(aligner *a, uint64_t offset, uint64_t max_packets)
{
    size_t size = load_sample(a, offset);
    sl_census census = {0};
    sl_count_frames(&(sl_deframer){0}, a->raw, size, &census);
    bool has_no_ids = census.bytes[0] == size / SL_FRAME_SIZE * SL_FRAME_DATA;
    evidence found = {0};
    for (unsigned id = 1; size && id <= SL_LAST_SOURCE_ID; id++) {
        found.has_strangers |= census.bytes[id] && !a->is_familiar[id];
        /* Two sources' word is enough, however many there are. */
        if (a->decoders[id] && (census.bytes[id] || has_no_ids) && found.packets / 2 < max_packets)
            parse_source(a, size, id, max_packets, &found);
    }
    return found;
}

/* How many bytes after `offset` the next frame starts, or NO_EVIDENCE. */
static unsigned best_shift(aligner *a, uint64_t offset)
{
    evidence as_is = probe(a, offset, ENOUGH_PACKETS);
    if (as_is.packets >= ENOUGH_PACKETS && !as_is.faults)
        return 0;
    unsigned best = NO_EVIDENCE;
    int64_t best_score = 0;
    for (unsigned shift = 0; shift < SL_FRAME_SIZE; shift++) {
        evidence found = probe(a, offset + shift, UINT64_MAX);
        int64_t score = (int64_t)found.packets - FAULT_WEIGHT * (int64_t)found.faults;
        /* A few packets can parse by luck; a buffer seldom ends mid-frame. */
        if (found.packets && !found.faults && (a->size - offset - shift) % SL_FRAME_SIZE == 0)
            score += FAULT_WEIGHT;
        /* Only a clear case moves the alignment. */
        bool is_credible = found.packets && (!shift || score > 0);
        if (is_credible &&
            (best == NO_EVIDENCE || score > best_score + (best ? 0 : best_score / 8))) {
            best = shift;
            best_score = score;
        }
    }
    return best;
}

/* A trace port's frames are aligned by their syncs, from the first sync on. */
static bool find_port_start(aligner *a, uint64_t *start)
{
    load_sample(a, 0);
    const uint8_t *sync = memmem(a->raw, SAMPLE, "\xFF\xFF\xFF\x7F", 4);
    if (!sync || a->failed)
        return false;
    size_t sync_at = (size_t)(sync - a->raw);
    for (*start = 0; *start < sync_at; ++*start) {
        sl_census census = {0};
        if (*start >= SL_FRAME_SIZE)
            *start = sync_at;
        sl_count_frames(&(sl_deframer){0}, a->raw + *start, (size_t)(sync_at + 1 - *start),
                        &census);
        if (!census.losses)
            break;
    }
    /* Fill from a dead port or empty memory can end in the same bytes by chance. */
    bool follows_fill = sync_at >= 4 && sl_load32(sync - 4) == UINT32_MAX;
    return !follows_fill || memmem(sync + 4, SAMPLE - sync_at, "\xFF\xFF\xFF\x7F", 4);
}

/* One can be damage. */
static bool has_half_syncs(aligner *a, uint64_t start)
{
    unsigned count = 0;
    for (size_t at = 0, size = load_sample(a, start); at < size; at += 2)
        count += sl_load16(a->raw + at) == 0x7FFF;
    return count > 1;
}

/* Frames that have slipped give their bytes to strange IDs, where no decoder finds fault with
 * them. Returns the first such ID in `size` bytes of the sample, or 0. */
static unsigned find_stranger(aligner *a, size_t size, size_t *frame)
{
    for (size_t at = 0; at < size; at += SL_FRAME_SIZE)
        for (size_t i = 0; i < SL_FRAME_DATA; i += 2) {
            unsigned id = a->raw[at + i] >> 1U;
            if (a->raw[at + i] & 1 && id <= SL_LAST_SOURCE_ID && !a->is_familiar[id]) {
                *frame = at;
                return id;
            }
        }
    return 0;
}

/* Looks from `*at` up to `end` for a fault or a stranger after which another alignment is better.
 */
static unsigned find_shift(aligner *a, uint64_t *at, uint64_t end)
{
    /* Each look is dear, so steps lengthen through a stretch that is all faults. */
    for (size_t step = SL_FRAME_SIZE; *at < end && !a->failed;) {
        evidence found = probe(a, *at, UINT64_MAX);
        size_t suspect = found.first_fault;
        unsigned stranger = 0;
        if (found.has_strangers)
            stranger = find_stranger(a, found.faults ? found.first_fault : SAMPLE, &suspect);
        bool has_suspect = found.faults || stranger;
        unsigned shift = found.packets && !has_suspect ? 0 : best_shift(a, *at + suspect);
        *at += suspect;
        if (shift % SL_FRAME_SIZE)
            return shift;
        a->is_familiar[stranger] = true;
        step = suspect < SAMPLE / 8 ? SL_MIN(2 * step, SAMPLE / 2) : SL_FRAME_SIZE;
        *at += has_suspect ? step : SAMPLE / 2;
    }
    return 0;
}

static bool add_run(const aligner *a, sl_frame_runs *runs, sl_frame_run run, sl_arena *arena)
{
    sl_frame_run *added = SL_APPEND(arena, runs->items, runs->count, a->error);
    if (added)
        *added = (sl_frame_run){a->base + run.start, a->base + run.end};
    return added;
}

/* Where a probe's blocks shift, a whole number of frames may be gone, which no sync would show. So
 * a run ends at the first sync in the block that is suspect. */
static bool add_port_runs(aligner *a, uint64_t start, sl_frame_runs *runs, sl_arena *arena)
{
    for (size_t i = 0; i < a->buffer->shift_count; i++) {
        uint64_t end = SL_MAX(a->buffer->shifts[i].suspect, start);
        size_t size = load_sample(a, end);
        const uint8_t *sync = memmem(a->raw, size, "\xFF\xFF\xFF\x7F", 4);
        end = SL_MIN(end + (sync ? (size_t)(sync - a->raw) : 0), a->size);
        if (!add_run(a, runs, (sl_frame_run){start, end}, arena))
            return false;
        start = end;
    }
    return add_run(a, runs, (sl_frame_run){start, a->size}, arena);
}

/* Samples now and then, and looks closely only where a sample has faults. */
static bool find_runs(aligner *a, sl_frame_runs *runs, sl_arena *arena)
{
    uint64_t start = 0;
    if (!a->buffer->fragment_count && find_port_start(a, &start))
        return add_port_runs(a, start, runs, arena);
    start = best_shift(a, 0) % SL_FRAME_SIZE;
    runs->lacks_syncs = !has_half_syncs(a, start);
    uint64_t checked = start;
    for (uint64_t at = start; !a->failed && at + SAMPLE / 2 < a->size && runs->count < MAX_RUNS;) {
        uint64_t last_sample = a->size - SL_MIN(a->size, SAMPLE);
        bool is_last = at + SPACING >= last_sample;
        at += is_last ? (SL_MAX(last_sample, at) - at) / SL_FRAME_SIZE * SL_FRAME_SIZE : SPACING;
        evidence found = probe(a, at, is_last ? UINT64_MAX : ENOUGH_PACKETS);
        unsigned shift = 0;
        bool is_suspect = found.faults || found.has_strangers;
        if (found.packets && !is_suspect)
            checked = at;
        else if (is_suspect || best_shift(a, at) % SL_FRAME_SIZE)
            shift = find_shift(a, &checked, at + SAMPLE);
        if (shift) {
            if (!add_run(a, runs, (sl_frame_run){start, checked}, arena))
                return false;
            at = start = checked += shift;
        } else if (is_last) {
            break;
        }
    }
    return add_run(a, runs, (sl_frame_run){SL_MIN(start, a->size), a->size}, arena);
}

bool sl_align_frames(const sl_buffer *buffer, sl_frame_run part,
                     const sl_decoder *const decoders[SL_TRACE_IDS], sl_frame_runs *runs,
                     sl_arena *arena, sl_error *error)
{
    aligner *a = calloc(1, sizeof *a);
    if (!a)
        return sl_fail_memory(error);
    a->buffer = buffer;
    a->decoders = decoders;
    a->base = part.start;
    a->size = part.end - part.start;
    a->error = error;
    for (unsigned id = 0; id < SL_TRACE_IDS; id++)
        a->is_familiar[id] = !id || decoders[id];
    memset(a->data, 0xFF, SL_INPUT_MARGIN);
    bool done = find_runs(a, runs, arena) && !a->failed;
    free(a);
    return done;
}
