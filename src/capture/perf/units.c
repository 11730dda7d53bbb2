/* The trace units that CoreSight's metadata describes, and the buffers that they write to.
 *
 * CPUs share a sink, and the one that stops last is handed the trace of all. So framed trace has
 * one buffer for each sink, whichever ring it came through; raw trace has one for each CPU. */
#include "capture/perf/reader.h"

#include <inttypes.h>

#define ETM3_MAGIC UINT64_C(0x3030303030303030)
#define ETM4_MAGIC UINT64_C(0x4040404040404040)
#define ETE_MAGIC UINT64_C(0x5050505050505050)

enum {
    AUXTRACE_CORESIGHT = 3,
    AUXTRACE_HISI_PTT = 6,
    NEWEST_VERSION = 2,
    MAX_UNITS = 1000,
    VMIDOPT_BIT = 15,
    PTM_ARCHITECTURE = 3,
    ASID_BITS = 8, /* a 32-bit kernel keeps them below the thread's ID */
    TRACE_ID_AT = 1,
    VIRTUAL_TIME = 1, /* of the source of timestamps, which follows the registers */
    MAX_REGISTERS = 8
};

typedef struct sl_perf_hardware_id {
    uint64_t value;
    int32_t cpu;
} sl_perf_hardware_id;

typedef struct layout {
    uint64_t magic;
    const char *type;
    unsigned count;
    const char *registers[MAX_REGISTERS];
} layout;

static const layout *find_layout(uint64_t magic)
{
#define ETM4_REGISTERS \
    "TRCCONFIGR", "TRCTRACEIDR", "TRCIDR0", "TRCIDR1", "TRCIDR2", "TRCIDR8", "TRCAUTHSTATUS"
    static const layout layouts[] = {
        {ETM3_MAGIC, "ETM3", 4, {"ETMCR", "ETMTRACEIDR", "ETMCCER", "ETMIDR"}},
        {ETM4_MAGIC, "ETM4", 7, {ETM4_REGISTERS}},
        {ETE_MAGIC, "ETE", 8, {ETM4_REGISTERS, "TRCDEVARCH"}},
    };
    for (size_t i = 0; i < SL_COUNT(layouts); i++)
        if (layouts[i].magic == magic)
            return &layouts[i];
    return NULL;
}

static bool set_register(sl_perf_reader *reader, sl_register *entry, uint32_t value)
{
    entry->value = sl_arena_printf(&reader->capture->arena, reader->error, "0x%" PRIx32, value);
    return entry->value;
}

static bool describe_unit(sl_perf_reader *reader, sl_perf_unit *unit, const layout *kind,
                          sl_fields values)
{
    sl_arena *arena = &reader->capture->arena;
    sl_device *device = &unit->device;
    *device = (sl_device){
        .name = sl_arena_printf(arena, reader->error, "etm%" PRId32, unit->cpu),
        .type = kind->type,
        .origin = reader->file->path,
        .registers = sl_arena_array(arena, kind->count, sizeof(sl_register), reader->error),
        .register_count = kind->count};
    uint32_t registers[MAX_REGISTERS] = {0};
    for (unsigned i = 0; i < kind->count; i++) {
        registers[i] = (uint32_t)sl_take64(&values);
        if (!device->registers || !set_register(reader, &device->registers[i], registers[i]))
            return false;
        device->registers[i].name = kind->registers[i];
    }
    unit->trace_id = (uint8_t)sl_bits(registers[TRACE_ID_AT], 6, 0);
    if (kind->magic == ETM3_MAGIC) {
        reader->system->tid_shift = ASID_BITS;
        if (sl_bits(registers[3], 11, 8) == PTM_ARCHITECTURE)
            device->type = "PTM";
    } else {
        reader->virtual_time_count += sl_take64(&values) == VIRTUAL_TIME;
        reader->system->tid_is_in_vmid |= sl_bit(registers[0], VMIDOPT_BIT);
    }
    return device->name;
}

static sl_perf_unit *find_unit(const sl_perf_reader *reader, int32_t cpu)
{
    for (size_t i = 0; i < reader->unit_count; i++)
        if (reader->units[i].cpu == cpu)
            return &reader->units[i];
    return NULL;
}

/* From version 1 on, a block gives its length, and may hold more than is known here. */
static bool take_unit(sl_perf_reader *reader, sl_fields *body, uint64_t version)
{
    const layout *kind = find_layout(sl_take64(body));
    uint64_t cpu = sl_take64(body);
    uint64_t count = version || !kind ? sl_take64(body) : kind->count;
    sl_fields values = sl_take(body, 8 * SL_MIN(count, UINT32_MAX));
    if (!kind || count < kind->count || values.overran || cpu > INT32_MAX ||
        find_unit(reader, (int32_t)cpu))
        return sl_fail(reader->error,
                       "%s: byte %" PRIu64 ": the CoreSight metadata of trace unit %zu is damaged, "
                       "or of an unknown kind",
                       reader->file->path, reader->offset, reader->unit_count);
    sl_perf_unit *unit =
        SL_APPEND(&reader->scratch, reader->units, reader->unit_count, reader->error);
    if (!unit)
        return false;
    unit->cpu = (int32_t)cpu;
    return describe_unit(reader, unit, kind, values);
}

bool sl_perf_take_metadata(sl_perf_reader *reader, sl_perf_record *record)
{
    sl_fields *body = &record->body;
    uint32_t kind = (uint32_t)sl_take64(body);
    if (kind != AUXTRACE_CORESIGHT) {
        reader->has_pcie_trace |= kind == AUXTRACE_HISI_PTT;
        reader->has_foreign_trace = true;
        return true;
    }
    uint64_t version = sl_take64(body);
    uint32_t count = (uint32_t)sl_take64(body); /* the PMU's type is above it */
    reader->is_snapshot |= sl_take64(body) != 0;
    if (version > NEWEST_VERSION)
        return sl_fail(reader->error,
                       "%s: its CoreSight metadata is of version %" PRIu64 "; 0 to %d are known",
                       reader->file->path, version, NEWEST_VERSION);
    if (count > MAX_UNITS - reader->unit_count)
        return sl_fail(reader->error, "%s: describes more than %d trace units, the limit",
                       reader->file->path, MAX_UNITS);
    while (count--)
        if (!take_unit(reader, body, version))
            return false;
    return true;
}

bool sl_perf_take_hardware_id(sl_perf_reader *reader, sl_perf_record *record)
{
    sl_perf_hardware_id id = {.cpu = sl_perf_take_trailer(reader, record).cpu};
    id.value = sl_take64(&record->body);
    if (record->body.overran)
        return true;
    sl_perf_hardware_id *added =
        SL_APPEND(&reader->scratch, reader->hardware_ids, reader->hardware_id_count, reader->error);
    if (added)
        *added = id;
    return added;
}

/* Newer kernels hand out trace IDs as tracing starts, and the metadata's are then a guess. */
static bool apply_hardware_id(sl_perf_reader *reader, int32_t cpu, uint64_t value)
{
    const char *path = reader->file->path;
    if (value >> 60)
        return sl_fail(reader->error, "%s: its trace ID records are of version %u; 0 is known",
                       path, (unsigned)(value >> 60));
    sl_perf_unit *unit = find_unit(reader, cpu);
    if (!unit)
        return true;
    uint8_t trace_id = value & 0x7F;
    uint32_t sink = (uint32_t)(value >> 8);
    if (unit->has_hardware_id && (unit->trace_id != trace_id || unit->sink != sink))
        return sl_fail(reader->error, "%s: CPU %" PRId32 " is given two trace IDs or two sinks",
                       path, cpu);
    unit->trace_id = trace_id;
    unit->sink = sink;
    unit->has_hardware_id = true;
    return true;
}

static bool add_core(sl_perf_reader *reader, sl_perf_unit *unit)
{
    sl_capture *capture = reader->capture;
    sl_core *core = &capture->cores[capture->core_count++];
    *core = (sl_core){.name = sl_arena_printf(&capture->arena, reader->error, "cpu%d", unit->cpu),
                      .profile = SL_PROFILE_A_OR_R,
                      .number = unit->cpu,
                      .has_number = true};
    unit->device.core = core;
    return core->name && set_register(reader, &unit->device.registers[TRACE_ID_AT], unit->trace_id);
}

bool sl_perf_finish_units(sl_perf_reader *reader)
{
    sl_capture *capture = reader->capture;
    size_t count = reader->unit_count;
    /* Sources point to buffers, so those must not move: a raw and a framed one for each unit and
     * for no unit, and the samples'. */
    capture->buffers =
        sl_arena_array(&capture->arena, 2 * (count + 1) + 1, sizeof(sl_buffer), reader->error);
    capture->cores = sl_arena_array(&capture->arena, count, sizeof(sl_core), reader->error);
    if (!capture->buffers || !capture->cores)
        return false;
    for (size_t i = 0; count && i < reader->hardware_id_count; i++) {
        const sl_perf_hardware_id *id = &reader->hardware_ids[i];
        if (!apply_hardware_id(reader, id->cpu, id->value))
            return false;
    }
    for (size_t i = 0; i < count; i++)
        if (!add_core(reader, &reader->units[i]))
            return false;
    return true;
}

static bool add_source(sl_perf_reader *reader, sl_device device, const sl_buffer *buffer)
{
    sl_capture *capture = reader->capture;
    sl_device *added =
        SL_APPEND(&capture->arena, capture->devices, capture->device_count, reader->error);
    device.buffer = buffer;
    if (added)
        *added = device;
    return added;
}

static sl_buffer *add_raw_buffer(sl_perf_reader *reader, const sl_perf_unit *unit)
{
    sl_capture *capture = reader->capture;
    sl_buffer *buffer = &capture->buffers[capture->buffer_count++];
    if (!reader->unit_count) {
        buffer->name = "aux";
        sl_device ptt = {.name = "hisi-ptt", .type = "hisi-ptt", .origin = reader->file->path};
        return add_source(reader, ptt, buffer) ? buffer : NULL;
    }
    sl_device device = (unit ? unit : reader->units)->device;
    if (!unit) {
        device.name = "etm";
        device.core = NULL;
    }
    buffer->name = unit ? device.core->name : "aux";
    return add_source(reader, device, buffer) ? buffer : NULL;
}

static sl_buffer *add_framed_buffer(sl_perf_reader *reader, uint32_t sink)
{
    sl_capture *capture = reader->capture;
    sl_buffer *buffer = &capture->buffers[capture->buffer_count++];
    buffer->framing = SL_FRAMING_FRAMES;
    buffer->name =
        sink ? sl_arena_printf(&capture->arena, reader->error, "sink-%08" PRIx32, sink) : "sink";
    for (size_t i = 0; i < reader->unit_count; i++) {
        sl_perf_unit *unit = &reader->units[i];
        if (unit->sink != sink)
            continue;
        unit->framed = buffer;
        bool has_traced = unit->has_hardware_id || !reader->hardware_id_count;
        if (has_traced && !add_source(reader, unit->device, buffer))
            return NULL;
    }
    return buffer->name ? buffer : NULL;
}

/* Stands in for a CPU that is not known. */
static sl_perf_unit *any_unit_that_traced(const sl_perf_reader *reader)
{
    for (size_t i = 0; i < reader->unit_count; i++)
        if (reader->units[i].has_hardware_id)
            return &reader->units[i];
    return reader->units;
}

sl_buffer *sl_perf_buffer_for(sl_perf_reader *reader, int32_t cpu, bool is_raw)
{
    sl_perf_unit *unit = find_unit(reader, cpu);
    if (is_raw || !reader->unit_count) {
        sl_buffer **buffer = unit ? &unit->raw : &reader->raw_of_no_unit;
        return *buffer ? *buffer : (*buffer = add_raw_buffer(reader, unit));
    }
    if (!unit || !unit->has_hardware_id)
        unit = any_unit_that_traced(reader);
    return unit->framed ? unit->framed : add_framed_buffer(reader, unit->sink);
}
