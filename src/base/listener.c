#include "base/listener.h"

#include "base/format.h"

void sl_tell(const sl_listener *listener, bool is_warning, const char *code, const char *format,
             ...)
{
    char message[sizeof((sl_error *)0)->message];
    va_list arguments;
    va_start(arguments, format);
    sl_vformat(message, sizeof message, format, arguments);
    va_end(arguments);
    sl_make_printable(message);
    if (listener->hear)
        listener->hear(listener->user, &(sl_warning){code, message}, is_warning);
}

bool sl_wants_stop(const sl_listener *listener)
{
    return listener->wants_stop && listener->wants_stop(listener->user);
}
