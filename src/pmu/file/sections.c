/* The sections that describe the machine, the events and the clock. */
#include "event/time.h"
#include "pmu/file/writer.h"

#include <time.h>
#include <unistd.h>

static void put_string(sl_text *text, const char *string)
{
    sl_put_u32(text, (uint32_t)(strlen(string) / 8 + 1) * 8);
    sl_put_padded(text, string);
}

static void describe_events(sl_perf_writer *writer)
{
    sl_text *text = sl_perf_section(writer, SL_SECTION_EVENT_DESC);
    sl_put_u32(text, (uint32_t)writer->event_count);
    sl_put_u32(text, writer->attr_size);
    for (size_t i = 0; i < writer->event_count; i++) {
        const sl_written_event *event = &writer->events[i];
        sl_put_bytes(text, (const char *)&event->attr, writer->attr_size);
        sl_put_u32(text, (uint32_t)event->id_count);
        put_string(text, event->name);
        sl_put_bytes(text, (const char *)event->ids, event->id_count * sizeof(uint64_t));
    }
}

static void describe_command_line(sl_perf_writer *writer, const sl_pmu_options *options)
{
    sl_text *text = sl_perf_section(writer, SL_SECTION_CMDLINE);
    sl_put_u32(text, (uint32_t)options->command_line_count);
    for (size_t i = 0; i < options->command_line_count; i++)
        put_string(text, options->command_line[i]);
}

static void describe_machine(sl_perf_writer *writer)
{
    const sl_pmu_kernel *kernel = writer->kernel;
    put_string(sl_perf_section(writer, SL_SECTION_HOSTNAME), kernel->names.nodename);
    put_string(sl_perf_section(writer, SL_SECTION_OSRELEASE), kernel->names.release);
    put_string(sl_perf_section(writer, SL_SECTION_ARCH), kernel->names.machine);
    sl_text *text = sl_perf_section(writer, SL_SECTION_NRCPUS);
    uint32_t available = CPU_SETSIZE;
    while (available > 1 && !sl_has_cpu(&kernel->online, (int)available - 1))
        available--;
    sl_put_u32(text, available);
    sl_put_u32(text, (uint32_t)CPU_COUNT(&kernel->online));
    text = sl_perf_section(writer, SL_SECTION_PMU_MAPPINGS);
    sl_put_u32(text, (uint32_t)kernel->unit_count);
    for (size_t i = 0; i < kernel->unit_count; i++) {
        sl_put_u32(text, kernel->units[i].type);
        put_string(text, kernel->units[i].name);
    }
}

void sl_perf_describe_run(sl_perf_writer *writer)
{
    describe_machine(writer);
    describe_events(writer);
    if (writer->kernel->options.command_line_count)
        describe_command_line(writer, &writer->kernel->options);
}

static uint64_t in_ns(struct timespec time)
{
    return (uint64_t)time.tv_sec * SL_NS_PER_SECOND + (uint64_t)time.tv_nsec;
}

void sl_perf_describe_clock(sl_perf_writer *writer, uint64_t time_ns)
{
    struct timespec day;
    struct timespec resolution;
    clock_gettime(CLOCK_REALTIME, &day);
    uint64_t since = sl_pmu_now() - time_ns;
    clock_getres(SL_PMU_TIME_BASE, &resolution);
    sl_put_u64(sl_perf_section(writer, SL_SECTION_CLOCKID), in_ns(resolution));
    sl_text *text = sl_perf_section(writer, SL_SECTION_CLOCK_DATA);
    sl_put_u32(text, 1); /* the version */
    sl_put_u32(text, SL_PMU_TIME_BASE);
    sl_put_u64(text, in_ns(day) - since);
    sl_put_u64(text, time_ns);
}

static void put_terminated(sl_text *text, const char *string)
{
    sl_put_bytes(text, string, strlen(string) + 1);
}

static void put_file(sl_perf_writer *writer, sl_text *text, const char *folder, const char *name)
{
    sl_text file = {0};
    const char *path = sl_pmu_format(writer->kernel, "%s/%s", folder, name);
    if (!sl_pmu_read_file(path, &file))
        sl_pmu_warn(writer->kernel, "tracepoint",
                    "cannot read %s, so perf will not read the samples of tracepoints", path);
    sl_put_u64(text, file.size);
    sl_put_bytes(text, sl_text_string(&file), file.size);
    sl_text_free(&file);
}

/* perf reads no file with a tracepoint unless it holds the tracepoint's format, laid out as
 * trace-cmd's files begin. */
void sl_perf_describe_tracepoints(sl_perf_writer *writer, const sl_pmu_events *events)
{
    const sl_pmu_event *end = events->items + events->count;
    uint32_t count = 0;
    for (const sl_pmu_event *event = events->items; event < end; event++)
        count += event->folder != NULL;
    if (!count)
        return;
    const char *refusal;
    const char *folder = sl_pmu_tracepoint_folder(writer->kernel, &refusal);
    sl_text *text = sl_perf_section(writer, SL_SECTION_TRACING_DATA);
    put_terminated(text, "\x17\x08\x44tracing0.5");
    sl_put_char(text, BYTE_ORDER == BIG_ENDIAN);
    sl_put_char(text, strstr(writer->kernel->names.machine, "64") ? 8 : sizeof(long));
    sl_put_u32(text, (uint32_t)sysconf(_SC_PAGESIZE));
    for (size_t i = 0; i < 2; i++) {
        const char *name = i ? "header_event" : "header_page";
        put_terminated(text, name);
        put_file(writer, text, folder, name);
    }
    sl_put_u32(text, 0); /* ftrace's own events */
    sl_put_u32(text, count);
    for (const sl_pmu_event *event = events->items; event < end; event++) {
        if (!event->folder)
            continue;
        put_terminated(text, event->system);
        sl_put_u32(text, 1);
        put_file(writer, text, event->folder, "format");
    }
    sl_put_u32(text, 0); /* the kernel's symbols */
    sl_put_u32(text, 0); /* its printk formats */
}
