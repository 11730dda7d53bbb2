#include "image/code.h"

#include "image/system.h"

#include <inttypes.h>

enum { OUTLOOKS_PER_CORE = SL_MAX_PROCESSES + 1 };

void sl_code_free(sl_code *code)
{
    for (size_t i = 0; i < code->elf_count; i++)
        sl_elf_close(code->elves[i]);
    sl_arena_free(&code->arena);
}

bool sl_code_has_symbols(const sl_code *code)
{
    for (size_t i = 0; i < code->elf_count; i++)
        if (code->elves[i]->symbols.count)
            return true;
    return false;
}

bool sl_code_add_core(sl_code *code, unsigned family, sl_error *error)
{
    if (code->core_count == SL_MAX_CORES)
        return sl_fail(error, "more than %d cores, the limit", SL_MAX_CORES - 1);
    sl_code_core *core = SL_APPEND(&code->arena, code->cores, code->core_count, error);
    if (core)
        core->family = family;
    return core;
}

bool sl_code_add_system(sl_code *code, const sl_system *system, unsigned first_core,
                        sl_error *error)
{
    unsigned first_outlook_core = (unsigned)code->core_count;
    for (size_t i = 0; i < sl_system_outlook_count(system); i += OUTLOOKS_PER_CORE)
        if (!sl_code_add_core(code, code->cores[first_core].family, error))
            return false;
    for (size_t i = first_core; i < code->core_count; i++) {
        code->cores[i].system = system;
        code->cores[i].first_outlook_core = first_outlook_core;
    }
    return true;
}

static bool names_process(const sl_scope *scope)
{
    return scope->has_context_id || scope->has_vmid;
}

/* Whether every ID that `scope` names has the same value in `process`. */
static bool admits(const sl_scope *scope, const sl_scope *process)
{
    return (!scope->has_context_id ||
            (process->has_context_id && scope->context_id == process->context_id)) &&
           (!scope->has_vmid || (process->has_vmid && scope->vmid == process->vmid));
}

static bool same_process(const sl_scope *a, const sl_scope *b)
{
    return admits(a, b) && admits(b, a);
}

static bool add_process(sl_code *code, const sl_scope *scope, sl_error *error)
{
    for (size_t i = 0; i < code->process_count; i++)
        if (same_process(&code->processes[i], scope))
            return true;
    if (code->process_count == SL_MAX_PROCESSES)
        return sl_fail(error, "code for more than %d contexts, the limit", SL_MAX_PROCESSES);
    sl_scope *process = SL_APPEND(&code->arena, code->processes, code->process_count, error);
    if (process)
        *process = *scope;
    return process;
}

bool sl_code_add_region(sl_code *code, const sl_region *region, sl_error *error)
{
    if (region->size == 0)
        return true;
    if (region->size - 1 > UINT64_MAX - region->address)
        return sl_fail(error, "%s: at 0x%" PRIx64 " it runs past the end of the address space",
                       region->file->path, region->address);
    sl_region *added = SL_APPEND(&code->arena, code->regions, code->region_count, error);
    if (!added)
        return false;
    *added = *region;
    code->depends_on_space |= region->scope.spaces != SL_ALL_SPACES;
    return !names_process(&region->scope) || add_process(code, &region->scope, error);
}

static const sl_region *next_dump(const sl_code *code, unsigned core, size_t *at)
{
    while (*at < code->region_count) {
        const sl_region *region = &code->regions[(*at)++];
        if (region->rank == SL_RANK_DUMP && region->core == core)
            return region;
    }
    return NULL;
}

static bool same_dumps(const sl_code *code, unsigned core, unsigned other)
{
    for (size_t i = 0, j = 0;;) {
        const sl_region *a = next_dump(code, core, &i);
        const sl_region *b = next_dump(code, other, &j);
        if (!a || !b)
            return a == b;
        if (a->file != b->file || a->offset != b->offset || a->address != b->address ||
            a->size != b->size || a->scope.spaces != b->scope.spaces ||
            !same_process(&a->scope, &b->scope))
            return false;
    }
}

void sl_code_finish(sl_code *code)
{
    for (unsigned core = 0; core < code->core_count; core++) {
        unsigned twin = 0;
        while (twin < core && (code->cores[twin].twin != twin ||
                               code->cores[twin].family != code->cores[core].family ||
                               !same_dumps(code, core, twin)))
            twin++;
        code->cores[core].twin = twin;
    }
}

/* One more than the index of the most specific process that the context is in, or 0. */
static unsigned find_process(const sl_code *code, const sl_context *context)
{
    sl_scope running = {.context_id = context->context_id,
                        .vmid = context->vmid,
                        .has_context_id = context->has_context_id,
                        .has_vmid = context->has_vmid};
    unsigned found = 0;
    for (unsigned i = 0; i < code->process_count; i++) {
        const sl_scope *process = &code->processes[i];
        if (admits(process, &running) && (!found || admits(&code->processes[found - 1], process)))
            found = i + 1;
    }
    return found;
}

sl_view sl_code_bare_view(const sl_code *code, unsigned core)
{
    return code->cores[core].twin << SL_VIEW_CORE_SHIFT;
}

static sl_view outlook_view(const sl_code_core *core, uint32_t outlook)
{
    return (core->first_outlook_core + outlook / OUTLOOKS_PER_CORE) << SL_VIEW_CORE_SHIFT |
           outlook % OUTLOOKS_PER_CORE << SL_VIEW_PROCESS_SHIFT;
}

sl_view sl_code_process_view(const sl_code *code, unsigned core, int32_t pid, uint64_t moment)
{
    const sl_code_core *own = &code->cores[core];
    return outlook_view(own, sl_system_outlook_at(own->system, pid, moment));
}

/* The bits of a view that say whose code it is. */
static sl_view owner_view(const sl_code *code, unsigned core_in_session, const sl_context *context)
{
    unsigned core = core_in_session % SL_MAX_CORES;
    unsigned session = core_in_session / SL_MAX_CORES;
    const sl_system *system = code->cores[core].system;
    uint32_t outlook;
    if (system && sl_system_outlook_of(system, session ? &system->sessions[session - 1] : NULL,
                                       context, &outlook))
        return outlook_view(&code->cores[core], outlook);
    return sl_code_bare_view(code, core) | find_process(code, context) << SL_VIEW_PROCESS_SHIFT;
}

sl_view sl_code_view(const sl_code *code, unsigned core, const sl_context *context,
                     unsigned specials)
{
    unsigned space = code->depends_on_space ? SL_SPACE(context->security, context->el) : 0;
    return specials | (context->aarch64 ? SL_VIEW_AARCH64 : 0U) | space << SL_VIEW_SPACE_SHIFT |
           owner_view(code, core, context);
}

static bool is_outlook(const sl_code *code, sl_view view)
{
    const sl_code_core *core = &code->cores[sl_view_core(view)];
    return core->system && sl_view_core(view) >= core->first_outlook_core;
}

static sl_rank rank_in_view(const sl_code *code, const sl_region *region, sl_view view)
{
    unsigned process = is_outlook(code, view) ? 0 : sl_view_process(view);
    unsigned core = sl_view_core(view);
    if (!sl_bit(region->scope.spaces, sl_view_space(view)))
        return SL_RANK_HIDDEN;
    if (names_process(&region->scope) &&
        !(process && admits(&region->scope, &code->processes[process - 1])))
        return SL_RANK_HIDDEN;
    if (region->rank != SL_RANK_DUMP || region->core == core)
        return region->rank;
    return code->cores[region->core].family == code->cores[core].family ? SL_RANK_SIBLING
                                                                        : SL_RANK_HIDDEN;
}

static const sl_region *find_region(const sl_code *code, sl_view view, uint64_t address,
                                    sl_bounds *around)
{
    const sl_region *best = NULL;
    unsigned best_order = 2 * SL_RANK_HIDDEN;
    for (size_t i = 0; i < code->region_count; i++) {
        const sl_region *region = &code->regions[i];
        sl_rank rank = rank_in_view(code, region, view);
        unsigned order = 2U * rank + !names_process(&region->scope);
        if (rank != SL_RANK_HIDDEN &&
            sl_bounds_narrow(around, address, region->address, region->size) &&
            order < best_order) {
            best = region;
            best_order = order;
        }
    }
    return best;
}

static const sl_mapping *find_mapping(const sl_code *code, sl_view view, uint64_t address,
                                      sl_bounds *around)
{
    if (!is_outlook(code, view))
        return NULL;
    const sl_code_core *core = &code->cores[sl_view_core(view)];
    uint32_t outlook =
        (sl_view_core(view) - core->first_outlook_core) * OUTLOOKS_PER_CORE + sl_view_process(view);
    return sl_system_find(core->system, outlook, address, around);
}

const sl_region *sl_code_seek(const sl_code *code, sl_code_cursor *cursor, sl_view view,
                              uint64_t address)
{
    if (cursor->view == view && address - cursor->start < cursor->size)
        return cursor->region;
    sl_bounds around = {0, UINT64_MAX};
    const sl_region *best = find_region(code, view, address, &around);
    const sl_mapping *mapping =
        best && best->rank == SL_RANK_GIVEN ? NULL : find_mapping(code, view, address, &around);
    const sl_region *mapped = mapping ? sl_mapping_find(mapping, address, &around) : NULL;
    best = mapped ? mapped : best;
    *cursor = (sl_code_cursor){.view = view,
                               .start = around.first,
                               .size = around.last - around.first + 1,
                               .region = best,
                               .absence = mapping && !best ? mapping->absence : NULL};
    if (best)
        cursor->bytes = best->file->bytes + best->offset + (around.first - best->address);
    return best;
}

const sl_region *sl_code_visit(const sl_code *code, sl_code_cursor *cursor, sl_view view,
                               uint64_t address)
{
    const sl_region *region = sl_code_seek(code, cursor, view, address);
    if (cursor->absence)
        atomic_store_explicit(&cursor->absence->was_wanted, true, memory_order_relaxed);
    return region;
}

/* Byte by byte, since an instruction may straddle two regions. */
static unsigned read_edge(const sl_code *code, sl_code_cursor *cursor, sl_view view,
                          uint64_t address, uint8_t bytes[4])
{
    unsigned size = 0;
    for (; size < 4 && sl_code_seek(code, cursor, view, address + size); size++)
        bytes[size] = cursor->bytes[address + size - cursor->start];
    return size;
}

bool sl_code_fetch(const sl_code *code, sl_code_cursor *cursor, sl_view view, uint64_t pc,
                   sl_instruction *instruction)
{
    uint64_t address = sl_pc_address(pc);
    if (!sl_code_visit(code, cursor, view, address))
        return false;
    uint8_t edge[4] = {0};
    const uint8_t *bytes = cursor->bytes + (address - cursor->start);
    unsigned available = 4;
    if (cursor->size - (address - cursor->start) < 4) {
        available = read_edge(code, cursor, view, address, edge);
        bytes = edge;
    }
    *instruction = sl_instruction_of(address, sl_load32(bytes), sl_view_isa(view, pc));
    return instruction->size <= available;
}
