#!/usr/bin/env bats
# The buffers, the funnels and the STM, by their effect on the trace of a program on the board.
load common
load scenes

COUNT=6000 # as in count.c

setup_file() {
    compile a64 count count
    compile a64 markers markers64
    compile thumb markers markers32
    compile a64 burst burst
}

counting() {
    record ls2085a count STM.Enable=true "$@"
}

# Sets first and last to the counts that the capture holds, which must have none missing between.
read_counts() {
    local counts
    read -ra counts <<<"$(listed 'Event: (0x[0-9A-F]+)')"
    first=$((counts[0])) last=$((counts[-1]))
    same ${#counts[@]} $((last - first + 1))
}

buffer_size() {
    stat -c %s capture/trace.bin
}

@test "Overwrite keeps the newest trace, on the chip and in DDR" {
    counting DataStream.Location=DTC DataStream.Mode=Overwrite
    read_counts
    same "$(buffer_size) $last" "32768 $((COUNT - 1))"
    within $first 1000 2000
    counting DataStream.Location=DDR DataStream.Mode=Overwrite DataStream.Size=16KiB
    read_counts
    same "$(buffer_size) $last" "16384 $((COUNT - 1))"
    within $first 3500 4200
}

@test "each source of a small buffer that wraps has syncs to decode from" {
    local shared=(counting ETM0.Enable=true DataStream.Location=DDR DataStream.Size=4KiB)
    "${shared[@]}"
    read_counts
    same $last $((COUNT - 1))
    within "$(lines Instructions:)" 100 100000
    same "$(lines Gap: --source ETM0)" 1
    sync_period() {
        sightline configure --set ETM0.Enable=true "$@" 2>/dev/null | sed -n 's/.*data=0x0*\([0-9a-f]*\) .*TRCSYNCPR.*/\1/p'
    }
    same "$(sync_period) $(sync_period --set STM.Enable=true)" "c 9"
    same "$(sync_period --set STM.Enable=true --set DataStream.Mode=OneBuffer)" c
    same "$(sync_period --set 'DataStream.Sync Period=2000')" a
}

@test "OneBuffer keeps the oldest trace, on the chip and in DDR" {
    counting DataStream.Location=DTC DataStream.Mode=OneBuffer
    read_counts
    same $first 0
    within $last 4500 5300
    contains "$(cat said)" full
    counting DataStream.Location=DDR DataStream.Mode=OneBuffer DataStream.Size=8KiB
    read_counts
    same "$(buffer_size) $first" "8192 0"
    within $last 1100 1350
}

@test "a DDR buffer is where and as large as the settings say" {
    counting DataStream.Location=DDR DataStream.Address=0x80001000 DataStream.Size=1MiB \
        --board=ram-size=0x200000
    read_counts
    same "$first $last" "0 $((COUNT - 1))"
    counting DataStream.Location=DDR DataStream.Address=0x80200000 DataStream.Size=1MiB \
        --board=ram-size=0x200000
    same "$(lines Event:)" 0
    counting DataStream.Location=DDR DataStream.Duration=100us 'DataStream.Bandwidth=200 MB/s'
    same "$(buffer_size)" 20480
}

@test "Keep After Trigger moves the window past the trigger" {
    for location in DTC DDR; do
        stopped=(counting ETM0.Enable=true 'ETM.Include Range=middle' ETM.Timestamps=false
            Trigger.Stop=middle "DataStream.Location=$location" 'DataStream.Sync Period=4KiB')
        "${stopped[@]}"
        read_counts
        within $last $((COUNT / 2)) $((COUNT / 2 + 4))
        "${stopped[@]}" 'DataStream.Keep After Trigger=8KiB'
        read_counts
        within $last $((COUNT / 2 + 1100)) $((COUNT / 2 + 1350))
    done
}

@test "Sink chooses among the buffers behind a replicator" {
    cat >chip.xml <<'XML'
<platform name="chip">
  <component name="ETM0" kind="etm4" address="0x22040000" part="cortex-a53-etm" core="0"/>
  <component name="STM" kind="stm" address="0x20100000" part="stm">
    <stimulus address="0x70000000" size="0x1000000"/>
  </component>
  <component name="Funnel" kind="funnel"/>
  <component name="Replicator" kind="replicator" address="0x20001000" part="replicator"/>
  <component name="Fork" kind="replicator"/>
  <component name="New" kind="tmc-etb" address="0x20002000" part="tmc-etb" buffer-size="0x4000"/>
  <component name="Old" kind="etb" address="0x20003000" part="etb" buffer-size="0x2000"/>
  <component name="TPIU" kind="tpiu" address="0x20004000" part="tpiu"/>
  <link from="ETM0" to="Funnel" to-port="0"/>
  <link from="STM" to="Funnel" to-port="1"/>
  <link from="Funnel" to="Replicator"/>
  <link from="Replicator" from-port="0" to="New"/>
  <link from="Replicator" from-port="1" to="Fork"/>
  <link from="Fork" from-port="0" to="Old"/>
  <link from="Fork" from-port="1" to="TPIU"/>
</platform>
XML
    record chip.xml count STM.Enable=true DataStream.Sink=New
    read_counts
    same "$(buffer_size) $last" "16384 $((COUNT - 1))"
    record chip.xml count STM.Enable=true DataStream.Sink=Old
    read_counts
    same "$(buffer_size) $last" "8192 $((COUNT - 1))"
    record chip.xml count STM.Enable=true DataStream.Sink=Old ETM.Enable=true \
        'ETM.Include Range=middle' ETM.Timestamps=false Trigger.Stop=middle
    read_counts
    within $last $((COUNT / 2)) $((COUNT / 2 + 4))
}

@test "priorities say which source a narrow funnel starves, and a longer hold wastes less" {
    crowded=(counting ETM0.Enable=true DataStream.Location=DDR '--board=width=Central Funnel:3')
    overflowing() { stats '[.sources[] | select(.overflows > 0) | .name] | join(" ")' capture; }
    "${crowded[@]}" 'Central Funnel.Priorities=0,7,7,7,7,1'
    same "$(overflowing)" STM
    "${crowded[@]}" 'Central Funnel.Priorities=1,7,7,7,7,0' 'ETM.Branch Broadcast=true'
    same "$(overflowing)" ETM0

    payload_share() { echo $((100 * $(stats '[.sources[].bytes] | add' capture) / $(buffer_size))); }
    "${crowded[@]}" 'Central Funnel.Hold Time=0' 'ETM.Branch Broadcast=true'
    within "$(payload_share)" 30 55
    "${crowded[@]}" 'Central Funnel.Hold Time=7' 'ETM.Branch Broadcast=true'
    within "$(payload_share)" 78 90
}

markers() {
    record "$1" "$2" STM.Enable=true "--markers=$ROOT/examples/markers.h" "${@:3}"
    events 'map([.master, .channel_name // .channel, .name // .text // .data // .type,
        (select(.marked) | "marked"), (select(.ticks) | "stamped")] | map(values) | join(" ")) | .[]' \
        capture >written
}

@test "every call of the marker header gives its event" {
    markers ls2085a markers64
    diff - written <<'TEXT'
0 Scheduler My_App_Start marked stamped
0 Console link is up
0 Network 0x5dc stamped
0 288 0x1122334455667788 stamped
0 Network 0x7 marked
0 Network stm stamped
1 Network Packet_Dropped marked stamped
trigger
0 Scheduler My_App_Stop marked stamped
TEXT
    sed 's/^0 288 .*/0 288 0x55667788 stamped\n0 288 0x11223344 stamped/' written >halved
    markers armv7 markers32
    diff halved written
}

@test "OpenCSD reads the same STM writes" {
    markers ls2085a markers64
    trc_pkt_lister -ss_dir capture -decode_only -logstdout >listing
    same "$(sed -nE 's/.*SWTRACE\( ?\(Ma:0x0(.); Ch:0x0*([0-9a-f]+)\) 0x0*([0-9a-f]+);.*/\1:\2:\3/p' listing | paste -sd' ')" \
        "0:1:1001 0:0:6b6e696c 0:0:20736920 0:0:7075 0:2:5dc 0:120:1122334455667788 0:2:7 1:2:2001 0:1:0 0:1:1002"
}

@test "the STM's ports and timestamps can be turned off, and its trigger stops a buffer" {
    markers ls2085a markers64 STM.Ports=0x3 STM.Timestamps=false
    same "$(paste -sd, written)" "0 Scheduler My_App_Start marked,0 Console link is up,0 288 0x1122334455667788,trigger,0 Scheduler My_App_Stop marked"
    markers ls2085a markers64 ETM0.Enable=true Trigger.Stop=0x1000
    same "$(grep -c My_App written)" 1
}

@test "the marker header stands alone in C and C++, and can be compiled away" {
    printf '#include <sightline/stm.h>\nvoid f(void) { sl_stm_event(SL_STM_AT(0x28000000), 1, 2); }\n' >f.c
    stores() { clang --target=aarch64-none-elf -nostdinc -I "$ROOT/include" -O2 -Wall -Wextra -Wpedantic -Wconversion -Werror -S -o - "$@" f.c | grep -c '\bstr\b' || true; }
    same "$(stores -std=c99) $(stores -x c++) $(stores -DSL_STM_OFF)" "1 1 0"
}

@test "on a narrow link guaranteed writes stall the core, and the others leave gaps" {
    record ls2085a burst STM.Enable=true --board=width=STM:1
    read_counts
    same "$first $last $(stats .overflows capture)" "0 999 0"
    record ls2085a burst STM.Enable=true --board=seed=1 --board=width=STM:1
    within "$(lines Event:)" 100 500
    within "$(stats .overflows capture)" 1 500
    record ls2085a burst STM.Enable=true DataStream.Location=DDR DataStream.Mode=OneBuffer \
        DataStream.Size=4KiB
    read_counts
    same $first 0
}
