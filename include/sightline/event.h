/* The events that every protocol decodes to. Enumerations may gain values at their end, so skip
 * an event whose type you do not know. sl_event keeps its size for good, and a member of its union
 * may grow within that. */
#ifndef SIGHTLINE_EVENT_H
#define SIGHTLINE_EVENT_H

#include <sightline/base.h>

typedef enum sl_event_type {
    SL_EVENT_RANGE,
    SL_EVENT_INSTRUCTION,
    SL_EVENT_UNKNOWN_PATH,
    SL_EVENT_EXCEPTION,
    SL_EVENT_EXCEPTION_RETURN, /* no fields */
    SL_EVENT_CONTEXT,
    SL_EVENT_TIMESTAMP,
    SL_EVENT_TIME_MARKER, /* no fields: the moment that the next timestamp gives */
    SL_EVENT_CYCLES,
    SL_EVENT_GAP,
    SL_EVENT_SIGNAL,
    SL_EVENT_TRANSACTION,
    SL_EVENT_INSTRUMENTATION,
    SL_EVENT_PACKET,
    SL_EVENT_TRIGGER, /* no fields */
    SL_EVENT_DATA,
    SL_EVENT_SAMPLE,
    SL_EVENT_STM,
    SL_EVENT_ITM,
    SL_EVENT_DWT,
    SL_EVENT_TEXT,
    SL_EVENT_DDR, /* these four have `bus` */
    SL_EVENT_PCIE,
    SL_EVENT_NOC,
    SL_EVENT_MESSAGE, /* of any other described format */
    SL_EVENT_COUNTER
} sl_event_type;

/* Which of an event's `clock` and `clock_max` hold. */
typedef enum sl_timing {
    SL_TIME_UNKNOWN,
    SL_TIME_MEASURED,   /* at `clock` */
    SL_TIME_BOUNDED,    /* from `clock` to `clock_max` */
    SL_TIME_NOT_BEFORE, /* after the last stamp, `clock` */
    SL_TIME_NOT_AFTER   /* before the first stamp, `clock_max` */
} sl_timing;

typedef enum sl_isa { SL_ISA_A64, SL_ISA_A32, SL_ISA_T32 } sl_isa;

/* What the last instruction of a range is. */
typedef enum sl_branch {
    SL_BRANCH_NONE,
    SL_BRANCH_JUMP,
    SL_BRANCH_CALL,
    SL_BRANCH_INDIRECT_JUMP,
    SL_BRANCH_INDIRECT_CALL,
    SL_BRANCH_RETURN,
    SL_BRANCH_EXCEPTION_RETURN
} sl_branch;

typedef enum sl_gap_cause {
    SL_GAP_OVERFLOW,
    SL_GAP_TRACE_OFF,
    SL_GAP_IMAGE_MISSING,
    SL_GAP_IMAGE_MISMATCH,
    SL_GAP_NO_SYNC,
    SL_GAP_BAD_PACKET,
    SL_GAP_TRUNCATED,
    SL_GAP_MISALIGNED,
    SL_GAP_SEAM,
    SL_GAP_UNSUPPORTED,
    SL_GAP_THROTTLED /* sampling was paused */
} sl_gap_cause;

/* What was traced inside a gap, and not followed. */
typedef enum sl_gap_unit {
    SL_LOST_BRANCHES,
    SL_LOST_INSTRUCTIONS, /* ETMv3 traces each one */
    SL_LOST_MESSAGES      /* of a bus monitor */
} sl_gap_unit;

typedef enum sl_security { SL_SECURE, SL_NON_SECURE, SL_ROOT, SL_REALM } sl_security;

typedef enum sl_transaction_state {
    SL_TRANSACTION_START,
    SL_TRANSACTION_COMMIT,
    SL_TRANSACTION_FAIL
} sl_transaction_state;

typedef enum sl_access { SL_ACCESS_UNKNOWN, SL_ACCESS_READ, SL_ACCESS_WRITE } sl_access;

/* Instructions that ran in sequence, whether or not their conditions passed. */
typedef struct sl_range {
    uint64_t start;
    uint64_t end; /* exclusive */
    uint64_t count;
    uint8_t isa;    /* sl_isa */
    uint8_t branch; /* sl_branch */
    bool taken;
} sl_range;

typedef struct sl_instruction {
    uint64_t address;
    uint32_t opcode; /* a 32-bit T32 instruction has its first halfword on top */
    uint8_t size;
    uint8_t isa; /* sl_isa */
} sl_instruction;

/* Instructions ran, and the trace does not say which: an ETMv4 or ETE Q element. */
typedef struct sl_unknown_path {
    uint64_t from;
    uint64_t to;
    uint64_t count;
    bool has_from;
    bool has_to;
    bool has_count;
} sl_unknown_path;

typedef struct sl_exception {
    uint64_t return_address;
    uint16_t number; /* as the packet carries it */
    bool has_return_address;
    char name[24];
} sl_exception;

/* Sent when any field changes, and again after trace was lost. */
typedef struct sl_context {
    uint32_t context_id;
    uint32_t vmid;
    uint8_t el;
    uint8_t security; /* sl_security */
    bool aarch64;
    bool has_context_id;
    bool has_vmid;
    bool has_el;
} sl_context;

typedef struct sl_timestamp {
    uint64_t ticks;
    uint32_t cycles; /* since the last cycle count; not part of any total */
    bool has_cycles;
} sl_timestamp;

/* Cycles since the last such event. */
typedef struct sl_cycles {
    uint64_t count;
    bool has_count;
} sl_cycles;

/* A stretch that was lost or could not be followed. Join nothing across it. */
typedef struct sl_gap {
    uint64_t from;   /* the next instruction to run when the gap began */
    uint64_t to;     /* where execution is known again */
    uint64_t offset; /* where it began, in the source's own bytes */
    uint64_t lost;   /* how many are known to be, or 0 */
    uint8_t unit;    /* sl_gap_unit, of `lost` */
    uint8_t cause;   /* sl_gap_cause */
    bool has_from;
    bool has_to;
} sl_gap;

/* One of the trace unit's programmable events fired. */
typedef struct sl_signal {
    uint8_t number;
} sl_signal;

typedef struct sl_transaction {
    uint8_t state; /* sl_transaction_state */
} sl_transaction;

/* The operand of a TRCIT instruction. */
typedef struct sl_instrumentation {
    uint64_t value;
    uint8_t el;
} sl_instrumentation;

/* A load or store in ETMv3 data trace. It comes after the range that holds its instruction. */
typedef struct sl_data {
    uint64_t pc; /* of its instruction */
    uint32_t address;
    uint32_t value;
    uint8_t access; /* sl_access */
    uint8_t size;   /* in bytes, or 0 where the instruction is not known */
    uint8_t tag;    /* 1 to 3 where the value comes out of order, in a later event with this tag */
    bool has_pc;
    bool has_address;
    bool has_value;
    bool is_late_value; /* this is that later event, and not another transfer */
    bool failed;        /* an exclusive store that did not happen */
    bool suppressed;    /* stands for transfers that were dropped to avoid an overflow */
} sl_data;

/* A sample of a performance counter. */
typedef struct sl_sample {
    uint64_t address;
    uint64_t period;   /* or 0 */
    const char *event; /* lasts until sl_close() */
    uint32_t chain;    /* for sl_next_caller(); 0 where no caller was recorded */
    int32_t pid;       /* these three are -1 where they were not recorded */
    int32_t tid;
    int16_t cpu;
    bool has_address;
} sl_sample;

/* What a performance counter counted in the period that starts at the event's time. */
typedef struct sl_counter {
    uint64_t count;
    uint64_t period;   /* in nanoseconds */
    const char *event; /* lasts until sl_close() */
    bool has_count;    /* false where the event never had a counter in this period */
    bool is_estimate;  /* it had one for a part, and the count is scaled up */
} sl_counter;

/* One write to an STM stimulus port. */
typedef struct sl_stm {
    uint64_t data;
    uint64_t ticks;
    uint16_t master;
    uint16_t channel;
    uint8_t bits; /* of `data`; 0 for a bare flag */
    bool marked;
    bool has_ticks;
} sl_stm;

/* One write to an ITM stimulus port, or one DWT packet. */
typedef struct sl_itm {
    uint32_t data;
    uint16_t port; /* for DWT, the discriminator */
    uint8_t size;  /* in bytes */
    bool has_local_ticks;
    uint64_t local_ticks; /* the sum of the local timestamps, up to its own */
} sl_itm;

/* A line written to a channel or port that the markers file declares as text. It stands in place
 * of those writes, and has the time of the last. */
typedef struct sl_text_line {
    const char *text; /* printable UTF-8; lasts until the next sl_read() */
    uint16_t master;
    uint16_t channel; /* or port */
    bool has_master;  /* it is from an STM */
    bool is_partial;  /* it was cut short by a gap, the end of the trace, or a limit */
} sl_text_line;

typedef enum sl_bus_kind {
    SL_BUS_ACCESS,     /* a whole transfer, or one that needs no answer */
    SL_BUS_REQUEST,    /* a response with the same master and tag is due */
    SL_BUS_RESPONSE,   /* has its request's address and direction, where that was seen */
    SL_BUS_STATISTICS, /* fields: period, bytes, packets, mean_latency, max_latency, queue_depth */
    SL_BUS_OTHER       /* no transfer: a link's state, its own packets, a further payload */
} sl_bus_kind;

typedef enum sl_bus_outcome { SL_BUS_OK, SL_BUS_ERROR, SL_BUS_RETRY } sl_bus_outcome;

/* A write-back comes long after the stores that it holds. */
typedef enum sl_bus_cache { SL_BUS_UNCACHED, SL_BUS_LINE_FILL, SL_BUS_WRITE_BACK } sl_bus_cache;

/* All the named fields of a message, or of a listing's line. It lasts until the next sl_read(); to
 * keep it until sl_close(), copy its sl_message_size() bytes to memory from malloc(). */
typedef struct sl_message sl_message;

/* A message of a bus monitor. Each port or probe is a source of its own. */
typedef struct sl_bus_event {
    uint64_t address; /* physical */
    uint64_t data;    /* its first eight bytes, the lowest address in the lowest byte */
    uint32_t latency; /* in ticks of the source's clock, unless `latency_in_ns` */
    uint16_t size;    /* in bytes, or 0 where it is not known */
    uint16_t master;  /* for PCIe, the requester ID */
    uint16_t tag;
    uint8_t access;  /* sl_access */
    uint8_t kind;    /* sl_bus_kind */
    uint8_t outcome; /* sl_bus_outcome */
    uint8_t cache;   /* sl_bus_cache */
    bool has_address : 1;
    bool has_data : 1;
    bool has_latency : 1;
    bool latency_in_ns : 1;
    bool has_master : 1;
    bool is_exclusive : 1;
    bool has_tag : 1;
    bool has_more : 1; /* further responses to the same request follow */
    const sl_message *message;
} sl_bus_event;

typedef enum sl_field_form {
    SL_FORM_DECIMAL,
    SL_FORM_HEX,
    SL_FORM_ID,      /* a number that people read in hexadecimal */
    SL_FORM_ADDRESS, /* likewise, in groups of four digits */
    SL_FORM_BOOL,
    SL_FORM_TICKS, /* a duration, on the source's clock */
    SL_FORM_NS,    /* a duration, in nanoseconds */
    SL_FORM_BYTES, /* `number` has the first eight */
    SL_FORM_TEXT   /* `text` is all that there is to show */
} sl_field_form;

/* Its pointers last as long as the message. Fixed, since the caller holds it. */
typedef struct sl_message_field {
    const char *name;  /* as in JSON Lines: "byte_enables" */
    const char *label; /* as in text: "Byte Enables" */
    const char *text;  /* the name of its value, or NULL */
    uint64_t number;
    const uint8_t *bytes; /* NULL unless the form is SL_FORM_BYTES */
    size_t size;          /* of `bytes`; or how many bytes a hexadecimal number is shown with */
    sl_field_form form;
    uint64_t reserved[2];
} sl_message_field;

typedef struct sl_packet {
    uint64_t offset; /* in the source's own bytes, frames removed */
    union {
        uint64_t value;            /* its address or timestamp, with the omitted bits filled in */
        const sl_message *message; /* of a described format */
    };
    uint8_t bytes[22];
    uint8_t size;
    uint8_t kind; /* see sl_packet_name() */
} sl_packet;

typedef struct sl_event {
    uint8_t type;    /* sl_event_type: names the member of the union */
    uint8_t timing;  /* sl_timing */
    uint16_t source; /* for sl_source_at() */
    uint32_t view;   /* which code the event's addresses refer to, for sl_locate() */
    uint64_t clock;  /* in ticks of the source's clock */
    uint64_t clock_max;
    union {
        uint64_t reserved[5];
        sl_range range;
        sl_instruction instruction;
        sl_unknown_path unknown_path;
        sl_exception exception;
        sl_context context;
        sl_timestamp timestamp;
        sl_cycles cycles;
        sl_gap gap;
        sl_signal signal;
        sl_transaction transaction;
        sl_instrumentation instrumentation;
        sl_packet packet;
        sl_data data;
        sl_sample sample;
        sl_counter counter;
        sl_stm stm;
        sl_itm itm;
        sl_itm dwt;
        sl_text_line text;
        sl_bus_event bus;
    };
} sl_event;

/* The names that JSON Lines uses, such as "range" and "overflow". */
SL_API const char *sl_event_type_name(sl_event_type type);
SL_API const char *sl_gap_cause_name(sl_gap_cause cause);

static inline bool sl_is_bus_event(const sl_event *event)
{
    return event->type >= SL_EVENT_DDR && event->type <= SL_EVENT_MESSAGE;
}

/* Gives a message's known fields in turn, and then false. Start with `*place` at 0. */
SL_API bool sl_message_next(const sl_message *message, size_t *place, sl_message_field *field);
SL_API bool sl_message_find(const sl_message *message, const char *name, sl_message_field *field);
SL_API size_t sl_message_size(const sl_message *message);

/* The name of an event's master, such as "Core1" or "DMA", or NULL. It lasts as its message. */
SL_API const char *sl_bus_master_name(const sl_bus_event *bus);

#endif
