/* How sightline talks to the virtual board, a child process:
 *
 *     sightline-board --platform P --socket FD [--NAME=VALUE...] [-- PROGRAM]
 *
 * FD is one end of a stream socket pair. The board first sends a reply to no request, whose `value`
 * is SL_WIRE_VERSION, or which fails with the reason that it cannot start. Then each request gets
 * one reply, and the reply's `size` bytes after it. The board exits when the socket closes. Both
 * ends are on one host, so numbers are in its byte order.
 *
 * The cores run only during SL_WIRE_RUN. Flushes and the like make progress without them. */
#ifndef SL_TARGET_BOARD_WIRE_H
#define SL_TARGET_BOARD_WIRE_H

#include <stdint.h>

enum { SL_WIRE_VERSION = 1, SL_WIRE_MAX_SIZE = 1 << 20 };

/* After this long on the host, a run may have locked up, and the user is told how it stands. */
enum { SL_BOARD_QUIET_MS = 2000 };

typedef enum sl_wire_kind {
    SL_WIRE_READ,        /* the register at `address` on `bus`, into the reply's `value` */
    SL_WIRE_WRITE,       /* `value`, to that register */
    SL_WIRE_READ_FIFO,   /* that register `value` times, as the reply's bytes */
    SL_WIRE_READ_MEMORY, /* `value` bytes of RAM at `address`, as the reply's bytes */
    SL_WIRE_POWER,       /* whether the component at `address` on `bus` has power: 1 or 0 */
    /* Runs the cores until the simulated clock has gone on by `value` nanoseconds, or the run ends.
     * The reply's `value` is the nanoseconds that the cores have run in all, and `end` says whether
     * they can go on. After an end, its bytes are a clause such as "core 1 took a data abort at
     * 0x40001000". */
    SL_WIRE_RUN,
    SL_WIRE_MAP,     /* the cores' address space: an sl_wire_region for each part, as the bytes */
    SL_WIRE_PROGRESS /* a clause on how far the run has come, and where the cores are */
} sl_wire_kind;

typedef enum sl_wire_end {
    SL_WIRE_RUNNING,
    SL_WIRE_EXITED, /* by PSCI SYSTEM_OFF; `exit_status` is 0 unless the program reported failure */
    SL_WIRE_FAULTED,
    SL_WIRE_LIMIT, /* of instructions */
    SL_WIRE_STUCK  /* every core is off, stalled, or waits for what cannot come */
} sl_wire_end;

typedef struct sl_wire_request {
    uint32_t kind;
    uint32_t bus; /* an sl_bus */
    uint64_t address;
    uint64_t value;
} sl_wire_request;

typedef struct sl_wire_reply {
    uint32_t failed; /* then its bytes say why, without a terminator or a line end */
    uint32_t size;   /* at most SL_WIRE_MAX_SIZE */
    uint64_t value;
    uint32_t end;
    uint32_t exit_status;
} sl_wire_reply;

typedef struct sl_wire_region {
    uint64_t address;
    uint64_t size;
    uint32_t is_ram; /* otherwise a device */
    char name[28];   /* terminated */
} sl_wire_region;

/* Behind JTAG the board has one more access port, by which a debugger tells it from a chip: there,
 * the IDR of a port that does not exist reads as 0. The cores wait until START is written, so that
 * trace can be set up first, and then run by themselves. END reads as an sl_wire_end, and STATUS as
 * the exit status. */
enum {
    SL_BOARD_AP = 255,
    SL_BOARD_AP_START = 0x00,
    SL_BOARD_AP_END = 0x04,
    SL_BOARD_AP_STATUS = 0x08,
    SL_BOARD_AP_IDR = 0xFC,
    SL_BOARD_AP_ID = 0x000051B0
};

#endif
