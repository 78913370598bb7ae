#!/usr/bin/env bash
# Runs libFuzzer on each parser. Its corpus and any input that fails are kept in the build folder.
# Usage: fuzz.sh BUILD_FOLDER SECONDS_EACH
set -euo pipefail
export build=$1 seconds=$2

fuzz() {
    mkdir -p "$build/corpus/$1"
    if SCONCE_SUBJECT=$1 "$build/tests/fuzz/fuzzer" -max_total_time="$seconds" -timeout=20 -malloc_limit_mb=2048 \
        -artifact_prefix="$build/$1-" "$build/corpus/$1" 2>"$build/$1.log"; then
        echo "$1: $(tail -n 1 "$build/$1.log")"
    else
        echo "$1: failed; see $build/$1.log" >&2
        return 1
    fi
}
export -f fuzz
# shellcheck disable=SC2016 # The inner shell expands $1.
printf '%s\n' scene obj gltf compressed_gltf fbx collada ply stl ies cube snippet heightmap manifest baked_model \
    records ktx2 astc packed |
    xargs -n 1 -P "$(nproc)" bash -c 'fuzz "$1"' -
