/* The stats of a trace, for people and as JSON. */
#include "analysis/stats.h"
#include "event/time.h"
#include "output/answers/answer.h"
#include "output/answers/recording.h"
#include "output/answers/stats.h"
#include "output/destination.h"
#include "output/json.h"
#include "output/table.h"
#include "timeline/trace.h"

#include <stdio.h>

enum { CORE_LABEL_SIZE = 24 };

static const char *label_core(const sl_source *source, char label[CORE_LABEL_SIZE])
{
    snprintf(label, CORE_LABEL_SIZE, "Core%d", source->core_number);
    return source->core ? label : NULL;
}

static void add_counts(sl_table *table, const sl_source *source)
{
    const uint64_t counts[] = {source->instructions, source->exceptions, source->timestamps,
                               source->cycles,       source->gaps,       source->overflows};
    sl_table_add_count(table, source->bytes);
    for (size_t i = 0; i < SL_COUNT(counts); i++) {
        if (source->decoded)
            sl_table_add_count(table, counts[i]);
        else
            sl_table_add(table, "-");
    }
}

void sl_put_source_table(const sl_trace *trace, const sl_stats *stats, sl_text *text)
{
    static const char *const headings[] = {"Source", "Core",         "ID",         "Protocol",
                                           "Bytes",  "Instructions", "Exceptions", "Timestamps",
                                           "Cycles", "Gaps",         "Overflows"};
    sl_table table = {.alignment = "llllrrrrrrr"};
    for (size_t i = 0; i < SL_COUNT(headings); i++)
        sl_table_add(&table, headings[i]);
    for (size_t i = 0; i < trace->track_count; i++) {
        const sl_source *source = &trace->tracks[i].source;
        char core[CORE_LABEL_SIZE];
        char id[24];
        snprintf(id, sizeof id, "0x%x", (unsigned)source->trace_id);
        sl_table_add(&table, source->name);
        sl_table_add(&table, label_core(source, core) ? core : "-");
        sl_table_add(&table, source->trace_id >= 0 ? id : "-");
        sl_table_add(&table, source->protocol);
        add_counts(&table, source);
    }
    if (trace->track_count > 1) {
        for (size_t i = 0; i < 4; i++)
            sl_table_add(&table, i ? "" : "Total");
        add_counts(&table, &(sl_source){.decoded = true,
                                        .bytes = stats->bytes,
                                        .instructions = stats->total.instructions,
                                        .exceptions = stats->total.exceptions,
                                        .timestamps = stats->timestamps,
                                        .cycles = stats->total.cycles,
                                        .gaps = stats->gaps,
                                        .overflows = stats->total.gaps[SL_GAP_OVERFLOW].count});
    }
    sl_table_finish(&table, text);
}

static void put_gap_table(const sl_tally *total, sl_text *text)
{
    uint64_t skipped = 0;
    for (unsigned cause = 0; cause < SL_GAP_CAUSES; cause++)
        skipped += total->gaps[cause].instructions;
    sl_table table = {.alignment = skipped ? "lrrr" : "lrr"};
    sl_table_add(&table, "Cause of gap");
    sl_table_add(&table, "Gaps");
    sl_table_add(&table, "Traced branches not followed");
    if (skipped)
        sl_table_add(&table, "Instructions skipped");
    for (unsigned cause = 0; cause < SL_GAP_CAUSES; cause++) {
        if (!total->gaps[cause].count)
            continue;
        sl_table_add(&table, sl_gap_cause_name(cause));
        sl_table_add_count(&table, total->gaps[cause].count);
        sl_table_add_count(&table, total->gaps[cause].branches);
        if (skipped)
            sl_table_add_count(&table, total->gaps[cause].instructions);
    }
    sl_put_char(text, '\n');
    sl_table_finish(&table, text);
}

static void put_time_table(const sl_trace *trace, sl_text *text)
{
    sl_table table = {.alignment = "lrrl"};
    sl_table_add(&table, "Source");
    sl_table_add(&table, "First timestamp");
    sl_table_add(&table, "Last timestamp");
    sl_table_add(&table, "Unit");
    for (size_t i = 0; i < trace->track_count; i++) {
        const sl_stamp_tally *stamps = &sl_track_tally(&trace->tracks[i])->stamps;
        uint64_t hz = trace->tracks[i].source.clock_hz;
        if (!stamps->count)
            continue;
        sl_table_add(&table, trace->tracks[i].source.name);
        sl_table_add_count(&table, hz ? sl_ticks_to_ns(stamps->first, hz) : stamps->first);
        sl_table_add_count(&table, hz ? sl_ticks_to_ns(stamps->last, hz) : stamps->last);
        sl_table_add(&table, hz ? "ns" : "ticks");
    }
    sl_put_char(text, '\n');
    sl_table_finish(&table, text);
}

static void put_warning_codes(const sl_trace *trace, sl_text *text)
{
    size_t count = trace->warnings.count;
    for (size_t i = 0; i < count; i++) {
        const char *code = trace->warnings.items[i].code;
        size_t first = 0;
        while (strcmp(trace->warnings.items[first].code, code) != 0)
            first++;
        if (first == i)
            sl_put_format(text, "%s%s", i ? ", " : "Warnings: ", code);
    }
    sl_put(text, count ? ".\n" : "");
}

static void put_text(const sl_trace *trace, const sl_stats *stats, sl_text *text)
{
    sl_put_recordings(text, trace);
    sl_put_source_table(trace, stats, text);
    if (stats->gaps)
        put_gap_table(&stats->total, text);
    if (stats->timestamps)
        put_time_table(trace, text);
    sl_put_char(text, '\n');
    sl_put_verdict(trace, stats, text);
    put_warning_codes(trace, text);
}

static void put_json_tally(const sl_tally *tally, sl_text *text)
{
    sl_json_number_member(text, "instructions", tally->instructions);
    sl_json_number_member(text, "overflows", tally->gaps[SL_GAP_OVERFLOW].count);
    sl_json_number_member(text, "exceptions", tally->exceptions);
    sl_json_number_member(text, "timestamps", tally->stamps.count);
    sl_json_number_member(text, "cycles", tally->cycles);
    sl_json_number_member(text, "records", tally->records);
    sl_json_number_member(text, "lost_messages", tally->lost_messages);
    sl_json_number_member(text, "unknown_paths", tally->unknown_paths);
    uint64_t gaps = 0;
    for (unsigned cause = 0; cause < SL_GAP_CAUSES; cause++)
        gaps += tally->gaps[cause].count;
    sl_json_number_member(text, "gaps", gaps);
    sl_json_open_member(text, "gap_causes", '[');
    for (unsigned cause = 0; cause < SL_GAP_CAUSES; cause++) {
        if (!tally->gaps[cause].count)
            continue;
        sl_json_open_object(text);
        sl_json_string_member(text, "cause", sl_gap_cause_name(cause));
        sl_json_number_member(text, "count", tally->gaps[cause].count);
        sl_json_number_member(text, "branches", tally->gaps[cause].branches);
        sl_json_number_member(text, "skipped", tally->gaps[cause].instructions);
        sl_put_char(text, '}');
    }
    sl_put_char(text, ']');
    sl_json_open_member(text, "missing_code", '[');
    sl_address_span region;
    for (unsigned at = 0; sl_address_set_next_region(&tally->missing_code, &at, &region);) {
        sl_json_open_object(text);
        sl_json_hex_member(text, "lowest", region.lowest);
        sl_json_hex_member(text, "highest", region.highest);
        sl_json_number_member(text, "gaps", region.hits);
        sl_put_char(text, '}');
    }
    sl_put_char(text, ']');
}

static void put_json_source(const sl_track *track, sl_text *text)
{
    const sl_source *source = &track->source;
    const sl_tally *tally = sl_track_tally(track);
    sl_json_open_object(text);
    sl_json_string_member(text, "name", source->name);
    sl_json_string_member(text, "protocol", source->protocol);
    sl_json_bool_member(text, "decoded", source->decoded);
    char core[CORE_LABEL_SIZE];
    sl_json_string_member(text, "core", label_core(source, core));
    sl_json_string_member(text, "core_name", source->core);
    sl_json_string_member(text, "buffer", source->buffer);
    if (source->trace_id >= 0)
        sl_json_number_member(text, "trace_id", (uint64_t)source->trace_id);
    sl_json_number_member(text, "bytes", source->bytes);
    put_json_tally(tally, text);
    if (source->clock_hz)
        sl_json_number_member(text, "clock_hz", source->clock_hz);
    if (tally->stamps.count) {
        sl_json_hex_member(text, "first_ticks", tally->stamps.first);
        sl_json_hex_member(text, "last_ticks", tally->stamps.last);
    }
    sl_put_char(text, '}');
}

static void put_json(const sl_trace *trace, const sl_stats *stats, sl_text *text)
{
    sl_json_open_object(text);
    put_json_tally(&stats->total, text);
    sl_json_recordings(text, trace);
    sl_json_open_member(text, "sources", '[');
    for (size_t i = 0; i < trace->track_count; i++)
        put_json_source(&trace->tracks[i], text);
    sl_put_char(text, ']');
    sl_json_put_provenance(text, trace);
    sl_put(text, "}\n");
}

bool sl_write_stats(sl_trace *trace, sl_format format, sl_destination to, sl_error *error)
{
    if (!sl_check_text_or_json(format, error))
        return false;
    sl_outfile out;
    if (!sl_destination_open(&out, (const sl_files *[]){&trace->files, NULL}, to, error))
        return false;
    sl_stats stats;
    sl_text text = {0};
    bool done = sl_stats_gather(&stats, trace, error);
    if (done)
        (format == SL_FORMAT_JSON ? put_json : put_text)(trace, &stats, &text);
    done = done && sl_destination_write(&out, &text, error);
    sl_text_free(&text);
    return sl_outfile_close(&out, done, error);
}
