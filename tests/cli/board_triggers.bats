#!/usr/bin/env bats
# Each kind of trigger, by its effect on the trace of a program on the board.
load common
load scenes

OPENING='first tick tock tick tock tick tock'
STEPS='step step step step'

setup_file() {
    compile a64 story a64
    compile a32 story a32
    compile a64 duet duet64
    compile a32 duet duet32
    for platform in ls2085a armv7; do
        sed '/<wire /{:join;/\/>/!{N;bjoin};d}' "$ROOT/platforms/$platform.xml" \
            >"$BATS_FILE_TMPDIR/$platform.xml"
    done
}

etm4() {
    record ls2085a a64 ETM0.Enable=true "$@"
}

etm3() {
    record armv7 a32 ETM0.Enable=true "$@"
}

# plays UNITS SCENES SETTING...
plays() {
    local unit
    for unit in $1; do
        $unit "${@:3}"
        same "$(scenes)" "$2"
    done
}

# The scenes, with a ! for each trigger, which on ETMv4 is a signal.
marks() {
    sightline decode capture |
        sed -nE "s/.*Function: ($SCENES)[^,]*, Branch: return.*/\\1/p; s/.*, (Trigger,|Signal:).*/!/p" | paste -sd' '
}

# around SCENES PATTERN: a trigger on an instruction may fall before or after the scene that it begins.
around() {
    [[ $1 =~ ^$2$ ]] || same "$1" "$2"
}

@test "a start trigger holds trace back, and a stop trigger ends the capture" {
    for unit in etm4 etm3; do
        $unit Trigger.Start=blue
        around "$(scenes)" "(blue )?$STEPS user last"
        $unit Trigger.Stop=red
        around "$(scenes)" "$OPENING( red)?"
        contains "$(cat said)" "a trigger stopped the buffer"
        contains "$(sightline history capture --before trigger)" "Before trigger"
    done
}

@test "record points to doctor where a start trigger never fires" {
    etm4 'Trigger.Start=blue hit 9'
    contains "$(cat said)" "a Start trigger never matches; next: sightline doctor capture"
}

@test "a stop counts only after the start" {
    for unit in etm4 etm3; do
        $unit Trigger.Start=board_run_unprivileged Trigger.Stop=first
        same "$(scenes)" "user last"
        $unit Trigger.Start=copy_data Trigger.Stop=set_state
        same "$(scenes)" red
    done
}

@test "'hit' waits for the Nth time, and 'then' for another event" {
    plays "etm4 etm3" "$OPENING red step step" 'Trigger.Stop=set_state hit 3'
    plays "etm4 etm3" "$OPENING red $STEPS blue" 'Trigger.Stop=blue then set_state'
    plays "etm4 etm3" "$OPENING red $STEPS blue step" 'Trigger.Stop=blue then set_state hit 2'
    plays "etm4 etm3" "step user last" 'Trigger.Start=blue then set_state hit 4'
}

@test "a context ID applies to triggers, and exception levels do not" {
    plays "etm4 etm3" "blue step" 'ETM.Context ID=0x2200' 'Trigger.Stop=set_state hit 2'
    plays "etm4 etm3" "" 'ETM.Exception Levels=EL0' Trigger.Stop=copy_data
}

@test "ETMv4 marks every time, or every Nth, and ETMv3 once" {
    etm4 Trigger.Mark=set_state
    same "$(marks)" "$OPENING red ${STEPS//step/! step} blue ${STEPS//step/! step} user last"
    etm4 'Trigger.Mark=set_state hit 3'
    same "$(marks)" "$OPENING red step step ! step step blue step ! step step step user last"
    etm3 'Trigger.Mark=set_state hit 3'
    same "$(marks)" "$OPENING red step step ! step step blue $STEPS user last"
}

@test "ETMv3.5 triggers on loads, stores and values" {
    plays etm3 "$OPENING" 'Trigger.Stop=load table'
    plays etm3 "$OPENING red" 'Trigger.Stop=access state'
    plays etm3 "$OPENING red $STEPS blue $STEPS user last" 'Trigger.Stop=load state'
    plays etm3 "$OPENING red $STEPS blue step" 'Trigger.Stop=store state = 0x220020'
    plays etm3 "$OPENING red step step" 'Trigger.Stop=store state = 0x30 mask 0xF0'
    plays etm3 "$OPENING" 'Trigger.Stop=store byte = 0xA1 size 1'
    plays etm3 "$OPENING red $STEPS blue step" 'Trigger.Stop=blue then store state hit 2'
    plays etm3 "step step" 'Trigger.Start=store state = 0x110030' 'Trigger.Stop=board_set_context'
}

@test "on ETMv4 a NoC probe watches for data" {
    plays etm4 "$OPENING red" 'Trigger.Stop=store state via cci'
    contains "$(cat said)" "Keep After Trigger=256"
    run -1 sightline history capture --before trigger
    contains "$output" "a trigger stopped the buffer, but that left no event"
    plays etm4 "$STEPS blue $STEPS user last" 'Trigger.Start=store state via cci'
    refuses 1 "cannot wait for Start" configure --set ETM.Enable=true --set Trigger.Start=0x40000000 \
        --set 'Trigger.Stop=store 0x40001000 via cci'
}

@test "CTIs carry a trigger to the other cores, from those that watch" {
    for board in "ls2085a duet64" "armv7 duet32"; do
        read -ra duet <<<"record $board ETM0.Enable=true ETM1.Enable=true"
        "${duet[@]}" Trigger.Stop=middle Trigger.Cores=0
        same "$(scenes --source ETM1)" early
        "${duet[@]}" Trigger.Start=middle
        same "$(scenes --source ETM1)" late
        "${duet[@]}" Trigger.Mark=middle
        same "$(marks | grep -o ! | wc -l)" 2
        "${duet[@]}" Trigger.Stop=middle Trigger.Cores=1
        same "$(scenes)" "early middle late"
    done
}

@test "with no CTI each core acts alone, and an ETMv4 still stops the buffer" {
    record "$BATS_FILE_TMPDIR/ls2085a.xml" duet64 ETM.Enable=true Trigger.Stop=middle
    same "$(scenes --source ETM1)" early
    contains "$(cat said)" "a trigger stopped the buffer"
    record "$BATS_FILE_TMPDIR/armv7.xml" duet32 ETM.Enable=true Trigger.Stop=early
    same "$(scenes --source ETM0)" middle
    around "$(scenes --source ETM1)" "(early)?"
}
