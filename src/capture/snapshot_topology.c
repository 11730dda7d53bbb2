/* A snapshot's trace.ini: its buffers, and which core and buffer each source belongs to. */
#include "base/bits.h"
#include "capture/dstream.h"
#include "capture/snapshot.h"
#include "event/time.h"

#include <strings.h>

enum { MAX_BUFFERS = 512, MAX_PARTS = 512, MAX_SOURCES = 2048 };

static bool read_framing(sl_snapshot *snapshot, const sl_ini *ini, const char *section,
                         sl_framing *framing)
{
    static const char *const formats[] = {[SL_FRAMING_NONE] = "source_data",
                                          [SL_FRAMING_FRAMES] = "coresight",
                                          [SL_FRAMING_DSTREAM] = "dstream_coresight"};
    const sl_ini_entry *format = sl_ini_require(ini, section, "format", snapshot->error);
    if (!format)
        return false;
    sl_ini_unquote(format->value);
    for (unsigned i = 0; i < SL_COUNT(formats); i++) {
        *framing = (sl_framing)i;
        if (strcasecmp(format->value, formats[i]) == 0)
            return true;
    }
    return sl_fail(snapshot->error, "%s:%u: unknown format \"%s\"; use %s, %s or %s", ini->path,
                   format->line, format->value, formats[1], formats[0], formats[2]);
}

static bool read_buffer(sl_snapshot *snapshot, const sl_ini *ini, const char *section,
                        sl_buffer *buffer)
{
    sl_error *error = snapshot->error;
    const sl_ini_entry *name = sl_ini_require(ini, section, "name", error);
    const sl_ini_entry *files = name ? sl_ini_require(ini, section, "file", error) : NULL;
    if (!files || !read_framing(snapshot, ini, section, &buffer->framing))
        return false;
    buffer->name = sl_ini_unquote(name->value);
    char *list = files->value;
    for (char *item; (item = sl_ini_next_item(&list));) {
        if (buffer->extent_count == MAX_PARTS)
            return sl_fail(error, "%s:%u: more than %d files, the limit", ini->path, files->line,
                           MAX_PARTS);
        const char *path = sl_snapshot_path(snapshot, item);
        const sl_file *file = path ? sl_snapshot_open(snapshot, path, error) : NULL;
        if (!file)
            return sl_snapshot_blame(snapshot, ini, files);
        if (!sl_buffer_append(buffer, (sl_extent){.file = file, .size = file->size},
                              snapshot->arena, error))
            return false;
    }
    if (!buffer->extent_count)
        return sl_fail(error, "%s:%u: names no file", ini->path, files->line);
    return sl_dstream_find_shifts(buffer, snapshot->arena, error);
}

static const sl_buffer *find_buffer(const sl_capture *capture, const char *name)
{
    const sl_buffer *found = NULL;
    for (size_t i = 0; i < capture->buffer_count; i++) {
        const char *candidate = capture->buffers[i].name;
        if (found ? strcmp(candidate, name) == 0 : strcasecmp(candidate, name) == 0)
            found = &capture->buffers[i];
    }
    return found;
}

static bool read_buffers(sl_snapshot *snapshot, const sl_ini *ini)
{
    sl_capture *capture = snapshot->capture;
    sl_error *error = snapshot->error;
    const sl_ini_entry *entry = sl_ini_require(ini, "trace_buffers", "buffers", error);
    if (!entry)
        return false;
    /* Quotes may stand around the whole list as well as around an item. */
    char *list = strchr(entry->value + 1, '"') == strrchr(entry->value, '"')
                     ? sl_ini_unquote(entry->value)
                     : entry->value;
    for (const char *section; (section = sl_ini_next_item(&list));) {
        sl_buffer buffer = {0};
        if (capture->buffer_count == MAX_BUFFERS)
            return sl_fail(error, "%s:%u: more than %d buffers, the limit", ini->path, entry->line,
                           MAX_BUFFERS);
        if (!read_buffer(snapshot, ini, section, &buffer))
            return false;
        const sl_buffer *namesake = find_buffer(capture, buffer.name);
        if (namesake && strcmp(namesake->name, buffer.name) == 0)
            return sl_fail(error, "%s:%u: two of these buffers are named %s", ini->path,
                           entry->line, buffer.name);
        sl_buffer *added =
            SL_APPEND(snapshot->arena, capture->buffers, capture->buffer_count, error);
        if (!added)
            return false;
        *added = buffer;
    }
    return true;
}

static void warn_of_unknown(const sl_snapshot *snapshot, const sl_ini *ini,
                            const sl_ini_entry *entry, const char *what, const char *name)
{
    /* A missing file has had its warning, and most likely described this device. */
    if (!snapshot->lacks_device_file)
        sl_warn(snapshot->warnings, "device-missing", "%s:%u: no device file describes the %s %s",
                ini->path, entry->line, what, name);
}

static sl_device *find_source(const sl_snapshot *snapshot, const char *name)
{
    sl_device *found = NULL;
    for (size_t i = 0; i < snapshot->source_count; i++) {
        sl_snapshot_source *source = &snapshot->sources[i];
        if (strcmp(source->device.name, name) == 0)
            return &source->device;
        if (strcasecmp(source->device.name, name) == 0 ||
            (name[0] == '@' && source->location && strcasecmp(source->location, name + 1) == 0))
            found = &source->device;
    }
    return found;
}

static const sl_core *find_core(const sl_capture *capture, const char *name)
{
    const sl_core *found = NULL;
    for (size_t i = 0; i < capture->core_count; i++) {
        const char *candidate = capture->cores[i].name;
        if (found ? strcmp(candidate, name) == 0 : strcasecmp(candidate, name) == 0)
            found = &capture->cores[i];
    }
    return found;
}

static void link_cores(const sl_snapshot *snapshot, const sl_ini *ini)
{
    for (const sl_ini_entry *entry = NULL;
         (entry = sl_ini_next(ini, "core_trace_sources", entry));) {
        const sl_core *core = find_core(snapshot->capture, entry->key);
        sl_device *source = find_source(snapshot, sl_ini_unquote(entry->value));
        if (!core)
            warn_of_unknown(snapshot, ini, entry, "core", entry->key);
        if (!source)
            warn_of_unknown(snapshot, ini, entry, "source", entry->value);
        else
            source->core = core;
    }
}

static bool add_device(sl_snapshot *snapshot, const sl_ini *ini, unsigned line,
                       const sl_device *source, const sl_buffer *buffer)
{
    sl_capture *capture = snapshot->capture;
    for (size_t i = 0; i < capture->device_count; i++) {
        const sl_device *other = &capture->devices[i];
        if (other->buffer == buffer && other->name == source->name)
            return true;
        if (other->buffer == buffer && buffer->framing == SL_FRAMING_NONE)
            return sl_fail(snapshot->error,
                           "%s:%u: %s has no frames, so it cannot hold both %s "
                           "and %s; name one in [source_buffers]",
                           ini->path, line, buffer->name, other->name, source->name);
    }
    if (capture->device_count == MAX_SOURCES)
        return sl_fail(snapshot->error, "%s:%u: more than %d sources, the limit", ini->path, line,
                       MAX_SOURCES);
    sl_device *device =
        SL_APPEND(snapshot->arena, capture->devices, capture->device_count, snapshot->error);
    if (device) {
        *device = *source;
        device->buffer = buffer;
    }
    return device;
}

static bool link_source(sl_snapshot *snapshot, const sl_ini *ini, const sl_ini_entry *entry)
{
    /* Stream 0 is the instruction trace, and the only one that is decoded. */
    const char *stream = strcasestr(entry->key, "(stream:");
    if (stream && strcasecmp(stream, "(stream:0)") != 0)
        return true;
    char *name = sl_arena_printf(snapshot->arena, snapshot->error, "%.*s",
                                 stream ? (int)(stream - entry->key) : -1, entry->key);
    if (!name)
        return false;
    const sl_device *source = find_source(snapshot, sl_ini_unquote(name));
    if (!source)
        warn_of_unknown(snapshot, ini, entry, "source", name);
    char *list = entry->value;
    for (const char *item; source && (item = sl_ini_next_item(&list));) {
        const sl_buffer *buffer = find_buffer(snapshot->capture, item);
        if (!buffer)
            sl_warn(snapshot->warnings, "buffer-missing",
                    "%s:%u: %s is not decoded: none of the listed buffers has name=%s", ini->path,
                    entry->line, name, item);
        else if (!add_device(snapshot, ini, entry->line, source, buffer))
            return false;
    }
    return true;
}

static bool link_buffers(sl_snapshot *snapshot, const sl_ini *ini)
{
    const sl_capture *capture = snapshot->capture;
    const sl_ini_entry *entry = sl_ini_next(ini, "source_buffers", NULL);
    if (!entry && capture->buffer_count != 1)
        return sl_fail(snapshot->error,
                       "%s: with %zu buffers, a [source_buffers] section must say "
                       "which source is in which",
                       ini->path, capture->buffer_count);
    for (size_t i = 0; !entry && i < snapshot->source_count; i++)
        if (!add_device(snapshot, ini, 1, &snapshot->sources[i].device, capture->buffers))
            return false;
    for (; entry; entry = sl_ini_next(ini, "source_buffers", entry))
        if (!link_source(snapshot, ini, entry))
            return false;
    while ((entry = sl_ini_next(ini, SL_MONITOR_SECTION, entry)))
        if (!link_source(snapshot, ini, entry))
            return false;
    return true;
}

static bool read_frequency(const sl_snapshot *snapshot, const sl_ini *ini)
{
    const sl_ini_entry *entry;
    uint64_t *hz = &snapshot->capture->clock_hz;
    if (!sl_ini_find(ini, "timestamp", "frequency", &entry, snapshot->error))
        return false;
    if (!entry)
        return true;
    return sl_ini_number(ini, entry, hz, snapshot->error) &&
           (*hz <= SL_MAX_CLOCK_HZ ||
            sl_fail(snapshot->error, "%s:%u: a frequency above 16 GHz", ini->path, entry->line));
}

bool sl_snapshot_read_topology(sl_snapshot *snapshot, const sl_ini *ini)
{
    link_cores(snapshot, ini);
    return read_buffers(snapshot, ini) && link_buffers(snapshot, ini) &&
           read_frequency(snapshot, ini);
}
