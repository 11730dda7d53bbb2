"""Which code a process, the kernel and its modules had."""

from builder import KERNEL, PID, Recording, coresight, etm4, ptm
from packets import SYNC, frames, ptm_run, run, visit
from support import AT, KERNEL_AT, MODULE, MODULE_AT, Case, function

ID_A, ID_B = b"\xaa" * 20, b"\xbb" * 8


class Processes(Case):
    def begin(self, *arguments):
        self.program("three", 3)
        self.program("five", 5)
        recording = coresight(*arguments)
        recording.mmap("/three", AT)
        return recording

    def test_the_context_id_picks_the_process_through_threads_and_forks(self):
        recording = self.begin()
        recording.mmap("/five", AT, pid=200)
        recording.fork(200, 200, tid=201)
        recording.fork(300, PID)
        recording.mmap("/five", AT + 0x1000, pid=300)
        visits = (AT, 201), (AT, 300), (AT + 0x1000, 300), (AT + 0x1000, PID), (AT, 999)
        recording.trace(frames(SYNC + b"".join(visit(at, tid=tid) for at, tid in visits)))
        self.assertEqual(self.counts(recording), [5, 3, 5, "image-missing", "image-missing"])

    def test_a_kernel_at_el2_traces_the_thread_as_vmid_and_el1_is_a_guest(self):
        recording = self.begin([etm4(0, config=0x8080)])
        recording.mmap("/five", AT, pid=200)
        recording.trace(frames(run(AT, vmid=200) + visit(AT, vmid=200, el=1)))
        self.assertEqual(self.counts(recording), [5, "image-missing"])

    def test_an_exec_drops_the_mappings_except_for_trace_that_spans_it(self):
        recording = self.begin()
        recording.trace(frames(run(AT)))
        recording.exec()
        recording.mmap("/five", AT + 0x1000)
        for _ in range(2):
            recording.trace(frames(run(AT) + visit(AT + 0x1000)))
        self.assertEqual(self.counts(recording), [3, 3, 5, "image-missing", 5])

    def test_a_mapping_replaces_another_from_its_time_on_and_data_is_not_code(self):
        self.program("three", 3)
        self.program("five", 5)
        recording = Recording()
        recording.mmap("/five", AT, time=300)
        recording.mmap("/three", AT, time=100)
        recording.mmap("/three", AT, time=350, prot=3)
        recording.sample(AT, time=200)
        recording.sample(AT, time=400)
        self.assertEqual(self.story(recording), ["three", "five"])

    def test_more_processes_than_a_view_has_bits_for(self):
        recording = self.begin()
        for pid in range(1000, 21000):
            recording.fork(pid, PID)
        recording.mmap("/five", AT, pid=20999)
        recording.trace(frames(run(AT, tid=20998) + visit(AT, tid=20999)))
        self.assertEqual(self.counts(recording), [3, 5])

    def test_a_given_image_wins(self):
        recording = self.begin()
        recording.trace(frames(run(AT)))
        self.assertEqual(self.counts(recording, f"--image={self.symfs}/five@{AT - 0x1000}"), [5])


class Files(Case):
    def recording(self, in_mmap=None, in_header=None):
        recording = coresight()
        recording.mmap("/three", AT, build_id=in_mmap)
        if in_header:
            recording.build_id("/three", in_header)
        recording.trace(frames(run(AT)))
        return recording

    def test_another_build_is_not_used(self):
        self.program("three", 3, build_id=ID_A)
        for where in "in_mmap", "in_header":
            self.assertEqual(self.story(self.recording(**{where: ID_A})), [3])
            self.assertEqual(self.story(self.recording(**{where: ID_B})), ["image-missing"])
            self.assertRegex(self.stderr, f"{ID_A.hex()}.* {ID_B.hex()} .image-mismatch")
        self.assertEqual(self.story(self.recording(in_header=ID_B).as_pipe()), ["image-missing"])

    def test_the_build_id_cache(self):
        self.program("three", 3, build_id=ID_A)
        self.environment["PERF_BUILDID_DIR"] = str(self.folder / "cache")
        for cache in ".debug", "cache":
            entry = self.folder / cache / ".build-id/bb" / ID_B[1:].hex() / "elf"
            entry.parent.mkdir(parents=True)
            self.program("five", 5, build_id=ID_B).rename(entry)
            self.assertEqual(self.story(self.recording(in_header=ID_B)), [5])
            self.assertEqual(self.stderr, "")
            entry.unlink()

    def test_a_missing_file_is_named_only_where_it_ran(self):
        recording = self.recording()
        recording.mmap("/sampled", AT + 0x1000)
        recording.mmap("/idle", AT + 0x2000)
        recording.sample(AT + 0x1000)
        self.events(recording)
        self.assertIn("no code for /three: it is neither under --symfs", self.stderr)
        self.assertIn("no code for /sampled", self.stderr)
        self.assertNotIn("/idle", self.stderr)

    def test_a_mistyped_symfs_is_named(self):
        self.events(self.recording())
        self.assertNotIn("is not a folder", self.stderr)
        self.symfs = self.folder / "mistyped"
        self.events(self.recording())
        self.assertIn("mistyped is not a folder", self.stderr)

    def test_code_of_another_machine_is_not_followed(self):
        self.program("three", 3, triple="x86_64")
        self.assertEqual(self.story(self.recording()), ["image-missing"])


class Kernel(Case):
    def ranges(self, recording):
        return [
            (event.get("function"), event.get("count"))
            for event in self.events(recording)
            if event["type"] in ("range", "gap")
        ]

    def recording(self, module_at=MODULE_AT, alignment=4096):
        self.link("vmlinux", function("_text", 2) + function("_stext", 3) + function("exported", 7))
        self.assemble("m.ko", MODULE.format(alignment))
        recording = coresight()
        recording.kernel_mmap("/m.ko", module_at)
        recording.kernel_mmap("[kernel.kallsyms]_stext", KERNEL_AT, offset=KERNEL_AT)
        return recording

    def test_the_kernel_is_moved_to_where_it_ran(self):
        recording = self.recording()
        recording.trace(frames(run(KERNEL_AT + 12, el=1, tid=999)))
        self.assertEqual(self.ranges(recording), [("exported", 7)])
        recording.build_id("[kernel.kallsyms]", ID_B, KERNEL)
        self.assertEqual(self.story(recording), ["image-missing"])
        self.assertIn("image-mismatch", self.stderr)

    def test_a_module_is_laid_out_and_calls_the_kernel(self):
        recording = self.recording()
        recording.trace(frames(run(MODULE_AT + 0x1000, el=1, atoms=3)))
        self.assertEqual(self.ranges(recording), [("one", 2), ("two", 4), ("exported", 7)])
        (self.symfs / "vmlinux").unlink()
        self.assertEqual(self.story(recording), [2, 4, "image-missing"])

    def test_a_call_through_a_veneer_is_a_gap(self):
        far = MODULE_AT - 2**30
        recording = self.recording(far)
        recording.trace(frames(run(far + 0x1000, el=1, atoms=3)))
        self.assertEqual(self.story(recording), [2, 4, "image-missing"])

    def test_code_whose_place_depends_on_the_kernel_is_not_guessed(self):
        recording = self.recording(alignment=4)
        recording.trace(
            frames(SYNC + b"".join(visit(MODULE_AT + at, el=1) for at in range(0, 256, 4)))
        )
        self.assertEqual(set(self.counts(recording)), {"image-missing"})

    def test_arm_and_thumb_modules(self):
        for state, start in (".arm", 0x7F000000), (".thumb", 0x7F000001):
            self.assemble(
                "m.ko",
                f"{state}\n"
                + function("one", 2, "bl three")
                + function("two", 4, "bl unknown")
                + '.section .text.more,"ax"\n'
                ".balign 4096\n" + function("three", 3, "b two"),
                "armv7",
            )
            recording = coresight([ptm(0)])
            recording.kernel_mmap("/m.ko", 0x7F000000)
            recording.trace(frames(ptm_run(start, 4)))
            self.assertEqual(self.story(recording), [2, 3, 4, "image-missing"])
