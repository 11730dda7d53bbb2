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
