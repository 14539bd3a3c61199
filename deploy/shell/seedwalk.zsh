#compdef seedwalk
# Completes commands and options from the binary's help. Anything else is a file.
local help depth=1
local -a choices
while help=$(${words[1,depth]} --help 2>/dev/null) && [[ $help == *Commands:* ]] &&
    (( depth < CURRENT - 1 )); do
    (( depth++ ))
done
if [[ $PREFIX == -* ]]; then
    choices=(${(f)"$(sed -En 's/^  (-[a-z], )?(--[a-z0-9-]+)[^ ]* +/\2:/p' <<<$help)"})
    _describe option choices
elif [[ $help == *Commands:* ]]; then
    choices=(${(f)"$(sed -En '/^Commands:/,/^$/s/^  ([a-z]+) +/\1:/p' <<<$help)"})
    _describe command choices
else
    _files
fi
