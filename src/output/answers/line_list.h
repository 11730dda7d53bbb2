/* The source lines of a stretch of code, written as "main.c:12 to 14, 40; lock.h:7". */
#ifndef SL_OUTPUT_ANSWERS_LINE_LIST_H
#define SL_OUTPUT_ANSWERS_LINE_LIST_H

#include "base/text.h"

enum { SL_MOST_LISTED_LINES = 64 };

/* Zeroed, it is empty. */
typedef struct sl_line_list {
    sl_text names; /* of the files as they were met, each terminated */
    struct sl_listed_line {
        size_t file; /* its place in `names` */
        unsigned line;
    } items[SL_MOST_LISTED_LINES];
    size_t count;
    bool has_more;
} sl_line_list;

/* `path` may be NULL, for code that has no line. */
void sl_line_list_add(sl_line_list *list, const char *path, unsigned line);

/* Writes the list, and frees it. */
void sl_line_list_finish(sl_line_list *list, sl_text *text);

#endif
