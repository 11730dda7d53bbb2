#!/usr/bin/env bats
# `latency` on listings, whose answers are exact. questions_board.bats has real programs.
load common
load questions

BEGIN='STM, MasterID: 0xA, Event: 0x1 (Begin)'
END='STM, MasterID: 0xA, Event: 0x2 (End)'
PAIR=(--start Begin --end End)

figures() {
    answer '.latencies[0] | "\(.count) \(.min) \(.median) \(.p99) \(.max) \(.unit)"' latency "$@"
}

# range TIME ADDRESS COUNT [BRANCH]
range() {
    printf '%s ETM, Core0, PC: %#x, End: %#x, Instructions: %s%s\n' "$1" "$2" $(($2 + 4 * $3)) "$3" "${4:+, Branch: $4}"
}

@test "marker to marker: the figures, the histogram and the worst case" {
    # The lengths are 1 to 200, shuffled, and the 200 comes 27th.
    seq 200 | awk -v begin="$BEGIN" -v end="$END" \
        '{ print 1000 * $1 " " begin; print 1000 * $1 + ($1 * 37) % 200 + 1 " " end }' | listing pairs
    is "$(figures pairs "${PAIR[@]}")" "200 1 100 198 200 ns"
    is "$(answer '.latencies[0] | [.worst.nth, .worst.start.time, ([.histogram[].count] | add)]' \
        latency pairs "${PAIR[@]}")" "[27,27000,200]"
    contains "$(said latency pairs "${PAIR[@]}")" "200 1 100 198 200 ns" "16..31 16 ####" \
        "Worst case: 200 ns, occurrence 27, on STM at 27000 ns"
    is "$(answer '[.latencies[].name]' latency pairs)" '["End to Begin","Begin to End"]'
}

@test "each master ends its own starts" {
    listing two <<<"100 $BEGIN
110 ${BEGIN/0xA/0xB}
150 $END
410 ${END/0xA/0xB}"
    is "$(figures two "${PAIR[@]}")" "2 50 50 300 300 ns"
}

@test "marker to an access in a range, from two listings" {
    listing software <<<"100 $END
1000 $BEGIN
2000 $BEGIN"
    listing hardware <<'END'
1100 DDDI1, Read, Address: 0x8000_0000, Size: 4
1200 DDDI1, Write, Address: 0x8000_0100, Size: 4
1300 DDDI1, Write, Address: 0x8000_00FC, Size: 4, MasterID: 0x20 (DMA0)
2010 DDDI1, Write, Address: 0x8000_0000, Size: 4, MasterID: 0x0 (Core0)
2020 DDDI1, Write, Address: 0x8000_0000, Size: 4, MasterID: 0x20 (DMA0)
END
    local both=(software hardware --start Begin --end)
    is "$(figures "${both[@]}" write:0x8000_0000..0x8000_0100)" "2 10 10 300 300 ns"
    is "$(figures "${both[@]}" 0x8000_0000+256)" "2 10 10 100 100 ns"
    is "$(figures "${both[@]}" write:0x8000_0000+256@DMA0)" "2 20 20 300 300 ns"
    is "$(figures "${both[@]}" write:0xC000_0000+256 --map 0xC000_0000=0x8000_0000+0x1000)" "2 10 10 300 300 ns"
    is "$(answer '.latencies[0].worst | [.master_name, .address, .marker_before]' latency "${both[@]}" \
        write:0x8000_0000+256)" '["DMA0","0x800000fc","End"]'
}

@test "nothing is joined across a gap on either side" {
    listing gaps <<END
100 $BEGIN
110 $END
120 DDDI1, Write, Address: 0x10
200 $BEGIN
250 STM, Gap: overflow
300 $END
400 $BEGIN
450 DDDI1, Gap: overflow
470 $END
900 DDDI1, Write, Address: 0x10
END
    is "$(figures gaps "${PAIR[@]}")" "2 10 10 70 70 ns"
    is "$(figures gaps --start Begin --end write:0x10)" "1 20 20 20 20 ns"
    contains "$(said latency gaps "${PAIR[@]}")" "Left out: 1 start with no end before a gap"
}

@test "a time between two stamps gives bounds" {
    listing bounded <<<"100 $BEGIN, Until: 120 ns
200 $END, Until: 250 ns"
    is "$(answer '.latencies[0] | [.max, .max_upper]' latency bounded "${PAIR[@]}")" "[80,150]"
}

@test "a request to its completion, by its tag" {
    listing link <<'END'
100 PXDI0, Read, Address: 0x1000, Kind: request, MasterID: 0x0 (Root), Tag: 1
110 PXDI0, Read, Address: 0x2000, Kind: request, MasterID: 0x0 (Root), Tag: 2
150 PXDI0, Kind: response, MasterID: 0x0 (Root), Tag: 2
800 PXDI0, Kind: response, MasterID: 0x0 (Root), Tag: 1
900 PXDI0, Read, Address: 0x3000, Kind: request, MasterID: 0x0 (Root), Tag: 1
950 PXDI0, Gap: overflow
9000 PXDI0, Kind: response, MasterID: 0x0 (Root), Tag: 1
END
    is "$(figures link --requests)" "2 40 40 700 700 ns"
    is "$(answer '.latencies[0] | [.name, .worst.address]' latency link)" '["PXDI0 read by Root","0x1000"]'
}

@test "a handler, and the way to it" {
    {
        range 100 0x1000 2
        echo "110 ETM, Core0, Exception: 0xE (IRQ), Return Address: 0x1008"
        range 120 0x280 3 indirect-call
        range 150 0x5000 10 return
        range 200 0x28c 1 exception-return
        range 210 0x1008 2
    } | listing interrupt
    is "$(figures interrupt --handler irq --unit insns)" "1 14 14 14 14 instructions"
    is "$(figures interrupt --start exception --end 0x5000)" "1 40 40 40 40 ns"
    is "$(answer '.latencies[1] | [.kind, .max]' latency interrupt --handler all)" '["dispatch",40]'
    refuses 1 "no exception or function 'IRK'; the nearest name is [IRQ]" latency interrupt --handler IRK
}

@test "handlers in Cortex-M exception trace, nested and cut" {
    listing swo <<'END'
100 ITM, DWT: exception, Number: 15 (SysTick), Action: enter
120 ITM, DWT: exception, Number: 2 (NMI), Action: enter
150 ITM, DWT: exception, Number: 2 (NMI), Action: exit
151 ITM, DWT: exception, Number: 15 (SysTick), Action: return
200 ITM, DWT: exception, Number: 15 (SysTick), Action: exit
300 ITM, DWT: exception, Number: 15 (SysTick), Action: enter
310 ITM, Gap: overflow
900 ITM, DWT: exception, Number: 15 (SysTick), Action: exit
END
    is "$(answer '[.latencies[] | [.name, .count, .max, .unfinished]]' latency swo)" \
        '[["[SysTick]",1,100,1],["[NMI]",1,30,0]]'
    is "$(figures swo --handler nmi)" "1 30 30 30 30 ns"
}

@test "a stopped clock gives no durations" {
    for _ in {1..40}; do printf '0 %s\n' "$BEGIN" "$END"; done | listing stopped
    is "$(answer '[.latencies, .warnings[0].code]' latency stopped)" '[[],"clock-stopped"]'
    refuses 1 "no running clock in common" latency stopped "${PAIR[@]}"
}

@test "a question that the capture cannot answer says what is missing" {
    listing markers <<<"100 $BEGIN
110 $END"
    listing single <<<"100 ETM, Core0, PC: 0x1000"
    sed 's/1.0 ns/unknown/' markers >untimed
    refuses 1 "the nearest name is End" latency markers --start Begin --end Emd
    refuses 1 "the nearest name is main" latency demo --function mian
    refuses 1 "ETM.Enable Trace=true" latency markers --handler all
    refuses 1 "PXDI0.Enable Trace=true" latency markers --requests
    refuses 1 "DDDI1 Trace Enable=true" latency markers --start Begin --end write:0x10
    refuses 1 "ETM.Cycle Counts=true" latency markers --unit cycles
    refuses 1 "STM.Timestamp=true" latency untimed "${PAIR[@]}"
    refuses 1 "does not show calls" latency single --function all
    refuses 2 "needs both --start and --end" latency markers --start Begin
    refuses 2 "--unit is time, ns, cycles, instructions or insns, not 'feet'" latency markers --unit feet
}

@test "a pair whose end never follows its start does not blame the timestamps" {
    listing backwards <<'END'
100 STM, MasterID: 0xA, Event: 0x1002 (Stop)
200 STM, MasterID: 0xA, Event: 0x1001 (Start)
END
    is "$(answer '[.latencies[0].count, .latencies[0].unfinished, .notes]' latency backwards --start Start --end Stop)" "[0,1,[]]"
}
