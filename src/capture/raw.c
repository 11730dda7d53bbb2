#include "capture/raw.h"

#include "base/text.h"
#include "capture/dstream.h"

#include <inttypes.h>
#include <strings.h>

enum { LAST_SOURCE_ID = 0x6F };

typedef struct typical_register {
    const char *name;
    uint32_t value;
    uint32_t m_value; /* on the M profile */
    bool matters;     /* to decoding; the rest are for other tools */
} typical_register;

typedef struct raw_protocol {
    const char *name;
    const char *type;
    const char *id_register;
    unsigned id_shift;
    bool has_core;
    const typical_register *registers;
} raw_protocol;

/* clang-format off */
static const typical_register etm3_registers[] = {
    {"ETMCR", 0, 0, true}, {"ETMIDR", 0x410CF250, 0x4114F250, true},
    {"ETMCCER", 0x30400000, 0x10400000, true}, {0}};
static const typical_register ptm_registers[] = {
    {"ETMCR", 0, 0, true}, {"ETMIDR", 0x411CF310, 0x411CF310, true},
    {"ETMCCER", 0x30C00000, 0x30C00000, true}, {0}};
static const typical_register etm4_registers[] = {
    {"TRCCONFIGR", 1, 1, true}, {"TRCIDR0", 0x28000EA1, 0x280006E1, true},
    {"TRCIDR1", 0x4100F400, 0x4100F400, false}, {"TRCIDR2", 0x488, 0x4, true},
    {"TRCIDR8", 0, 0, false}, {0}};
static const typical_register ete_registers[] = {
    {"TRCCONFIGR", 1, 1, true}, {"TRCIDR0", 0x2801CEA1, 0x2801CEA1, true},
    {"TRCIDR1", 0x4100FFF0, 0x4100FFF0, false}, {"TRCIDR2", 0xC0001088, 0xC0001088, true},
    {"TRCIDR8", 0, 0, false}, {"TRCDEVARCH", 0x47705A13, 0x47705A13, false}, {0}};
static const typical_register no_registers[] = {{0}};

static const raw_protocol protocols[] = {
    {"etm4", "ETM4", "TRCTRACEIDR", 0, true, etm4_registers},
    {"ete", "ETE", "TRCTRACEIDR", 0, true, ete_registers},
    {"etm3", "ETM3", "ETMTRACEIDR", 0, true, etm3_registers},
    {"ptm", "PTM1", "ETMTRACEIDR", 0, true, ptm_registers},
    {"stm", "STM", "STMTCSR", 16, false, no_registers},
    {"itm", "ITM", "ITMTCR", 16, false, no_registers},
};

static const raw_protocol described = {"dump", SL_DESCRIBED_DUMP, "TRACEID", 0, false, no_registers};

/* People paste these with the rest, and nothing reads them. */
static const char *const ignorable_registers[] = {
    "TRCIDR3", "TRCIDR4", "TRCIDR5", "TRCIDR6", "TRCIDR7", "TRCIDR9", "TRCIDR10", "TRCIDR11",
    "TRCIDR12", "TRCIDR13", "TRCAUTHSTATUS", "TRCDEVARCH"};
/* clang-format on */

bool sl_raw_options_are_set(const sl_raw_options *options)
{
    return options->protocol || options->framing || options->id_count || options->register_count ||
           options->core || options->wrap_at;
}

static const raw_protocol *find_protocol(const char *name, sl_error *error)
{
    if (!name)
        return &described;
    for (size_t i = 0; i < SL_COUNT(protocols); i++)
        if (strcasecmp(name, protocols[i].name) == 0)
            return &protocols[i];
    sl_fail_as(error, SL_ERROR_USAGE,
               "unknown protocol \"%s\"; use etm3, ptm, etm4, ete, stm or itm", name);
    return NULL;
}

static bool sets(const char *setting, const char *name)
{
    size_t size = strlen(name);
    return strncasecmp(setting, name, size) == 0 && setting[size] == '=';
}

/* The last --reg of this name wins. */
static bool find_given(const sl_raw_options *options, const char *name, uint64_t *value)
{
    for (size_t i = options->register_count; i-- > 0;)
        if (sets(options->registers[i], name))
            return sl_parse_number(strchr(options->registers[i], '=') + 1, value);
    return false;
}

static bool check_register(const raw_protocol *protocol, const char *setting, sl_error *error)
{
    const char *equals = strchr(setting, '=');
    uint64_t value;
    if (!equals || !sl_parse_number(equals + 1, &value) || value > UINT32_MAX)
        return sl_fail_as(error, SL_ERROR_USAGE,
                          "--reg needs NAME=VALUE, with a number of 32 bits, not \"%s\"", setting);
    bool is_known = sets(setting, protocol->id_register) || protocol == &described;
    for (size_t i = 0; protocol->id_register[0] == 'T' && i < SL_COUNT(ignorable_registers); i++)
        is_known |= sets(setting, ignorable_registers[i]);
    sl_text names = {0};
    for (const typical_register *entry = protocol->registers; entry->name; entry++) {
        is_known |= sets(setting, entry->name);
        sl_put_format(&names, "%s, ", entry->name);
    }
    if (!is_known)
        sl_fail_as(error, SL_ERROR_USAGE, "%s has no register %.*s; it takes %s%s", protocol->name,
                   (int)(equals - setting), setting, sl_text_string(&names), protocol->id_register);
    sl_text_free(&names);
    return is_known;
}

static bool add_register(sl_device *device, const char *name, uint64_t value, sl_arena *arena,
                         sl_error *error)
{
    const char *text = sl_arena_printf(arena, error, "0x%08" PRIX64, value);
    sl_register *added =
        text ? SL_APPEND(arena, device->registers, device->register_count, error) : NULL;
    if (added)
        *added = (sl_register){.name = name, .value = text};
    return added;
}

/* Only its description knows which there are. */
static bool add_given_registers(sl_device *device, const sl_raw_options *options, sl_arena *arena,
                                sl_error *error)
{
    for (size_t i = 0; i < options->register_count; i++) {
        const char *setting = options->registers[i];
        const char *name =
            sl_arena_printf(arena, error, "%.*s", (int)strcspn(setting, "="), setting);
        uint64_t value = 0;
        if (!name ||
            (strcasecmp(name, described.id_register) != 0 && find_given(options, name, &value) &&
             !add_register(device, name, value, arena, error)))
            return false;
    }
    return true;
}

static uint32_t typical_value(const typical_register *entry, const sl_raw_options *options)
{
    return options->core && sl_profile_of(options->core) == SL_PROFILE_M ? entry->m_value
                                                                         : entry->value;
}

bool sl_raw_device(sl_device *device, const sl_raw_options *options, unsigned id, sl_arena *arena,
                   sl_error *error)
{
    const raw_protocol *protocol = find_protocol(options->protocol, error);
    if (!protocol)
        return false;
    *device = (sl_device){.type = protocol->type,
                          .origin = "--reg",
                          .name = id ? sl_arena_printf(arena, error, "%s_0x%x", protocol->name, id)
                                     : protocol->name};
    for (const typical_register *entry = protocol->registers; entry->name; entry++) {
        uint64_t value = typical_value(entry, options);
        find_given(options, entry->name, &value);
        if (!add_register(device, entry->name, value, arena, error))
            return false;
    }
    if (protocol == &described && !add_given_registers(device, options, arena, error))
        return false;
    uint64_t control = 0;
    find_given(options, protocol->id_register, &control);
    control = (control & ~(UINT64_C(0x7F) << protocol->id_shift)) | id << protocol->id_shift;
    return device->name && add_register(device, protocol->id_register, control, arena, error);
}

static bool note_assumptions(sl_capture *capture, const raw_protocol *protocol,
                             const sl_reading *reading)
{
    const sl_raw_options *options = &reading->options->raw;
    sl_text assumed = {0};
    uint64_t value;
    for (const typical_register *entry = protocol->registers; entry->name; entry++)
        if (entry->matters && !find_given(options, entry->name, &value))
            sl_put_format(&assumed, "%s%s=0x%X", assumed.size ? ", " : "", entry->name,
                          typical_value(entry, options));
    if (assumed.size)
        sl_warn(reading->warnings, "assumed",
                "assuming %s; these decide how packets are read, so "
                "give the trace unit's own with --reg",
                sl_text_string(&assumed));
    const char *list =
        sl_arena_printf(&capture->arena, reading->error, "%s", sl_text_string(&assumed));
    for (size_t i = 0; assumed.size && i < capture->device_count; i++)
        capture->devices[i].assumed = list;
    sl_text_free(&assumed);
    return list;
}

static bool read_framing(const sl_raw_options *options, bool has_id, sl_framing *framing,
                         sl_error *error)
{
    static const struct {
        const char *name;
        sl_framing framing;
    } framings[] = {{"none", SL_FRAMING_NONE},
                    {"frames", SL_FRAMING_FRAMES},
                    {"tpiu", SL_FRAMING_FRAMES},
                    {"dstream", SL_FRAMING_DSTREAM}};
    const char *name = options->framing ? options->framing : has_id ? "frames" : "none";
    for (size_t i = 0; i < SL_COUNT(framings); i++) {
        *framing = framings[i].framing;
        if (strcasecmp(name, framings[i].name) == 0)
            return true;
    }
    return sl_fail_as(error, SL_ERROR_USAGE,
                      "unknown framing \"%s\"; use none, frames, tpiu or dstream", name);
}

static bool add_buffer(sl_capture *capture, const sl_file *file, const sl_reading *reading)
{
    const sl_raw_options *options = &reading->options->raw;
    sl_error *error = reading->error;
    if (!file->size)
        return sl_fail(error, "%s: the file is empty", file->path);
    if (options->wrap_at > file->size)
        return sl_fail(error,
                       "%s: --wrap-at %" PRIu64 " is past its %" PRIu64 " bytes; give an offset in "
                       "the file, not an address",
                       file->path, options->wrap_at, file->size);
    sl_buffer *buffer = SL_APPEND(&capture->arena, capture->buffers, capture->buffer_count, error);
    if (!buffer || !read_framing(options, options->id_count, &buffer->framing, error))
        return false;
    buffer->name = "dump";
    uint64_t wrap_at = options->wrap_at % file->size;
    sl_extent older = {.file = file, .offset = wrap_at, .size = file->size - wrap_at};
    sl_extent newer = {.file = file, .size = wrap_at};
    return sl_buffer_append(buffer, older, &capture->arena, error) &&
           (!wrap_at || sl_buffer_append(buffer, newer, &capture->arena, error)) &&
           sl_dstream_find_shifts(buffer, &capture->arena, error);
}

static bool add_source(sl_capture *capture, const raw_protocol *protocol, unsigned id,
                       const sl_reading *reading)
{
    const sl_raw_options *options = &reading->options->raw;
    sl_error *error = reading->error;
    if (capture->buffers->framing != SL_FRAMING_NONE && (id == 0 || id > LAST_SOURCE_ID))
        return sl_fail_as(error, SL_ERROR_USAGE, "a trace ID is from 1 to 0x%x, not 0x%x",
                          LAST_SOURCE_ID, id);
    sl_device *device = &capture->devices[capture->device_count++];
    if (!sl_raw_device(device, options, id, &capture->arena, error))
        return false;
    device->buffer = capture->buffers;
    if (!protocol->has_core)
        return true;
    sl_core *core = &capture->cores[capture->core_count];
    *core =
        (sl_core){.name = sl_arena_printf(&capture->arena, error, "cpu_%zu", capture->core_count++),
                  .profile = options->core ? sl_profile_of(options->core) : SL_PROFILE_UNKNOWN};
    device->core = core;
    return core->name;
}

static bool add_sources(sl_capture *capture, const raw_protocol *protocol,
                        const sl_reading *reading)
{
    const sl_raw_options *options = &reading->options->raw;
    bool is_framed = capture->buffers->framing != SL_FRAMING_NONE;
    if (!is_framed && options->id_count > 1)
        return sl_fail_as(reading->error, SL_ERROR_USAGE,
                          "a dump without frames holds one source, so give one --id or none");
    uint64_t control = 0;
    bool has_control = find_given(options, protocol->id_register, &control);
    unsigned implied_id = (unsigned)(control >> protocol->id_shift & 0x7F);
    size_t count = options->id_count ? options->id_count : !is_framed || has_control;
    capture->devices = sl_arena_array(&capture->arena, count, sizeof(sl_device), reading->error);
    capture->cores = sl_arena_array(&capture->arena, count, sizeof(sl_core), reading->error);
    for (size_t i = 0; capture->devices && capture->cores && i < count; i++)
        if (!add_source(capture, protocol, options->id_count ? options->ids[i] : implied_id,
                        reading))
            return false;
    return capture->devices && capture->cores;
}

bool sl_raw_read(sl_capture *capture, const sl_file *file, const sl_reading *reading)
{
    const sl_raw_options *options = &reading->options->raw;
    capture->is_raw = true;
    capture->path = file->path;
    if (!add_buffer(capture, file, reading))
        return false;
    if (!options->protocol && !reading->options->description_count)
        return true;
    const raw_protocol *protocol = find_protocol(options->protocol, reading->error);
    for (size_t i = 0; protocol && i < options->register_count; i++)
        if (!check_register(protocol, options->registers[i], reading->error))
            return false;
    return protocol && add_sources(capture, protocol, reading) &&
           note_assumptions(capture, protocol, reading);
}
