#!/usr/bin/env bats
# `pmu` on this machine's kernel, against work of known size and against perf.
load common
load pmu

@test "page faults grow by the pages that are touched, and agree with perf" {
    few=$(counts '.[0].value' -e page-faults -- ./work faults 100)
    many=$(counts '.[0].value' -e page-faults -- ./work faults 3100)
    within $((many - few)) 2990 3010
    within "$(perf_counts page-faults ./work faults 3100)" $((many - 10)) $((many + 10))
}

@test "context switches are as many as the sleeps, or null with the reason" {
    if perf_counts page-faults:k true >/dev/null; then
        within "$(counts '.[0].value' -e cs ./work sleeps 200)" 190 300
        within "$(perf_counts cs ./work sleeps 200)" 190 300
    else
        contains "$(counts '.[0] | [.value, .reason]' -e cs ./work sleeps 200)" '[null,' kernel
    fi
    contains "$(counts '.[0] | [.value, .reason]' -e cs:u ./work sleeps 2)" '[null,' 'would count 0'
}

@test "an ordinary user is told what is left out" {
    [ "$(id -u)" = 0 ] && [ "$(cat /proc/sys/kernel/perf_event_paranoid)" = 2 ] ||
        skip "this needs root, to give up its powers, and a perf_event_paranoid of 2"
    need_kernel
    run -0 --separate-stderr setpriv --bounding-set=-all --inh-caps=-all \
        sightline pmu stat --json -e faults,cs,task-clock ./work faults 500 sleeps 5
    [ "$(jq -c '.events | [map(.user_only), .[1].value, .[0].value > 500]' <<<"$output")" = \
        '[[true,null,false],null,true]' ]
    # shellcheck disable=SC2154
    contains "$stderr" 'only user code is counted for faults' 'kernel.perf_event_paranoid=1'
    run -0 setpriv --bounding-set=-all --inh-caps=-all sightline pmu sample -g -e cpu-clock ./work spin 20
    contains "$output" 'only user code is sampled'
    contains "$(perf script)" cpu-clock:u ' hot+' ' main+'
}

@test "a program from which the kernel takes the counters is not counted as 0" {
    [ "$(cat /proc/sys/fs/suid_dumpable)" != 1 ] || skip "this kernel leaves them"
    chmod 111 work
    powerless=()
    [ "$(id -u)" != 0 ] || powerless=(setpriv --bounding-set=-all --inh-caps=-all)
    "${powerless[@]}" sightline pmu stat --json -o counts.json -e faults ./work faults 100
    contains "$(jq -c '.events[0] | [.value, .reason]' counts.json)" '[null,' 'cannot be read'
}

@test "a watchpoint on a symbol counts every write, of threads and children too" {
    need_watchpoints
    [ "$(counts 'map(.value)' -e mem:counter:w:u,mem:bump,mem:table+8/8:w:u \
        ./work writes 500 thread 30 child 7)" = '[537,537,0]' ]
    [ "$(counts '.[0].value' -i -e mem:counter:w:u ./work writes 500 child 7)" = 500 ]
    run -2 sightline pmu stat -e mem:countr:w ./work pause 0
    contains "$output" "has no symbol 'countr'; the nearest name is counter"
    [ ! -e ready ]
}

@test "a watchpoint on an address agrees with perf" {
    need_watchpoints
    fixed=$BUILD/tests/pmu/workload-no-pie
    event=mem:0x$(nm "$fixed" | sed -n 's/ D counter$//p')/8:w:u
    [ "$(counts 'map(.value)' -e "$event,mem:counter:w:u" "$fixed" writes 321)" = '[321,321]' ]
    [ "$(perf_counts "$event" "$fixed" writes 321)" = 321 ]
}

@test "a running process is counted until it ends" {
    need_watchpoints
    ./work pause 20 writes 400 thread 11 3>&- &
    pid=$!
    wait_until test -e ready
    sightline pmu stat --json -I 20 -e mem:counter:w:u -p $pid >counts.json 3>&- &
    wait_until test -s counts.json
    touch go
    wait $!
    [ "$(jq -c '[.events[0].value, ([.intervals[].events[0].value] | add)]' counts.json)" = '[411,411]' ]
}

@test "a CPU's clock runs for as long as the count" {
    perf_counts cpu-cycles,faults -a true >/dev/null || skip "this user may not measure whole CPUs"
    sightline pmu stat --json -C 0 -e cpu-clock --duration 50ms >counts.json
    jq -e '.events[0].value >= 49e6 and .events[0].value <= (.end_ns - .start_ns) * 1.5' counts.json
}

@test "intervals follow each other and add up, and perf reads their record" {
    refuses 2 "both the table and the record" pmu stat --record counts.data -o ./counts.data true
    sightline pmu stat --json -I 10 --record counts.data -e '{task-clock,faults}' -o counts.json \
        ./work faults 200 spin 40 faults 300
    jq -e '.intervals as $i | ($i | length) > 1 and $i[1:] == ($i[1:] | sort_by(.start_ns)) and
        [$i[1:][].start_ns] == [$i[:-1][].end_ns] and
        ([$i[].events[1].value] | add) == .events[1].value' counts.json
    [ "$(perf stat -x, report -i counts.data 2>&1 | awk -F, '/faults/ { sum += $2 } END { print sum }')" = \
        "$(jq '.events[1].value' counts.json)" ]
}

@test "the exit status is the command's, with the counts so far" {
    run -7 sightline pmu stat -e faults ./work exit 7
    run -137 sightline pmu stat --json -o counts.json -e faults -- ./work faults 300 raise 9
    contains "$output" 'killed by signal 9'
    within "$(jq '.events[0].value' counts.json)" 300 600
    for event in faults mem:counter:w; do
        run -127 sightline pmu stat --json -o counts.json -e $event -- ./missing
        contains "$output" 'cannot run ./missing: No such file'
        [ "$(jq -c '.events[0] | [.value, .reason]' counts.json)" = '[null,"the command did not start"]' ]
    done
    run -126 sightline pmu stat -e faults ./counts.json
    echo earlier >perf.data
    run -127 sightline pmu sample ./missing
    [ "$(cat perf.data)" = earlier ]
}

@test "bad input is refused before the command runs" {
    refuses 2 'page-fualts: unknown event; the nearest name is page-faults' pmu stat -e page-fualts ./work pause 0
    refuses 2 'nearest name is cycles' pmu stat -e cycels:u ./work pause 0
    refuses 2 'closing }' pmu stat -e '{faults,cs' ./work pause 0
    refuses 2 'an event is missing' pmu stat -e faults, ./work pause 0
    refuses 2 "'z' is not made of the modifiers" pmu stat -e faults:z ./work pause 0
    refuses 2 'mem:ADDRESS[/LENGTH][:rwx]' pmu stat -e mem:0xZ ./work pause 0
    refuses 2 'nothing to measure' pmu stat -e faults
    refuses 2 'not both' pmu stat -a -p $$
    refuses 2 'not a list of CPUs' pmu stat -C 3-1
    refuses 1 'CPU 1023 is offline' pmu stat -C 1023
    refuses 1 'there is no process 2147483647' pmu stat -p 2147483647
    refuses 2 '1ms or more' pmu stat -I 0 ./work pause 0
    refuses 2 'not both' pmu sample -F 1 -c 1 ./work pause 0
    refuses 2 'only from frame pointers' pmu sample --call-graph dwarf ./work pause 0
    refuses 2 'power of two' pmu sample -m 3 ./work pause 0
    refuses 2 "did you mean 'sample'" pmu record
    refuses 1 'one of the inputs' pmu stat -e faults:u -o work ./work pause 0
    refuses 1 'cannot write none/x' pmu sample -e faults:u -o none/x ./work pause 0
    [ ! -e ready ]
    [ "$(counts 'map(.name)' -e ' Page-Faults , {faults, cs}:u' true)" = '["Page-Faults","faults:u","cs:u"]' ]
}

@test "perf and our own commands find the same samples, and the hot function" {
    written=$(sightline pmu sample --json -e cpu-clock -F 1000 -g -- ./work spin 150 | jq .samples)
    within "$written" 75 400
    [ "$(perf_samples perf.data)" = "$written" ]
    [ "$(our_samples perf.data)" = "$written" ]
    contains "$(perf report --stdio --no-children -g none | grep -v '^#' | head -n 1)" work hot
    contains "$(perf script -F ip,sym | tr -s ' \t\n' ' ')" ' hot ' ' spin ' ' main '
    [ "$(sightline profile --json perf.data | jq -r '.functions[0].name')" = hot ]
    # Both find the same stacks in the call chains.
    [ "$(sightline profile --json perf.data | jq '.functions[] | select(.name == "main").inclusive.samples')" = \
        "$(perf script -F ip,sym | grep -c ' main$')" ]
    contains "$(sightline profile --format folded perf.data)" ';main;' ';hot '
    contains "$(perf buildid-list)" "$(readelf -n work | sed -n 's/.*Build ID: //p')"
}

@test "each write to a symbol is a sample, and a period divides them" {
    need_watchpoints
    sightline pmu sample -e mem:counter:w:u ./work writes 250 child 50
    [ "$(perf script -F ip,sym | grep -c ' bump$')" = 300 ]
    [ "$(sightline profile --json perf.data | jq -c '.functions | map([.name, .samples])')" = '[["bump",300]]' ]
    sightline pmu sample -e faults -c 10 -d ./work faults 2000
    within "$(perf_samples perf.data)" 195 215
}

@test "a running process is sampled with its mappings" {
    ./work pause 20 spin 60 3>&- &
    wait_until test -e ready
    # shellcheck disable=SC2016
    sightline pmu sample -e cpu-clock -F 1000 -p $! -- sh -c 'touch go; tail -s 0.02 --pid "$0" -f /dev/null' $!
    [ "$(sightline profile --json perf.data | jq -r '.functions[0].name')" = hot ]
    contains "$(perf report --stdio | grep -v '^#' | head -n 1)" work hot
}

@test "Ctrl-C leaves a whole file, and ends the command" {
    run -143 sightline pmu sample -e faults ./work faults 300 signal-parent 2 pause 20
    within "$(perf_samples perf.data)" 300 600
    [ "$(our_samples perf.data)" = "$(perf_samples perf.data)" ]
    [[ $(warning_codes perf.data) != *truncated* ]]
}

@test "every sample is in the file or counted as lost, and the loss is a gap" {
    need_watchpoints
    # The sampler is stopped while the writes fill its ring.
    sightline pmu sample --json -m 1 -e mem:counter:w:u ./work sleeps 20 signal-parent 19 sleeps 20 \
        writes 5000 signal-parent 18 >summary.json 2>warnings 3>&- &
    wait $!
    contains "$(cat warnings)" '[lost-records]'
    grep -q old-kernel warnings || within "$(jq '.samples + .lost' summary.json)" 5000 5005
    [ "$(perf_samples perf.data)" = "$(jq .samples summary.json)" ]
    [ "$(events 'any(.type == "gap")' perf.data)" = true ]
}

@test "list tries what it lists" {
    sightline pmu list --json >list.json
    names=$(jq -r '[.events[] | select(.kind != "pmu" and (.name | contains(":") | not)).name][:14] | join(",")' list.json)
    contains "$names" cpu-clock,task-clock,page-faults
    [ "$(counts 'map(select(.reason and (.reason | contains("never had") | not))) | length' -e "$names" true)" = 0 ]
    if perf_counts cycles true >/dev/null; then place=events; else place=unavailable; fi
    jq -e ".$place | any(.name == \"cycles\")" list.json
    [ "$(sightline pmu list --json '*or-faults' | jq -c '[.events[].name]')" = '["minor-faults","major-faults"]' ]
    refuses 1 "no event matches 'zzz'" pmu list zzz
    jq -e '.events[0].can_sample and (.pmus[] | select(.name == "software") | .of_cores == false)' list.json
}

@test "check shows the kernel's settings, and a rate that follows from the cost" {
    sightline pmu check --json >check.json
    for name in perf_event_max_sample_rate perf_cpu_time_max_percent perf_event_paranoid; do
        [ "$(jq .$name check.json)" = "$(cat /proc/sys/kernel/$name)" ]
    done
    jq -e '.attr_size >= 96 and .sample_ns > 50 and .safe_rate * .sample_ns <= 1e8 and
        (.safe_rate * .sample_ns > 5e7 or .safe_rate == .perf_event_max_sample_rate) and
        (.safe_rate as $rate | .sysctl | endswith("kernel.perf_event_max_sample_rate=\($rate)"))' check.json
}

@test "names of programs, files and events do not reach the terminal" {
    evil=$'a\e[2J\xc2\x9b\r'
    cp work "$evil"
    {
        sightline pmu sample -g -e cpu-clock -o "$evil.data" -- "./$evil" spin 20
        sightline pmu stat --record "$evil.counts" -I 10 -e "software/config=0,name=$evil/" -- "./$evil" spin 20
        sightline pmu stat --json -e "software/config=0,name=$evil/" -- "./$evil" spin 1
        for question in decode stats 'profile --by task' 'profile --tree'; do
            # shellcheck disable=SC2086
            sightline $question "$evil.data"
        done
        sightline decode "$evil.counts"
        rm "$evil"
        sightline decode "$evil.data"
        for words in "stat -e $evil true" "stat -e mem:$evil ./work" "stat -- ./no$evil" "list $evil" \
            "sample -e $evil:x true" "sample -o no/$evil true" "stress --seed $evil"; do
            # shellcheck disable=SC2086
            sightline pmu $words || true
        done
    } >said 2>&1
    contains "$(cat said)" 'samples to a?[2J' 'Counter: a?[2J' "no code for $PWD/a?[2J"
    run -1 env LC_ALL=C grep -a $'[\e\r\x9b]' said
}

@test "a full disk leaves the old output of each command" {
    mkdir out
    for words in 'list -o' 'check -o' 'stat -e faults -o' 'stat -e faults --record' 'sample -e cpu-clock -o'; do
        echo old >out/file
        [[ $words != s* ]] && command= || command='./work spin 5'
        run -1 bash -c "ulimit -f 0; sightline pmu $words out/file $command"
        contains "$output" 'cannot write out/file: File too large'
        [ "$(ls out) $(cat out/file)" = "file old" ]
        run -1 bash -c "sightline pmu $words /dev/full $command"
        contains "$output" 'No space left'
    done
    run -1 bash -c 'sightline pmu sample --json -e cpu-clock ./work spin 5 >/dev/full'
    contains "$output" 'No space left'
}
