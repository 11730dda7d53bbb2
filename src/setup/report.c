#include "setup/report.h"

#include "base/format.h"
#include "base/text.h"

#include <stdarg.h>
#include <stdio.h>

/* Repeats come close together, and looking no further keeps a huge file quick. */
enum { REPEAT_WINDOW = 1024 };

__attribute__((format(printf, 5, 0))) static void add(sl_report *report, sl_remarks *remarks,
                                                      sl_origin origin, const char *code,
                                                      const char *format, va_list arguments)
{
    sl_error error;
    char cause[sizeof error.message];
    sl_vformat(cause, sizeof cause, format, arguments);
    char line[16] = "";
    if (origin.line)
        snprintf(line, sizeof line, ":%u", origin.line);
    char *message =
        sl_arena_printf(&report->arena, &error, "%s%s%s%s", origin.file ? origin.file : "", line,
                        origin.file ? ": " : "", cause);
    if (!message) {
        report->failed = true;
        return;
    }
    sl_make_printable(message);
    for (size_t i = remarks->count - SL_MIN(remarks->count, REPEAT_WINDOW); i < remarks->count; i++)
        if (strcmp(remarks->items[i].message, message) == 0)
            return;
    sl_warning *remark = SL_APPEND(&report->arena, remarks->items, remarks->count, &error);
    if (remark)
        *remark = (sl_warning){code, message};
    report->failed |= !remark;
}

void sl_report_problem(sl_report *report, sl_origin origin, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    add(report, &report->problems, origin, NULL, format, arguments);
    va_end(arguments);
}

void sl_report_warning(sl_report *report, sl_origin origin, const char *code, const char *format,
                       ...)
{
    va_list arguments;
    va_start(arguments, format);
    add(report, &report->warnings, origin, code, format, arguments);
    va_end(arguments);
}

void sl_report_note(sl_report *report, const char *code, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    add(report, &report->notes, SL_NOWHERE, code, format, arguments);
    va_end(arguments);
}
