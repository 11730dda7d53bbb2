/* Addresses by name. Unlike the decoder's symbols, these include data, and every alias. */
#include "base/suggest.h"
#include "image/line_starts.h"
#include "setup/plan.h"

#include <string.h>

enum { MOST_STARTS_SHOWN = 8 };

typedef struct match {
    unsigned count;
    bool is_global;
    uint64_t address;
    uint64_t size;
    sl_suggestions *nearest; /* if set, it is offered every name */
} match;

bool sl_plan_open_elves(sl_plan *plan, const sl_plan_options *options, sl_error *error)
{
    for (size_t i = 0; i < options->image_count; i++) {
        const sl_file *file = sl_files_map(&plan->files, options->images[i].path, error);
        sl_plan_elf *entry =
            file ? SL_APPEND(&plan->arena, plan->elves, plan->elf_count, error) : NULL;
        if (!entry)
            return false;
        *entry = (sl_plan_elf){sl_elf_open(file, error), options->images[i].address};
        if (!entry->elf || !sl_elf_check_is_arm(entry->elf, error))
            return false;
    }
    return true;
}

static void note_match(match *found, const sl_plan_elf *entry, const GElf_Sym *symbol)
{
    bool has_thumb_bit = entry->elf->machine == EM_ARM && GELF_ST_TYPE(symbol->st_info) == STT_FUNC;
    uint64_t address = (symbol->st_value & ~(uint64_t)has_thumb_bit) + entry->bias;
    bool is_global = GELF_ST_BIND(symbol->st_info) != STB_LOCAL;
    if (!found->count || (is_global && !found->is_global))
        *found = (match){1, is_global, address, symbol->st_size, found->nearest};
    else if (is_global == found->is_global && address != found->address)
        found->count++;
}

static void search_file(const sl_plan_elf *entry, const char *name, match *found)
{
    GElf_Shdr header;
    size_t count;
    Elf_Data *data = sl_symbol_table(entry->elf->handle, &header, &count);
    GElf_Sym symbol;
    for (size_t i = 0; i < count && gelf_getsym(data, (int)i, &symbol); i++) {
        const char *its_name = elf_strptr(entry->elf->handle, header.sh_link, symbol.st_name);
        if (!its_name || !its_name[0] || symbol.st_shndx == SHN_UNDEF ||
            GELF_ST_TYPE(symbol.st_info) == STT_FILE)
            continue;
        if (found->nearest)
            sl_suggest(found->nearest, its_name);
        if (strcmp(its_name, name) == 0)
            note_match(found, entry, &symbol);
    }
}

static void search(const sl_plan *plan, const char *name, match *found)
{
    for (size_t i = 0; i < plan->elf_count; i++)
        search_file(&plan->elves[i], name, found);
}

const char *sl_plan_nearest_symbol(const sl_plan *plan, const char *name)
{
    sl_suggestions nearest = {.typed = name};
    search(plan, name, &(match){.nearest = &nearest});
    return nearest.names[0];
}

unsigned sl_plan_count_symbols(const sl_plan *plan, const char *name, uint64_t *address,
                               uint64_t *size)
{
    match found = {0};
    search(plan, name, &found);
    *address = found.address;
    *size = found.size;
    return found.count;
}

bool sl_plan_find_symbol(const sl_plan *plan, const char *name, uint64_t *address, uint64_t *size)
{
    return sl_plan_count_symbols(plan, name, address, size) > 0;
}

static const char *variable_in_file(const sl_plan_elf *entry, uint64_t first, uint64_t last)
{
    GElf_Shdr header;
    size_t count;
    Elf_Data *data = sl_symbol_table(entry->elf->handle, &header, &count);
    GElf_Sym symbol;
    for (size_t i = 0; i < count && gelf_getsym(data, (int)i, &symbol); i++) {
        uint64_t start = symbol.st_value + entry->bias;
        if (GELF_ST_TYPE(symbol.st_info) == STT_OBJECT && symbol.st_shndx != SHN_UNDEF &&
            start <= first && last - start < symbol.st_size)
            return elf_strptr(entry->elf->handle, header.sh_link, symbol.st_name);
    }
    return NULL;
}

const char *sl_plan_variable_holding(const sl_plan *plan, uint64_t first, uint64_t last)
{
    const char *name = NULL;
    for (size_t i = 0; !name && i < plan->elf_count; i++)
        name = variable_in_file(&plan->elves[i], first, last);
    return name;
}

static uint64_t address_of(const sl_plan *plan, const sl_line_start *start)
{
    size_t i = 0;
    while (plan->elves[i].elf != start->elf)
        i++;
    return start->address + plan->elves[i].bias;
}

static bool fail_with_starts(const sl_plan *plan, const char *text, const sl_line_starts *starts,
                             sl_error *error)
{
    sl_text list = {0};
    for (size_t i = 0; i < SL_MIN(starts->count, MOST_STARTS_SHOWN); i++)
        sl_put_format(&list, "%s0x%jx", i ? ", " : "",
                      (uintmax_t)address_of(plan, &starts->items[i]));
    sl_fail(error, "'%s' starts at %zu places in the code; choose among %s%s", text, starts->count,
            sl_text_string(&list), starts->count > MOST_STARTS_SHOWN ? " and more" : "");
    sl_text_free(&list);
    return false;
}

bool sl_plan_find_line(sl_plan *plan, const char *text, uint64_t *address, sl_error *error)
{
    sl_elf **elves =
        (sl_elf **)sl_arena_array(&plan->arena, plan->elf_count, sizeof(sl_elf *), error);
    for (size_t i = 0; elves && i < plan->elf_count; i++)
        elves[i] = plan->elves[i].elf;
    sl_line_starts starts;
    if (!elves ||
        !sl_find_line_starts(&starts, text, elves, plan->elf_count, NULL, &plan->arena, error))
        return false;
    *address = address_of(plan, starts.items);
    return starts.count == 1 || fail_with_starts(plan, text, &starts, error);
}

unsigned sl_plan_elf_machine(const sl_plan *plan)
{
    return plan->elf_count ? plan->elves[0].elf->machine : 0;
}
