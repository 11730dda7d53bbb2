/* The counts of `pmu stat`. */
#include "event/time.h"
#include "output/destination.h"
#include "output/json.h"
#include "output/table.h"
#include "pmu/count.h"

#include <limits.h>
#include <stdio.h>
#include <sys/stat.h>

typedef const sl_count *(*count_source)(const sl_counting *, size_t);

static double seconds(uint64_t ns)
{
    return (double)ns / (double)SL_NS_PER_SECOND;
}

static void put_value(sl_text *text, const sl_count *count)
{
    if (count->reason) {
        sl_put(text, "not counted");
        return;
    }
    sl_put(text, count->is_estimate ? "~" : "");
    if (count->scale == 1)
        sl_put_thousands(text, count->value);
    else
        sl_put_format(text, "%.2f", (double)count->value * count->scale);
    if (count->unit)
        sl_put_format(text, " %s", count->unit);
}

static void put_remarks(sl_text *text, const sl_count *count)
{
    if (count->reason) {
        sl_put(text, count->reason);
        return;
    }
    if (count->is_estimate)
        sl_put_format(text, "an estimate, from %.1f%% of the time",
                      SL_MIN(99.9, 100.0 * (double)count->running_ns / (double)count->enabled_ns));
    if (count->is_user_only)
        sl_list_name(text, "user code only");
    if (count->note)
        sl_list_name(text, count->note);
}

static void add_cell(sl_table *table, void (*put)(sl_text *, const sl_count *),
                     const sl_count *count)
{
    sl_text cell = {0};
    put(&cell, count);
    sl_table_add(table, sl_text_string(&cell));
    sl_text_free(&cell);
}

/* Of fixed widths, since the intervals to come are not known. */
static void put_interval_text(sl_text *text, const sl_counting *counting, uint64_t end_ns)
{
    const sl_count *count;
    for (size_t i = 0; (count = sl_interval_count_at(counting, i)); i++) {
        sl_text value = {0};
        sl_text remarks = {0};
        put_value(&value, count);
        if (!count->reason)
            put_remarks(&remarks, count);
        sl_put_format(text, "%10.3f s %20s  ", seconds(end_ns - counting->session.start_ns),
                      sl_text_string(&value));
        sl_put_printable(text, count->name);
        sl_put(text, remarks.size ? "  " : "");
        sl_put_printable(text, sl_text_string(&remarks));
        sl_put_char(text, '\n');
        sl_text_free(&value);
        sl_text_free(&remarks);
    }
}

static void put_total_text(sl_text *text, const sl_counting *counting)
{
    sl_table table = {.alignment = "rll"};
    const sl_count *count;
    for (size_t i = 0; (count = sl_total_count_at(counting, i)); i++) {
        add_cell(&table, put_value, count);
        sl_table_add(&table, count->name);
        add_cell(&table, put_remarks, count);
    }
    sl_put(text, counting->session.kernel.options.interval_ns ? "\n" : "");
    sl_table_finish(&table, text);
    sl_put_format(text, "\n%.6f s elapsed\n",
                  seconds(counting->read_ns - counting->session.start_ns));
}

static void put_count_json(sl_text *text, const sl_count *count)
{
    sl_json_open_object(text);
    sl_json_string_member(text, "name", count->name);
    if (count->reason) {
        sl_json_string_member(text, "value", NULL);
        sl_json_string_member(text, "reason", count->reason);
    } else {
        sl_json_number_member(text, "value", count->value);
        if (count->unit)
            sl_json_string_member(text, "unit", count->unit);
        if (count->scale != 1)
            sl_put_format(text, ",\"scale\":%.17g", count->scale);
        sl_json_bool_member(text, "estimate", count->is_estimate);
        sl_json_bool_member(text, "user_only", count->is_user_only);
        sl_json_number_member(text, "raw", count->raw);
        sl_json_number_member(text, "enabled_ns", count->enabled_ns);
        sl_json_number_member(text, "running_ns", count->running_ns);
        if (count->note)
            sl_json_string_member(text, "note", count->note);
    }
    sl_put_char(text, '}');
}

static void put_counts_json(sl_text *text, const sl_counting *counting, count_source count_at,
                            uint64_t start_ns, uint64_t end_ns)
{
    sl_json_number_member(text, "start_ns", start_ns);
    sl_json_number_member(text, "end_ns", end_ns);
    sl_json_open_member(text, "events", '[');
    for (size_t i = 0; count_at(counting, i); i++)
        put_count_json(text, count_at(counting, i));
    sl_put_char(text, ']');
}

static void put_total_json(sl_text *text, const sl_counting *counting)
{
    const sl_pmu_session *session = &counting->session;
    sl_put(text, session->kernel.options.interval_ns ? "\n]" : "{");
    put_counts_json(text, counting, sl_total_count_at, session->start_ns, counting->read_ns);
    sl_json_string_member(text, "clock", "monotonic_raw");
    sl_json_number_member(text, "status", (uint64_t)sl_counting_status_of(counting));
    sl_put(text, "}\n");
}

static bool write_intervals(sl_counting *counting, bool is_json, sl_outfile *out, sl_text *text,
                            sl_error *error)
{
    uint64_t start_ns;
    uint64_t end_ns;
    for (bool is_first = true; sl_counting_next(counting, &start_ns, &end_ns); is_first = false) {
        if (counting->writer.out && !sl_count_file_add(counting, start_ns, end_ns, error))
            return false;
        if (!counting->session.kernel.options.interval_ns)
            continue;
        if (is_json) {
            sl_put(text, is_first ? "{\"intervals\":[\n{" : ",\n{");
            put_counts_json(text, counting, sl_interval_count_at, start_ns, end_ns);
            sl_put_char(text, '}');
        } else {
            put_interval_text(text, counting, end_ns);
        }
        if (!sl_destination_write(out, text, error))
            return false;
    }
    return true;
}

static bool open_output(sl_counting *counting, sl_outfile *out, sl_destination to, sl_error *error)
{
    return sl_destination_open(out, (const sl_files *[]){&counting->session.inputs, NULL}, to,
                               error);
}

static bool write_table(sl_counting *counting, bool is_json, sl_destination to, sl_error *error)
{
    sl_outfile out;
    if (!open_output(counting, &out, to, error))
        return false;
    sl_text text = {0};
    bool done = write_intervals(counting, is_json, &out, &text, error);
    if (done) {
        (is_json ? put_total_json : put_total_text)(&text, counting);
        done = sl_destination_write(&out, &text, error);
    }
    sl_text_free(&text);
    return sl_outfile_close(&out, done, error);
}

/* The record goes on to the end, even if the reader of the table goes away. */
static bool finish_record(sl_counting *counting, sl_error *error)
{
    uint64_t start_ns;
    uint64_t end_ns;
    while (sl_counting_next(counting, &start_ns, &end_ns))
        if (!sl_count_file_add(counting, start_ns, end_ns, error))
            return false;
    return true;
}

static bool stat_folder(const char *path, struct stat *status)
{
    char folder[PATH_MAX];
    snprintf(folder, sizeof folder, "%.*s.", (int)(sl_base_name(path) - path), path);
    return stat(folder, status) == 0;
}

/* Neither file need exist yet. */
static bool is_same_place(const char *a, const char *b)
{
    struct stat first;
    struct stat second;
    return strcmp(sl_base_name(a), sl_base_name(b)) == 0 && stat_folder(a, &first) &&
           stat_folder(b, &second) && first.st_dev == second.st_dev &&
           first.st_ino == second.st_ino;
}

bool sl_write_counts(sl_counting *counting, sl_format format, sl_destination to, sl_error *error)
{
    const char *path = counting->session.kernel.options.record_path;
    if (!sl_check_text_or_json(format, error))
        return false;
    if (counting->session.is_started)
        return sl_fail_as(error, SL_ERROR_USAGE, "the counting has already begun");
    if (!path)
        return write_table(counting, format == SL_FORMAT_JSON, to, error);
    if (to.path && is_same_place(to.path, path))
        return sl_fail_as(error, SL_ERROR_USAGE, "%s cannot be both the table and the record",
                          path);
    sl_outfile record;
    if (!open_output(counting, &record, (sl_destination){path, -1}, error))
        return false;
    bool done = sl_count_file_begin(counting, &record, error) &&
                (write_table(counting, format == SL_FORMAT_JSON, to, error) ||
                 (error->kind == SL_ERROR_CLOSED && finish_record(counting, error)));
    counting->writer.out = NULL;
    return sl_outfile_close(&record, done, error);
}
