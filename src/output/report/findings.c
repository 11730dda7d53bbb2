/* The sections in words: how far to trust the capture, and what stands out in it. */
#include "analysis/latency/latency.h"
#include "base/ending.h"
#include "output/answers/bus.h"
#include "output/answers/recording.h"
#include "output/answers/stats.h"
#include "output/report/sections.h"

enum { MOST_WARNINGS = 24, MOST_FINDINGS = 16, MOST_OUTLIERS = 6, BLAMES_SHOWN = 4 };

/* A worst case stands out where it is certainly this many times the median of enough cases. */
enum { OUTLIER_FACTOR = 8, OUTLIER_CASES = 8 };

static const char *grade_of(const sl_trace *trace, const sl_stats *stats)
{
    const sl_tally *total = &stats->total;
    if (total->gaps[SL_GAP_IMAGE_MISMATCH].count || (!total->instructions && !total->records))
        return "verdict fault";
    for (size_t i = 0; i < trace->warnings.count; i++)
        if (strcmp(trace->warnings.items[i].code, "unverified") != 0)
            return "verdict doubt";
    return stats->gaps ? "verdict doubt" : "verdict good";
}

void sl_put_quality(sl_text *page, const sl_trace *trace, const sl_stats *stats)
{
    sl_text words = {0};
    sl_put_verdict(trace, stats, &words);
    sl_html_lines_from(page, grade_of(trace, stats), &words);
    for (size_t i = 0; i < SL_MIN(trace->warnings.count, MOST_WARNINGS); i++) {
        sl_put_format(&words, "Warning: %s [%s]", trace->warnings.items[i].message,
                      trace->warnings.items[i].code);
        sl_html_element_from(page, "p", &words);
    }
    if (trace->warnings.count > MOST_WARNINGS)
        sl_put_format(page, "<p>%zu more warnings; <code>sightline stats</code> gives them.</p>",
                      trace->warnings.count - MOST_WARNINGS);
    sl_put_recordings(&words, trace);
    sl_put_source_table(trace, stats, &words);
    sl_html_lines_from(page, "", &words);
}

static bool has_failed(const sl_recording *recording)
{
    return recording->end_text && sl_is_programs_fault(sl_end_named(recording->end));
}

/* These give how many there are. */
static size_t put_bad_ends(sl_text *page, const sl_trace *trace)
{
    size_t count = 0;
    for (size_t i = 0; i < trace->capture_count && count < SL_REPORT_CAPTURES; i++) {
        const sl_recording *recording = &trace->captures[i].recording;
        if (!has_failed(recording))
            continue;
        sl_text words = {0};
        sl_put(&words, "The run ended when ");
        sl_put_printable(&words, recording->end_text);
        sl_put(&words, ". 'sightline history' shows what led there.\n");
        sl_html_lines_from(page, "fault", &words);
        count++;
    }
    return count;
}

static size_t put_bus_findings(sl_text *page, const sl_bus_review *review, bool are_faults)
{
    size_t count = 0;
    const sl_bus_finding *finding;
    for (size_t i = 0; (finding = sl_bus_finding_at(review, i)); i++) {
        bool is_asked = finding->kind == SL_BUS_FINDING_WHO;
        if ((finding->is_fault || is_asked) != are_faults || ++count > MOST_FINDINGS)
            continue;
        sl_text words = {0};
        sl_put_bus_finding(&words, finding, BLAMES_SHOWN);
        sl_html_lines_from(page, finding->is_fault ? "fault" : "seen", &words);
    }
    if (count > MOST_FINDINGS)
        sl_put_format(page, "<p>%zu more; <code>sightline bus</code> lists them.</p>\n",
                      count - MOST_FINDINGS);
    return count;
}

static bool is_uneven(const sl_spread *spread)
{
    return spread->count >= OUTLIER_CASES && spread->max.low / OUTLIER_FACTOR > spread->median.high;
}

/* Wide bounds can hide in time what a count shows. */
static const sl_spread *uneven_spread(const sl_measure *measure)
{
    bool should_be_even = measure->kind == SL_MEASURE_HANDLER ||
                          measure->kind == SL_MEASURE_DISPATCH || measure->kind == SL_MEASURE_PAIR;
    const sl_spread *spreads[] = {measure->time, measure->cycles, measure->instructions};
    for (size_t i = 0; should_be_even && i < SL_COUNT(spreads); i++)
        if (is_uneven(spreads[i]))
            return spreads[i];
    return NULL;
}

static size_t put_outliers(sl_text *page, const sl_latency *latency)
{
    size_t count = 0;
    const sl_measure *measure;
    for (size_t i = 0; count < MOST_OUTLIERS && (measure = sl_measure_at(latency, i)); i++) {
        const sl_spread *spread = uneven_spread(measure);
        if (!spread)
            continue;
        sl_measure shown = *measure;
        shown.best = spread;
        sl_text words = {0};
        sl_put_format(&words, "uneven: %s ", sl_measure_kind_name(measure->kind));
        sl_put_printable(&words, measure->name);
        sl_put(&words, " has a median of ");
        sl_put_amount(&words, spread->median, spread->unit);
        sl_put(&words, ".\n");
        sl_put_worst_case(&words, &shown);
        sl_html_lines_from(page, "doubt", &words);
        count++;
    }
    return count;
}

void sl_put_report_findings(sl_text *page, const sl_trace *trace, const sl_bus_review *review,
                            const sl_latency *latency)
{
    size_t count = put_bad_ends(page, trace);
    count += put_bus_findings(page, review, true);
    count += put_outliers(page, latency);
    if (!count)
        sl_put_format(page,
                      "<p>None: no failed run is recorded, no handler or pair of markers is "
                      "far slower than usual, and %s.</p>\n",
                      sl_traffic_at(review, 0) ? "the buses show no fault"
                                               : "there is no bus trace to check");
    for (size_t i = latency->first_blind_note; sl_latency_note_at(latency, i); i++) {
        sl_text words = {0};
        sl_put_format(&words, "Note: %s.", sl_latency_note_at(latency, i));
        sl_html_element(page, "p", sl_text_string(&words));
        sl_text_free(&words);
    }
    if (!sl_traffic_at(review, 0))
        return;
    sl_put(page, "<details><summary>What healthy programs show too, and what was not checked"
                 "</summary>\n");
    put_bus_findings(page, review, false);
    for (size_t i = 0; i < MOST_WARNINGS && sl_bus_note_at(review, i); i++)
        sl_html_element(page, "p", sl_bus_note_at(review, i));
    sl_put(page, "</details>\n");
}
