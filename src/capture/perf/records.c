/* Walking the records, compressed ones included, and handing each to its parser. */
#include "capture/perf/reader.h"

#include <inttypes.h>
#include <stdlib.h>
#include <zstd.h>

enum {
    LARGEST_RECORD = UINT16_MAX,
    WINDOW = 4 * (LARGEST_RECORD + 1),
    LAST_LIKELY_TYPE = 127, /* leaves room for those that later versions of perf add */
    CHAIN_LENGTH = 4,
    MAX_COMPRESSION_RATIO = 1024 /* real files stay far below it */
};

typedef struct walker {
    sl_perf_reader *reader;
    uint64_t end;
    uint64_t window_offset;
    size_t window_size;
    bool has_failed; /* to read the file */
    /* All compressed records are one zstd stream, and a record within can straddle two. */
    ZSTD_DStream *zstd;
    bool zstd_has_failed;
    uint64_t inflated_total;
    size_t inflated_size;
    uint8_t window[WINDOW];
    uint8_t inflated[WINDOW];
} walker;

void sl_perf_note_bad_record(sl_perf_reader *reader)
{
    if (!reader->bad_records++)
        reader->first_bad_offset = reader->offset;
}

const char *sl_perf_string(sl_perf_reader *reader, sl_fields fields)
{
    int size = (int)strnlen((const char *)fields.at, SL_MIN(fields.left, LARGEST_RECORD));
    return sl_arena_printf(&reader->capture->arena, reader->error, "%.*s", size,
                           size ? (const char *)fields.at : "");
}

static bool dispatch(sl_perf_reader *reader, sl_perf_record *record)
{
    static bool (*const parsers[])(sl_perf_reader *, sl_perf_record *) = {
        [SL_RECORD_MMAP] = sl_perf_take_mapping,
        [SL_RECORD_LOST] = sl_perf_take_loss,
        [SL_RECORD_COMM] = sl_perf_take_comm,
        [SL_RECORD_THROTTLE] = sl_perf_take_throttle,
        [SL_RECORD_FORK] = sl_perf_take_fork,
        [SL_RECORD_SAMPLE] = sl_perf_take_sample,
        [SL_RECORD_MMAP2] = sl_perf_take_mapping,
        [SL_RECORD_AUX] = sl_perf_take_aux,
        [SL_RECORD_LOST_SAMPLES] = sl_perf_take_loss,
        [SL_RECORD_AUX_OUTPUT_HW_ID] = sl_perf_take_hardware_id,
        [SL_RECORD_HEADER_ATTR] = sl_perf_take_attr,
        [SL_RECORD_HEADER_BUILD_ID] = sl_perf_take_build_id,
        [SL_RECORD_AUXTRACE_INFO] = sl_perf_take_metadata,
        [SL_RECORD_STAT] = sl_perf_take_count,
        [SL_RECORD_STAT_ROUND] = sl_perf_take_round,
        [SL_RECORD_EVENT_UPDATE] = sl_perf_take_event_update,
        [SL_RECORD_TIME_CONV] = sl_perf_take_time_conversion,
        [SL_RECORD_HEADER_FEATURE] = sl_perf_take_feature,
    };
    reader->ordinal++;
    return record->type >= SL_COUNT(parsers) || !parsers[record->type] ||
           parsers[record->type](reader, record);
}

static size_t record_size(const uint8_t *header)
{
    return sl_load16(header + 6);
}

static sl_perf_record record_at(const uint8_t *header)
{
    return (sl_perf_record){.type = sl_load32(header),
                            .misc = sl_load16(header + 4),
                            .body = {.at = header + SL_RECORD_HEADER_SIZE,
                                     .left = record_size(header) - SL_RECORD_HEADER_SIZE}};
}

static void give_up_inflating(walker *w, const char *why)
{
    w->zstd_has_failed = true;
    w->inflated_size = 0;
    sl_warn(w->reader->warnings, "bad-record",
            "%s: byte %" PRIu64 ": the compressed records are damaged (%s), and skipped from here",
            w->reader->file->path, w->reader->offset, why);
}

static bool take_inflated(walker *w)
{
    size_t at = 0;
    while (w->inflated_size - at >= SL_RECORD_HEADER_SIZE) {
        size_t size = record_size(w->inflated + at);
        /* perf never compresses the records that have bytes after them. */
        if (size < SL_RECORD_HEADER_SIZE || sl_load32(w->inflated + at) == SL_RECORD_AUXTRACE) {
            give_up_inflating(w, "one has an impossible header");
            return true;
        }
        if (size > w->inflated_size - at)
            break;
        sl_perf_record record = record_at(w->inflated + at);
        if (!dispatch(w->reader, &record))
            return false;
        if (record.body.overran)
            sl_perf_note_bad_record(w->reader);
        at += size;
    }
    w->inflated_size -= at;
    memmove(w->inflated, w->inflated + at, w->inflated_size);
    return true;
}

static bool inflate(walker *w, sl_fields packed)
{
    if (!w->zstd && !(w->zstd = ZSTD_createDStream()))
        return sl_fail_memory(w->reader->error);
    ZSTD_inBuffer in = {packed.at, packed.left, 0};
    for (bool has_more = in.size; has_more && !w->zstd_has_failed;) {
        ZSTD_outBuffer out = {w->inflated, WINDOW, w->inflated_size};
        size_t result = ZSTD_decompressStream(w->zstd, &out, &in);
        has_more = in.pos < in.size || out.pos == out.size;
        w->inflated_total += out.pos - w->inflated_size;
        w->inflated_size = out.pos;
        if (ZSTD_isError(result))
            give_up_inflating(w, ZSTD_getErrorName(result));
        else if (w->inflated_total / MAX_COMPRESSION_RATIO > w->reader->file->size)
            give_up_inflating(w, "they grow beyond belief");
        else if (!take_inflated(w))
            return false;
    }
    return true;
}

/* Two kinds of record are followed by bytes that their size leaves out. */
static uint64_t take_payload_size(sl_perf_record *record)
{
    if (record->type == SL_RECORD_AUXTRACE)
        return sl_take64(&record->body);
    return record->type == SL_RECORD_HEADER_TRACING_DATA ? sl_take32(&record->body) : 0;
}

/* Any payload ends at `next` or before. */
static bool take_record(walker *w, const uint8_t *header, uint64_t next)
{
    sl_perf_reader *reader = w->reader;
    sl_perf_record record = record_at(header);
    uint64_t payload_offset = reader->offset + record_size(header);
    uint64_t claimed = take_payload_size(&record);
    bool done;
    if (record.type == SL_RECORD_AUXTRACE)
        done = sl_perf_take_chunk(reader, &record, payload_offset,
                                  SL_MIN(claimed, next - payload_offset),
                                  claimed == next - payload_offset);
    else if (record.type == SL_RECORD_COMPRESSED)
        done = inflate(w, record.body);
    else if (record.type == SL_RECORD_COMPRESSED2)
        done = inflate(w, sl_take(&record.body, sl_take64(&record.body)));
    else
        done = dispatch(reader, &record);
    if (record.body.overran)
        sl_perf_note_bad_record(reader);
    return done;
}

/* Makes sure that the window holds as much of any record at `offset` as there is. */
static const uint8_t *look_at(walker *w, uint64_t offset)
{
    if (offset < w->window_offset ||
        SL_MIN(offset + LARGEST_RECORD, w->end) > w->window_offset + w->window_size) {
        w->window_offset = offset;
        w->window_size = (size_t)SL_MIN(WINDOW, w->end - offset);
        if (!sl_file_read(w->reader->file, offset, w->window, w->window_size, w->reader->error))
            return NULL;
    }
    return w->window + (offset - w->window_offset);
}

/* Where the record at `offset` says that it ends, with its payload; or 0 if no record can start
 * there. It leaves the window where it is. */
static uint64_t end_of_record(walker *w, uint64_t offset, bool is_strict)
{
    uint8_t start[SL_RECORD_HEADER_SIZE + sizeof(uint64_t)] = {0};
    if (w->end - offset < SL_RECORD_HEADER_SIZE)
        return is_strict ? 0 : UINT64_MAX;
    size_t size = (size_t)SL_MIN(sizeof start, w->end - offset);
    if (offset >= w->window_offset && offset + size <= w->window_offset + w->window_size)
        memcpy(start, w->window + (offset - w->window_offset), size);
    else
        w->has_failed |= !sl_file_read(w->reader->file, offset, start, size, w->reader->error);
    uint32_t type = sl_load32(start);
    if (!type || type > LAST_LIKELY_TYPE || record_size(start) < SL_RECORD_HEADER_SIZE ||
        (is_strict && type < SL_RECORD_HEADER_ATTR && record_size(start) % 8))
        return 0;
    sl_perf_record record = record_at(start);
    uint64_t payload_size = take_payload_size(&record);
    return offset + record_size(start) + SL_MIN(payload_size, w->end);
}

static bool starts_chain(walker *w, uint64_t offset)
{
    for (unsigned i = 0; i < CHAIN_LENGTH && offset != w->end; i++)
        if (!(offset = end_of_record(w, offset, true)) || offset > w->end)
            return false;
    return true;
}

/* Records have no sync. After damage, they go on where a few in a row have likely headers. A false
 * header can point at a true one, so the one that ends first wins. Gives `limit` at most. */
static uint64_t find_chain(walker *w, uint64_t offset, uint64_t limit)
{
    uint64_t best = limit;
    for (uint64_t stop = limit; offset < stop && !w->has_failed; offset++) {
        w->has_failed = !look_at(w, offset);
        if (w->has_failed || !starts_chain(w, offset))
            continue;
        uint64_t end = offset + record_size(w->window + (offset - w->window_offset));
        if (best < limit && end >= stop)
            continue;
        if (offset >= limit)
            return limit;
        best = offset;
        stop = end;
    }
    return best;
}

/* Where the record after the one at `offset` is. A wrong size shows only in what follows. */
static uint64_t find_next(walker *w, uint64_t offset, uint64_t claimed)
{
    if (claimed == w->end)
        return claimed;
    uint64_t after = claimed && claimed < w->end ? end_of_record(w, claimed, false) : 0;
    if (!after)
        return find_chain(w, offset + 1, w->end);
    bool is_followed = after == w->end || (after < w->end && end_of_record(w, after, false));
    return is_followed ? claimed : find_chain(w, offset + 1, claimed);
}

static bool walk(walker *w, uint64_t offset)
{
    sl_perf_reader *reader = w->reader;
    bool ends_file = w->end == reader->file->size;
    for (uint64_t next; offset < w->end; offset = next) {
        reader->offset = offset;
        if (!look_at(w, offset))
            return false;
        uint64_t claimed = end_of_record(w, offset, false);
        uint64_t bad_before = reader->bad_records;
        next = find_next(w, offset, claimed);
        const uint8_t *header = w->has_failed ? NULL : look_at(w, offset);
        if (!header)
            return false;
        bool is_whole = claimed && claimed != UINT64_MAX && record_size(header) <= next - offset;
        if (is_whole && !take_record(w, header, next))
            return false;
        /* Its size may be what is wrong with it, and hide other records. */
        if (claimed == next && reader->bad_records != bad_before) {
            next = find_chain(w, offset + 1, next);
            continue;
        }
        reader->offset = claimed && claimed < next ? claimed : offset;
        if (claimed > w->end && next == w->end && ends_file)
            reader->is_cut = true;
        else if (claimed != next)
            sl_perf_note_bad_record(reader);
    }
    if (w->has_failed)
        return false;
    reader->is_cut |= w->inflated_size && ends_file;
    if (w->inflated_size && !ends_file)
        sl_perf_note_bad_record(reader);
    return true;
}

bool sl_perf_read_records(sl_perf_reader *reader, uint64_t start, uint64_t end)
{
    walker *w = calloc(1, sizeof *w);
    if (!w)
        return sl_fail_memory(reader->error);
    w->reader = reader;
    w->end = end;
    bool done = walk(w, start);
    ZSTD_freeDStream(w->zstd);
    free(w);
    return done;
}
