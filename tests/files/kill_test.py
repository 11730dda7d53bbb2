"""SIGKILL, at each call that changes a file, leaves the old output or the whole new one."""

import os
import pathlib
import re
import shutil
import signal

from support import RECORD, SIGHTLINE, Case, run

CHANGES = "write,fchmod,fsync,linkat,?rename,?renameat,renameat2,?mkdir,mkdirat,unlinkat,?rmdir"
OUT = pathlib.Path("out")


def traced(words, *options):
    """LeakSanitizer cannot work under a tracer."""
    environment = dict(os.environ, ASAN_OPTIONS="detect_leaks=0")
    return run("-o", "calls", *options, SIGHTLINE, *words, program="strace", env=environment)


def contents(path):
    if path.is_dir():
        return {file.name: file.stat().st_size > 0 for file in path.iterdir()}
    return path.read_bytes() if path.exists() else None


class Kill(Case):
    def setUp(self):
        if run("true", program="strace").returncode:
            self.skipTest("processes cannot be traced here")

    def afresh(self, old):
        shutil.rmtree(OUT, ignore_errors=True)
        OUT.mkdir()
        if old:
            (OUT / "new").write_bytes(old)

    def kills(self, words, *faults, old=None, calls=CHANGES):
        """Yields after a whole run, and then after each that is killed."""
        self.afresh(old)
        done = traced(words, f"-etrace={CHANGES},?access,faccessat", *faults)
        self.assertEqual(done.returncode, 0, done.stderr)
        made = re.findall(r"^(\w+)\(", pathlib.Path("calls").read_text(), re.MULTILINE)
        yield
        for place, name in enumerate(made):
            if name not in re.findall(r"\w+", calls):
                continue
            nth = made[: place + 1].count(name)
            self.afresh(old)
            done = traced(words, *faults, f"-einject={name}:signal=KILL:when={nth}")
            self.assertEqual(done.returncode, -signal.SIGKILL, (name, nth))
            yield

    def outcomes(self, *arguments, name="new", **options):
        return [
            (contents(OUT / name), [contents(part) for part in OUT.glob("*.part*")])
            for _ in self.kills(*arguments, **options)
        ]

    def test_a_file(self):
        for old in None, b"old":
            (whole, parts), *killed = self.outcomes(["stats", "capture", "-o", "out/new"], old=old)
            self.assertEqual(parts, [])
            self.assertIn((old, []), killed)
            for outcome in killed:
                self.assertIn(outcome, [(old, []), (whole, []), (b"old", [whole])])

    def test_a_file_where_none_can_be_without_a_name(self):
        words = ["topology", "-o", "out/new"]
        no_proc = "-einject=?access,faccessat:error=ENOENT"
        (whole, parts), *killed = self.outcomes(words, no_proc, old=b"old")
        self.assertEqual((whole[:3] != b"old", parts), (True, []))
        self.assertIn((b"old", [b""]), killed)
        self.assertEqual({found for found, _ in killed}, {b"old"})

    def test_a_new_folder(self):
        words = ["import", "capture/trace.bin", "--protocol=etm4", "--id=0x10", "-o", "out/new"]
        (whole, parts), *killed = self.outcomes(words)
        self.assertEqual((whole["snapshot.ini"], parts), (True, []))
        for found, _ in killed:
            self.assertIn(found, (None, whole))

    def test_a_folder_that_replaces_the_last_good_run(self):
        words = [*RECORD, "--repeat-until-fail", "--max-runs=2", "--set=DataStream.Size=4096"]
        words += ["-o", "out/new", "--", "good.elf"]
        pathlib.Path("good.c").write_text("int main(void) { return 0; }\n")
        self.compile("good.c")
        os.rename("program.elf", "good.elf")
        calls = "rename,renameat,renameat2,rmdir"
        (whole, parts), *killed = self.outcomes(words, name="new.good", calls=calls)
        self.assertEqual((whole["snapshot.ini"], parts), (True, []))
        found = [found for found, _ in killed]
        self.assertEqual(set(map(repr, found[: found.index(whole)])), {"None"})
        self.assertNotIn(None, found[found.index(whole) :])

        no_exchange = "-einject=renameat2:error=EINVAL:when=1"
        self.assertEqual(
            self.outcomes(words, no_exchange, name="new.good", calls=""), [(whole, [])]
        )

    def test_what_an_earlier_process_of_the_same_id_left_is_no_obstacle(self):
        self.afresh(None)
        script = 'mkdir "out/new.$$-0.part" && exec "$0" "$@"'
        words = ["import", "capture/trace.bin", "--protocol=etm4", "--id=0x10", "-o", "out/new"]
        self.assertEqual(run("-c", script, SIGHTLINE, *words, program="sh").returncode, 0)

    def test_the_longest_name(self):
        self.afresh(None)
        for _ in range(2):
            self.assertEqual(run("stats", "capture", "-o", OUT / ("n" * 255)).returncode, 0)
        self.refuses("name too long", "stats", "capture", "-o", OUT / ("n" * 256))
