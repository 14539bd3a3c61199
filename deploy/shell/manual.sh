#!/bin/sh
# Prints the man page, with every command and option taken from the binary's help.
#   manual.sh PATH_OF_SEEDWALK
set -eu
seedwalk=$(realpath "$1")

roff() {
    sed -e 's/\\/\\e/g; s/-/\\-/g; s/…/.../g' -e "s/^[.']/\\\\\\&&/"
}

cat <<EOF
.TH SEEDWALK 1 "" "$("$seedwalk" --version)" "User Commands"
.SH NAME
seedwalk \- find the genes that lie closer to a list in a network than chance allows
.SH SYNOPSIS
.B seedwalk
.IR COMMAND " [" OPTION "...] [" ARGUMENT ...]
.SH DESCRIPTION
Seedwalk indexes an interaction network once, and then ranks its nodes by their proximity to any
list of seeds, with p-values that account for degree. Every analysis is both a command and an
HTTP route of the server.
Results go to standard output; progress, reports and warnings go to standard error.
.SH COMMANDS
EOF

# describe WORD...: that command, or each of the commands below it
describe() {
    below=$("$seedwalk" "$@" --help | sed -n '/^Commands:/,/^$/s/^  \([a-z]*\) .*/\1/p')
    [ -n "$below" ] || "$seedwalk" "$@" --help | roff | sed -E \
        -e '/^(Usage|.*Options):$/d; /^$/d; /\\-\\-help/d' \
        -e 's/^  (seedwalk .*)/.SS \1/' \
        -e 's/^  ((\\-[a-z], )?\\-[^ ]*) +(.*)/.TP\n.B \1\n\3/' \
        -e 's/^ +//'
    for command in $below; do
        describe "$@" "$command"
    done
}
describe

cat <<'EOF'
.SH ENVIRONMENT
.TP
.B SEEDWALK_TOKEN
The bearer token that the server requires.
.TP
.B XDG_STATE_HOME
A generated token is kept in
.I seedwalk/token
below this folder, which is
.I ~/.local/state
by default.
.SH SIGNALS
The server reloads its indexes on SIGHUP. On SIGTERM or SIGINT it finishes the requests under way
and exits. An interrupted build leaves any older index whole.
.SH EXIT STATUS
0 on success, 2 for a wrong call, and 1 for any other failure.
.SH EXAMPLES
.nf
seedwalk build network.tsv \-o network.swx
seedwalk query network.swx BRCA1 BRCA2 ATM
seedwalk serve network.swx
.fi
.SH SEE ALSO
The full manual is in
.I share/doc/seedwalk/docs
below the installation prefix.
EOF
