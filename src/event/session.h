#ifndef SL_EVENT_SESSION_H
#define SL_EVENT_SESSION_H

#include <stdint.h>

/* A stretch of a Linux system's trace, with the thread that it belongs to unless it says otherwise.
 */
typedef struct sl_aux_session {
    uint64_t earliest; /* the moments that it lies between */
    uint64_t latest;
    int32_t pid; /* of the thread that was running at its end, or -1 */
    int32_t tid;
} sl_aux_session;

#endif
