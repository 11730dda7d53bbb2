#include "image/lines.h"

#include "image/discarded.h"

#include <dwarf.h>
#include <elfutils/libdwelf.h>
#include <stdlib.h>
#include <sys/stat.h>

/* libdw finds an address's unit through .debug_aranges, which Clang does not write. */
typedef struct sl_unit_range {
    uint64_t start;
    uint64_t end;
    Dwarf_Die unit;
} sl_unit_range;

void sl_lines_init(sl_lines *lines)
{
    *lines = (sl_lines){0};
    pthread_mutex_init(&lines->lock, NULL);
}

void sl_lines_free(sl_lines *lines)
{
    dwarf_end(lines->dwarf);
    sl_index_free(&lines->joined_index);
    sl_arena_free(&lines->arena);
    pthread_mutex_destroy(&lines->lock);
}

static int compare_starts(const void *left, const void *right)
{
    const sl_unit_range *a = left;
    const sl_unit_range *b = right;
    return (a->start > b->start) - (a->start < b->start);
}

static int compare_to_address(const void *key, const void *item)
{
    uint64_t address = *(const uint64_t *)key;
    const sl_unit_range *range = item;
    return (address >= range->end) - (address < range->start);
}

/* libdw opens the file of shared strings that dwz names, and would wait on a FIFO for good. */
static bool names_a_special_file(Dwarf *dwarf)
{
    const char *path;
    const void *build_id;
    struct stat status;
    return dwelf_dwarf_gnu_debugaltlink(dwarf, &path, &build_id) > 0 && stat(path, &status) == 0 &&
           !S_ISREG(status.st_mode);
}

static void read_ranges(sl_lines *lines, Elf *elf)
{
    lines->dwarf = dwarf_begin_elf(elf, DWARF_C_READ, NULL);
    if (!lines->dwarf || names_a_special_file(lines->dwarf))
        return;
    Dwarf_CU *cursor = NULL;
    Dwarf_Die unit;
    bool has_discarded = lines->dwarf && sl_move_discarded_lines(elf, lines->has_function_at_zero);
    while (dwarf_get_units(lines->dwarf, cursor, &cursor, NULL, NULL, &unit, NULL) == 0) {
        Dwarf_Addr base;
        Dwarf_Addr start;
        Dwarf_Addr end;
        for (ptrdiff_t at = 0; (at = dwarf_ranges(&unit, at, &base, &start, &end)) > 0;) {
            sl_error error;
            sl_unit_range *range =
                start < end && (start || !has_discarded)
                    ? SL_APPEND(&lines->arena, lines->ranges, lines->range_count, &error)
                    : NULL;
            if (range)
                *range = (sl_unit_range){start, end, unit};
        }
    }
    if (lines->range_count)
        qsort(lines->ranges, lines->range_count, sizeof *lines->ranges, compare_starts);
}

static bool is_absolute(const char *path)
{
    return path[0] == '/' || path[0] == '\\' || (path[0] && path[1] == ':');
}

/* libdw leaves a path relative to the folder in which its unit was compiled. */
static const char *make_absolute(sl_lines *lines, Dwarf_Die *unit, const char *file)
{
    if (!file || is_absolute(file))
        return file;
    uint32_t id = sl_index_find(&lines->joined_index, (uintptr_t)file, 0);
    if (id != SL_NOT_INDEXED)
        return lines->joined[id];
    Dwarf_Attribute attribute;
    const char *folder = dwarf_formstring(dwarf_attr(unit, DW_AT_comp_dir, &attribute));
    if (!folder || !is_absolute(folder))
        return file;
    sl_error error;
    const char *path = sl_arena_printf(&lines->arena, &error, "%s/%s", folder,
                                       strncmp(file, "./", 2) == 0 ? file + 2 : file);
    const char **slot =
        path ? SL_APPEND(&lines->arena, lines->joined, lines->joined_count, &error) : NULL;
    if (!slot)
        return file;
    sl_index_set(&lines->joined_index, (uintptr_t)file, 0, lines->joined_count - 1, &error);
    return *slot = path;
}

static void lock_and_read(sl_lines *lines, Elf *elf)
{
    pthread_mutex_lock(&lines->lock);
    if (!lines->was_read)
        read_ranges(lines, elf);
    lines->was_read = true;
}

static sl_unit_range *range_at(const sl_lines *lines, uint64_t address)
{
    return lines->range_count ? bsearch(&address, lines->ranges, lines->range_count,
                                        sizeof *lines->ranges, compare_to_address)
                              : NULL;
}

/* libdw sorts the rows by address, with the end of a sequence before the start of the next. */
static Dwarf_Line *first_row_at(Dwarf_Die *unit, Dwarf_Addr address)
{
    Dwarf_Lines *table;
    size_t low = 0;
    size_t high;
    Dwarf_Addr found = 0;
    bool is_end = false;
    if (dwarf_getsrclines(unit, &table, &high) != 0)
        return NULL;
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        dwarf_lineaddr(dwarf_onesrcline(table, middle), &found);
        dwarf_lineendsequence(dwarf_onesrcline(table, middle), &is_end);
        if (found < address || (found == address && is_end))
            low = middle + 1;
        else
            high = middle;
    }
    Dwarf_Line *row = dwarf_onesrcline(table, low);
    return row && dwarf_lineaddr(row, &found) == 0 && found == address ? row : NULL;
}

static const char *find(sl_lines *lines, Elf *elf, uint64_t address, unsigned *line,
                        Dwarf_Line *(*row_at)(Dwarf_Die *unit, Dwarf_Addr address))
{
    lock_and_read(lines, elf);
    sl_unit_range *range = range_at(lines, address);
    Dwarf_Line *row = range ? row_at(&range->unit, address) : NULL;
    int number = 0;
    const char *file = NULL;
    if (row && dwarf_lineno(row, &number) == 0 && number > 0)
        file = make_absolute(lines, &range->unit, dwarf_linesrc(row, NULL, NULL));
    pthread_mutex_unlock(&lines->lock);
    *line = file ? (unsigned)number : 0;
    return file;
}

const char *sl_lines_find(sl_lines *lines, Elf *elf, uint64_t address, unsigned *line)
{
    return find(lines, elf, address, line, dwarf_getsrc_die);
}

const char *sl_lines_find_opening(sl_lines *lines, Elf *elf, uint64_t address, unsigned *line)
{
    return find(lines, elf, address, line, first_row_at);
}

static bool read_row(sl_lines *lines, Dwarf_Die *unit, Dwarf_Line *entry, sl_line_row *row)
{
    int number = 0;
    bool is_end = true;
    if (dwarf_lineno(entry, &number) != 0 || number <= 0 ||
        dwarf_lineendsequence(entry, &is_end) != 0 || is_end ||
        dwarf_lineaddr(entry, &row->address) != 0 || !range_at(lines, row->address) ||
        dwarf_linebeginstatement(entry, &row->is_statement) != 0)
        return false;
    row->line = (unsigned)number;
    row->file = make_absolute(lines, unit, dwarf_linesrc(entry, NULL, NULL));
    return row->file;
}

void sl_lines_visit(sl_lines *lines, Elf *elf, void (*visit)(void *user, const sl_line_row *row),
                    void *user)
{
    lock_and_read(lines, elf);
    Dwarf_CU *cursor = NULL;
    Dwarf_Die unit;
    while (lines->range_count &&
           dwarf_get_units(lines->dwarf, cursor, &cursor, NULL, NULL, &unit, NULL) == 0) {
        Dwarf_Lines *table;
        size_t count;
        sl_line_row row;
        if (dwarf_getsrclines(&unit, &table, &count) != 0)
            continue;
        for (size_t i = 0; i + 1 < count; i++)
            if (read_row(lines, &unit, dwarf_onesrcline(table, i), &row) &&
                dwarf_lineaddr(dwarf_onesrcline(table, i + 1), &row.end) == 0)
                visit(user, &row);
    }
    pthread_mutex_unlock(&lines->lock);
}
