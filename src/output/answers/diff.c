/* The differences between two runs, as text and as JSON. */
#include "analysis/diff/diff.h"
#include "output/answers/bus.h"
#include "output/answers/question.h"

enum { MOST_SUSPECTS = 4 }; /* in text */

static void put_place(sl_text *text, const sl_difference *difference)
{
    const sl_site *site = &difference->site;
    bool has_site = site->has_address || site->function;
    if (!has_site && !difference->suspect_count && !difference->when.unit)
        return;
    sl_put(text, difference->change == SL_ONLY_IN_GOOD   ? "    in the good run"
                 : difference->kind == SL_DIFFERENCE_END ? "    last traced"
                                                         : "   ");
    if (has_site) {
        sl_put(text, " at ");
        sl_put_site(text, site);
    }
    for (size_t i = 0; !has_site && i < SL_MIN(difference->suspect_count, MOST_SUSPECTS); i++) {
        sl_put(text, i ? " or " : " at ");
        sl_put_site(text, &difference->suspects[i].site);
    }
    if (difference->suspect_count > MOST_SUSPECTS)
        sl_put_format(text, " or %zu more", difference->suspect_count - MOST_SUSPECTS);
    sl_put(text, difference->when.unit && (has_site || difference->suspect_count) ? "," : "");
    sl_put_at(text, &difference->when);
    sl_put_char(text, '\n');
}

static void put_run(sl_text *text, const char *label, const sl_trace *trace)
{
    sl_put(text, label);
    sl_put_printable(text, trace->captures[0].path);
    sl_put(text, sl_trace_is_simulated(trace) ? " (simulated)\n" : "\n");
}

static void put_text(sl_text *text, const sl_diff *diff)
{
    size_t rows = diff->options.rows ? SL_MIN(diff->options.rows, diff->count) : diff->count;
    put_run(text, "Good: ", diff->good.pass.trace);
    put_run(text, "Bad:  ", diff->bad.pass.trace);
    if (diff->count)
        sl_put_counted(text, diff->count, "difference");
    sl_put(text, diff->count > 1 ? ", the most telling first:\n\n"
                 : diff->count   ? ":\n\n"
                                 : "No differences: the runs are alike.\n");
    for (size_t i = 0; i < rows; i++) {
        const sl_difference *difference = sl_difference_at(diff, i);
        sl_put_format(text, "%2zu. %s: ", i + 1, sl_difference_kind_name(difference->kind));
        sl_put_printable(text, difference->summary);
        sl_put(text, ".\n");
        put_place(text, difference);
    }
    if (rows < diff->count)
        sl_put_format(text, "And %zu more; -n or --json lists them.\n", diff->count - rows);
    sl_put_notes(text, diff->lexicon->notes, diff->lexicon->note_count);
}

static void put_json_difference(sl_text *text, const sl_difference *difference)
{
    static const char *const changes[] = {[SL_CHANGED] = "changed",
                                          [SL_ONLY_IN_GOOD] = "only-in-good",
                                          [SL_ONLY_IN_BAD] = "only-in-bad"};
    sl_json_open_object(text);
    sl_json_string_member(text, "kind", sl_difference_kind_name(difference->kind));
    sl_json_string_member(text, "change", changes[difference->change]);
    sl_json_string_member(text, "name", difference->name);
    sl_json_string_member(text, "summary", difference->summary);
    if (difference->unit) {
        sl_json_number_member(text, "good", difference->good);
        sl_json_number_member(text, "bad", difference->bad);
        sl_json_string_member(text, "unit", difference->unit);
    }
    if (difference->has_address)
        sl_json_hex_member(text, "address", difference->address);
    sl_json_site_member(text, "site", &difference->site);
    sl_json_when_member(text, "when", &difference->when);
    if (difference->suspect_count)
        sl_json_suspects_member(text, difference->suspects, difference->suspect_count);
    sl_put_char(text, '}');
}

static void put_json_run(sl_text *text, const char *key, const sl_trace *trace)
{
    sl_json_open_member(text, key, '{');
    sl_json_string_member(text, "path", trace->captures[0].path);
    sl_json_put_provenance(text, trace);
    sl_put_char(text, '}');
}

static void put_json(sl_text *text, const sl_diff *diff)
{
    const sl_trace *good = diff->good.pass.trace;
    const sl_trace *bad = diff->bad.pass.trace;
    sl_put_char(text, '{');
    sl_json_open_member(text, "differences", '[');
    for (size_t i = 0; i < diff->count; i++)
        put_json_difference(text, sl_difference_at(diff, i));
    sl_put_char(text, ']');
    sl_json_strings_member(text, "notes", diff->lexicon->notes, diff->lexicon->note_count);
    sl_json_bool_member(text, "simulated",
                        sl_trace_is_simulated(good) || sl_trace_is_simulated(bad));
    sl_json_open_member(text, "warnings", '[');
    sl_json_put_warnings(text, good->warnings.items, good->warnings.count);
    sl_json_put_warnings(text, bad->warnings.items, bad->warnings.count);
    sl_put_char(text, ']');
    put_json_run(text, "good", good);
    put_json_run(text, "bad", bad);
    sl_put(text, "}\n");
}

bool sl_write_diff(const sl_diff *diff, sl_format format, sl_destination to, sl_error *error)
{
    sl_text text = {0};
    if (!sl_check_text_or_json(format, error))
        return false;
    (format == SL_FORMAT_JSON ? put_json : put_text)(&text, diff);
    const sl_files *inputs[] = {&diff->good.pass.trace->files, &diff->bad.pass.trace->files, NULL};
    return sl_write_whole(&text, inputs, to, error);
}
