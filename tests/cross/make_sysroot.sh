#!/usr/bin/env bash
# Unpacks Debian's arm64 packages, and those that they depend on, into a folder. They come from this machine's own
# sources of packages, but nothing of the machine is changed, so it needs no root.
# Usage: make_sysroot.sh FOLDER PACKAGE...
set -euo pipefail
root=$(realpath --canonicalize-missing "$1")
shift
if [[ -e $root/packages && $(<"$root/packages") == "$*" ]]; then exit; fi

state=$(mktemp -d)
trap 'rm -rf "$state"' EXIT
mkdir -p "$state"/{lists,archives}/partial
touch "$state/status"
cat >"$state/apt.conf" <<CONFIG
APT { Architecture "arm64"; Sandbox::User "$(id -un)"; };
Dir { State "$state"; State::status "$state/status"; Cache "$state"; };
#clear APT::Architectures;
#clear APT::Update;
CONFIG
echo "Unpacking arm64 libraries in $root" >&2
apt-get -c "$state/apt.conf" update -qq
apt-get -c "$state/apt.conf" install -qq --download-only --no-install-recommends "$@"

if [[ -e $root/packages ]]; then rm -rf "$root"; fi
mkdir -p "$root/usr/lib"
ln -sfn usr/lib "$root/lib"
for package in "$state"/archives/*.deb; do
    dpkg-deb --fsys-tarfile "$package" | tar --extract --keep-directory-symlink --directory "$root"
done
# Absolute paths, in links and in CMake's files, would lead to this machine's own libraries.
find "$root/usr" -name '*.cmake' -exec sed -i -E "s|([\";:])/usr\b|\1$root/usr|g" {} +
find "$root/usr/lib" -lname '/*' | while read -r link; do
    ln -sfn --relative "$root$(readlink "$link")" "$link"
done
echo "$*" >"$root/packages"
