#!/usr/bin/env bats
# sightline coverage, against the counts that the program's comments and console give.
load common
load stacks

SOURCE=$ROOT/tests/stack/programs/calls.c

# record_of FILE: the lcov record of calls.c.
record_of() {
    sed -n '/^SF:.*calls\.c$/,/^end_of_record/p' "$1"
}

line_of() {
    grep -n "$1" "$SOURCE" | cut -d: -f1
}

@test "lines, functions and branch directions are counted, in each instruction set" {
    for isa in a64 a32 thumb; do
        recorded $isa $isa calls
        sightline coverage $isa --format lcov -o info
        record_of info >record
        grep -n 'runs [0-9]* times' "$SOURCE" | sed -E 's/:.*runs ([0-9]+).*/,\1/; s/^/DA:/' >expected
        same "$(grep -cxFf expected record)" "$(wc -l <expected)"
        same "$(awk '{ print "FNDA:" $2 "," $1 }' $isa.said | grep -cxFf - record)" 9
        grep -qx FNDA:0,never record
        same "$(sed -n "s/^BRDA:$(line_of 'goes both ways'),0,.,//p" record | sort -n | paste -sd' ')" "10 30"
        same "$(sed -n "s/^BRDA:$(line_of 'goes one way'),0,.,//p" record | sort -n | paste -sd' ')" "0 40"
    done
}

@test "a line ran if and only if LLVM gives it an instruction that did" {
    recorded a64 a64 calls
    symbolized a64 | awk '$3 ~ /:[1-9]/ { print $3 }' | sort -u >expected
    [ "$(wc -l <expected)" -gt 100 ]
    answer coverage '.lines[] | select(.count > 0) | "\(.file):\(.line)"' a64 | sort | diff expected -
}

@test "a line of conditional instructions is in doubt, and says so" {
    recorded a32 a32 calls
    line=$(line_of 'one conditional instruction')
    same "$(answer coverage '[.lines[] | select(.conditional and (.file | endswith("calls.c"))).line] | any(. == '"$line"')' a32)" true
    sightline coverage a32 --by line >table
    grep -qE "^ +40 +\? .*calls.c:$line\$" table
    grep -q 'may have failed' table
    contains "$(answer history '.notes[]' a32 --before "calls.c:$line")" "has a condition"
}

@test "genhtml reads the lcov, and comes to the same totals" {
    recorded thumb thumb calls
    sightline coverage thumb --format lcov -o info
    run -0 --separate-stderr genhtml --branch-coverage -o pages info
    # shellcheck disable=SC2154
    same "$(grep -v deprecated <<<"$stderr")" ""
    for kind in lines:lines functions:functions directions:branches; do
        contains "$output" "($(answer coverage "[.files[].${kind%:*}] |
            \"\(map(.ran) | add) of \(map(.all) | add)\"" thumb) ${kind#*:})"
    done
    grep -rq 'runs 10 times' pages
}

# What lcov 2 refuses. To it, a function reaches to the start of the next.
disagreements() {
    awk -F '[:,]' '
        $1 == "SF" { split("", hit); split("", entered); split("", reached); last = 0 }
        $1 == "FN" { start[$3] = $2 }
        $1 == "FNDA" { entered[start[$3]] += $2 }
        $1 == "BRDA" { reached[$2] += $5 }
        $1 == "DA" { hit[$2] = $3; last = $2 }
        $1 == "end_of_record" {
            for (line in reached) if (!reached[line] != !hit[line]) print "branches of " line
            ran = 0
            for (line = last; line > 0; line--) {
                ran += hit[line]
                if (!(line in entered)) continue
                if (!entered[line] != !ran) print "function at " line
                ran = 0
            }
        }'
}

@test "lines, functions and branches agree as lcov 2 demands, wherever the trace is cut" {
    recorded a32 a32 calls
    for from in 1 4 60 300 701 1001 1502 2000; do
        sightline coverage a32 --from ${from}insns --to $((from + 3))insns --format lcov
    done >info
    same "$(disagreements <info)" ""
    grep -q '^FNDA:1,inlined_at_line_' info
    # A line that ran, with the block that stands for the way round its branches.
    grep -B1 -E '^BRDA:[0-9]+,[1-9],0,[1-9]' info | grep -q ',1,-$'
}

@test "captures are summed, of one build or of two" {
    recorded a64 a64 calls
    recorded thumb thumb calls
    cp -rL a64 again
    for other in again thumb; do
        sightline coverage a64 $other --format lcov -o info
        same "$(grep -c '^SF:.*calls\.c$' info)" 1
        record_of info | grep -qx "DA:$(line_of 'runs 10 times'),20"
        record_of info | grep -qx FNDA:2136,fib
    done
    same "$(answer coverage .total a64 again)" "$(answer coverage .total a64)"
}

@test "the answer is the same on any threads, and with or without the shortcuts" {
    recorded long a64 calls -DROUNDS=1500
    recorded thumb thumb calls
    for capture in long thumb; do
        sightline coverage $capture --json --threads 1 >one
        sightline coverage $capture --json --threads 4 | cmp one
        sightline coverage $capture --json --from 0insns | cmp one
    done
}

@test "the tables show what did not run, and paths as they are mapped" {
    recorded a64 a64 calls
    contains "$(sightline coverage a64 --source-map "$ROOT=/src")" " /src/tests/stack/programs/calls.c" \
        "(no source line)" Total simulated
    sightline coverage a64 --by function | grep -qE '^ +0 +0/[0-9]+ +0% .* never '
    sightline coverage a64 --by line | grep -qE "^ +40 +1/2 +50% .*calls.c:$(line_of 'goes one way')\$"
}

@test "what is missing is named, with how to get it" {
    recorded a64 a64 calls
    llvm-objcopy --strip-debug a64.elf lineless.elf
    refuses 1 "build the program with -g" coverage a64 --elf lineless.elf --format lcov
    contains "$(sightline coverage a64 --elf lineless.elf 2>&1)" " fib " "[no-lines]"
    llvm-objcopy --strip-all a64.elf stripped.elf
    contains "$(sightline coverage a64 --elf stripped.elf 2>&1)" "[no-symbols]" --elf
    refuses 2 "is text, json or lcov" coverage a64 --format html
}

@test "hostile names and paths stay within their lines" {
    recorded a64 a64 calls
    make_hostile a64.elf
    options=(a64 --elf hostile.elf --source-map "$ROOT=/$HOSTILE")
    same "$(answer coverage '.functions[] | select(.entries == 50).name' "${options[@]}")" "$SHOWN"
    sightline coverage "${options[@]}" --format lcov -o info
    same "$(cut -d: -f1 info | sort | uniq -c)" "$(sightline coverage a64 --format lcov | cut -d: -f1 | sort | uniq -c)"
    same "$(grep -c $'\e\\|^FN.*,.*,' info)" 0
}
