#!/usr/bin/env bats
# `bus` on listings, whose answers are exact. questions_board.bats has source lines.
load common
load questions

CORE0='MasterID: 0x0 (Core0)'
CORE1='MasterID: 0x1 (Core1)'
DMA='MasterID: 0x20 (DMA0)'

faults() {
    answer '[.findings[] | "\(.kind) \(.subject) \(.count)"] | join(", ")' bus "$@"
}

observations() {
    answer '[.observations[] | "\(.kind) \(.subject) \(.count)"] | join(", ")' bus "$@"
}

# exchange TIME LATENCY ADDRESS [FIELDS-OF-THE-RESPONSE]
exchange() {
    echo "$1 NoC, acl, Read, Address: $3, Kind: request, $CORE0, Tag: 1, Size: 4"
    echo "$(($1 + $2)) NoC, acl, Kind: response, $CORE0, Tag: 1${4:+, $4}"
}

@test "accesses outside the map, and forbidden ones" {
    listing ddr <<END
100 DDDI1, Write, Address: 0x8000_0000, Size: 4, $CORE0
200 DDDI1, Read, Address: 0x8000_0000, Size: 4, $CORE1
90000 DDDI1, Write, Address: 0x8000_0FFE, Size: 4, $CORE1
91000 DDDI1, Write, Address: 0x9000_0000, Size: 4, $DMA
END
    is "$(faults ddr)" ""
    contains "$(said bus ddr)" "No faults found." "give one with --memory RANGE"
    is "$(faults ddr --memory 0x8000_0000..0x9000_0000)" "unmapped 0x9000_0000 1"
    is "$(faults ddr --forbid 0x8000_1000+1)" "forbidden 0x8000_0FFE 1"
    is "$(faults ddr --forbid 0x8000_1002+1)" ""
    is "$(faults ddr --forbid 'read:0x8000_0000+0x2000')" "forbidden 0x8000_0000 1"
    is "$(faults ddr --forbid 'write:0x8000_0000+0x2000@!Core0')" "forbidden 0x8000_0FFE 1"
    contains "$(said bus ddr --forbid 0x9000_0000)" "DMA0: 1 write" "No line: a device made it."
    sed 's/DMA0/CPU/' ddr >renamed
    contains "$(said bus renamed --forbid 0x9000_0000)" "No line: only a master named CoreN"
    run -3 sightline bus ddr --forbid 0x10@DAM0 --strict
    contains "$output" "no master 'DAM0'; the nearest name is DMA0"
}

@test "an address that is hit again and again" {
    seq 200 | awk '{ printf "%d DDDI1, Read, Address: 0x%x\n", 10 * $1, $1 % 2 ? 4096 : 8192 + 8 * $1 }' | listing ddr
    is "$(observations ddr)|$(faults ddr)" "hot 0x0000_1000 100|"
    sed 's/DDDI1/NoC, acl/' ddr >one
    sed 's/DDDI1/NoC, cci/' ddr >other
    is "$(observations one other)" "hot 0x0000_1000 100"
}

@test "slow accesses stand out, and are faults past a limit" {
    for i in {1..20}; do exchange $((10000 * i)) $((i == 7 ? 3000 : 40)) $((64 * i)); done | listing noc
    is "$(observations noc)|$(faults noc)" "slow acl 1|"
    is "$(faults noc --slow 3us)|$(faults noc --slow 3001ns)" "slow acl 1|"
    is "$(answer '.findings[0].accesses[0].address' bus noc --slow 2us)" 0x1c0
    sed -E 's/([0-9]) ns/\1 ticks/g' noc >ticks
    refuses 1 "give --clock-hz, or --slow in ticks" bus ticks --slow 3us
    is "$(faults ticks --clock-hz 1_000_000 --slow 3000ticks)|$(faults ticks --clock-hz 1_000_000 --slow 3001ticks)" "slow acl 1|"
}

@test "two masters' writes: a lost update, no order, a flag between them, and far apart" {
    local at='Address: 0x100, Size: 4' flag='Address: 0x200, Size: 4'
    listing lost <<END
100 DDDI1, Read, $at, $CORE0
110 DDDI1, Read, $at, $CORE1
120 DDDI1, Write, $at, $CORE0
130 DDDI1, Write, $at, $CORE1
END
    listing flagged <<END
100 DDDI1, Write, $at, $CORE0
110 DDDI1, Write, $flag, $CORE0
120 DDDI1, Read, $flag, $CORE1
130 DDDI1, Write, $at, $CORE1
END
    grep -v 0x200 flagged >bare
    sed '2a Timestamp: 115 ns, DDDI1, Gap: overflow' flagged | grep -v 0x200 >gapped
    sed '$s/Size/Cache: write-back, Size/' bare >cached
    contains "$(said bus lost)" "race: Core0 and Core1 wrote 0x0000_0100" "lost an update 1 time"
    is "$(faults bare)" "race 0x0000_0100 1"
    is "$(faults bare --window 20ns)" ""
    # With no instruction trace, an interrupt may have come between them.
    sed 's/ 130 ns/ 2000 ns/' bare >later
    is "$(faults later)|$(observations later)" "|shared 0x0000_0100 1"
    listing core <<<"50 ETM, Core1, PC: 0x1000"
    is "$(faults later core)" "race 0x0000_0100 1"
    is "$(faults flagged)|$(observations flagged)" "|shared 0x0000_0100 1"
    is "$(faults gapped)|$(faults cached)" "|"
}

@test "the example of a lost update is one, and not the orderly writes that outnumber it" {
    local at='Address: 0x100, Size: 4'
    listing lost <<END
100 DDDI1, Read, $at, $CORE0
110 DDDI1, Read, $at, $CORE1
120 DDDI1, Write, $at, $CORE0
130 DDDI1, Write, $at, $CORE1
140 DDDI1, Read, $at, $CORE0
150 DDDI1, Write, $at, $CORE0
160 DDDI1, Read, $at, $CORE1
170 DDDI1, Write, $at, $CORE1
END
    is "$(answer '[.findings[].accesses[].time]' bus lost)" "[120,130]"
}

@test "a flag on a channel that is left out makes no race, and a lost update still does" {
    local at='Address: 0x100, Size: 4' flag='Address: 0x240, Size: 4'
    listing flagged <<END
100 DDDI1, Write, $at, $CORE0
110 DDDI2, Write, $flag, $CORE0
120 DDDI2, Read, $flag, $CORE1
130 DDDI1, Write, $at, $CORE1
END
    is "$(faults flagged --source DDDI1)" ""
    contains "$(said bus flagged --source DDDI1)" "lacks the DDR channel DDDI2"
    sed "1i Timestamp: 90 ns, DDDI1, Read, $at, $CORE1" flagged >lost
    is "$(faults lost --source DDDI1)" "race 0x0000_0100 1"
}

@test "errors, requests never answered, and storms of retries" {
    {
        exchange 100 40 0x1000 "Error: DEC, Outcome: error"
        echo "200 NoC, acl, Read, Address: 0x2000, Kind: request, $DMA, Tag: 1"
        for i in {1..8}; do exchange $((1000 * i)) 40 0x3000 "Outcome: retry"; done
        exchange 9000 40 0x4000 "Outcome: retry"
        echo "9100 NoC, acl, Read, Address: 0x5000, Kind: request, $CORE1, Tag: 1"
    } | listing noc
    is "$(faults noc)" "error 0x0000_1000 1, unanswered 0x0000_2000 1, retries 0x0000_3000 8"
    is "$(observations noc)" "unanswered 0x0000_5000 1, retries 0x0000_4000 1"
    contains "$(said bus noc)" "got an error response (DEC)" "1 read by DMA0 at 0x0000_2000 on acl never got an answer"
    sed -i '/^Timestamp: 4040 /a Timestamp: 4500 ns, NoC, acl, Gap: overflow' noc
    is "$(faults noc)" "error 0x0000_1000 1"
}

@test "traffic over time, by port and master, with the busiest periods" {
    {
        seq 0 1024 127000 | sed "s/\$/ DDDI1, Read, Address: 0x40, Size: 8, $CORE0/"
        seq 65536 65545 | sed "s/\$/ DDDI2, Write, Address: 0x80, Size: 64, $DMA/"
    } | sort -n | listing ddr
    is "$(answer '[.ports[], .masters[] | "\(.name) \(.accesses) \(.bytes) \([.periods[].bytes] | add)"]' bus ddr)" \
        '["DDDI1 125 1000 1000","DDDI2 10 640 640","Core0 125 1000 1000","DMA0 10 640 640"]'
    is "$(answer '.ports[1] | [.period, .busiest[0].time, .busiest[0].bytes]' bus ddr)" "[1024,65536,640]"
    contains "$(said bus ddr)" "DDDI2 ddr 10 640 5.0 625.0 65536"
}

@test "congestion is found in statistics, and is not put down to another port's masters" {
    for i in {1..20}; do
        local load="Queue Depth: 1, Mean Latency: 40 ns"
        ((i < 11 || i > 15)) || load="Queue Depth: 30, Mean Latency: 400 ns"
        echo "$((1024 * i - 500)) NoC, cci, Read, Address: $((64 * i)), Size: 4, $CORE0"
        echo "$((1024 * i - 1)) NoC, acl, Kind: statistics, $load, Period: 1024 ns, Packets: 64, Bytes: 4096"
    done | listing noc
    run answer '.findings[].summary' bus noc
    contains "$output" "acl was congested between 10240 and 15360 ns: answers took 400 ns on average, against 40"
    lacks "$output" Core0
    is "$(answer '.ports[] | select(.name == "acl") | [.queue_depth, .max_latency]' bus noc)" "[30,400]"
}

suspects() {
    listing who <<END
1000 ETM, Core0, PC: 0x2000, Instruction: STR R0, [R2]
1000 ETM, Core1, PC: 0x3000, Instruction: STR R0, [R2]
4000 STM, MasterID: 0xA, Event: 0x1 (Early)
4500 STM, MasterID: 0xA, Event: 0x2 (Near)
4600 ETM, Core0, PC: 0x2004, Instruction: STR R0, [R2]
4700 ETM, Core0, PC: 0x2008, Instruction: LDR R0, [R2]
4800 ETM, Core1, PC: 0x3004, Instruction: STR R1, [R3]
5000 DDDI1, Write, Address: 0x8000_1000, Data: 0xDEADBEEF, Byte Enables: 0xF$1
5100 ETM, Core1, PC: 0x3008, Instruction: STR R1, [R3]
5200 STM, MasterID: 0xA, Event: 0x3 (Next)
END
}

candidates() {
    answer '[.who.accesses[].candidates[] | "\(.core) \(.address)"] | join(", ")' bus who --who 0x8000_1002 "$@"
}

@test "who lists every candidate that the stamps leave, and the markers around" {
    suspects
    is "$(candidates)" "Core0 0x2004, Core1 0x3004"
    is "$(candidates --skew 300ns)" "Core1 0x3004"
    contains "$(said bus who --who 0x8000_1000)" "The stamps leave 2 candidates" "if the address is cacheable" \
        "After marker Near at 4500 ns" "Before marker Next at 5200 ns"
    suspects ", $CORE0"
    is "$(candidates)" "Core0 0x2004"
    sed -i '/0x2008/a Timestamp: 4750 ns, ETM, Core0, Gap: overflow' who
    contains "$(said bus who --who 0x8000_1000)" "it may have been another instruction"
}

@test "no line is blamed for a write-back" {
    suspects
    is "$(candidates --cacheable 0x8000_0000+0x10000)" ""
    suspects ", Cache: write-back"
    is "$(candidates)" ""
    contains "$(said bus who --who 0x8000_1000)" "1 write-back" "comes long after the store"
}

@test "an access that several monitors see counts once" {
    listing seen <<END
100 NoC, acl, Write, Address: 0x100, Size: 4, $CORE0
100 NoC, cci, Write, Address: 0x100, Size: 4, $CORE0
140 DDDI1, Write, Address: 0x100, Size: 4, Data: 0x7, $CORE0
90000 NoC, bm, Write, Address: 0x100, Size: 4, $DMA
END
    is "$(answer '.who | [.count, .accesses[].source]' bus seen --who 0x100)" '[2,"bm","DDDI1"]'
    is "$(faults seen --forbid 0x100@Core0)" "forbidden 0x0000_0100 1"
    is "$(answer '[.masters[] | .accesses] | max' bus seen)" 1
}

@test "data trace names the instruction itself" {
    copy_script etm3-data-addresses
    is "$(answer '.who.accesses[].candidates[] | [.function, .address, .evidence]' \
        bus etm3-data-addresses --who 0x4000_2001)" '["main","0x1008","traced"]'
}

@test "what cannot be answered says why" {
    suspects
    sed -E 's/[0-9]+ ns/unknown/' who >untimed
    grep DDDI who >alone
    grep ETM untimed >core
    contains "$(said bus alone core --who 0x8000_1000)" "No line:" "ETM.Timestamps=true"
    contains "$(said bus who --who 0x10)" "had no access" "what a cache serves" "--map"
    contains "$(said bus untimed --who 0x8000_1000)" "No line: it has no timestamp" "Timestamp Enable Mask"
    contains "$(said bus alone --who 0x8000_1000)" "No line:" "ETM.Enable Trace=true"
    contains "$(said bus who --who 'write:0x8000_1000@Nobody')" "no access by Nobody, counting only writes"
    refuses 1 "DDDI1 Trace Enable=true" bus demo
    refuses 1 "ETM.Data Trace=Both" bus demo
    refuses 1 "no symbols to find 'config' in" bus who --who config
    refuses 2 "VIRTUAL=PHYSICAL+SIZE" bus who --map 0x10
    refuses 2 "is not a decimal or 0x number" bus who --who 0xZZ
    refuses 2 "--slow needs a time above 0" bus who --slow 5insns
}
