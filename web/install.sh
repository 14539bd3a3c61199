#!/bin/sh
# Installs the locked npm packages into web/node_modules, unless they are there already.
#   web/install.sh build      those that the bundle needs
#   web/install.sh all        also those of the checks and the browser tests
set -eu
cd "$(dirname "$0")"
case ${1:-} in
build) packages=--omit=dev ;;
all) packages=--include=dev ;;
*) sed -n '2,4s/^# //p' install.sh && exit 2 ;;
esac

# Several build folders may get here at once.
exec 9<install.sh
flock 9
for installed in all "$1"; do
    if cmp -s package-lock.json "node_modules/.installed-$installed"; then exit 0; fi
done
npm ci "$packages" --ignore-scripts --prefer-offline --no-audit --no-fund --loglevel=error
cp package-lock.json "node_modules/.installed-$1"
