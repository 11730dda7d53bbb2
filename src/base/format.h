/* printf and strtod as in the C locale, whichever one the program has set. */
#ifndef SL_BASE_FORMAT_H
#define SL_BASE_FORMAT_H

#include "base/text.h"

#include <stdarg.h>

#define SL_VPRINTF(at) __attribute__((format(printf, at, 0)))

SL_VPRINTF(3) size_t sl_vformat(char *into, size_t room, const char *format, va_list arguments);
SL_VPRINTF(2) void sl_put_vformat(sl_text *text, const char *format, va_list arguments);

double sl_read_double(const char *text);

#endif
