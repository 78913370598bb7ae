#!/usr/bin/env bash
# Bakes a level here, and draws it under Wine. The pictures are left in the Windows build's folder.
# Usage: windows_test.sh SCONCE WINDOWS_BUILD_FOLDER
set -euo pipefail
sconce=$(realpath "$1")
scene=$(realpath "$(dirname "$0")/../../examples/first_game/level/scene.json")
cd "$2"

level="niveau é 灯" # No Windows code page but UTF-8 holds both.
"$sconce" bake "$scene" -o "$level" --quality draft --atlas 128 --no-cache
"$sconce" render "$level" -o linux.png --size 320x200 --time 1.4 --set gate=0.5 --msaa 4 --anisotropy 8

export WINEPREFIX=$PWD/wine WINEDEBUG=-all WINEDLLOVERRIDES="mscoree,mshtml,winemenubuilder.exe=" LC_ALL=C.UTF-8
trap 'wineserver --kill || true' EXIT
xvfb-run -a wine tests/cross/draw_with_wgl.exe "$level" linux.png windows.png
