#!/bin/bash
# Starts the container: indexes what is new in /data, then serves. Arguments that begin with a
# dash go to `seedwalk serve`; any others are a seedwalk command to run in place of all this.
set -euo pipefail
shopt -s nullglob nocasematch
[[ ${1:--} == -* && ${1:-} != --help && ${1:-} != --version ]] || exec seedwalk "$@"

data=${SEEDWALK_DATA_DIR:-/data}
state=${XDG_STATE_HOME:-/state}
share=${SEEDWALK_SHARE_DIR:-/usr/share/seedwalk}
read -ra build_options <<<"${SEEDWALK_BUILD_OPTIONS:-}"
IFS=', ' read -ra all_species <<<"${SEEDWALK_SPECIES:-}"

fail() {
    echo "seedwalk: $*" >&2
    exit 1
}

# As process 1 the shell would ignore `docker stop` until its child ended.
trap 'jobs -p | xargs -r kill; wait; exit 143' TERM INT
interruptible() {
    "$@" &
    wait $!
}

served=()

# index NAME ARGUMENT...: builds unless the arguments, their files and the program are as last time
index() {
    local output=$state/$1.swx stamp
    shift
    stamp=$(
        printf '%s\n' "$@" "${build_options[@]}"
        stat -Lc '%s %y' -- "$(command -v seedwalk)" "$@" "${build_options[@]#*=}" 2>/dev/null || true
    )
    if [[ $stamp != "$(cat "$output.inputs" 2>/dev/null)" ]] || ! seedwalk info "$output" &>/dev/null; then
        if interruptible seedwalk build "$@" "${build_options[@]}" -o "$output"; then
            echo "$stamp" >"$output.inputs"
        elif seedwalk info "$output" &>/dev/null; then
            echo "seedwalk: $1 could not be indexed; its previous index stays in service" >&2
        else
            echo "seedwalk: $1 could not be indexed and is left out" >&2
            return
        fi
    fi
    served+=("$output")
}

flag_for() {
    case ${1##*/} in
    *.gmt | *.gmt.gz) echo --gene-sets ;;
    alias* | *[._-]alias* | hgnc_*) echo --aliases ;;
    names.* | *[._-]names.* | *.protein.info.*) echo --names ;;
    esac
}

stem() {
    local name=${1##*/}
    echo "${name%%.*}"
}

[[ ! -e $data || (-r $data && -x $data) ]] || fail "user $(id -u) cannot read $data"
networks=() companions=() indexes=()
declare -A stems=() names=()
for file in "$data"/*; do
    if [[ ! -f $file || ${file##*/} == @(readme*|license*|*.md|*.swx.*|*~) ]]; then
        continue
    elif [[ $file == *.swx ]]; then
        indexes+=("$file")
    elif [[ -n $(flag_for "$file") ]]; then
        companions+=("$file")
    else
        networks+=("$file")
        stems[$(stem "$file")]=1
    fi
done

for network in "${networks[@]}"; do
    name=$(basename "$network" | sed -E 's/\.(gz|zip)$//; s/\.[[:alnum:]]+$//')
    [[ ! -e $data/$name.swx ]] || continue
    [[ -z ${names[$name]:-} ]] || fail "$network and ${names[$name]} give one name; rename one"
    names[$name]=$network
    flags=()
    # A file that shares its name up to the first dot with a network is for that network alone.
    for file in "${companions[@]}"; do
        if [[ $(stem "$file") == "$(stem "$network")" || -z ${stems[$(stem "$file")]:-} ]]; then
            flags+=("$(flag_for "$file")" "$file")
        fi
    done
    index "$name" "$network" "${flags[@]}"
done

for species in "${all_species[@]}"; do
    [[ $species =~ ^[0-9]+$ ]] || fail "SEEDWALK_SPECIES takes taxonomy numbers, such as 9606"
    export STRING_DIR=$state/string/$species
    mkdir -p "$STRING_DIR"
    find "$STRING_DIR" -type l -delete
    for file in "${companions[@]}"; do
        if [[ $(flag_for "$file") == --gene-sets && -z ${stems[$(stem "$file")]:-} ]]; then
            ln -sr "$file" "$STRING_DIR/"
        fi
    done
    interruptible "$share/deploy/string.sh" "$species" --build-only >"$STRING_DIR/index-path"
    served+=("$(<"$STRING_DIR/index-path")")
done

if ((${#served[@]} + ${#indexes[@]} == 0)); then
    ((${#networks[@]} + ${#companions[@]} == 0)) || fail "$data holds no usable network"
    index demo "$share/examples/demo.tsv" --gene-sets "$share/examples/demo.gmt" --topology
    ((${#served[@]} > 0)) || fail "mount a volume that user $(id -u) can write at $state"
fi
[[ ! -d $data ]] || served+=("$data")
exec seedwalk serve "${served[@]}" --host 0.0.0.0 --port "${SEEDWALK_PORT:-8080}" "$@"
