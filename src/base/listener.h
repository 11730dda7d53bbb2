/* Talking to an sl_listener, either of whose callbacks may be NULL. */
#ifndef SL_BASE_LISTENER_H
#define SL_BASE_LISTENER_H

#include "base/error.h"

SL_PRINTF(4)
void sl_tell(const sl_listener *listener, bool is_warning, const char *code, const char *format,
             ...);

#define sl_tell_warning(listener, ...) sl_tell(listener, true, __VA_ARGS__)
#define sl_tell_note(listener, ...) sl_tell(listener, false, __VA_ARGS__)

bool sl_wants_stop(const sl_listener *listener);

#endif
