/* What one trace unit is asked to do, in terms that hold for every architecture. Zeroed, it asks
 * for every instruction and nothing else. */
#ifndef SL_SETUP_ETM_REQUEST_H
#define SL_SETUP_ETM_REQUEST_H

#include "base/bits.h"

enum { SL_ETM_LIST_SIZE = 16, SL_ETM_USUAL_THRESHOLD = 256 };

/* Both ends are included, so that a range can reach the top of memory. */
typedef struct sl_etm_range {
    uint64_t first;
    uint64_t last;
} sl_etm_range;

typedef struct sl_etm_ranges {
    sl_etm_range items[SL_ETM_LIST_SIZE];
    unsigned count;
} sl_etm_ranges;

typedef enum sl_etm_access {
    SL_ETM_EXECUTE,
    SL_ETM_LOAD,
    SL_ETM_STORE,
    SL_ETM_LOAD_OR_STORE
} sl_etm_access;

typedef struct sl_etm_value {
    unsigned size; /* in bytes; 0 where the value does not matter */
    uint32_t bits;
    uint32_t mask; /* the bits that must agree */
} sl_etm_value;

/* The `count`th access to a range. An instruction's range is its first byte. */
typedef struct sl_etm_condition {
    sl_etm_access access;
    sl_etm_range range;
    sl_etm_value value;
    unsigned count; /* 0 where there is no condition */
} sl_etm_condition;

typedef enum sl_etm_action { SL_ETM_START, SL_ETM_STOP, SL_ETM_MARK, SL_ETM_ACTIONS } sl_etm_action;

/* A unit's part in a trigger: it may watch for it, hear of it from a CTI, both, or neither. */
typedef struct sl_etm_trigger {
    sl_etm_condition after; /* must come first */
    sl_etm_condition on;
    bool has_input;
    bool has_output;
    bool uses_trigger_output; /* ETMv3 and PTM: the trigger packet's own signal, instead */
    unsigned input;           /* the numbers of an external input and output */
    unsigned output;
} sl_etm_trigger;

typedef struct sl_etm_request {
    unsigned trace_id;
    sl_etm_ranges include;
    sl_etm_ranges exclude;
    sl_etm_ranges start_points; /* only `first` counts in these two */
    sl_etm_ranges stop_points;
    unsigned levels; /* bit n for ELn; 0 for all */
    bool has_context_id;
    bool ignores_asid; /* the context ID's low byte */
    uint32_t context_id;
    bool has_vmid;
    uint32_t vmid;

    bool traces_context;
    bool timestamps;
    unsigned timestamp_period; /* in cycles; 0 takes no counter */
    unsigned sync_period;      /* in bytes, a power of two; 0 for the longest */
    bool cycle_counts;
    unsigned cycle_threshold; /* 0 for the usual one */
    bool return_stack;
    bool branch_broadcast;

    bool data_addresses;
    bool data_values;
    sl_etm_access data_access; /* SL_ETM_EXECUTE stands for any */
    sl_etm_ranges data_include;
    sl_etm_ranges data_exclude;
    sl_etm_value data_value;

    sl_etm_trigger triggers[SL_ETM_ACTIONS];
    bool runs_past_stop; /* the sink keeps trace after the trigger, so it is left to stop it */
    bool stops_by_atb;   /* no CTI leads to the sink, so the trigger travels with the trace */
} sl_etm_request;

static inline bool sl_etm_takes_part(const sl_etm_trigger *trigger)
{
    return trigger->on.count || trigger->has_input;
}

#endif
