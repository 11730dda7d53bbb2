#include "timeline/mappings.h"

#include "image/load.h"
#include "image/module.h"

#include <stdlib.h>

enum { MAX_MODULES = SL_MAX_CHAIN / 2 };

/* What was found for a path and a build ID. Without an ELF file, there is an absence. */
typedef struct object {
    sl_elf *elf;
    sl_absence *absence;
} object;

typedef struct loader {
    sl_finder *finder;
    const sl_perf_system *recorded;
    sl_system *system;
    sl_arena scratch;
    object *objects; /* by change */
    sl_globals kernel_symbols;
    sl_error *error;
} loader;

static sl_absence *add_absence(loader *l, const char *path, const char *reason)
{
    sl_absence *absence = sl_arena_array(l->system->arena, 1, sizeof *absence, l->error);
    if (!absence)
        return NULL;
    absence->next = l->system->absences;
    absence->path = path;
    absence->reason = reason;
    atomic_init(&absence->was_wanted, false);
    return l->system->absences = absence;
}

static int compare_files(const void *left, const void *right)
{
    const sl_change *a = *(const sl_change *const *)left;
    const sl_change *b = *(const sl_change *const *)right;
    int order = strcmp(b->path, a->path); /* backwards, as the list of absences grows */
    return order ? order : memcmp(a->build_id, b->build_id, sizeof a->build_id);
}

/* Looks for each file once, however often it was mapped. */
static bool find_objects(loader *l)
{
    const sl_change *changes = l->recorded->changes;
    size_t total = l->recorded->change_count;
    const sl_change **mappings = sl_arena_array(&l->scratch, total, sizeof(sl_change *), l->error);
    l->objects = sl_arena_array(&l->scratch, total, sizeof(object), l->error);
    if (!mappings || !l->objects)
        return false;
    size_t count = 0;
    for (size_t i = 0; i < total; i++)
        if (changes[i].path)
            mappings[count++] = &changes[i];
    qsort(mappings, count, sizeof(sl_change *), compare_files);
    object last = {0};
    for (size_t i = 0; i < count; i++) {
        if (!i || compare_files(&mappings[i - 1], &mappings[i])) {
            sl_found found;
            if (!sl_find_mapped_file(l->finder, mappings[i], &found))
                return false;
            last = (object){.elf = found.elf};
            if (!found.elf && !(last.absence = add_absence(l, mappings[i]->path, found.reason)))
                return false;
        }
        l->objects[mappings[i] - changes] = last;
    }
    return true;
}

static sl_mapping without_code(const sl_change *change, sl_absence *absence)
{
    return (sl_mapping){
        .size = change->size, .region.address = change->address, .absence = absence};
}

static sl_mapping map_file(const sl_change *change, object found)
{
    sl_mapping mapping = without_code(change, found.absence);
    const sl_file *file = found.elf ? found.elf->file : NULL;
    if (file && change->offset < file->size) {
        mapping.region.file = file;
        mapping.region.offset = change->offset;
        mapping.region.size = SL_MIN(change->size, file->size - change->offset);
        sl_region_name_from(&mapping.region, found.elf);
    }
    return mapping;
}

static bool map_absent_part(loader *l, const sl_change *change, const char *reason)
{
    sl_absence *absence = add_absence(l, change->path, reason);
    return absence && sl_system_map_kernel(l->system, without_code(change, absence), l->error);
}

static bool map_part(loader *l, sl_region region)
{
    return sl_system_map_kernel(l->system, (sl_mapping){.size = region.size, .region = region},
                                l->error);
}

static bool map_kernel(loader *l, const sl_change *change, sl_elf *elf)
{
    sl_globals symbols;
    uint64_t linked_at;
    if (!sl_globals_read(&symbols, elf->handle, &l->scratch, l->error))
        return false;
    if (!sl_globals_find(&symbols, *change->anchor ? change->anchor : "_text", &linked_at))
        return map_absent_part(l, change, "its vmlinux lacks the symbol that shows where it ran");
    symbols.bias = change->offset - linked_at;
    l->kernel_symbols = symbols;
    for (size_t i = 0; i < elf->segment_count; i++) {
        const sl_elf_part *segment = &elf->segments[i];
        uint64_t address = segment->address + symbols.bias;
        sl_region region = {.file = elf->file,
                            .offset = segment->offset,
                            .address = address,
                            .size = SL_MIN(segment->size, UINT64_MAX - address),
                            .elf = elf,
                            .bias = symbols.bias};
        if (segment->is_code && !map_part(l, region))
            return false;
    }
    return true;
}

static bool map_module(loader *l, const sl_change *change, sl_elf *elf)
{
    sl_module module = {
        .elf = elf, .address = change->address, .size = change->size, .kernel = &l->kernel_symbols};
    if (!sl_module_load(&module, l->system->arena, l->error))
        return false;
    sl_mapping mapping = without_code(change, NULL);
    mapping.parts = module.regions;
    mapping.part_count = module.region_count;
    if (module.is_incomplete &&
        !(mapping.absence = add_absence(l, change->path,
                                        "the file does not show where the kernel put all of it")))
        return false;
    return sl_system_map_kernel(l->system, mapping, l->error);
}

static bool map_kernel_parts(loader *l, sl_change_kind kind, size_t most)
{
    for (size_t i = 0; most && i < l->recorded->change_count; i++) {
        const sl_change *change = &l->recorded->changes[i];
        object found = l->objects[i];
        if (change->kind != kind)
            continue;
        most--;
        bool is_mapped;
        if (!found.elf)
            is_mapped = sl_system_map_kernel(l->system, map_file(change, found), l->error);
        else if (kind == SL_CHANGE_MAP_KERNEL)
            is_mapped = map_kernel(l, change, found.elf);
        else
            is_mapped = map_module(l, change, found.elf);
        if (!is_mapped)
            return false;
    }
    return true;
}

static bool apply(loader *l, const sl_change *change, object found)
{
    switch (change->kind) {
    case SL_CHANGE_FORK:
        return sl_system_fork(l->system, change->pid, change->parent, change->moment, l->error);
    case SL_CHANGE_EXEC:
        return sl_system_exec(l->system, change->pid, change->moment, l->error);
    case SL_CHANGE_MAP:
        return sl_system_map(l->system, change->pid, change->moment, map_file(change, found),
                             l->error);
    default:
        return true;
    }
}

static bool follow_processes(loader *l)
{
    for (size_t i = 0; i < l->recorded->change_count; i++) {
        const sl_change *change = &l->recorded->changes[i];
        if (!sl_system_add_thread(l->system, change->tid, change->pid, change->moment, l->error) ||
            !apply(l, change, l->objects[i]))
            return false;
    }
    return true;
}

static bool add_sessions(loader *l, const sl_capture *capture)
{
    l->system->sessions = capture->sessions;
    return capture->session_count <= SL_MAX_SESSIONS ||
           sl_fail(l->error, "%s: more than %d AUX records, the limit", capture->path,
                   SL_MAX_SESSIONS);
}

bool sl_load_system(sl_finder *finder, const sl_capture *capture, unsigned first_core)
{
    const sl_perf_system *recorded = finder->recorded;
    sl_system *system = sl_system_new(&finder->code->arena, recorded->change_count, finder->error);
    if (!system)
        return false;
    system->traces_one_thread = recorded->traces_one_thread;
    system->tid_is_in_vmid = recorded->tid_is_in_vmid;
    system->tid_shift = recorded->tid_shift;
    loader l = {.finder = finder, .recorded = recorded, .system = system, .error = finder->error};
    /* Modules call the kernel, so it comes first. */
    bool done = find_objects(&l) && map_kernel_parts(&l, SL_CHANGE_MAP_KERNEL, 1) &&
                map_kernel_parts(&l, SL_CHANGE_MAP_MODULE, MAX_MODULES) && follow_processes(&l) &&
                add_sessions(&l, capture);
    sl_arena_free(&l.scratch);
    sl_system_finish(system);
    return done && sl_code_add_system(finder->code, system, first_core, finder->error);
}

void sl_warn_of_absent_files(const sl_code *code, sl_warnings *warnings)
{
    size_t count = 0;
    for (unsigned core = 0; core < code->core_count; core++) {
        const sl_system *system = code->cores[core].system;
        if (!system || code->cores[core].first_outlook_core != core)
            continue;
        for (const sl_absence *absence = system->absences; absence; absence = absence->next)
            if (absence->reason && atomic_load(&absence->was_wanted) &&
                ++count <= SL_MAX_FILES_NAMED)
                sl_warn(warnings, "image-missing", "there is no code for %s: %s", absence->path,
                        absence->reason);
    }
    if (count > SL_MAX_FILES_NAMED)
        sl_warn(warnings, "image-missing", "there is no code for %zu more file%s",
                count - SL_MAX_FILES_NAMED, sl_plural(count - SL_MAX_FILES_NAMED));
}
