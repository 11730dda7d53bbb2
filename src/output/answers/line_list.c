#include "output/answers/line_list.h"

#include "analysis/when.h"

#include <stdlib.h>

enum { MOST_SPANS = 8 };

typedef struct sl_listed_line listed_line;

static size_t place_of(sl_text *names, const char *name)
{
    size_t at = 0;
    while (at < names->size && strcmp(names->bytes + at, name) != 0)
        at += strlen(names->bytes + at) + 1;
    if (at == names->size)
        sl_put_bytes(names, name, strlen(name) + 1);
    return at;
}

void sl_line_list_add(sl_line_list *list, const char *path, unsigned line)
{
    if (!path || list->has_more || list->names.failed)
        return;
    size_t file = place_of(&list->names, sl_source_file_name(path));
    for (size_t i = 0; i < list->count; i++)
        if (list->items[i].file == file && list->items[i].line == line)
            return;
    list->has_more = list->count == SL_MOST_LISTED_LINES;
    if (!list->has_more)
        list->items[list->count++] = (listed_line){file, line};
}

static int compare(const void *left, const void *right)
{
    const listed_line *a = left;
    const listed_line *b = right;
    if (a->file != b->file)
        return a->file < b->file ? -1 : 1;
    return (a->line > b->line) - (a->line < b->line);
}

void sl_line_list_finish(sl_line_list *list, sl_text *text)
{
    const listed_line *items = list->items;
    size_t count = list->names.failed ? 0 : list->count;
    size_t at = 0;
    qsort(list->items, count, sizeof *items, compare);
    for (unsigned spans = 0; at < count && spans < MOST_SPANS; spans++, at++) {
        size_t first = at;
        while (at + 1 < count && items[at + 1].file == items[at].file &&
               items[at + 1].line == items[at].line + 1)
            at++;
        if (first && items[first - 1].file == items[first].file) {
            sl_put(text, ", ");
        } else {
            sl_put(text, first ? "; " : "");
            sl_put_printable(text, list->names.bytes + items[first].file);
            sl_put_char(text, ':');
        }
        sl_put_decimal(text, items[first].line);
        if (at > first)
            sl_put_format(text, " to %u", items[at].line);
    }
    if (at < count || list->has_more)
        sl_put(text, " and more");
    text->failed |= list->names.failed;
    sl_text_free(&list->names);
}
