/* The part of memory's traffic that a trace is known to lack. A lock or a flag may be there. */
#include "analysis/bus/review.h"

#include "capture/descriptions.h"

#include <strings.h>

/* NULL where the capture does not have it. */
static const char *setting_of(const sl_capture *capture, const char *block, const char *name)
{
    const sl_recording *recording = &capture->recording;
    size_t size = strlen(block);
    for (size_t i = 0; i < recording->setting_count; i++) {
        const char *key = recording->settings[i].name;
        if (strncmp(key, block, size) == 0 && key[size] == '.' && strcmp(key + size + 1, name) == 0)
            return recording->settings[i].value;
    }
    return NULL;
}

/* A listing or a raw dump has only the name to go by. */
static bool is_ddr_channel(const sl_device *device)
{
    return sl_event_of_monitor(device->type) == SL_EVENT_DDR ||
           strncasecmp(device->name, "DDDI", strlen("DDDI")) == 0;
}

/* A recording lists every channel of its chip. One that was on and is silent hides nothing. */
static bool is_lacking(const sl_bus_review *review, const sl_capture *capture,
                       const sl_device *channel)
{
    const sl_trace *trace = review->lexicon.pass->trace;
    for (size_t i = 0; i < trace->track_count; i++) {
        if (trace->tracks[i].device != channel)
            continue;
        const char *enabled = setting_of(capture, channel->name, "Trace Enable");
        return capture->recording.format && !review->ports[i].has_events &&
               !(enabled && strcasecmp(enabled, "true") == 0);
    }
    return true;
}

const char *sl_lacking_ddr_channel(const sl_bus_review *review)
{
    const sl_trace *trace = review->lexicon.pass->trace;
    for (const sl_capture *capture = trace->captures;
         capture < trace->captures + trace->capture_count; capture++)
        for (size_t i = 0; i < capture->device_count; i++)
            if (is_ddr_channel(&capture->devices[i]) &&
                is_lacking(review, capture, &capture->devices[i]))
                return capture->devices[i].name;
    return NULL;
}

bool sl_is_filtered_probe(const sl_track *probe)
{
    const char *name = probe->device->name;
    const char *opcode = setting_of(probe->capture, name, "Opcode");
    return setting_of(probe->capture, name, "Address Range") ||
           (opcode && strcasecmp(opcode, "Any") != 0);
}
