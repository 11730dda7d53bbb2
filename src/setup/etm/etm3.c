/* The registers of ETMv3 (Arm IHI 0014) and PTM (IHI 0035). Few have a reset value, so all that
 * the unit has are written. Those manuals number comparators and counters from 1. */
#include "setup/etm/program.h"

enum {
    ETMTRIGGER = 0x008,
    ETMSR = 0x010,
    ETMTSSCR = 0x018,
    ETMTECR2 = 0x01C,
    ETMTEEVR = 0x020,
    ETMTECR1 = 0x024,
    ETMFFRR = 0x028,
    ETMFFLR = 0x02C,
    ETMVDEVR = 0x030,
    ETMVDCR1 = 0x034,
    ETMVDCR2 = 0x038,
    ETMVDCR3 = 0x03C,
    ETMACVR = 0x040,
    ETMACTR = 0x080,
    ETMDCVR = 0x0C0,
    ETMDCMR = 0x100,
    ETMCNTRLDVR = 0x140,
    ETMCNTENR = 0x150,
    ETMCNTRLDEVR = 0x160,
    ETMCNTVR = 0x170,
    ETMSQ12EVR = 0x180,
    ETMSQR = 0x19C,
    ETMEXTOUTEVR = 0x1A0,
    ETMCIDCVR = 0x1B0,
    ETMCIDCMR = 0x1BC,
    ETMSYNCFR = 0x1E0,
    ETMEXTINSELR = 0x1EC,
    ETMTSEVR = 0x1F8,
    ETMTRACEIDR = 0x200,
    ETMVMIDCVR = 0x240,
};

enum { ALWAYS = 0x6F, NEVER = 1 << 14 | ALWAYS, SYNC_BYTES = 1024 };

typedef struct encoder {
    sl_etm_program *program;
    const sl_etm_unit *unit;
    const sl_etm_request *request;
    const sl_etm_logic *logic;
} encoder;

static uint32_t resource_code(const encoder *e, sl_etm_resource resource)
{
    static const uint8_t bases[] = {[SL_ETM_ALWAYS] = ALWAYS,
                                    [SL_ETM_SINGLE] = 0x00,
                                    [SL_ETM_PAIR] = 0x10,
                                    [SL_ETM_COUNTER] = 0x40,
                                    [SL_ETM_STATE] = 0x50};
    if (resource.kind == SL_ETM_INPUT)
        return 0x60 + e->request->triggers[resource.index].input;
    return bases[resource.kind] + resource.index;
}

static uint32_t event_code(const encoder *e, sl_etm_event event)
{
    if (event.a.kind == SL_ETM_NEVER)
        return NEVER;
    if (event.function == SL_ETM_A)
        return resource_code(e, event.a);
    uint32_t function = event.function == SL_ETM_A_AND_B ? 2 : 5;
    return function << 14 | resource_code(e, event.b) << 7 | resource_code(e, event.a);
}

static uint32_t main_control(const encoder *e)
{
    const sl_etm_request *request = e->request;
    return (request->data_values ? 1U << 2 : 0) | (request->data_addresses ? 1U << 3 : 0) |
           (request->branch_broadcast ? 1U << 8 : 0) | (request->cycle_counts ? 1U << 12 : 0) |
           (request->traces_context ? 3U << 14 : 0) | (request->timestamps ? 1U << 28 : 0) |
           (request->return_stack ? 1U << 29 : 0) | (request->has_vmid ? 1U << 30 : 0);
}

/* ETMACTR bits 12 and 10 choose the Secure modes, 13 and 11 the Non-secure, and 14 adds Hyp. */
static uint32_t mode_bits(const encoder *e)
{
    static const uint32_t secure[] = {0x0400 /* none */, 0x1400 /* User */, 0x1000 /* others */, 0};
    unsigned levels = e->request->levels;
    if (!levels)
        return 0;
    uint32_t bits = secure[levels & 3];
    return bits | (e->unit->has_security ? bits << 1 : 0) | (levels & 4 ? 1U << 14 : 0);
}

/* The size of word serves Arm and Thumb code alike. A range of data has the size of a byte, with
 * which its ends mean just what they say. */
static uint32_t size_bits(const sl_etm_comparator *comparator)
{
    uint64_t size = 1;
    if (comparator->access == SL_ETM_EXECUTE)
        size = 4;
    else if (comparator->value.size)
        size = comparator->value.size;
    else if (comparator->role == SL_ETM_ALONE)
        size = comparator->range.last - comparator->range.first + 1;
    return (uint32_t)(size - 1) << 3;
}

static uint32_t access_type(const encoder *e, const sl_etm_comparator *comparator)
{
    static const uint8_t types[] = {
        [SL_ETM_EXECUTE] = 1, [SL_ETM_LOAD_OR_STORE] = 4, [SL_ETM_LOAD] = 5, [SL_ETM_STORE] = 6};
    /* Type 0, a fetch, is not one that every unit supports. */
    if (comparator->role == SL_ETM_UNUSED)
        return types[SL_ETM_EXECUTE];
    /* The two halves of a range must agree, except that only the lower compares a value. */
    return types[comparator->access] | size_bits(comparator) |
           (comparator->value.size && comparator->role != SL_ETM_UPPER ? 1U << 5 : 0) |
           (comparator->is_exact && e->unit->family == SL_ETM_V3 ? 1U << 7 : 0) |
           (e->request->has_context_id ? 1U << 8 : 0) | (comparator->is_filter ? mode_bits(e) : 0) |
           (e->request->has_vmid ? 1U << 15 : 0);
}

/* From ETMv3.3 a byte or a halfword is compared in whichever lane it travels. Before that it is
 * compared in the lowest, and the others must be ignored (IHI 0014Q, 2.8.2). */
static uint32_t in_lanes(const encoder *e, uint32_t value, unsigned size)
{
    uint32_t copies = !e->unit->has_value_lanes ? 1
                      : size == 1               ? 0x01010101
                      : size == 2               ? 0x10001
                                                : 1;
    return (value & (uint32_t)sl_low_mask(8 * size)) * copies;
}

static void put_comparators(const encoder *e)
{
    for (unsigned i = 0; i < 2 * e->unit->pairs; i++) {
        const sl_etm_comparator *comparator = &e->logic->comparators[i];
        /* The upper address is outside the range. 0xFFFFFFFF stands for the end of memory. */
        uint64_t address = comparator->role == SL_ETM_UPPER
                               ? SL_MIN(comparator->range.last + 1, UINT32_MAX)
                               : comparator->range.first;
        sl_etm_put(e->program, ETMACVR + 4 * i, (uint32_t)address, "ETMACVR%u", i + 1);
        sl_etm_put(e->program, ETMACTR + 4 * i, access_type(e, comparator), "ETMACTR%u", i + 1);
    }
    for (unsigned i = 0; i < e->unit->value_comparators; i++) {
        sl_etm_value value = e->logic->comparators[2 * (size_t)i].value;
        uint32_t ignored = value.size ? ~in_lanes(e, value.mask, value.size) : 0;
        sl_etm_put(e->program, ETMDCVR + 8 * i, in_lanes(e, value.bits & value.mask, value.size),
                   "ETMDCVR%u", i + 1);
        sl_etm_put(e->program, ETMDCMR + 8 * i, ignored, "ETMDCMR%u", i + 1);
    }
}

static void put_context(const encoder *e)
{
    for (unsigned i = 0; i < e->unit->context_comparators; i++)
        sl_etm_put(e->program, ETMCIDCVR + 4 * i, i ? 0 : e->request->context_id, "ETMCIDCVR%u",
                   i + 1);
    if (e->unit->context_comparators)
        sl_etm_put(e->program, ETMCIDCMR, e->request->ignores_asid ? 0xFF : 0, "ETMCIDCMR");
    if (e->unit->vmid_comparators)
        sl_etm_put(e->program, ETMVMIDCVR, e->request->vmid, "ETMVMIDCVR");
}

static void put_trace_enable(const encoder *e)
{
    const sl_etm_logic *logic = e->logic;
    bool has_points = logic->start_points || logic->stop_points;
    /* To trace everything is to exclude nothing. */
    uint32_t ranges = logic->include ? logic->include : 1U << 24 | logic->exclude;
    /* Bit 2 is the state of the start/stop logic. Bit 3 must be clear for a trigger to fire. */
    sl_etm_put(e->program, ETMSR, has_points && !logic->start_points ? 1U << 2 : 0, "ETMSR");
    if (e->unit->has_start_stop)
        sl_etm_put(e->program, ETMTSSCR, logic->stop_points << 16 | logic->start_points,
                   "ETMTSSCR");
    if (e->unit->family == SL_ETM_V3)
        sl_etm_put(e->program, ETMTECR2, 0, "ETMTECR2");
    sl_etm_put(e->program, ETMTEEVR, event_code(e, logic->enable), "ETMTEEVR");
    sl_etm_put(e->program, ETMTECR1, (has_points ? 1U << 25 : 0) | ranges, "ETMTECR1");
    if (e->unit->has_fifofull && e->unit->family == SL_ETM_V3)
        sl_etm_put(e->program, ETMFFRR, 0, "ETMFFRR");
    if (e->unit->has_fifofull)
        sl_etm_put(e->program, ETMFFLR, 0, "ETMFFLR");
}

static void put_view_data(const encoder *e)
{
    bool is_on = e->request->data_addresses || e->request->data_values;
    uint32_t include = e->logic->data_include ? e->logic->data_include : 1U << 16;
    sl_etm_put(e->program, ETMVDEVR, is_on ? ALWAYS : NEVER, "ETMVDEVR");
    sl_etm_put(e->program, ETMVDCR1, 0, "ETMVDCR1");
    sl_etm_put(e->program, ETMVDCR2, 0, "ETMVDCR2");
    sl_etm_put(e->program, ETMVDCR3, include | e->logic->data_exclude << 8, "ETMVDCR3");
}

static void put_counter(const encoder *e, unsigned i)
{
    const sl_etm_counter *counter = &e->logic->counters[i];
    /* One that repeats is reloaded by its own zero, and the cycle at zero is part of the period. */
    uint32_t value = counter->period - counter->repeats;
    uint32_t reload =
        counter->repeats ? resource_code(e, (sl_etm_resource){SL_ETM_COUNTER, i}) : NEVER;
    sl_etm_put(e->program, ETMCNTRLDVR + 4 * i, value, "ETMCNTRLDVR%u", i + 1);
    if (i == 0 && e->unit->has_reduced_counter)
        return;
    /* Bit 17 is the count enable source of the first ETMs, and is to be written as one. */
    sl_etm_put(e->program, ETMCNTENR + 4 * i, 1U << 17 | event_code(e, counter->counts),
               "ETMCNTENR%u", i + 1);
    sl_etm_put(e->program, ETMCNTRLDEVR + 4 * i, reload, "ETMCNTRLDEVR%u", i + 1);
    sl_etm_put(e->program, ETMCNTVR + 4 * i, value, "ETMCNTVR%u", i + 1);
}

static void put_sequencer(const encoder *e)
{
    static const unsigned names[] = {12, 21, 23, 31, 32, 13};
    const sl_etm_event events[SL_COUNT(names)] = {
        [0] = e->logic->forward[0], [2] = e->logic->forward[1], [5] = e->logic->skip};
    for (unsigned i = 0; i < SL_COUNT(names); i++)
        sl_etm_put(e->program, ETMSQ12EVR + 4 * i, event_code(e, events[i]), "ETMSQ%uEVR",
                   names[i]);
    sl_etm_put(e->program, ETMSQR, 0, "ETMSQR");
}

static void put_outputs(const encoder *e)
{
    const sl_etm_trigger *triggers = e->request->triggers;
    /* There is one trigger packet in a run. It shows the stop unless a mark is asked for. */
    sl_etm_action shown = sl_etm_takes_part(&triggers[SL_ETM_MARK]) ? SL_ETM_MARK : SL_ETM_STOP;
    if (triggers[SL_ETM_START].uses_trigger_output)
        shown = SL_ETM_START;
    sl_etm_put(e->program, ETMTRIGGER,
               event_code(e, sl_etm_or_input(e->logic->fired[shown], e->request, shown)),
               "ETMTRIGGER");
    for (unsigned i = 0; i < e->unit->outputs; i++) {
        sl_etm_event event = {0};
        for (unsigned action = 0; action < SL_ETM_ACTIONS; action++)
            if (triggers[action].has_output && triggers[action].output == i)
                event = e->logic->fired[action];
        sl_etm_put(e->program, ETMEXTOUTEVR + 4 * i, event_code(e, event), "ETMEXTOUTEVR%u", i + 1);
    }
}

void sl_etm3_encode(sl_etm_program *program, const sl_etm_unit *unit, const sl_etm_request *request,
                    const sl_etm_logic *logic)
{
    const encoder e = {program, unit, request, logic};
    program->etmcr = main_control(&e);
    put_trace_enable(&e);
    if (unit->has_data)
        put_view_data(&e);
    put_comparators(&e);
    put_context(&e);
    for (unsigned i = 0; i < unit->counters; i++)
        put_counter(&e, i);
    if (unit->states)
        put_sequencer(&e);
    put_outputs(&e);
    sl_etm_put(program, ETMSYNCFR,
               request->sync_period ? SL_MIN(request->sync_period, (unsigned)SYNC_BYTES)
                                    : SYNC_BYTES,
               "ETMSYNCFR");
    if (unit->has_input_selectors)
        sl_etm_put(program, ETMEXTINSELR, 0, "ETMEXTINSELR");
    if (unit->has_timestamps)
        sl_etm_put(program, ETMTSEVR, event_code(&e, logic->timestamp), "ETMTSEVR");
    sl_etm_put(program, ETMTRACEIDR, request->trace_id, "ETMTRACEIDR");
}
