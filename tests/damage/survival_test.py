"""Good captures of every protocol and container are cut, shifted, zeroed, filled and flipped.

ROUNDS is how many times each kind of harm is done to each. The figures go to standard output.
"""

import itertools
import json
import os
import pathlib
import random
import runpy
import shutil
import statistics
import subprocess
import sys
import tempfile
import unittest

ROOT = pathlib.Path(__file__).resolve().parents[2]
SHARED = ROOT.parent / "shared/captures"
BUILD = pathlib.Path(os.environ["SIGHTLINE"]).parent
ROUNDS = int(os.environ.get("ROUNDS", "3"))
UNITS = {"frames": 16, "tpiu": 4, "dstream": 512}
SYNCS = {
    "etm4": "00" * 11 + "80",
    "ete": "00" * 11 + "80",
    "etm3": "00" * 5 + "80",
    "ptm": "00" * 5 + "80",
    "itm": "00" * 5 + "80",
    "stm": "ff" * 10 + "0f",
    "dddi": "ff38",
    "noc": "ff4e6f43a55ac33c",
    "pxdi": "bc50584449f7fb5c",
}

REAL = [
    ("opencsd/juno_r1_1", "cstrace.bin", 16),
    ("opencsd/juno-uname-002", "trace.bin", 16),
    ("opencsd/TC2", "cstrace.bin", 16),
    ("opencsd/tc2-ptm-rstk-t32", "PTM_0_2.bin", 1),
    ("opencsd/stm_only", "cstraceitm.bin", 16),
    ("am243x/freertos", "etb.bin", 16),
    ("am243x/zephyr", "etb.bin", 16),
]


def module_of(path):
    """The folders of tests have modules of the same names."""
    sys.path.insert(0, str((ROOT / path).parent))
    sys.modules.pop("support", None)
    return runpy.run_path(str(ROOT / path))


def run(*command):
    done = subprocess.run(list(map(str, command)), capture_output=True, text=True, check=False)
    assert done.returncode == 0, f"{done.returncode}: {done.stdout[-200:]}\n{done.stderr}"
    return done.stdout


def starts_of(parts, first=0):
    offsets = itertools.accumulate(map(len, parts), initial=first)
    return "--starts", ",".join(map(str, offsets))


def tlp_headers(dice, count):
    """Reads with their completions, and writes, at addresses of both sizes."""
    for n in range(count):
        words, tag = dice.choice((1, 1, 2, 16, 32)), n % 256
        request = 0x0100 << 16 | tag << 8 | (0x0F if words == 1 else 0xFF)
        low = 0x8000_0000 + 128 * n
        is_long, is_write = dice.getrandbits(1), dice.getrandbits(1)
        yield is_write << 30 | is_long << 29 | words, request, *((4, low) if is_long else (low, 0))
        if not is_write:
            yield 0x4A00_0000 | words, 4 * words, request & ~0xFF, 0


class Case(unittest.TestCase):
    def setUp(self):
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.folder = pathlib.Path(folder.name)

    def damage(self, capture, file, *options):
        """No harm may crash, hang or pass the cap on memory."""
        lines = run(BUILD / "damage", "--rounds", ROUNDS, *options, capture, file).splitlines()
        return [json.loads(line) for line in lines]

    def check(self, name, capture, file, *options, most_silent=0.02, most_astray=None):
        """`most_silent` is a share, and `most_astray` a count of events, for a format that has
        no mark: of those made up, and of those missed before the alignment is beyond doubt."""
        with self.subTest(name):
            trials = [t for t in self.damage(capture, file, *options) if t["harm"] != "cut"]
            for trial in trials:
                trial["lost"] = 1 - trial["kept"] / trial["all"]
            survival = 1 - statistics.mean(trial["lost"] for trial in trials)
            losses = [trial for trial in trials if trial["lost"]]
            silent = [trial for trial in losses if not trial["reported"]]
            print(
                f"{name:28} {survival:7.2%} survive, at worst "
                f"{1 - max(trial['lost'] for trial in trials):7.2%}; "
                f"{len(silent)} of {len(losses)} losses are not reported, the largest "
                f"{max((trial['lost'] for trial in silent), default=0):.2%}"
            )
            self.assertEqual([t for t in trials if t["missed"] > (most_astray or 0)], [])
            if most_astray:
                self.assertEqual([t for t in trials if t["found"] - t["kept"] > most_astray], [])
            self.assertTrue(losses)
            self.assertGreaterEqual(survival, 0.9)
            self.assertEqual([trial for trial in silent if trial["lost"] > most_silent], [])

    def check_file(self, name, content, *options, **limits):
        path = self.folder / "capture"
        path.write_bytes(content)
        self.check(name, path, path, *options, **limits)

    def check_long_capture(self, protocol, framing, *options, **limits):
        capture = self.folder / f"{protocol}-{framing}"
        run(BUILD / "long_capture", protocol, framing, 64, capture)
        self.check(f"{protocol}, {framing}", capture, capture / "buffer_0.bin", *options, **limits)


class Protocols(Case):
    def test_bare_and_in_frames(self):
        for protocol in ("etm4", "ete", "etm3", "ptm", "stm", "itm"):
            self.check_long_capture(protocol, "none", "--sync", SYNCS[protocol])
            self.check_long_capture(protocol, "frames", "--unit", UNITS["frames"])

    def test_described_formats(self):
        bus = module_of("tests/bus/damage_test.py")
        for name, stream in bus["STREAMS"].items():
            content = bus["joined"](stream(3000))
            self.check_file(name, content, "--description", name, "--sync", SYNCS[name])

    def test_formats_with_no_sync(self):
        public = module_of("tests/bus/public_test.py")
        dice = random.Random(1)
        messages = [public["nexus"]((3, 6), dice.getrandbits(20)) for _ in range(5000)]
        options = ("--description", "riscv-ntrace", *starts_of(messages))
        self.check_file("riscv-ntrace", b"".join(messages), *options)
        headers = list(tlp_headers(dice, 1500))
        for size, most in ("long", 1), ("short", 24):
            entry = public[f"{size}_entry"]
            entries = [entry(*header, time=3 * n % 2048) for n, header in enumerate(headers)]
            options = ("--description", "hisi-ptt", *starts_of(entries))
            self.check_file(f"hisi-ptt, {size}", b"".join(entries), *options, most_astray=most)


class Containers(Case):
    def test_trace_ports(self):
        self.check_long_capture("etm4", "tpiu", "--unit", UNITS["tpiu"])
        self.check_long_capture("etm4", "dstream", "--unit", UNITS["dstream"])

    def test_a_listing(self):
        run(BUILD / "long_capture", "stm", "none", 16, self.folder / "stm")
        listing = run(BUILD / "sightline", "decode", self.folder / "stm")
        self.check_file("listing", listing.encode(), *starts_of(listing.splitlines(True)))

    def perf_case(self):
        perf = module_of("tests/perf/damage_test.py")
        case = perf["Case"]()
        case.setUp()
        self.addCleanup(case.doCleanups)
        case.program("long", 1000)
        trace = perf["coresight"]()
        trace.mmap("/long", perf["AT"])
        # Each has a length of its own, by which it is known again.
        runs = [perf["run"](perf["AT"] + 4 * n) for n in range(1000)]
        return perf, trace, runs, ("--symfs", case.symfs)

    def test_perf_data(self):
        perf, trace, runs, symfs = self.perf_case()
        samples = perf["Recording"](names=["cycles"])
        for n, one in enumerate(runs):
            samples.sample(n)
            trace.trace(perf["frames"](one))
        for name, recording, first in ("samples", samples, 0), ("trace", trace, 2):
            records = recording.records[first:]
            for form, content in ("file", recording.as_file()), ("pipe", recording.as_pipe()):
                starts = starts_of(records, content.index(records[0]))
                self.check_file(f"perf {form}, {name}", content, *symfs, *starts)

    def test_one_long_aux_record(self):
        perf, trace, runs, symfs = self.perf_case()
        trace.trace(b"".join(map(perf["frames"], runs)))
        self.check_file("perf, one record", trace.as_file(), *symfs)

    def test_the_start_of_a_perf_data(self):
        """Whatever is lost there, the user is told."""
        recording = module_of("tests/perf/damage_test.py")["Recording"](names=["cycles"])
        for n in range(100):
            recording.sample(n)
        path = self.folder / "perf.data"
        path.write_bytes(recording.as_file())
        within = recording.as_file().index(recording.records[0])
        trials = self.damage(path, path, "--within", within, "--rounds", 20 * ROUNDS)
        self.assertEqual([t for t in trials if t["kept"] < 95 and not t["reported"]], [])
        # The events have a copy at the end of the file, and the header has none.
        shares = [t["kept"] / t["all"] for t in trials if t["harm"] != "cut" and t["at"] >= 104]
        print(f"{'perf file, events':28} {statistics.mean(shares):7.2%} survive")
        self.assertGreaterEqual(statistics.mean(shares), 0.9)


class Board(Case):
    def check_recording(self, name, isa, source, platform, *settings):
        program, capture = self.folder / "program.elf", self.folder / name
        run(ROOT / "examples/board/compile", isa, program, ROOT / source)
        sink = ("Collection Location=DDR", "Collection Mode=OneBuffer", "Buffer Size=128 KiB")
        settings = [*settings, *(f"DataStream.Trace {setting}" for setting in sink)]
        options = [word for setting in settings for word in ("--set", setting)]
        options += ["--platform", platform, "--target", "board", "-o", capture]
        run(BUILD / "sightline", "record", *options, "--", program)
        # Its checksum would report what the decoders miss.
        (capture / "recording.ini").unlink()
        self.check(f"board, {name}", capture, capture / "trace.bin", "--unit", UNITS["frames"])

    def test_cores_and_monitors(self):
        busy = "tests/damage/busy.c"
        self.check_recording("etm4", "a64", busy, "ls2085a", "ETM0.Enable=true")
        self.check_recording(
            "etm3", "thumb", busy, "armv7", "ETM0.Enable=true", "ETM0.Data Trace=Both"
        )
        monitors = ("DDDI1.Trace Enable", "acl.Enable Trace", "STM.Enable")
        self.check_recording("monitors", "a64", busy, "ls2085a", *(f"{m}=true" for m in monitors))


class Real(Case):
    def copy(self, name):
        return pathlib.Path(
            shutil.copytree(SHARED / name, self.folder / name, copy_function=shutil.copyfile)
        )

    def test_snapshots(self):
        for name, file, unit in REAL:
            capture = self.copy(name)
            # Valid packets can change STM's state until its next sync, and this has few.
            most_silent = 0.15 if name.endswith("stm_only") else 0.02
            self.check(name, capture, capture / file, "--unit", unit, most_silent=most_silent)

    def test_the_features_of_perf_and_simpleperf_are_found_after_a_shift(self):
        for name in "perf.data.armv7-3.4", "perf_etm.data", "perf_kernel.data":
            whole, path = (SHARED / "perf" / name).read_bytes(), self.folder / name
            for content in whole[:7000] + whole[7016:], whole[:7000] + b"abc" + whole[7000:]:
                path.write_bytes(content)
                said = run(BUILD / "sightline", "stats", "--json", path)
                self.assertIn("bytes were lost or added", said)
                self.assertNotIn("is cut off at byte", said)

    def test_a_probe_s_own_block_counts(self):
        """The capture has no code, so its packets are compared."""
        capture = self.copy("opencsd/a55-test-tpiu")
        dump = capture / "DSTREAM_0.bin"
        whole, endings = dump.read_bytes(), []
        for content in whole, whole[100:], whole[:9000] + whole[9020:], whole[:700] + whole[697:]:
            dump.write_bytes(content)
            lines = run(BUILD / "sightline", "decode", "--packets", "--format=jsonl", capture)
            endings.append([json.loads(line).get("bytes") for line in lines.splitlines()[-15000:]])
        self.assertEqual(endings[1:], endings[:1] * 3)

    def test_perf_data(self):
        self.check_file("perf.data.armv7-3.4", (SHARED / "perf/perf.data.armv7-3.4").read_bytes())
        for path in sorted(SHARED.glob("perf/*.data")):
            with self.subTest(path.name):
                copy = shutil.copyfile(path, self.folder / path.name)
                self.damage(copy, copy, "--symfs", SHARED / "perf/symfs")
