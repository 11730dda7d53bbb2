#include "etm/unit.h"

#include "fabric/atb.h"
#include "fabric/cti.h"
#include "fabric/timestamp.h"

#include <err.h>

enum { OUTPUT_SIGNALS = (1 << SIGNAL_TIMESTAMP) - 1 };
/* Packets wait for this many bytes, a flush, or the end of what is traced. The trace bus then rests
 * most of the time. */
enum { BURST_SIZE = 96 };

static void overflow(etm *self)
{
    self->stream = (etm_stream){.is_overflowed = true,
                                .owes_overflow = true,
                                .next_pc = self->stream.next_pc,
                                .counted_cycles = self->stream.counted_cycles};
    atb_call_when_drained(self->device);
}

/* Only an instruction can be stalled. */
static void send(etm *self, bool may_stall)
{
    size_t size = self->out.size;
    if (!size)
        return;
    if (may_stall && self->options.stalls && size <= ATB_FIFO_SIZE) {
        self->is_busy = true;
        atb_wait_for_room(self->device, size);
        self->is_busy = false;
        size = self->out.size; /* a flush may have sent them meanwhile */
    }
    self->out.size = 0;
    self->stream.since_sync += size;
    if (self->is_on && !atb_send(self->device, self->options.trace_id, self->out.data, size))
        overflow(self);
}

static void synchronize(etm *self)
{
    unit_put_atoms(self);
    self->protocol->synchronize(self);
    self->stream.is_synchronized = self->stream.wants_stamp = true;
    self->stream.return_depth = 0;
    self->stream.since_sync = 0;
}

/* A stamp comes only where the packets before it account for all that ran before its time. */
static void stamp(etm *self)
{
    if (self->options.stamps) {
        unit_put_atoms(self);
        self->protocol->stamp(self, timestamp_at(self->device->board, self->stream.accounted_time));
    }
    self->stream.wants_stamp = false;
    self->stream.is_stamped = true;
}

static void settle_accounts(etm *self)
{
    unit_put_atoms(self);
    if (self->stream.is_tracing && !self->stream.is_stamped)
        stamp(self);
}

static void turn_on(etm *self, const etm_step *step)
{
    etm_stream *stream = &self->stream;
    if (unit_is_sync_due(self))
        synchronize(self);
    self->protocol->locate(self, step->pc, stream->owes_overflow ? ETM3_OVERFLOW : ETM3_TRACE_ON);
    stream->is_tracing = true;
    stream->owes_overflow = false;
    stream->return_depth = 0;
    stream->accounted_time = step->began;
    stamp(self);
}

static void turn_off(etm *self)
{
    settle_accounts(self);
    self->stream.is_tracing = self->stream.is_mid_block = false;
}

static void apply_context(etm *self)
{
    self->context = self->next_context;
    if (!self->is_on)
        return;
    logic_run_until(&self->logic, self->cycles);
    logic_set_context(&self->logic, self->context);
}

static bool changes_context(const etm *self)
{
    return self->context.id != self->next_context.id || self->context.el != self->next_context.el;
}

static void account(etm *self, uint64_t next_pc)
{
    etm_stream *stream = &self->stream;
    stream->accounted_time = self->device->board->now;
    stream->is_stamped = false;
    if (SL_UNLIKELY(unit_is_sync_due(self))) {
        apply_context(self);
        synchronize(self);
        self->protocol->locate(self, next_pc, ETM3_PERIODIC);
    }
    if (SL_UNLIKELY(stream->wants_stamp))
        stamp(self);
}

unsigned unit_take_signals(etm *self)
{
    unsigned signals = self->logic.raised & OUTPUT_SIGNALS;
    self->logic.raised &= ~(unsigned)OUTPUT_SIGNALS;
    if (self->has_triggered)
        signals &= ~(1U << SIGNAL_TRIGGER);
    self->has_triggered |= sl_bit(signals, SIGNAL_TRIGGER);
    return signals;
}

/* The packets go first, since a signal can stop the sink. */
static void deliver(etm *self)
{
    unsigned signals = unit_take_signals(self);
    if (signals && !self->stream.is_overflowed) {
        if (!self->stream.is_synchronized)
            synchronize(self);
        settle_accounts(self);
        if (signals & self->options.traced_marks)
            self->protocol->mark(self, signals & self->options.traced_marks);
        send(self, false);
    }
    if (signals & 1 && self->options.triggers_by_atb)
        atb_send(self->device, ATB_TRIGGER_ID, &self->options.trace_id, 1);
    for (unsigned i = 0; i < SIGNAL_TRIGGER; i++)
        if (sl_bit(signals, i))
            cti_pulse(self->device, SL_CTI_ETM_EXTOUT, i);
    if (sl_bit(signals, SIGNAL_TRIGGER))
        cti_pulse(self->device, SL_CTI_ETM_TRIGGER, 0);
}

/* An output can come back as an input. One that feeds itself goes on at the next instruction. */
static void exchange_signals(etm *self)
{
    enum { MOST_ECHOES = 8 };
    self->is_busy = true;
    for (unsigned i = 0; i < MOST_ECHOES && self->is_on; i++) {
        uint64_t inputs = self->inputs;
        self->inputs = 0;
        if (inputs) {
            logic_run_until(&self->logic, self->cycles);
            logic_pulse(&self->logic, inputs);
        }
        if (!(self->logic.raised & OUTPUT_SIGNALS))
            break;
        deliver(self);
    }
    self->is_busy = false;
}

void unit_take_inputs(etm *self, uint64_t resources)
{
    self->inputs |= self->is_on ? resources : 0;
    if (!self->is_busy && self->inputs)
        exchange_signals(self);
}

static void judge(etm *self, const etm_step *step)
{
    if (logic_sees_nothing_new(&self->logic, step) && !self->logic.has_changing_enable)
        logic_run_until(&self->logic, self->cycles);
    else
        self->verdict = logic_judge(&self->logic, step, self->cycles);
    if (!self->stream.is_synchronized && !self->stream.is_overflowed)
        synchronize(self);
    self->stream.wants_stamp |= sl_bit(self->logic.raised, SIGNAL_TIMESTAMP);
    self->logic.raised &= OUTPUT_SIGNALS;
}

static void change_view(etm *self, const etm_step *step)
{
    if (self->stream.is_tracing && !self->stream.is_mid_block) {
        turn_off(self);
        send(self, true);
    } else if (!self->stream.is_tracing && !self->stream.is_overflowed) {
        if (!self->stream.is_synchronized)
            synchronize(self);
        turn_on(self, step);
    }
}

/* Signals wait for the end of the block, so that the trace shows the instruction that raised them.
 */
static void conclude(etm *self)
{
    if (changes_context(self))
        apply_context(self);
    if (self->out.size >= BURST_SIZE || !self->stream.is_tracing)
        send(self, true);
    if (self->inputs || (self->logic.raised && !self->stream.is_mid_block))
        exchange_signals(self);
}

void etm_retire(etm *self, const etm_step *step)
{
    if (!self->is_on)
        return;
    etm_stream *stream = &self->stream;
    self->latest_cycles = self->device->board->now - step->began;
    self->cycles += self->latest_cycles;
    if (SL_UNLIKELY(!logic_is_quiet(&self->logic, step, self->cycles)))
        judge(self, step);
    if (SL_UNLIKELY(self->verdict.is_viewed != stream->is_tracing))
        change_view(self, step);
    stream->next_pc = step->next;
    if (stream->is_tracing) {
        stream->last_pc = step->pc;
        stream->is_mid_block = !self->protocol->trace(self, step);
        if (!stream->is_mid_block)
            account(self, step->next);
    }
    if (self->out.size >= BURST_SIZE || self->logic.raised || self->inputs || changes_context(self))
        conclude(self);
}

uint64_t etm_room_to_coast(const etm *self, uint64_t pc, uint64_t most)
{
    const logic *rules = &self->logic;
    uint64_t into_window = pc - rules->window_first;
    if (!self->is_on)
        return most;
    if (self->verdict.is_viewed != self->stream.is_tracing || into_window >= rules->window_size ||
        rules->quiet_until <= self->cycles)
        return 0;
    most = SL_MIN(most, rules->quiet_until - self->cycles);
    return SL_MIN(most, (rules->window_size - into_window) / 4);
}

void etm_coast(etm *self, unsigned count, uint64_t last_pc)
{
    self->cycles += count;
    if (!self->stream.is_tracing)
        return;
    self->stream.last_pc = last_pc;
    self->stream.is_mid_block = true; /* until the instruction after them, which is under way */
    if (self->protocol->coast)
        self->protocol->coast(self, count);
}

void etm_set_context(etm *self, etm_context context)
{
    self->next_context = context;
    if (!self->is_on)
        apply_context(self);
}

void etm_reset_core(etm *self)
{
    apply_context(self);
}

void etm_take_exception(etm *self, const etm_exception *exception)
{
    if (!self->is_on)
        return;
    etm_stream *stream = &self->stream;
    const logic *rules = &self->logic;
    if (!stream->is_mid_block &&
        !logic_holds(&rules->instructions.enable, logic_levels(rules) | self->verdict.matches))
        turn_off(self);
    if (stream->is_tracing) {
        unit_put_atoms(self);
        self->protocol->exception(self, exception);
        stream->is_mid_block = false;
        stream->accounted_time = self->device->board->now;
        stamp(self);
    }
    stream->next_pc = exception->vector;
    if (!etm_has_vector(exception->cause))
        turn_off(self);
    conclude(self);
}

void etm_halt(etm *self)
{
    if (self->stream.is_mid_block)
        etm_take_exception(self, &(etm_exception){ETM_HALT, self->stream.next_pc, 0});
}

void etm_sleep(etm *self, bool is_deep)
{
    if (self->is_on) {
        unit_flush(self->device);
        self->stream.wants_stamp = true;
        exchange_signals(self);
    }
    if (is_deep && self->loses_power_when_idle && self->device->is_powered) {
        atb_wait_for_room(self->device, ATB_FIFO_SIZE);
        device_reset(self->device);
    }
}

void unit_flush(device *owner)
{
    etm *self = owner->state;
    if (!self->is_on)
        return;
    settle_accounts(self);
    send(self, false);
}

void unit_drained(device *owner)
{
    etm *self = owner->state;
    etm_stream *stream = &self->stream;
    if (!self->is_on || !stream->is_overflowed)
        return;
    if (atb_waiting(owner)) {
        atb_call_when_drained(owner);
        return;
    }
    stream->is_overflowed = false;
    if (self->protocol->overflow) {
        self->protocol->overflow(self);
    } else if (board_has_ended(owner->board)) {
        synchronize(self);
        self->protocol->locate(self, stream->next_pc, ETM3_OVERFLOW);
    }
    send(self, false);
}

void unit_start(etm *self)
{
    const sl_component *component = self->device->component;
    if (component->core == SL_NO_CORE)
        warnx("the platform gives %s no core, so it traces nothing", component->name);
    self->is_on = true;
    self->inputs = 0;
    self->stream = (etm_stream){.counted_cycles = self->cycles};
    logic_start(&self->logic, self->cycles);
    apply_context(self);
}

void unit_stop(etm *self)
{
    unit_flush(self->device);
    logic_run_until(&self->logic, self->cycles);
    self->is_on = self->stream.is_tracing = false;
    self->is_draining = true;
}
