#!/usr/bin/env bash
# Walks forward in the starter game until its title says that a coin has gone. Usage: play_starter.sh PROGRAM
set -euo pipefail
"$1" &
game=$!
trap 'kill "$game" 2>/dev/null || true' EXIT

window=$(timeout 60 xdotool search --sync --name '^Coins left: ')
first=$(xdotool getwindowname "$window")
xdotool windowfocus --sync "$window" keydown w
for _ in {1..600}; do
    if [[ $(xdotool getwindowname "$window") != "$first" ]]; then exit 0; fi
    sleep 0.1
done
echo "the title still says: $first" >&2
exit 1
