#include "decode/described/realign.h"

enum { CLEAR_LIKENESS = 4 }; /* bytes of each message */

static const sl_message_framing *framing_of(const sl_realigner *r)
{
    return &r->d->binding->description->framing;
}

void sl_remember_start(sl_recent *recent, const uint8_t *bytes, size_t size)
{
    memcpy(recent->earlier, recent->later, sizeof recent->later);
    memset(recent->later, 0, sizeof recent->later);
    memcpy(recent->later, bytes, SL_MIN(size, sizeof recent->later));
    recent->count = recent->count ? 2 : 1;
}

typedef struct span {
    unsigned count;    /* of the messages that it takes to cover it, or 0 where one is not valid */
    unsigned likeness; /* how many of their bytes are as in a message before the damage */
} span;

static span try_span(const sl_realigner *r, size_t at)
{
    const sl_message_framing *framing = framing_of(r);
    const sl_recent *recent = &r->d->recent;
    sl_bases bases = r->d->bases;
    sl_machine m = {
        .binding = r->d->binding, .bases = &bases, .bits = r->step->bytes, .message = r->scratch};
    span found = {0};
    for (size_t end = at + SL_REALIGN_SPAN; at < end; found.count++) {
        if (framing->idle.size &&
            memcmp(r->step->bytes + at, framing->idle.bytes, framing->idle.size) == 0) {
            if (!found.count)
                return found;
            at += framing->idle.size;
            continue;
        }
        m.is_open = framing->kind != SL_FIXED;
        m.start = 8 * at;
        m.end = 8 * (m.is_open ? end : at + framing->size);
        sl_verdict verdict = sl_machine_run(&m, r->d->binding->description->header.ops);
        if (verdict == SL_INVALID || (verdict == SL_CUT_OFF && !found.count))
            return (span){0};
        size_t next = verdict == SL_VALID ? m.end / 8 : end;
        for (size_t i = 0; recent->count == 2 && i < SL_MIN(next - at, sizeof recent->earlier); i++)
            found.likeness += r->step->bytes[at + i] == recent->earlier[i];
        at = next;
    }
    return found;
}

/* Longer messages are the better evidence. Traffic that repeats can be valid in two ways for good,
 * and then one must be far more like what came before. */
static bool beats(span one, span other)
{
    if (!other.count || one.count != other.count)
        return !other.count || one.count < other.count;
    return one.likeness >= other.likeness + CLEAR_LIKENESS * one.count;
}

/* Bytes from the middle of messages can pass for others, so a start must beat each rival that is
 * out of step with it. */
bool sl_is_sure_start(const sl_realigner *r, size_t at)
{
    span own = try_span(r, at);
    for (size_t later = 1; own.count && later < SL_REALIGN_REACH; later++)
        if (later % framing_of(r)->size && !beats(own, try_span(r, at + later)))
            return false;
    return own.count;
}

bool sl_can_judge_starts(const sl_realigner *r, size_t at)
{
    const sl_message_framing *framing = framing_of(r);
    return r->step->size - at >=
           SL_REALIGN_SPAN + SL_REALIGN_REACH + 2 * SL_MAX(framing->size, framing->idle.size);
}

/* It stops counting once there are over `most`. */
static size_t count_differences(const uint8_t *earlier, const uint8_t *bytes, size_t size,
                                size_t turn, size_t most)
{
    size_t count = 0;
    for (size_t i = 0; i < size && count <= most; i++)
        count += earlier[i] != bytes[i + turn < size ? i + turn : i + turn - size];
    return count;
}

size_t sl_seeming_slip(const sl_realigner *r, size_t at)
{
    const sl_recent *recent = &r->d->recent;
    const uint8_t *bytes = r->step->bytes + at;
    size_t size = framing_of(r)->size;
    if (recent->count < 2 || size > sizeof recent->earlier || size > r->step->size - at)
        return 0;
    size_t as_is = count_differences(recent->earlier, bytes, size, 0, size);
    if (as_is < CLEAR_LIKENESS)
        return 0;
    size_t most = SL_MIN(size / 4, as_is - CLEAR_LIKENESS);
    for (size_t turn = 1; turn < size; turn++)
        if (count_differences(recent->earlier, bytes, size, turn, most) <= most)
            return turn;
    return 0;
}
