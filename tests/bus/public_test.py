"""The two public formats, against what their owners publish."""

import re
import runpy
import struct
import unittest

from support import ROOT, SHARED, Case, nexus, pick

NEXUS = SHARED / "captures/nexus"
perf = runpy.run_path(ROOT / "tests/perf/builder.py")


def fields_of(event):
    return {
        name: int(value, 16) if isinstance(value, str) else value
        for name, value in event.items()
        if name not in ("type", "source", "tcode_name")
    }


class NTrace(Case):
    @unittest.skipUnless(NEXUS.exists(), "needs ../shared")
    def test_the_task_group_s_example_field_for_field(self):
        dump = (NEXUS / "test-DUMP.txt").read_text()
        wanted = []
        for name, value in re.findall(r"(\w+)\[\d+\]=(\w+)", dump):
            wanted += [{}] if name == "TCODE" else []
            wanted[-1][name.lower()] = int(value, 0)
        events = self.decode(NEXUS / "test-NEX.bin", "-a", "riscv-ntrace", "--strict")
        self.assertEqual(len(wanted), 367)
        self.assertEqual([fields_of(event) for event in events], wanted)
        self.assertEqual(
            pick(events, "type", "tcode_name"),
            [("message", name) for name in re.findall(r"\(MSG #\d+\) - (\w+)", dump)],
        )

    def test_every_message(self):
        fixed = {"tcode": 6, "sync": 4, "btype": 2, "rcode": 4, "evcode": 4, "cdf": 2}
        wanted = [
            {"tcode": 9, "sync": 1, "icnt": 0, "faddr": 0x4000_1234},
            {"tcode": 2, "process": 0x3B},
            {"tcode": 3, "icnt": 77},
            {"tcode": 4, "btype": 2, "icnt": 5, "uaddr": 0x7B6},
            {"tcode": 11, "sync": 2, "icnt": 9, "faddr": 2**63 - 1},
            {"tcode": 12, "sync": 7, "btype": 1, "icnt": 1, "faddr": 0x100},
            {"tcode": 27, "rcode": 1, "rdata": 0xFFFF_0001},
            {"tcode": 27, "rcode": 2, "rdata": 0x8000_0000, "hrepeat": 70},
            {"tcode": 28, "btype": 0, "icnt": 300, "uaddr": 1, "hist": 0x2D},
            {"tcode": 29, "sync": 2, "btype": 3, "icnt": 4, "faddr": 0x88, "hist": 1},
            {"tcode": 30, "bcnt": 1000},
            {"tcode": 33, "evcode": 4, "cdf": 0, "icnt": 3},
            {"tcode": 33, "evcode": 0, "cdf": 1, "icnt": 0x45EEA, "hist": 5},
        ]
        content = b"\xff".join(
            nexus(*((value, fixed[name]) if name in fixed else value for name, value in m.items()))
            for m in wanted
        )
        *events, error = self.dump("riscv-ntrace", content + nexus((8, 6), (0, 4), 4))
        self.assertEqual([fields_of(event) for event in events], wanted)
        self.assertEqual(error["cause"], "overflow")


def words(*values):
    return struct.pack(f"<{len(values)}I", *values)


def long_entry(*header, prefix=0, time=0):
    return words(0xFFFFFFFF, prefix, *header, 0, time)


def short_entry(first, *rest, time=0):
    """Fmt and Type, T9, T8, TH, SO, Length and Time, as Linux's hisi-ptt.rst draws them."""
    bits = (first >> 24 & 0x7F) << 25 | (first >> 23 & 1) << 24 | (first >> 19 & 1) << 23
    return words(bits | (first >> 16 & 1) << 22 | (first & 0x3FF) << 11 | time, *rest)


class Ptt(Case):
    # The header of that page's example, which perf shows as bytes.
    EXAMPLE = struct.unpack("<4I", bytes.fromhex("01000060 0f1e0001 04000000 40008102"))
    # A read of 128 bytes with a tag of 10 bits, its two completions, and a refused configuration read.
    HEADERS = (
        (0x00880020, 0x010055FF, 0x80001000, 0),
        (0x4A880010, 0x00000080, 0x01005500, 0),
        (0x4A880010, 0x00000040, 0x01005540, 0),
        (0x04000001, 0x0000070F, 0x02080010, 0),
        (0x0A000000, 0x02082004, 0x00000700, 0),
    )

    def check_example(self, events):
        names = ("type", "tlp", "write", "address", "size", "master", "tag", "entry_time")
        self.assertEqual(
            pick(events, *names),
            [("pcie", "MWr", True, 0x402810040, 4, 0x100, 0x1E, time) for time in (0x4C033, 2)],
        )

    def example(self):
        return long_entry(*self.EXAMPLE, time=0x4C033) + long_entry(*self.EXAMPLE, time=2)

    def test_the_kernel_s_example_in_a_buffer_that_did_not_fill(self):
        self.check_example(self.dump("hisi-ptt", self.example() + bytes(4096), "--strict"))

    def test_the_same_in_a_perf_data(self):
        for has_aux_records in (True, False):
            recording = perf["Recording"](events=((9, 0),))
            recording.records.append(perf["record"](70, perf["words"](6, 9)))
            if has_aux_records:
                recording.aux(0, 64)
            recording.chunk(0, self.example())
            path = self.write("perf.data", recording.as_file())
            self.check_example(self.decode(path, "--strict"))
            self.check_example(self.decode(path, "-a", "hisi-ptt", "--strict"))
            self.assertEqual(self.sightline(path, link="pxdi.decoder").stdout.count("MWr"), 2)

    def test_both_sizes_of_entry_match_completions_to_requests(self):
        for entry in (long_entry, short_entry):
            content = b"".join(entry(*header, time=0x7FF) for header in self.HEADERS)
            events = self.dump("hisi-ptt", content, "--strict")
            self.assertEqual(
                pick(events, "tlp", "tag", "address", "size", "status", "entry_time"),
                [
                    ("MRd", 0x355, 0x80001000, 128, None, 0x7FF),
                    ("CplD", 0x355, 0x80001000, 64, "SC", 0x7FF),
                    ("CplD", 0x355, 0x80001040, 64, "SC", 0x7FF),
                    ("CfgRd0", 7, None, 4, None, 0x7FF),
                    ("Cpl", 7, None, None, "UR", 0x7FF),
                ],
            )

    def test_entries_are_found_again_after_any_shift(self):
        for entry in (long_entry, short_entry):
            entries = [entry(*self.EXAMPLE, time=time) for time in range(40)]
            for size in range(1, 16):
                content = b"".join(entries[:10]) + b"".join(entries[10:])[size:]
                events = self.dump("hisi-ptt", content)
                self.assertEqual(events.pop(10)["cause"], "bad-packet")
                self.assertEqual([e["entry_time"] for e in events], [*range(10), *range(11, 40)])

    def test_a_prefix(self):
        events = self.dump("hisi-ptt", long_entry(*self.EXAMPLE, prefix=0x91000042))
        self.assertEqual(events[0]["prefix"], "0x91000042")
