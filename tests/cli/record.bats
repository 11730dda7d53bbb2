#!/usr/bin/env bats
# record on the virtual board, and the capture that it writes.
load common
load recording

@test "a capture decodes with no options, once its inputs are gone" {
    program marked a64 -DSTM_PORTS=0x70000000
    echo '#define App_Start 0x1001' >"my names.h"
    run -0 on_board capture "${ETM[@]}" --set 'STM.Enable Trace=true' --markers "my names.h" \
        --note $'first; "line" # one\nsecond' --strict -- marked.elf
    contains "$output" "simulated trace from ETM0, STM in capture" "the program exited"
    rm marked.elf "my names.h"
    mv capture moved
    run -0 sightline decode moved --instructions --strict
    contains "$output" "Function: first" "recorded.c:" "(App_Start)" " ns, " "Simulated: yes"
    [ "$(stats '.recordings[0].note' moved)" = $'first; "line" # one\nsecond' ]
    [ "$(stats '.recordings[0] | [.target, .platform, .end, .fill]' moved)" = '["board","ls2085a","exit","partial"]' ]
    [ "sightline $(stats '.recordings[0].version' moved)" = "$(sightline --version)" ]
    contains "$(stats '.recordings[0].command' moved)" "sightline record --target board --set ETM0.Enable=true" "'my names.h'"
    grep -qx 'ETM0.Enable Trace=true' moved/settings.txt
    sightline topology --platform moved/platform.xml --format json | cmp - <(sightline topology --format json)
    run -0 sightline stats moved
    contains "$output" "Note: first;" "      second"
}

@test "two recordings are the same, and their settings can be given again" {
    program short a64
    on_board a "${ETM[@]}" --set ETM0.Include=step "${IN_DDR[@]}" -- short.elf
    on_board b/ "${ETM[@]}" --set ETM0.Include=step "${IN_DDR[@]}" -- short.elf
    diff -r a b
    [ "$(wc -c <a/trace.bin)" -lt 8192 ]
    local line settings=()
    while read -r line; do settings+=(--set "$line"); done <a/settings.txt
    on_board c "${settings[@]}" --elf short.elf
    cmp a/trace.bin c/trace.bin
    cmp a/settings.txt c/settings.txt
}

@test "OpenCSD decodes a capture that has bus monitors too" {
    program short a64
    on_board capture "${ETM[@]}" --set 'DDDI1.Trace Enable=true' --set 'PXDI0.Enable Trace=true' \
        "${IN_DDR[@]}" -- short.elf
    trc_pkt_lister -ss_dir capture -decode -logstdout >listed
    run -1 grep -i 'error\|fail' listed
    [ "$(grep -o 'num_i([0-9]*' listed | awk -F'(' '{n += $2} END {print n}')" = "$(stats .instructions capture)" ]
    cmp capture/dddi.xml "$ROOT/descriptions/dddi.xml"
    grep -qx 'DDDI1.CTRL=0x00000001' capture/NXC.ini
    [ "$(stats '.sources[] | select(.name == "DDDI1") | .bytes > 0' capture)" = true ]
}

@test "a wrapped buffer is the end of the run, and a full one its start" {
    program long a64 -DROUNDS=3000
    sed 's/buffer-size="0x8000"/buffer-size="0x2000"/' "$ROOT/platforms/ls2085a.xml" >tmc.xml
    on_board whole "${ETM[@]}" "${IN_DDR[@]}" -- long.elf
    ranges whole >all
    local place
    for place in "--set DataStream.Location=DTC" "${IN_DDR[*]} --set DataStream.Size=8K"; do
        rm -rf wrapped full
        # shellcheck disable=SC2086
        on_board wrapped "${ETM[@]}" --platform tmc.xml $place -- long.elf
        [ "$(warning_codes wrapped)" = buffer-wrapped ]
        ranges wrapped >some
        [ "$(wc -l <some)" -gt 100 ]
        tail -n "$(wc -l <some)" all | cmp - some
        # shellcheck disable=SC2086
        on_board full "${ETM[@]}" --platform tmc.xml $place --set DataStream.Mode=OneBuffer -- long.elf
        [ "$(fact fill full)" = full ]
        [ "$(warning_codes full)" = buffer-full ]
        [ "$(wc -c <full/trace.bin)" = 8192 ]
        cmp -n 8192 full/trace.bin whole/trace.bin
    done
}

@test "the older ETB is read and unwrapped too" {
    program long32 thumb -DROUNDS=3000
    cat >etb.xml <<'END'
<platform name="old">
  <component name="ETM0" kind="etm3" address="0x2203C000" part="etm3.5" core="0"/>
  <component name="ETB" kind="etb" address="0x20010000" part="etb" buffer-size="0x100000"/>
  <link from="ETM0" to="ETB"/>
</platform>
END
    on_board whole "${ETM[@]}" --platform etb.xml --set 'DataStream.Sync Period=512' --strict -- long32.elf
    sed -i s/0x100000\"/0x1000\"/ etb.xml
    on_board wrapped "${ETM[@]}" --platform etb.xml -- long32.elf
    [ "$(fact fill whole) $(fact fill wrapped)" = "partial wrapped" ]
    tail -c 4096 whole/trace.bin | cmp - wrapped/trace.bin
}

@test "a trigger, a full buffer, a duration or the limit ends a program that never would" {
    program endless a64 '-DENDING=spin()'
    on_board trigger "${ETM[@]}" --set Trigger.Stop=last --strict -- endless.elf
    [ "$(fact end trigger)" = trigger ]
    [ "$(events 'map(.function) | index("last") != null' trigger)" = true ]
    on_board full "${ETM[@]}" --set DataStream.Mode=OneBuffer -- endless.elf
    [ "$(fact end full)" = full ]
    on_board duration "${ETM[@]}" --duration 50us -- endless.elf
    [ "$(fact end duration)" = duration ]
    [ "$(events 'map(.time // 0) | max | . > 49000 and . < 51000' duration)" = true ]
    run -3 on_board limit "${ETM[@]}" --board limit=5000 --strict -- endless.elf
    contains "$output" "raise the board's limit with --board limit="
    [ "$(fact end limit) $(stats '.instructions | . > 4900 and . <= 5000' limit)" = "limit true" ]
}

@test "a long run says how it stands; Ctrl-C ends it, and the capture is saved" {
    program endless a64 '-DENDING=spin()'
    # As at a terminal, the signal goes to the board too.
    set -m
    sightline record --target board -o capture "${ETM[@]}" --board limit=1000000000000 -- endless.elf 2>said 3>&- &
    local recorder=$!
    set +m
    wait_until grep -q 'Ctrl-C stops it and keeps the trace' said
    kill -INT -- "-$recorder"
    wait "$recorder"
    contains "$(cat said)" "note: the program is still running" "core 0 is in " "--board limit=" "next: sightline history"
    [ "$(fact end capture)" = interrupt ]
    [ "$(stats '.instructions > 0' capture)" = true ]
}

@test "a program that faults gives a capture that ends at the fault" {
    program crash a64 '-DENDING=crash()'
    run -0 on_board capture "${ETM[@]}" -- crash.elf
    contains "$output" "data abort" "[program-failed]"
    [ "$(fact end capture)" = fault ]
    [ "$(events 'map(select(.type == "range" or .type == "exception")) | [.[-2].function, .[-1].type]' capture)" = '["crash","exception"]' ]
    run -0 on_board stopped "${ETM[@]}" --set Trigger.Stop=first -- crash.elf
    contains "$output" "has no handler; a trigger had stopped the buffer by then"
    [ "$(fact end stopped)" = trigger ]
}

@test "--repeat-until-fail keeps the failing run and the last good one" {
    program flaky a64 '-DENDING=(board_seed() == 3)'
    run -0 on_board bad "${ETM[@]}" --repeat-until-fail -- flaky.elf
    contains "$output" "run 4 failed" "bad.good" "--board seed=3"
    [ "$(fact end bad) $(fact end bad.good)" = "failure exit" ]
    grep -qx run=3 bad.good/recording.ini
    [ "$(echo bad*)" = "bad bad.good" ]
    rm -r bad
    refuses 1 "bad.good: it exists already" record --target board -o bad "${ETM[@]}" --repeat-until-fail -- flaky.elf
    run -0 on_board never "${ETM[@]}" --repeat-until-fail --max-runs 2 --board seed=4 -- flaky.elf
    contains "$output" "no run failed, of 2"
    [ "$(echo never*)" = never.good ]
}

@test "what went wrong with the hardware is said again at each decoding" {
    program short a64
    run -0 on_board capture "${ETM[@]}" --board power-off=cluster0@2000 -- short.elf
    contains "$output" "ETM0 had no power when the run ended"
    [[ $output != *"would hang"* ]]
    contains "$(warning_codes capture)" source-lost
    run -0 on_board empty "${ETM[@]}" --board trace-clock=0 -- short.elf
    contains "$output" "did not finish its flush" "sightline doctor empty"
    [ -f empty/state.ini ]
}

@test "bad input is refused before anything runs, and leaves nothing" {
    refuses 1 "the board lives for one command" collect --target board -o capture
    "$ROOT/examples/board/compile" a64 hello.elf "$ROOT/examples/board/hello.c"
    local record=(record --target board "${ETM[@]}" -o capture)
    refuses 1 "absent.h" "${record[@]}" --markers absent.h -- hello.elf
    refuses 1 "absent.elf" "${record[@]}" -- absent.elf
    refuses 1 "ETM0 has no power" "${record[@]}" --board power-off=cluster0 -- hello.elf
    refuses 2 "limit" "${record[@]}" --board lmit=1 -- hello.elf
    refuses 2 "-- PROGRAM" "${record[@]}"
    refuses 2 "a program follows --" "${record[@]}" hello.elf
    refuses 2 "--duration needs a time" "${record[@]}" --duration 5 -- hello.elf
    refuses 2 "--bus is not for the target board" "${record[@]}" --bus debug=0 -- hello.elf
    refuses 2 "needs --target" record "${ETM[@]}" -o capture -- hello.elf
    program in-ddr a64 -Wl,--defsym=board_base=0x80200000
    refuses 1 "would overwrite in-ddr.elf" "${record[@]}" "${IN_DDR[@]}" -- in-ddr.elf
    [ "$(echo capture*)" = "capture*" ]
    mkdir capture
    echo mine >capture/file
    refuses 1 "capture: it exists already" "${record[@]}" -- hello.elf
    [ "$(cat capture/*)" = mine ]
}

@test "a capture with CRLF is read, one cut between frames is noticed, and a newer one refused" {
    program short a64
    on_board capture "${ETM[@]}" --note hello -- short.elf
    sightline stats --json capture >before
    sed -i 's/$/\r/' capture/*.ini capture/*.txt
    sightline stats --json capture | cmp - before
    truncate -s -160 capture/trace.bin
    run -3 sightline stats capture --strict
    contains "$output" "bytes that were recorded"
    sed -i 's/^format=1/format=2/; s/^sightline=.*/sightline=9.9/' capture/recording.ini
    refuses 1 "format 2, from sightline 9.9" decode capture
}

@test "the board is looked for beside sightline, and then on PATH" {
    cp "$BUILD/sightline" .
    run -0 ./sightline configure "${ETM[@]}" --target board
    contains "$output" "the board took every step"
    run -1 env PATH=/nonexistent ./sightline configure "${ETM[@]}" --target board
    contains "$output" libunicorn-dev
}
