/* The registers of ETMv4 (Arm IHI 0064). Few have a reset value, so all that the unit has are
 * written. An event names resource selectors, which are handed out here. */
#include "setup/etm/program.h"

enum {
    TRCPROCSELR = 0x008,
    TRCCONFIGR = 0x010,
    TRCAUXCTLR = 0x018,
    TRCEVENTCTL0R = 0x020,
    TRCEVENTCTL1R = 0x024,
    TRCSTALLCTLR = 0x02C,
    TRCTSCTLR = 0x030,
    TRCSYNCPR = 0x034,
    TRCCCCTLR = 0x038,
    TRCBBCTLR = 0x03C,
    TRCTRACEIDR = 0x040,
    TRCQCTLR = 0x044,
    TRCVICTLR = 0x080,
    TRCVIIECTLR = 0x084,
    TRCVISSCTLR = 0x088,
    TRCVIPCSSCTLR = 0x08C,
    TRCVDCTLR = 0x0A0,
    TRCSEQEVR = 0x100,
    TRCSEQRSTEVR = 0x118,
    TRCSEQSTR = 0x11C,
    TRCEXTINSELR = 0x120,
    TRCCNTRLDVR = 0x140,
    TRCCNTCTLR = 0x150,
    TRCCNTVR = 0x160,
    TRCRSCTLR = 0x200,
    TRCSSCCR = 0x280,
    TRCSSCSR = 0x2A0,
    TRCACVR = 0x400,
    TRCACATR = 0x480,
    TRCCIDCVR = 0x600,
    TRCVMIDCVR = 0x640,
    TRCCIDCCTLR = 0x680,
    TRCVMIDCCTLR = 0x688,
};

enum { FIXED_SELECTORS = 2, INV = 1 << 20, PAIRINV = 1 << 21, SYNC_LOG2_BYTES = 12 };

typedef struct encoder {
    sl_etm_program *program;
    const sl_etm_unit *unit;
    const sl_etm_request *request;
    const sl_etm_logic *logic;
    uint32_t selectors[32]; /* a pair for each event that there can be */
    unsigned taken;
    unsigned spare; /* the free half of a pair, or 0 */
} encoder;

/* Inputs go through selectors of their own, which the triggers take in order. */
static unsigned input_selector(const sl_etm_request *request, unsigned action)
{
    unsigned selector = 0;
    for (unsigned i = 0; i < action; i++)
        selector += request->triggers[i].has_input;
    return selector;
}

/* TRCRSCTLR: a group, and a bit for each of its resources. */
static uint32_t selection(const encoder *e, sl_etm_resource resource)
{
    switch (resource.kind) {
    case SL_ETM_INPUT:
        return 1U << input_selector(e->request, resource.index);
    case SL_ETM_COUNTER:
        return 2U << 16 | 1U << resource.index;
    case SL_ETM_STATE:
        return 2U << 16 | 0x10U << resource.index;
    case SL_ETM_SINGLE:
        return 4U << 16 | 1U << resource.index;
    default:
        return 5U << 16 | 1U << resource.index;
    }
}

static uint32_t take_pair(encoder *e, uint32_t lower, uint32_t upper)
{
    unsigned index = e->taken;
    e->taken += 2;
    e->selectors[index] = lower;
    e->selectors[index + 1] = upper;
    return index;
}

static uint32_t take_single(encoder *e, uint32_t value)
{
    for (unsigned i = FIXED_SELECTORS; i < e->taken; i++)
        if (e->selectors[i] == value)
            return i;
    unsigned index = e->spare;
    if (!index) {
        index = take_pair(e, 0, 0);
        e->spare = index + 1;
    } else {
        e->spare = 0;
    }
    e->selectors[index] = value;
    return index;
}

static uint32_t event_code(encoder *e, sl_etm_event event)
{
    if (event.a.kind == SL_ETM_NEVER || event.a.kind == SL_ETM_ALWAYS)
        return event.a.kind == SL_ETM_ALWAYS;
    uint32_t a = selection(e, event.a);
    if (event.function == SL_ETM_A)
        return take_single(e, a);
    uint32_t b = selection(e, event.b);
    /* One selector is the OR of resources of its group. A pair is an AND, which inverted on all
     * three sides is an OR. */
    if (event.function == SL_ETM_A_AND_B)
        return 1U << 7 | take_pair(e, a, b) / 2;
    if (a >> 16 == b >> 16)
        return take_single(e, a | b);
    return 1U << 7 | take_pair(e, a | INV | PAIRINV, b | INV) / 2;
}

/* A debug bus is 32 bits wide. */
static void put_wide(const encoder *e, uint32_t offset, uint64_t value, const char *name,
                     unsigned n)
{
    sl_etm_put(e->program, offset + 8 * n, (uint32_t)value, "%s%u", name, n);
    sl_etm_put(e->program, offset + 8 * n + 4, (uint32_t)(value >> 32), "%s%u[63:32]", name, n);
}

static void put_options(encoder *e)
{
    const sl_etm_unit *unit = e->unit;
    const sl_etm_request *request = e->request;
    unsigned threshold = request->cycle_threshold
                             ? request->cycle_threshold
                             : SL_MAX(SL_ETM_USUAL_THRESHOLD, unit->least_threshold);
    if (unit->has_core_select)
        sl_etm_put(e->program, TRCPROCSELR, 0, "TRCPROCSELR");
    /* Bit 0 is reserved, as one. */
    sl_etm_put(e->program, TRCCONFIGR,
               1U | (request->branch_broadcast ? 1U << 3 : 0) |
                   (request->cycle_counts ? 1U << 4 : 0) | (request->traces_context ? 1U << 6 : 0) |
                   (request->has_vmid ? 1U << 7 : 0) | (request->timestamps ? 1U << 11 : 0) |
                   (request->return_stack ? 1U << 12 : 0),
               "TRCCONFIGR");
    sl_etm_put(e->program, TRCAUXCTLR, 0, "TRCAUXCTLR");
    if (unit->has_stall)
        sl_etm_put(e->program, TRCSTALLCTLR, 0, "TRCSTALLCTLR");
    if (unit->has_timestamps)
        sl_etm_put(e->program, TRCTSCTLR, event_code(e, e->logic->timestamp), "TRCTSCTLR");
    if (!unit->has_fixed_sync)
        sl_etm_put(e->program, TRCSYNCPR,
                   request->sync_period ? (uint32_t)__builtin_ctz(request->sync_period)
                                        : SYNC_LOG2_BYTES,
                   "TRCSYNCPR");
    if (unit->has_cycle_counts)
        sl_etm_put(e->program, TRCCCCTLR, threshold, "TRCCCCTLR");
    /* Zero excludes no range from the broadcast. */
    if (unit->has_branch_broadcast && unit->pairs)
        sl_etm_put(e->program, TRCBBCTLR, 0, "TRCBBCTLR");
    sl_etm_put(e->program, TRCTRACEIDR, request->trace_id, "TRCTRACEIDR");
    if (unit->has_q_filter)
        sl_etm_put(e->program, TRCQCTLR, 0, "TRCQCTLR");
}

static void put_view_inst(encoder *e)
{
    const sl_etm_logic *logic = e->logic;
    unsigned levels = e->request->levels;
    uint32_t barred = levels ? e->unit->exlevels & ~(levels << 4 | levels) : 0;
    /* SSSTATUS: with no start point, the start/stop logic has to begin as started. */
    sl_etm_put(e->program, TRCVICTLR,
               barred << 16 | (logic->start_points ? 0 : 1U << 9) | event_code(e, logic->enable),
               "TRCVICTLR");
    if (e->unit->pairs) {
        sl_etm_put(e->program, TRCVIIECTLR, logic->exclude << 16 | logic->include, "TRCVIIECTLR");
        sl_etm_put(e->program, TRCVISSCTLR, logic->stop_points << 16 | logic->start_points,
                   "TRCVISSCTLR");
    }
    if (e->unit->has_core_comparators)
        sl_etm_put(e->program, TRCVIPCSSCTLR, 0, "TRCVIPCSSCTLR");
    if (e->unit->has_view_data)
        sl_etm_put(e->program, TRCVDCTLR, 0, "TRCVDCTLR");
}

/* Event n drives external output n, and may also put an element in the trace. */
typedef struct event_table {
    uint32_t codes;
    uint32_t taken;
    uint32_t traced;
} event_table;

static void set_event(encoder *e, event_table *table, unsigned n, sl_etm_event event,
                      bool is_traced)
{
    if (n >= e->unit->outputs) {
        sl_etm_refuse(e->program, SL_ETM_ABOUT_TRIGGERS,
                      "has %u events, too few to signal these triggers", e->unit->outputs);
        return;
    }
    table->codes |= event_code(e, event) << 8 * n;
    table->taken |= 1U << n;
    table->traced |= (uint32_t)is_traced << n;
}

static void add_event(encoder *e, event_table *table, sl_etm_event event)
{
    set_event(e, table, (unsigned)__builtin_ctz(~table->taken), event, true);
}

static void put_events(encoder *e)
{
    const sl_etm_trigger *triggers = e->request->triggers;
    event_table table = {0};
    /* A core that listens for marks hears its own too, and traces it then. */
    for (unsigned i = 0; i < SL_ETM_ACTIONS; i++)
        if (triggers[i].has_output)
            set_event(e, &table, triggers[i].output, e->logic->fired[i],
                      i == SL_ETM_STOP || (i == SL_ETM_MARK && !triggers[i].has_input));
    /* The stop comes first, since only event 0 can send a trigger along the trace bus. */
    for (unsigned i = SL_ETM_STOP; i < SL_ETM_ACTIONS; i++)
        if (triggers[i].on.count && !triggers[i].has_output)
            add_event(e, &table, e->logic->fired[i]);
    /* Word of a mark has its own event: on the one that signals the mark, it would echo for ever.
     */
    if (triggers[SL_ETM_MARK].has_input)
        add_event(e, &table, sl_etm_when((sl_etm_resource){SL_ETM_INPUT, SL_ETM_MARK}));
    if (e->unit->outputs)
        sl_etm_put(e->program, TRCEVENTCTL0R, table.codes, "TRCEVENTCTL0R");
    sl_etm_put(e->program, TRCEVENTCTL1R, (e->request->stops_by_atb ? 1U << 11 : 0) | table.traced,
               "TRCEVENTCTL1R");
}

static void put_inputs(const encoder *e)
{
    uint32_t value = 0;
    for (unsigned i = 0; i < SL_ETM_ACTIONS; i++)
        if (e->request->triggers[i].has_input)
            value |= e->request->triggers[i].input << 8 * input_selector(e->request, i);
    if (input_selector(e->request, SL_ETM_ACTIONS) > e->unit->input_selectors)
        sl_etm_refuse(e->program, SL_ETM_ABOUT_TRIGGERS,
                      "has %u input selectors, too few to hear these triggers",
                      e->unit->input_selectors);
    if (e->unit->input_selectors)
        sl_etm_put(e->program, TRCEXTINSELR, value, "TRCEXTINSELR");
}

static void put_sequencer(encoder *e)
{
    for (unsigned i = 0; i + 1 < e->unit->states; i++)
        sl_etm_put(e->program, TRCSEQEVR + 4 * i, event_code(e, e->logic->forward[i]),
                   "TRCSEQEVR%u", i);
    sl_etm_put(e->program, TRCSEQRSTEVR, 0, "TRCSEQRSTEVR");
    sl_etm_put(e->program, TRCSEQSTR, 0, "TRCSEQSTR");
}

static void put_counter(encoder *e, unsigned i)
{
    const sl_etm_counter *counter = &e->logic->counters[i];
    /* With RLDSELF, a counter fires on the event that finds it already at zero. */
    uint32_t value = counter->period - counter->repeats;
    sl_etm_put(e->program, TRCCNTRLDVR + 4 * i, value, "TRCCNTRLDVR%u", i);
    if (i == 0 && e->unit->has_reduced_counter)
        return;
    sl_etm_put(e->program, TRCCNTCTLR + 4 * i,
               (counter->repeats ? 1U << 16 : 0) | event_code(e, counter->counts), "TRCCNTCTLR%u",
               i);
    sl_etm_put(e->program, TRCCNTVR + 4 * i, value, "TRCCNTVR%u", i);
}

static void put_comparators(const encoder *e)
{
    uint32_t context =
        (e->request->has_context_id ? 1U << 2 : 0) | (e->request->has_vmid ? 1U << 3 : 0);
    for (unsigned i = 0; i < 2 * e->unit->pairs; i++) {
        const sl_etm_comparator *comparator = &e->logic->comparators[i];
        /* Unlike ETMv3's, the upper address is inside the range. */
        put_wide(e, TRCACVR,
                 comparator->role == SL_ETM_UPPER ? comparator->range.last
                                                  : comparator->range.first,
                 "TRCACVR", i);
        put_wide(e, TRCACATR, comparator->role == SL_ETM_UNUSED ? 0 : context, "TRCACATR", i);
    }
    for (unsigned i = 0; i < e->unit->single_shots; i++) {
        sl_etm_put(e->program, TRCSSCCR + 4 * i, 0, "TRCSSCCR%u", i);
        sl_etm_put(e->program, TRCSSCSR + 4 * i, 0, "TRCSSCSR%u", i);
    }
}

/* A control register serves four comparators, with a bit for each byte to ignore. */
static void put_context(const encoder *e)
{
    for (unsigned i = 0; i < e->unit->context_comparators; i++)
        put_wide(e, TRCCIDCVR, i ? 0 : e->request->context_id, "TRCCIDCVR", i);
    for (unsigned i = 0; 4 * i < e->unit->context_comparators; i++)
        sl_etm_put(e->program, TRCCIDCCTLR + 4 * i, !i && e->request->ignores_asid, "TRCCIDCCTLR%u",
                   i);
    for (unsigned i = 0; i < e->unit->vmid_comparators; i++)
        put_wide(e, TRCVMIDCVR, i ? 0 : e->request->vmid, "TRCVMIDCVR", i);
    for (unsigned i = 0; e->unit->vmid_bytes > 1 && 4 * i < e->unit->vmid_comparators; i++)
        sl_etm_put(e->program, TRCVMIDCCTLR + 4 * i, 0, "TRCVMIDCCTLR%u", i);
}

static void put_selectors(const encoder *e)
{
    if (e->taken > SL_MAX(e->unit->selectors, FIXED_SELECTORS))
        sl_etm_refuse(e->program, SL_ETM_ABOUT_TRIGGERS,
                      "has %u resource selectors, and this takes %u", e->unit->selectors, e->taken);
    for (unsigned i = FIXED_SELECTORS; i < e->unit->selectors; i++)
        sl_etm_put(e->program, TRCRSCTLR + 4 * i, e->selectors[i], "TRCRSCTLR%u", i);
}

void sl_etm4_encode(sl_etm_program *program, const sl_etm_unit *unit, const sl_etm_request *request,
                    const sl_etm_logic *logic)
{
    encoder e = {program, unit, request, logic, .taken = FIXED_SELECTORS};
    put_options(&e);
    put_view_inst(&e);
    put_events(&e);
    put_inputs(&e);
    if (unit->states)
        put_sequencer(&e);
    for (unsigned i = 0; i < unit->counters; i++)
        put_counter(&e, i);
    put_selectors(&e);
    put_comparators(&e);
    put_context(&e);
}
