#compdef seedwalk
# Completes commands and options from the binary's help. Anything else is a file.
local -a choices
if (( CURRENT == 2 )); then
    choices=(${(f)"$($words[1] --help | sed -En '/^Commands:/,/^$/s/^  ([a-z]+) +/\1:/p')"})
    _describe command choices
elif [[ $PREFIX == -* ]]; then
    choices=(${(f)"$($words[1] $words[2] --help 2>/dev/null |
        sed -En 's/^  (-[a-z], )?(--[a-z0-9-]+)[^ ]* +/\2:/p')"})
    _describe option choices
else
    _files
fi
