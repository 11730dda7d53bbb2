#!/usr/bin/env bats
# The topology command, the built-in platforms and the platform format.
load common
load platform

# chip LINE...: a small platform in chip.xml, with those lines from line 6.
chip() {
    printf '%s\n' '<platform name="chip">' \
        '<component name="ETM" kind="etm4" address="0x1000" core="0" part="cortex-a53-etm"/>' \
        '<component name="Funnel" kind="funnel" address="0x2000"/>' \
        '<component name="ETF" kind="etf" address="0x3000" buffer-size="4096"/>' \
        '<link from="Funnel" to="ETF"/>' "$@" '</platform>' >chip.xml
}

# refuses_chip PART LINE...: the fault is in the last of the lines.
refuses_chip() {
    chip "${@:2}"
    refuses 1 "$1" topology --platform chip.xml
    contains "$(cat refused.err)" "chip.xml:$(($# + 4)): "
}

refuses_registers() {
    refuses_chip "$1" "<component name=\"X\" kind=\"dddi\" address=\"0\">$2</component>"
}

@test "the platform is the option's, then the environment's, then ls2085a" {
    [ "$(sightline topology | head -1)" = ls2085a ]
    [ "$(SIGHTLINE_PLATFORM='' sightline topology | head -1)" = ls2085a ]
    [ "$(SIGHTLINE_PLATFORM=armv7 sightline topology | head -1)" = armv7 ]
    [ "$(SIGHTLINE_PLATFORM=armv7 sightline topology --platform LS2085A | head -1)" = ls2085a ]
    refuses 1 "(armv7, ls2085a)" topology --platform ls2085
}

@test "ls2085a has the links of Arm's description, and only those are called known" {
    # shellcheck disable=SC2016
    topology ls2085a '(.components | map({(.name): .address}) | add) as $at | .links[] |
        select(.certainty == "known") | "\($at[.from]) \($at[.to]):\(.to_port)"' | LC_ALL=C sort >found
    diff found - <<'EOF'
0x80005000 0x80006000:0
0x80006000 0x80007000:0
0x8000c000 0x80005000:5
0x8000d000 0x8000c000:2
0x80010000 0x8000c000:1
0x80024000 0x8000d000:0
0x80048000 0x80005000:0
0x80049000 0x80005000:1
0x8004a000 0x80005000:2
0x8004b000 0x80005000:4
0x80085000 0x80086000:0
0x81040000 0x80048000:0
0x81140000 0x80048000:1
0x81440000 0x80049000:0
0x81540000 0x80049000:1
0x81840000 0x8004a000:0
0x81940000 0x8004a000:1
0x81c40000 0x8004b000:0
0x81d40000 0x8004b000:1
EOF
}

@test "no address or layout of ours passes for a vendor's" {
    [ "$(topology ls2085a '[.components[] | select(.kind | test("dddi|nxc|pxdi|noc")) |
        .address_certainty, .layout_certainty] | unique')" = '["inferred","invented"]' ]
    [ "$(topology armv7 '[.components[].address_certainty] | unique')" = '["invented"]' ]
    contains "$(sightline topology | grep PXDI0)" "[address invented]" "[layout invented]"
    contains "$(sightline topology --format dot | grep PXDI0)" "address invented" dashed
}

@test "the tree runs from the sink back, and draws a shared branch once" {
    chip '<component name="Split" kind="replicator"/>' \
        '<component name="Port" kind="tpiu" address="0x4000" width="16"/>' \
        '<component name="Up" kind="upsizer" width="64"/>' \
        '<component name="STM" kind="stm" address="0x5000"/>' \
        '<link from="ETM" to="Up"/><link from="Up" to="Split"/>' \
        '<link from="Split" to="Funnel" to-port="3"/><link from="Split" from-port="1" to="Port"/>'
    sightline topology --platform chip.xml >found
    diff found - <<'EOF'
chip

ETF: etf at 0x0000_3000, 4 KiB
`-0 Funnel: funnel at 0x0000_2000
    `-3 output 0 of Split: replicator, no address
        `-0 Up: upsizer, no address, 64-bit
            `-0 ETM: etm4 at 0x0000_1000, core 0

Port: tpiu at 0x0000_4000, 16-bit
`-0 output 1 of Split, as above

Not linked:
  STM: stm at 0x0000_5000
EOF
}

@test "written XML reads back as the same platform" {
    round_trips armv7
    round_trips ls2085a
    contains "$(cat written.xml)" '<field name="mode" bits="5:4">' '<value name="Verbose" is="1"/>'
}

@test "a component's register replaces its part's" {
    chip '<component name="F" kind="funnel" address="0" part="funnel">' \
        '<register name="DEVID" offset="0xFC8" value="0x32"/></component>'
    sightline topology --platform chip.xml --format xml >written.xml
    contains "$(cat written.xml)" '"Ctrl_Reg" offset="0x0" value="0x300"' '"0xFC8" value="0x32"'
    run ! grep 'value="0x38"' written.xml
}

@test "a trace unit with no ID register is a typical part, and is marked as assumed" {
    chip '<component name="X" kind="etm3" address="0" core="1"><register name="ETMCCER" offset="0x1E8" value="2"/></component>'
    contains "$(sightline topology --platform chip.xml --format xml | sed -n '/name="X"/,/<.component/p')" \
        'assumed="true"' 'offset="0x1E4" value="0x410CF250"' 'offset="0x1E8" value="0x2"'
}

@test "a name stays text in every format" {
    chip '<component name="é &quot;]; &lt;b&gt; &amp;lt; \N" kind="other"/>'
    [ "$(topology chip.xml '.components[3].name')" = 'é "]; <b> &lt; \N' ]
    contains "$(sightline topology --platform chip.xml --format dot)" '"é \"]; <b> &amp;lt; \\N\n'
    round_trips chip.xml
}

@test "other encodings, other letter cases and a pipe read alike" {
    chip '<COMPONENT Name="é" KIND="STM" address=" 0x4_000 "/>' '<link from="é" to="funnel"/>'
    iconv -f UTF-8 -t UTF-16 chip.xml >wide.xml
    [ "$(links wide.xml)" = $'Funnel:0 ETF:0\né:0 Funnel:0' ]
    [ "$(links - <chip.xml)" = "$(links wide.xml)" ]
}

@test "a graph that cannot be is refused, by line" {
    refuses_chip "closes a cycle" '<link from="ETF" to="Funnel"/>'
    refuses_chip "no <component> is named 'ETR'" '<link from="ETF" to="ETR"/>'
    refuses_chip "input 0 of 'ETF' is used twice" '<link from="ETM" to="ETF"/>'
    refuses_chip "output 0 of 'ETM' is used twice" '<link from="ETM" to="Funnel"/>' \
        '<link from="ETM" to="Funnel" to-port="1"/>'
    refuses_chip "has only one input" '<link from="ETM" to="ETF" to-port="1"/>'
    refuses_chip "has no input 8" '<link from="ETM" to="Funnel" to-port="8"/>'
    refuses_chip "'ETM', of kind etm4, has no input" '<link from="ETF" to="ETM"/>'
    refuses_chip "'ETF' is not a CTI" '<wire cti="ETF" trigger="0" signal="sink-full"/>'
}

@test "a line past 65,535 is named exactly" {
    mapfile -t blanks < <(yes '' | head -n 70000)
    refuses_chip "no element 'oops'" "${blanks[@]}" $'<oops>\n\n</oops>'
}

@test "a component that cannot be is refused, by line" {
    refuses_chip "two components are named 'etm'" '<component name="etm" kind="other"/>'
    refuses_chip "both at 0x1000" '<component name="X" kind="stm" address="0x1000"/>'
    refuses_chip "both trace core 0" '<component name="X" kind="ptm" address="0" core="0"/>'
    refuses_chip "'X' is of kind etm3, but its ID registers say ptm" '<component name="X" kind="etm3" address="0" part="cortex-a15-ptm"/>'
    refuses_chip "needs an address" '<component name="X" kind="stm"/>'
    refuses_chip "needs a buffer-size" '<component name="X" kind="etb" address="0"/>'
    refuses_chip "no kind 'fifo'; it takes etm3, " '<component name="X" kind="fifo"/>'
    refuses_chip "no attribute 'adress'" '<component name="X" kind="funnel" adress="0"/>'
    refuses_chip "needs the attribute 'kind'" '<component name="X"/>'
    refuses_chip "is not a number" '<component name="X" kind="stm" address="12g"/>'
    refuses_chip "no <domain> is named 'd'" '<component name="X" kind="other" domain="d"/>'
    refuses_chip "no <part> is named 'p'" '<component name="X" kind="stm" address="0" part="p"/>'
    refuses_chip "no element 'links'" '<links/>'
    refuses_chip "past the last address" '<ram name="R" address="2" size="0xFFFFFFFFFFFFFFFF"/>'
}

@test "a register layout that cannot be is refused" {
    local r='<register name="R" offset="0">'
    refuses_registers "multiple of 4" '<register name="R" offset="2"/>'
    refuses_registers "at offset 0x0" '<register name="R" offset="0"/><register name="S" offset="0"/>'
    refuses_registers "HIGH:LOW" "$r"'<field name="f" bits="4:5"/></register>'
    refuses_registers overlap "$r"'<field name="f" bits="5:4"/><field name="g" bits="5"/></register>'
    refuses_registers "from 0 to 3" "$r"'<field name="f" bits="5:4"><value name="v" is="4"/></field></register>'
}

@test "what is not a platform gets one line that says so" {
    refuses_chip "not readable as XML" '<link from="ETM" to=Funnel/>'
    : >empty.xml
    refuses 1 "empty.xml: is empty" topology --platform empty.xml
    echo '<Configuration/>' >settings.xml
    refuses 1 "its root is <Configuration>" topology --platform settings.xml
    printf '<?xml version="1.0" encoding="EUC-JP"?><platform name="\xff\xff"/>' >bytes.xml
    refuses 1 "not readable as XML" topology --platform bytes.xml
    truncate -s 17M large.xml
    refuses 1 "over the limit of 16 MiB" topology --platform large.xml
    refuses 1 "is a folder" topology --platform .
}

@test "entities are refused, so no other file is read" {
    echo '<component name="X" kind="other"/>' >other.xml
    echo '<!DOCTYPE platform [<!ENTITY e SYSTEM "other.xml">]><platform name="p">&e;</platform>' >e.xml
    refuses 1 "entity declarations are not supported" topology --platform e.xml
}

@test "-o never replaces the platform's own file" {
    chip
    cp chip.xml before.xml
    refuses 1 "one of the inputs" topology --platform chip.xml -o ./chip.xml
    cmp chip.xml before.xml
}

@test "wrong usage" {
    refuses 2 "text, json, dot or xml" topology --format csv
    refuses 2 contradicts topology --json --format dot
    refuses 2 "did you mean '--platform'" topology --platfrom armv7
    refuses 2 "such as -c or --platform" topology armv7
    contains "$(sightline topology --help)" "Built-in platforms: armv7 ls2085a"
}

@test "the example in the manual is a platform" {
    # shellcheck disable=SC2016
    sed -n '/^```xml$/,/^```$/p' "$ROOT/docs/platforms.md" | sed '1d; /^```$/,$d' >example.xml
    [ "$(links example.xml)" = $'ETM0:0 Funnel:0\nFunnel:0 ETF:0\nSTM:0 Funnel:3' ]
}
