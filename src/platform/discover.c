/* Asking a target what it has. */
#include "base/options.h"
#include "base/text.h"
#include "platform/compare.h"
#include "platform/load.h"
#include "platform/rom.h"
#include "platform/sysfs.h"

#include <inttypes.h>
#include <stdlib.h>

/* The generator is borrowed for its frequency: Linux has no driver for it. */
static bool compare_with_sysfs(sl_comparison *c)
{
    const sl_component *generator = c->given->timestamp;
    size_t count = c->found->link_count;
    size_t *ends = sl_arena_array(&c->found->arena, 2 * count + 1, sizeof *ends, c->error);
    if (!ends || !sl_compare_components(c) || !sl_compare_links(c))
        return false;
    /* Components move as one is added. */
    for (size_t i = 0; i < count; i++) {
        ends[2 * i] = c->found->links[i].from->index;
        ends[2 * i + 1] = c->found->links[i].to->index;
    }
    if (generator && c->twins[generator->index] == SL_NO_TWIN && !sl_compare_borrow(c, generator))
        return false;
    for (size_t i = 0; i < count; i++) {
        c->found->links[i].from = &c->found->components[ends[2 * i]];
        c->found->links[i].to = &c->found->components[ends[2 * i + 1]];
    }
    return sl_compare_report_missing(c);
}

static bool read_sysfs(sl_platform *found, const sl_target_options *target,
                       const sl_platform *given, sl_error *error)
{
    const char *root = target->root;
    sl_comparison comparison = {found, given, "sysfs", .error = error};
    if (target->has_rom_address)
        return sl_fail_as(error, SL_ERROR_USAGE, "the sysfs target reads no ROM table");
    return sl_platform_read_sysfs(found, root ? root : "", error) &&
           (!given || compare_with_sysfs(&comparison));
}

static bool report_skipped(sl_comparison *c, const sl_rom *rom, sl_rom_status status)
{
    static const char *const reasons[] = {
        [SL_ROM_UNPOWERED] = "skipped without a touch, since their power is off",
        [SL_ROM_POWER_UNKNOWN] = "skipped without a touch, since no power requester says whether "
                                 "their domain is on",
        [SL_ROM_SILENT] =
            "listed in a ROM table, but giving no ID, as when their power or clock is off"};
    sl_text list = {0};
    for (const sl_rom_entry *entry = rom->entries; entry < rom->entries + rom->count; entry++) {
        if (entry->status != status)
            continue;
        const sl_component *given = sl_platform_at(c->given, entry->bank.bus, entry->bank.base);
        sl_put_format(&list, "%s%s%s0x%" PRIx64, list.size ? ", " : "", given ? given->name : "",
                      given ? " at " : "", entry->bank.base);
        if (given)
            c->twins[given->index] = SL_SKIPPED_TWIN;
    }
    bool done = !list.size || sl_platform_warn(c->found, c->error, "%s: %s", reasons[status],
                                               sl_text_string(&list));
    sl_text_free(&list);
    return done;
}

static bool name_by_address(sl_platform *found, sl_error *error)
{
    for (sl_component *c = found->components; c < found->components + found->component_count; c++)
        if (!(c->name = sl_arena_printf(&found->arena, error, "%s@%" PRIx64,
                                        sl_component_kind_name(c->kind), c->address)))
            return false;
    return true;
}

static bool compare_with_rom(sl_comparison *c, const sl_rom *rom)
{
    if (!sl_compare_components(c))
        return false;
    for (sl_rom_status status = SL_ROM_UNPOWERED; status <= SL_ROM_SILENT; status++)
        if (!report_skipped(c, rom, status))
            return false;
    if (!c->found->component_count)
        return sl_fail(c->error, "no component in the ROM tables answers%s%s",
                       c->found->warning_count ? "; " : "",
                       c->found->warning_count ? c->found->warnings[0].message : "");
    for (size_t i = 0; i < c->given->component_count; i++) {
        const sl_component *given = &c->given->components[i];
        if (!given->has_registers && sl_role_of(given) == SL_ROLE_LINK &&
            !sl_compare_borrow(c, given))
            return false;
    }
    return sl_compare_report_missing(c) && sl_compare_borrow_links(c);
}

static bool describe_rom(sl_platform *found, const sl_rom *rom, const sl_target_options *target,
                         const sl_platform *given, sl_error *error)
{
    sl_comparison comparison = {found, given, "the ROM tables", .error = error};
    found->path = found->name = sl_connection_kind_of(target->name)->name;
    found->note = sl_arena_printf(
        &found->arena, error,
        "%sRead from the ROM tables, which hold no names or links, and no vendor's block: the "
        "names and links are those of %s.",
        rom->connection->is_simulated ? "Simulated. " : "", given->name);
    for (size_t i = 0; found->note && i < rom->count; i++)
        if (rom->entries[i].status == SL_ROM_ANSWERS &&
            !sl_rom_add_component(found, rom, &rom->entries[i], error))
            return false;
    return found->note && name_by_address(found, error) && compare_with_rom(&comparison, rom);
}

static bool read_rom(sl_platform *found, const sl_target_options *target, const sl_platform *given,
                     sl_error *error)
{
    if (!sl_connection_kind_of(target->name))
        return sl_fail_as(error, SL_ERROR_USAGE,
                          "cannot read the components of the target '%s'; use board, devmem, "
                          "sysfs or openocd:HOST:PORT",
                          target->name);
    if (!given)
        return sl_fail_as(error, SL_ERROR_USAGE, "reading ROM tables needs a platform");
    sl_connection connection = {0};
    sl_connection_request request = {target, given->path, NULL};
    sl_rom rom = {.connection = &connection};
    bool done = sl_connection_open(&connection, &request, error) &&
                sl_rom_scan(&rom, given, error) && describe_rom(found, &rom, target, given, error);
    sl_arena_free(&rom.arena);
    sl_connection_close(&connection);
    return done;
}

static bool discover(sl_platform *found, const sl_target_options *target, const sl_platform *given,
                     sl_error *error)
{
    sl_target_options own;
    if (!SL_COPY_OPTIONS(&own, target, error))
        return false;
    target = &own;
    if (!target->name)
        return sl_fail_as(error, SL_ERROR_USAGE, "discovery needs the name of a target");
    const sl_file *source = given ? given->files.first : NULL;
    sl_error is_a_pipe;
    /* So that no output replaces the given platform's file. */
    if (source)
        sl_files_open(&found->files, source->path, &is_a_pipe);
    bool is_sysfs = strcmp(target->name, "sysfs") == 0;
    return (is_sysfs ? read_sysfs : read_rom)(found, target, given, error) &&
           sl_platform_finish(found, error);
}

sl_platform *sl_platform_discover(const sl_target_options *target, const sl_platform *given,
                                  sl_error *error)
{
    sl_platform *found = calloc(1, sizeof *found);
    if (!found)
        sl_fail_memory(error);
    else if (discover(found, target, given, error))
        return found;
    sl_platform_close(found);
    return NULL;
}
