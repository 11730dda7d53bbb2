#!/usr/bin/env bats
load common

# same_after COMMAND...: the command, run in a copy of the demo, changes nothing in its events.
same_after() {
    rm -rf edited
    cp -r demo edited
    (cd edited && "$@")
    run -1 diff -rq demo edited
    diff <(sightline decode demo 2>/dev/null) <(sightline decode edited)
}

edit() {
    sed -i -E "$1" ./*.ini
}

@test "line ends, a BOM, indentation and comments change nothing" {
    same_after edit 's/$/\r/'
    same_after edit '1s/^/\xef\xbb\xbf/'
    same_after edit 's/^/ \t/; s/=/ = /; s/$/  /'
    same_after edit 's/$/ ; note/; 1i# saved by hand'
    same_after edit "1i; $(printf 'long %.0s' {1..100})"
}

@test "letter case changes nothing" {
    same_after edit 's/^[^=]*=/\U&/; s/^\[.*/\U&/'
    same_after edit 's/^[^=]*=/\L&/; s/^(class|type|format)=(.*)/\1=\U\2/'
}

@test "quotes, backslashes, long lines and register suffixes change nothing" {
    same_after edit 's/=(.*)/="\1"/'
    same_after edit 's/^(TRC[A-Z0-9]*)[^=]*=/\1 (id:0x4,size:32)=/'
    same_after edit "s|^file=|&$(printf '.\\\\%.0s' {1..150})|"
    same_after bash -c 'mkdir "my code" && mv program.elf "my code" && sed -i "s/=program/=my code\\\\program/" ./*.ini'
    same_after edit 's/^buffers=.*/&,/; s/^\[dump.*/[dump]/'
}

@test "inih's own limits change nothing" {
    same_after edit "s/buffer0/$(printf 'long%.0s' {1..20})/"
    same_after edit "s/^file=.*/& ; $(printf 'long %.0s' {1..50})/"
    same_after bash -c 'mv program.elf "a ;b.elf" && sed -i "s/=program.elf/=\"a ;b.elf\" ; note/" ./*.ini'
}

@test "a buffer may be several files, and the only one needs no [source_buffers]" {
    same_after bash -c 'split -n 3 buffer_0.bin part && sed -i "s/=buffer_0.bin/=partaa, partab,partac/" trace.ini'
    same_after edit '/^etm_.=/d'
}

@test "an unknown core's profile comes from the ID registers" {
    same_after edit 's/Cortex-A53/Acme-9000/'
    copy_script exception-m-profile
    expected=$(events 'map(.name // empty)' exception-m-profile)
    contains "$expected" SysTick
    sed -i -E 's/Cortex-M.*/Acme-9/; s/^(TRCIDR2[^=]*)=.*/\1=4/' exception-m-profile/*.ini
    [ "$(events 'map(.name // empty)' exception-m-profile)" = "$expected" ]
}

@test "a source that cannot be decoded is named, and the others are decoded" {
    sed -i 's/^type=.*/type=Nexus/' demo/etm_1.ini
    run -0 sightline stats demo
    contains "$output" "etm_1 is not decoded" Nexus
    [ "$(stats '.sources | map(.instructions)' demo)" = "[23,0]" ]
    rm demo/etm_1.ini
    [ "$(warning_codes demo)" = "device-missing unknown-id" ]
    [ "$(stats .instructions demo)" = 23 ]
}

@test "two sources with one ID are reported" {
    sed -i -E 's/^(TRCTRACEIDR[^=]*)=.*/\1=0x10/' demo/etm_1.ini
    contains "$(warning_codes demo)" duplicate-id
}

@test "loads and stores with atoms are refused by name, except as packets" {
    sed -i -E 's/^(TRCCONFIGR[^=]*)=.*/\1=0x7/' demo/etm_?.ini
    refuses 1 "data trace" decode demo
    sightline decode demo --packets >/dev/null
}

# broken PART COMMAND...: after the command, decoding fails with one line that has PART.
broken() {
    rm -rf edited
    cp -r demo edited
    (cd edited && "${@:2}")
    refuses 1 "$1" decode edited -o out.txt
    [ ! -e out.txt ]
}

@test "a missing or malformed file gets one message with its place" {
    refuses 1 "nowhere: No such file" decode nowhere
    broken "edited/snapshot.ini: No such file, so the folder is not a snapshot" rm snapshot.ini
    broken "edited/trace.ini: No such file" rm trace.ini
    broken "edited/buffer_0.bin: No such file" rm buffer_0.bin
    broken "edited/etm_0.ini: No such file" rm etm_0.ini etm_1.ini
    broken "edited/trace.ini:2: expected" sed -i '2i oops' trace.ini
    broken "edited/trace.ini: the file is empty" truncate -s 0 trace.ini
    broken "UTF-16" bash -c 'iconv -t UTF-16LE trace.ini -o wide && mv wide trace.ini'
    broken 'TRCIDR0 is "0xZZ"' edit 's/^(TRCIDR0[^=]*)=.*/\1=0xZZ/'
    broken "TRCIDR2 is missing" edit '/^TRCIDR2/d'
    broken "another value on line" edit '/^address=/a address=0'
    broken 'unknown format "zip"' edit 's/^format=.*/format=zip/'
    broken 'version "2.0"' edit 's/^version=.*/version=2.0/'
    broken "not a regular file" bash -c 'rm buffer_0.bin && mkfifo buffer_0.bin'
    broken "the limit" truncate -s 5M cpu_0.ini
}

@test "a trace with no valid packet fails, with the cause" {
    broken "holds no data" truncate -s 0 buffer_0.bin
    copy_script a64-branches
    printf 'not trace at all' >a64-branches/buffer_0.bin
    refuses 1 "hold no etm4 sync" decode a64-branches --format csv
}

@test "a buffer that starts or ends inside a frame is decoded, and reported" {
    cp demo/buffer_0.bin whole.bin
    for extra in {1..15}; do
        (tail -c "$extra" whole.bin && cat whole.bin) >demo/buffer_0.bin
        [ "$(stats .instructions demo)" = 30 ]
        contains "$(sightline stats demo 2>&1)" "first whole one is at byte $extra [misaligned]"
    done
    head -c -3 whole.bin >demo/buffer_0.bin
    contains "$(warning_codes demo)" truncated
}

@test "a value may be followed by a # comment" {
    expected=$(sightline decode demo 2>&1)
    sed -i '/=/s/$/  # a note/' demo/*.ini
    [ "$(sightline decode demo 2>&1)" = "$expected" ]
}
