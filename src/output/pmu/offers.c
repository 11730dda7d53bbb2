/* The events of `pmu list`. */
#include "output/destination.h"
#include "output/json.h"
#include "output/table.h"
#include "pmu/list.h"

enum { NAMES_FOR_A_REASON = 4 };

static void add_offer_row(sl_table *table, const sl_pmu_offer *offer)
{
    sl_text use = {0};
    sl_put(&use, !offer->is_tried ? "not tried" : offer->can_sample ? "count, sample" : "count");
    sl_put(&use, offer->is_user_only ? "; user code only" : "");
    if (offer->only_on)
        sl_put_format(&use, "; only on %s", offer->only_on);
    sl_table_add(table, offer->name);
    sl_table_add(table, offer->kind);
    sl_table_add(table, sl_text_string(&use));
    sl_table_add(table, offer->meaning);
    sl_text_free(&use);
}

static bool share_reason(const sl_pmu_offer *a, const sl_pmu_offer *b)
{
    return a->reason && b->reason && strcmp(a->reason, b->reason) == 0;
}

/* Once for each reason, at the first event that has it. */
static void put_refusal(sl_text *text, const sl_pmu_list *list, const sl_pmu_offer *first)
{
    size_t count = 0;
    for (const sl_pmu_offer *offer = list->offers; offer < list->offers + list->offer_count;
         offer++) {
        if (!share_reason(offer, first))
            continue;
        if (offer < first)
            return;
        if (count++ < NAMES_FOR_A_REASON) {
            sl_put(text, offer == first ? "  " : ", ");
            sl_put_printable(text, offer->name);
        }
    }
    if (count > NAMES_FOR_A_REASON)
        sl_put_format(text, " and %zu more", count - NAMES_FOR_A_REASON);
    sl_put(text, "\n      ");
    sl_put_printable(text, first->reason);
    sl_put_char(text, '\n');
}

static void put_units_text(sl_text *text, const sl_pmu_kernel *kernel)
{
    sl_table table = {.alignment = "lrll"};
    sl_table_add_row(&table, (const char *[]){"PMU", "Type", "CPUs", "Terms", NULL});
    for (const sl_pmu_unit *unit = kernel->units; unit < kernel->units + kernel->unit_count;
         unit++) {
        sl_text terms = {0};
        for (const char *const *term = unit->terms; *term; term++)
            sl_list_name(&terms, *term);
        sl_table_add(&table, unit->name);
        sl_table_add_count(&table, unit->type);
        sl_table_add(&table, unit->cpu_list ? unit->cpu_list : "all");
        sl_table_add(&table, sl_text_string(&terms));
        sl_text_free(&terms);
    }
    sl_put_char(text, '\n');
    sl_table_finish(&table, text);
}

static void put_text(sl_text *text, const sl_pmu_list *list)
{
    const sl_pmu_offer *end = list->offers + list->offer_count;
    sl_table table = {.alignment = "llll"};
    size_t refused = 0;
    for (const sl_pmu_offer *offer = list->offers; offer < end; offer++) {
        refused += offer->reason != NULL;
        if (!offer->reason && !table.cells.size)
            sl_table_add_row(&table, (const char *[]){"Event", "Kind", "Opens to", "Counts", NULL});
        if (!offer->reason)
            add_offer_row(&table, offer);
    }
    sl_table_finish(&table, text);
    if (!list->pattern_count && list->session.kernel.unit_count)
        put_units_text(text, &list->session.kernel);
    if (refused)
        sl_put(text, text->size ? "\nNot available:\n" : "Not available:\n");
    for (const sl_pmu_offer *offer = list->offers; offer < end; offer++)
        if (offer->reason)
            put_refusal(text, list, offer);
}

static void put_offers_json(sl_text *text, const sl_pmu_list *list, const char *key,
                            bool are_refused)
{
    sl_json_open_member(text, key, '[');
    for (const sl_pmu_offer *offer = list->offers; offer < list->offers + list->offer_count;
         offer++) {
        if ((offer->reason != NULL) != are_refused)
            continue;
        sl_json_open_object(text);
        sl_json_string_member(text, "name", offer->name);
        sl_json_string_member(text, "kind", offer->kind);
        if (are_refused) {
            sl_json_string_member(text, "reason", offer->reason);
        } else {
            sl_json_string_member(text, "meaning", offer->meaning);
            sl_json_bool_member(text, "tried", offer->is_tried);
            sl_json_bool_member(text, "can_sample", offer->can_sample);
            sl_json_bool_member(text, "user_only", offer->is_user_only);
            sl_json_string_member(text, "only_on", offer->only_on);
        }
        sl_put_char(text, '}');
    }
    sl_put_char(text, ']');
}

static void put_json(sl_text *text, const sl_pmu_list *list)
{
    const sl_pmu_kernel *kernel = &list->session.kernel;
    sl_put_char(text, '{');
    put_offers_json(text, list, "events", false);
    put_offers_json(text, list, "unavailable", true);
    sl_put(text, ",\"pmus\":[");
    for (const sl_pmu_unit *unit = kernel->units; unit < kernel->units + kernel->unit_count;
         unit++) {
        sl_json_open_object(text);
        sl_json_string_member(text, "name", unit->name);
        sl_json_number_member(text, "type", unit->type);
        sl_json_string_member(text, "cpus", unit->cpu_list);
        sl_json_bool_member(text, "of_cores", unit->is_core);
        sl_json_strings_member(text, "terms", unit->terms, SIZE_MAX);
        sl_put_char(text, '}');
    }
    sl_put(text, "]}\n");
}

bool sl_write_pmu_list(const sl_pmu_list *list, sl_format format, sl_destination to,
                       sl_error *error)
{
    if (!sl_check_text_or_json(format, error))
        return false;
    sl_text text = {0};
    (format == SL_FORMAT_JSON ? put_json : put_text)(&text, list);
    return sl_write_whole(&text, (const sl_files *[]){NULL}, to, error);
}
