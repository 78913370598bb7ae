#!/usr/bin/env bash
# Plays the README's game under Xvfb: each key must change the part of the screen where its effect is.
# Usage: play_first_game.sh GAME LEVEL
set -euo pipefail
width=640
height=400
# shellcheck source=tests/support/screen.sh
source "$(dirname "$0")/../support/screen.sh"

is_lamplit() { read -r red _ blue < <(pixel "$1" "$2") && ((red > blue + 40)); }

start "$1" "$2"
if is_lamplit 335 165; then exit 1; fi
xdotool key e
eventually is_lamplit 335 165

hero=$(pixel 190 235)
xdotool keydown d
eventually lacks 190 235 "$hero"
xdotool keyup d key space
leave
