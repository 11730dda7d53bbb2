#include "event/warnings.h"

#include "base/format.h"
#include "base/text.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

enum { MAX_OF_A_CODE = 256 };

static bool add(sl_warnings *warnings, const char *code, const char *message)
{
    size_t alike = 0;
    for (size_t i = 0; i < warnings->count; i++) {
        if (strcmp(warnings->items[i].message, message) == 0)
            return true;
        alike += strcmp(warnings->items[i].code, code) == 0;
    }
    if (alike > MAX_OF_A_CODE)
        return true;
    if (alike == MAX_OF_A_CODE)
        message = "more warnings of this code are left out";
    sl_error ignored;
    const char *copy = sl_arena_printf(&warnings->arena, &ignored, "%s", message);
    sl_warning *warning =
        copy ? SL_APPEND(&warnings->arena, warnings->items, warnings->count, &ignored) : NULL;
    if (warning)
        *warning = (sl_warning){code, copy};
    return warning;
}

void sl_warn(sl_warnings *warnings, const char *code, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    sl_text message = {0};
    sl_put_vformat(&message, format, arguments);
    va_end(arguments);
    sl_text_string(&message);
    if (!message.failed)
        sl_make_printable(message.bytes);
    warnings->out_of_memory |= message.failed || !add(warnings, code, message.bytes);
    sl_text_free(&message);
}

void sl_warnings_free(sl_warnings *warnings)
{
    sl_arena_free(&warnings->arena);
}
