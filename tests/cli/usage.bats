#!/usr/bin/env bats
load common

@test "every command has help with an example" {
    contains "$(sightline --help)" decode stats Example
    for command in decode stats; do
        contains "$(sightline $command --help)" "Usage: sightline $command" "  sightline $command my-"
    done
    [[ $(sightline --version) =~ ^sightline\ [0-9]+\.[0-9]+\.[0-9]+$ ]]
}

@test "every command that reads a capture takes the common options" {
    echo '#define Started 1' >names.h
    for command in stats decode history profile coverage latency report export doctor "diff demo"; do
        # shellcheck disable=SC2086
        sightline $command demo --elf demo/program.elf --symfs . --source-map a=b --markers names.h --clock-hz 1000 \
            --source etm_0 --from 0insns --to 1000insns --threads 1 -p -o out 2>err
        [ -s out ]
        contains "$(cat err)" 100%
        rm out
    done
}

@test "help lists the options that a command takes, and no others" {
    contains "$(sightline doctor --help)" --elf --platform --mem-file
    contains "$(sightline import --help)" --output=DIR
    for command in profile coverage doctor import; do
        [[ $(sightline $command --help) != *--master* ]]
        refuses 2 --master $command demo --master 1
    done
}

@test "--address takes a symbol, and leaves out the end of a range" {
    names='map(select(.type == "instruction") | .function) | unique | join(" ")'
    [ "$(events "$names" demo --instructions --address checksum)" = checksum ]
    [ "$(events 'map(.address // empty) | unique[]' demo --instructions --address 0x80000000..0x80000004)" = 0x80000000 ]
    refuses 1 "the nearest name is checksum" decode demo --address cheksum
}

@test "a mistyped command or option gets a suggestion" {
    refuses 2 "did you mean 'decode'" decdoe demo
    refuses 2 "did you mean 'stats'" stat demo
    refuses 2 "did you mean '--instructions'" decode demo --instruction
    refuses 2 "did you mean '--threads'" stats demo --thraeds=2
}

@test "options may follow a capture under POSIXLY_CORRECT too" {
    [ "$(POSIXLY_CORRECT=1 sightline stats demo --json | jq .instructions)" = 30 ]
}

@test "wrong usage is status 2" {
    refuses 2 Usage
    refuses 2 "needs a capture" decode
    refuses 2 "text, jsonl or csv" decode demo --format xml
    refuses 2 "--json contradicts --format csv" decode demo --json --format csv
    refuses 2 "not both" doctor demo --target board
    refuses 2 "goes with --target" doctor --platform armv7
    refuses 2 "unknown option '--format'" stats demo --format json
    refuses 2 "in quotes if it has spaces" configure --set ETM.Include Range=main
    refuses 2 "needs a unit" decode demo --from 12
    refuses 2 "needs a unit" decode demo --from 12instructions
    refuses 2 "later than" decode demo --from 2ms --to 1ms
    refuses 2 "FILE@ADDRESS" decode demo --image demo/program.elf
    refuses 2 "above 0" decode demo --threads 0
    refuses 2 "limit" decode demo --threads 1000
    refuses 2 "not both" decode demo --packets --instructions
    refuses 2 "missing argument" decode demo --elf
}

@test "an option that would drop its first value is refused, and of the rest the later wins" {
    refuses 2 "give --function once" latency demo --function checksum --function main
    refuses 2 "give --who once" bus demo --who 0x10 --who 0x20
    refuses 2 "give --markers once" decode demo --markers a.h --markers b.h
    refuses 2 "give --markers once" collect --markers a.h --markers b.h
    [ "$(sightline profile demo --format folded --format json | jq .instructions)" = 30 ]
}

@test "what the command prints itself is checked too" {
    run -1 sh -c 'sightline --version >/dev/full'
    contains "$output" "No space left"
}

@test "--strict turns a warning into status 3" {
    run -0 sightline stats demo
    run -3 sightline stats demo --strict
    run -0 sightline decode demo --strict --source etm_0
}

@test "the example lists the functions entered" {
    contains "$(calls demo)" "etm_0: 0x80000034 timer_irq" "etm_1: gap (overflow)"
}

@test "the installed product builds the example" {
    [[ $BUILD != *sanitize* ]] || skip "the library needs the sanitizers' runtime"
    cmake --install "$BUILD" --prefix "$PWD/prefix" >/dev/null
    read -ra flags < <(PKG_CONFIG_PATH=$(dirname "$(find prefix -name sightline.pc)") \
        pkg-config --define-variable=prefix="$PWD/prefix" --cflags --libs sightline)
    cc "$ROOT/examples/calls.c" "${flags[@]}" -o own-calls
    [ "$(./own-calls demo)" = "$(calls demo)" ]
    [ "$(prefix/bin/sightline --version)" = "$(sightline --version)" ]
}

@test "the check on layers finds a header used upwards" {
    mkdir -p tree/{src/base,src/flow,board,cli,examples,include}
    echo '#include "base/bits.h"' >tree/src/flow/flow.c
    "$ROOT/scripts/check-layers" tree
    echo '#include "flow/flow.h"' | tee tree/src/base/bits.h >tree/cli/main.c
    run -1 "$ROOT/scripts/check-layers" tree
    contains "$output" "src/base may not use flow" "cli may not use flow"
}

@test "a misspelt symbol in a setting gets the nearest one" {
    refuses 1 "the nearest is 'checksum'" configure --elf demo/program.elf --set ETM0.Enable=true \
        --set Trigger.Stop=cheksum
}

@test "a file's name does not choose the format, and only text is read back" {
    contains "$(sightline decode demo -o out.csv 2>&1)" "the output is text" "--format csv"
    for format in csv jsonl; do
        [[ $(sightline decode demo --format $format -o out.$format 2>&1) != *note:* ]]
        refuses 1 "not a capture: it is CSV or JSON Lines" stats out.$format
    done
}
