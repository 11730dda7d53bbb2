#!/usr/bin/env bats
load common

RAW=(--protocol etm4 --id 0x10 --id 0x11 --reg TRCCONFIGR=0x801 --reg TRCIDR0=0x28000ea1
    --reg trcidr2=0x488 --elf demo/program.elf --clock-hz 100_000_000)

flow() {
    events 'map(del(.source, .simulated, .offset))' "$@"
}

@test "a raw dump with its options gives what its snapshot gives" {
    [ "$(flow demo/buffer_0.bin "${RAW[@]}")" = "$(flow demo)" ]
    [ "$(warning_codes demo/buffer_0.bin "${RAW[@]}")" = overflow ]
}

@test "standard input and pipes are dumps too" {
    [ "$(flow - "${RAW[@]}" <demo/buffer_0.bin)" = "$(flow demo)" ]
    [ "$(flow <(cat demo/buffer_0.bin) "${RAW[@]}")" = "$(flow demo)" ]
}

@test "a circular buffer is unwrapped" {
    (tail -c 48 demo/buffer_0.bin && head -c -48 demo/buffer_0.bin) >wrapped.bin
    [ "$(flow wrapped.bin "${RAW[@]}" --wrap-at 48)" = "$(flow demo)" ]
    refuses 1 "past its" decode wrapped.bin "${RAW[@]}" --wrap-at 0x8000_0000
}

@test "registers that are not given are assumed, and named" {
    contains "$(sightline stats demo/buffer_0.bin --protocol etm4 --id 0x10 --reg TRCIDR0=0x28000ea1 2>&1)" \
        "assuming TRCCONFIGR=0x1, TRCIDR2=0x488;"
    refuses 2 "has no register TRCIDR02" stats demo/buffer_0.bin --protocol etm4 --id 16 --reg TRCIDR02=1
    refuses 2 "NAME=VALUE" stats demo/buffer_0.bin --protocol etm4 --id 16 --reg TRCIDR0
    refuses 2 "unknown protocol" stats demo/buffer_0.bin --protocol etm5
    refuses 2 "unknown framing" stats demo/buffer_0.bin --protocol etm4 --framing jtag
    refuses 2 "from 1 to 0x6f" stats demo/buffer_0.bin --protocol etm4 --id 0x70
    contains "$(warning_codes demo --protocol etm4)" unused-option
}

@test "missing or wrong options get a description of the bytes" {
    lengthen_demo 3
    for options in "" "--protocol etm4" "--framing frames --protocol etm4" "--protocol etm4 --id 0x20" \
        "--protocol etm3 --id 0x10" "--protocol itm --framing none"; do
        read -ra words <<<"$options"
        refuses 1 "frames with trace ID 0x10 (376 bytes like etm4" decode demo/buffer_0.bin "${words[@]}"
        contains "$(cat refused.err)" "ID 0x11" "try --framing frames --id 0x1"
    done
    copy_script atom-format-3
    cat atom-format-3/buffer_0.bin{,,} >bare.bin
    refuses 1 "without frames; try --framing none --protocol etm4" decode bare.bin --protocol etm4 --id 1
    refuses 1 "goes with --elf" decode demo/program.elf
    refuses 1 "it is text" decode demo/trace.ini
    : >empty.bin
    refuses 1 "the file is empty" decode empty.bin --protocol itm
}

@test "import makes a snapshot that stands alone, and that OpenCSD opens" {
    (head -c 5 /dev/zero && cat demo/buffer_0.bin) >shifted.bin
    expected=$(flow demo --instructions)
    sightline import shifted.bin "${RAW[@]}" -o imported
    rm -r demo shifted.bin
    [ "$(flow imported --instructions)" = "$expected" ]
    [ "$(trc_pkt_lister -ss_dir imported -decode_only -logstdout | grep -o 'num_i([0-9]*' |
        awk -F'(' '{ sum += $2 } END { print sum }')" = 30 ]
}

@test "import takes the syncs and the probe's bytes out of frames" {
    for script in framing-tpiu-half-syncs framing-dstream; do
        copy_script $script
        framing=${script#framing-}
        options=(--protocol etm4 --id 0x6f --framing "${framing%%-*}" --elf "$script/program.elf")
        sightline import $script/buffer_0.bin "${options[@]}" -o $script.snapshot
        count=$(stats .instructions $script --source 0x6f)
        [ "$(stats .instructions $script.snapshot)" = "$count" ]
        [ "$(trc_pkt_lister -ss_dir $script.snapshot -decode_only -logstdout | grep -o 'num_i([0-9]*' |
            awk -F'(' '{ sum += $2 } END { print sum }')" = "$count" ]
    done
}

@test "import replaces nothing, and leaves nothing when it fails" {
    cp -r demo before
    refuses 1 "exists already" import demo/buffer_0.bin "${RAW[@]}" -o demo
    diff -r demo before
    refuses 2 "needs -o" import demo/buffer_0.bin "${RAW[@]}"
    refuses 2 "only one raw dump" import demo -o copy
    mkdir out
    run -1 bash -c 'ulimit -f 1; sightline import "$@" -o out/copy' import demo/buffer_0.bin "${RAW[@]}"
    [ -z "$(ls out)" ]
}

@test "two dumps on one clock merge" {
    one=(demo/buffer_0.bin --protocol etm4 --id 0x10 --elf demo/program.elf)
    [ "$(events 'map(select(.type == "timestamp").ticks) | join(" ")' "${one[@]}" demo/buffer_0.bin)" = \
        "0x3e8 0x3e8 0x3f4 0x3f4 0x41a 0x41a 0x428 0x428" ]
}

@test "an imported guess stays marked as one" {
    sightline import demo/buffer_0.bin --protocol etm4 --id 0x10 --reg TRCCONFIGR=0x801 -o guessed
    contains "$(sightline stats guessed 2>&1)" "guesses: TRCIDR0=" "[assumed]"
}

@test "an ELF file is no dump" {
    refuses 1 "goes with --elf" stats demo/program.elf --protocol itm
}

@test "nor is an archive; and a file of a snapshot gets its folder named" {
    gzip <demo/buffer_0.bin >dump.gz
    refuses 1 "unpack it first" stats dump.gz
    [[ $(sightline stats dump.gz 2>&1) == *"unpack it first" ]]
    run -1 grep "its folder" refused.err
    refuses 1 "give its folder, which is a snapshot" stats demo/trace.ini
}
