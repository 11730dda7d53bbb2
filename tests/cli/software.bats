#!/usr/bin/env bats
# STM and ITM trace from bytes written out here: names, text, output and time.
load common

MARKERS=$ROOT/examples/markers.h
ONES=FFFFFFFFFFFFFFFFFFFFF
STM_START="${ONES}0 F003"
ITM_SYNC=000000000080

# bytes HEX...
bytes() {
    printf '%b' "$(tr -d ' \n' <<<"$*" | sed 's/../\\x&/g')"
}

# nibbles HEX...: in the order that an STM sends them, with a null packet to fill the last byte.
nibbles() {
    bytes "$(tr -d ' \n' <<<"$* 0" | sed -E 's/(.)(.)/\2\1/g; s/^((..)*).$/\1/')"
}

# snapshot NAME TYPE [FORMAT]: a capture of one source, with standard input as its trace.
snapshot() {
    mkdir -p "$1"
    cat >"$1/trace.bin"
    printf '[snapshot]\nversion=1.0\n[device_list]\ndevice0=source.ini\n[trace]\nmetadata=trace.ini\n' >"$1/snapshot.ini"
    printf '[device]\nname=%s\nclass=trace_source\ntype=%s\n' "$1" "$2" >"$1/source.ini"
    printf '[trace_buffers]\nbuffers=b\n[b]\nname=b\nfile=trace.bin\nformat=%s\n[source_buffers]\n%s=b\n' \
        "${3:-source_data}" "$1" >"$1/trace.ini"
}

stm() {
    nibbles "$STM_START" "$@" | snapshot stm STM
}

itm() {
    bytes "$@" | snapshot itm ITM
}

# double FILE N: repeats it 2^N times.
double() {
    local i
    for ((i = 0; i < $2; i++)); do
        cat "$1" "$1" >doubled
        mv doubled "$1"
    done
}

noise() {
    LC_ALL=C awk -v n="$1" 'BEGIN { for (x = 1; n--;) { x = x * 16807 % 2147483647; printf "%c", int(x / 256) % 256 } }'
}

@test "an STM write has the form that users parse, at the frequency that the trace gives" {
    stm F08 3B9ACA00 10A 301 A 00001001 8 3D00B620 FE F06 01
    [ "$(sightline decode stm --markers "$MARKERS")" = \
        "Timestamp: 1023456800 ns, STM, MasterID: 0xA, Event: 0x1001 (My_App_Start), Channel: 1 (Scheduler), Bits: 32, Marked: yes
Timestamp: unknown, STM, MasterID: 0xA, Flag, Channel: 1 (Scheduler), After: 1023456800 ns
Timestamp: unknown, STM, Trigger, After: 1023456800 ns" ]
    [ "$(events '.[0] | [.time, .ticks, .master, .channel, .data, .name, .channel_name]' stm --markers "$MARKERS")" = \
        '[1023456800,"0x3d00b620",10,1,"0x1001","My_App_Start","Scheduler"]' ]
    [ "$(events '.[1] | [has("data"), has("ticks")]' stm)" = "[false,false]" ]
    [ "$(events '.[0].time' stm --clock-hz 2_000_000_000)" = 511728400 ]
    [ "$(events 'length' stm --to 1s)" = 0 ]
    contains "$(sightline decode stm --format csv --markers "$MARKERS")" My_App_Start
    contains "$(sightline stats stm)" "holds 2 records" "There are no gaps"
    contains "$(sightline decode stm --packets)" "Packet: freq, Bytes: 0f38" "Hz: 1000000000" \
        "Data: 0x1001, Clock: 0x3D00B620"
}

@test "a null packet's stamp bounds its neighbours, and is no event" {
    stm F01 15 401 F01 19
    [ "$(events 'map([.type, .clock, .clock_max])' stm)" = '[["stm","0x5","0x9"]]' ]
}

@test "STM trace is merged with instructions by time" {
    stm F08 05F5E100 F4 01 3 3F0 F4 02 3 430
    [ "$(events 'map(.time // empty) | . == sort' demo stm)" = true ]
    [ "$(events '[.[0], .[-1]] | map(.type == "stm")' demo stm)" = "[false,false]" ]
    [ "$(warning_codes demo stm)" = overflow ]
}

@test "the example markers file is one that a compiler takes" {
    printf '#include "%s"\n_Static_assert(My_App_Start == 0x1001 && Network == 2, "");\n' "$MARKERS" >firmware.c
    cc -I "$ROOT/include" -std=c11 -Wall -Werror -fsyntax-only firmware.c
}

@test "markers come from macros, definitions and enumerators" {
    stm 401 402 403 404 405 406 407 408
    printf '\xef\xbb\xbf#define One (0x1UL) // the first\r\nenum { Two = 2, Three = 2 + 1,\r\nFour = 0b100 };\r\n' >names.h
    cat >>names.h <<'END'
/* SL_MARKER(Five, 5) */
#define SIZE 6
SL_MARKER(Six,
          6)
Seven = 7
Sieben = 7
#define Eight 010
END
    [ "$(events 'map(.name)' stm --markers names.h)" = \
        '["One","Two",null,"Four",null,"Six","Seven or Sieben","Eight"]' ]
}

@test "a fault in the markers file names its line" {
    stm 401
    printf '\nSL_MARKER(Start, BASE + 1)\n' >names.h
    refuses 1 "names.h:2: expected SL_MARKER(Name, NUMBER)" decode stm --markers names.h
    printf 'SL_MARKER(A, 1)\n\nSL_MARKER(B, 0x1)\n' >names.h
    refuses 1 "names.h:3: B has the number 0x1, as A on line 1" decode stm --markers names.h
    printf 'SL_CHANNEL(A, 65536)\n' >names.h
    refuses 1 "names.h:1: channel 65536" decode stm --markers names.h
    printf 'A = 1\n/* B = 2\n' >names.h
    refuses 1 "names.h:2: this comment" decode stm --markers names.h
    : >names.h
    refuses 1 "names no marker" decode stm --markers names.h
    refuses 1 absent.h decode stm --markers absent.h
    echo 'A = 1' >names.h
    refuses 1 "one of the inputs" decode stm --markers names.h -o names.h
}

@test "a text channel gives whole lines, for each master apart" {
    stm 101 5 6548 102 441 101 6 0D6F6C6C 40A 102 41B 422 FE 443 201 444
    [ "$(events 'map([.master, .text // .cause, .partial])' stm --markers "$MARKERS")" = \
        '[[1,"Hello",null],[2,"A?\"",null],[2,"C",true],[null,"overflow",null],[2,"D",true]]' ]
    contains "$(sightline decode stm --markers "$MARKERS")" 'STM, MasterID: 0x2, Channel: 0 (Console), Text: "A?\""'
    itm 01c3 0903 03a90a6f6b 010a
    [ "$(events 'map(.text // .data)' itm --markers "$MARKERS")" = '["0x3","é","ok"]' ]
}

@test "a line that never ends is given in parts" {
    itm 0361616161
    double itm/trace.bin 9
    [ "$(events 'map([(.text | length), .partial])' itm --markers "$MARKERS")" = "[[1024,true],[1024,true]]" ]
}

@test "output is the same on any number of threads" {
    stm 101 F4 41 E 0000000000000007 5 0A42 301 6 00001001 C1 300 443
    itm $ITM_SYNC 0141 0a0110 02420a 1700100000 0143
    bytes 0141 0a0110 30 02420a | snapshot timed ITM
    for capture in stm itm timed; do
        double $capture/trace.bin 14
        for command in "stats --json" decode; do
            read -ra words <<<"$command $capture"
            sightline "${words[@]}" --markers "$MARKERS" --threads 1 >one 2>&1
            sightline "${words[@]}" --markers "$MARKERS" --threads 3 >three 2>&1
            cmp one three
        done
        [ "$(grep -c 'Text: "C\?AB"' one)" = 16384 ]
    done
}

@test "a local timestamp stamps the packets before it, and a delayed one only bounds them" {
    itm 0901 0902 c08101 0903 d005 0904 20 0905
    [ "$(events 'map([.clock, .clock_max, .clock_after] | map(. // "") | join("/")) | join(" ")' itm)" = \
        "0x81// 0x81// 0x81/0x86/ 0x88// //0x88" ]
}

@test "local time is a clock of its own, and global time is the system's" {
    itm 0901 30
    contains "$(stats .warnings demo itm)" clocks-differ "itm is on the local timestamps"
    [ "$(events '.[-1].type' itm demo --clock-hz 1000)" = itm ]
    itm $ITM_SYNC 94f0878000 b480808000 0901 30 947f
    [ "$(events 'map([.clock, .clock_max, .local_ticks])' itm)" = '[["0x3f0","0x3ff","0x3"]]' ]
    [ "$(warning_codes demo itm --clock-hz 1000)" = overflow ]
}

@test "DWT packets are shown with their meaning" {
    itm 0e1a10 1714000080 1500 0521 5710000080 5e3412 9e7800 9501
    [ "$(sightline decode itm --elf demo/program.elf | cut -d, -f3-)" = \
        " DWT: exception, Number: 26 (IRQ10), Action: enter
 DWT: pc-sample, PC: 0x8000_0014, Function: checksum+0x4
 DWT: sleep
 DWT: counters, Wrapped: cpi cycle
 DWT: data-pc, Comparator: 1, PC: 0x8000_0010, Function: checksum
 DWT: data-address, Comparator: 1, Address Offset: 0x1234
 DWT: data-value, Comparator: 1, Write, Data: 0x0078
 DWT: data-value, Comparator: 1, Read, Data: 0x01" ]
    [ "$(events '.[6] | [.port, .data, .kind, .comparator, .write, .value]' itm)" = \
        '[19,"0x78","data-value",1,true,"0x78"]' ]
    [ "$(events 'map(.kind)' itm --address 0x8000_0010+8)" = '["pc-sample","data-pc"]' ]
    [ "$(events 'map(.value)' itm --direction write)" = '["0x78"]' ]
}

@test "noise does not pass for trace" {
    noise 20000 | snapshot itm ITM
    refuses 1 "no valid packet" decode itm
    noise 20000 | snapshot stm STM
    refuses 1 "no valid packet" decode stm
    noise 100 | snapshot itm ITM
    contains "$(warning_codes itm)" bad-packet
}

@test "stale memory after the formatter's padding is a seam, and is not decoded" {
    {
        bytes 03 09 2a 0a 00 00 01 00 00 00 00 00 00 00 00 00
        head -c 16 /dev/zero
        noise 16384
    } | snapshot itm ITM coresight
    printf '[regs]\nITMTCR=0x10000\n' >>itm/source.ini
    [ "$(events 'map(.data // .cause)' itm)" = '["0x2a","0x0","seam"]' ]
    contains "$(warning_codes itm)" seam
}
