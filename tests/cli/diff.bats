#!/usr/bin/env bats
load common

# record NAME SOURCE CLANG-OPTIONS [RECORD-OPTION...]
record() {
    local faults=$ROOT/examples/faults options
    read -ra options <<<"$3"
    "$ROOT/examples/board/compile" a64 "$1.elf" "$2" "${options[@]}"
    sightline record -c "$faults/settings.xml" --markers "$faults/markers.h" --target board \
        -o "$1" "${@:4}" -- "$1.elf" 2>/dev/null || [ -d "$1" ]
}

# station NAME FAULT ROUNDS [TICK-NS [CLANG-OPTION [RECORD-OPTION...]]]
station() {
    record "$1" "$STATION" "-DFAULT=$2 -DROUNDS=$3 -DTICK_NS=${4:-0} ${5:-}" "${@:6}"
}

setup_file() {
    export STATION=$ROOT/tests/diff/station.c GOOD=$BATS_FILE_TMPDIR/good
    station "$GOOD" NONE 40
}

# differences FILTER GOOD BAD [OPTION...]
differences() {
    sightline diff --json "${@:2}" 2>/dev/null | jq -cr ".differences | $1"
}

first() {
    differences '.[0] | [.kind, .change, .name, .good, .bad] | map(values) | join(" ")' "$@"
}

alike() {
    [ "$(differences . "$1" "$2")" = '[]' ]
    [ "$(differences . "$2" "$1")" = '[]' ]
}

line_of() {
    grep -n "/\* $1 \*/" "$STATION" | cut -d: -f1
}

# listing COUNT PERIOD-NS: a master fills a buffer, and writes a marker each time.
listing() {
    awk -v n="$1" -v period="$2" 'BEGIN { for (i = 0; i < n; i++) {
        printf "Timestamp: %d ns, DDDI1, Write, Address: 0x8000_%04X, Data: 0x00000001, Byte Enables: 0xF\n", 1000 + i * period, 4 * i
        printf "Timestamp: %d ns, STM, MasterID: 0xA, Event: 0x1001 (Tick)\n", 1010 + i * period } }'
}

@test "a capture is like itself, and like a build that is linked elsewhere" {
    alike "$GOOD" "$GOOD"
    alike demo demo
    station moved NONE 40 0 -Wl,--defsym=board_base=0x48000000
    alike "$GOOD" moved
    run -0 --separate-stderr sightline diff "$GOOD" moved
    contains "$output" "No differences" "moved (simulated)"
}

@test "a longer run of a steady loop is alike, whether it ends or is stopped" {
    station long NONE 400
    alike "$GOOD" long
    contains "$(sightline diff "$GOOD" long 2>/dev/null)" "step comes 40 times in the good one and 400"
    station ticking NONE 333 7000
    station stopped NONE 99999 7000 -O2 --duration 200us
    alike ticking stopped
    [ "$(first "$GOOD" ticking | cut -d' ' -f1-3)" = "exception only-in-bad [IRQ]" ]
}

@test "a function that only the bad run enters comes first, and then the branch that led to it" {
    station bad RECOVERY 40
    [ "$(first "$GOOD" bad)" = "function only-in-bad recover 0 1" ]
    [ "$(differences '.[1] | "\(.kind) \(.site.line)"' "$GOOD" bad)" = "path $(line_of 'the parting')" ]
    [ "$(first bad "$GOOD")" = "function only-in-good recover 1 0" ]
}

@test "a count is held to the pace of the loop around it" {
    station bad RETRIES 150
    [ "$(first "$GOOD" bad)" = "function changed poll_device 80 1200" ]
    contains "$(differences '.[0].summary' "$GOOD" bad)" "that would be 300"
    [ "$(differences 'map(select(.kind == "function").name)' "$GOOD" bad)" = '["poll_device"]' ]
    station rarer SKIP 150
    [ "$(first "$GOOD" rarer)" = "function changed send 10 19" ]
}

@test "one slow call is found, and its line" {
    station bad SLOWNESS 40
    [ "$(differences '.[0] | "\(.kind) \(.name) \(.unit) \(.bad > 10 * .good)"' "$GOOD" bad)" = "latency filter ns true" ]
    [ "$(differences '.[0].site.line' "$GOOD" bad)" = "$(line_of 'the slow line')" ]
}

@test "a stray write comes before the failure that it causes" {
    station bad STRAY 40
    [ "$(first "$GOOD" bad)" = "address only-in-bad calibration 0 1" ]
    [ "$(differences '.[0].site.line' "$GOOD" bad)" = "$(line_of 'the store')" ]
    [ "$(differences '.[1:] | map(.name)' "$GOOD" bad)" = '["Check_Failed","Finished","failure"]' ]
}

@test "a crash comes first, and so does the loop of a hang" {
    station crashed CRASH 40
    [ "$(first "$GOOD" crashed)" = "end changed fault" ]
    station hung HANG 40 0 -O2 --duration 500us
    contains "$(first "$GOOD" hung)" "function changed poll_device 80"
}

@test "paths part where only the order differs" {
    station bad SWAP 40
    [ "$(differences 'map("\(.kind) \(.site.line)")' "$GOOD" bad)" = "[\"path $(line_of 'the turn')\"]" ]
    contains "$(differences '.[0].summary' "$GOOD" bad)" "at round 13"
}

@test "a changed setting is all that differs" {
    station other NONE 40 0 -O2 --set 'ETM0.Timestamp Period=64'
    [ "$(differences 'map(.summary)[]' "$GOOD" other)" = "ETM0.Timestamp Period is '64' in the bad run, and '256' in the good" ]
}

@test "a filter that only one run has is named, and a note says that it makes differences" {
    station other NONE 40 0 -O2 --set 'ETM0.Exclude Range=main' --set 'DDDI1.Trace Enable=false'
    local settings='map(select(.kind == "setting") | .name + " " + .change) | sort | join(", ")'
    contains "$(differences "$settings" "$GOOD" other -n 0)" "DDDI1.Trace Enable only-in-good, ETM0.Exclude Range only-in-bad"
    contains "$(sightline diff other "$GOOD" 2>&1)" "the runs were not recorded alike"
}

@test "a race is found against the mended build" {
    record bad "$ROOT/examples/faults/data_race.c" -O2
    record good "$ROOT/examples/faults/data_race.c" -DMENDED
    contains "$(first good bad)" "finding only-in-bad packet_count"
}

@test "a slow handler comes before the flag that it sets" {
    record bad "$ROOT/examples/faults/slow_interrupt.c" -O2
    record good "$ROOT/examples/faults/slow_interrupt.c" -DMENDED
    [ "$(differences '.[0] | "\(.kind) \(.site.function)"' good bad)" = "latency sign_block" ]
}

@test "listings compare by address, marker and rate" {
    listing 200 100 >good.txt
    listing 900 100 >long.txt
    listing 200 400 >slow.txt
    alike good.txt long.txt
    [ "$(differences 'map(.kind) | sort | join(" ")' good.txt slow.txt)" = "bandwidth latency" ]
    sed '101s/0x8000_00C8/0x9000_0000/' good.txt >stray.txt
    [ "$(differences '.[0] | "\(.change) \(.address) \(.when.time)"' good.txt stray.txt)" = "only-in-bad 0x90000000 6000" ]
    sed '102s/0x1001 (Tick)/0x1002 (<"Oops">)/' good.txt >marked.txt
    [ "$(first good.txt marked.txt)" = 'marker only-in-bad <"Oops"> 0 1' ]
}

@test "runs that have different kinds of trace are not called alike" {
    listing 10 100 >listing.txt
    contains "$(differences 'map(.summary)[]' demo listing.txt)" "only the good run has instruction trace"
}

@test "each run can be given its own program" {
    cp -r "$GOOD" bare
    llvm-strip bare/code0-*
    contains "$(differences '.[0].summary' "$GOOD" bare)" "only the good run has symbols"
    [ "$(differences . "$GOOD" bare --bad-elf "$GOOD.elf")" = '[]' ]
}

@test "wrong use is refused" {
    refuses 2 "diff needs two captures" diff demo
    refuses 1 "absent" diff demo absent
    refuses 1 "absent" diff absent demo
    listing 10 100 >good.txt
    cp good.txt bad.txt
    refuses 1 "good.txt" diff good.txt bad.txt -o good.txt
    cmp good.txt bad.txt
}

@test "a lock-up that fills the buffer does not make start-up a difference" {
    cat >spin.c <<'END'
#include "board.h"
volatile int held;
NOINLINE void take(void) { while (held) continue; held = 1; }
NOINLINE void update(int i) { take(); held = i == LEAK; }
int main(void) { for (int i = 0; i < 40; i++) update(i); return 0; }
END
    local leak
    for leak in 17 99; do
        "$ROOT/examples/board/compile" a64 spin.elf spin.c "-DLEAK=$leak"
        sightline record --set ETM0.Enable=true --set DataStream.Location=DDR --set DataStream.Size=4KiB \
            --set DataStream.Mode=Overwrite --target board --board limit=100000 -o "$leak" -- spin.elf
    done
    [ "$(differences 'map(select(.kind == "function").name) - ["take"]' 99 17)" = '["update"]' ]
    contains "$(differences '.[] | select(.name == "update").summary' 99 17)" "holds only its end"
    [ "$(differences 'map(.name)[-2:] | sort' 99 17)" = '["[Call]","[Debug halt]"]' ]
}

@test "the count of gaps says which it leaves out" {
    copy_script trace-on
    contains "$(sightline diff trace-on "$BUILD/tests/flow/snapshots/demo" 2>/dev/null)" \
        "the good one has 0, and the bad one 1, besides any of trace-off and no-sync"
}
