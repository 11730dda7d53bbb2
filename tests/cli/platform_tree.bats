#!/usr/bin/env bats
# Device trees as platforms.
load common
load platform

# board [SOURCE]: the test board in board.dtb, changed by more source.
board() {
    { cat "$ROOT/tests/platform/board.dts" && echo "${1:-}"; } | dtc -q -O dtb -o board.dtb
}

refuses_board() {
    board "$2"
    refuses 1 "$1" topology --platform board.dtb
}

@test "links come from both bindings, through static and vendor blocks" {
    board
    diff <(links board.dtb) - <<'EOF'
etm@40000:0 funnel:0
etm@50000:0 funnel:9
funnel:0 funnel@4000:0
funnel@4000:0 tmc@5000:0
replicator:0 tmc@7000:0
replicator:1 tpiu@6000:0
stm@1000:0 funnel@4000:7
tmc@5000:0 replicator:0
tmc@7000:0 catu@8000:0
tpda@3000:0 funnel@4000:2
tpdm@2000:0 tpda@3000:20
EOF
    [ "$(component board.dtb tpdm@2000 '[.kind, .compatible]')" = '["other","qcom,coresight-tpdm"]' ]
    [ -z "$(component board.dtb debug@10000 .name)" ]
}

@test "addresses are translated through every bus" {
    board
    [ "$(component board.dtb etm@40000 .address)" = 0x102040000 ]
    [ "$(component board.dtb stm@1000 '[.address, .stimulus.address]')" = '["0x10001000","0x108000000"]' ]
    [ "$(component board.dtb funnel .address)" = null ]
}

@test "kinds that only ID registers tell are assumed, and marked so" {
    board '/ { soc { etb@a000 { compatible = "arm,coresight-tmc"; reg = <0xa000 0x1000>; }; }; };'
    [ "$(topology board.dtb '[.components[] | select(.compatible == "arm,coresight-tmc") | .kind] |
        sort')" = '["etf","etr","tmc-etb"]' ]
    [ "$(component board.dtb tmc@5000 '[.kind, .assumed, .domain]')" = '["etf",true,"power:3"]' ]
    [ "$(component board.dtb etm@50000 '[.kind, .core, .core_type]')" = '["ptm","Core1","Cortex-A15"]' ]
    contains "$(sightline topology --platform board.dtb)" "[typical part]" "no ID registers"
}

@test "CTI wires come from the architecture and from trig-conns" {
    board
    topology board.dtb '.wires[] | "\(.cti) \(.direction) \(.trigger) \(.component) \(.signal) \(.number)"' >wires
    contains "$(cat wires)" "cti@20000 in 5 etm@40000 etm-extout 1" \
        "cti@20000 out 7 etm@40000 etm-extin 3" "cti@20000 out 0 null core-halt 0" \
        "cti@9000 in 2 tmc@5000 sink-full 0" "cti@9000 out 7 tmc@5000 sink-flushin 0" \
        "cti@9000 out 5 stm@1000 stm-hwevent 1"
    [ "$(wc -l <wires)" = 19 ]
}

@test "the memory map has RAM and what is reserved" {
    board
    diff <(topology board.dtb '.memory[] | "\(.reserved) \(.address) \(.size)"') - <<'EOF'
false 0x80000000 1073741824
false 0x800000000 4294967296
true 0xa0000000 67108864
true 0x80000000 4096
EOF
    board '/ { memory@80000000 { reg = <0 0x80000000 0 0>; }; };'
    contains "$(topology board.dtb .note)" "gives no RAM"
}

@test "a tree converts to XML without loss" {
    board
    round_trips board.dtb
    [ "$(topology written.xml .name)" = 'Test <board> & "co"' ]
}

@test "nodes of one name are told apart by path" {
    board '&cluster { funnel { compatible = "arm,coresight-static-funnel"; }; };'
    [ "$(component board.dtb /soc/cluster/funnel .kind)" = funnel ]
}

@test "a disabled node is left out, with a warning" {
    board '&tpiu { status = "disabled"; };'
    run -3 --separate-stderr sightline topology --platform board.dtb --strict
    # shellcheck disable=SC2154
    contains "$stderr" "tpiu@6000: is disabled" "replicator: a link is left out"
    [[ $output != *tpiu* ]]
    [ "$(links board.dtb | wc -l)" = 10 ]
}

@test "a tree that contradicts itself is refused" {
    refuses_board "do not map its address" '&cluster { /delete-property/ ranges; };'
    refuses_board "etm@40000: the 'ranges' of cluster" '&etm { reg = <0x100000 0x1000>; };'
    refuses_board "'reg' does not fit" '&etm { reg = <0x40000>; };'
    refuses_board "refers to no node" '&etm_out { remote-endpoint = <0x999>; };'
    refuses_board "linked to another output" '&etm_out { remote-endpoint = <&stm_out>; };'
    refuses_board "input 9 of 'funnel' is used twice" '&etm_out { remote-endpoint = <&cores9>; };'
    refuses_board "refers to no core" '&etm { cpu = <0x999>; };'
    refuses_board "at most 32 triggers" '&conns { arm,trig-in-sigs = <32>; };'
}

@test "a cut blob, a tree without trace and a tree's source each say what is wrong" {
    board
    head -c 1000 board.dtb >cut.dtb
    refuses 1 "cut.dtb: the device tree is cut short" topology --platform cut.dtb
    echo '/dts-v1/; / { };' | dtc -O dtb -o bare.dtb
    refuses 1 "describes no trace component" topology --platform bare.dtb
    refuses 1 "compile it with 'dtc" topology --platform "$ROOT/tests/platform/board.dts"
}
