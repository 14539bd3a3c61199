#!/bin/sh
# Runs the tests of the visualizer in Chromium, on the binary that is already built.
#   tests/browser/run.sh [PLAYWRIGHT ARGUMENT...]
# $SEEDWALK names another binary, and $CHROMIUM another browser than the chromium on the path.
set -eu
cd "$(dirname "$0")/../.."
web/install.sh all
export CHROMIUM="${CHROMIUM:-$(command -v chromium || echo chromium)}"
export NODE_PATH="$PWD/web/node_modules"
exec web/node_modules/.bin/playwright test --config tests/browser "$@"
