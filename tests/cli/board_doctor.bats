#!/usr/bin/env bats
# Each cause is staged on the board. Doctor must name it, and no other.
load common

ETM=ETM.Enable=true
STM=STM.Enable=true
DDR=(DataStream.{Location=DDR,Mode=Overwrite,Size=4MiB})
DDDI=(DDDI{1,2}.Enable=true)

setup_file() {
    [ -x "$BUILD/sightline-board" ] || skip "the board was not built"
    local isa name options
    while read -r isa name options; do
        # shellcheck disable=SC2086
        "$ROOT/examples/board/compile" "$isa" "$BATS_FILE_TMPDIR/$name" \
            "$ROOT/tests/doctor/patient.c" $options
    done <<-EOF
		a64 plain
		a64 other -DSALT=2
		a64 long -DROUNDS=3000 -DMARKS_ONCE
		a64 idle -DIDLES
		a64 two -DSECOND_CORE
		a64 flood -DFLOODS -DROUNDS=30
		a64 stray -DPORTS=0x60000000
		thumb thumb -DIDLES -DPORTS=0x28000000
	EOF
}

setup() {
    cd "$BATS_TEST_TMPDIR" || return
}

# stage PROGRAM [SETTING | --OPTION=VALUE]...
stage() {
    local words=() word
    for word in "${@:2}"; do
        if [[ $word == --* ]]; then words+=("$word"); else words+=(--set "$word"); fi
    done
    rm -rf capture
    sightline record --target board "${words[@]}" -o capture -- "$BATS_FILE_TMPDIR/$1"
}

# finds CODES EVIDENCE [ARGUMENT...]
finds() {
    (($# > 2)) || set -- "$@" capture
    sightline doctor --json "${@:3}" | tee found.json
    [ "$(jq -r '[.findings[].code] | join(" ")' found.json)" = "$1" ]
    contains "$(jq -r '.findings[].evidence[]' found.json)" "$2"
}

blames() {
    [ "$(jq -r '.findings[0].sources | join(" ")' found.json)" = "$1" ]
}

@test "a healthy run has nothing wrong, whatever is traced" {
    stage two $ETM $STM "${DDR[@]}" "${DDDI[@]}" PXDI.Enable=true acl.Enable=true
    finds "" ""
    run -0 sightline doctor capture --strict
    contains "$output" "is simulated" "Nothing wrong was found" "did not run" ETM2
    stage thumb $ETM $STM "${DDR[@]}" 'ETM.Data Trace=Both' --platform=armv7
    finds "" ""
    stage plain PXDI1.Enable=true
    finds "" ""
    stage plain $ETM ETM.Include=step ETM.Timestamps=false
    finds "" ""
    contains "$(<found.json)" "ETM0 has its timestamps off" "STM is not in use"
    stage long $ETM 'Trigger.Stop=step hit 11000'
    finds "" ""
    contains "$(<found.json)" "wrapped before the trigger"
}

@test "a finding has its symptom, cause, evidence and fix, and --strict exits with 3" {
    stage plain $ETM --board=poke=ETM0.0x4:0
    finds source-off "ETM0 is disabled: its TRCPRGCTLR is 0x00000000"
    blames ETM0
    run -3 sightline doctor capture --strict
    contains "$output" "No trace: the source is off [source-off]" "Evidence: ETM0" "Fix:      Set"
    refuses 1 "" doctor capture -o capture/state.ini
    contains "$(sightline doctor capture --source ETM1 --to 1insns)" "[source-off]" "all of the capture was checked"
    refuses 2 "needs a capture" doctor
    refuses 1 "absent" doctor absent
}

@test "no trace: the funnel's port, the sink, a FIFO, the buffer's address" {
    stage plain $ETM '--board=poke=Central Funnel.0:0x316'
    finds funnel-port-off "port 0 of Central Funnel"
    blames "ETM0 ETM1"
    stage plain $ETM --board=poke=ETF.0x20:0
    finds sink-off "ETF is disabled"
    stage plain $ETM "${DDR[@]}" --board=poke=ETF.0x20:0
    finds sink-off "ETF is disabled"
    stage plain $ETM "${DDR[@]}" --board=ram-size=0x1000000
    finds bad-buffer-address "got a bus error"
}

@test "no trace: power, the clock, and a core that lost its settings" {
    stage plain $ETM --board=power-off=cluster0@3000
    finds power-off "ETM0 has no power, in the domain cluster0"
    stage plain $ETM --board=trace-clock=0
    finds clock-off "not one byte reached ETF"
    stage plain "${DDDI[@]}" --board=trace-clock=0
    finds clock-off "did not finish its flush"
    stage plain ETM3.Enable=true
    finds idle "not one byte reached ETF"
    stage plain usb.Enable=true
    finds idle "not one byte reached ETF"
    stage idle $ETM --board=idle-loses-trace=0
    finds settings-lost "TRCOSLSR"
    stage thumb $ETM --board=idle-loses-trace=0 --platform=armv7
    finds settings-lost "ETMOSLSR"
}

@test "no trace: a range, a context or a trigger that never matches" {
    stage plain $ETM ETM.Include=0x1000..0x2000
    finds filter-never-matches "includes only 0x1000..0x2000"
    finds filter-never-matches "has code at 0x40000000"
    [ "$(sightline stats capture --json | jq -c '[.warnings[].code]')" = '["empty"]' ]
    stage thumb $ETM 'ETM.Context ID=5' --platform=armv7
    finds filter-never-matches "needs the context ID 0x5"
    stage plain $ETM 'ETM.Exception Levels=EL0'
    finds filter-never-matches "leaves out EL1, EL2, EL3"
    stage plain $ETM Trigger.Start=0x1000
    finds filter-never-matches "waits for a trigger"
}

@test "trace lost: bandwidth, or arbitration on the same narrow link" {
    local narrow=(--board=trace-clock=16000000 '--board=width=Cluster0 Funnel:8')
    stage two $ETM "${DDR[@]}" "${narrow[@]}"
    finds bandwidth "ETM0 overflowed"
    stage two $ETM "${DDR[@]}" "${narrow[@]}" 'Cluster0 Funnel.Priorities=1 0'
    finds "starved bandwidth" "ETM1, which has priority"
    blames ETM0
}

@test "trace lost: a buffer that is full, or overwritten" {
    stage long $ETM DataStream.Mode=OneBuffer
    finds buffer-full "ETF holds 32768 bytes"
    stage long $ETM
    finds buffer-overwritten "went round"
}

@test "nonsense: a wrong image, a missing one, and a file that is cut or damaged" {
    stage plain $ETM
    finds wrong-image "contradicts the trace" capture --elf "$BATS_FILE_TMPDIR/other"
    finds wrong-image "contradicts the trace" capture --elf "$BATS_FILE_TMPDIR/plain@0x10"
    mv capture/code0-* program
    finds missing-image "no code for 0x4000"
    cp program capture/code0-plain
    printf '\xf7' | dd of=capture/trace.bin bs=1 seek=1001 conv=notrunc status=none
    finds damaged "CRC-32"
    printf '\x06%.0s' {1..64} | dd of=capture/trace.bin bs=1 seek=1024 conv=notrunc status=none
    contains "$(warning_codes capture)" bad-packet file-changed
    truncate -s 1024 capture/trace.bin
    finds damaged "has 1024 bytes"
    truncate -s 0 capture/trace.bin
    finds damaged "has 0 bytes"
}

@test "nonsense: damage is told from wrong settings by the trace alone" {
    stage plain $ETM 'ETM.Return Stack=true'
    rm capture/recording.ini
    cp -r capture sound
    sed -i 's/TRCCONFIGR=0x00001/TRCCONFIGR=0x00000/' capture/ETM0.ini
    finds settings-differ "TRCCONFIGR=0x1841, which means the return stack on"
    cp sound/ETM0.ini capture
    sed -i 's/TRCTRACEIDR=.*/TRCTRACEIDR=0x42/' capture/ETM0.ini
    finds settings-differ "under trace ID 0x10, which no source is given"
    printf '\x06%.0s' {1..64} | dd of=sound/trace.bin bs=1 seek=1024 conv=notrunc status=none
    finds damaged "bad packet" sound
    stage thumb ETM0.Enable=true 'ETM.Cycle Counts=true' "${DDR[@]}" --platform=armv7
    rm capture/recording.ini
    sed -i 's/ETMCR=0x1000D/ETMCR=0x1000C/' capture/ETM0.ini
    finds settings-differ "cycle counts on"
}

@test "nonsense: a trace unit that another agent reprogrammed" {
    stage thumb $ETM --platform=armv7 --board=poke=ETM0.0:0x1000d840
    finds settings-differ "the register held 0x1000d840"
}

@test "no STM events: off, the port, the address, and two ways to be crowded out" {
    stage plain $STM --board=poke=STM.0xe80:0
    finds stm-off "STMTCSR"
    stage plain $STM STM.Ports=1
    finds stm-port-off "STMSPER, 0x00000001"
    stage stray $STM
    finds stm-not-written "0x70000000..0x71000000"
    # Beside other trace, only names for markers show that writes were expected.
    stage stray $STM $ETM
    contains "$(sightline doctor capture)" "Nothing wrong" "no write reached it"
    echo '#define Started 1' >markers.h
    finds stm-not-written "a sync, and no write" capture --markers markers.h
    stage long $STM $ETM
    finds "stm-crowded-out buffer-overwritten" "ETM0 took"
    stage two $STM $ETM "${DDR[@]}" --board=trace-clock=16000000 '--board=width=Central Funnel:8' \
        'Central Funnel.Priorities=0'
    finds "stm-crowded-out bandwidth" "STM dropped writes"
}

@test "time: timestamps off, and a clock that is off, stopped, stops or is unstable" {
    stage plain $STM $ETM ETM.Timestamps=false
    finds timestamps-off "TRCCONFIGR"
    blames ETM0
    stage plain $ETM --board=poke=Timestamp.0:0
    finds clock-stopped "CNTCR"
    stage plain $ETM --board=clock=stopped
    finds clock-stopped "timestamps are 0x0"
    stage plain $ETM --board=clock=stopped@20000
    finds clock-stopped "the last"
    stage plain $ETM --board=clock=unstable
    finds clock-unstable "goes back"
}

@test "monitors: off, masked, filtered and starved" {
    stage plain "${DDDI[@]}" --board=poke=DDDI2.0:0
    finds source-off "DDDI2 is disabled"
    stage plain "${DDDI[@]}" --board=poke=NXC.0:0
    finds link-off "NXC is disabled"
    stage plain PXDI0.Enable=true --board=poke=PXDI0.0:0
    finds source-off "PXDI0 is disabled"
    stage plain acl.Enable=true '--board=poke=Main Observer.0xc:0'
    finds link-off "Main Observer is disabled"
    stage plain acl.Enable=true --board=poke=acl.0x14:0
    finds filter-never-matches "FilterLut is 0"
    stage plain acl.Enable=true 'acl.Address Range=0x1000..0x2000'
    finds filter-never-matches "includes 0x1000..0x2000"
    stage plain "${DDDI[@]}" "${DDR[@]}" 'NXC.Timestamp Enable Mask=1'
    finds timestamps-off "NXC's CTRL"
    blames DDDI2
    local flood=(flood "${DDDI[@]}" "${DDR[@]}" 'DDR Trace Config.Mode=Verbose')
    stage "${flood[@]}" 'NXC.Arbitration=Fixed Priority'
    finds "starved bandwidth" "port 1 of NXC"
    blames DDDI2
    stage "${flood[@]}" 'NXC.Arbitration=Round Robin'
    finds bandwidth "DDDI2 overflowed"
}

@test "monitors: a description for another chip, version or format" {
    stage plain "${DDDI[@]}" "${DDR[@]}"
    finds wrong-description "100%" capture -a riscv-ntrace
    sed 's/chip="ls2085a"/chip="other"/' capture/dddi.xml >chip.xml
    finds wrong-description "for the chip other" capture -a chip.xml
    sed 's/ version="1"$/ version="2"/' capture/dddi.xml >version.xml
    finds wrong-description "is for version 2" capture -a version.xml
}

@test "a live target: a source at an unverified address is not read, and not taken for off" {
    truncate -s 1M mem
    cat >chip.xml <<-EOF
		<platform name="chip">
		  <component name="STM" kind="stm" address="0x1000" part="stm" address-certainty="inferred"/>
		  <component name="ETF" kind="etf" address="0x2000" part="etf" buffer-size="0x1000"/>
		  <link from="STM" to="ETF"/>
		</platform>
	EOF
    local target=(--target devmem --mem-file mem --platform chip.xml)
    finds unreachable "pass --allow-unverified" "${target[@]}"
    finds source-off "no source of chip is" "${target[@]}" --allow-unverified
}

@test "a live target: nothing is on, and what has no power is not touched" {
    finds source-off "no source of ls2085a" --target board
    finds "power-off source-off" "ETM2 has no power" --target board --board power-off=cluster1 2>said
    [ ! -s said ]
    refuses 2 "unknown target" doctor --target bord
}
