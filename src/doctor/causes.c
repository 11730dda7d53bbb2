#include "doctor/diagnosis.h"

#define NO_TRACE "No trace"
#define NO_STM "No STM events"
#define LOST "Trace lost"
#define NONSENSE "Nonsense, or no decode"
#define TIME "Time out of order"

/* clang-format off */
const sl_diagnosis_finding sl_causes[SL_CAUSES] = {
    [SL_CAUSE_POWER_OFF] = {"power-off", NO_TRACE, "a power domain is off",
        .fix = "Have firmware turn the domain on before trace is configured, and keep it on. Under "
               "Linux, try pd_ignore_unused and cpuidle.off=1 on the kernel's command line."},
    [SL_CAUSE_UNREACHABLE] = {"unreachable", NO_TRACE, "a component does not answer",
        .fix = "Turn its power and its clock on, and check its address with 'sightline topology "
               "--target'."},
    [SL_CAUSE_SETTINGS_LOST] = {"settings-lost", NO_TRACE,
        "a core powered down, as when idle, and its trace unit lost its settings",
        .fix = "Keep the core out of idle states that cut its power (under Linux, cpuidle.off=1), "
               "or have firmware save and restore the trace unit. Then configure again."},
    [SL_CAUSE_SOURCE_OFF] = {"source-off", NO_TRACE, "the source is off",
        .fix = "Set its Enable Trace to true, as in --set 'ETM.Enable Trace=true'. If that was done, "
               "something else turned it off: end any perf session or debugger that uses it."},
    [SL_CAUSE_NOT_PERMITTED] = {"not-permitted", NO_TRACE, "the chip forbids trace",
        .fix = "Have secure firmware, or the board's fuses and jumpers, allow non-invasive debug "
               "(NIDEN)."},
    [SL_CAUSE_FUNNEL_PORT_OFF] = {"funnel-port-off", NO_TRACE, "a funnel's port is off",
        .fix = "Configure the source again, which opens its whole path. If the port closes again, "
               "another agent programs the funnel; if another port is open, the platform's link "
               "is wrong."},
    [SL_CAUSE_LINK_OFF] = {"link-off", NO_TRACE, "a link on the path does not pass the trace on",
        .fix = "Configure the source again, which opens its whole path, and check that no other "
               "agent programs the link."},
    [SL_CAUSE_SINK_OFF] = {"sink-off", NO_TRACE, "the sink is not set up",
        .fix = "Configure with DataStream's location, which starts the buffer and each FIFO before "
               "it, and check that no other agent stops it."},
    [SL_CAUSE_BAD_BUFFER_ADDRESS] = {"bad-buffer-address", NO_TRACE,
        "the buffer's address is not RAM that the ETR can write",
        .fix = "Set DataStream's Trace Buffer Address and Size to RAM that is fitted, not secure, "
               "and not behind an IOMMU; or use the location DTC."},
    [SL_CAUSE_CLOCK_OFF] = {"clock-off", NO_TRACE, "the trace bus's clock is off",
        .fix = "Have firmware turn on the trace clock (ATCLK). Under Linux, try clk_ignore_unused "
               "on the kernel's command line."},
    [SL_CAUSE_IDLE] = {"idle", NO_TRACE, "no traced core ran, and no traced bus had traffic",
        .fix = "Trace the cores and buses that the program uses; the block ETM means every core. If "
               "these were in use, check that the trace clock (ATCLK) is on."},
    [SL_CAUSE_FILTER] = {"filter-never-matches", NO_TRACE, "a filter never matches",
        .fix = "Record once without filters and triggers, to see what runs where. Check that --elf "
               "is the build that runs, with the bias that it is loaded at."},
    [SL_CAUSE_EMPTY] = {"empty", NO_TRACE, "nothing was traced, and the capture does not show why",
        .fix = "Run 'sightline doctor --target' on the hardware while it traces, or capture with "
               "'sightline record', which saves the registers."},
    [SL_CAUSE_STM_OFF] = {"stm-off", NO_STM, "the STM is off",
        .fix = "Set STM.Enable Trace to true, and check that no other agent turns it off."},
    [SL_CAUSE_STM_PORT_OFF] = {"stm-port-off", NO_STM, "the stimulus port is off",
        .fix = "Set STM.Ports to 0xffffffff, or write to a port that is enabled."},
    [SL_CAUSE_STIMULUS_ADDRESS] = {"stm-not-written", NO_STM,
        "no write reached a stimulus port: the program made none, or has the wrong address",
        .fix = "If it sends no markers, nothing. Otherwise have it write to the STM's stimulus "
               "ports, not to its registers, through a mapping as device memory."},
    [SL_CAUSE_STM_CROWDED_OUT] = {"stm-crowded-out", NO_STM,
        "other sources crowd out the STM's events",
        .fix = "Trace less from the others, or use a larger buffer. Against overflows, give the "
               "STM's funnel port priority 0, and use guaranteed writes."},
    [SL_CAUSE_STARVED] = {"starved", LOST, "a source is starved by arbitration",
        .fix = "Give the funnel's ports equal Port Priorities, or set the NXC's Arbitration Mode to "
               "Round Robin. If all then overflow, trace less."},
    [SL_CAUSE_BANDWIDTH] = {"bandwidth", LOST, "the sources send more than a link takes",
        .fix = "Trace less: fewer sources, narrower ranges, a terser mode, and no data trace, cycle "
               "counts or branch broadcast. Or raise the trace clock."},
    [SL_CAUSE_BUFFER_FULL] = {"buffer-full", LOST, "the buffer filled, and the newest trace is lost",
        .fix = "Use a larger buffer (DataStream's location DDR and Trace Buffer Size, or perf's -m); "
               "or trace less; or keep the newest with the mode Overwrite."},
    [SL_CAUSE_SYNC_OVERWRITTEN] = {"sync-overwritten", LOST,
        "the buffer wrapped over a source's last sync, so none of its trace decodes",
        .fix = "Lower DataStream's Sync Period, or use a larger buffer, or trace less from the "
               "other sources."},
    [SL_CAUSE_BUFFER_OVERWRITTEN] = {"buffer-overwritten", LOST,
        "the buffer wrapped, and the oldest trace is overwritten",
        .fix = "If the end is what matters, nothing. Otherwise use a larger buffer, with "
               "DataStream's location DDR; or stop on a trigger; or use the mode OneBuffer."},
    [SL_CAUSE_DESCRIPTION] = {"wrong-description", NONSENSE,
        "the description is for another chip, version or mode",
        .fix = "Give the description of this chip's messages with --description."},
    [SL_CAUSE_SETTINGS_DIFFER] = {"settings-differ", NONSENSE,
        "the trace unit's settings differ from those that the decoder is given",
        .fix = "Put the registers that the trace unit ran with in the source's .ini file, or give "
               "them with --reg and --id. Do not reprogram a unit while it traces."},
    [SL_CAUSE_DAMAGED] = {"damaged", NONSENSE, "the trace is damaged or cut",
        .fix = "Copy the file again, in binary mode. Flush the sink before reading it; with a trace "
               "port, check the probe's timing."},
    [SL_CAUSE_SEAM] = {"stale-content", NONSENSE, "the buffer also holds older content",
        .fix = "Read a buffer only up to its write pointer, and from there on if it has wrapped. "
               "For a raw dump, give --wrap-at."},
    [SL_CAUSE_WRONG_IMAGE] = {"wrong-image", NONSENSE, "a code image is not the code that ran",
        .fix = "Give the build that ran with --elf, at the address where it was loaded. For Linux, "
               "use the live kernel's text, which 'sightline record' saves."},
    [SL_CAUSE_MISSING_IMAGE] = {"missing-image", NONSENSE, "there is no image of code that ran",
        .fix = "Give the files that cover these addresses with --elf, --image or --symfs."},
    [SL_CAUSE_TIMESTAMPS_OFF] = {"timestamps-off", TIME, "a source has no timestamps",
        .fix = "Turn the source's timestamps on: ETM.Timestamps, STM.Timestamp, or its bit of the "
               "NXC's Timestamp Enable Mask. With perf, use cs_etm/timestamp/."},
    [SL_CAUSE_CLOCK_STOPPED] = {"clock-stopped", TIME, "the timestamp clock is stopped",
        .fix = "Start the timestamp generator (bit 0 of its CNTCR), and have firmware keep its "
               "clock on."},
    [SL_CAUSE_CLOCK_UNSTABLE] = {"clock-unstable", TIME, "the timestamp clock is unstable",
        .fix = "Feed the generator from a fixed clock, and let nothing reset or write its count "
               "while tracing."},
};
/* clang-format on */
