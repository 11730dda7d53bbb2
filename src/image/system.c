#include "image/system.h"

#include <stdlib.h>

typedef struct sl_epoch {
    const sl_mapping *newest;
    const sl_mapping *before_exec; /* where the chain of the program before this one starts */
    uint64_t exec_moment;
} sl_epoch;

/* From `moment` on, an ID stands for `value`. */
typedef struct sl_binding {
    uint64_t moment;
    size_t place;
    int32_t id;
    uint32_t value;
} sl_binding;

typedef struct sl_current {
    int32_t pid;
    uint32_t epoch; /* 0 in a free slot */
} sl_current;

sl_system *sl_system_new(sl_arena *arena, size_t changes, sl_error *error)
{
    sl_system *system = sl_arena_array(arena, 1, sizeof *system, error);
    if (!system)
        return NULL;
    system->arena = arena;
    system->current_bits = 1;
    while (UINT64_C(1) << system->current_bits <= 2 * (uint64_t)changes)
        system->current_bits++;
    system->current =
        sl_arena_array(arena, (size_t)1 << system->current_bits, sizeof(sl_current), error);
    bool has_empty_epoch = SL_APPEND(arena, system->epochs, system->epoch_count, error);
    return system->current && has_empty_epoch ? system : NULL;
}

static sl_current *current_of(const sl_system *system, int32_t pid)
{
    size_t at = sl_hash((uint32_t)pid, system->current_bits);
    while (system->current[at].epoch && system->current[at].pid != pid)
        at = (at + 1) & (size_t)sl_low_mask(system->current_bits);
    return &system->current[at];
}

static bool bind(sl_system *system, sl_bindings *history, sl_binding binding, sl_error *error)
{
    binding.place = history->count;
    sl_binding *added = SL_APPEND(system->arena, history->items, history->count, error);
    if (added)
        *added = binding;
    return added;
}

bool sl_system_add_thread(sl_system *system, int32_t tid, int32_t pid, uint64_t moment,
                          sl_error *error)
{
    return bind(system, &system->threads,
                (sl_binding){.moment = moment, .id = tid, .value = (uint32_t)pid}, error);
}

static sl_epoch *begin_epoch(sl_system *system, int32_t pid, uint64_t moment, sl_epoch epoch,
                             sl_error *error)
{
    uint32_t index = (uint32_t)system->epoch_count;
    sl_epoch *added = SL_APPEND(system->arena, system->epochs, system->epoch_count, error);
    if (!added || !bind(system, &system->processes,
                        (sl_binding){.moment = moment, .id = pid, .value = index}, error))
        return NULL;
    *added = epoch;
    *current_of(system, pid) = (sl_current){pid, index};
    return added;
}

bool sl_system_fork(sl_system *system, int32_t pid, int32_t parent, uint64_t moment,
                    sl_error *error)
{
    sl_epoch inherited = system->epochs[current_of(system, parent)->epoch];
    inherited.exec_moment = 0;
    return begin_epoch(system, pid, moment, inherited, error);
}

bool sl_system_exec(sl_system *system, int32_t pid, uint64_t moment, sl_error *error)
{
    const sl_mapping *old = system->epochs[current_of(system, pid)->epoch].newest;
    return begin_epoch(system, pid, moment, (sl_epoch){old, old, moment}, error);
}

static bool push(sl_system *system, const sl_mapping **chain, sl_mapping mapping, sl_error *error)
{
    sl_mapping *added = sl_arena_array(system->arena, 1, sizeof *added, error);
    if (!added)
        return false;
    mapping.older = *chain;
    mapping.next = system->mappings;
    *added = mapping;
    *chain = system->mappings = added;
    return true;
}

bool sl_system_map_kernel(sl_system *system, sl_mapping mapping, sl_error *error)
{
    return !mapping.size || push(system, &system->kernel, mapping, error);
}

/* The newest of the epoch's mappings that shares an address with `mapping`, or NULL. */
static const sl_mapping *find_overlap(const sl_epoch *epoch, const sl_mapping *mapping)
{
    uint64_t address = mapping->region.address;
    const sl_mapping *old = epoch->newest;
    for (unsigned depth = 0; old != epoch->before_exec && depth < SL_MAX_CHAIN; depth++) {
        if (address - old->region.address < old->size ||
            old->region.address - address < mapping->size)
            return old;
        old = old->older;
    }
    return NULL;
}

static bool is_repeat(const sl_mapping *a, const sl_mapping *b)
{
    return a->size == b->size && a->absence == b->absence && a->region.file == b->region.file &&
           a->region.address == b->region.address && a->region.offset == b->region.offset;
}

bool sl_system_map(sl_system *system, int32_t pid, uint64_t moment, sl_mapping mapping,
                   sl_error *error)
{
    sl_epoch *epoch = &system->epochs[current_of(system, pid)->epoch];
    const sl_mapping *replaced = find_overlap(epoch, &mapping);
    if (replaced && is_repeat(replaced, &mapping))
        return true;
    if (replaced || epoch == system->epochs)
        epoch = begin_epoch(system, pid, moment, *epoch, error);
    return epoch && push(system, &epoch->newest, mapping, error);
}

static int compare_bindings(const void *left, const void *right)
{
    const sl_binding *a = left;
    const sl_binding *b = right;
    if (a->id != b->id)
        return a->id < b->id ? -1 : 1;
    return (a->place > b->place) - (a->place < b->place);
}

static void sort_history(sl_bindings *history)
{
    if (history->count)
        qsort(history->items, history->count, sizeof(sl_binding), compare_bindings);
}

void sl_system_finish(sl_system *system)
{
    sort_history(&system->threads);
    sort_history(&system->processes);
}

/* The ID's binding at a moment; before it has one, its first. NULL if it never has one. */
static const sl_binding *look_up(const sl_bindings *history, int32_t id, uint64_t moment)
{
    size_t low = 0;
    for (size_t high = history->count; low < high;) {
        size_t middle = low + (high - low) / 2;
        const sl_binding *item = &history->items[middle];
        if (item->id < id || (item->id == id && item->moment <= moment))
            low = middle + 1;
        else
            high = middle;
    }
    if (low && history->items[low - 1].id == id)
        return &history->items[low - 1];
    return low < history->count && history->items[low].id == id ? &history->items[low] : NULL;
}

/* Each epoch has two outlooks. The odd one also sees the program that an exec replaced, for trace
 * that spans the exec. */
size_t sl_system_outlook_count(const sl_system *system)
{
    return 2 * system->epoch_count;
}

uint32_t sl_system_outlook_at(const sl_system *system, int32_t pid, uint64_t moment)
{
    const sl_binding *process = look_up(&system->processes, pid, moment);
    return process ? 2 * process->value : 0;
}

static int32_t process_of(const sl_system *system, const sl_aux_session *session,
                          const sl_context *context)
{
    uint32_t traced = system->tid_is_in_vmid ? (context->has_vmid ? context->vmid : 0)
                                             : (context->has_context_id ? context->context_id : 0);
    /* A kernel without PID_IN_CONTEXTIDR leaves the ID 0. */
    int32_t tid = (int32_t)(traced >> system->tid_shift);
    if (!tid || system->traces_one_thread)
        tid = session->tid;
    if (tid == session->tid && session->pid != -1)
        return session->pid;
    const sl_binding *thread = look_up(&system->threads, tid, session->latest);
    return thread ? (int32_t)thread->value : tid;
}

bool sl_system_outlook_of(const sl_system *system, const sl_aux_session *session,
                          const sl_context *context, uint32_t *outlook)
{
    static const sl_aux_session unknown = {.latest = UINT64_MAX, .pid = -1, .tid = -1};
    if (system->tid_is_in_vmid && context->has_el && context->el == 1)
        return false;
    session = session ? session : &unknown;
    *outlook = sl_system_outlook_at(system, process_of(system, session, context), session->latest);
    *outlook += system->epochs[*outlook / 2].exec_moment > session->earliest;
    return true;
}

static const sl_mapping *search(const sl_mapping *mapping, const sl_mapping *end, uint64_t address,
                                sl_bounds *around)
{
    for (unsigned depth = 0; mapping != end && depth < SL_MAX_CHAIN; depth++) {
        if (sl_bounds_narrow(around, address, mapping->region.address, mapping->size))
            return mapping;
        mapping = mapping->older;
    }
    return NULL;
}

const sl_mapping *sl_system_find(const sl_system *system, uint32_t outlook, uint64_t address,
                                 sl_bounds *around)
{
    const sl_epoch *epoch = &system->epochs[outlook / 2];
    const sl_mapping *found =
        search(epoch->newest, outlook % 2 ? NULL : epoch->before_exec, address, around);
    return found ? found : search(system->kernel, NULL, address, around);
}

const sl_region *sl_mapping_find(const sl_mapping *mapping, uint64_t address, sl_bounds *around)
{
    const sl_region *regions = mapping->parts ? mapping->parts : &mapping->region;
    for (size_t i = 0; i < (mapping->parts ? mapping->part_count : 1); i++)
        if (regions[i].size &&
            sl_bounds_narrow(around, address, regions[i].address, regions[i].size))
            return &regions[i];
    return NULL;
}
