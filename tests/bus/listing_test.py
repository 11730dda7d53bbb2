"""A file in the text form is a capture."""

import json

from support import Case, pick

LINES = [
    "Timestamp: 1023456789 ns, DDDI1, Write, Address: 0x8000_0000, Data: 0x12345678, Byte Enables: 0xF",
    "Timestamp: 1023456790 ns, DDDI1, Read, Address: 0x8000_0000, Data: 0x00000000",
    "Timestamp: 1023456800 ns, STM, MasterID: 0xA, Event: 0x1001 (My_App_Start)",
    "Timestamp: 1023457000 ns, ETM, Core0, PC: 0x2000_1000, Instruction: LDR R0, [R1]",
]
TEXT = "\n".join(LINES) + "\n"


def lines(*parts):
    return "".join(f"Timestamp: {part}\n" for part in parts)


class Reading(Case):
    def listed(self, *contents, options=()):
        paths = [self.write(f"{i}.txt", content) for i, content in enumerate(contents)]
        done = self.sightline("decode", *paths, *options)
        self.warnings = done.stderr
        return done.stdout

    def test_the_vendor_s_form_gives_events(self):
        events = self.decode(self.write("l.txt", TEXT), "--strict")
        self.assertEqual(
            pick(events, "type", "source", "time", "address", "write", "data"),
            [
                ("ddr", "DDDI1", 1023456789, 0x80000000, True, 0x12345678),
                ("ddr", "DDDI1", 1023456790, 0x80000000, False, 0),
                ("stm", "STM", 1023456800, None, None, 0x1001),
                ("instruction", "ETM0", 1023457000, 0x20001000, None, None),
            ],
        )
        self.assertEqual(events[0]["byte_enables"], 0xF)
        self.assertEqual(pick(events[2:3], "master", "name"), [(10, "My_App_Start")])
        self.assertEqual(events[3]["text"], "LDR R0, [R1]")

    def test_however_it_is_saved_it_is_listed_as_the_clean_one(self):
        variants = {
            "clean": TEXT,
            "CRLF": TEXT.replace("\n", "\r\n"),
            "CR": TEXT.replace("\n", "\r"),
            "no last line end": TEXT[:-1],
            "BOM": "\ufeff" + TEXT,
            "UTF-16": TEXT.encode("utf-16"),
            "blank lines": "\n" + TEXT.replace("\n", "\n\n  \n"),
            "heading": "DDDI Trace Decoder v1.2\nInput file: trace.dat\n=========\n\n" + TEXT,
            "comments": TEXT.replace("\n", "\n# a note\n"),
            "no underscores": TEXT.replace("0_", "0"),
            "spacing": TEXT.replace(" ns, ", "ns ,\t").replace("Address: ", "Address:"),
            "indented": TEXT.replace("Timestamp", "  timestamp"),
            "no-break spaces": TEXT.replace(" ", "\u00a0"),
            "coloured by grep": TEXT.replace("DDDI1", "\x1b[01;31m\x1b[KDDDI1\x1b[m\x1b[K"),
        }
        for name, content in variants.items():
            with self.subTest(name):
                self.assertEqual(self.listed(content, options=["--strict"]), TEXT)

    def test_unknown_fields_and_sources_are_kept(self):
        text = lines(
            "5 ns, DDDI2, Write, Address: 0x0000_0010, QoS Class: 3, Bank: B 7, Type: 0x1",
            "6 ns, SERDES, Lane: 2, State: locked",
            "7 ns, STM, MasterID: 0x1, Event: 0x2, Owner: rx",
        )
        self.assertEqual(self.listed(text), text)
        ddr, other, stm = self.decode(self.folder / "0.txt")
        self.assertEqual(pick([ddr], "type", "qos_class", "bank"), [("ddr", 3, "B 7")])
        self.assertEqual(ddr["type_field"], "0x1")
        self.assertEqual(pick([other], "type", "source", "lane"), [("message", "SERDES", 2)])
        self.assertEqual(stm["owner"], "rx")

    def test_unreadable_lines_are_counted_and_the_first_is_shown(self):
        bad = [
            "Timestamp: soon, DDDI1, Read",
            "oops",
            LINES[1].replace("0x8000", "0xZ"),
            "x" * 70000,
        ]
        text = "\r\n".join([LINES[0], "", *bad, *LINES[1:]])
        self.assertEqual(self.listed(text), TEXT)
        self.assertRegex(
            self.warnings,
            r'4 unreadable lines.* line 3, as its timestamp .*"Timestamp: soon, DDDI1, Read" \[bad-line\]',
        )
        self.sightline("decode", self.folder / "0.txt", "--strict", status=3)

    def test_an_unknown_gap_or_an_impossible_range_is_a_gap(self):
        for fields in ("Gap: eclipse", "PC: 0x1000, End: 0x1004, Instructions: 9"):
            path = self.write("l.txt", lines(f"5 ns, ETM, Core0, {fields}"))
            done = self.sightline("decode", "--format=jsonl", path)
            self.assertIn('"cause":"bad-packet"', done.stdout)
            self.assertIn("[bad-packet]", done.stderr)

    def test_a_listing_with_no_readable_line_fails(self):
        path = self.write("l.txt", lines("1.5 parsecs, DDDI1, Read, Address: 0x0"))
        self.assertIn("line 1", self.sightline("decode", path, status=1).stderr)

    def test_zero_bytes_are_named_as_the_cause(self):
        wide = [TEXT.encode(name) for name in ("utf-16-le", "utf-16-be", "utf-32")]
        for content in [*wide, "\0\0" + TEXT]:
            done = self.sightline("decode", self.write("l.txt", content), status=1)
            self.assertIn("looks like a listing, but has zero bytes", done.stderr)

    def test_control_characters_do_not_reach_the_terminal(self):
        listed = self.listed(
            lines("5 ns, DDDI1, Read, Note: a\x1b]0;b\x07"), "junk\x1b[2J\n" + TEXT + "\x1b[2J"
        )
        self.assertNotRegex(listed + self.warnings, "[\x1b\x07]")

    def test_files_merge_by_time(self):
        files = (LINES[3] + "\n" + LINES[0], LINES[2], LINES[1].replace("DDDI1", "DDDI2"))
        self.assertEqual(self.listed(*files), TEXT.replace("DDDI1, Read", "DDDI2, Read"))

    def test_lines_of_one_time_keep_their_order(self):
        text = lines(*(f"{t} ns, DDDI{n}, Read, Size: 1" for t, n in ((1, 2), (2, 1), (2, 2))))
        self.assertEqual(self.listed(text), text)

    def test_a_source_without_times_comes_last_and_the_warning_says_why(self):
        untimed = "DDDI2, Write, Address: 0x0000_0040\n"
        self.assertEqual(self.listed(untimed + TEXT), TEXT + "Timestamp: unknown, " + untimed)
        self.assertRegex(self.warnings, r"no timestamps in DDDI2.*apart.*\[no-clock\]")

    def test_selection(self):
        for options, kept in (
            (["--address", "0x8000_0003"], (0, 1)),
            (["--address", "0x8000_0004..0x9000_0000"], ()),
            (["--address", "0x2000_0000+0x1001"], (3,)),
            (["--direction", "write"], (0,)),
            (["--master", "10"], (2,)),
            (["--source", "Core0", "--source", "stm"], (2, 3)),
            (["--from", "1023456790ns", "--to", "1.0234568s"], (1, 2)),
        ):
            with self.subTest(options):
                listed = self.listed(TEXT, options=options)
                self.assertEqual(listed.splitlines(), [LINES[i] for i in kept])
                self.assertEqual("[empty]" in self.warnings, not kept)

    def test_a_first_line_without_a_time_does_not_set_its_source_apart(self):
        text = lines("unknown, DDDI1, Read, Size: 1") + TEXT
        self.assertEqual(self.listed(text), text)

    def test_values_are_read_in_any_letter_case(self):
        text = lines(
            "1 ns, ETM, Core0, Context: el1 NON-SECURE aarch64",
            "2 ns, ITM, DWT: Exception, Number: 15, Action: ENTER",
        )
        self.assertEqual(
            pick(self.decode(self.write("l.txt", text)), "type", "el", "aarch64", "port"),
            [("context", 1, True, None), ("dwt", None, None, 1)],
        )

    def test_a_range_is_cut_to_the_selection_or_else_a_warning_says_why_not(self):
        text = lines("1 ns, ETM, Core0, PC: 0x0000_1000, End: 0x0000_1010, Instructions: {}")
        cut = lines("1 ns, ETM, Core0, PC: 0x0000_1000, End: 0x0000_1008, Instructions: 2")
        for options in ["--to", "2insns"], ["--address", "0x1000+8"]:
            self.assertEqual(self.listed(text.format(4), options=[*options, "--strict"]), cut)
            self.assertEqual(self.listed(text.format(6), options=options), text.format(6))
            self.assertIn("cannot be cut without its code", self.warnings)

    def test_an_empty_selection_names_all_that_narrows_it(self):
        self.listed(TEXT, options=["--direction", "write", "--from", "1023456790ns"])
        self.assertIn("nothing between --from and --to has", self.warnings)

    def test_the_questions_take_it_without_code(self):
        path = self.write("l.txt", TEXT)
        self.assertEqual(
            json.loads(self.sightline("stats", path, "--json").stdout)["instructions"], 1
        )
        functions = json.loads(self.sightline("profile", path, "--json").stdout)["functions"]
        self.assertEqual(sum(function["instructions"] for function in functions), 1)
        events = json.loads(self.sightline("history", path, "--json").stdout)["events"]
        self.assertEqual(pick(events, "type"), [("ddr",), ("ddr",), ("stm",), ("instruction",)])
        self.assertIn("DDDI1", self.sightline("bus", path).stdout)
