/* Finding where each message starts and ends. */
#include "decode/described/realign.h"

enum { USUAL_BYTES_AT_ONCE = 2048 }; /* what a full sink leaves over is unpacked again */

typedef struct framer {
    sl_described *d;
    const sl_description *description;
    sl_step *step;
    sl_machine m;
    sl_message *scratch; /* for the messages that nobody keeps */
} framer;

SL_ALWAYS_INLINE bool goes_on(framer *f, size_t at)
{
    sl_sink *sink = f->step->sink;
    f->m.message = sink->messages ? sl_sink_next_message(sink) : f->scratch;
    return at < f->step->stop && !sl_sink_is_full(sink) && !f->step->settled;
}

static void skip_unsynced(framer *f, size_t at)
{
    f->d->fit.has_skipped = true;
    sl_lose_messages(f->d, f->step, SL_GAP_NO_SYNC, f->step->offset + at);
}

/* `last` ends a message. */
SL_ALWAYS_INLINE void take_beats(framer *f, size_t first, size_t last, size_t base)
{
    const sl_message_framing *framing = &f->description->framing;
    sl_place place = {base + first * framing->size, (last + 1 - first) * framing->size};
    sl_machine *m = &f->m;
    if (SL_UNLIKELY(!sl_bit(m->field_ends[last / 8], last % 8))) {
        if (!f->d->seeks)
            sl_take_failure(f->d, f->step, m, place, "a beat has MSEO 10");
        f->d->seeks = true;
    } else if (SL_UNLIKELY(f->d->seeks || first == last)) {
        if (first != last)
            skip_unsynced(f, place.at);
        f->d->seeks = false;
    } else {
        m->first_beat = first;
        m->start = first * framing->data_bits;
        m->end = (last + 1) * framing->data_bits;
        if (sl_machine_run(m, f->description->header.ops) == SL_VALID)
            sl_take_message(f->d, f->step, m, place);
        else
            sl_take_failure(f->d, f->step, m, place, NULL);
    }
}

static size_t frame_beats(framer *f)
{
    const sl_step *step = f->step;
    size_t beat_size = f->description->framing.size;
    /* After a cut, the first bytes may be part of a beat. */
    size_t base = (size_t)((0 - step->offset) % beat_size);
    if (base >= step->size)
        return 0;
    sl_beats beats;
    size_t size =
        SL_MIN(SL_MIN(step->size - base, step->stop + SL_MAX_PACKET), SL_BEAT_BYTES_AT_ONCE);
    sl_unpack_beats(&beats, f->description, step->bytes + base, SL_MIN(size, USUAL_BYTES_AT_ONCE));
    if (sl_next_set_bit(beats.message_ends, 0) == beats.count)
        sl_unpack_beats(&beats, f->description, step->bytes + base, size);
    size_t stop =
        SL_MIN(beats.count, (step->stop - SL_MIN(step->stop, base) + beat_size - 1) / beat_size);
    f->m.bits = beats.data;
    f->m.field_ends = beats.field_ends;
    size_t first = 0;
    while (goes_on(f, base + first * beat_size)) {
        first = sl_take_shortcuts(f->d, step, &beats, first, stop, f->scratch);
        if (!goes_on(f, base + first * beat_size))
            break;
        size_t last = sl_next_set_bit(beats.message_ends, first);
        if (SL_UNLIKELY((last - first) * beat_size >= SL_MAX_PACKET)) {
            sl_place place = {base + first * beat_size, SL_MAX_PACKET};
            if (f->d->seeks)
                skip_unsynced(f, place.at);
            else
                sl_take_failure(f->d, step, &f->m, place, "a message has no end");
            f->d->seeks = true;
            first += SL_MAX_PACKET / beat_size;
        } else if (last < beats.count) {
            take_beats(f, first, last, base);
            first = last + 1;
        } else {
            break;
        }
    }
    f->m.bits = f->m.field_ends = NULL;
    return base + first * beat_size;
}

typedef enum match { DIFFERS, MATCHES, MAY_MATCH } match;

SL_ALWAYS_INLINE match match_at(const sl_step *step, size_t at, const sl_pattern *pattern)
{
    size_t size = SL_MIN(pattern->size, step->size - at);
    if (!size || step->bytes[at] != pattern->bytes[0] ||
        memcmp(step->bytes + at, pattern->bytes, size) != 0)
        return DIFFERS;
    return size == pattern->size ? MATCHES : MAY_MATCH;
}

/* A message that is cut off is read again when there are more bytes, so it must change nothing. */
static sl_verdict run_bytes(framer *f, size_t at, size_t skipped, size_t size, const sl_op *ops)
{
    sl_machine *m = &f->m;
    size_t left = f->step->size - at;
    if (size > left)
        return SL_CUT_OFF;
    m->start = 8 * (at + skipped);
    m->end = 8 * (at + (size ? size : SL_MIN(left, SL_MAX_PACKET)));
    m->is_open = !size && left < SL_MAX_PACKET;
    if (!m->is_open)
        return sl_machine_run(m, ops);
    sl_bases before = f->d->bases;
    sl_verdict verdict = sl_machine_run(m, ops);
    if (verdict == SL_CUT_OFF)
        f->d->bases = before;
    return verdict;
}

static sl_verdict run_sync(framer *f, size_t at)
{
    const sl_description *description = f->description;
    if (description->framing.sync_resets)
        f->d->bases = (sl_bases){.known = sl_low_mask(description->base_count)};
    f->m.type = &description->sync;
    return run_bytes(f, at, description->framing.sync.size, 0, description->sync.ops);
}

static sl_realigner realigner_of(const framer *f)
{
    return (sl_realigner){f->d, f->step, f->scratch};
}

/* Passes up to one unit of alignment, and ends the search where it comes to a start. */
static size_t realign(framer *f, size_t at)
{
    const sl_message_framing *framing = &f->description->framing;
    sl_realigner r = realigner_of(f);
    if (!sl_can_judge_starts(&r, at))
        return 0;
    for (size_t passed = 0; passed < framing->size; passed++)
        if (sl_is_sure_start(&r, at + passed)) {
            f->d->seeks = false;
            return passed;
        }
    if (match_at(f->step, at, &framing->idle) != MATCHES)
        sl_take_failure(f->d, f->step, &f->m, (sl_place){at, framing->size},
                        "no row of valid messages starts here");
    return framing->size;
}

/* True where it has dealt with the bytes at `at`; it has then taken `*taken`, or 0 to ask for more.
 */
static bool mind_alignment(framer *f, size_t at, size_t *taken)
{
    if (f->d->seeks) {
        *taken = realign(f, at);
        return *taken || f->d->seeks;
    }
    sl_realigner r = realigner_of(f);
    size_t slip = sl_seeming_slip(&r, at);
    *taken = 0;
    if (!slip || !sl_can_judge_starts(&r, at))
        return slip;
    if (!sl_is_sure_start(&r, at + slip))
        return false;
    sl_take_failure(f->d, f->step, &f->m, (sl_place){at, slip}, "the messages have slipped");
    *taken = slip;
    return true;
}

/* Returns the bytes taken, or 0 where more are needed. */
static size_t take_bytes(framer *f, size_t at)
{
    const sl_message_framing *framing = &f->description->framing;
    size_t taken;
    if (framing->realigns && !framing->sync.size && mind_alignment(f, at, &taken))
        return taken;
    match sync = match_at(f->step, at, &framing->sync);
    match idle = sync == DIFFERS ? match_at(f->step, at, &framing->idle) : DIFFERS;
    if (sync == MAY_MATCH || idle != DIFFERS)
        return idle == MATCHES ? framing->idle.size : 0;
    if (f->d->seeks && sync == DIFFERS) {
        skip_unsynced(f, at);
        const uint8_t *from = f->step->bytes + at;
        const uint8_t *next = memchr(from + 1, framing->sync.bytes[0], f->step->stop - at - 1);
        return next ? (size_t)(next - from) : f->step->stop - at;
    }
    size_t size = framing->kind == SL_FIXED ? framing->size : 0;
    sl_verdict verdict =
        sync == MATCHES ? run_sync(f, at) : run_bytes(f, at, 0, size, f->description->header.ops);
    if (verdict == SL_CUT_OFF)
        return 0;
    f->d->seeks = verdict == SL_INVALID && (framing->sync.size || framing->realigns);
    sl_place place = {at, verdict == SL_VALID ? f->m.end / 8 - at : framing->size};
    if (verdict == SL_VALID) {
        if (framing->realigns)
            sl_remember_start(&f->d->recent, f->step->bytes + at, place.size);
        sl_take_message(f->d, f->step, &f->m, place);
        return place.size;
    }
    place.size = SL_MIN(place.size, f->step->size - at);
    sl_take_failure(f->d, f->step, &f->m, place, NULL);
    return f->d->seeks ? 1 : place.size;
}

static size_t frame_bytes(framer *f)
{
    size_t at = 0;
    f->m.bits = f->step->bytes;
    for (size_t taken = 1; taken && goes_on(f, at); at += taken)
        taken = take_bytes(f, at);
    return at;
}

size_t sl_frame_messages(sl_decoder *decoder, sl_step *step)
{
    sl_described *d = (sl_described *)decoder;
    uint64_t scratch[SL_MAX_MESSAGE_SIZE / sizeof(uint64_t)];
    framer f = {.d = d,
                .description = d->binding->description,
                .step = step,
                .m = {.binding = d->binding, .bases = &d->bases},
                .scratch = (sl_message *)scratch};
    return f.description->framing.kind == SL_NEXUS ? frame_beats(&f) : frame_bytes(&f);
}
