/* The optional sections: after the records of a file, and among those of a pipe. */
#include "capture/perf/reader.h"

/* perf's HEADER_*. */
enum {
    BUILD_ID = 2,
    OSRELEASE = 4,
    ARCH = 6,
    EVENT_DESC = SL_FEATURE_EVENT_DESC,
    DIR_FORMAT = 24,
    CLOCK_DATA = 29
};

bool sl_perf_uses_feature(uint64_t feature)
{
    return feature == BUILD_ID || feature == OSRELEASE || feature == ARCH ||
           feature == EVENT_DESC || feature == DIR_FORMAT || feature == CLOCK_DATA;
}

/* Leaves `string` as it is where the field is empty or cut off. */
static bool take_string(sl_perf_reader *reader, sl_fields *fields, const char **string)
{
    sl_fields text = sl_take(fields, sl_take32(fields));
    if (!text.left || !*text.at)
        return true;
    *string = sl_perf_string(reader, text);
    return *string;
}

static bool read_build_ids(sl_perf_reader *reader, sl_fields *fields)
{
    while (fields->left) {
        sl_perf_record record = {.type = sl_take32(fields)};
        uint32_t misc_and_size = sl_take32(fields);
        record.misc = (uint16_t)misc_and_size;
        record.body = sl_take(fields, (uint64_t)(misc_and_size >> 16) - SL_RECORD_HEADER_SIZE);
        if (!sl_perf_take_build_id(reader, &record))
            return false;
        fields->overran |= record.body.overran;
    }
    return true;
}

static bool read_event_names(sl_perf_reader *reader, sl_fields *fields)
{
    uint32_t count = sl_take32(fields);
    uint32_t attr_size = sl_take32(fields);
    bool agrees = true;
    for (size_t i = 0; count == reader->event_count && i < count && !fields->overran; i++) {
        sl_fields attr = sl_take(fields, attr_size);
        agrees &= attr.overran || sl_perf_has_layout(&reader->events[i], attr);
        uint64_t id_count = sl_take32(fields);
        if (!take_string(reader, fields, &reader->events[i].name))
            return false;
        sl_take(fields, 8 * id_count);
    }
    if (!agrees)
        sl_warn(reader->warnings, "bad-record",
                "%s: its two tables of events differ on what records hold, so one is damaged; "
                "if that is the first, which is used, fields are misread",
                reader->file->path);
    return true;
}

bool sl_perf_copy_events(sl_perf_reader *reader, sl_fields fields)
{
    uint32_t count = sl_take32(&fields);
    uint32_t attr_size = sl_take32(&fields);
    for (int adds = 0; adds < 2; adds++) {
        sl_fields rest = fields;
        for (uint32_t i = 0; i < count; i++) {
            sl_fields attr = sl_take(&rest, attr_size);
            uint64_t id_count = sl_take32(&rest);
            sl_take(&rest, sl_take32(&rest)); /* the name */
            sl_fields ids = sl_take(&rest, 8 * id_count);
            if (rest.overran || attr.left < SL_FIRST_ATTR_SIZE ||
                sl_load32(attr.at + 4) != attr_size)
                return true;
            if (adds && !sl_perf_add_event(reader, attr, ids))
                return false;
        }
    }
    return true;
}

bool sl_perf_read_feature(sl_perf_reader *reader, uint64_t feature, sl_fields *fields)
{
    switch (feature) {
    case BUILD_ID:
        return read_build_ids(reader, fields);
    case OSRELEASE:
        return take_string(reader, fields, &reader->system->release);
    case ARCH:
        return take_string(reader, fields, &reader->system->machine);
    case EVENT_DESC:
        return read_event_names(reader, fields);
    case CLOCK_DATA:
        sl_perf_read_clock_data(reader, fields);
        return true;
    case DIR_FORMAT:
        sl_warn(reader->warnings, "unsupported",
                "%s: the data.N files beside it are not read; record without --threads",
                reader->file->path);
        return true;
    default:
        return true;
    }
}

bool sl_perf_take_feature(sl_perf_reader *reader, sl_perf_record *record)
{
    uint64_t feature = sl_take64(&record->body);
    /* perf announces every feature that it knows in a pipe, that of folders too. */
    return feature == DIR_FORMAT || !record->body.left ||
           sl_perf_read_feature(reader, feature, &record->body);
}
