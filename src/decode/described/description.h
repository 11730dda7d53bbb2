/* A description, compiled: each message is a short program that reads its bits into slots. */
#ifndef SL_DECODE_DESCRIBED_DESCRIPTION_H
#define SL_DECODE_DESCRIBED_DESCRIPTION_H

#include "base/xml.h"
#include "event/message.h"

enum { SL_MAX_PORTS = 64, SL_MAX_BASES = 16, SL_MAX_SETTINGS = 32, SL_MAX_PATTERN = 32 };

/* To realign, messages must be valid for a span of bytes, and from no other start within reach. */
enum { SL_REALIGN_SPAN = 128, SL_REALIGN_REACH = 64 };

/* The names with a meaning have the same slots in every message. */
enum {
    SL_SLOT_TIME,
    SL_SLOT_WRITE,
    SL_SLOT_ADDRESS,
    SL_SLOT_DATA,
    SL_SLOT_SIZE,
    SL_SLOT_MASTER,
    SL_SLOT_TAG,
    SL_SLOT_KIND,
    SL_SLOT_OUTCOME,
    SL_SLOT_CACHE,
    SL_SLOT_MORE,
    SL_SLOT_LATENCY,
    SL_SLOT_EXCLUSIVE,
    SL_SLOT_LOST,
    SL_SLOT_WORD, /* these three hold what has no name */
    SL_SLOT_SUM,
    SL_SLOT_OPERAND,
    SL_FIRST_NAMED_SLOT
};

typedef struct sl_span64 {
    uint64_t first;
    uint64_t last;
} sl_span64;

typedef struct sl_number_set {
    uint64_t small; /* a bit for each member below 64 */
    sl_span64 *spans;
    size_t count;
} sl_number_set;

typedef enum sl_op_code {
    SL_OP_READ,          /* `width` bits, lowest first */
    SL_OP_READ_BIG,      /* highest first */
    SL_OP_READ_VARIABLE, /* up to the end of a Nexus field */
    SL_OP_READ_COUNTED,  /* as many bits as slot `from` says */
    SL_OP_READ_BYTES,    /* as many as slot `from` says */
    SL_OP_READ_REST,
    SL_OP_SKIP,
    SL_OP_SWAP,
    SL_OP_CONSTANT,
    SL_OP_SETTING,
    SL_OP_TERM,     /* (from >> shift & mask) * factor + constant */
    SL_OP_ADD_TERM, /* the same, added to the slot */
    SL_OP_COUNT_ONES,
    SL_OP_KEEP, /* the slot becomes base `from` */
    SL_OP_XOR,  /* these six apply the slot to base `from` */
    SL_OP_ADD,
    SL_OP_SIGNED,
    SL_OP_ZIGZAG,
    SL_OP_LOW,
    SL_OP_WRAP,
    SL_OP_IF, /* goes on if the slot is in `set`, and otherwise skips `jump` ops */
    SL_OP_IF_NOT,
    SL_OP_IF_MORE,
    SL_OP_JUMP,
    SL_OP_REQUIRE,
    SL_OP_REQUIRE_EQUAL,
    SL_OP_REFUSE,
    SL_OP_PORT,
    SL_OP_LENGTH,
    SL_OP_CHOOSE, /* ends the header */
    SL_OP_BEGIN,  /* stands before a message, for a jump to land on */
    SL_OP_END
} sl_op_code;

typedef struct sl_op {
    uint8_t code;
    uint8_t slot;
    uint8_t from;
    uint8_t width; /* for a term, its shift; for a delta, 0 where it is that of the last read */
    uint32_t jump;
    uint64_t bit; /* of its slot */
    uint64_t mask;
    uint64_t constant;
    union {
        uint64_t factor;
        sl_number_set set;
    };
    const char *subject; /* with `line`, for explaining a failure */
    unsigned line;
} sl_op;

typedef enum sl_yield { SL_YIELD_EVENT, SL_YIELD_OVERFLOW, SL_YIELD_NOTHING } sl_yield;

typedef struct sl_message_type {
    sl_message_layout layout;
    sl_op *ops;
    size_t op_count;
    sl_number_set codes; /* empty for the one that takes all others */
    sl_yield yield;
    bool has_data_bytes;
    bool has_latency_in_ns;
} sl_message_type;

typedef struct sl_pattern {
    uint8_t bytes[SL_MAX_PATTERN];
    size_t size;
} sl_pattern;

typedef struct sl_message_framing {
    enum { SL_FIXED, SL_LENGTH, SL_PACKED, SL_NEXUS } kind;
    unsigned size; /* of a fixed record or a beat; otherwise the alignment */
    unsigned data_bits;
    bool has_high_mseo;
    bool begins_idle;
    bool realigns;
    bool sync_resets;
    sl_pattern sync;
    sl_pattern idle;
} sl_message_framing;

/* A field of a register. */
typedef struct sl_monitor_setting {
    const char *name; /* REGISTER.field */
    const char *register_name;
    const sl_enumeration *names;
    uint64_t preset; /* of the register */
    unsigned low;
    unsigned width;
    bool has_preset;
    bool is_needed; /* for more than a check */
} sl_monitor_setting;

typedef struct sl_port {
    const char *name;
    unsigned number;
} sl_port;

typedef struct sl_description {
    const char *path;
    const void *text; /* of its file */
    size_t text_size;
    const char *name;
    const char *modules;
    const char *chip; /* these three may be NULL */
    const char *version;
    const char *unverified;
    sl_event_type event;
    bool is_big_endian;
    bool has_own_clock;
    bool may_have_frames;
    bool has_tags;
    bool counts_time; /* with a short counter, whose turns a gap can hide */
    sl_message_framing framing;
    sl_message_type header;
    sl_message_type sync;
    sl_message_type *types;
    size_t type_count;
    const sl_message_type *by_small_code[256];
    const sl_message_type *fallback; /* or NULL */
    int port_slot;                   /* these two are -1 where there is none */
    int input_slot;
    unsigned slot_count;
    unsigned base_count;
    uint32_t shared_bases;
    uint32_t counter_bases; /* short counters with no sync form, which start from 0 */
    sl_port *ports;
    size_t port_count;
    sl_monitor_setting *settings;
    size_t setting_count;
} sl_description;

/* Fails with "PATH:LINE: cause". The path and the text must last as long as the description. */
const sl_description *sl_description_compile(const char *path, const void *text, size_t size,
                                             sl_arena *arena, sl_error *error);

static inline bool sl_set_has(const sl_number_set *set, uint64_t value)
{
    if (value < 64)
        return set->small >> value & 1;
    for (size_t i = 0; i < set->count; i++)
        if (value >= set->spans[i].first && value <= set->spans[i].last)
            return true;
    return false;
}

/* Or NULL. */
static inline const sl_message_type *sl_choose_type(const sl_description *d, uint64_t code)
{
    if (code < SL_COUNT(d->by_small_code))
        return d->by_small_code[code] ? d->by_small_code[code] : d->fallback;
    for (size_t i = 0; i < d->type_count; i++)
        if (sl_set_has(&d->types[i].codes, code))
            return &d->types[i];
    return d->fallback;
}

#endif
