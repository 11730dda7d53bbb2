"""PMU samples."""

import random

from builder import ADDR, CPU, GUEST, ID, IP, PID, STREAM_ID, TID, Recording, halves
from support import AT, MODULE, MODULE_AT, Case


class Samples(Case):
    def test_fields_with_every_size_of_attr_in_every_container(self):
        self.program("three", 3)
        for size in 64, 72, 80, 96, 104, 112, 120, 128, 136, 256:
            for form in "file", "pipe", "zstd", "zstd2":
                recording = Recording(((0, 0), (4, 0x11)), attr_size=size, names=("one", "two"))
                recording.mmap("/three", AT)
                recording.sample(AT + 4, event=1, tid=101, cpu=2, time=9000, period=77)
                if form.startswith("zstd"):
                    recording.compress(form == "zstd2")
                [event] = self.events(recording.as_pipe() if form == "pipe" else recording)
                wanted = {
                    "type": "sample",
                    "event": "two",
                    "address": hex(AT + 4),
                    "pid": PID,
                    "tid": 101,
                    "cpu": 2,
                    "time": 9000,
                    "period": 77,
                    "function": "three",
                }
                self.assertEqual({key: event.get(key) for key in wanted}, wanted)
                self.assertEqual(self.stderr, "")

    def test_events_without_names_and_an_id_among_other_fields(self):
        recording = Recording(((0, 1), (4, 0x11)), IP | TID | ADDR | ID | STREAM_ID | CPU)
        recording.sample(1, event=1, cpu=3)
        recording.sample(2, event=0, cpu=4)
        self.assertEqual(
            [(e["event"], e["cpu"], e["period"], "time" in e) for e in self.events(recording)],
            [("4:0x11", 3, 4000, False), ("instructions", 4, 4000, False)],
        )

    def test_more_samples_than_are_sorted_in_memory_come_in_time_order(self):
        times = list(range(1, 70001))
        random.Random(1).shuffle(times)
        recording = Recording()
        for time in times:
            recording.sample(time, time=time)
        for threads in "1", "4":
            events = self.events(recording, "--threads", threads)
            self.assertTrue(
                [(e["time"], int(e["address"], 16)) for e in events]
                == [(time, time) for time in sorted(times)]
            )

    def test_lost_records_are_a_gap(self):
        recording = Recording()
        recording.sample(1)
        recording.lost(12)
        recording.sample(2)
        self.assertEqual(self.story(recording), [None, "overflow", None])
        self.assertIn("dropped 12 records", self.stderr)

    def test_names_are_of_any_machine_and_never_the_hosts_for_a_guest(self):
        self.program("three", 3, triple="x86_64")
        recording = Recording()
        recording.mmap("/three", AT)
        recording.sample(AT + 1)
        recording.sample(AT + 1, mode=GUEST)
        self.assertEqual(self.story(recording), ["three", None])
        recording.machine = halves(8) + b"aarch64\0"
        self.assertEqual(self.story(recording), [None, None])
        self.assertIn("not for Arm", self.stderr)

    def test_the_clock_is_perfs_whatever_the_traces_frequency(self):
        recording = Recording()
        recording.sample(1, time=5000)
        self.assertEqual(self.events(recording, "--clock-hz=1000")[0]["time"], 5000)

    def test_an_address_may_be_a_symbol_of_a_mapped_file(self):
        self.program("three", 3)
        self.assemble("m.ko", MODULE.format(4096))
        recording = Recording()
        recording.kernel_mmap("/m.ko", MODULE_AT)
        recording.mmap("/three", AT)
        for address in AT + 8, AT + 12, MODULE_AT + 0x1000, MODULE_AT + 0x1040:
            recording.sample(address)
        for name in "three", "two":
            self.assertEqual(self.story(recording, "--address", name), [name])
        recording.mmap("/three", 2 * AT, pid=PID + 1)
        for name, complaint in ("three", b"is at both"), ("thre", b"three"):
            self.assertIn(complaint, self.sightline(recording, "decode", "--address", name).stderr)
