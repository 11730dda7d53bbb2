#include "image/objects.h"

#include "image/system.h"

#include <stdlib.h>

typedef struct reader {
    sl_objects *objects;
    sl_arena *arena;
    sl_error *error;
    const sl_elf *elf;
    uint64_t bias;
    const char *only; /* the one name that is wanted, or NULL */
} reader;

static bool add_symbol(reader *r, const GElf_Sym *entry, const char *name)
{
    unsigned type = GELF_ST_TYPE(entry->st_info);
    GElf_Shdr section = {0};
    if (!name || !name[0] || strchr("$.", name[0]) || entry->st_shndx == SHN_UNDEF ||
        (type != STT_OBJECT && type != STT_FUNC && type != STT_NOTYPE) ||
        (r->only && strcmp(name, r->only) != 0))
        return true;
    gelf_getshdr(elf_getscn(r->elf->handle, entry->st_shndx), &section);
    bool is_code = type == STT_FUNC || (type == STT_NOTYPE && (section.sh_flags & SHF_EXECINSTR));
    sl_object *object = SL_APPEND(r->arena, r->objects->items, r->objects->count, r->error);
    if (!object)
        return false;
    uint64_t address = is_code ? sl_pc_address(entry->st_value) : entry->st_value;
    GElf_Ehdr file;
    if (gelf_getehdr(r->elf->handle, &file) && file.e_type == ET_REL)
        address += section.sh_offset;
    *object = (sl_object){name, address + r->bias, entry->st_size, is_code};
    if (!is_code)
        r->objects->largest = SL_MAX(r->objects->largest, object->size);
    return true;
}

static bool read_file(reader *r)
{
    Elf *elf = r->elf->handle;
    GElf_Shdr header;
    size_t count;
    Elf_Data *data = sl_symbol_table(elf, &header, &count);
    GElf_Sym entry;
    for (size_t i = 0; i < count && gelf_getsym(data, (int)i, &entry); i++)
        if (!add_symbol(r, &entry, elf_strptr(elf, header.sh_link, entry.st_name)))
            return false;
    return true;
}

static bool is_first_of_file(const sl_code *code, const sl_region *region)
{
    for (const sl_region *other = code->regions; other < region; other++)
        if (other->elf == region->elf && other->bias == region->bias)
            return false;
    return true;
}

static int compare(const void *left, const void *right)
{
    const sl_object *a = left;
    const sl_object *b = right;
    if (a->address != b->address)
        return a->address < b->address ? -1 : 1;
    return strcmp(a->name, b->name);
}

bool sl_objects_read(sl_objects *objects, const sl_code *code, sl_arena *arena, sl_error *error)
{
    *objects = (sl_objects){.code = code};
    for (size_t i = 0; i < code->region_count; i++) {
        const sl_region *region = &code->regions[i];
        if (region->elf && is_first_of_file(code, region) &&
            !read_file(&(reader){objects, arena, error, region->elf, region->bias, NULL}))
            return false;
    }
    if (objects->count)
        qsort(objects->items, objects->count, sizeof(sl_object), compare);
    return true;
}

static bool begins_system(const sl_code *code, unsigned core)
{
    return code->cores[core].system && code->cores[core].first_outlook_core == core;
}

/* Adds an object of a file at each address that it has in a system. */
static bool add_mapped(const reader *r, const sl_system *system, sl_object object)
{
    for (const sl_mapping *m = system->mappings; m; m = m->next) {
        /* Variables lie outside the code, and in a module where the file does not show. */
        bool moves_with_code = !object.is_code && !m->parts;
        for (size_t i = 0; i < (m->parts ? m->part_count : 1); i++) {
            const sl_region *region = m->parts ? &m->parts[i] : &m->region;
            uint64_t address = object.address + region->bias;
            if (region->elf != r->elf ||
                (!moves_with_code && address - region->address >= region->size))
                continue;
            sl_object *added = SL_APPEND(r->arena, r->objects->items, r->objects->count, r->error);
            if (!added)
                return false;
            *added = (sl_object){object.name, address, object.size, object.is_code};
        }
    }
    return true;
}

bool sl_objects_read_mapped(sl_objects *objects, const sl_code *code, const char *name,
                            sl_arena *arena, sl_error *error)
{
    *objects = (sl_objects){.code = code};
    for (size_t i = 0; i < code->elf_count; i++) {
        sl_objects linked = {0};
        if (!read_file(&(reader){&linked, arena, error, code->elves[i], 0, name}))
            return false;
        reader r = {objects, arena, error, code->elves[i], 0, name};
        for (unsigned core = 0; core < code->core_count; core++)
            for (size_t j = 0; begins_system(code, core) && j < linked.count; j++)
                if (!add_mapped(&r, code->cores[core].system, linked.items[j]))
                    return false;
    }
    return true;
}

const sl_object *sl_object_named(const sl_objects *objects, const char *name,
                                 const sl_object *previous)
{
    for (size_t i = previous ? (size_t)(previous - objects->items) + 1 : 0; i < objects->count; i++)
        if (strcmp(objects->items[i].name, name) == 0)
            return &objects->items[i];
    return NULL;
}

const sl_object *sl_variable_at(const sl_objects *objects, uint64_t address)
{
    size_t low = 0;
    for (size_t high = objects->count; low < high;) {
        size_t middle = low + (high - low) / 2;
        if (objects->items[middle].address <= address)
            low = middle + 1;
        else
            high = middle;
    }
    while (low-- > 0 && address - objects->items[low].address < objects->largest) {
        const sl_object *object = &objects->items[low];
        if (!object->is_code && address - object->address < object->size)
            return object;
    }
    return NULL;
}
