#include "output/destination.h"
#include "output/json.h"
#include "output/table.h"

#include <sightline/stress.h>

static void put_tallies(sl_text *text, const sl_stress_result *result)
{
    sl_table table = {.alignment = "lrrr"};
    sl_table_add_row(&table, (const char *[]){"Call", "Succeeded", "Refused", "Withheld", NULL});
    for (const sl_stress_tally *tally = result->tallies;
         tally < result->tallies + result->tally_count; tally++) {
        sl_table_add(&table, tally->name);
        sl_table_add_count(&table, tally->succeeded);
        sl_table_add_count(&table, tally->refused);
        sl_table_add_count(&table, tally->withheld);
    }
    sl_table_finish(&table, text);
    sl_put_char(text, '\n');
}

static void put_calls(sl_text *text, const char *before, uint64_t count)
{
    sl_put(text, before);
    sl_put_thousands(text, count);
    sl_put(text, count == 1 ? " call" : " calls");
}

static void put_text(sl_text *text, const sl_stress_result *result)
{
    if (result->trials && result->is_interrupted) {
        put_calls(text, "Interrupted at ", result->calls);
        sl_put(text, "; the same command carries on.\n");
    } else if (result->trials) {
        put_calls(text, "Reduced to ", result->calls);
        sl_put(text, ".\n");
    } else if (result->verdict) {
        put_tallies(text, result);
        sl_put(text, "Failed ");
        sl_put_printable(text, result->finding);
        sl_put(text, ".\n");
    } else {
        put_tallies(text, result);
        put_calls(text, "The kernel survived ", result->calls);
        sl_put(text, result->is_interrupted ? ", until the run was interrupted.\n" : ".\n");
    }
}

static void put_json(sl_text *text, const sl_stress_result *result)
{
    static const char *const verdicts[] = {"survived", "died", "hung", "complained"};
    sl_json_open_object(text);
    sl_json_number_member(text, "calls", result->calls);
    sl_json_bool_member(text, "interrupted", result->is_interrupted);
    if (result->trials) {
        sl_json_number_member(text, "trials", result->trials);
        sl_put(text, "}\n");
        return;
    }
    sl_json_string_member(text, "verdict", verdicts[result->verdict]);
    sl_json_string_member(text, "finding", result->finding);
    sl_json_open_member(text, "kinds", '[');
    for (const sl_stress_tally *tally = result->tallies;
         tally < result->tallies + result->tally_count; tally++) {
        sl_json_open_object(text);
        sl_json_string_member(text, "name", tally->name);
        sl_json_number_member(text, "succeeded", tally->succeeded);
        sl_json_number_member(text, "refused", tally->refused);
        sl_json_number_member(text, "withheld", tally->withheld);
        sl_put_char(text, '}');
    }
    sl_put(text, "]}\n");
}

bool sl_write_stress(const sl_stress *stress, sl_format format, sl_destination to, sl_error *error)
{
    if (!sl_check_text_or_json(format, error))
        return false;
    sl_text text = {0};
    (format == SL_FORMAT_JSON ? put_json : put_text)(&text, sl_stress_result_of(stress));
    return sl_write_whole(&text, (const sl_files *[]){NULL}, to, error);
}
