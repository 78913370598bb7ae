#!/usr/bin/env bash
# Opens a program's real window under Xvfb, uses it as a player would, and watches the screen.
# Usage: window_test.sh BUILD_FOLDER CASE
set -euo pipefail
build=$1
width=320
height=240
# shellcheck source=tests/support/screen.sh
source "$(dirname "$0")/../support/screen.sh"

turns_to() { xdotool mousemove_relative 30 0 && shows 80 60 "$1"; }

# The eye faces a red wall, with a green one behind it and a blue sky all around.
view() {
    printf 'v -1 -1 0\nv 1 -1 0\nv 1 1 0\nv -1 1 0\nf 1 2 3 4\n' >wall.obj
    cat >walls.json <<'JSON'
{"version": 1, "exposure": 1, "sky": {"color": [0, 0, 0.216]},
 "camera": {"position": [0, 0, 0.5], "look_at": [0, 0, 0]},
 "materials": {"red": {"shading": "unlit", "color": [0.216, 0, 0]},
               "green": {"shading": "unlit", "color": [0, 0.216, 0]}},
 "objects": [{"model": "wall.obj", "material": "red"},
             {"model": "wall.obj", "material": "green", "position": [0, 0, -20], "scale": 3}]}
JSON
    local red="12[789] 0 0" green="0 12[789] 0" blue="0 0 12[789]"
    start "$build/sconce" view walls.json --size "${width}x${height}" --api "$1"
    eventually shows 160 120 "$red"

    xdotool keydown w
    eventually shows 160 120 "$green"
    xdotool keyup w keydown s
    eventually shows 160 120 "$red"
    xdotool keyup s

    xdotool windowsize "$window" 160 120
    eventually shows 80 60 "$red"
    eventually shows 200 60 "0 0 0"

    xdotool mousemove 80 60 click 1
    eventually turns_to "$blue"
    xdotool key Escape sleep 1 # The first one only frees the mouse.
    if has_ended; then exit 1; fi
    leave
}

# The eye is high above a red wall, and beyond the edge of its floor.
walk() {
    printf 'v -2 0 -2\nv -2 0 2\nv 2 0 2\nv 2 0 -2\nv -2 3 -2\nv 2 3 -2\nf 1 2 3 4\nf 1 4 6 5\n' >stage.obj
    cat >stage.json <<'JSON'
{"version": 1, "exposure": 1, "sky": {"color": [0, 0, 0.216]},
 "camera": {"position": [0, 6, 5], "look_at": [0, 6, 0]},
 "materials": {"red": {"shading": "unlit", "color": [0.216, 0, 0]}},
 "objects": [{"model": "stage.obj", "material": "red"}]}
JSON
    start "$build/sconce" view stage.json --size "${width}x${height}"
    eventually shows 160 120 "0 0 12[789]"
    xdotool key f
    eventually shows 160 120 "12[789] 0 0"
    xdotool key r
    eventually shows 160 120 "0 0 12[789]"
    leave
}

# A white floor under a sky, which is saved again in another colour, then broken, and then mended.
watch() {
    printf 'v -1 0 -1\nv -1 0 1\nv 1 0 1\nv 1 0 -1\nf 1 2 3 4\n' >floor.obj
    save() {
        printf '{"version": 1, "exposure": 1, "sky": {"color": [%s]}, "materials": {"white": {}},
            "camera": {"position": [0, 0.5, 0.1], "look_at": [0, 0, 0]},
            "objects": [{"model": "floor.obj", "material": "white"}]}' "$1" >floor.json
    }
    has_said() { (($(grep -c "$2" said) >= $1)); }
    save "0.216, 0, 0"
    start "$build/sconce" view floor.json --size "${width}x${height}" --watch 2>said
    eventually has_said 1 finished
    xdotool key Tab # Folds the panel.
    eventually shows 160 120 "12[789] 0 0"

    save "0, 0.216, 0"
    eventually has_said 2 finished
    eventually shows 160 120 "0 12[789] 0"

    save "oops"
    eventually has_said 1 "error: .*floor.json"
    save "0, 0, 0.216"
    eventually has_said 3 finished
    xdotool key p
    eventually test -s sconce-1.png
    leave
}

# The eye looks up at the sky. A red floor, far to one side, has hardly any texels.
findings() {
    printf 'v -2 0 -2\nv -2 0 2\nv 2 0 2\nv 2 0 -2\nf 1 2 3 4\n' >floor.obj
    cat >floors.json <<'JSON'
{"version": 1, "exposure": 1, "sky": {"color": [0, 0, 0.216]},
 "camera": {"position": [0, 2, 0], "look_at": [0, 4, -1]},
 "materials": {"red": {"shading": "unlit", "color": [0.216, 0, 0]}},
 "objects": [{"model": "floor.obj"},
             {"name": "patio", "model": "floor.obj", "material": "red", "position": [30, 0, 0],
              "lightmap_scale": 0.05}]}
JSON
    "$build/sconce" bake floors.json -o floors --atlas 64 --quality draft --target float 2>said
    grep -q 'starved texels: "patio"' said
    start "$build/sconce" view floors --size "${width}x${height}"
    eventually shows 160 120 "0 0 12[789]"
    xdotool key n
    eventually shows 160 120 "12[789] 0 0"
    leave
}

shapes() {
    start "$build/examples/shapes"
    eventually differs_from "$(screen)"
    xdotool key 1 5
    leave
}

tiles() {
    start "$build/examples/tiles"
    local before
    before=$(pixel 40 40)
    xdotool mousemove 40 40
    eventually lacks 40 40 "$before"
    sleep 1
    before=$(screen)
    xdotool key space
    eventually differs_from "$before"
    xdotool key space
    eventually is_again "$before"
    leave
}

# The island is still until F puts the eye down on it.
flyover() {
    start "$build/examples/flyover"
    local before
    before=$(pixel 160 120)
    xdotool key f
    eventually lacks 160 120 "$before"
    leave
}

case $2 in
    view_gl) view gl ;;
    view_gles) view gles ;;
    walk) walk ;;
    watch) watch ;;
    findings) findings ;;
    shapes) shapes ;;
    tiles) tiles ;;
    flyover) flyover ;;
    *) exit 2 ;;
esac
