/* Stress runs on a model of a kernel. No call reaches this machine's own: that is for the guest. */
#include "dice.h"
#include "pmu/stress/generate.h"
#include "pmu/stress/log.h"
#include "pmu/stress/subject.h"

#include <setjmp.h>
#include <stdarg.h>

#include <cmocka.h>
#include <errno.h>
#include <linux/perf_event.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

enum { MOST_CALLS = 400, CRASH_STATUS = 42, MOST_CULPRITS = 3 };

typedef struct model {
    sl_call made[MOST_CALLS];
    size_t count;
    const char *log;                 /* where each call must be before it is made */
    sl_call culprits[MOST_CULPRITS]; /* it fails once it has had these, in order */
    size_t culprit_count, culprits_seen;
    sl_stress_verdict failure; /* SL_STRESS_SURVIVED stands for a crash */
    size_t patience;           /* the calls after which the user interrupts, or 0 */
} model;

static sl_error error;
static sl_stress_outcome result;

static const char *text_of(const char *path)
{
    static char text[1 << 17];
    FILE *file = fopen(path, "r");
    assert_non_null(file);
    text[fread(text, 1, sizeof text - 1, file)] = '\0';
    fclose(file);
    return text;
}

static void save(const char *path, const char *bytes, size_t size)
{
    FILE *file = fopen(path, "w");
    assert_int_equal(fwrite(bytes, 1, size, file), size);
    fclose(file);
}

#define SAVE(path, literal) save(path, literal, sizeof(literal) - 1)
#define assert_holds(text, part) assert_non_null(strstr(text, part))

static bool start(void *self, sl_error *unused)
{
    (void)unused;
    model *m = self;
    m->count = m->culprits_seen = 0;
    return true;
}

static void assert_ends_with(const char *log, const sl_call *call)
{
    sl_text line = {0};
    sl_put_call(&line, call);
    assert_string_equal(strrchr(log, '\n') + 1, sl_text_string(&line));
    sl_text_free(&line);
}

static int make(void *self, const sl_call *call, sl_stress_finding *finding)
{
    model *m = self;
    if (m->log)
        assert_ends_with(text_of(m->log), call);
    m->made[m->count++ % MOST_CALLS] = *call;
    if (m->culprit_count && memcmp(call, &m->culprits[m->culprits_seen], sizeof *call) == 0 &&
        ++m->culprits_seen == m->culprit_count) {
        if (!m->failure)
            _exit(CRASH_STATUS);
        *finding = (sl_stress_finding){m->failure, "it broke"};
        return -1;
    }
    return call->kind == SL_CALL_OPEN && call->type == PERF_TYPE_HW_CACHE ? ENOENT : 0;
}

static void finish(void *self, sl_stress_finding *finding)
{
    (void)self, (void)finding;
}

static void hear(void *user, const sl_warning *remark, bool is_warning)
{
    (void)user, (void)is_warning;
    assert_non_null(remark->code);
}

static bool wants_stop(void *self)
{
    model *m = self;
    return m->patience && --m->patience == 0;
}

static bool run_in_boot(model *m, sl_stress_options options, unsigned boot)
{
    sl_subject subject = {start, make, finish, m, 4, ""};
    snprintf(subject.boot_id, sizeof subject.boot_id, "boot-%u", boot);
    options.size = sizeof options;
    options.is_accepted = true;
    options.listener = (sl_listener){.hear = hear, .wants_stop = wants_stop, .user = m};
    return sl_stress_subject(&subject, &options, &result, &error);
}

static bool run(model *m, sl_stress_options options)
{
    unlink("pmu-stress.log");
    return run_in_boot(m, options, 0);
}

static void test_each_call_is_logged_first_and_replays(void **state)
{
    (void)state;
    static model first = {.log = "first"}, again, other;
    assert_true(run(
        &first,
        (sl_stress_options){.seed = 7, .calls = 200, .duration_ns = UINT64_MAX, .log = "first"}));
    assert_int_equal(result.calls, 200);
    assert_true(run(&again, (sl_stress_options){.replay = "first"}));
    assert_int_equal(again.count, first.count);
    assert_memory_equal(again.made, first.made, sizeof first.made);
    assert_true(run(&other, (sl_stress_options){.seed = 8, .calls = 5}));
    assert_memory_not_equal(other.made, first.made, 5 * sizeof(sl_call));
    assert_false(run(&other, (sl_stress_options){.log = "first"}));
    assert_holds(error.message, "may be the record of a crash");
}

static void test_a_run_ends_by_itself(void **state)
{
    (void)state;
    static model m;
    assert_true(run(&m, (sl_stress_options){.duration_ns = 50000000, .log = "/dev/null"}));
    assert_true(result.calls > 0);
}

static void assert_harmless(const sl_call *open, uint64_t rate)
{
    assert_false(open->who == SL_WHO_UNSET && open->cpu);
    assert_false(open->flags & PERF_FLAG_PID_CGROUP);
    if (open->bits & SL_ATTR_FREQ)
        assert_true(open->period * 16 <= rate);
    else if (open->period && open->type == PERF_TYPE_SOFTWARE && open->config < 2)
        assert_true(1e9 / (double)open->period * 16 <= (double)rate);
    else if (open->period && open->type == PERF_TYPE_HARDWARE)
        assert_true(5e9 / (double)open->period * 16 <= (double)rate);
}

static void test_generated_calls_are_varied_bounded_and_survive_the_log(void **state)
{
    (void)state;
    sl_text line = {0};
    for (uint64_t seed = 0; seed < 8; seed++) {
        uint64_t rate = UINT64_C(16) << 2 * seed, kinds = 0;
        sl_generator generator = {seed, 4, .expected.rate = rate};
        for (int i = 0; i < 2000; i++, line.size = 0) {
            sl_call call, read;
            sl_generate_call(&generator, &call);
            kinds |= UINT64_C(1) << call.kind;
            if (call.kind == SL_CALL_OPEN)
                assert_harmless(&call, rate);
            sl_put_call(&line, &call);
            sl_text_string(&line);
            assert_true(sl_parse_call(line.bytes, &read, &error));
            assert_memory_equal(&read, &call, sizeof call);
        }
        assert_int_equal(kinds, sl_low_mask(SL_CALL_KINDS));
    }
    sl_text_free(&line);
}

static void test_an_edited_log_cannot_break_the_bounds(void **state)
{
    (void)state;
    static model m;
    SAVE("edited", "open(event=0 type=1 who=unset cpu=0)\n"
                   "open(event=0 type=1 flags=4)\n"
                   "open(event=0 type=7)\n"
                   "open(event=0 type=1 who=child)\n"
                   "open(event=0 type=1 period=1000)\n"
                   "open(event=0 type=2 period=1)\n"
                   "open(event=0 type=0 bits=0x400 period=251)\n"
                   "kill(who=child signal=kill)\n"
                   "kill(who=unset signal=io)\n"
                   "munmap(event=0)\n"
                   "open(event=0 type=0 bits=0x400 period=250)\n"
                   "open(event=1 type=5 period=1)\n"
                   "fcntl(event=1 signal=io)\n"
                   "open(event=0 type=1)\n"
                   "ioctl(event=0 request=period value=100000)\n");
    assert_true(run(&m, (sl_stress_options){.replay = "edited"}));
    assert_int_equal(m.count, 2);
    assert_int_equal(m.made[0].period, 250);

    assert_true(run(&m, (sl_stress_options){.calls = 5, .rate = 100000, .log = "storm"}));
    assert_false(run(&m, (sl_stress_options){.replay = "storm"}));
    assert_holds(error.message, "made with --rate 100000");
}

static void test_logs_as_crashes_and_editors_leave_them(void **state)
{
    (void)state;
    static model m;
    SAVE("log", "\xef\xbb\xbf# note\r\n\r\n  FORK( ) = ok\r\n"
                "Read (event = 3, SIZE=0x10)[  12.5] kernel: text\r\n[  12.6] more\r\n = ok\r\n"
                "poll(ms=1\0\0\0");
    assert_true(run(&m, (sl_stress_options){.replay = "log"}));
    assert_int_equal(m.count, 2);
    assert_memory_equal(&m.made[1], (&(sl_call){SL_CALL_READ, .event = 3, .size = 16}),
                        sizeof(sl_call));

    static const char *const faults[][2] = {
        {"fork()\nreboot()\n", "log:2: there is no call 'reboot'"},
        {"read(event=8)\n", "log:1: event cannot be '8'"},
        {"kill(who=1)\n", "who cannot be '1'"},
        {"close(fd=1)\n", "close has no argument 'fd'"},
        {"poll(ms=1\nfork()\n", "log:1: this is not a call"},
        {"# nothing\n", "holds no calls"}};
    for (size_t i = 0; i < SL_COUNT(faults); i++) {
        m.count = 0;
        save("log", faults[i][0], strlen(faults[i][0]));
        assert_false(run(&m, (sl_stress_options){.replay = "log"}));
        assert_holds(error.message, faults[i][1]);
        assert_int_equal(m.count, 0);
    }
}

/* Writes a log of distinct calls, of which the model is to fail on a few. */
static void plant(model *m, uint64_t seed, sl_stress_verdict failure)
{
    dice random = {seed};
    *m = (model){.failure = failure, .culprit_count = 1 + roll(&random, MOST_CULPRITS)};
    uint64_t place = 0;
    for (size_t i = 0; i < m->culprit_count; i++) {
        place += 1 + roll(&random, 6);
        m->culprits[i] = (sl_call){SL_CALL_READ, .size = place};
    }
    place += roll(&random, 3);
    FILE *file = fopen("long", "w");
    for (unsigned size = 1; size <= place; size++)
        fprintf(file, "read(event=0 size=%u)\n", size);
    fclose(file);
    unlink("short");
}

static const sl_stress_options reduce = {.replay = "long", .reduced = "short"};

static void assert_reduced_to_culprits(model *m)
{
    assert_int_not_equal(access("short.progress", F_OK), 0);
    m->failure = SL_STRESS_DIED;
    assert_true(run(m, (sl_stress_options){.replay = "short"}));
    assert_int_equal(result.verdict, SL_STRESS_DIED);
    assert_int_equal(result.calls, m->culprit_count);
    assert_int_equal(result.tallies[SL_CALL_READ].succeeded, m->culprit_count - 1);
    sl_stress_log log;
    assert_true(sl_stress_log_open(&log, "short", &error));
    assert_int_equal(log.count, m->culprit_count);
    sl_stress_log_close(&log);
}

static void test_reduction_finds_the_culprits_despite_an_interruption(void **state)
{
    (void)state;
    static model m;
    for (uint64_t seed = 0; seed < 4; seed++) {
        plant(&m, seed, SL_STRESS_DIED);
        m.patience = 1 + seed;
        assert_true(run(&m, reduce) && result.is_interrupted);
        assert_true(run_in_boot(&m, reduce, 1) && !result.is_interrupted);
        assert_reduced_to_culprits(&m);
    }
}

static int status_of_reduction(model *m, unsigned boot)
{
    int status;
    if (fork() == 0)
        _exit(!run_in_boot(m, reduce, boot));
    wait(&status);
    return WEXITSTATUS(status);
}

static void test_reduction_carries_on_after_each_crash(void **state)
{
    (void)state;
    static model m;
    plant(&m, 1, SL_STRESS_SURVIVED);
    /* With no restart, the process was merely killed, which says nothing of the trial. */
    assert_int_equal(status_of_reduction(&m, 0), CRASH_STATUS);
    assert_int_equal(status_of_reduction(&m, 0), CRASH_STATUS);
    assert_null(strstr(text_of("short.progress"), "failed"));
    unsigned boot = 1;
    while (status_of_reduction(&m, boot) == CRASH_STATUS)
        assert_true(++boot < 50);
    assert_true(boot > 1);
    assert_reduced_to_culprits(&m);
}

static void test_reduction_asks_for_a_restart_after_a_warning(void **state)
{
    (void)state;
    static model m;
    plant(&m, 2, SL_STRESS_COMPLAINED);
    assert_false(run(&m, reduce));
    assert_false(run(&m, (sl_stress_options){.replay = "long", .reduced = "short", .rate = 99}));
    assert_holds(error.message, "belongs to the reduction of another");
    for (unsigned boot = 1; !run_in_boot(&m, reduce, boot); boot++) {
        assert_holds(error.message, "it broke; restart the device");
        assert_true(boot < 50);
    }
    assert_reduced_to_culprits(&m);
}

static void test_reduction_needs_a_failure_and_keeps_its_input(void **state)
{
    (void)state;
    static model m;
    SAVE("long", "fork()\n");
    assert_false(run(&m, reduce));
    assert_holds(error.message, "nothing to reduce");
    assert_false(run(&m, (sl_stress_options){.replay = "long", .reduced = "./long"}));
    assert_holds(error.message, "would be overwritten");
    assert_false(run(&m, (sl_stress_options){.replay = "long", .reduced = "."}));
    assert_holds(error.message, "is a folder");
    SAVE("snapshot.ini", "[snapshot]\n");
    assert_false(run(&m, (sl_stress_options){.replay = "long", .reduced = "snapshot.ini"}));
    assert_holds(error.message, "in a snapshot folder");
    assert_int_equal(remove("snapshot.ini"), 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_each_call_is_logged_first_and_replays),
        cmocka_unit_test(test_a_run_ends_by_itself),
        cmocka_unit_test(test_generated_calls_are_varied_bounded_and_survive_the_log),
        cmocka_unit_test(test_an_edited_log_cannot_break_the_bounds),
        cmocka_unit_test(test_logs_as_crashes_and_editors_leave_them),
        cmocka_unit_test(test_reduction_finds_the_culprits_despite_an_interruption),
        cmocka_unit_test(test_reduction_carries_on_after_each_crash),
        cmocka_unit_test(test_reduction_asks_for_a_restart_after_a_warning),
        cmocka_unit_test(test_reduction_needs_a_failure_and_keeps_its_input)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
