/* What doctor found, as text or JSON. */
#include "doctor/diagnosis.h"
#include "output/destination.h"
#include "output/json.h"
#include "timeline/trace.h"

enum { MAX_LINES_SHOWN = 8 };

static void put_finding(sl_text *text, const sl_diagnosis_finding *finding)
{
    sl_put_format(text, "%s: %s [%s]\n", finding->symptom, finding->cause, finding->code);
    for (size_t i = 0; i < finding->source_count; i++)
        sl_put_format(text, "%s%s%s", i ? ", " : "  Sources:  ", finding->sources[i],
                      i + 1 < finding->source_count ? "" : "\n");
    size_t count = 0;
    for (; count < finding->evidence_count; count++)
        if (count < MAX_LINES_SHOWN)
            sl_put_format(text, "  %-9s %s\n", count ? "" : "Evidence:", finding->evidence[count]);
    if (count > MAX_LINES_SHOWN)
        sl_put_format(text, "  %-9s and %zu more, which --json lists\n", "",
                      count - MAX_LINES_SHOWN);
    sl_put_format(text, "  Fix:      %s\n\n", finding->fix);
}

static void put_text(sl_text *text, const sl_diagnosis *diagnosis)
{
    if (diagnosis->is_simulated)
        sl_put_format(text, "This %s is simulated: it did not come from hardware.\n\n",
                      diagnosis->trace ? "capture" : "target");
    for (size_t i = 0; i < diagnosis->finding_count; i++)
        put_finding(text, &diagnosis->findings[i]);
    if (!diagnosis->finding_count)
        sl_put(text, "Nothing wrong was found.\n\n");
    for (size_t i = 0; i < diagnosis->notes.count; i++)
        sl_put_format(text, "Note: %s.\n", diagnosis->notes.items[i]);
}

static void put_json(sl_text *text, const sl_diagnosis *diagnosis)
{
    sl_json_open_object(text);
    sl_json_bool_member(text, "simulated", diagnosis->is_simulated);
    sl_json_open_member(text, "findings", '[');
    for (size_t i = 0; i < diagnosis->finding_count; i++) {
        const sl_diagnosis_finding *finding = &diagnosis->findings[i];
        sl_json_open_object(text);
        sl_json_string_member(text, "code", finding->code);
        sl_json_string_member(text, "symptom", finding->symptom);
        sl_json_string_member(text, "cause", finding->cause);
        sl_json_strings_member(text, "sources", finding->sources, finding->source_count);
        sl_json_strings_member(text, "evidence", finding->evidence, finding->evidence_count);
        sl_json_string_member(text, "fix", finding->fix);
        sl_put_char(text, '}');
    }
    sl_put_char(text, ']');
    sl_json_strings_member(text, "notes", diagnosis->notes.items, diagnosis->notes.count);
    sl_put(text, "}\n");
}

bool sl_write_diagnosis(const sl_diagnosis *diagnosis, sl_format format, sl_destination to,
                        sl_error *error)
{
    if (!sl_check_text_or_json(format, error))
        return false;
    sl_text text = {0};
    (format == SL_FORMAT_JSON ? put_json : put_text)(&text, diagnosis);
    const sl_files *inputs =
        diagnosis->trace ? &diagnosis->trace->files : diagnosis->platform_files;
    return sl_write_whole(&text, (const sl_files *[]){inputs, NULL}, to, error);
}
