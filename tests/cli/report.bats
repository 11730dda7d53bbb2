#!/usr/bin/env bats
# The HTML report. faults.bats checks its findings.
load common

# page FILTER FILE
page() {
    python3 "$BATS_TEST_DIRNAME/page.py" "$2" | jq -cr "$1"
}

@test "the sections come in order, with the verdict first, and axes have units" {
    sightline report demo -o report.html
    [ "$(page '.h2 | join(",")' report.html)" = "Quality,Findings,Timeline,Flame graph,Latency,Buses,Topology" ]
    contains "$(page '.pre[0]' report.html)" simulated "between the gaps"
    contains "$(page '.text | join(",")' report.html)" "(ns)" Instructions Core0 Core1 checksum
    contains "$(page '.title[0]' report.html)" "(simulated)"
}

@test "a wrong image is the first thing that the page says" {
    sightline report demo --elf demo/program.elf@-8 -o report.html
    contains "$(page '.pre[0]' report.html)" "Do not trust"
    grep -q 'class="verdict fault"' report.html
}

@test "names stay text, and the page fetches and runs nothing" {
    local name='<script>alert(1)</script><img src="//x">&amp;'
    {
        echo "Timestamp: 100 ns, STM, MasterID: 0x1, Event: 0x1 ($name)"
        echo "Timestamp: 200 ns, DDDI1, Write, Address: 0x1000, Data: 0x1, MasterID: 0x1 ($name)"
        echo "Timestamp: 300 ns, ETM, Core0, PC: 0x1000, Instruction: NOP, Function: $name"
        echo "Timestamp: 400 ns, STM, MasterID: 0x1, Event: 0x1 ($name)"
    } >'<b>"listing'
    sightline report '<b>"listing' --forbid 0x1000 -o report.html
    [ "$(page '[.tags[] | select(IN("script", "img", "b", "link", "iframe"))]' report.html)" = '[]' ]
    [ "$(page '[.links[] | select(startswith("#") | not)]' report.html)" = '[]' ]
    [ "$(page '.h1[0]' report.html)" = '<b>"listing' ]
    contains "$(page '.title | join(",")' report.html)" "$name"
    contains "$(page '.pre | join(",")' report.html)" "$name"
    sightline report demo --title "$name" -o report.html
    [ "$(page '.h1[0]' report.html)" = "$name" ]
}

@test "the page does not grow with the trace, or past 5 MB with many long names" {
    lengthen_demo 8
    sightline report demo -o short.html
    lengthen_demo 3
    sightline report demo -o long.html
    [ "$(wc -c <long.html)" -lt $(($(wc -c <short.html) * 3 / 2)) ]

    awk 'BEGIN {
        for (i = 0; i < 40; i++) name = name "<&>"
        for (i = 0; i < 30000; i++) {
            at = "Timestamp: " i * 10 " ns, "
            printf "%sETM, Core%d, PC: 0x%X, Instruction: NOP, Function: f%d%s\n", at, i % 37, i % 900 * 64, i % 900, name
            printf "%sDDDI%d, Write, Address: 0x%X, Data: 0x1, MasterID: 0x%X\n", at, i % 2 + 1, i % 500 * 4, i % 61
            printf "%sSTM, MasterID: 0x1, Event: 0x%X (m%d%s)\n", at, i % 300, i % 300, name
        }
    }' >crowded.txt
    sightline report crowded.txt -o crowded.html
    [ "$(wc -c <crowded.html)" -lt 5000000 ]
    contains "$(page '.p | join(",")' crowded.html)" "more sources are not drawn"
}

@test "the report does not replace an input" {
    refuses 1 "one of the inputs" report demo -o demo/trace.ini
}

@test "neither a report nor an export is poured on to a terminal" {
    for command in report export; do
        run -2 script -qec "$BUILD/sightline $command demo" /dev/null
        contains "$output" "give the file to write with -o FILE"
    done
}
