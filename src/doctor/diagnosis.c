#include "doctor/diagnosis.h"

#include "base/format.h"

#include <stdarg.h>
#include <stdlib.h>

static void add(sl_diagnosis *diagnosis, sl_strings *list, const char *text)
{
    sl_error error;
    char *copy = sl_arena_printf(&diagnosis->arena, &error, "%s", text);
    if (copy)
        sl_make_printable(copy);
    for (size_t i = 0; copy && i < list->count; i++)
        if (strcmp(list->items[i], copy) == 0)
            return;
    if (copy && SL_APPEND(&diagnosis->arena, list->items, list->count, &error))
        list->items[list->count - 1] = copy;
    else
        diagnosis->failed = true;
}

bool sl_add_evidence(sl_diagnosis *diagnosis, sl_cause cause, const char *source,
                     const char *format, ...)
{
    char line[sizeof((sl_error *)0)->message];
    va_list arguments;
    va_start(arguments, format);
    sl_vformat(line, sizeof line, format, arguments);
    va_end(arguments);
    add(diagnosis, &diagnosis->evidence[cause], line);
    if (source)
        add(diagnosis, &diagnosis->sources[cause], source);
    return true;
}

void sl_remark(sl_diagnosis *diagnosis, const char *format, ...)
{
    char line[sizeof((sl_error *)0)->message];
    va_list arguments;
    va_start(arguments, format);
    sl_vformat(line, sizeof line, format, arguments);
    va_end(arguments);
    add(diagnosis, &diagnosis->notes, line);
}

void sl_remark_on(sl_diagnosis *diagnosis, const char *words, sl_text *names)
{
    if (names->size)
        sl_remark(diagnosis, "%s: %s", words, sl_text_string(names));
    sl_text_free(names);
    *names = (sl_text){0};
}

bool sl_diagnosis_finish(sl_diagnosis *diagnosis, sl_error *error)
{
    for (sl_cause cause = 0; cause < SL_CAUSES; cause++) {
        if (!sl_is_blamed(diagnosis, cause))
            continue;
        sl_diagnosis_finding *finding = &diagnosis->findings[diagnosis->finding_count++];
        *finding = sl_causes[cause];
        finding->sources = diagnosis->sources[cause].items;
        finding->source_count = diagnosis->sources[cause].count;
        finding->evidence = diagnosis->evidence[cause].items;
        finding->evidence_count = diagnosis->evidence[cause].count;
    }
    return !diagnosis->failed || sl_fail_memory(error);
}

void sl_diagnosis_free(sl_diagnosis *diagnosis)
{
    if (!diagnosis)
        return;
    sl_close(diagnosis->trace);
    sl_arena_free(&diagnosis->arena);
    free(diagnosis);
}

const sl_diagnosis_finding *sl_diagnosis_finding_at(const sl_diagnosis *diagnosis, size_t index)
{
    return index < diagnosis->finding_count ? &diagnosis->findings[index] : NULL;
}

const char *sl_diagnosis_note_at(const sl_diagnosis *diagnosis, size_t index)
{
    return index < diagnosis->notes.count ? diagnosis->notes.items[index] : NULL;
}
