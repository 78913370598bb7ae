#!/usr/bin/env bash
# Sourced by a test that has set width and height. Runs the test again on an Xvfb display of that size, in a folder of
# its own, and gives it ways to start a program and watch the screen.
: "${width:?}" "${height:?}"

if [[ ! -v WINDOW_TEST_FOLDER ]]; then
    WINDOW_TEST_FOLDER=$(mktemp -d)
    export WINDOW_TEST_FOLDER
    trap 'rm -rf "$WINDOW_TEST_FOLDER"' EXIT
    SDL_VIDEODRIVER=x11 xvfb-run -a -s "-noreset -screen 0 ${width}x${height}x24 -fbdir $WINDOW_TEST_FOLDER" "$0" "$@"
    exit
fi
cd "$WINDOW_TEST_FOLDER" || exit

# Xvfb keeps the screen in a file, which ends with the pixels as blue, green, red and a spare byte.
pixel() {
    local start=$(($(stat -c %s Xvfb_screen0) - 4 * width * height))
    od -An -tu1 -N3 -j $((start + 4 * ($2 * width + $1))) Xvfb_screen0 | awk '{print $3, $2, $1}'
}
screen() { tail -c $((4 * width * height)) Xvfb_screen0 | cksum; }

shows() { [[ $(pixel "$1" "$2") =~ ^$3$ ]]; }
lacks() { ! shows "$@"; }
differs_from() { [[ $(screen) != "$1" ]]; }
is_again() { [[ $(screen) == "$1" ]]; }
has_ended() { ! kill -0 "$program" 2>/dev/null; }

eventually() {
    local deadline=$((SECONDS + 60))
    until "$@"; do
        if ((SECONDS > deadline)); then
            echo "never came true: $*; the middle of the screen is $(pixel 160 120)" >&2
            exit 1
        fi
        sleep 0.1
    done
}

start() {
    "$@" &
    program=$!
    trap 'has_ended || kill "$program"' EXIT
    eventually lacks 20 200 "0 0 0"
    window=$(xdotool search --onlyvisible --pid "$program")
    xdotool windowfocus --sync "$window"
}

leave() {
    xdotool key Escape
    eventually has_ended
    wait "$program"
}
