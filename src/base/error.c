#include "base/error.h"

#include "base/format.h"

#include <stdarg.h>

void sl_set_error(sl_error *error, sl_error_kind kind, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    sl_vformat(error->message, sizeof error->message, format, arguments);
    va_end(arguments);
    sl_make_printable(error->message);
    error->kind = kind;
}
