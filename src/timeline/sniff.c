#include "timeline/sniff.h"

#include "timeline/trial.h"

#include <ctype.h>
#include <inttypes.h>
#include <strings.h>
#include <unistd.h>

enum { SMALLEST_SAMPLE = 128 };

static void put_guess(sl_text *text, const char *before, const sl_guess *g)
{
    if (g->best)
        sl_put_format(text, "%s%s%s%s", before, g->best->protocol, g->rival ? " or " : "",
                      g->rival ? g->rival : "");
}

static void put_advice(sl_text *text, const sl_candidate *c)
{
    sl_put_format(text, " --protocol %s", c ? c->protocol : "NAME");
    if (c && c->core)
        sl_put_format(text, " --core %s", c->core);
    if (c && c->setting)
        sl_put_format(text, " --reg %s", c->setting);
}

/* What the bytes look like, and the options that suit that. */
typedef struct opinion {
    sl_text text;
    sl_frame_layout frames;
    sl_guess likely;
} opinion;

static bool describe_frames(sl_sniffer *s, opinion *o)
{
    const sl_frame_layout *frames = &o->frames;
    unsigned likely_id = frames->ids[0];
    sl_put(&o->text, "it holds frames with trace");
    for (unsigned i = 0; i < frames->count; i++) {
        sl_guess g;
        if (!sl_guess_protocol(s, frames->framing, frames->ids[i], &g))
            return false;
        sl_put_format(&o->text, "%s ID 0x%x (%" PRIu64 " bytes", i ? "," : "", frames->ids[i],
                      frames->bytes[i]);
        put_guess(&o->text, " like ", &g);
        sl_put_char(&o->text, ')');
        if (g.evidence.packets > o->likely.evidence.packets) {
            o->likely = g;
            likely_id = frames->ids[i];
        }
    }
    if (sl_buffer_size(s->whole) > s->sample_size)
        sl_put_format(&o->text, " in its first %" PRIu64 " bytes", s->sample_size);
    sl_put_format(&o->text, "; try --framing %s --id 0x%x",
                  frames->framing == SL_FRAMING_DSTREAM ? "dstream" : "frames", likely_id);
    put_advice(&o->text, o->likely.best);
    return true;
}

/* By gzip, zip, xz or zstd. */
static bool is_packed(const uint8_t *start, size_t size)
{
    static const char *const magics[] = {"\x1F\x8B\x08", "PK\3\4", "\3757zXZ", "\x28\xB5\x2F\xFD"};
    for (size_t i = 0; i < SL_COUNT(magics); i++)
        if (size >= strlen(magics[i]) && memcmp(start, magics[i], strlen(magics[i])) == 0)
            return true;
    return false;
}

static bool opens_with(const uint8_t *start, size_t size, const char *text)
{
    return size >= strlen(text) && memcmp(start, text, strlen(text)) == 0;
}

/* NULL unless it is a kind of file that no option makes trace of. */
static const char *describe_file(const uint8_t *start, size_t size)
{
    if (opens_with(start, size, "\177ELF"))
        return "it is an ELF file, which goes with --elf";
    if (opens_with(start, size, "type,source,") || opens_with(start, size, "{\"type\":\""))
        return "it is CSV or JSON Lines, and of decode's formats only text is read back";
    return is_packed(start, size) ? "it is compressed, so unpack it first" : NULL;
}

static const char *describe_other(sl_sniffer *s)
{
    uint8_t start[256];
    size_t size = (size_t)SL_MIN(sizeof start, s->whole->extents[0].size);
    sl_error ignored;
    if (!sl_file_read(s->whole->extents[0].file, s->whole->extents[0].offset, start, size,
                      &ignored))
        return "it cannot be read";
    size_t letters = 0;
    size_t repeats = 0;
    size_t wide_letters = 0;
    for (size_t i = 0; i < size; i++) {
        letters += isprint(start[i]) || isspace(start[i]);
        repeats += start[i] == start[0];
        wide_letters += i % 2 && !start[i] != !start[i - 1];
    }
    s->has_port_syncs = memmem(start, size, "\xFF\xFF\xFF\x7F", 4);
    const char *other = describe_file(start, size);
    s->is_other_file = other;
    if (other)
        return other;
    if (repeats == size)
        return "it starts with one byte repeated, like a buffer that was never written";
    if (letters == size / 2 && wide_letters == letters && size >= 32)
        return "it is text in UTF-16 without a byte order mark; save it as UTF-8";
    return letters == size ? "it is text, and not a listing, whose lines start with \"Timestamp:\""
                           : NULL;
}

static bool find_frames(sl_sniffer *s, opinion *o)
{
    return sl_try_frames(s, SL_FRAMING_FRAMES, 0, &o->frames) &&
           sl_try_frames(s, SL_FRAMING_FRAMES, 1, &o->frames) &&
           sl_try_frames(s, SL_FRAMING_DSTREAM, 0, &o->frames) &&
           (!o->frames.count || describe_frames(s, o));
}

/* A buffer that never filled has a little trace, and then whatever the memory held. */
static bool find_frames_at_start(sl_sniffer *s, opinion *o)
{
    for (s->sample_size = SL_MIN(SL_SAMPLE, sl_buffer_size(s->whole)) / 4;
         s->sample_size >= SMALLEST_SAMPLE; s->sample_size /= 4) {
        if (!find_frames(s, o))
            return false;
        if (o->likely.best)
            break;
        o->frames.count = 0;
        o->text.size = 0;
    }
    return true;
}

static bool form_opinion(sl_sniffer *s, opinion *o)
{
    const char *other = describe_other(s);
    sl_guess bare;
    if (other) {
        sl_put(&o->text, other);
        return true;
    }
    if (!find_frames(s, o) || !sl_guess_protocol(s, SL_FRAMING_NONE, 0, &bare) ||
        (!o->frames.count && !bare.best && !find_frames_at_start(s, o)))
        return false;
    /* Repetitive bytes can pass for frames, but then what is in them makes less sense. */
    bool is_bare =
        bare.best && (!o->likely.best || bare.evidence.faults < o->likely.evidence.faults);
    if (is_bare) {
        o->frames.count = 0;
        o->likely = bare;
        o->text.size = 0;
        put_guess(&o->text, "it looks like ", &bare);
        sl_put(&o->text, " without frames; try --framing none");
        put_advice(&o->text, bare.best);
    } else if (!o->frames.count) {
        sl_put(&o->text, s->has_port_syncs ? "it has a trace port's syncs, but no sound frames "
                                             "between them; check the port's width and timing"
                                           : "it has no frames, and no sync of etm3, ptm, etm4, "
                                             "ete, stm or itm with sound packets after it");
    }
    return true;
}

/* Whether the bytes speak against the options. Trace may begin after the sample, so silence
 * counts only where the sample is the whole dump, or something else fits. */
static bool are_wrong(const sl_sniffer *s, const sl_raw_options *options, const opinion *o,
                      sl_trial given)
{
    bool is_framed = s->whole->framing != SL_FRAMING_NONE;
    const sl_candidate *best = o->likely.best;
    if (s->is_other_file || (best && is_framed != (o->frames.count != 0)))
        return true;
    if (!given.syncs)
        return sl_buffer_size(s->whole) <= SL_SAMPLE;
    return best && !sl_is_sound(given) && given.faults * 2 >= given.syncs &&
           !o->likely.evidence.faults && strcasecmp(options->protocol, best->protocol) != 0;
}

static bool others_fit_better(const sl_sniffer *s, const sl_raw_options *options, const opinion *o,
                              sl_trial given)
{
    const sl_guess *likely = &o->likely;
    if (!likely->best || given.faults <= 2 * likely->evidence.faults + 1)
        return false;
    bool is_named = strcasecmp(options->protocol, likely->best->protocol) == 0 ||
                    (likely->rival && strcasecmp(options->protocol, likely->rival) == 0);
    return !is_named || (o->frames.count && o->frames.framing != s->whole->framing);
}

static bool is_beside_snapshot(sl_sniffer *s, const char *path)
{
    const char *index = sl_arena_printf(&s->arena, s->error, "%.*ssnapshot.ini",
                                        (int)(sl_base_name(path) - path), path);
    return index && access(index, F_OK) == 0;
}

static bool check(sl_sniffer *s, const sl_capture *capture, const sl_raw_options *options,
                  opinion *o)
{
    sl_trial given = {0};
    for (size_t i = 0; i < capture->device_count; i++) {
        sl_trial t;
        if (!sl_try_device(s, capture->devices[i], capture->buffers->framing, &t))
            return false;
        given = !i || t.packets > given.packets ? t : given;
    }
    if (capture->buffers->framing != SL_FRAMING_NONE && sl_is_sound(given) && !given.faults)
        return true;
    if (!form_opinion(s, o))
        return false;
    if (capture->device_count && !are_wrong(s, options, o, given)) {
        if (others_fit_better(s, options, o, given))
            sl_warn(s->warnings, "doubtful-options", "%s: other options give fewer faults: %s",
                    capture->path, sl_text_string(&o->text));
        return true;
    }
    const char *fault =
        s->is_other_file && !options->protocol ? "not a capture"
        : !options->protocol
            ? "neither a snapshot nor perf.data, and as a raw dump it needs --protocol"
        : !capture->device_count ? "frames need --id"
                                 : "it does not decode with these options";
    bool may_be_bus = !options->protocol && !o->likely.best && !s->is_other_file;
    const char *advice = !options->protocol && is_beside_snapshot(s, capture->path)
                             ? "; or give its folder, which is a snapshot"
                         : may_be_bus ? "; a bus monitor's trace needs -a and its description"
                                      : "";
    return sl_fail(s->error, "%s: %s: %s%s", capture->path, fault, sl_text_string(&o->text),
                   advice);
}

bool sl_check_raw_options(const sl_capture *capture, const sl_raw_options *options,
                          sl_warnings *warnings, sl_error *error)
{
    sl_sniffer s = {
        .whole = capture->buffers, .warnings = warnings, .error = error, .sample_size = SL_SAMPLE};
    opinion o = {0};
    bool fits = check(&s, capture, options, &o);
    sl_text_free(&o.text);
    sl_arena_free(&s.arena);
    return fits;
}
