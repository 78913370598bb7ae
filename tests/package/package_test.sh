#!/usr/bin/env bash
# Gets Sconce as a user would, in a folder outside the checkout, and bakes and draws with it.
# Usage: package_test.sh BUILD_FOLDER CASE [FOLDER_FOR_THE_WEB_GAME]
set -euo pipefail
build=$(realpath "$1")
source=$(realpath "$(dirname "$0")/../..")
folder=$(mktemp -d)
trap 'rm -rf "$folder"' EXIT
cd "$folder"

# Takes a project's folder in the checkout, and CMake's options. The copy is built into its own build/.
build_copy() {
    local copy
    copy=$(basename "$1")
    cp -r "$source/$1" "$copy"
    cmake -S "$copy" -B "$copy/build" -G Ninja --log-level=WARNING "${@:2}"
    cmake --build "$copy/build" --parallel "$(nproc)"
}

bake_yard() {
    "$1/bin/sconce" bake "$source/examples/first_game/level/scene.json" -o level --quality draft --atlas 64
}

first_game() {
    cmake --install "$build" --prefix "first place" >/dev/null
    mv "first place" "my prefix"
    bake_yard "my prefix"
    # A game that only draws needs none of the baker's libraries.
    build_copy examples/first_game "-DCMAKE_PREFIX_PATH=$PWD/my prefix" -DCMAKE_DISABLE_FIND_PACKAGE_embree=ON
    "$source/tests/package/play_first_game.sh" "$PWD/first_game/build/first_game" "$PWD/level"

    # A game may compile these libraries itself.
    if find "my prefix" -name '*.a' -exec nm -C -g --defined-only {} + | grep -E ' [TDBC] (stbi|glad|GLAD|tinygltf)'; then
        exit 1
    fi
}

# Takes the folder to build into, and what goes before cmake. The copy is the one that the package installs.
build_starter() {
    cmake --install "$build" --prefix "my prefix" >/dev/null
    cp -r "my prefix/share/sconce/starter" .
    "${@:2}" cmake -S starter -B "$1" -G Ninja --log-level=WARNING "-DCMAKE_PREFIX_PATH=$PWD/my prefix"
    cmake --build "$1" --parallel "$(nproc)"
}

# What was shipped runs by itself, from anywhere.
starter() {
    build_starter desktop
    mv desktop/dist shipped
    rm -r desktop starter "my prefix"
    xvfb-run --auto-servernum "$source/tests/package/play_starter.sh" "$PWD/shipped/starter"
}

starter_for_web() {
    export NODE_PATH=/usr/share/nodejs
    build_starter web emcmake
    mv web/dist "$1"
}

readme() {
    # shellcheck disable=SC2016 # These are Markdown's backticks.
    sed -n '/^```cpp$/,/^```$/{/^```/!p}' "$source/README.md" | diff - "$source/examples/first_game/game.cpp"
}

debian() {
    cpack --config "$build/CPackConfig.cmake" -B .
    apt-get install --simulate ./sconce_*.deb >/dev/null
    dpkg-deb --extract sconce_*.deb root
    bake_yard root/usr
    root/usr/bin/sconce render level -o level.png --size 64x40 --msaa 4 --anisotropy 8
    if [[ -d $build/web/player ]]; then root/usr/bin/sconce export level --web -o site; fi
    build_copy tests/package/user "-DCMAKE_PREFIX_PATH=$PWD/root/usr"
    user/build/bake_and_draw floor

    # Each of this machine's libraries that the link used is in a package that the .deb brings.
    local brought library package
    # shellcheck disable=SC2046 # One word for each package.
    brought=$(apt-cache depends --recurse --important $(dpkg-deb --field sconce_*.deb Depends | sed 's/([^)]*)//g; s/[,|]//g'))
    for library in $(ninja -C user/build -t commands bake_and_draw | grep -oE ' /usr/lib/[^ ]+\.(so|a)[^ ]*'); do
        package=$(dpkg-query --search "$library" | cut -d: -f1)
        grep -qx "$package" <<<"$brought" || { echo "the .deb does not depend on $package" >&2 && exit 1; }
    done
}

# Of the last commit, and not of the working files.
fetch_content() {
    build_copy tests/package/user "-DSCONCE_URL=file://$source" "-DSCONCE_COMMIT=$(git -C "$source" rev-parse HEAD)"
    user/build/bake_and_draw floor
}

case $2 in
    first_game) first_game ;;
    starter) starter ;;
    starter_for_web) starter_for_web "$3" ;;
    readme) readme ;;
    debian) debian ;;
    fetch_content) fetch_content ;;
    *) exit 2 ;;
esac
