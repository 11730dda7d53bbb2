#include "image/locator.h"

void sl_locator_free(sl_locator *locator)
{
    sl_text_free(&locator->mapped_path);
}

/* What follows `folder` in `path`, or NULL. Firmware is often built on Windows, so the two kinds
 * of separator match each other. */
static const char *after_folder(const char *path, const char *folder)
{
    size_t size = strlen(folder);
    while (size && sl_is_separator(folder[size - 1]))
        size--;
    for (size_t i = 0; i < size; i++)
        if (path[i] != folder[i] && !(sl_is_separator(path[i]) && sl_is_separator(folder[i])))
            return NULL;
    return sl_is_separator(path[size]) || !path[size] ? path + size : NULL;
}

const char *sl_locator_map_path(sl_locator *locator, const char *path)
{
    for (size_t i = locator->source_map_count; i-- > 0;) {
        const char *to = locator->source_maps[i].to;
        const char *rest = after_folder(path, locator->source_maps[i].from);
        if (!rest)
            continue;
        if (*rest && (!to[0] || sl_is_separator(to[strlen(to) - 1])))
            rest++;
        locator->mapped_path.size = 0;
        sl_put(&locator->mapped_path, to);
        for (; *rest; rest++)
            sl_put_bytes(&locator->mapped_path, sl_is_separator(*rest) ? "/" : rest, 1);
        return sl_text_string(&locator->mapped_path);
    }
    return path;
}

sl_location sl_locator_find(sl_locator *locator, sl_view view, uint64_t address, bool with_line)
{
    const sl_region *region = sl_code_seek(locator->code, &locator->cursor, view, address);
    if (!region)
        return (sl_location){0};
    sl_location location = {.image = sl_base_name(region->file->path),
                            .image_offset = region->offset + (address - region->address)};
    sl_elf *elf = region->elf;
    if (!elf)
        return location;
    address -= region->bias;
    const sl_symbol *symbol = sl_symbols_find(&elf->symbols, address);
    if (symbol) {
        location.function = symbol->name;
        location.function_offset = address - symbol->start;
    }
    if (with_line)
        location.file = sl_lines_find(&elf->lines, elf->handle, address, &location.line);
    if (location.file)
        location.file = sl_locator_map_path(locator, location.file);
    return location;
}
