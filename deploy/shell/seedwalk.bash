# shellcheck shell=bash
# Completes commands, options and their choices from the binary's help. Anything else is a file.
_seedwalk() {
    local program=${COMP_WORDS[0]} word=${COMP_WORDS[COMP_CWORD]} flag=${COMP_WORDS[COMP_CWORD - 1]}
    local section pattern
    # The shell splits --flag=value into three words.
    [[ $word != = ]] || word=
    [[ $flag != = ]] || flag=${COMP_WORDS[COMP_CWORD - 2]}
    if ((COMP_CWORD == 1)); then
        pattern='/^Commands:/,/^$/s/^  ([a-z]+) .*/\1/p'
    elif [[ $word == -* ]]; then
        section=${COMP_WORDS[1]} pattern='s/^  (-[a-z], )?(--[a-z0-9-]+).*/\2/p'
    elif [[ $flag =~ ^--[a-z0-9-]+$ ]]; then
        section=${COMP_WORDS[1]} pattern="s/^  $flag(=|=.*\\[)([a-z0-9_]+(\\|[a-z0-9_]+)+)[] ].*/\\2/p"
    else
        return
    fi
    local words
    words=$("$program" ${section:+"$section"} --help 2>/dev/null | sed -En "$pattern" | tr '|' ' ')
    mapfile -t COMPREPLY < <(compgen -W "$words" -- "$word")
}
complete -o default -F _seedwalk seedwalk
