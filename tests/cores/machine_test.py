"""The cores: turns, interrupts, faults, limits, and the programs that they refuse."""

import itertools
import re

from support import (
    BUILD,
    ISAS,
    NAMES,
    TARGETS,
    BoardTest,
    assemble,
    build,
    by_opencsd,
    by_sightline,
    decode,
    link,
    of_type,
    on_board,
    platforms_for,
    record,
    run,
    save,
    symbols,
)

OFF = {
    "a64": "ldr w0, =0x84000008; hvc #0",
    "a32": "ldr r0, =0x84000008; hvc #0",
}


class Turns(BoardTest):
    def counts(self, isa, seed):
        return [int(n) for n in on_board(build(isa, "race.c"), f"--seed={seed}").stdout.split()]

    def test_plain_increments_race_and_atomic_ones_do_not(self):
        for isa in ISAS:
            plain, atomic, _ = self.counts(isa, 0)
            self.assertLess(plain, 1000)
            self.assertEqual(atomic, 1000)

    def test_the_seed_alone_decides_the_schedule(self):
        runs = [self.counts("a64", seed) for seed in (1, 1, 2, 3)]
        self.assertEqual(runs[0], runs[1])
        self.assertEqual([each[2] for each in runs], [1, 1, 2, 3])
        self.assertGreater(len({each[0] for each in runs}), 1)

    def test_nested_interrupts_on_two_cores(self):
        for isa in ISAS:
            elf, platform = build(isa, "interrupts.c"), platforms_for(isa)[-1]
            capture, done = record(elf, platform)
            self.assertEqual(done.returncode, 0, done.stderr)
            # Tracing changes nothing.
            self.assertEqual(done.stdout[:5], on_board(elf, "--platform", platform).stdout[:5])
            events = decode(capture)
            self.assertEqual(of_type(events, "gap"), [])
            for core, ticks in enumerate(re.findall(r"\d+", done.stdout)[:2]):
                taken = [e for e in of_type(events, "exception") if e["source"] == f"ETM{core}"]
                self.assertGreater(int(ticks), 1)
                self.assertEqual(sum(e["number"] == 14 for e in taken), 2 * int(ticks))
            self.assertCountEqual(by_sightline(capture), by_opencsd(capture, elf))

    def test_no_instruction_runs_twice_where_a_turn_ends_in_a32_after_an_it_block(self):
        for seed in range(4):
            done = on_board(build("thumb", "overrun.c"), f"--seed={seed}")
            self.assertEqual(done.stdout, "200 200")

    def test_a_core_runs_code_that_another_wrote(self):
        self.assertEqual(on_board(build("a64", "patch.c")).stdout, "12")


class Endings(BoardTest):
    def assert_ends(self, elf, cause, *options):
        done = on_board(elf, *options)
        self.assertEqual(done.returncode, 1)
        self.assertIn(cause, done.stderr)

    def test_the_trace_ends_at_a_fault(self):
        text = "nop; b 1f; 1: mov {r}1, #16; str {r}1, [{r}1]; nop"
        for isa, prefix in (("a64", "x"), ("a32", "r")):
            elf = assemble(isa, text.format(r=prefix))
            ran = [0x40000000, 0x40000004, 0x40000008]
            capture, done = self.assert_traced(elf, platforms_for(isa)[-1], ran)
            self.assertIn("core 0 took a data abort at 0x4000000c (a store to 0x10,", done.stderr)
            self.assertEqual([e["number"] for e in of_type(decode(capture), "exception")], [12])

    def test_each_fault_is_named(self):
        self.assert_ends(assemble("thumb", "nop; udf #0"), "undefined instruction at 0x40000002")
        self.assert_ends(assemble("a32", "svc #0"), "supervisor call at 0x40000000")
        self.assert_ends(assemble("a64", "mov x1, #64; br x1"), "instruction abort at 0x40,")
        self.assert_ends(assemble("a32", "mov pc, #0x9000000"), "instruction abort at 0x9000000")
        self.assert_ends(assemble("a64", "adr x1, .+1; ldxr x0, [x1]"), "0x40000001, misaligned")
        self.assert_ends(
            assemble("thumb", "mov r1, pc; adds r1, #1; ldrex r0, [r1, #8]"),
            "a load from 0x4000000d, misaligned",
        )

    def test_a_fault_that_the_runtime_does_not_handle(self):
        text = '#include "board.h"\nint main(void) { board_on_svc(0); return *(volatile int *)8; }'
        self.assert_ends(build("thumb", save(text, ".c")), "a load from 0x8,")

    def test_the_limit_is_exact(self):
        elf = assemble("thumb", "b _start")
        capture, done = record(elf, "armv7", board=["limit=1234"])
        self.assertIn("limit of 1234 instructions", done.stderr)
        self.assertEqual(by_sightline(capture), [0x40000000] * 1234)

    def test_the_trace_goes_on_past_the_last_branch(self):
        for isa, text, options, cause, count in (
            ("a64", "nop; 1: wfi; b 1b", [], "an interrupt that cannot come", 2),
            ("a64", "nop; nop; nop; b _start", ["limit=3"], "limit of 3", 3),
            ("a32", "nop; nop", [], "core 0 ran into empty memory at 0x40000008", 2),
        ):
            elf, ran = assemble(isa, text), [0x40000000 + 4 * i for i in range(count)]
            for platform in platforms_for(isa):
                _, done = self.assert_traced(elf, platform, ran, board=options)
                self.assertIn(cause, done.stderr)

    def test_a_wait_that_cannot_end(self):
        self.assert_ends(assemble("a64", "nop; wfi"), "core 0 waits at 0x40000004 for an interrupt")
        self.assert_ends(assemble("a32", "ldr r0, =0x84000002; hvc #0"), "turned itself off")

    def test_the_exit_status(self):
        self.assertEqual(
            on_board(build("a32", save("int main(void) { return 7; }", ".c"))).returncode, 7
        )
        self.assertEqual(
            on_board(assemble("a64", "mov x1, #5; mov x2, #5;" + OFF["a64"])).returncode, 0
        )


class StartCode(BoardTest):
    def test_firmware_answers_smc_too(self):
        for isa, r, sizes in (("a64", "w", (4, 4)), ("a32", "r", (4, 4)), ("thumb", "r", (2, 4))):
            text = "" if isa == "a64" else ".arch_extension sec;"
            text += f"ldr {r}0, =0x84000006; smc #0; ldr {r}0, =0x84000008; smc #0"
            ran = list(itertools.accumulate((0x40000000, *sizes, sizes[0])))
            for platform in platforms_for(isa):
                _, done = self.assert_traced(assemble(isa, text), platform, ran)
                self.assertIn("the program exited", done.stderr)

    def test_the_cores_own_registers_read_as_0(self):
        text = "mov x2, #64; msr S3_1_C15_C2_1, x2; mrs x2, S3_1_C15_C2_1; add x2, x2, #3;"
        done = on_board(assemble("a64", text + "ldr w1, =0x45584954;" + OFF["a64"]))
        self.assertEqual(done.returncode, 3, done.stderr)

    def test_zeroing_a_block_writes_each_byte_once(self):
        log = next(NAMES)
        elf = assemble("a64", "ldr x1, =0x48000047; dc zva, x1;" + OFF["a64"])
        on_board(elf, f"--bus-log={log}")
        writes = re.findall(r"request .* opcode=4 address=(\w+) size=(\d+)", log.read_text())
        self.assertEqual(writes, [(hex(0x48000040 + at), "8") for at in range(0, 64, 8)])


class Loading(BoardTest):
    def test_a_program_runs_wherever_it_is_linked(self):
        places = {"a64": (0, 0x09000000, 0x80080000, 0x80_8000_0000), "a32": (0x8000, 0xF0000000)}
        for isa, addresses in places.items():
            for address in addresses:
                elf = assemble(isa, "b 1f; nop; 1:" + OFF[isa], address)
                start = symbols(elf)["_start"]
                self.assert_traced(elf, platforms_for(isa)[-1], [start, start + 8, start + 12])

    def test_there_is_ram_around_a_program_but_none_at_0(self):
        text = "mov sp, #0x8000; push {r0}; mov sp, #0x1000000; push {r0}; mov r0, #0; ldr r0, [r0]"
        self.assertIn("a load from 0x0,", on_board(assemble("a32", text, 0x8000)).stderr)

    def test_an_instruction_across_the_end_of_another_segment(self):
        """The page that two segments share is an area of RAM by itself."""
        text = '.section .head, "a"; .word 1; .text; .syntax unified; .arch_extension virt\n'
        text += ".global _start; .thumb_func; _start: nop; nop.w; nop.w;" + OFF["a32"]
        script = save("SECTIONS { .head 0x40000ff4 : { *(.head) } .text : { *(.text) } }", ".ld")
        elf = link("thumb", save(text, ".s"), "-T", script)
        self.assert_traced(elf, "armv7", [0x40000FF8 + at for at in (0, 2, 6, 10, 12)])

    def test_a_dynamic_linker_matters_only_with_libraries(self):
        source = save(".global _start; _start:" + OFF["a64"], ".s")
        code, library, alone, needy = (next(NAMES) for _ in range(4))
        run("clang", *TARGETS["a64"], "-c", source, "-o", code)
        run("ld.lld", "-shared", code, "-o", library)
        run("ld.lld", "-pie", "--dynamic-linker=/lib/ld.so", code, "-o", alone)
        run("ld.lld", "-pie", "--dynamic-linker=/lib/ld.so", code, library, "-o", needy)
        self.assertEqual(on_board(alone).returncode, 0)
        self.assertIn("needs shared libraries", on_board(needy).stderr)

    def test_a_trace_unit_without_a_core_says_so(self):
        text = """<platform name="p"><link from="E" to="B"/>
            <component name="E" kind="etm4" address="0x1000" part="cortex-a53-etm"/>
            <component name="B" kind="etb" address="0x2000" buffer-size="4096"/></platform>"""
        options = ("--platform", save(text, ".xml"), "--set=E.Enable=true", "--target=board")
        elf = assemble("a64", OFF["a64"])
        done = run(BUILD / "sightline", "record", *options, "-o", next(NAMES), "--", elf)
        self.assertIn("gives E no core", done.stderr)

    def test_what_is_no_program_for_this_board(self):
        elf = assemble("a64", "nop")
        cut = next(NAMES)
        cut.write_bytes(elf.read_bytes()[:150])
        for path, options, cause in (
            (elf, ["--platform=armv7"], "run only A32 and Thumb"),
            (assemble("a64", "nop", 0xFFFF000008080000), [], "addresses have 44 bits"),
            (cut, [], "cut short"),
            (save("text", ".txt"), [], "is not an ELF file"),
            (next(NAMES), [], "No such file"),
        ):
            done = on_board(path, *options)
            self.assertEqual(done.returncode, 1)
            self.assertIn(cause, done.stderr)
