/* The public API as a program uses it, on the capture in tests/fixtures/1.0. */
#include "unit_test.h"

#include <sightline/sightline.h>

#include <locale.h>
#include <stdio.h>
#include <string.h>

static const char *const captures[] = {FIXTURES "/1.0/capture"};
static sl_error error;

static int open_trace(void **state)
{
    *state = sl_open(&(sl_options){sizeof(sl_options), captures, .capture_count = 1}, &error);
    return !*state;
}

static int close_trace(void **state)
{
    sl_close(*state);
    return 0;
}

static bool opens(const void *options)
{
    sl_trace *trace = sl_open(options, &error);
    bool is_open = trace;
    sl_close(trace);
    return is_open;
}

static void options_may_be_of_an_older_or_a_newer_program(void **state)
{
    (void)state;
    struct {
        sl_options known;
        uint64_t later;
    } newer = {.known = {sizeof newer, captures, .capture_count = 1}};
    assert_true(opens(&newer));
    newer.later = 1;
    assert_false(opens(&newer));
    assert_non_null(strstr(error.message, "does not know"));

    sl_options older = {offsetof(sl_options, images), captures, 1, .markers = "absent"};
    assert_true(opens(&older));
    older.size = 0;
    assert_false(opens(&older));
    assert_int_equal(error.kind, SL_ERROR_USAGE);
}

static void a_later_versions_value_is_refused(void **state)
{
    sl_options options = {sizeof options, captures, 1, .to = {SL_UNIT_INSTRUCTIONS + 1, 5}};
    assert_false(opens(&options));
    assert_non_null(strstr(error.message, "has no such"));
    sl_latency_options latency = {.size = sizeof latency, .unit = SL_UNIT_INSTRUCTIONS + 1};
    assert_null(sl_latency_make(*state, &latency, &error));
    assert_non_null(strstr(error.message, "has no such"));
}

static void a_spent_trace_or_a_nameless_target_is_a_usage_error(void **state)
{
    assert_true(sl_skim(*state, &error));
    assert_false(sl_write_events(*state, SL_FORMAT_TEXT, (sl_destination){NULL, -1}, &error));
    assert_int_equal(error.kind, SL_ERROR_USAGE);
    assert_null(sl_platform_discover(NULL, NULL, &error));
    assert_non_null(strstr(error.message, "name of a target"));
}

static void a_capture_says_how_it_was_made(void **state)
{
    const sl_capture_facts *facts = sl_capture_at(*state, 0);
    assert_string_equal(facts->version, "1.0.0");
    assert_string_equal(facts->target, "board");
    assert_true(facts->simulated);
    assert_null(sl_capture_at(*state, 1));
}

static void the_files_and_lines_of_coverage_add_up_to_its_total(void **state)
{
    sl_coverage *coverage = sl_coverage_make(*state, NULL, &error);
    assert_non_null(coverage);
    uint64_t by_file = 0;
    uint64_t by_line = 0;
    for (size_t i = 0; sl_coverage_file_at(coverage, i); i++)
        by_file += sl_coverage_file_at(coverage, i)->lines.ran;
    for (size_t i = 0; sl_coverage_line_at(coverage, i); i++)
        by_line += sl_coverage_line_at(coverage, i)->count > 0;
    assert_true(by_file > 0);
    assert_int_equal(sl_coverage_total_of(coverage)->lines.ran, by_file);
    assert_int_equal(by_line, by_file);
    sl_coverage_free(coverage);
}

static void history_ends_before_its_point(void **state)
{
    sl_history_options options = {.size = sizeof options, .before = "add", .nth = 2, .count = 5};
    sl_history *history = sl_history_make(*state, &options, &error);
    assert_non_null(history);
    size_t count;
    const sl_event *events = sl_history_events_of(history, &count);
    assert_int_equal(count, 5);
    const sl_event *last = &events[count - 1];
    assert_int_equal(last->type, SL_EVENT_RANGE);
    assert_int_equal(last->range.branch, SL_BRANCH_CALL);
    assert_string_equal(sl_locate(*state, last, last->range.start)->function, "main");
    sl_history_free(history);
}

static void a_measure_has_all_its_spreads(void **state)
{
    sl_latency_options options = {.size = sizeof options, .function = "add"};
    sl_latency *latency = sl_latency_make(*state, &options, &error);
    assert_non_null(latency);
    const sl_measure *measure = sl_measure_at(latency, 0);
    assert_int_equal(measure->instructions->count, 3);
    assert_string_equal(measure->instructions->worst->site.function, "main");
    assert_string_equal(measure->instructions->worst->source, "ETM0");
    assert_string_equal(measure->instructions->worst->core, "Core0");
    assert_int_equal(measure->cycles->unit, SL_UNIT_NONE);
    assert_int_equal(measure->cycles->worst->nth, 0);
    sl_latency_free(latency);
}

static void the_programs_locale_changes_no_output(void **state)
{
    char text[1024] = "";
    FILE *file = tmpfile();
    assert_non_null(setlocale(LC_NUMERIC, "comma"));
    sl_profile *profile = sl_profile_make(*state, NULL, &error);
    assert_true(
        sl_write_profile(profile, SL_FORMAT_TEXT, (sl_destination){NULL, fileno(file)}, &error));
    sl_profile_free(profile);
    assert_string_equal(localeconv()->decimal_point, ",");
    setlocale(LC_NUMERIC, "C");
    assert_int_equal(fseek(file, 0, SEEK_SET), 0);
    assert_true(fread(text, 1, sizeof text - 1, file) > 0);
    fclose(file);
    assert_non_null(strstr(text, "54.2%"));
}

int main(void)
{
#define ON_TRACE(test) cmocka_unit_test_setup_teardown(test, open_trace, close_trace)
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(options_may_be_of_an_older_or_a_newer_program),
        ON_TRACE(a_later_versions_value_is_refused),
        ON_TRACE(a_spent_trace_or_a_nameless_target_is_a_usage_error),
        ON_TRACE(a_capture_says_how_it_was_made),
        ON_TRACE(the_files_and_lines_of_coverage_add_up_to_its_total),
        ON_TRACE(the_programs_locale_changes_no_output),
        ON_TRACE(history_ends_before_its_point),
        ON_TRACE(a_measure_has_all_its_spreads),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
