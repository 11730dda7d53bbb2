"""Files that are cut off, damaged or hostile."""

import os
import random

from builder import (
    CORESIGHT_PMU,
    PID,
    RAW,
    TRUNCATED,
    Recording,
    coresight,
    ete,
    etm4,
    halves,
    ptm,
    record,
    stored_zstd,
    words,
)
from packets import frames, run
from support import AT, KERNEL_AT, MODULE, MODULE_AT, Case, function

ROUNDS = int(os.environ.get("ROUNDS", "300"))


class Damage(Case):
    def rich_recording(self):
        self.program("three", 3)
        self.link("vmlinux", function("_text", 2) + function("exported", 7))
        self.assemble("m.ko", MODULE.format(4096))
        recording = Recording(((CORESIGHT_PMU, 0), (0, 0)), names=("cs_etm", "cycles"))
        recording.metadata([etm4(0), ete(1), ptm(2)], version=2)
        recording.kernel_mmap("[kernel.kallsyms]_text", KERNEL_AT, offset=KERNEL_AT)
        recording.kernel_mmap("/m.ko", MODULE_AT)
        recording.build_id("/three", bytes(range(1, 21)))
        recording.exec()
        recording.mmap("/three", AT)
        recording.fork(200, PID)
        recording.hardware_id(0, 0x10, sink=1)
        recording.sample(AT, event=1)
        recording.lost(1)
        recording.trace(frames(run(AT, tid=200)), TRUNCATED)
        recording.trace(run(MODULE_AT + 0x1000, el=1, atoms=3), RAW, cpu=1)
        return recording

    def assert_survives(self, data, what):
        result = self.sightline(data, "decode", "--threads=1")
        self.assertIn(result.returncode, (0, 1), f"{what}: {result.stderr.decode()}")
        self.assertTrue(result.stdout or result.stderr, what)

    @staticmethod
    def spoil(data, dice):
        data = bytearray(data)
        for _ in range(dice.randint(1, 3)):
            at = dice.randrange(8, len(data))
            if dice.random() < 0.5:
                data[at] ^= 1 << dice.randrange(8)
            else:
                at -= at % 8
                data[at : at + 8] = words(
                    dice.choice((0, 1, -1, -8, 2**31, 2**62, 2**63, 2**32 - 1))
                )
        return bytes(data[: dice.randrange(8, len(data))] if dice.random() < 0.2 else data)

    def test_seeded_cuts_and_flips(self):
        recording = self.rich_recording()
        self.assertEqual(self.story(recording), ["three", "overflow", 3, "truncated", 2, 4, 7])
        forms = [recording.as_file(), recording.as_pipe()]
        recording.records = recording.records[:-4]
        recording.compress()
        forms.append(recording.as_file())
        for seed in range(ROUNDS):
            self.assert_survives(self.spoil(forms[seed % 3], random.Random(seed)), f"seed {seed}")

    def test_seeded_damage_to_a_module(self):
        data = self.rich_recording().as_file()
        whole = (self.symfs / "m.ko").read_bytes()
        for seed in range(ROUNDS // 3):
            tables = self.spoil(whole[-1200:], random.Random(seed))
            (self.symfs / "m.ko").write_bytes(whole[:-1200] + tables)
            self.assert_survives(data, f"seed {seed}")

    def test_a_cut_keeps_whole_records(self):
        recording = Recording()
        for address in range(3):
            recording.sample(address)
        size = len(recording.records[0])
        for whole in recording.as_file(), recording.as_pipe():
            for cut, kept in (1, 2), (size - 1, 2), (size + 4, 1):
                self.assertEqual(len(self.events(whole[:-cut])), kept)
                self.assertIn("[truncated]", self.stderr)

    def test_a_cut_keeps_the_trace_before_it(self):
        self.program("three", 3)
        recording = coresight()
        recording.mmap("/three", AT)
        recording.trace(frames(run(AT)) * 3)
        self.assertEqual(self.counts(recording.as_file()[:-20]), [3, 3, "truncated"])
        self.assertIn("is cut off at byte", self.stderr)

    def test_a_file_that_perf_never_finished(self):
        recording = Recording()
        recording.sample(1)
        data = recording.as_file()
        self.assertEqual(len(self.events(data[:48] + words(0) + data[56:])), 1)
        self.assertIn("[truncated]", self.stderr)

    def test_a_short_record_and_one_of_no_size_are_skipped(self):
        recording = Recording()
        recording.records.append(record(9, words(1)))
        recording.sample(1)
        recording.records.append(bytes(8))
        recording.sample(2)
        self.assertEqual(len(self.events(recording)), 2)
        self.assertIn("skipped 2 malformed records", self.stderr)

    def named_samples(self):
        recording = Recording(names=["mine"])
        for address in range(20):
            recording.sample(address)
        return recording.as_file(), recording.records

    def assert_keeps(self, data, count, warning):
        self.assertEqual([event["event"] for event in self.events(data)], ["mine"] * count)
        self.assertIn(warning, self.stderr)

    def test_the_last_records_and_the_features_are_found_after_a_shift(self):
        data, records = self.named_samples()
        at = data.index(records[5])
        self.assert_keeps(data[:at] + bytes(200) + data[at:], 20, "bytes were lost or added")
        self.assert_keeps(data[:at] + data[at + 56 :], 19, "bytes were lost or added")
        self.assert_keeps(data[:40] + words(800) + data[48:], 20, "or the header is damaged")

    def test_a_size_that_points_at_a_later_record_hides_none(self):
        data, records = self.named_samples()
        at = data.index(records[5]) + 6
        self.assert_keeps(data[:at] + bytes([3 * 56]) + data[at + 1 :], 19, "skipped 1 malformed")

    def test_damaged_events(self):
        data, _ = self.named_samples()
        self.assert_keeps(data[:110] + data[160:], 20, "the copy at its end is used")
        self.assert_keeps(data[:136] + bytes([data[136] ^ 9]) + data[137:], 20, "tables of events")
        pipe = Recording().as_pipe()
        self.assertIn("lost the events", self.refusal(pipe[:16] + bytes(8) + pipe[24:]))

    def test_an_overlong_aux_record_does_not_take_the_trace_of_others(self):
        self.program("three", 3)
        recording = coresight()
        recording.mmap("/three", AT)
        recording.aux(0, 2**40, pid=999)
        recording.heads[0] = 32
        recording.trace(frames(run(AT)))
        self.assertEqual(self.counts(recording), [3])
        self.assertIn("shortened 1 AUX record", self.stderr)

    def test_many_mappings_with_many_build_ids(self):
        self.program("three", 3)
        recording = Recording()
        for i in range(1, 20000):
            recording.mmap("/three", AT + 0x1000 * i, build_id=halves(i))
        recording.mmap("/three", AT)
        recording.sample(AT)
        self.assertEqual(self.story(recording), ["three"])
        self.assertEqual(self.stderr.count("[image-mismatch]"), 33)

    def test_a_compression_bomb(self):
        recording = Recording()
        recording.sample(1)
        run_of_bytes = (128 * 1024 << 3 | 2).to_bytes(3, "little") + b"\x20"
        recording.records.append(record(81, stored_zstd(b"") + run_of_bytes * 16000))
        self.assertEqual(len(self.events(recording)), 1)
        self.assertIn("beyond belief", self.stderr)

    def test_headers_that_cannot_be_read(self):
        data = Recording().as_file()
        self.assertIn("neither CoreSight trace nor samples", self.refusal(Recording().as_pipe()))
        self.assertIn("big-endian", self.refusal(data[7::-1] + data[8:]))
        self.assertIn("inside its perf.data header", self.refusal(data[:50]))
        self.assertIn("table of events", self.refusal(data[:32] + words(2**60) + data[40:]))
        recording = Recording()
        recording.records.append(record(70, words(3, 1, 2**32 - 1, 0)))
        self.assertIn("the limit", self.refusal(recording))
