/* The file's header, and the sections that it points to: events, records and features. */
#include "capture/perf/reader.h"

#include <inttypes.h>

enum {
    PIPE_HEADER_SIZE = 16,
    HEADER_SIZE_WITHOUT_FEATURES = 72,
    HEADER_SIZE = 104,
    SECTION_SIZE = 16,
    FEATURE_BITS = 8 * (HEADER_SIZE - HEADER_SIZE_WITHOUT_FEATURES),
    LARGEST_ATTR = 4096,
    LARGEST_FEATURES = 16 << 20 /* that are looked for, where they are not in their place */
};

typedef struct section {
    uint64_t offset;
    uint64_t size;
} section;

typedef struct outline {
    uint64_t attr_size; /* with the section of its IDs */
    section attrs;
    section data;
    uint8_t feature_bits[FEATURE_BITS / 8];
    size_t feature_count;
    uint64_t feature_table; /* a section for each bit that is set; or 0, where it is not found */
    uint64_t shift;         /* what damage has added to the features' offsets, modulo 2^64 */
} outline;

static section take_section(sl_fields *fields)
{
    uint64_t offset = sl_take64(fields);
    return (section){offset, sl_take64(fields)};
}

static bool is_within_file(const sl_perf_reader *reader, section part)
{
    return part.offset <= reader->file->size && part.size <= reader->file->size - part.offset;
}

/* Loads as much of a section as the file has. */
static bool load(sl_perf_reader *reader, section part, sl_fields *fields)
{
    uint64_t offset = SL_MIN(part.offset, reader->file->size);
    size_t size = (size_t)SL_MIN(part.size, reader->file->size - offset);
    uint8_t *bytes = sl_arena_array(&reader->scratch, size, 1, reader->error);
    *fields = (sl_fields){.at = bytes, .left = size};
    return bytes && sl_file_read(reader->file, offset, bytes, size, reader->error);
}

/* The features come after their table, in which a writer may leave room for more. */
static bool may_follow_table(const outline *o, uint64_t table, uint64_t offset)
{
    return offset - table >= SECTION_SIZE * o->feature_count && offset - table <= LARGEST_FEATURES;
}

/* Whether `entries`, as a table that was written at `place`, has features that fill the rest of the
 * file. simpleperf does not write them in the order of the table. */
static bool fills_rest(const outline *o, sl_fields entries, uint64_t place)
{
    uint64_t end = place + entries.left;
    uint64_t first = end;
    uint64_t total = 0;
    for (size_t i = 0; i < o->feature_count; i++) {
        section part = take_section(&entries);
        if (entries.overran || !may_follow_table(o, place, part.offset) || part.offset > end ||
            part.size > end - part.offset)
            return false;
        first = SL_MIN(first, part.offset);
        total += part.size;
    }
    return total == end - first && first - place <= SECTION_SIZE * FEATURE_BITS &&
           (first - place) % SECTION_SIZE == 0;
}

/* Either bytes were lost or added before the table, or the header's word on its place is damaged.
 */
static bool search_for_features(sl_perf_reader *reader, outline *o, uint64_t stated)
{
    uint64_t size = reader->file->size;
    uint64_t at = size - SL_MIN(size - HEADER_SIZE, LARGEST_FEATURES);
    sl_fields tail;
    if (!load(reader, (section){at, size - at}, &tail))
        return false;
    for (; tail.left >= SECTION_SIZE; sl_take(&tail, 1), at++) {
        bool is_in_place = fills_rest(o, tail, at);
        if (is_in_place || fills_rest(o, tail, stated)) {
            o->feature_table = at;
            o->shift = is_in_place ? 0 : at - stated;
            break;
        }
    }
    return true;
}

static bool find_features(sl_perf_reader *reader, outline *o)
{
    uint64_t stated = o->data.offset + o->data.size;
    if (!o->feature_count || !o->data.size)
        return true;
    sl_fields rest;
    if (!load(reader, (section){stated, LARGEST_FEATURES}, &rest) ||
        (!fills_rest(o, rest, stated) && !search_for_features(reader, o, stated)))
        return false;
    if (!o->feature_table && is_within_file(reader, o->data))
        o->feature_table = stated;
    return true;
}

/* `fields` is left overrun where the file lacks the feature, or a part of it. */
static bool load_feature(sl_perf_reader *reader, const outline *o, unsigned feature,
                         sl_fields *fields)
{
    uint64_t entry = o->feature_table;
    for (unsigned before = 0; before < feature; before++)
        entry += sl_bit(o->feature_bits[before / 8], before % 8) ? SECTION_SIZE : 0;
    if (!load(reader, (section){entry, SECTION_SIZE}, fields))
        return false;
    section part = take_section(fields);
    part.offset += o->shift;
    bool is_whole = !fields->overran && is_within_file(reader, part);
    reader->offset = part.offset;
    if (!load(reader, sl_perf_uses_feature(feature) && is_whole ? part : (section){0}, fields))
        return false;
    fields->overran = !is_whole;
    return true;
}

static bool has_feature(const outline *o, unsigned feature)
{
    return o->feature_table && sl_bit(o->feature_bits[feature / 8], feature % 8);
}

static bool read_features(sl_perf_reader *reader, const outline *o)
{
    for (unsigned feature = 0; feature < FEATURE_BITS; feature++) {
        sl_fields fields;
        if (!has_feature(o, feature))
            continue;
        if (!load_feature(reader, o, feature, &fields))
            return false;
        reader->is_cut |= fields.overran;
        if (fields.overran || !sl_perf_uses_feature(feature))
            continue;
        if (!sl_perf_read_feature(reader, feature, &fields))
            return false;
        if (fields.overran)
            sl_perf_note_bad_record(reader);
    }
    return true;
}

/* An attribute says its own size, which need not be that of its entry, and is 0 in the oldest. */
static bool is_sound_table(const sl_perf_reader *reader, const outline *o, sl_fields entries)
{
    if (o->attr_size < SL_FIRST_ATTR_SIZE + SECTION_SIZE || o->attrs.size % o->attr_size ||
        entries.left != o->attrs.size)
        return false;
    for (uint64_t id_bytes = 0; entries.left;) {
        sl_fields attr = sl_take(&entries, o->attr_size - SECTION_SIZE);
        uint32_t size = sl_load32(attr.at + 4);
        section ids = take_section(&entries);
        bool is_blank = !size && !ids.offset;
        if (is_blank || size % 8 || (size && size < SL_FIRST_ATTR_SIZE) || size > LARGEST_ATTR ||
            !is_within_file(reader, ids) || ids.size % 8 ||
            (ids.size && ids.offset < HEADER_SIZE_WITHOUT_FEATURES) ||
            (id_bytes += ids.size) > reader->file->size)
            return false;
    }
    return o->attrs.size || !has_feature(o, SL_FEATURE_EVENT_DESC);
}

static bool read_spare_events(sl_perf_reader *reader, const outline *o)
{
    const char *path = reader->file->path;
    sl_fields copy;
    if (has_feature(o, SL_FEATURE_EVENT_DESC) &&
        (!load_feature(reader, o, SL_FEATURE_EVENT_DESC, &copy) ||
         !sl_perf_copy_events(reader, copy)))
        return false;
    if (!reader->event_count)
        return sl_fail(reader->error,
                       "%s: its table of events is damaged or cut off, and no record can be read "
                       "without it",
                       path);
    sl_warn(reader->warnings, "bad-record",
            "%s: its table of events is damaged; the copy at its end is used", path);
    return true;
}

static bool read_events(sl_perf_reader *reader, const outline *o, bool *is_sound)
{
    sl_fields entries;
    if (!load(reader, is_within_file(reader, o->attrs) ? o->attrs : (section){0}, &entries))
        return false;
    if (!(*is_sound = is_sound_table(reader, o, entries)))
        return read_spare_events(reader, o);
    while (entries.left) {
        sl_fields attr = sl_take(&entries, o->attr_size - SECTION_SIZE);
        sl_fields ids;
        if (!load(reader, take_section(&entries), &ids) || !sl_perf_add_event(reader, attr, ids))
            return false;
    }
    return true;
}

static bool read_records(sl_perf_reader *reader, const outline *o, bool has_sound_events)
{
    const sl_file *file = reader->file;
    uint64_t start = o->data.offset;
    uint64_t stated = start + o->data.size;
    uint64_t end = o->feature_table ? o->feature_table : file->size;
    /* perf fills in the size as it exits, so it is 0 where perf was killed. */
    reader->is_cut = !o->feature_table && (!o->data.size || !is_within_file(reader, o->data));
    if (end != stated && !reader->is_cut)
        sl_warn(reader->warnings, "bad-record",
                "%s: its records end at byte %" PRIu64 ", and its header says %" PRIu64
                "; bytes were lost or added, or the header is damaged",
                file->path, end, stated);
    /* Where the start is in doubt, the records are looked for from the first place that they could
     * have. */
    if (!has_sound_events)
        start = SL_MIN(start, HEADER_SIZE);
    else if ((end != stated && !o->shift && o->feature_table) || start > end)
        start = o->attrs.offset + o->attrs.size;
    return sl_perf_read_records(reader, SL_MIN(start, end), end);
}

static bool read_outlined(sl_perf_reader *reader, sl_fields header, bool has_features)
{
    outline o = {.attr_size = sl_take64(&header)};
    o.attrs = take_section(&header);
    o.data = take_section(&header);
    sl_take(&header, SECTION_SIZE); /* the event types, which are obsolete */
    for (size_t i = 0; has_features && i < sizeof o.feature_bits; i++) {
        o.feature_bits[i] = header.at[i];
        o.feature_count += (size_t)__builtin_popcount(header.at[i]);
    }
    bool has_sound_events;
    return find_features(reader, &o) && read_events(reader, &o, &has_sound_events) &&
           read_records(reader, &o, has_sound_events) && read_features(reader, &o);
}

bool sl_perf_read_sections(sl_perf_reader *reader)
{
    const sl_file *file = reader->file;
    sl_fields header;
    if (!load(reader, (section){0, HEADER_SIZE}, &header))
        return false;
    if (*sl_take(&header, 8).at != 'P')
        return sl_fail(reader->error, "%s: a big-endian perf.data is not supported", file->path);
    uint64_t size = sl_take64(&header);
    if (size == PIPE_HEADER_SIZE)
        return sl_perf_read_records(reader, size, file->size);
    if (!header.overran && (size < HEADER_SIZE_WITHOUT_FEATURES || size > LARGEST_ATTR))
        return sl_fail(reader->error, "%s: byte 8: no perf.data header is %" PRIu64 " bytes long",
                       file->path, size);
    if (header.overran || size > file->size)
        return sl_fail(reader->error, "%s: ends at byte %" PRIu64 ", inside its perf.data header",
                       file->path, file->size);
    return read_outlined(reader, header, size >= HEADER_SIZE);
}
