#!/usr/bin/env bats
load common

remove_dumps() {
    sed -i '/^\[dump/,$d' demo/cpu_?.ini
}

@test "without code, the trace's own addresses and the missing region are given" {
    remove_dumps
    [ "$(stats '.missing_code[0] | [.lowest, .highest]' demo)" = '["0x80000000","0x80000048"]' ]
    contains "$(events 'map(select(.cause == "image-missing") | .from)' demo)" 0x80000034
    [ "$(events 'map(select(.type == "exception")) | length' demo)" = 1 ]
    contains "$(sightline stats demo 2>&1)" "no code for 0x80000000..0x80000034" "No instruction"
}

@test "--elf, with or without a bias, and --image stand in for dumps" {
    expected=$(sightline decode demo --instructions 2>/dev/null)
    remove_dumps
    [ "$(sightline decode demo --instructions --elf demo/program.elf)" = "$expected" ]
    llvm-objcopy -O binary demo/program.elf code.bin
    [ "$(stats .instructions demo --image code.bin@0x8000_0000)" = 30 ]
    printf '.globl _start\n_start: .incbin "code.bin"\n' | llvm-mc --triple=aarch64 --filetype=obj -o code.o
    ld.lld -Ttext=0x10000 code.o -o low@1.elf
    [ "$(events 'map(select(.type == "range"))[1] | [.function, .function_offset]' demo --elf low@1.elf@0x7fff0000)" = '["_start",16]' ]
    [ "$(stats .instructions demo --elf low@1.elf)" = 0 ]
}

@test "a wrong image is reported, and so is an ELF file that differs from a dump" {
    contains "$(warning_codes demo --elf demo/program.elf@8)" image-conflict image-mismatch
    contains "$(sightline stats demo --elf demo/program.elf@-8)" "Do not trust"
}

@test "a file that is no Arm program is refused" {
    refuses 1 "not an ELF file" decode demo --elf demo/trace.ini
    head -c 200 demo/program.elf >cut.elf
    refuses 1 "cut short at byte 200" decode demo --elf cut.elf
    echo nop | llvm-mc --triple=x86_64 --filetype=obj -o other.o
    refuses 1 "not for Arm" decode demo --elf other.o
    llvm-objcopy --only-keep-debug demo/program.elf debug.elf
    refuses 1 "holds no code" decode demo --elf debug.elf
}

@test "a dump is seen only in its space and context, and by other cores last" {
    sed -i '/^\[dump/a space=EL1S' demo/cpu_?.ini
    [ "$(stats .instructions demo)" = 0 ]
    sed -i 's/EL1S/EL1N/' demo/cpu_0.ini
    [ "$(stats .instructions demo)" = 30 ]

    cat >two.trace <<'END'
[code a64 0x1000]
one:    b one
[code a64 0x2000]
        nop
        nop
        b .-8
[source etm4 context-ids]
start one context-id=1
atoms E
trace-on
address one context context-id=2
atoms E E
END
    tracescript two.trace two
    sed -i 's/^address=0x0*2000/address=0x1000\ncontext_id=2/' two/cpu_0.ini
    [ "$(events 'map(.count // empty)' two)" = "[1,3,3]" ]
    sed -i 's/^context_id=2/context_id=0x1_0000_0002/' two/cpu_0.ini
    refuses 1 "has up to 32 bits" decode two
}

@test "aliases, labels, size 0 and the Thumb bit give the name a programmer expects" {
    cat >names.s <<'END'
        .thumb
        .globl __impl, public, _start
        .weak fallback
        .type __impl, %function
        .type public, %function
        .type fallback, %function
__impl:
fallback:
public: b inner
inner:  b _start
        .size __impl, 4
        .size public, 4
        .size fallback, 4
        .type _start, %function
_start: b 1f
        .short 0
1:      b last
last:   b public
END
    llvm-mc --triple=thumbv7a --filetype=obj names.s -o names.o
    ld.lld -Ttext=0x1000 names.o -o names.elf
    printf '[code t32 0x1000 missing]\na: nop\n[source etm4]\nstart a\natoms E*5\n' >names.trace
    tracescript names.trace names
    [ "$(events 'map(select(.type == "range") | "\(.function)+\(.function_offset)") | join(" ")' names --elf names.elf)" = \
        "public+0 public+2 _start+0 _start+4 last+0" ]
}

@test "--source-map moves source paths" {
    file=$(events 'map(.file // empty)[0]' demo --instructions)
    [ "$(events 'map(.file // empty)[0]' demo --instructions --source-map "$(dirname "$file")/=/src")" = /src/demo.trace ]
    [ "$(events 'map(.file // empty)[0]' demo --instructions --source-map "${file%.trace}=/src")" = "$file" ]
}

@test "blank memory is not taken for code" {
    head -c 4096 /dev/zero >zeros.bin
    tr '\0' '\377' <zeros.bin >ones.bin
    for image in zeros.bin ones.bin; do
        [ "$(stats .instructions demo --image $image@0x8000_0000)" -lt 30 ]
        contains "$(warning_codes demo --image $image@0x8000_0000)" image-conflict image-mismatch
    done
}

@test "a dump for another space is named where code is missing" {
    sed -i '/^space=/d; /^\[dump/a space=EL3' demo/cpu_?.ini
    contains "$(sightline stats demo 2>&1)" "check that dump's space="
}

@test "an absent register is named only where the trace has faults" {
    sed -i '/^TRCIDR8/d' demo/etm_?.ini
    [ "$(warning_codes demo)" = overflow ]
    head -c 4096 /dev/zero >zeros.bin
    contains "$(sightline stats demo --image zeros.bin@0x8000_0000 2>&1)" "has no TRCIDR8"
}

@test "a reader that stops early still hears of the wrong code" {
    lengthen_demo 12
    head -c 4096 /dev/zero >zeros.bin
    sightline decode demo --image zeros.bin@0x8000_0000 --strict 2>errors | head -n 1 >/dev/null
    [ "${PIPESTATUS[0]}" = 3 ]
    contains "$(cat errors)" "[image-mismatch]"
}

# Links code at $1 with the other arguments as options, and lists the lines of its first three
# instructions. Its unit has a longer function too, which the linker gives the address 0.
lines_beside_discarded() {
    cat >low.s <<'END'
        .section .text.unused, "ax"
        .rept 40
        nop
        .endr
        .section .text.start, "ax"
        .globl _start
_start: nop
        nop
        b _start
END
    llvm-mc --triple="$TRIPLE" -g --dwarf-version="$DWARF" --filetype=obj low.s -o low.o
    ld.lld -Ttext="$1" "${@:2}" low.o -o low.elf
    printf '[code %s %s missing]\na: nop\n[source etm4]\nstart a\natoms E\n' "$ISA" "$1" >low.trace
    rm -rf low
    tracescript low.trace low
    events 'map(select(.type == "instruction") | .line)' low --instructions --elf low.elf
}

@test "the lines of a discarded function do not mix with those of code near address 0" {
    for DWARF in 3 4 5; do
        TRIPLE=armv7a ISA=a32
        [ "$(lines_beside_discarded 0x10 --gc-sections)" = "[7,8,9]" ]
        TRIPLE=aarch64_be ISA=a64
        [ "$(lines_beside_discarded 0x10 --gc-sections)" = "[7,8,9]" ]
    done
    TRIPLE=aarch64
    [ "$(lines_beside_discarded 0x10 --gc-sections --compress-debug-sections=zlib)" = "[7,8,9]" ]
    echo 'SECTIONS { .text : { *(.text.start) *(.text.unused) } }' >order.ld
    [ "$(lines_beside_discarded 0 -T order.ld)" = "[7,8,9]" ]
    [ "$(lines_beside_discarded 0 --gc-sections)" = "[null,null,null]" ]
}

@test "debug sections that cannot be unpacked, and big-endian instructions, are named" {
    llvm-objcopy --compress-debug-sections=zlib demo/program.elf packed.elf
    [ "$(warning_codes demo --elf packed.elf)" = overflow ]
    offset=$(llvm-readelf -SW packed.elf | sed -n 's/.*\.debug_line  *PROGBITS  *[0-9a-f]* \([0-9a-f]*\).*/\1/p')
    printf '\x7f' | dd of=packed.elf bs=1 seek=$((16#$offset)) conv=notrunc status=none
    contains "$(sightline stats demo --elf packed.elf 2>&1)" "cannot unpack its debug sections"
    echo nop | llvm-mc --triple=armeb --filetype=obj -o be32.o
    refuses 1 "big-endian instructions" decode demo --elf be32.o
}
