/* The order of the reader's work. */
#include "capture/perf/perf.h"

#include "capture/perf/reader.h"

#include <inttypes.h>
#include <stdlib.h>

bool sl_is_perf_magic(const uint8_t magic[8])
{
    return memcmp(magic, "PERFILE2", 8) == 0 || memcmp(magic, "2ELIFREP", 8) == 0;
}

static void warn_of_damage(const sl_perf_reader *reader)
{
    const sl_file *file = reader->file;
    if (reader->is_cut)
        sl_warn(reader->warnings, "truncated",
                "%s: is cut off at byte %" PRIu64 "; what comes before is decoded, but build IDs "
                "and event names may be lost",
                file->path, file->size);
    if (reader->bad_records)
        sl_warn(reader->warnings, "bad-record",
                "%s: skipped %" PRIu64 " malformed record%s, first at byte %" PRIu64, file->path,
                reader->bad_records, sl_plural(reader->bad_records), reader->first_bad_offset);
}

static bool make_capture(sl_perf_reader *reader)
{
    warn_of_damage(reader);
    if (!reader->event_count && reader->bad_records)
        return sl_fail(reader->error,
                       "%s: is damaged at byte %" PRIu64
                       ", and has lost the events that say how its records are laid out",
                       reader->file->path, reader->first_bad_offset);
    if (!sl_perf_finish_events(reader) || !sl_perf_finish_units(reader) ||
        !sl_perf_finish_trace(reader) || !sl_perf_finish_samples(reader))
        return false;
    sl_perf_finish_changes(reader);
    sl_perf_finish_clocks(reader);
    if (!reader->capture->device_count)
        sl_warn(reader->warnings, "empty", "%s holds neither CoreSight trace nor samples",
                reader->file->path);
    return true;
}

bool sl_perf_read(sl_capture *capture, const sl_file *file, const sl_reading *reading)
{
    sl_perf_reader reader = {
        .capture = capture,
        .system = sl_arena_array(&capture->arena, 1, sizeof(sl_perf_system), reading->error),
        .file = file,
        .files = reading->files,
        .warnings = reading->warnings,
        .error = reading->error};
    capture->system = reader.system;
    bool done = reader.system && sl_perf_read_sections(&reader) && make_capture(&reader);
    sl_index_free(&reader.caller_index);
    sl_arena_free(&reader.stretches);
    sl_arena_free(&reader.scratch);
    return done;
}
