/* A snapshot's device files: cores with their dumps, and trace sources with their registers. */
#include "base/bits.h"
#include "capture/snapshot.h"

#include <inttypes.h>
#include <strings.h>

enum { MAX_DUMPS = 16384 };

enum { EL0_AND_1 = 0x3, EL2 = 0x4, EL3 = 0x8, EVERY_EL = 0xF };

static bool read_spaces(sl_snapshot *snapshot, const sl_ini *ini, const sl_ini_entry *entry,
                        uint16_t *spaces)
{
    static const struct {
        const char *name;
        unsigned spaces;
    } known[] = {
        {"N", SL_SPACES(SL_NON_SECURE, EVERY_EL)},
        {"NP", SL_SPACES(SL_NON_SECURE, EVERY_EL)},
        {"S", SL_SPACES(SL_SECURE, EVERY_EL)},
        {"SP", SL_SPACES(SL_SECURE, EVERY_EL)},
        {"R", SL_SPACES(SL_REALM, EVERY_EL)},
        {"H", SL_SPACES(SL_NON_SECURE, EL2)},
        {"EL1N", SL_SPACES(SL_NON_SECURE, EL0_AND_1)},
        {"EL1S", SL_SPACES(SL_SECURE, EL0_AND_1)},
        {"EL1R", SL_SPACES(SL_REALM, EL0_AND_1)},
        {"EL2", SL_SPACES(SL_NON_SECURE, EL2)},
        {"EL2N", SL_SPACES(SL_NON_SECURE, EL2)},
        {"EL2S", SL_SPACES(SL_SECURE, EL2)},
        {"EL2R", SL_SPACES(SL_REALM, EL2)},
        {"EL3", SL_SPACES(SL_SECURE, EL3) | SL_SPACES(SL_ROOT, EL3)},
        {"ROOT", SL_SPACES(SL_ROOT, EL3)},
        {"P", SL_ALL_SPACES},
        {"ANY", SL_ALL_SPACES},
        {"", SL_ALL_SPACES},
    };
    const char *name = entry ? sl_ini_unquote(entry->value) : "";
    for (size_t i = 0; i < SL_COUNT(known); i++) {
        if (strcasecmp(name, known[i].name) == 0) {
            *spaces = (uint16_t)known[i].spaces;
            return true;
        }
    }
    return sl_fail(snapshot->error,
                   "%s:%u: unknown space \"%s\"; use one such as N, S, EL1N, EL2 "
                   "or EL3, or leave it out",
                   ini->path, entry ? entry->line : 0, name);
}

/* Leaves `value` as it is where the key is absent. */
static bool read_number(sl_snapshot *snapshot, const sl_ini *section, const char *key,
                        uint64_t *value)
{
    const sl_ini_entry *entry;
    return sl_ini_find(section, section->entries[0].section, key, &entry, snapshot->error) &&
           (!entry || sl_ini_number(section, entry, value, snapshot->error));
}

static bool read_scope(sl_snapshot *snapshot, const sl_ini *section, sl_scope *scope)
{
    const sl_ini_entry *space;
    uint64_t context_id = UINT64_MAX;
    uint64_t vmid = UINT64_MAX;
    if (!sl_ini_find(section, section->entries[0].section, "space", &space, snapshot->error) ||
        !read_number(snapshot, section, "context_id", &context_id) ||
        !read_number(snapshot, section, "vmid", &vmid))
        return false;
    if ((context_id > UINT32_MAX && context_id != UINT64_MAX) ||
        (vmid > UINT32_MAX && vmid != UINT64_MAX))
        return sl_fail(snapshot->error, "%s:%u: a context_id or a vmid has up to 32 bits",
                       section->path, section->entries[0].section_line);
    *scope = (sl_scope){.context_id = (uint32_t)context_id,
                        .vmid = (uint32_t)vmid,
                        .has_context_id = context_id != UINT64_MAX,
                        .has_vmid = vmid != UINT64_MAX};
    return read_spaces(snapshot, section, space, &scope->spaces);
}

/* A dump whose file is missing or short costs only the code that is not there. */
static bool map_dump(sl_snapshot *snapshot, const char *path, sl_dump *dump)
{
    sl_error cause;
    dump->file = sl_snapshot_map_code(snapshot, path, &cause);
    if (!dump->file) {
        sl_warn(snapshot->warnings, "image-missing",
                "%s; the snapshot has it as code at 0x%" PRIx64, cause.message, dump->address);
        return false;
    }
    uint64_t available = dump->file->size - SL_MIN(dump->offset, dump->file->size);
    if (dump->size ? dump->size > available : !available)
        sl_warn(snapshot->warnings, "image-missing",
                "%s: ends at byte %" PRIu64 ", so code is missing from 0x%" PRIx64 " on", path,
                dump->file->size, dump->address + available);
    dump->size = dump->size ? SL_MIN(dump->size, available) : available;
    return dump->size;
}

static bool read_dump(sl_snapshot *snapshot, const sl_ini *section, sl_core *core)
{
    const char *name = section->entries[0].section;
    const sl_ini_entry *file = sl_ini_require(section, name, "file", snapshot->error);
    const sl_ini_entry *address =
        file ? sl_ini_require(section, name, "address", snapshot->error) : NULL;
    sl_dump dump = {0};
    if (!address || !sl_ini_number(section, address, &dump.address, snapshot->error) ||
        !read_number(snapshot, section, "offset", &dump.offset) ||
        !read_number(snapshot, section, "length", &dump.size) ||
        !read_scope(snapshot, section, &dump.scope))
        return false;
    const char *path = sl_snapshot_path(snapshot, file->value);
    if (!path || !map_dump(snapshot, path, &dump))
        return path;
    if (core->dump_count == MAX_DUMPS)
        return sl_fail(snapshot->error, "%s:%u: more than %d dumps, the limit", section->path,
                       file->line, MAX_DUMPS);
    sl_dump *added = SL_APPEND(snapshot->arena, core->dumps, core->dump_count, snapshot->error);
    if (added)
        *added = dump;
    return added;
}

/* Goes by position, since several dump sections may share a name. */
static bool read_dumps(sl_snapshot *snapshot, const sl_ini *ini, sl_core *core)
{
    for (size_t at = 0; at < ini->count;) {
        sl_ini section = {.path = ini->path, .entries = &ini->entries[at]};
        for (; at < ini->count && ini->entries[at].section_line == section.entries[0].section_line;
             at++)
            section.count++;
        if (strncasecmp(section.entries[0].section, "dump", 4) == 0 &&
            !read_dump(snapshot, &section, core))
            return false;
    }
    return true;
}

static bool read_core(sl_snapshot *snapshot, const sl_ini *ini, const char *name)
{
    sl_capture *capture = snapshot->capture;
    const sl_ini_entry *type;
    if (!sl_ini_find(ini, "device", "type", &type, snapshot->error))
        return false;
    sl_core *core =
        SL_APPEND(snapshot->arena, capture->cores, capture->core_count, snapshot->error);
    if (!core)
        return false;
    core->name = name;
    core->profile = type ? sl_profile_of(sl_ini_unquote(type->value)) : SL_PROFILE_UNKNOWN;
    return read_dumps(snapshot, ini, core);
}

static bool read_registers(sl_snapshot *snapshot, const sl_ini *ini, sl_device *device)
{
    for (const sl_ini_entry *entry = NULL; (entry = sl_ini_next(ini, "regs", entry));) {
        char *name = sl_arena_printf(snapshot->arena, snapshot->error, "%.*s",
                                     (int)strcspn(entry->key, "("), entry->key);
        sl_register *added =
            SL_APPEND(snapshot->arena, device->registers, device->register_count, snapshot->error);
        if (!name || !added)
            return false;
        *added = (sl_register){sl_ini_unquote(name), sl_ini_unquote(entry->value), entry->line};
    }
    return true;
}

static bool read_source(sl_snapshot *snapshot, const sl_ini *ini, const char *name)
{
    const sl_ini_entry *type = sl_ini_require(ini, "device", "type", snapshot->error);
    const sl_ini_entry *location;
    const sl_ini_entry *assumed;
    if (!type || !sl_ini_find(ini, "device", "location", &location, snapshot->error) ||
        !sl_ini_find(ini, "device", "assumed", &assumed, snapshot->error))
        return false;
    if (assumed)
        sl_warn(snapshot->warnings, "assumed",
                "%s:%u: these are guesses: %s; put the trace unit's own in [regs], and remove "
                "this line",
                ini->path, assumed->line, assumed->value);
    sl_snapshot_source *source =
        SL_APPEND(snapshot->arena, snapshot->sources, snapshot->source_count, snapshot->error);
    if (!source)
        return false;
    source->device =
        (sl_device){.name = name, .type = sl_ini_unquote(type->value), .origin = ini->path};
    source->location = location ? sl_ini_unquote(location->value) : NULL;
    return read_registers(snapshot, ini, &source->device);
}

static bool is_taken(const sl_snapshot *snapshot, const char *name, bool is_core)
{
    for (size_t i = 0; is_core && i < snapshot->capture->core_count; i++)
        if (strcmp(snapshot->capture->cores[i].name, name) == 0)
            return true;
    for (size_t i = 0; !is_core && i < snapshot->source_count; i++)
        if (strcmp(snapshot->sources[i].device.name, name) == 0)
            return true;
    return false;
}

bool sl_snapshot_read_device(sl_snapshot *snapshot, const sl_ini *ini)
{
    const sl_ini_entry *name = sl_ini_require(ini, "device", "name", snapshot->error);
    const sl_ini_entry *class =
        name ? sl_ini_require(ini, "device", "class", snapshot->error) : NULL;
    if (!class)
        return false;
    sl_ini_unquote(name->value);
    sl_ini_unquote(class->value);
    bool is_core = strcasecmp(class->value, "core") == 0;
    if (strcasecmp(class->value, "memory_space") == 0)
        sl_warn(snapshot->warnings, "unsupported",
                "%s: the dumps of a memory_space device are not used; list those with code under "
                "a core, or give them with --image",
                ini->path);
    if (!is_core && strcasecmp(class->value, "trace_source") != 0)
        return true;
    if (is_taken(snapshot, name->value, is_core))
        return sl_fail(snapshot->error, "%s:%u: another device is named %s too", ini->path,
                       name->line, name->value);
    return is_core ? read_core(snapshot, ini, name->value)
                   : read_source(snapshot, ini, name->value);
}
