#!/usr/bin/env bats
# history, latency and bus on recordings of the programs in tests/questions.
load common
load questions

PROGRAMS=$ROOT/tests/questions
MARKERS=(--markers "$PROGRAMS/markers.h")
BUSES=(--set 'acl.Enable Trace=true' --set 'PXDI0.Enable Trace=true')

# record PROGRAM FAULT [OPTION...]: makes ./program.elf and ./run.
record() {
    [ -x "$BUILD/sightline-board" ] || skip "the board was not built"
    SOURCE=$PROGRAMS/$1.c
    "$ROOT/examples/board/compile" a64 program.elf "$SOURCE" -DFAULT="$2"
    rm -rf run
    sightline record -c "$ROOT/examples/faults/settings.xml" "${@:3}" --target board -o run -- program.elf 2>/dev/null
}

# line COMMENT: the number of the program's line that ends in it.
line() {
    grep -n "/\* $1 \*/\$" "$SOURCE" | cut -d: -f1
}

@test "after a lock-up, history has the stack and the loop, through the interrupts" {
    record ticks LOCK_UP --duration 400us
    is "$(answer '.cores[0].loop | [.function, .line]' history run)" "[\"wait_for_ever\",$(line spin)]"
    contains "$(answer '[.cores[0].stack[] | "\(.function):\(.line)"] | join(" ")' history run)" \
        "wait_for_ever:$(line spin) main:$(line caller) board_start:"
    # Each turn loads `never` once.
    local loads turns
    loads=$(answer .who.count bus run --who never)
    turns=$(answer '.cores[0].loop.turns' history run)
    ((loads > 1000 && turns >= loads - 2 && turns <= loads))
    is "$(answer '.cores[0] | [.stack[0, 1].function]' history run --before odd --nth 2)" '["odd","step"]'
    contains "$(said history run --before return:step --instructions -n 3)" RET "ticks.c:"
    contains "$(said history run "${MARKERS[@]}" --before wait_for_ever)" simulated "loop, 64 turns:" "marker Done"
}

@test "a point may be a source line, or a place as answers write it" {
    record ticks NONE
    local odd at='[.before.nth, .cores[0].stack[0].line, .notes]'
    odd=$(line odd)
    is "$(answer "$at" history run --before "ticks.c:$odd")" "[1,$odd,[]]"
    is "$(answer "$at" history run --before "questions/ticks.c:$odd" --nth last)" "[32,$odd,[]]"
    is "$(answer "$at" history run --before "/src/ticks.c:$odd" --source-map "$PROGRAMS=/src")" "[1,$odd,[]]"
    is "$(answer '.cores[0].stack[0].function_offset' history run --before odd+0x4)" 4
    is "$(answer '.latencies[0].count' latency run --start "ticks.c:$odd" --end return:step)" 32
    fails "the nearest lines that do are $((odd + 1)) and" history run --before "ticks.c:$((odd + 2))"
    fails "the nearest name is ticks.c" history run --before "icks.c:$odd"
    fails "does not occur" history run --before "ticks.c:$(line spin)"
    local start=(configure --elf program.elf --set ETM0.Enable=true --set)
    is "$(said "${start[@]}" "ETM0.Start At=ticks.c:$odd" | cut -d'#' -f1)" "$(said "${start[@]}" "ETM0.Start At=odd" | cut -d'#' -f1)"
    refuses 1 "has no code" "${start[@]}" "ETM0.Start At=ticks.c:1"
}

@test "a line that is inlined twice counts twice, and a step lists the lines that ran" {
    record inlined 0
    contains "$(answer '[.before.nth, .notes[]] | join(" ")' history run --before "inlined.c:$(line body)" --nth last)" \
        "2 the compiler has copied or split"
    contains "$(said history run --before return:twice)" "inlined.c:$(line body), $(line between)" \
        "inlined.c:$(line body), $(line last)"
    # The STM has no stamps only because it has no events.
    is "$(answer .notes history run --before return:twice)" "[]"
    contains "$(answer '.notes[]' history run --before "inlined.c:$(line unrolled)" --nth last)" "several calls"
    fails "inlined, give FILE:LINE" history run --before clear
    refuses 1 "starts at 2 places" configure --elf program.elf --set ETM0.Enable=true \
        --set "ETM0.Start At=inlined.c:$(line body)"
}

@test "under a filter for one function, its calls are timed, and what is missing is put down to it" {
    record ticks NONE --set ETM0.Include=odd
    local calls='.latencies[0] | [.count + .unfinished, .count > 24, .instructions.min]'
    local length
    length=$(answer '.functions[0] | .instructions / .entries' profile run)
    is "$(answer "$calls" latency run --function odd)" "[32,true,$length]"
    fails "times, as under a filter)" history run --before even
    fails "the selected part of the trace" latency run --function even --from 1us
    run -0 sightline coverage run --source STM
    contains "$output" "--source leaves out cores"
    run -2 sightline bus run --who ticks.c:25
    contains "$output" "is a source line"
}

@test "under a filter, the last call is timed, and exceptions from hidden code are counted" {
    record ticks NONE --set ETM0.Include=on_tick
    is "$(answer '.latencies[0] | [.count, .unfinished]' latency run --function on_tick)" \
        "[$(answer '.functions[0].entries' profile run),0]"
    is "$(answer '.cores[0].stack[0].function' history run)" on_tick
    record ticks LOCK_UP --duration 203us --set ETM0.Exclude=wait_for_ever
    local all seen
    all=$(answer '.latencies[0].count' latency run --function on_tick)
    seen=$(answer '.latencies[0].count' latency run --handler IRQ)
    ((seen > 0 && all > seen))
    contains "$(answer '.notes[]' latency run --handler IRQ)" "leave out $((all - seen)) exception returns"
    sightline report run -o page.html
    grep -q "leave out $((all - seen)) exception returns" page.html
}

@test "a trigger on a variable's bare name is warned of, and doctor says that it never fired" {
    record ticks NONE --set Trigger.Stop=total --set DataStream.Mode=Overwrite
    contains "$(said doctor run)" "'total', had not stopped the buffer"
    local plan=(sightline configure --elf program.elf --set ETM0.Enable=true --set)
    contains "$("${plan[@]}" Trigger.Stop=total 2>&1)" "'store total' [not-code]"
    lacks "$("${plan[@]}" Trigger.Stop=odd 2>&1)" not-code
}

@test "a function that starts with inlined code stands at a line of its own" {
    record inlined 0
    is "$(answer '.functions[] | select(.name == "twice") | .line' coverage run)" "$(line between)"
}

@test "a source with no sync, or an empty selection, is named as the cause" {
    record ticks LOCK_UP --duration 400us --set DataStream.Location=DDR --set DataStream.Size=4KiB \
        --set DataStream.Mode=Overwrite --set 'DataStream.Sync Period=4KiB'
    fails "no sync from which to decode" history run --before exception:fault
    contains "$output" "[no-sync]"
    contains "$(said doctor run)" "[sync-overwritten]" "Sync Period"
    contains "$(sightline configure --set ETM0.Enable=true --set DataStream.Location=DDR --set DataStream.Size=4KiB \
        --set 'DataStream.Sync Period=4KiB' 2>&1)" "no sync left"
    record ticks NONE
    contains "$(sightline profile run --from 1s 2>&1)" "nothing to profile: the selection"
    contains "$(sightline profile run --source STM 2>&1)" "nothing to profile: --source leaves out cores"
}

@test "trace that goes off for good, and calls that a filter cuts, are not taken for whole" {
    record ticks NONE --set 'ETM0.Stop At=odd'
    local command
    for command in stats coverage history; do
        contains "$(said $command run)" "'ETM0.Stop At=odd'"
    done
    fails "1 time in the trace (filtered by" history run --before odd --nth 2
    record ticks NONE --set ETM0.Exclude=odd
    contains "$(answer '.notes[]' latency run)" "cuts short" "step (32)"
}

@test "diff leaves out what the good run did after a trigger stopped the bad one" {
    record ticks NONE
    mv run good
    record ticks NONE --set DataStream.Mode=Overwrite --set 'Trigger.Stop=odd hit 4'
    is "$(answer '[.differences[] | select(.change == "only-in-good" and .kind == "function")]' diff good run)" "[]"
    fails "does not occur in the selected part" history run --before trigger --to 2us
}

@test "diff keeps what the bad run left out just before its trigger" {
    local stop=(--set DataStream.Mode=Overwrite --set Trigger.Stop=commit)
    record unlock 0
    mv run whole
    record unlock 0 "${stop[@]}"
    mv run stopped
    record unlock 1 "${stop[@]}"
    contains "$(said diff stopped run)" "unlock is entered only in the good run"
    contains "$(said diff whole run)" "unlock is entered only in the good run"
}

@test "history and diff say how a failed run ended" {
    record ticks NONE
    mv run good
    record ticks LOCK_UP --board limit=20000
    contains "$(answer '.notes[]' history run)" "the run ended when"
    contains "$(said diff good run)" "last traced at"
}

@test "latency finds the slow call of a handler, and its line" {
    record ticks SLOW_HANDLER
    is "$(answer '.latencies[0] | [.name, .worst.nth, .worst.hottest.line, .max > 3 * .median_upper]' \
        latency run --handler IRQ)" "[\"[IRQ]\",3,$(line slow),true]"
    is "$(answer '[.latencies[] | [.kind, .count]] | unique_by(.[1]) | length' latency run --handler on_tick)" 1
    is "$(answer '.latencies[0] | [.count, .min, .worst.site.function]' latency run --function even --unit insns)" \
        '[32,5,"step"]'
    is "$(answer '.latencies[0].worst | [(.candidates | map(.function) | unique[]), .marker_before]' \
        latency run "${MARKERS[@]}" --start Begin --end Done)" '["main","Done"]'
}

@test "latency finds a task's longest wait" {
    record contexts 0
    is "$(answer '.latencies[0] | [.count, .median_upper < 4000, .max > 19000, .max_upper < 22000]' \
        latency run --task 1)" "[4,true,true,true]"
    fails "no task '9' was switched out" latency run --task 9
}

@test "locks, atomics and flags are no race" {
    record sharing 0
    is "$(answer '[.findings, ([.observations[] | select(.kind == "shared").subject] | sort)]' bus run)" \
        '[[],["atomic","ball","guarded","lock"]]'
    for part in --address=guarded --direction=write; do
        is "$(answer '[.findings, any(.notes[]; startswith("races are not"))]' bus run $part)" "[[],true]"
    done
    fails "--source leaves out bus monitors, such as DDDI1" bus run --source ETM1
    fails "the selection may leave it out" bus run --master Core7
    fails "--source leaves out cores, such as ETM0" history run --source STM --before main
    contains "$(said bus run --source DDDI1 --source DDDI2 --who guarded)" "--source leaves out the instruction trace"
}

@test "nor is what a lock guards, where the lock was not recorded" {
    record sharing 0 --set 'DDDI1.Trace Enable=false'
    contains "$(said bus run)" "No faults found." "lacks the DDR channel DDDI1"
    record sharing 0 --set 'DDR Trace Config.Trace Enable=false' --set cci.Enable=true --set 'cci.Address Range=guarded'
    contains "$(said bus run)" "No faults found." "(guarded) close together" "cci has a filter"
}

@test "a place in a variable is asked for by its address, and the answer says so" {
    record sharing 0
    local table
    table=$(answer .who.address bus run --who table+12)
    contains "$(said bus run --who table+12)" "is the first 12 bytes of table" "$(printf 'give 0x%x' $((table + 12)))"
    lacks "$(said bus run --who table+32)" "is the first"
    fails "give 'table', or an address in its 32 bytes from $table" bus run --who 'table[3]'
}

@test "nor are handshakes with plain loads and stores, until one is left out" {
    record handshakes 0
    is "$(answer .findings bus run)" "[]"
    sightline decode run --source DDDI1 --source DDDI2 -o ddr 2>/dev/null
    is "$(answer .findings bus ddr)" "[]"
    record handshakes 1
    is "$(answer '.findings | map([.subject, ([.accesses[].candidates[].line] | unique)])' bus run)" \
        "[[\"counter\",[$(line counter)]]]"
}

@test "bus names the lines of a race and of a stray write" {
    record sharing 1
    is "$(answer '.findings | map([.kind, .subject, ([.accesses[].candidates[].line] | unique)])' bus run)" \
        "[[\"race\",\"racy\",[$(line racy)]]]"
    is "$(answer '.who.accesses[0] | [.master_name, .data, .candidates[].line, .marker_before.name]' \
        bus run "${MARKERS[@]}" --who settings)" "[\"Core1\",\"0xbad\",$(line stray),\"Trouble\"]"
    fails "the nearest name is settings" bus run --who setings
    fails "no master 'Cor1'; the nearest" history run --before write:settings@Cor1
    contains "$(answer '.notes[]' history run --before 'write:settings@!Cor0')" "leaves nothing out" Core0

    # The same accesses as a listing, and the program linked elsewhere.
    sightline decode run --source DDDI1 --source DDDI2 -o ddr 2>/dev/null
    local moved=(ddr --elf program.elf@0x8000_0000 --who settings)
    is "$(answer .who.count bus "${moved[@]}")" 0
    is "$(answer '.who | [.count, .accesses[0].variable]' bus "${moved[@]}" \
        --map 0xC000_0000=0x4000_0000+0x10_0000)" '[2,"settings"]'
}

@test "a write-back from the board's cache has no line" {
    record cached 0 --board cacheable=0x40000000:0x10000
    is "$(answer '.who.accesses | map([.cache, .candidates]) | unique' bus run --who write:from)" \
        '[["write-back",[]]]'
}

@test "each fault of the devices is found, and a healthy run has none" {
    local findings='[.findings[] | "\(.kind) \([.accesses[].candidates[0].line] | unique)"] | join(" ")'
    record devices NONE "${BUSES[@]}"
    is "$(answer '[.findings, [.observations[].kind] - ["hot"]]' bus run)" "[[],[]]"
    is "$(answer .who.count bus run --who sink)" 111
    is "$(answer '.latencies[] | select(.name == "PXDI0 read by Root") | [.count, .max]' latency run --requests)" "[11,300]"
    record devices NOWHERE "${BUSES[@]}"
    is "$(answer "$findings" bus run)" "error [$(line nowhere)]"
    record devices SILENT "${BUSES[@]}"
    is "$(answer "$findings" bus run)" "error [$(line silent)] unanswered [$(line silent)]"
    record devices RETRIES "${BUSES[@]}"
    is "$(answer '[.findings[].kind]' bus run)" '["retries"]'
}

@test "one store is one row, though an interrupt hides its address; idle cores get no warning" {
    [ -x "$BUILD/sightline-board" ] || skip "the board was not built"
    cat >count.c <<END
#include "board.h"
volatile unsigned counter;
static void tick(void) { counter += 1000; }
NOINLINE void work(void) { for (int i = 0; i < 300; i++) counter++; }
int main(void) { board_start_timer(3000, tick); work(); board_stop_timer(); return 0; }
END
    "$ROOT/examples/board/compile" a64 program.elf count.c
    sightline record --set ETM.Enable=true --set 'DDR Trace Config.Trace Enable=true' \
        --set 'DDR Trace Config.Trace Mode=Verbose' --set DataStream.Location=DDR --target board -o run -- program.elf 2>/dev/null
    local rows='[.who.accesses[] | select(.write and [.candidates[].function] == ["work"])]'
    is "$(answer "$rows | map([.count, .candidates[0].evidence])" bus run --who counter)" '[[300,"possible"]]'
    is "$(warning_codes run --from 5us)" unverified
}
