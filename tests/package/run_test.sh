#!/usr/bin/env bash
# Checks what ./run chooses to do on each system. Its package manager and its build tools are stand-ins that keep a log.
set -euo pipefail
source=$(realpath "$(dirname "$0")/../..")
folder=$(mktemp -d)
trap 'rm -rf "$folder"' EXIT
cd "$folder"
cp "$source/run" "$source/packages.txt" .

# Takes a program's name, and what it does after it has logged its call.
stand_in() {
    # shellcheck disable=SC2016 # The stand-in expands it.
    printf '#!/bin/sh\necho "%s $*" >>calls\n%s\n' "$1" "${2:-}" >"bin/$1"
    chmod +x "bin/$1"
}

# Takes the lines of os-release. The machine has every tool and no package, and its user is root.
machine() {
    rm -rf bin os-release
    mkdir bin
    for tool in bash cat dirname env grep sed; do ln -s "$(command -v "$tool")" bin; done
    for tool in apt-get dpkg-query cmake ninja pkg-config; do stand_in "$tool"; done
    stand_in id 'echo 0'
    if (($# > 0)); then printf '%s\n' "$@" >os-release; fi
}

# Takes the exit status to expect, and a job.
run() {
    local status=0
    : >calls
    PATH=$PWD/bin SCONCE_OS_RELEASE=os-release ./run "$2" >output 2>&1 || status=$?
    ((status == $1)) || wrong "the status is $status"
}

wrong() {
    echo "line ${BASH_LINENO[-2]}: $1" >&2
    grep -v '^dpkg-query' os-release calls output >&2
    exit 1
}
has() { grep -qE -- "$2" "$1" || wrong "no $2 in $1"; }
lacks() { ! grep -qE -- "$2" "$1" || wrong "$2 in $1"; }

installs_on() {
    machine "$@"
    run 0 build
    has calls '^apt-get install .* libembree-dev .* libsdl2-dev'
    has calls '^cmake --build build '
    lacks output npx
}

lists_on() {
    machine "$@"
    run 0 build
    lacks calls '^apt-get'
    has output libembree-dev
    has output 'npx sconce'
    has calls '^cmake --build build '
}

installs_on ID=debian 'VERSION_ID="12"' VERSION_CODENAME=bookworm
lacks calls WARNING_AS_ERROR=OFF
installs_on ID=debian 'VERSION_ID="13"' VERSION_CODENAME=trixie
has calls WARNING_AS_ERROR=OFF
installs_on ID=debian VERSION_CODENAME=forky
installs_on ID=ubuntu ID_LIKE=debian 'VERSION_ID="24.04"' UBUNTU_CODENAME=noble
installs_on ID=ubuntu ID_LIKE=debian 'VERSION_ID="26.04"'
installs_on ID=linuxmint 'ID_LIKE="ubuntu debian"' 'VERSION_ID="22"' VERSION_CODENAME=wilma UBUNTU_CODENAME=noble
installs_on ID=elementary ID_LIKE=ubuntu 'VERSION_ID="8"'

lists_on ID=debian 'VERSION_ID="11"'
lists_on ID=ubuntu ID_LIKE=debian 'VERSION_ID="22.04"'
lists_on ID=linuxmint 'ID_LIKE="ubuntu debian"' 'VERSION_ID="21.3"' VERSION_CODENAME=virginia UBUNTU_CODENAME=jammy
lists_on ID=fedora VERSION_ID=41
lists_on ID=arch
lists_on # macOS and Git Bash have no os-release.

# A missing tool or library stops the job, and the last line says what else to do.
machine ID=fedora
rm bin/ninja
run 1 build
has output 'ninja is missing'
has <(tail -n 1 output) 'npx sconce'
machine ID=fedora
stand_in cmake 'exit 1'
run 1 build
lacks calls '^cmake --build'
has <(tail -n 1 output) 'npx sconce'

# A headless build asks for nothing that draws.
machine ID=debian
run 0 headless
has calls '^apt-get install .* libembree-dev'
lacks calls 'sdl|egl|libgl1|gles|imgui|glad'
has calls '^cmake --build build/headless '

# Only what is missing is installed.
machine ID=debian
stand_in dpkg-query 'case "$*" in *libtbb-dev) ;; *) echo installed ;; esac'
run 0 build
has calls '^apt-get install .*recommends libtbb-dev$'
stand_in dpkg-query 'echo installed'
run 0 build
lacks calls '^apt-get'

# A user who is not root needs sudo.
machine ID=debian
stand_in id 'echo 1000'
run 1 build
has output 'As root, run: apt-get install g\+\+'
stand_in sudo
run 0 build
has calls '^sudo .*apt-get install'

# One dead repository is no reason to stop, but a package that cannot be had is.
machine ID=debian
stand_in apt-get 'case "$*" in update*) exit 100 ;; esac'
run 0 build
stand_in apt-get 'exit 100'
run 1 build
lacks calls '^cmake'
has output 'npx sconce'
