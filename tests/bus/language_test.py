"""Each part of the description language, on bytes that are worked out by hand."""

import contextlib
import os
import re
import shlex
import subprocess

from support import ROOT, Case, nexus, pick

SCHEMA = ROOT / "descriptions/description.xsd"
FIXED = "<framing kind='fixed' size='{}'/>".format
PACKED, NEXUS = "<framing kind='packed'/>", "<framing kind='nexus'/>"
OP = "<header code='op'><field name='op' width='8' show='no'/></header>"


def message(content, code=None, more=""):
    chosen = "" if code is None else f"code='{code}'"
    return f"<message name='m{re.sub('[^0-9a-zA-Z]', '', str(code))}' {chosen} {more}>{content}</message>"


def field(name, width, more=""):
    return f"<field name='{name}' width='{width}' {more}/>"


class Described(Case):
    def validate(self, *paths):
        command = ["xmllint", "--noout", "--schema", SCHEMA, *paths]
        done = subprocess.run(command, capture_output=True, text=True, check=False)
        self.assertEqual(done.returncode, 0, done.stderr)

    def read(self, body, content, names, *options, root=""):
        """Every description here is also held to the schema."""
        path = self.write("d.xml", f"<description name='d' {root}>{body}</description>")
        self.validate(path)
        events = self.dump(path, content, "--framing", "none", *options)
        rows = pick(events, *names.split())
        rows = [row if " " in names else row[0] for row in rows]
        return [event.get("cause", row) for event, row in zip(events, rows)]


class Framing(Described):
    def test_fixed_records_ignore_their_last_bytes_and_the_idles_between_them(self):
        body = FIXED(3) + "<idle bytes='ff ff'/>" + message(field("a", 12))
        self.assertEqual(self.read(body, "3412aa ffff 7856bb", "a"), [0x234, 0x678])

    def test_a_length_with_the_rest_as_bytes(self):
        header = f"<header length='words * 2'>{field('words', 8)}</header>"
        body = "<framing kind='length'/>" + header + message("<bytes name='body' count='rest'/>")
        self.assertEqual(
            self.read(body, "01aa 06 0102030405060708090a0b", "body"),
            ["0xaa", "0x0b0a090807060504030201"],
        )

    def test_a_length_that_the_fields_do_not_fill_is_not_valid(self):
        header = f"<header length='n'>{field('n', 8)}</header>"
        fields = field("a", 8) + field("b", 8, "optional='true'")
        body = "<framing kind='length' align='4'/>" + header + message(fields)
        self.assertEqual(
            self.read(body, "0201 030203 04090909 0205", "a b"),
            [(1, None), (2, 3), "bad-packet", (5, None)],
        )

    def test_decoding_starts_at_a_sync_which_may_reset_the_deltas(self):
        body = (
            PACKED + "<sync bytes='ff 4e' resets='true'/>" + message(field("a", 8, "delta='add'"))
        )
        self.assertEqual(self.read(body, "0707 ff4e 0102 ff4e 05", "a"), ["no-sync", 1, 3, 5])

    def test_nexus_beats_of_each_shape(self):
        fields = message(field("a", 4) + field("b", "variable") + field("c", "variable"))
        for attributes, order, content in (
            ("", "little", "d4 49 1f ff"),
            ("mseo='high'", "little", "35 52 c7 ff"),
            ("beat-bytes='2'", "little", "d512 1f00"),
            ("beat-bytes='2' data-bits='8' mseo='high'", "big", "00b5 0104 0307"),
            ("beat-bytes='4'", "big", "000012d5 0000001f"),
        ):
            with self.subTest(attributes):
                body = f"<framing kind='nexus' {attributes}/>" + fields
                self.assertEqual(
                    self.read(body, content, "a b c", root=f"byte-order='{order}'"), [(5, 0x4B, 7)]
                )

    def test_a_variable_field_has_up_to_64_bits(self):
        content = nexus((1, 6), 2**64 - 1) + nexus((1, 6), 2**64) + nexus((1, 6), 3)
        body = NEXUS + message(field("t", 6) + field("address", "variable"))
        self.assertEqual(self.read(body, content, "address"), [2**64 - 1, "bad-packet", 3])


class Fields(Described):
    def test_byte_orders(self):
        fields = field("a", 4) + field("b", 12) + field("c", 16, "byte-order='{}'")
        fields += "<word width='16'><field name='d' bits='15:12'/><field name='e' bits='0'/></word>"
        for order, other, wanted in (
            ("little", "big", (2, 0x341, 0x5678, 0xB, 0)),
            ("big", "little", (1, 0x234, 0x7856, 9, 1)),
        ):
            body = PACKED + message(fields.format(other))
            got = self.read(body, "1234 5678 9abd", "a b c d e", root=f"byte-order='{order}'")
            self.assertEqual(got, [wanted])

    def test_widths_counts_and_expressions(self):
        fields = field("n", 8) + field("a", "n[1:0] * 8") + "<skip width='n[7] * 8'/>"
        fields += "<bytes name='b' count='n[3:2]'/>"
        fields += "<set name='c' value='a * 0x1_0 - ones(n) + 2'/>"
        self.assertEqual(
            self.read(PACKED + message(fields), "86 0201 ff 07  00", "a b c"),
            [(0x102, "0x7", 0x101F), (None, None, None)],
        )

    def test_choices_groups_and_checks(self):
        body = FIXED(2) + OP + "<group name='g'><set name='b' value='30'/></group>"
        body += message(
            field("a", 4) + "<skip width='4' is='0'/><require field='a' is='0..9'/>"
            "<if field='a' is-not='1, 3'><set name='b' value='10'/></if>"
            "<else><use group='g'/></else>",
            code="1..2",
        )
        body += message(
            field("a", 8) + "<switch field='a'><case is='1'><set name='b' value='40'/></case>"
            "<case is='2'><require field='op' equals='a + 1'/></case></switch>"
        )
        bad = "bad-packet"
        self.assertEqual(
            self.read(body, "0100 0203 0110 0101 010a 0901 0302 0402 0901 0903", "b"),
            [10, 30, bad, 30, bad, 40, None, bad, 40, bad],
        )

    def test_a_name_in_a_set_stands_for_all_its_numbers(self):
        body = "<enum name='e'><value number='0, 0x20, 200..201' name='Read'/></enum>" + FIXED(1)
        body += message(
            field("a", 8, "enum='e'") + "<if field='a' is='read'><set name='b' value='1'/></if>"
        )
        self.assertEqual(
            self.read(body, "00 20 c9 01", "a_name b"), [("Read", 1)] * 3 + [(None, None)]
        )

    def test_how_fields_are_shown(self):
        shows = ("decimal", "hex", "id", "address", "bool", "ticks", "ns", "no")
        fields = "".join(f"<set name='as_{show}' value='26' show='{show}'/>" for show in shows)
        fields += field("a", 8, "enum='e' show='name' label='The A'")
        body = FIXED(1) + "<enum name='e'><value number='1' name='One'/></enum>" + message(fields)
        names = " ".join(f"as_{show}" for show in shows) + " a"
        self.assertEqual(
            self.read(body, "01", names), [(26, "0x1a", 26, "0x1a", True, 26, 26, None, "One")]
        )
        files = (self.folder / "dump.bin", "-a", self.folder / "d.xml")
        self.assertEqual(
            self.sightline("decode", *files, "--clock-hz", 10**8).stdout,
            "Timestamp: unknown, Message, d, As Decimal: 26, As Hex: 0x1A, As Id: 0x1A, "
            "As Address: 0x0000_001A, As Bool: yes, As Ticks: 260 ns, As Ns: 26 ns, The A: One\n",
        )

    def test_a_response_takes_from_its_request_but_not_across_a_gap(self):
        common = field("time", 8) + field("tag", 8)
        request = "<set name='kind' value='request'/>" + common + field("address", 8)
        response = "<set name='kind' value='response'/>" + common + field("size", 7)
        body = FIXED(4) + OP + message(request, 1) + message(response + field("more", 1), 2)
        body += message("", 3, "event='overflow'")
        content = "01010740 01020880 02050784 02090704 020a0704 03000000 020b0804"
        self.assertEqual(
            self.read(body, content, "address latency", root="event='noc'")[2:],
            [(0x40, 4), (0x44, 8), (None, None), "overflow", (None, None)],
        )


class Deltas(Described):
    def test_each_kind_is_unknown_until_its_sync_form_and_after_an_overflow(self):
        for delta, value in (
            ("xor", 0x1263),
            ("add", 0x1373),
            ("signed", 0x1273),
            ("zigzag", 0x12A2),
            ("low", 0x128B),
            ("wrap", 0x138B),
        ):
            with self.subTest(delta):
                body = PACKED + OP + message(field("a", 16), 1, "event='none'")
                body += message(field("a", 8, f"delta='{delta}'"), 2)
                body += message(field("lost", 8), 3, "event='overflow'")
                got = self.read(body, "028b 01e812 028b 0305 028b", "a")
                self.assertEqual(got, [None, value, "overflow", None])
                self.assertIn("5 messages in all", self.warnings)

    def test_a_short_counter_needs_no_sync_form(self):
        body = FIXED(1) + message(field("time", 8, "delta='wrap'"))
        self.assertEqual(self.read(body, "10 f0 05 04", "time"), [0x10, 0xF0, 0x105, 0x204])

    def test_a_short_counter_that_goes_back_is_told_to_wrap(self):
        body = FIXED(1) + message(field("time", 8))
        self.assertEqual(self.read(body, "10 f0 05", "time"), [0x10, 0xF0, 0x05])
        self.assertIn('a short counter needs delta="wrap"', self.warnings)
        self.assertNotIn("no time", self.warnings)

    def test_bases_keep_values_apart(self):
        body = PACKED + OP
        for code, base in ((1, "reads"), (3, "writes")):
            body += message(field("address", 8, f"base='{base}'"), code)
            body += message(field("address", 8, f"base='{base}' delta='add'"), code + 1)
        self.assertEqual(self.read(body, "0110 0380 0201 0402", "address"), [16, 128, 17, 130])


class Ports(Described):
    BODY = (
        PACKED + "<port number='0' name='A'/><port number='2' name='B'/>"
        "<register name='CTRL' default='0'><field name='wide' bits='4'/></register>"
        f"<header code='op' port='src'>{field('op', 4)}{field('src', 4)}</header>"
        + message(field("time", 8, "shared='true'") + field("address", 8), 1)
        + message(
            field("time", 8, "delta='add'") + field("address", "8 + CTRL.wide * 8", "delta='xor'"),
            2,
        )
    )

    def test_each_has_its_own_deltas_and_registers_and_may_share_a_time(self):
        content = "010a10 210b20 020101 22010203"
        self.assertEqual(
            self.read(self.BODY, content, "source time address", "--reg", "B.CTRL=0x10"),
            [("A", 10, 0x10), ("B", 11, 0x20), ("A", 12, 0x11), ("B", 13, 0x322)],
        )
        self.assertIn("assuming CTRL=0x0", self.warnings)

    def test_a_mistyped_register_is_refused(self):
        self.read(self.BODY, "010a10", "time")
        files = (self.folder / "dump.bin", "-a", self.folder / "d.xml")
        done = self.sightline("decode", *files, "--reg", "CRTL=1", status=2)
        self.assertIn("has no register CRTL", done.stderr)

    def test_an_own_clock_is_not_merged_and_unverified_is_said(self):
        root = "clock='own' unverified='Only a guess.'"
        self.read(self.BODY, "010a10 010c10", "time", root=root)
        self.assertIn("Only a guess. [unverified]", self.warnings)
        listing = self.write("l.txt", "Timestamp: 11 ns, DDDI1, Read, Address: 0x0\n")
        files = (self.folder / "dump.bin", listing, "-a", self.folder / "d.xml")
        self.assertEqual(pick(self.decode(*files), "source"), [("DDDI1",), ("A",), ("A",)])
        self.assertIn("[clocks-differ]", self.warnings)


class Manual(Described):
    def test_the_built_in_files_fit_the_schema(self):
        files = list(SCHEMA.parent.glob("*.xml"))
        self.assertGreaterEqual(len(files), 5)
        self.validate(*files)

    def test_the_reference_s_example(self):
        text = re.search("```xml\n(.*?)```", (ROOT / "docs/descriptions.md").read_text(), re.DOTALL)
        path = self.write("tiny.xml", text[1])
        self.validate(path)
        events = self.dump(path, "01 feffff 00000080  02 010000 04000080")
        self.assertEqual(
            pick(events, "type", "time", "address", "write"),
            [("ddr", 0xFFFFFE, 0x80000000, True), ("ddr", 0x1000001, 0x80000004, False)],
        )

    def test_the_guide_s_commands_print_what_it_shows(self):
        guide = (ROOT / "docs/writing-a-description.md").read_text()
        steps = re.findall("```xml\n(.*?)```.*?```console\n(.*?)```", guide, re.DOTALL)
        self.assertEqual(len(steps), 2)
        with contextlib.ExitStack() as stack:
            stack.callback(os.chdir, os.getcwd())
            os.chdir(self.folder)
            for description, session in steps:
                self.validate(self.write("memmon.xml", description))
                make, command, *shown = session.splitlines()
                dump = re.fullmatch(r"\$ echo (.*) \| xxd -r -p > (.*)", make)
                self.write(dump[2], bytes.fromhex(dump[1]))
                output = self.sightline(*shlex.split(command)[2:]).stdout
                self.assertEqual(output.splitlines(), shown)
