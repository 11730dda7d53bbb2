#!/usr/bin/env bats
# `history` on listings, whose answers are exact. questions_board.bats has stacks and lines.
load common
load questions

story() {
    listing story <<'END'
100 DDDI1, Write, Address: 0x8000_0000, Data: 0x12345678, Byte Enables: 0xF
200 STM, MasterID: 0xA, Event: 0x1001 (Start)
300 ETM, Core0, PC: 0x2000_1000, Instruction: LDR R0, [R1]
310 ETM, Core0, PC: 0x2000_1004, Instruction: STR R0, [R2]
350 DDDI1, Write, Address: 0x8000_1000, Data: 0xDEADBEEF, Byte Enables: 0xF
400 STM, MasterID: 0xA, Event: 0x1001 (Start)
500 ETM, Core0, Exception: 0xE (IRQ), Return Address: 0x2000_1008
600 STM, MasterID: 0xA, Event: 0x1002 (Stop)
END
}

times() {
    answer '[.events[].time] | join(" ")' history "$@"
}

@test "the events end just before each kind of point" {
    story
    is "$(times story)" "100 200 300 310 350 400 500 600"
    is "$(times story --before end -n 2)" "500 600"
    is "$(times story --before exception -n 2)" "350 400"
    is "$(times story --before irq -n 1)" 400
    is "$(times story --before Start)" 100
    is "$(times story --before Start --nth 2 -n 1)" 350
    is "$(answer . history story --before Start --nth last)" "$(answer . history story --before Start --nth 2)"
    is "$(times story --before 0x1002 -n 1)" 500
    is "$(times story --before 0x2000_1004 -n 1)" 300
    is "$(times story --before 0x8000_1002 -n 1)" 310
    is "$(times story --before write:0x8000_1000+16 -n 1)" 310
}

@test "the events are those of JSON Lines" {
    is "$(answer .events history demo -n 100000)" "$(events . demo)"
    is "$(answer '.events[-1]' history demo --instructions)" "$(events '.[-1]' demo --instructions)"
}

@test "the text has instructions, markers and accesses" {
    story
    contains "$(said history story --before Stop)" "Before Stop (occurrence 1), on STM at 600 ns" \
        "310 ns 0x2000_1004 STR R0, [R2]" "exception IRQ" "350 ns write 0x8000_1000 = 0xDEADBEEF" \
        "marker Start = 0x1001, master 0xA, channel 0, 2 times"
    contains "$(said history story --before 0x8000_0000)" "Nothing was traced before it."
}

@test "listings merge, and one with no time in common says so" {
    story
    grep -v STM story >hardware
    grep STM story >software
    is "$(times hardware software --before Stop -n 3)" "350 400 500"
    grep ETM story | sed -E 's/[0-9]+ ns/unknown/' >untimed
    contains "$(answer '.notes[]' history untimed software --before Stop)" "no timestamps relate them to the point: Core0"
    contains "$(said history untimed software --before exception)" "no timestamps relate this source"
}

@test "a marker within the bounds of an exception is shown, as in doubt" {
    listing near <<'END'
100 ETM, Core0, Exception: 0xE (IRQ), Until: 200 ns
150 STM, MasterID: 0xA, Event: 0x1 (Within)
250 STM, MasterID: 0xA, Event: 0x2 (Later)
END
    run said history near --before exception
    contains "$output" "marker Within" "may have come just after the point"
    lacks "$output" Later
}

@test "a loop is folded, with what led into it" {
    {
        echo "1 ETM, Core0, PC: 0x500, Instruction: MOV R0, #1"
        seq 10 2 20008 | awk '{ print $1 " ETM, Core0, PC: 0x1000"; print $1 + 1 " ETM, Core0, PC: 0x1004" }'
    } | listing spin
    contains "$(said history spin -n 5)" "MOV R0, #1" "loop, 10,000 turns:" \
        "In a loop at 0x0000_1000 for 10,000 turns, since 10 ns."
}

@test "no loop is counted across a gap" {
    seq 100 | awk '{ print $1 " ETM, Core0, " ($1 == 71 ? "Gap: overflow" : "PC: 0x1000") }' | listing cut
    is "$(answer '.cores[0].loop | [.turns, .time]' history cut)" "[29,72]"
    seq 100 | awk '{ print $1 " ETM, Core0, " ($1 % 2 ? "Gap: overflow" : "PC: 0x1000") }' | listing cut
    is "$(answer '.cores[0].loop' history cut)" null
}

@test "Cortex-M exception trace has exceptions too" {
    listing swo <<'END'
100 ITM, Port: 0, Event: 0x41
200 ITM, DWT: exception, Number: 15 (SysTick), Action: enter
300 ITM, DWT: exception, Number: 15 (SysTick), Action: exit
400 ITM, DWT: exception, Number: 3 (HardFault), Action: enter
END
    is "$(times swo --before exception)" 100
    contains "$(said history swo --before HardFault)" "Before exception HardFault" "exception SysTick, exit"
}

@test "a point that is absent says what is near, or what is missing" {
    story
    grep STM story >software
    grep ETM story >core
    refuses 1 "the nearest names are Start and Stop" history story --before Strat
    refuses 1 "the nearest names are main" history demo --before mian
    refuses 1 "give the unstripped program with --elf" history story --before function:main
    refuses 1 "occurs 2 times in the trace, so there is no occurrence 3" history story --before Start --nth 3
    refuses 1 "ETM.Enable Trace=true" history software --before exception
    refuses 1 "STM.Enable Trace=true" history core --before marker
    refuses 1 "DDDI1 Trace Enable=true" history core --before write:0x10
    refuses 1 "give marker:0x77" history story --before 0x77
    refuses 2 "--nth needs a whole number above 0" history story --nth 0
    refuses 2 "--nth goes with --before" history story --nth 2
    refuses 2 "at most 1,000,000" history story -n 1000001
    refuses 2 "is no range" history story --before 0x20..0x10
}

@test "hostile names stay text" {
    local name=$'a"<b>\\%s\e[2J'
    listing hostile <<END
100 STM, MasterID: 0xA, Event: 0x1 ($name)
110 ETM, Core0, PC: 0x1000, Instruction: $name
200 NoC, acl, Write, Address: 0x10, Kind: request, MasterID: 0x20 ($name), Tag: 1
250 NoC, acl, Kind: response, MasterID: 0x20 ($name), Tag: 1, Error: $name, Outcome: error
300 STM, MasterID: 0xA, Event: 0x1 ($name)
END
    for command in history latency bus; do
        run said $command hostile
        contains "$output" '"<b>'
        lacks "$output" $'\e'
        contains "$(answer '.. | strings' $command hostile)" 'a"<b>'
    done
}

@test "a fault is found among interrupts, whatever the core calls it" {
    local name
    for name in "Data fault" "Prefetch abort" HardFault "Undefined instruction"; do
        listing crash <<END
100 ETM, Core0, Exception: 0xE (IRQ)
200 ETM, Core0, Exception: 0xC ($name)
END
        is "$(times crash --before fault)" 100
        is "$(times crash --before exception:fault)" 100
    done
    contains "$(said history crash --before exception)" "for a crash, give --before fault"
    story
    refuses 1 "the trace has no fault" history story --before fault
}

@test "code without symbols is told how to get them" {
    lacks "$(said history demo)" "with no symbols"
    llvm-strip demo/program.elf -o stripped.elf
    contains "$(said history demo/buffer_0.bin --protocol etm4 --id 0x10 --elf stripped.elf)" "with no symbols"
}
