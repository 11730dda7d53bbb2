"""Damage costs only what lies before the next sync, and a wrong description decodes nothing."""

import random

from support import ROOT, Case, nexus, pick, where

SYNC_PERIOD = 16


def dddi_messages(count, mode=3):
    """Terse3 reads on one port. Gives each message, with its time and address."""
    last = 0
    for n in range(count):
        address, time = 0x8000_0000 + n * n * 8, 100 + 3 * n
        is_sync = n % SYNC_PERIOD == 0
        header = ((14 if is_sync else 6, 6), (0, 3), (mode, 2), (1, 1))
        sent = (address, time) if is_sync else (address ^ last, 3)
        yield b"\xff" * is_sync + nexus(*header, *sent), (time, address)
        last = address


def noc_records(count, version=1):
    for n in range(count):
        sync = bytes.fromhex("ff4e6f43a55ac33c") + bytes([version, *[0] * 7])
        sync += (10 * n).to_bytes(8, "little")
        request = bytes([1, 0, 10, 0, 0, n % 256, 0, 3]) + (4 * n).to_bytes(16, "little")
        yield sync * (n % SYNC_PERIOD == 0) + request, (10 * n + 10, 4 * n)


def pxdi_records(count):
    for n in range(count):
        sync = bytes.fromhex(f"bc50584449f7fb5c 10100000 01000100 {10 * n:016x}")
        write = bytes.fromhex(f"2012000a {n:04x} 40000001 0000000f {4 * n:08x}")
        yield sync * (n % SYNC_PERIOD == 0) + write, (10 * n + 10, 4 * n)


STREAMS = {"dddi": dddi_messages, "noc": noc_records, "pxdi": pxdi_records}


def joined(messages):
    return b"".join(message for message, _ in messages)


class Damage(Case):
    def test_a_byte_format_resumes_at_its_next_sync(self):
        for name in ("noc", "pxdi"):
            messages, true = zip(*STREAMS[name](100))
            content = b"".join(messages[:37]) + b"\xee" * 5 + b"".join(messages[38:])
            events = self.dump(name, content)
            self.assertEqual(events.pop(37)["cause"], "bad-packet")
            self.assertEqual(pick(events, "time", "address"), [*true[:37], *true[48:]])
            self.assertRegex(
                self.warnings, r"1 of its stream's \d+ messages failed.*\[bad-packet\]"
            )

    def test_nexus_resumes_at_once_with_its_deltas_unknown_until_their_sync(self):
        messages, true = zip(*dddi_messages(100))
        events = self.dump("dddi", b"".join(messages[:37]) + b"\xfc" + b"".join(messages[37:]))
        self.assertEqual(events.pop(37)["cause"], "bad-packet")
        self.assertEqual(
            pick(events[:37] + events[47:], "time", "address"), [*true[:37], *true[48:]]
        )
        for event, (time, _) in zip(events[37:47], true[38:48]):
            self.assertNotIn("address", event)
            self.assertTrue(event["time"] < time < event["time_max"])

    def test_a_stream_that_is_cut_anywhere_gives_only_true_events(self):
        dice = random.Random(1)
        for name, stream in STREAMS.items():
            messages, true = zip(*stream(100))
            content = b"".join(messages)
            for _ in range(8):
                part = content[dice.randrange(1, len(content) // 4) : -dice.randrange(1, 40)]
                known = [e for e in self.dump(name, part) if "address" in e]
                seen = pick(known, "time", "address")
                first = true.index(seen[0])
                self.assertEqual(seen, list(true[first : first + len(seen)]))
                self.assertGreaterEqual(len(seen), 58)

    def test_a_last_message_that_is_cut_off_is_reported(self):
        for name, stream in STREAMS.items():
            events = self.dump(name, joined(stream(40))[:-1])
            self.assertEqual((len(events), events[-1]["cause"]), (40, "truncated"))

    def test_a_circular_buffer(self):
        messages, true = zip(*noc_records(48))
        content = b"".join(messages)
        events = self.dump("noc", content[-100:] + content[:-100], "--wrap-at", 100)
        self.assertEqual(pick(events, "time", "address"), list(true))


class Misfit(Case):
    def refuse(self, description, content, *options):
        path = self.write("dump.bin", content)
        done = self.sightline("decode", path, "-a", description, *options, status=1)
        self.assertEqual(done.stdout, "")
        self.assertRegex(done.stderr, r"does not fit: .*\d+%.* another chip, version or mode")
        return done.stderr

    def test_every_other_format_and_noise(self):
        contents = {name: joined(stream(300)) for name, stream in STREAMS.items()}
        contents["noise"] = random.Random(2).randbytes(20000)
        for description in (*STREAMS, "riscv-ntrace", "hisi-ptt"):
            for name, content in contents.items():
                if name != description:
                    with self.subTest(description=description, stream=name):
                        self.refuse(description, content)

    def test_a_few_entries_by_chance_do_not_make_a_file_ptt(self):
        entry = bytes.fromhex("00080080 0f000001 00100080 00000000")
        self.refuse("hisi-ptt", entry * 50 + random.Random(3).randbytes(20000))

    def test_another_version(self):
        said = self.refuse("noc", joined(noc_records(300, version=2)))
        self.assertRegex(said, r"\(100%\) failed, the first at its line \d+: version is 0x2")

    def test_another_mode(self):
        content = joined(dddi_messages(300))
        self.assertIn(
            "mode is 3, and should be 1", self.refuse("dddi", content, "--reg", "CTRL=0x11")
        )
        self.assertEqual(len(self.dump("dddi", content, "--reg", "CTRL=0x31")), 300)

    def test_a_description_that_lacks_one_rare_message_is_doubted(self):
        text = (ROOT / "descriptions/dddi.xml").read_text()
        messages = [message for message, _ in dddi_messages(48)]
        content = (b"".join(messages) + nexus((7, 6), (0, 3), (3, 2), (0, 1), 5)) * 40
        events = self.dump(self.write("d.xml", text), content)
        self.assertEqual(len(where(events, type="ddr")), 48 * 40)
        self.assertRegex(
            self.warnings, r"40 of 1960 messages \(2%\) failed.*\[description-mismatch\]"
        )

    def test_a_dump_with_no_description_is_told_so(self):
        done = self.sightline("decode", self.write("d.bin", joined(dddi_messages(50))), status=1)
        self.assertIn("needs -a", done.stderr)
