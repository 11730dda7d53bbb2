"""Writes perf.data files, record by record."""

import struct

IP, TID, TIME, ADDR, ID, CPU, PERIOD, STREAM_ID, IDENTIFIER = (
    1,
    2,
    4,
    8,
    0x40,
    0x80,
    0x100,
    0x200,
    0x10000,
)
USUAL = IP | TID | TIME | CPU | PERIOD | IDENTIFIER
TRUNCATED, OVERWRITE, RAW = 1, 2, 0x100
KERNEL, USER, GUEST = 1, 2, 5
CORESIGHT_PMU = 8
PID = 100


def words(*values):
    return b"".join(struct.pack("<Q", value % 2**64) for value in values)


def halves(*values):
    return b"".join(struct.pack("<I", value % 2**32) for value in values)


def padded(data):
    return data + bytes(-len(data) % 8)


def string(text):
    return padded(text.encode() + b"\0")


def record(kind, body, misc=0):
    return struct.pack("<IHH", kind, misc, 8 + len(body)) + body


def etm4(cpu, config=0x40):
    return (
        0x4040404040404040,
        cpu,
        [config, 0x10 + 2 * cpu, 0x28000EA1, 0x4100F422, 0x20001088, 0, 0xCC],
    )


def ete(cpu, config=0x40):
    return 0x5050505050505050, cpu, etm4(cpu, config)[2] + [0x47715A13]


def etm3(cpu, idr=0x410CF250):
    return 0x3030303030303030, cpu, [0, 0x10 + 2 * cpu, 0x344008F2, idr]


def ptm(cpu):
    return etm3(cpu, 0x411CF312)


def stored_zstd(data):
    """An unfinished zstd frame, as perf leaves it, of blocks that are not compressed."""
    blocks = [data[at : at + 1000] for at in range(0, len(data), 1000)]
    return b"\x28\xb5\x2f\xfd\x00\x58" + b"".join(
        (len(block) << 3).to_bytes(3, "little") + block for block in blocks
    )


class Recording:
    """Records are a microsecond apart, unless one is given its time."""

    def __init__(self, events=((0, 0),), sample_type=USUAL, attr_size=128, names=None):
        self.events, self.sample_type, self.attr_size = events, sample_type, attr_size
        self.names = names
        self.records, self.build_ids, self.heads = [], [], {}
        self.now = 1000
        self.per_thread = False
        self.clock_data = b""
        self.machine = b""

    def fields(self, order, pid=PID, tid=None, cpu=0, time=None, event=0, ip=0, period=0):
        self.now += 1000
        values = {
            IP: words(ip),
            TID: halves(pid, pid if tid is None else tid),
            ADDR: words(0xBAD),
            TIME: words(self.now if time is None else time),
            CPU: halves(cpu, 0),
            PERIOD: words(period),
            STREAM_ID: words(0xBAD),
            ID: words(event + 1),
            IDENTIFIER: words(event + 1),
        }
        return b"".join(values[field] for field in order if self.sample_type & field)

    def add(self, kind, body, misc=0, **origin):
        trailer = self.fields((TID, TIME, ID, STREAM_ID, CPU, IDENTIFIER), **origin)
        self.records.append(record(kind, body + trailer, misc))

    def sample(self, ip, mode=USER, **origin):
        order = (IDENTIFIER, IP, TID, TIME, ADDR, ID, STREAM_ID, CPU, PERIOD)
        self.records.append(record(9, self.fields(order, ip=ip, **origin), mode))

    def mmap(
        self, path, address, pid=PID, offset=0x1000, size=0x1000, build_id=None, prot=5, **origin
    ):
        identity = (halves(len(build_id)) + build_id if build_id else b"").ljust(24, b"\0")
        body = halves(pid, pid) + words(address, size, offset) + identity + halves(prot, 2)
        self.add(10, body + string(path), USER | (0x4000 if build_id else 0), pid=pid, **origin)

    def kernel_mmap(self, path, address, size=0x10000, offset=0):
        self.add(1, halves(-1, 0) + words(address, size, offset) + string(path), KERNEL, time=0)

    def fork(self, pid, parent, tid=None):
        self.add(7, halves(pid, parent, tid or pid, parent) + words(self.now), pid=parent)

    def exec(self, pid=PID):
        self.add(3, halves(pid, pid) + string("program"), 0x2000, pid=pid)

    def lost(self, count):
        self.add(2, words(1, count))

    def throttle(self, time):
        self.add(5, words(time, 1, 1), time=time)
        self.add(6, words(time + 500, 1, 1), time=time + 500)

    def time_conversion(self, shift, multiplier, zero):
        self.records.append(record(79, words(shift, multiplier, zero)))

    def clock(self, ns, wall_ns, clock_id=4):
        self.clock_data = halves(1, clock_id) + words(wall_ns, ns)

    def round(self, time, *readings):
        """Each reading is an event, and its running totals: the count, enabled and running."""
        for event, *totals in readings:
            self.records.append(record(76, words(event + 1, 0, *totals)))
        self.records.append(record(77, words(0, time)))

    def build_id(self, path, value, mode=USER):
        self.build_ids.append(record(67, halves(-1) + value.ljust(24, b"\0") + string(path), mode))

    def metadata(self, units, version=1, snapshot=False, extra=()):
        body = words(3, version, CORESIGHT_PMU << 32 | len(units), snapshot)
        for magic, cpu, registers in units:
            count = [len(registers) + len(extra)] if version else []
            body += words(magic, cpu, *count, *registers, *extra)
        self.records.append(record(70, body))

    def hardware_id(self, cpu, trace_id, sink=0):
        self.add(21, words(bool(sink) << 56 | sink << 8 | trace_id), cpu=cpu)

    def aux(self, offset, size, flags=0, **origin):
        self.add(11, words(offset, size, flags), **origin)

    def chunk(self, offset, data, cpu=0, tid=PID):
        where = halves(0, tid, -1, 0) if self.per_thread else halves(cpu, -1, cpu, 0)
        self.records.append(record(71, words(len(padded(data)), offset, 0) + where) + padded(data))

    def trace(self, data, flags=0, cpu=0, pid=PID):
        """One run of a trace unit: its AUX record, and its bytes."""
        queue = pid if self.per_thread else cpu
        head = self.heads.get(queue, 0)
        self.aux(head, len(data), flags, cpu=cpu, pid=pid)
        self.chunk(head, data, cpu, pid)
        self.heads[queue] = head + len(data)

    def compress(self, second_version=False):
        """Splits the stream without regard to the records in it."""
        stream = stored_zstd(b"".join(self.records))
        parts = [stream[at : at + 104] for at in range(0, len(stream), 104)]
        self.records = [
            record(83, words(len(part)) + padded(part)) if second_version else record(81, part)
            for part in parts
        ]

    def attr(self, index):
        kind, config = self.events[index]
        head = halves(kind, self.attr_size) + words(config, 4000, self.sample_type, 0, 1 << 18)
        return head.ljust(self.attr_size, b"\0")

    def event_names(self):
        return halves(len(self.events), self.attr_size) + b"".join(
            self.attr(i) + halves(1, len(string(name))) + string(name) + words(i + 1)
            for i, name in enumerate(self.names)
        )

    def as_pipe(self):
        attrs = [record(64, self.attr(i) + words(i + 1)) for i in range(len(self.events))]
        names = [
            record(78, words(2, i + 1) + string(name)) for i, name in enumerate(self.names or ())
        ]
        return b"PERFILE2" + words(16) + b"".join(attrs + names + self.build_ids + self.records)

    def as_file(self):
        count = len(self.events)
        ids = words(*range(1, count + 1))
        attrs = b"".join(self.attr(i) + words(104 + 8 * i, 8) for i in range(count))
        data = b"".join(self.records)
        start = 104 + len(ids) + len(attrs)
        features = {2: b"".join(self.build_ids), 6: self.machine}
        features[12] = self.event_names() if self.names else b""
        features[29] = self.clock_data
        features = {bit: body for bit, body in features.items() if body}
        table, bodies = b"", b""
        for body in features.values():
            table += words(start + len(data) + 16 * len(features) + len(bodies), len(body))
            bodies += body
        header = b"PERFILE2" + words(
            104,
            self.attr_size + 16,
            104 + len(ids),
            len(attrs),
            start,
            len(data),
            0,
            0,
            sum(1 << bit for bit in features),
            0,
            0,
            0,
        )
        return header + ids + attrs + data + table + bodies


def coresight(units=None, sample_type=USUAL, **metadata):
    recording = Recording(events=((CORESIGHT_PMU, 0x4000),), sample_type=sample_type)
    recording.metadata([etm4(0)] if units is None else units, **metadata)
    return recording
