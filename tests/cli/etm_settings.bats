#!/usr/bin/env bats
# The cores' settings and triggers, as the log target shows them. Offsets and bits are those of
# Linux's coresight-etm.h, coresight-etm4x.h and coresight-cti.h.
load common

setup() {
    cd "$BATS_TEST_TMPDIR" || return
}

# configure PLATFORM ARGUMENT...: with core 0 traced.
configure() {
    sightline configure --platform "$1" --set ETM0.Enable=true "${@:2}" >log 2>err
}

# wrote REGISTER VALUE
wrote() {
    grep -qiE "^write_mem .* data=$(printf 0x%08x "$2") .*\b$1\b" log
}

# in_order PATTERN...: the log has lines that match these, in this order.
in_order() {
    local pattern line=0 found
    for pattern; do
        found=$(tail -n "+$((line + 1))" log | grep -nE -m1 "^write_mem .*$pattern" | cut -d: -f1)
        [ "$found" ] || {
            echo "no $pattern after line $line"
            return 1
        }
        line=$((line + found))
    done
}

# make_tree CORE KIND [PROPERTY]: board.dtb, with one core's ETM, a buffer and no CTI.
make_tree() {
    dtc -q -O dtb -o board.dtb <<END
/dts-v1/;
/ {
    #address-cells = <1>;
    #size-cells = <1>;
    cpus { core: cpu@0 { device_type = "cpu"; compatible = "arm,$1"; }; };
    etm@10000 {
        compatible = "arm,coresight-$2"; reg = <0x10000 0x1000>; cpu = <&core>; ${3:+$3;}
        out-ports { port { from: endpoint { remote-endpoint = <&to>; }; }; };
    };
    etf@20000 {
        compatible = "arm,coresight-tmc"; reg = <0x20000 0x1000>;
        in-ports { port { to: endpoint { remote-endpoint = <&from>; }; }; };
    };
};
END
}

# rejects PART PLATFORM ARGUMENT...
rejects() {
    local status=0
    configure "${@:2}" || status=$?
    contains "$(cat err)" "$1"
    [ "$status" = 1 ]
    [ ! -s log ]
}

# A Thumb function of 8 bytes at 0xc0008000, in what looks like a kernel.
make_kernel() {
    printf '%s\n' .thumb '.globl _stext, _etext, linux_banner' _stext: '.type work, %function' \
        'work: .space 8' '.size work, 8' '.space 8' _etext: 'linux_banner: .word 0' |
        llvm-mc -triple=armv7a-none-eabi -filetype=obj -o kernel.o
    ld.lld -Ttext=0xc0008000 -e _stext kernel.o -o kernel
}

@test "a range's end is written as each architecture compares it" {
    configure armv7 --set 'ETM0.Include Range=0x1000..0x2000'
    wrote ETMACVR2 0x2000
    configure ls2085a --set 'ETM0.Include Range=0x1000..0x2000'
    wrote TRCACVR1 0x1fff
    wrote TRCCNTRLDVR0 255
}

@test "a kernel's text is the default range, and a function's name is its own" {
    make_kernel
    configure armv7 --elf kernel
    wrote ETMACVR1 0xc0008000
    wrote ETMACVR2 0xc0008010
    wrote ETMACTR1 0x19
    configure armv7 --elf kernel --set 'ETM0.Include Range=work'
    wrote ETMACVR1 0xc0008000
    wrote ETMACVR2 0xc0008008
    rejects wrok armv7 --elf kernel --set Trigger.Stop=wrok
}

@test "a pid lies above the ASID on arm, and alone on arm64" {
    configure armv7 --pid 0x123
    wrote ETMCIDCVR1 0x12300
    wrote ETMCIDCMR 0xff
    configure ls2085a --pid 0x123
    wrote TRCCIDCVR0 0x123
    wrote TRCCIDCCTLR0 0
    contains "$(cat err)" CONTEXTIDR_EL2
}

@test "a stop goes through the CTIs to the other core and the sink" {
    configure ls2085a --set ETM1.Enable=true --set Trigger.Cores=0 --set Trigger.Stop=0x1000
    wrote CTIINEN4 8
    wrote CTIOUTEN4 8
    wrote CTIOUTEN1 8
    wrote CTICONTROL 1
}

# As in Linux's cti_write_all_hw_regs().
@test "a CTI is off while all its maps are written" {
    configure ls2085a --set Trigger.Stop=0x1000
    in_order '0000 .*CTI0 CTICONTROL' 'CTI0 CTIINEN0' 'CTI0 CTIOUTEN7' '0001 .*CTI0 CTICONTROL'
}

@test "cores halt before the routes change, and those that listen start first" {
    configure ls2085a --set ETM7.Enable=true --set Trigger.Start=0x1000 --set Trigger.Cores=0
    in_order '0000 .*ETM0 TRCPRGCTLR' '0000 .*ETM7 TRCPRGCTLR' '0001 .*ETF CTL' CTICONTROL \
        'ETM0 TRCCONFIGR' 'ETM7 TRCCONFIGR' '0001 .*ETM7 TRCPRGCTLR' '0001 .*ETM0 TRCPRGCTLR'
}

@test "with no CTI a core stops itself, and nothing can be kept after the trigger" {
    make_tree cortex-a7 etm3x
    configure board.dtb --set Trigger.Stop=0x1000
    wrote ETMTEEVR 0x50 # sequencer state 1
    contains "$(cat err)" trigger-not-carried
    rejects 'cannot keep trace after the trigger' board.dtb --set Trigger.Stop=0x1000 \
        --set 'DataStream.Keep After Trigger=1024'
}

@test "with no CTI an ETMv4 stops the sink through the trace bus" {
    make_tree cortex-a53 etm4x
    configure board.dtb --set Trigger.Stop=0x1000 --set 'DataStream.Keep After Trigger=1024'
    wrote TRCEVENTCTL1R 0x801 # ATB, and event 0
}

# As in Linux's etm_disable_hw().
@test "an ETMv3 that is turned off is powered down and released" {
    configure armv7 --set ETM0.Enable=false
    in_order '0441 .*ETMCR' '0002 .*CLAIMCLR' '0000 .*ETMPDCR'
}

# As in Linux's etm4_enable_hw().
@test "qcom,skip-power-up leaves TRCPDCR alone" {
    make_tree cortex-a53 etm4x qcom,skip-power-up
    sightline topology --platform board.dtb --format xml >board.xml
    for platform in board.dtb board.xml; do
        configure "$platform"
        wrote TRCPRGCTLR 1
        run ! grep TRCPDCR log
    done
}

@test "an ETM that is reached through CP14 is refused" {
    make_tree cortex-a7 etm3x arm,cp14
    sightline topology --platform board.dtb --format xml >board.xml
    rejects CP14 board.xml
    rejects CP14 board.dtb --set ETM0.Enable=false
}

# Arm DDI 0401, 2.3.12.
@test "the Cortex-A9's PTM has timestamps, but no VMID" {
    make_tree cortex-a9 etm3x
    rejects 'no VMID comparator' board.dtb --set ETM0.VMID=1
    configure board.dtb
    grep -q ETMTSEVR log
}

@test "the cores run on where the sink keeps trace after the stop" {
    configure armv7 --set 'Trigger.Stop=store 0x8000==0x40 mask 0xf0 size 1'
    wrote ETMDCVR1 0x40404040
    wrote ETMDCMR1 0x0f0f0f0f
    wrote ETMTEEVR 0x50
    configure armv7 --set Trigger.Stop=0x1000 --set 'DataStream.Keep After Trigger=1024'
    wrote ETMTEEVR 0x6f
}

# Arm IHI 0014Q, 2.8.2.
@test "before ETMv3.3, a byte is compared in the lowest lane alone" {
    sightline topology --platform armv7 --format xml | sed s/0x410CF250/0x4104F220/ >old.xml
    configure old.xml --set 'Trigger.Stop=store 0x8001==0x40 mask 0xf0 size 1'
    wrote ETMDCVR1 0x40
    wrote ETMDCMR1 0xffffff0f
}

@test "a NoC filter stands in for data comparators" {
    configure ls2085a --set 'Trigger.Stop=store 0x80001000..0x80002000'
    wrote Filter0_AddrBaseLow 0x80001000
    wrote CTIINEN0 8
    rejects 'not values' ls2085a --set 'Trigger.Stop=store 0x80001000 = 1'
}

@test "bad settings are refused" {
    rejects 'has 4 pairs' ls2085a --set 'ETM0.Include Range=0..4,8..12,16..20,24..28,32..36'
    rejects 'no data trace' ls2085a --set 'ETM0.Data Trace=Both'
    rejects misaligned armv7 --set 'ETM0.Include Range=0x1000..0x1fff'
    rejects excluded armv7 --set 'ETM0.Include Range=0x1000..0x1000'
    rejects ADDRESS+SIZE armv7 --set 'ETM0.Include Range=0x1000-0x2000'
    rejects ADDRESS+SIZE armv7 --set 'ETM0.Include Range=0x1000+0'
    rejects 32-bit armv7 --set 'ETM0.Start At=0x100000000'
    rejects 'no effect without Data Trace' armv7 --set 'ETM0.Data Value=1'
    rejects 'a count from 1' armv7 --set 'Trigger.Mark=0x1000 hit 0'
    rejects 'at most two' armv7 --set 'Trigger.Mark=0x10 then 0x20 then 0x30'
    rejects 'not traced' armv7 --set Trigger.Mark=0x10 --set Trigger.Cores=1
}

@test "a range may be an address and a size" {
    configure armv7 --set 'ETM0.Include Range=0x1000..0x1800'
    mv log dotted
    configure armv7 --set 'ETM0.Include Range=0x1000+0x800'
    cmp dotted log
}
