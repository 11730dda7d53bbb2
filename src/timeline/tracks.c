/* From a capture's devices and buffers to tracks that are ready to decode. */
#include "decode/described/binding.h"
#include "timeline/module.h"
#include "timeline/trace.h"

#include <inttypes.h>
#include <stdio.h>
#include <strings.h>

enum { MAX_TRACKS = UINT16_MAX };

typedef struct builder {
    sl_trace *trace;
    const sl_options *options;
    const sl_capture *capture;
    unsigned first_core;
    sl_error *error;
    const sl_decoder **decoders; /* by device; NULL where the protocol is not supported */
    sl_decoder_setup *setups;
    int *trace_ids;
    sl_survey *surveys; /* by buffer */
} builder;

/* The number in a core's name where every core has a different one, and otherwise its place. */
static int core_number(const sl_capture *capture, const sl_core *core)
{
    if (core && core->has_number)
        return core->number;
    uint64_t seen = 0;
    uint64_t own = 0;
    for (size_t i = 0; core && i < capture->core_count; i++) {
        const char *name = capture->cores[i].name;
        const char *digits = name + strlen(name);
        while (digits > name && digits[-1] >= '0' && digits[-1] <= '9')
            digits--;
        uint64_t number;
        bool is_model = digits > name && strchr("AMRXVN", digits[-1]); /* as in Cortex-A53 */
        if (is_model || !sl_parse_number(digits, &number) || number >= 64 || seen >> number & 1)
            return (int)(core - capture->cores);
        seen |= UINT64_C(1) << number;
        own = &capture->cores[i] == core ? number : own;
    }
    return core ? (int)own : -1;
}

static bool is_named(const sl_source *source, const char *name)
{
    char core_label[24];
    snprintf(core_label, sizeof core_label, "Core%d", source->core_number);
    uint64_t id;
    size_t size = strlen(name);
    return (strncasecmp(name, source->name, size) == 0 &&
            (!source->name[size] || source->name[size] == '@')) ||
           (source->core &&
            (strcasecmp(name, source->core) == 0 || strcasecmp(name, core_label) == 0)) ||
           (sl_parse_number(name, &id) && source->trace_id >= 0 &&
            id == (uint64_t)source->trace_id);
}

static bool is_selected(const sl_options *options, const sl_source *source)
{
    for (size_t i = 0; i < options->source_count; i++)
        if (is_named(source, options->sources[i]))
            return true;
    return !options->source_count;
}

static void put_source_names(sl_text *names, const sl_trace *trace)
{
    for (size_t i = 0; i < trace->capture_count; i++)
        for (size_t j = 0; j < trace->captures[i].device_count; j++)
            sl_put_format(names, "%s%s", names->size ? ", " : "",
                          trace->captures[i].devices[j].name);
}

bool sl_trace_check_selection(const sl_trace *trace, const sl_options *options, sl_error *error)
{
    if (options->module && !options->source_count && !trace->track_count) {
        sl_text names = {0};
        put_source_names(&names, trace);
        sl_fail(error, "%s has no %s source; its sources are: %s", trace->captures[0].path,
                options->module, names.size ? sl_text_string(&names) : "none");
        sl_text_free(&names);
        return false;
    }
    for (size_t i = 0; i < options->source_count; i++) {
        bool found = false;
        for (size_t j = 0; j < trace->track_count; j++)
            found |= is_named(&trace->tracks[j].source, options->sources[i]);
        if (found)
            continue;
        sl_text names = {0};
        put_source_names(&names, trace);
        sl_fail(error, "no source has the name, core or ID \"%s\"; the sources are: %s",
                options->sources[i], sl_text_string(&names));
        sl_text_free(&names);
        return false;
    }
    return true;
}

static bool create_decoder(builder *b, size_t index)
{
    const sl_device *device = &b->capture->devices[index];
    const sl_protocol *protocol = sl_protocol_for(device);
    size_t core =
        device->core ? (size_t)(device->core - b->capture->cores) : b->capture->core_count;
    b->setups[index] = (sl_decoder_setup){.device = device,
                                          .code = &b->trace->code,
                                          .core = b->first_core + (unsigned)core,
                                          .arena = &b->trace->arena};
    b->decoders[index] = protocol ? protocol->create(&b->setups[index], b->error) : NULL;
    b->trace_ids[index] =
        b->decoders[index] ? b->decoders[index]->trace_id : sl_guess_trace_id(device);
    return !protocol || b->decoders[index];
}

/* Where a device's bytes are in its buffer's census, or -1 where it can have none. */
static int stream_id(const builder *b, size_t index)
{
    if (b->capture->devices[index].buffer->framing == SL_FRAMING_NONE)
        return 0;
    int id = b->trace_ids[index];
    return id > 0 && id <= SL_LAST_SOURCE_ID ? id : -1;
}

/* The first device of a buffer that has an ID, or -1. */
static ptrdiff_t owner_of(const builder *b, const sl_buffer *buffer, int id)
{
    for (size_t i = 0; i < b->capture->device_count; i++)
        if (b->capture->devices[i].buffer == buffer && stream_id(b, i) == id)
            return (ptrdiff_t)i;
    return -1;
}

static void warn_of_strangers(const builder *b, const sl_survey *survey)
{
    sl_text ids = {0};
    unsigned count = 0;
    uint64_t bytes = 0;
    bool is_framed = survey->buffer->framing != SL_FRAMING_NONE;
    for (int id = is_framed; id <= SL_LAST_SOURCE_ID; id++) {
        if (!survey->census.bytes[id] || owner_of(b, survey->buffer, id) >= 0)
            continue;
        bytes += survey->census.bytes[id];
        if (is_framed && ++count <= 8)
            sl_put_format(&ids, "%s0x%x", count == 1 ? " under trace ID " : ", ", id);
    }
    if (count > 8)
        sl_put_format(&ids, " and %u more", count - 8);
    if (bytes)
        sl_warn(&b->trace->warnings, "unknown-id",
                "%s: %" PRIu64 " byte%s%s, which no source of this buffer has; not decoded",
                survey->buffer->extents[0].file->path, bytes, sl_plural(bytes),
                sl_text_string(&ids));
    sl_text_free(&ids);
}

static void warn_of_frames(const builder *b, const sl_survey *survey)
{
    sl_warnings *warnings = &b->trace->warnings;
    const sl_frame_runs *runs = &survey->runs;
    if (!runs->count)
        return;
    uint64_t at;
    const char *path = sl_buffer_locate(survey->buffer, runs->items[0].start, &at)->path;
    if (runs->items[0].start)
        sl_warn(warnings, "misaligned",
                "%s: starts inside a frame; the first whole one is at byte %" PRIu64, path, at);
    if (runs->count > 1) {
        path = sl_buffer_locate(survey->buffer, runs->items[1].start, &at)->path;
        sl_warn(warnings, "misaligned",
                "%s: bytes were lost or added in %zu place%s, and the frames "
                "found again; first near byte %" PRIu64,
                path, runs->count - 1, sl_plural(runs->count - 1), at);
    }
    path = sl_buffer_locate(survey->buffer, sl_buffer_size(survey->buffer), &at)->path;
    if (survey->cut_off_bytes)
        sl_warn(warnings, "truncated",
                "%s: ends at byte %" PRIu64 ", %u byte%s into a frame, which is not decoded", path,
                at, survey->cut_off_bytes, sl_plural(survey->cut_off_bytes));
}

static sl_survey *survey_of(builder *b, const sl_buffer *buffer)
{
    sl_survey *survey = &b->surveys[buffer - b->capture->buffers];
    if (survey->buffer)
        return survey;
    const sl_decoder *by_id[SL_TRACE_IDS] = {0};
    const sl_decoder_setup *setups[SL_TRACE_IDS] = {0};
    for (size_t i = b->capture->device_count; i-- > 0;) {
        int id = b->capture->devices[i].buffer == buffer ? stream_id(b, i) : -1;
        if (id >= 0) {
            by_id[id] = b->decoders[i];
            setups[id] = &b->setups[i];
        }
    }
    if (!sl_survey_buffer(survey, buffer, by_id, &b->trace->arena, b->error))
        return NULL;
    memcpy(survey->setups, setups, sizeof setups);
    warn_of_frames(b, survey);
    warn_of_strangers(b, survey);
    return survey;
}

/* The ports of one monitor, or the sources of one listing. */
static bool share_by_design(const sl_device *a, const sl_device *b)
{
    return a->listed || (a->binding && b->binding && a->binding->settings == b->binding->settings);
}

static bool can_decode(const builder *b, size_t index, uint64_t bytes)
{
    sl_warnings *warnings = &b->trace->warnings;
    const sl_device *device = &b->capture->devices[index];
    const sl_decoder *decoder = b->decoders[index];
    int id = stream_id(b, index);
    const sl_device *owner = &b->capture->devices[owner_of(b, device->buffer, id)];
    if (!decoder)
        sl_warn(warnings, "unsupported", "%s is not decoded: its protocol, %s, is not supported",
                device->name, device->type);
    else if (id < 0)
        sl_warn(warnings, "unknown-id",
                "%s: %s is not decoded: frames cannot carry its trace ID, 0x%x", device->origin,
                device->name, decoder->trace_id);
    else if (owner != device && bytes && !share_by_design(owner, device))
        sl_warn(warnings, "duplicate-id",
                "%s and %s both have trace ID 0x%x; all of its trace is taken to be %s's",
                owner->name, device->name, id, owner->name);
    else if (decoder->why_no_flow && b->options->detail != SL_DETAIL_PACKETS)
        sl_warn(warnings, "unsupported", "%s can only be listed with --packets: %s", device->name,
                decoder->why_no_flow);
    else
        return owner == device || share_by_design(owner, device);
    return false;
}

static void warn_of_doubts(const builder *b, const sl_track *track)
{
    sl_warnings *warnings = &b->trace->warnings;
    if (track->feed.decoder->omissions)
        sl_warn(warnings, "unsupported", "%s: %s", track->source.name,
                track->feed.decoder->omissions);
    for (const sl_track *other = b->trace->tracks; other < track; other++)
        if (other->device->name == track->device->name && other->source.bytes)
            sl_warn(warnings, "several-buffers",
                    "%s has trace in both %s and %s; each is decoded, so any that they share "
                    "counts twice",
                    track->source.name, other->source.buffer, track->source.buffer);
}

static uint64_t clock_hz_of(const builder *b, const sl_decoder *decoder)
{
    bool has_own_clock = decoder && decoder->own_clock;
    if ((has_own_clock || b->capture->is_listing) && decoder && decoder->clock_hz)
        return decoder->clock_hz;
    return b->options->clock_hz || has_own_clock ? b->options->clock_hz : b->capture->clock_hz;
}

/* A name that another capture has too gets its capture's place, as in ETM_0@2. */
static const char *unique_name(const builder *b, const sl_device *device)
{
    const sl_capture *captures = b->trace->captures;
    for (const sl_capture *other = captures; other < captures + b->trace->capture_count; other++)
        for (size_t i = 0; other != b->capture && i < other->device_count; i++)
            if (strcmp(other->devices[i].name, device->name) == 0)
                return sl_arena_printf(&b->trace->arena, b->error, "%s@%td", device->name,
                                       b->capture - captures + 1);
    return device->name;
}

static sl_source_role role_of(const sl_device *device, const sl_decoder *decoder)
{
    if (device->binding || (decoder && decoder->bus))
        return SL_SOURCE_BUS;
    bool is_software =
        decoder && !decoder->follows_code && !device->system && (!device->listed || !device->core);
    return is_software ? SL_SOURCE_SOFTWARE : SL_SOURCE_CORE;
}

static bool add_track(builder *b, size_t index)
{
    sl_trace *trace = b->trace;
    const sl_options *options = b->options;
    const sl_device *device = &b->capture->devices[index];
    const sl_decoder *decoder = b->decoders[index];
    sl_source source = {.name = unique_name(b, device),
                        .protocol = decoder ? decoder->name : device->type,
                        .core = device->core ? device->core->name : NULL,
                        .buffer = device->buffer->name,
                        .core_number = core_number(b->capture, device->core),
                        .trace_id = b->trace_ids[index],
                        .simulated = b->capture->simulated,
                        .clock_hz = clock_hz_of(b, decoder)};
    if (!source.name)
        return false;
    sl_source_role role = role_of(device, decoder);
    if (!is_selected(options, &source) && !trace->left_out[role])
        trace->left_out[role] = source.name;
    if (!is_selected(options, &source) ||
        (options->module && !sl_is_of_module(options->module, device, decoder)))
        return true;
    if (trace->track_count == MAX_TRACKS)
        return sl_fail(b->error, "more than %d sources, the limit", MAX_TRACKS);
    sl_survey *survey = survey_of(b, device->buffer);
    sl_track *track =
        survey ? SL_APPEND(&trace->arena, trace->tracks, trace->track_count, b->error) : NULL;
    if (!track)
        return false;
    int id = stream_id(b, index);
    source.bytes = id < 0 ? 0 : survey->census.bytes[id];
    source.decoded = can_decode(b, index, source.bytes);
    *track =
        (sl_track){.source = source,
                   .role = role,
                   .capture = b->capture,
                   .device = device,
                   .survey = survey,
                   .window = {.from = options->from,
                              .to = options->to,
                              .clock_hz = source.clock_hz,
                              .code = &trace->code,
                              .filter = sl_filter_is_set(&trace->filter) ? &trace->filter : NULL,
                              .has_transfers = decoder && !source.core,
                              .is_listing = device->listed}};
    if (source.decoded)
        track->feed = (sl_feed){
            .decoder = decoder, .survey = survey, .id = (unsigned)id, .workers = &trace->workers};
    if (track->feed.decoder && source.bytes)
        warn_of_doubts(b, track);
    return true;
}

bool sl_trace_add_tracks(sl_trace *trace, const sl_options *options, const sl_capture *capture,
                         unsigned first_core, sl_error *error)
{
    size_t count = capture->device_count;
    builder b = {
        .trace = trace,
        .options = options,
        .capture = capture,
        .first_core = first_core,
        .error = error,
        .decoders = sl_arena_array(&trace->arena, count, sizeof(sl_decoder *), error),
        .setups = sl_arena_array(&trace->arena, count, sizeof(sl_decoder_setup), error),
        .trace_ids = sl_arena_array(&trace->arena, count, sizeof(int), error),
        .surveys = sl_arena_array(&trace->arena, capture->buffer_count, sizeof(sl_survey), error)};
    if (!b.decoders || !b.setups || !b.trace_ids || !b.surveys)
        return false;
    for (size_t i = 0; i < count; i++)
        if (!create_decoder(&b, i))
            return false;
    for (size_t i = 0; i < count; i++)
        if (!add_track(&b, i))
            return false;
    /* A buffer that no source names still gets its warning. */
    for (size_t i = 0; i < capture->buffer_count && !options->source_count; i++)
        if (!survey_of(&b, &capture->buffers[i]))
            return false;
    return true;
}
