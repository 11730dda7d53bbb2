/* Opening and closing a trace. */
#include "base/options.h"
#include "event/time.h"
#include "timeline/trace.h"

#include <stdlib.h>

static bool check_options(const sl_options *options, sl_error *error)
{
    const char *fault = NULL;
    if (!options->capture_count)
        fault = "no capture was given";
    else if (options->detail > SL_DETAIL_PACKETS || options->direction > SL_ACCESS_WRITE ||
             SL_MAX(options->from.unit, options->to.unit) > SL_UNIT_INSTRUCTIONS)
        return sl_fail_as(error, SL_ERROR_USAGE, "version %s has no such detail, direction or unit",
                          sl_version());
    else if (options->threads > SL_MAX_THREADS)
        return sl_fail_as(error, SL_ERROR_USAGE, "more than %d threads, the limit", SL_MAX_THREADS);
    else if (options->clock_hz > SL_MAX_CLOCK_HZ)
        fault = "a clock frequency above 16 GHz, the limit";
    else if (options->detail == SL_DETAIL_PACKETS && (options->from.unit || options->to.unit))
        fault = "packets have no time, so --from and --to cannot select them";
    else if (options->from.unit && options->from.unit == options->to.unit &&
             options->from.value > options->to.value)
        fault = "--from is later than --to";
    else if (options->detail == SL_DETAIL_PACKETS &&
             (options->addresses || options->direction || options->master_count))
        fault = "--address, --master and --direction select events, and not packets";
    else if (options->description_count && options->raw.protocol)
        fault = "give --protocol or a description, not both";
    return !fault || sl_fail_as(error, SL_ERROR_USAGE, "%s", fault);
}

static bool copy_source_maps(sl_trace *trace, const sl_options *options, sl_error *error)
{
    size_t count = options->source_map_count;
    sl_source_map *maps = sl_arena_array(&trace->arena, count, sizeof *maps, error);
    for (size_t i = 0; maps && i < count; i++) {
        maps[i].from = sl_arena_printf(&trace->arena, error, "%s", options->source_maps[i].from);
        maps[i].to = sl_arena_printf(&trace->arena, error, "%s", options->source_maps[i].to);
        if (!maps[i].from || !maps[i].to)
            return false;
    }
    trace->locator =
        (sl_locator){.code = &trace->code, .source_maps = maps, .source_map_count = count};
    return maps;
}

/* The warnings so far say why, and the caller will not get to see them. */
static bool fail_with_nothing_to_decode(const sl_trace *trace, sl_error *error)
{
    sl_text causes = {0};
    unsigned shown = 0;
    for (size_t i = 0; i < trace->warnings.count && shown < 3; i++)
        if (strncmp(trace->warnings.items[i].code, "image", 5) != 0 &&
            strcmp(trace->warnings.items[i].code, "unverified") != 0)
            sl_put_format(&causes, "%s%s", shown++ ? "; " : "", trace->warnings.items[i].message);
    if (!shown && !trace->track_count)
        sl_put(&causes, "no trace source is in any buffer");
    else if (!shown)
        sl_put_format(&causes, "%s holds no data from %s%s",
                      trace->tracks[0].device->buffer->extents[0].file->path,
                      trace->tracks[0].source.name,
                      trace->track_count > 1 ? ", and the other sources have none either" : "");
    sl_fail(error, "%s: no trace to decode: %s", trace->captures[0].path, sl_text_string(&causes));
    sl_text_free(&causes);
    return false;
}

static bool look_alike(const sl_track *a, const sl_track *b)
{
    const char *label = sl_label_of(a->feed.decoder);
    const char *other = sl_label_of(b->feed.decoder);
    return a->source.core_number == b->source.core_number &&
           (a->source.core || (label && other && strcmp(label, other) == 0));
}

static bool list_active_tracks(sl_trace *trace, sl_error *error)
{
    trace->active = sl_arena_array(&trace->arena, trace->track_count, sizeof(sl_track *), error);
    if (!trace->active)
        return false;
    for (size_t i = 0; i < trace->track_count; i++) {
        sl_track *track = &trace->tracks[i];
        if (!track->source.decoded || !track->source.bytes)
            continue;
        if (sl_window_uses(&track->window, SL_UNIT_NS) && !track->source.clock_hz)
            return sl_fail(error,
                           "%s: the clock's frequency is not known; give --clock-hz, or "
                           "select in ticks, cycles or insns",
                           track->capture->path);
        bool is_repeat = false;
        for (size_t j = 0; j < trace->active_count; j++) {
            sl_track *other = trace->active[j];
            is_repeat |=
                other->feed.survey == track->feed.survey && other->feed.id == track->feed.id;
            if (look_alike(other, track))
                other->shares_core = track->shares_core = true;
        }
        trace->workers.bytes_repeated += is_repeat ? track->source.bytes : 0;
        trace->active[trace->active_count++] = track;
        trace->workers.bytes_total += track->source.bytes;
    }
    return trace->active_count || fail_with_nothing_to_decode(trace, error);
}

static bool read_markers(sl_trace *trace, const char *path, sl_error *error)
{
    if (!path)
        return true;
    const sl_file *file = sl_files_map(&trace->files, path, error);
    return file && sl_markers_read(&trace->markers, file, &trace->arena, error);
}

/* Without --markers, the names are those of the first capture that has any. */
static bool read_saved_markers(sl_trace *trace, const sl_options *options, sl_error *error)
{
    for (size_t i = 0; !options->markers && i < trace->capture_count; i++)
        if (trace->captures[i].recording.markers_file)
            return read_markers(trace, trace->captures[i].recording.markers_file->path, error);
    return true;
}

bool sl_trace_open(sl_trace *trace, const sl_options *options, sl_error *error)
{
    if (!check_options(options, error))
        return false;
    trace->detail = options->detail;
    unsigned *first_cores =
        sl_arena_array(&trace->arena, options->capture_count, sizeof *first_cores, error);
    if (!first_cores || !copy_source_maps(trace, options, error) ||
        !read_markers(trace, options->markers, error) ||
        !sl_trace_read_captures(trace, options, error) ||
        !read_saved_markers(trace, options, error) || !sl_trace_add_listed_names(trace, error) ||
        !sl_trace_load_code(trace, options, first_cores, error) ||
        !sl_filter_make(&trace->filter, options, &trace->code, &trace->arena, error))
        return false;
    for (size_t i = 0; i < trace->capture_count; i++)
        if (!sl_trace_add_tracks(trace, options, &trace->captures[i], first_cores[i], error))
            return false;
    return sl_trace_check_selection(trace, options, error) &&
           sl_workers_start(&trace->workers, options, &trace->code, error) &&
           sl_trace_try_descriptions(trace, error) && sl_trace_preview(trace, options, error) &&
           sl_trace_link_clocks(trace, options, error) && list_active_tracks(trace, error);
}

sl_trace *sl_open(const sl_options *options, sl_error *error)
{
    sl_options own;
    if (!SL_COPY_OPTIONS(&own, options, error))
        return NULL;
    options = &own;
    sl_trace *trace = calloc(1, sizeof *trace);
    if (!trace)
        sl_fail_memory(error);
    else if (sl_trace_open(trace, options, error))
        return trace;
    sl_close(trace);
    return NULL;
}

void sl_close(sl_trace *trace)
{
    if (!trace)
        return;
    for (size_t i = 0; i < trace->active_count; i++) {
        sl_feed_stop(&trace->active[i]->feed);
        sl_line_joiner_free(trace->active[i]->joiner);
    }
    sl_workers_free(&trace->workers);
    sl_locator_free(&trace->locator);
    sl_code_free(&trace->code);
    for (size_t i = 0; i < trace->capture_count; i++)
        sl_capture_free(&trace->captures[i]);
    sl_files_close(&trace->files);
    sl_warnings_free(&trace->warnings);
    sl_arena_free(&trace->arena);
    free(trace);
}
