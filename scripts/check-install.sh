#!/bin/bash
# Installs Digitpad as a user would, outside the checkout, then trains, reads and opens the window.
# With no argument it builds a wheel; or give what to install, such as git+file://$PWD.
# Needs xvfb-run and xdotool.
set -euo pipefail
project=$(cd "$(dirname "$0")/.." && pwd)
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"
uv() { sh "$project/scripts/uv.sh" "$@"; }
uv venv --quiet --python "$(cat "$project/.python-version")" venv
export PATH="$work/venv/bin:$PATH" DIGITPAD_HOME="$work/home"
if [ $# -eq 0 ]; then
    uv build --quiet --wheel --python venv --out-dir . "$project"
    set -- ./digitpad-*.whl
fi
uv pip install --quiet --python venv "$1"

echo '{"strokes": [[[0, 0], [62, 0], [24, 100]]]}' >seven.jsonl
test "$(digitpad read seven.jsonl)" = 7
digitpad train --preset quick | grep -E '^Accuracy on test set: 9[89]\.'
test "$(digitpad read --model 1 seven.jsonl)" = 7
# shellcheck disable=SC2016
xvfb-run --auto-servernum bash -ec '
    digitpad-gui & window=$!
    timeout 60 xdotool search --sync --onlyvisible --name Digitpad >/dev/null
    sleep 10  # long enough for the model to load, or for a missing file to show
    kill -0 $window
    kill $window
' 2>&1 | tee window.log
if grep -q Traceback window.log; then exit 1; fi
echo "The installed copy trains, reads and opens its window."
