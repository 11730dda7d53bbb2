#include "image/line_starts.h"

#include "base/suggest.h"

#include <stdlib.h>

typedef struct search {
    const char *file;
    uint64_t line;
    sl_locator *locator;
    sl_arena *arena;
    sl_error error;
    const sl_elf *elf;
    sl_line_starts statements;
    sl_line_starts others; /* rows that the compiler does not mark as statements */
    const char *last_path;
    bool last_path_fits;
    bool has_file;
    unsigned below; /* the nearest lines that have code, or 0 */
    unsigned above;
    sl_suggestions nearest;
} search;

bool sl_is_source_line(const char *text)
{
    const char *colon = strrchr(text, ':');
    uint64_t line;
    return colon && memchr(text, '.', (size_t)(colon - text)) && sl_parse_number(colon + 1, &line);
}

static bool ends_with(const char *path, const char *end)
{
    size_t size = strlen(end);
    if (strlen(path) < size)
        return false;
    const char *rest = path + strlen(path) - size;
    for (size_t i = 0; i < size; i++)
        if (rest[i] != end[i] && !(sl_is_separator(rest[i]) && sl_is_separator(end[i])))
            return false;
    return rest == path || sl_is_separator(rest[-1]);
}

static void add_start(search *s, const sl_line_row *row)
{
    sl_line_start *last =
        s->statements.count ? &s->statements.items[s->statements.count - 1] : NULL;
    if (!row->is_statement && last && last->end == row->address)
        last->end = row->end;
    sl_line_starts *list = row->is_statement ? &s->statements : &s->others;
    sl_line_start *start = SL_APPEND(s->arena, list->items, list->count, &s->error);
    if (start)
        *start = (sl_line_start){s->elf, row->address, row->end, row->file};
}

static void take_row(void *user, const sl_line_row *row)
{
    search *s = user;
    if (row->file != s->last_path) {
        s->last_path = row->file;
        s->last_path_fits =
            ends_with(row->file, s->file) ||
            (s->locator && ends_with(sl_locator_map_path(s->locator, row->file), s->file));
        sl_suggest(&s->nearest, sl_base_name(row->file));
    }
    if (!s->last_path_fits)
        return;
    s->has_file = true;
    if (row->line < s->line) {
        s->below = SL_MAX(s->below, row->line);
    } else if (row->line > s->line) {
        s->above = s->above ? SL_MIN(s->above, row->line) : row->line;
    } else {
        add_start(s, row);
    }
}

static int compare(const void *left, const void *right)
{
    const sl_line_start *a = left;
    const sl_line_start *b = right;
    if (a->elf != b->elf)
        return (uintptr_t)a->elf < (uintptr_t)b->elf ? -1 : 1;
    return (a->address > b->address) - (a->address < b->address);
}

static bool fail_without_code(const search *s, const char *text, sl_error *error)
{
    if (!s->last_path)
        return sl_fail(error,
                       "there are no source lines to find '%s' in; build the program with -g, and "
                       "give it with --elf FILE",
                       text);
    if (s->has_file && s->below && s->above)
        return sl_fail(error, "'%s' has no code; the nearest lines that do are %u and %u", text,
                       s->below, s->above);
    if (s->has_file)
        return sl_fail(error, "'%s' has no code; the nearest line that does is %u", text,
                       s->below + s->above);
    sl_text advice = {0};
    sl_put_suggestions(&advice, &s->nearest);
    sl_fail(error, "no code comes from a file '%s'%s", s->file, sl_text_string(&advice));
    sl_text_free(&advice);
    return false;
}

bool sl_find_line_starts(sl_line_starts *starts, const char *text, sl_elf *const *elves,
                         size_t elf_count, sl_locator *locator, sl_arena *arena, sl_error *error)
{
    const char *colon = strrchr(text, ':');
    const char *file = text;
    while (strncmp(file, "./", 2) == 0 || strncmp(file, "../", 3) == 0)
        file = strchr(file, '/') + 1;
    file = sl_arena_printf(arena, error, "%.*s", (int)(colon - file), file);
    if (!file)
        return false;
    search s = {
        .file = file, .locator = locator, .arena = arena, .nearest.typed = sl_base_name(file)};
    sl_parse_number(colon + 1, &s.line);
    for (size_t i = 0; i < elf_count; i++) {
        s.elf = elves[i];
        sl_lines_visit(&elves[i]->lines, elves[i]->handle, take_row, &s);
    }
    if (s.error.kind) {
        *error = s.error;
        return false;
    }
    sl_line_starts all = s.statements.count ? s.statements : s.others;
    if (!all.count)
        return fail_without_code(&s, text, error);
    qsort(all.items, all.count, sizeof *all.items, compare);
    *starts = (sl_line_starts){all.items, 1};
    for (size_t i = 1; i < all.count; i++)
        if (compare(&all.items[i], &all.items[starts->count - 1]) != 0)
            all.items[starts->count++] = all.items[i];
    return true;
}

const sl_line_start *sl_line_start_from(const sl_line_starts *starts, const sl_elf *elf,
                                        uint64_t address)
{
    size_t low = 0;
    for (size_t high = starts->count; low < high;) {
        size_t middle = low + (high - low) / 2;
        if (compare(&starts->items[middle], &(sl_line_start){.elf = elf, .address = address}) < 0)
            low = middle + 1;
        else
            high = middle;
    }
    return low < starts->count && starts->items[low].elf == elf ? &starts->items[low] : NULL;
}
