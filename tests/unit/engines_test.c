/* The fast loops and the threads give exactly what the plain engine gives on one thread, above
 * all on trace that is damaged or has the wrong code; and damage costs little. */
#include "timeline/trace.h"

#include "etm3_walk.h"
#include "read_sightline.h"
#include "script/protocol.h"
#include "script/system.h"
#include "unit_test.h"
#include "walk.h"

#include <inttypes.h>

static const char folder[] = "engines";

typedef enum harm { NONE, FLIP, ZERO, FILL, REMOVE, BEHEAD, WRONG_CODE, NO_CODE, HARMS } harm;

typedef struct outcome {
    uint64_t digest; /* of the events */
    uint64_t instructions;
    uint64_t adopted;
    sl_text warnings;
} outcome;

static void write_code(snapshot *capture, machine_code *code, harm kind, dice *random)
{
    static const char *const files[BANK_COUNT] = {"bank0.bin", "bank1.bin"};
    capture->dump_count = 0;
    for (size_t i = 0; i < BANK_COUNT; i++) {
        bytes *bank = &code->banks[i];
        for (unsigned left = kind == WRONG_CODE ? 40 : 0; left; left--)
            bank->data[roll(random, bank->size)] = (uint8_t)roll(random, 256);
        write_file(folder, files[i], bank->data, bank->size);
        capture->dumps[capture->dump_count++] =
            (snapshot_dump){files[i], code->instructions[i * BANK_LENGTH].address, 0,
                            kind == NO_CODE && i ? bank->size / 2 : bank->size};
    }
}

static void harm_buffer(harm kind, dice *random)
{
    static uint8_t data[8 << 20];
    FILE *file = fopen(path_in(folder, "buffer_0.bin").text, "rb");
    assert_non_null(file);
    size_t size = fread(data, 1, sizeof data, file);
    fclose(file);
    size_t at = kind == BEHEAD ? 0 : size / 4 + roll(random, size / 2);
    size_t length = 1 + roll(random, 15) + 16 * roll(random, 8);
    for (unsigned left = kind == FLIP ? 4 : 0; left; left--)
        data[roll(random, size)] ^= (uint8_t)(1 << roll(random, 8));
    if (kind == ZERO || kind == FILL)
        memset(data + at, kind == ZERO ? 0 : 0xFF, length);
    if (kind == REMOVE || kind == BEHEAD)
        memmove(data + at, data + at + length, (size -= length) - at);
    write_file(folder, "buffer_0.bin", data, size);
}

static outcome decode(bool plain, unsigned threads, bool skims)
{
    outcome result = {0};
    sl_error error;
    sl_trace *trace = open_snapshot(folder, SL_DETAIL_RANGES, threads);
    assert_non_null(trace);
    trace->workers.plain = plain;
    assert_true(skims ? sl_skim(trace, &error) : read_sightline(trace, NULL, &result.digest));
    const sl_warning *warning;
    for (size_t i = 0; (warning = sl_warning_at(trace, i)); i++)
        sl_put_format(&result.warnings, "%s: %s\n", warning->code, warning->message);
    const sl_source *source;
    for (size_t i = 0; (source = sl_source_at(trace, i)); i++) {
        sl_put_format(&result.warnings,
                      "%" PRIu64 " gaps, %" PRIu64 " cycles, %" PRIu64 " stamps\n", source->gaps,
                      source->cycles, source->timestamps);
        result.instructions += source->instructions;
    }
    result.adopted = trace->tracks[0].feed.adopted;
    sl_close(trace);
    return result;
}

/* Returns how many jobs were adopted. */
static uint64_t compare_engines(outcome *reference)
{
    uint64_t adopted = 0;
    for (unsigned way = 0; way < 4; way++) {
        bool skims = way & 1;
        outcome other = decode(false, way & 2 ? 4 : 1, skims);
        assert_true(skims || other.digest == reference->digest);
        assert_int_equal(other.instructions, reference->instructions);
        assert_string_equal(sl_text_string(&other.warnings), sl_text_string(&reference->warnings));
        adopted += other.adopted;
        sl_text_free(&other.warnings);
    }
    return adopted;
}

enum { TRACE_SIZE = 160 * 1024, SYNC_PERIOD = 1024 };

static void record_etm4(snapshot_source *source, const machine_code *code, dice *random, flow *ran)
{
    etm4_config config = etm4_default_config(one_in(random, 2), 0, source->trace_id);
    etm4_set(&config, ETM4_RETURN_STACK, one_in(random, 3));
    etm4_set(&config, ETM4_CYCLE_COUNTS, one_in(random, 2));
    etm4_set(&config, ETM4_TIMESTAMPS, one_in(random, 2));
    etm4_set(&config, ETM4_MAX_SPECULATION, one_in(random, 6) ? 8 : 0);
    describe_etm4_source(source, &config);
    walk(&(walk_plan){code, config, 0, TRACE_SIZE, SYNC_PERIOD, false}, random, &source->trace,
         ran);
}

static void record_etm3(snapshot_source *source, const machine_code *code, uint64_t seed,
                        dice *random, flow *ran)
{
    bool is_ptm = seed & 4;
    etm3_config config = etm3_default_config(is_ptm, is_ptm ? 1 : 5, source->trace_id);
    etm3_set(&config, ETM3_RETURN_STACK, is_ptm && one_in(random, 2));
    etm3_set(&config, ETM3_ALTERNATIVE_BRANCHES, !is_ptm && one_in(random, 2));
    etm3_set(&config, ETM3_CYCLE_ACCURATE, (seed & 2) != 0);
    etm3_set(&config, ETM3_TIMESTAMPS, one_in(random, 2));
    etm3_set_context_id_size(&config, 4);
    describe_etm3_source(source, &config);
    etm3_walk(&(etm3_plan){code, config, 0, TRACE_SIZE, SYNC_PERIOD, false}, random, &source->trace,
              ran);
}

static void record(snapshot *capture, machine_code *code, uint64_t seed, dice *random)
{
    bool is_etm4 = seed % 2;
    machine_code_generate(code, is_etm4 && one_in(random, 2), random);
    snapshot_set_framing(capture, roll(random, FRAMING_TPIU + 1));
    capture->source_count = 1;
    capture->sources[0].trace_id = 0x10;
    flow ran = {0};
    if (is_etm4)
        record_etm4(capture->sources, code, random, &ran);
    else
        record_etm3(capture->sources, code, seed, random, &ran);
    flow_free(&ran);
}

static void engines_agree_and_damage_costs_little(void **state)
{
    (void)state;
    make_folder(folder);
    uint64_t adopted = 0;
    for (uint64_t seed = 0; seed < 16; seed++) {
        static machine_code code;
        dice random = {seed};
        snapshot capture = {0};
        record(&capture, &code, seed, &random);
        uint64_t whole = 0;
        for (harm kind = NONE; kind < HARMS; kind++) {
            print_message("seed %" PRIu64 ", harm %d\n", seed, kind);
            write_code(&capture, &code, kind, &random);
            snapshot_write(&capture, folder);
            harm_buffer(kind, &random);
            outcome reference = decode(true, 1, false);
            adopted += compare_engines(&reference);
            whole = kind == NONE ? reference.instructions : whole;
            if (kind < WRONG_CODE)
                assert_true(reference.instructions > whole / 100 * 95);
            else
                assert_non_null(strstr(sl_text_string(&reference.warnings),
                                       kind == NO_CODE ? "image-missing" : "image-mismatch"));
            sl_text_free(&reference.warnings);
        }
        snapshot_free(&capture);
        machine_code_free(&code);
    }
    assert_true(adopted > 0);
}

/* The buffer is longer than the pieces that are kept of it, and the sources end at different
 * places. */
static void sources_read_abreast_agree(void **state)
{
    (void)state;
    static machine_code code;
    dice random = {1};
    snapshot capture = {.source_count = 6};
    machine_code_generate(&code, true, &random);
    for (size_t i = 0; i < capture.source_count; i++) {
        snapshot_source *source = &capture.sources[i];
        flow ran = {0};
        source->trace_id = (uint8_t)(0x10 + i);
        record_etm4(source, &code, &random, &ran);
        flow_free(&ran);
        for (size_t at = 0, size = source->trace.size; at < i * size; at++)
            bytes_put(&source->trace, source->trace.data[at]);
    }
    make_folder(folder);
    write_code(&capture, &code, NONE, &random);
    static const harm harms[] = {REMOVE, FILL};
    for (size_t i = 0; i < SL_COUNT(harms); i++) {
        snapshot_set_framing(&capture, i ? FRAMING_TPIU : FRAMING_FRAMES);
        capture.longest_burst = 40;
        capture.formatter.half_sync_period = i ? 11 : 0;
        snapshot_write(&capture, folder);
        harm_buffer(harms[i], &random);
        outcome alone = decode(true, 1, true);
        for (unsigned threads = 1; threads <= 4; threads += 3) {
            outcome abreast = decode(false, threads, true);
            assert_int_equal(abreast.instructions, alone.instructions);
            assert_string_equal(sl_text_string(&abreast.warnings), sl_text_string(&alone.warnings));
            sl_text_free(&abreast.warnings);
        }
        sl_text_free(&alone.warnings);
    }
    snapshot_free(&capture);
    machine_code_free(&code);
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(engines_agree_and_damage_costs_little),
                                       cmocka_unit_test(sources_read_abreast_agree)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
