/* What one run did, under keys that are the same in another run or another build. */
#ifndef SL_ANALYSIS_DIFF_INVENTORY_H
#define SL_ANALYSIS_DIFF_INVENTORY_H

#include "analysis/bus/review.h"
#include "analysis/latency/latency.h"

typedef enum sl_trait_kind {
    SL_TRAIT_FUNCTION,
    SL_TRAIT_EXCEPTION,
    SL_TRAIT_MARKER,   /* with a name, or a line of text */
    SL_TRAIT_CHANNEL,  /* the writes to one that have no name */
    SL_TRAIT_VALUE,    /* one value among those */
    SL_TRAIT_VARIABLE, /* as one master reads it or writes it */
    SL_TRAIT_ADDRESS,  /* likewise, where it has no name */
    SL_TRAIT_REGION,   /* likewise; it stands in for the addresses past the limit */
    SL_TRAIT_CALL,     /* of one function from another */
    SL_TRAIT_BRANCH,
    SL_TRAIT_WAY,     /* that a branch went */
    SL_TRAIT_SAMPLED, /* an event */
    SL_TRAIT_SAMPLE,  /* its samples in one function */
    SL_TRAIT_COUNTER,
    SL_TRAIT_KINDS
} sl_trait_kind;

/* The `value` of a way. A jump through a table adds its target's offset to the last. */
enum { SL_WAY_ON, SL_WAY_TAKEN, SL_WAY_TO_OFFSET };

enum {
    SL_MAX_ADDRESSES = 1 << 15,
    SL_MAX_VALUES = 1 << 12,
    SL_MAX_TRAITS = 1 << 19, /* of any other kind */
    SL_MAX_STEPS = 1 << 18,
    SL_REGION_SIZE = 1 << 20
};

/* Something that a run does. A position is the number of instructions and other events before it,
 * so it needs no clock. */
typedef struct sl_trait {
    uint64_t key;
    uint64_t value; /* the rest of the key: an address, an offset, a way */
    sl_trait_kind kind;
    uint32_t id;
    const char *name;        /* NULL for a bare address */
    struct sl_trait *parent; /* a way's branch, a branch's or call's function, a value's channel, a
                                sample's event; of a function, the first to call it */
    struct sl_trait *twin;   /* in the other run, or NULL */
    struct sl_trait *target; /* a call's function; or the next one entered after a way's first */
    uint64_t count;
    uint64_t instructions; /* of a function */
    uint64_t size;  /* of its code, or 0; of a channel, the values that the other run lacks */
    uint64_t total; /* these two are of a counter */
    uint64_t ns;
    uint64_t first; /* positions */
    uint64_t last;
    uint64_t longest_pause;
    uint64_t shortest_pause;
    sl_when when; /* this and the rest are of the first time */
    sl_pc pc;
    uint16_t source;
    bool is_in_handler; /* some time */
    sl_access access;   /* these three are of a variable, address or region */
    const sl_master *master;
    const sl_blame *blame;
} sl_trait;

/* The variable that stands for a program's memory without a name. Its counts are the compiler's. */
extern const char sl_stack_name[];

/* One source's progress. */
typedef struct sl_walk {
    sl_trait *function; /* that ran last */
    sl_trait *jump;     /* an indirect one, whose target is due */
    sl_trait *new_way;  /* that awaits its `target` */
    sl_event piece;     /* the last that ran */
    unsigned handlers;  /* that are running */
    /* The entries and ways outside handlers, up to the first gap or task switch. A step that
     * repeats the one before is left out, so a core may spin for any time. */
    uint32_t *steps;
    size_t step_count;
    bool has_stopped;
} sl_walk;

typedef struct sl_inventory {
    sl_consumer consumer;
    sl_pass pass;
    sl_lexicon lexicon;
    sl_latency *latency;
    sl_bus_review *review;
    sl_walk *walks; /* by source */

    sl_trait **traits;
    size_t trait_count;
    size_t counts_by_kind[SL_TRAIT_KINDS];
    sl_index by_key;
    sl_index by_address;    /* of ways */
    sl_trait **by_function; /* by its id */
    size_t function_count;

    uint64_t position;
    uint64_t transfers;
    uint64_t gaps; /* in which trace was lost */
    bool has_flow;
    bool has_interrupts;
    sl_when began;
    sl_when ended;
} sl_inventory;

/* Reads the trace to its end. Free the inventory even where this fails. */
bool sl_inventory_take(sl_inventory *inventory, sl_trace *trace, const char *const *maps,
                       size_t map_count, sl_error *error);
void sl_inventory_free(sl_inventory *inventory);

/* Adds the trait if it is new, with a count of 0. NULL past the limit, or if the pass has failed.
 */
sl_trait *sl_trait_of(sl_inventory *inventory, sl_trait_kind kind, uint64_t key, uint64_t value);
bool sl_inventory_is_full(const sl_inventory *inventory, sl_trait_kind kind);

/* Counts one more, and says whether it is the first. */
bool sl_trait_count(sl_inventory *inventory, sl_trait *trait);

/* inventory_flow.c */
void sl_inventory_enter(sl_consumer *self, const sl_tracker *core, sl_frame *frame);
void sl_inventory_run(sl_consumer *self, const sl_tracker *core, const sl_event *piece);
void sl_inventory_leave(sl_consumer *self, const sl_tracker *core, const sl_stack *stack,
                        sl_exit exit);
void sl_inventory_switch(sl_consumer *self, const sl_tracker *core, const sl_stack *from);
void sl_inventory_break(sl_consumer *self, const sl_tracker *core, const sl_event *cause);

/* From the first time in the trace to the last, or 0. */
static inline uint64_t sl_inventory_duration(const sl_inventory *inventory)
{
    return sl_minus(sl_time_of(&inventory->ended), sl_time_of(&inventory->began));
}

static inline const sl_recording *sl_inventory_recording(const sl_inventory *inventory)
{
    return &inventory->pass.trace->captures[0].recording;
}

#endif
