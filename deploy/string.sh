#!/bin/bash
# From a species to a served STRING network with names, aliases and any GMT files in its folder.
#   deploy/string.sh SPECIES [--physical] [--build-only] [SERVE OPTION...]
# SPECIES is an NCBI taxonomy number, such as 9606 (human), 10090 (mouse) or 4932 (yeast).
#   --physical      the physical subnetwork, in place of all functional links
#   --build-only    print the index's path, and do not serve
# Settings, with their defaults:
#   STRING_DIR=string/SPECIES   STRING_SCORE=700   STRING_VERSION=12.0
#   STRING_URL=https://stringdb-downloads.org/download
#   SEEDWALK, the binary: the one on PATH, or else compiled from this tree
#   SEEDWALK_BUILD_OPTIONS, further flags for `seedwalk build`
set -euo pipefail
shopt -s nullglob
root=$(cd "$(dirname "$0")/.." && pwd)

usage() {
    sed -n '2,11s/^# //p' "$0"
}

fail() {
    echo "string.sh: $*" >&2
    exit 1
}

species='' links=protein.links kind='' serve=true serve_options=()
for argument in "$@"; do
    case $argument in
    -h | --help) usage && exit ;;
    --physical) links=protein.physical.links kind=-physical ;;
    --build-only) serve=false ;;
    *) if [[ -z $species ]]; then species=$argument; else serve_options+=("$argument"); fi ;;
    esac
done
[[ $species =~ ^[1-9][0-9]*$ ]] || { usage >&2 && exit 2; }

url=${STRING_URL:-https://stringdb-downloads.org/download}
version=${STRING_VERSION:-12.0}
folder=${STRING_DIR:-string/$species}
read -ra build_options <<<"${SEEDWALK_BUILD_OPTIONS:-}"
mkdir -p -- "$folder"
folder=$(cd -- "$folder" && pwd)
index=$folder/string-$species$kind.swx

seedwalk=${SEEDWALK:-$(command -v seedwalk || true)}
if [[ -z $seedwalk ]]; then
    "$root/deploy/install.sh" build >&2
    [[ -f $root/build/build.ninja ]] || meson setup "$root/build" "$root" >&2
    meson compile -C "$root/build" >&2
    seedwalk=$root/build/seedwalk
fi

path_of() {
    echo "$folder/$species.$1.v$version.txt.gz"
}

# A file gets its name only once it is whole, which gzip's length and checksum prove.
partial=
trap 'rm -f -- "$partial"' EXIT
fetch() {
    local path address progress=--silent
    path=$(path_of "$1")
    if [[ -f $path ]] && gzip -t "$path" 2>/dev/null; then return; fi
    if ! command -v curl >/dev/null; then
        [[ -x $root/deploy/install.sh ]] || fail "the download needs curl; install it"
        "$root/deploy/install.sh" download >&2
    fi
    address=${url%/}/$1.v$version/${path##*/} partial=$path.$$.part
    [[ ! -t 2 ]] || progress=--progress-bar
    echo "Downloading $address" >&2
    curl --fail --location --retry 3 --connect-timeout 30 --speed-limit 100 --speed-time 60 \
        --show-error "$progress" --output "$partial" --url "$address" ||
        fail "could not download $address; check the species number and the connection"
    gzip -t <"$partial" 2>/dev/null || fail "$address did not arrive as a whole gzip file; try again"
    mv -- "$partial" "$path"
}

for table in protein.info protein.aliases "$links"; do
    fetch "$table"
done

score=${STRING_SCORE:-700}
inputs=("$(path_of "$links")" --min-score "$score" --names "$(path_of protein.info)"
    --aliases "$(path_of protein.aliases)"
    --title "STRING $version${kind/-/ } links of species $species, scoring at least $score")
for library in "$folder"/*.gmt "$folder"/*.gmt.gz "$folder"/*.gmt.zip; do
    inputs+=(--gene-sets "$library")
done
inputs+=("${build_options[@]}")

# The index is kept while its flags, their files and the binary are as they were.
stamp=$(
    printf '%s\n' "${inputs[@]}"
    stat -Lc '%s %y' -- "$(command -v "$seedwalk")" "${inputs[@]#*=}" 2>/dev/null || true
)
if [[ $stamp != "$(cat "$index.inputs" 2>/dev/null)" ]] || ! "$seedwalk" info "$index" &>/dev/null; then
    "$seedwalk" build "${inputs[@]}" -o "$index" >&2
    echo "$stamp" >"$index.inputs"
fi

$serve || { echo "$index" && exit; }
echo "Serving $index; Ctrl-C stops it." >&2
exec "$seedwalk" serve "$index" "${serve_options[@]}"
