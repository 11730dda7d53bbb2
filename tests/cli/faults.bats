#!/usr/bin/env bats
# The commands find the fault in each program of examples/faults, and nothing in its mended twin.
load common

FAULTS=$ROOT/examples/faults

setup() {
    [ -x "$BUILD/sightline-board" ] || skip "the board was not built"
    cd "$BATS_TEST_TMPDIR" || return
}

# record_twins NAME [SETTINGS]: makes the captures ./bad, whose own check fails, and ./good.
record_twins() {
    SOURCE=$FAULTS/$1.c
    "$ROOT/examples/board/compile" a64 bad.elf "$SOURCE"
    "$ROOT/examples/board/compile" a64 good.elf "$SOURCE" -DMENDED
    local twin
    for twin in bad good; do
        sightline record -c "$FAULTS/${2:-settings.xml}" --markers "$FAULTS/markers.h" \
            --target board -o $twin -- $twin.elf 2>$twin.err
        [ "$(warning_codes $twin)" = unverified ]
    done
    grep -q 'exited with status 1' bad.err
    run ! grep warning good.err
}

# line_of COMMENT
line_of() {
    grep -n "/\* $1 \*/" "$SOURCE" | cut -d: -f1
}

# ask FILTER COMMAND ARGUMENT...
ask() {
    sightline "${@:2}" --json 2>/dev/null | jq -cr "$1"
}

# The mended program has no fault on the buses, and its report has no finding.
nothing_in_good() {
    [ "$(ask .findings bus good "$@")" = '[]' ]
    sightline report good "$@" -o good.html
    grep -q '<p>None: ' good.html
}

BLAMED='[.findings[].accesses[] | "\(.master_name) \([.candidates[] | "\(.function):\(.line)"] | join("|"))"] | sort | join(", ")'

@test "a stray write from another core" {
    record_twins stray_write
    local rule='write:speed_limit@!Core0'
    [ "$(ask "$BLAMED" bus bad --forbid "$rule")" = "Core1 log_reading:$(line_of 'the stray write')" ]
    run sightline bus bad --who speed_limit
    contains "$output" "Core1: 1 write" "stray_write.c:$(line_of 'the stray write')" Burst_Logged
    nothing_in_good --forbid "$rule"
}

@test "a data race" {
    record_twins data_race
    [ "$(ask '[.findings[] | .kind, .subject] | join(" ")' bus bad)" = "race packet_count" ]
    local site
    site=count_packet:$(line_of 'the race')
    [ "$(ask "$BLAMED" bus bad)" = "Core0 $site, Core1 $site" ]
    nothing_in_good
}

@test "a late DMA" {
    record_twins late_dma
    local pair=(--start Dma_Start --end write:frame)
    [ "$(ask '.latencies[0] | [.count, .worst.nth, .median < 5000, .max > 20000]' latency bad "${pair[@]}")" = '[12,8,true,true]' ]
    [ "$(ask '.latencies[0] | [.count, .max < 5000]' latency good "${pair[@]}")" = '[12,true]' ]
    run sightline history bad --before Dma_Start --nth 8
    contains "$output" fetch_status
    sightline report bad "${pair[@]}" -o bad.html
    grep -q 'uneven: pair Dma_Start to write:frame' bad.html
    nothing_in_good
    sightline report good "${pair[@]}" -o good.html
    grep -q '<p>None: ' good.html
}

@test "a slow interrupt handler" {
    record_twins slow_interrupt
    local handler='.latencies[] | select(.kind == "handler")'
    [ "$(ask "$handler | [.count, .max > 20000]" latency bad --handler IRQ)" = '[40,true]' ]
    [ "$(ask "$handler"' | .worst.hottest | "\(.function):\(.line)"' latency bad --handler IRQ)" = "sign_block:$(line_of 'where the time goes')" ]
    [ "$(ask "$handler | [.count, .max < 5000]" latency good --handler IRQ)" = '[40,true]' ]
    sightline report bad -o bad.html
    grep -q 'uneven: handler' bad.html
    nothing_in_good
}

@test "NoC congestion" {
    record_twins noc_congestion noc.xml
    [ "$(ask '[.findings[].kind] | unique' bus bad)" = '["congestion"]' ]
    [ "$(ask '[.findings[].accesses[].marker_before.name] | unique' bus bad)" = '["Refresh"]' ]
    contains "$(ask "$BLAMED" bus bad)" "Core0 control_step:$(line_of 'slowed down')"
    contains "$(sightline bus bad 2>&1)" "Core0 was its only user then"
    nothing_in_good
}

@test "the demo names the line of the stray write, and can be run again" {
    SOURCE=$FAULTS/stray_write.c
    "$ROOT/examples/demo" "a folder" >/dev/null
    run -0 "$ROOT/examples/demo" "a folder"
    contains "$output" write_mem ", ETM, Core1," ", STM," ", DDDI1, Write," simulated \
        "By log_reading+" "(stray_write.c:$(line_of 'the stray write'))"
    grep -q "stray_write.c:$(line_of 'the stray write')" "a folder/report.html"
}

@test "the demo leaves a folder of the user's alone" {
    mkdir -p mine/capture
    run -1 "$ROOT/examples/demo" mine
    contains "$output" "give a new folder"
    [ "$(ls -A mine)" = capture ]
}
