# shellcheck shell=bash
# Completes commands, options and their choices from the binary's help. Anything else is a file.
_seedwalk() {
    local word=${COMP_WORDS[COMP_CWORD]} flag=${COMP_WORDS[COMP_CWORD - 1]} help pattern depth=1
    # The shell splits --flag=value into three words.
    [[ $word != = ]] || word=
    [[ $flag != = ]] || flag=${COMP_WORDS[COMP_CWORD - 2]}
    while help=$("${COMP_WORDS[@]:0:depth}" --help 2>/dev/null) &&
        [[ $help == *Commands:* ]] && ((depth < COMP_CWORD)); do
        depth=$((depth + 1))
    done
    if [[ $word == -* ]]; then
        pattern='s/^  (-[a-z], )?(--[a-z0-9-]+).*/\2/p'
    elif [[ $flag =~ ^--[a-z0-9-]+$ ]]; then
        pattern="s/^  $flag(=|=.*\\[)([a-z0-9_]+(\\|[a-z0-9_]+)+)[] ].*/\\2/p"
    else
        pattern='/^Commands:/,/^$/s/^  ([a-z]+) .*/\1/p'
    fi
    mapfile -t COMPREPLY < <(compgen -W "$(sed -En "$pattern" <<<"$help" | tr '|' ' ')" -- "$word")
}
complete -o default -F _seedwalk seedwalk
