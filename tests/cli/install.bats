#!/usr/bin/env bats
# What `make install` and `make package` give works by itself, wherever it is moved.
load common

setup_file() {
    export PREFIX=$BATS_FILE_TMPDIR/moved
    cmake --install "$BUILD" --prefix "$BATS_FILE_TMPDIR/installed" >/dev/null
    mv "$BATS_FILE_TMPDIR/installed" "$PREFIX"
    PKG_CONFIG_PATH=$(dirname "$(find "$PREFIX" -name sightline.pc)")
    export PKG_CONFIG_PATH
}

# hunts_in PREFIX: with nothing but what is installed there.
hunts_in() {
    run -0 env -u BUILD PATH="$1/bin:/usr/bin:/bin" "$1/share/sightline/examples/demo" hunt
    contains "$output" "By log_reading+"
    contains "$("$1/bin/dddi.decoder" hunt/capture 2>/dev/null)" "DDDI1, Write"
    contains "$("$1/bin/etm.config" -c hunt/settings.xml 2>/dev/null)" write_mem
}

@test "the commands, their other names, the board and the examples work" {
    hunts_in "$PREFIX"
}

@test "a program links either library through pkg-config" {
    local flags
    read -ra flags < <(pkg-config --cflags --libs sightline)
    cc "$PREFIX/share/sightline/examples/calls.c" "${flags[@]}" -o shared
    contains "$(readelf -d shared)" '[libsightline.so.1]'
    read -ra flags < <(pkg-config --static --cflags --libs sightline)
    cc "$PREFIX/share/sightline/examples/calls.c" "${flags[@]/#-lsightline/-l:libsightline.a}" -o static
    contains "$(./shared demo)" checksum
    [ "$(./static demo)" = "$(./shared demo)" ]
}

@test "a program links either library through CMake, and C++ can include the header" {
    cat >CMakeLists.txt <<EOF
cmake_minimum_required(VERSION 3.16)
project(user C)
find_package(sightline 1.0 REQUIRED)
foreach(library sightline static)
  add_executable(with-\${library} "$PREFIX/share/sightline/examples/calls.c")
  target_link_libraries(with-\${library} sightline::\${library})
endforeach()
EOF
    cmake -B made -DCMAKE_PREFIX_PATH="$PREFIX"
    cmake --build made
    contains "$(made/with-sightline demo)" checksum
    contains "$(made/with-static demo)" checksum
    clang -x c++ -fsyntax-only -Wall -Werror -I "$PREFIX/include" "$PREFIX/include/sightline/sightline.h"
}

@test "the libraries define only sl_ symbols, and the shared one exactly those of the headers" {
    nm -g --defined-only "$BUILD/libsightline.a" | awk 'NF == 3 && $3 !~ /^sl_/ { print; bad = 1 } END { exit bad }'
    diff <(nm -D --defined-only "$BUILD/libsightline.so" | cut -d ' ' -f 3 | sort) \
        <(cat "$PREFIX"/include/sightline/*.h | tr '\n' ' ' | grep -oP '(?<!define )SL_API [^(;]*?\K\w+(?=\()' | sort)
}

@test "the ABI is the released one, and a change to it is noticed" {
    "$ROOT/packaging/abi" check "$BUILD/libsightline.so"
    cp "$ROOT/packaging/libsightline.abi" other.abi
    sed 's/^SL_EVENT_GAP /&9/' "$ROOT/packaging/libsightline.values" >other.values
    run ! "$ROOT/packaging/abi" check "$BUILD/libsightline.so" other
    contains "$output" SL_EVENT_GAP
    cp "$ROOT/packaging/libsightline.values" other.values
    sed -i "s/\(class-decl name='sl_event' size-in-bits='\)/\19/" other.abi
    run ! "$ROOT/packaging/abi" check "$BUILD/libsightline.so" other
    contains "$output" sl_event
}

@test "each command has a man page with its options, and completion" {
    # shellcheck source=packaging/completion.bash
    source "$PREFIX/share/bash-completion/completions/sightline"
    completions() {
        COMP_WORDS=(sightline "$@")
        COMP_CWORD=$#
        _sightline
        echo "${COMPREPLY[*]}"
    }
    [ "$(completions re)" = "record report" ]
    [ "$(completions decode demo --ins)" = --instructions ]
    [ "$(completions record -- --he)" = "" ]
    local name
    for name in $(completions ""); do
        grep -q "^sightline-$name " "$PREFIX/share/man/man1/sightline-$name.1"
    done
    grep -qF -- '\-\-forbid' "$PREFIX/share/man/man1/sightline-bus.1"
    [ -s "$PREFIX/share/man/man1/dddi.decoder.1" ]
}

@test "the Debian package names its dependencies, and works" {
    command -v dpkg-shlibdeps || skip "this is not Debian"
    cpack --config "$BUILD/CPackConfig.cmake" -B "$PWD"
    contains "$(dpkg-deb -f sightline_*.deb Depends)" libxml2 libunicorn
    dpkg-deb -x sightline_*.deb root
    hunts_in "$PWD/root/usr"
}
