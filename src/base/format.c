#include "base/format.h"

#include <locale.h>
#include <stdio.h>
#include <stdlib.h>

/* The C locale is built in, so making it allocates nothing and cannot fail. */
static locale_t enter_c_locale(void)
{
    return uselocale(newlocale(LC_ALL_MASK, "C", (locale_t)0));
}

static void return_to(locale_t callers)
{
    freelocale(uselocale(callers));
}

size_t sl_vformat(char *into, size_t room, const char *format, va_list arguments)
{
    locale_t callers = enter_c_locale();
    int size = vsnprintf(into, room, format, arguments);
    return_to(callers);
    return (size_t)SL_MAX(size, 0);
}

void sl_put_vformat(sl_text *text, const char *format, va_list arguments)
{
    va_list measured;
    va_copy(measured, arguments);
    size_t size = sl_vformat(NULL, 0, format, measured);
    va_end(measured);
    if (text->capacity - text->size > size || sl_text_grow(text, size))
        text->size += sl_vformat(text->bytes + text->size, size + 1, format, arguments);
}

void sl_put_format(sl_text *text, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    sl_put_vformat(text, format, arguments);
    va_end(arguments);
}

double sl_read_double(const char *text)
{
    locale_t callers = enter_c_locale();
    double value = strtod(text, NULL);
    return_to(callers);
    return value;
}
