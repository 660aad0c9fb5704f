#!/bin/bash
# Installs Digitpad from a git URL as a user would, outside the checkout, then trains and reads. On
# Linux it also opens the window through its launcher's command, which needs xvfb-run and xdotool.
# With no argument the URL is that of a copy of the working tree. It uses the uv that `make` found.
set -euo pipefail
project=$(cd "$(dirname "$0")/.." && pwd)
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"
export PATH="$work/bin:$project/.uv/bin:$project/.uv/Scripts:$PATH"
UV_PYTHON_INSTALL_DIR=$(uv python dir)
export UV_PYTHON_INSTALL_DIR UV_TOOL_DIR="$work/tools" UV_TOOL_BIN_DIR="$work/bin"
export XDG_DATA_HOME="$work/data" DIGITPAD_HOME="$work/home" LANGUAGE=en UV_COMPILE_BYTECODE=0
if [ $# -eq 0 ]; then
    mkdir copy
    cp -R "$project"/{assets,core,gui,scripts,pyproject.toml,README.md,LICENSE} copy
    cp "$project"/{.gitattributes,.gitignore,.python-version} copy
    git -C copy init --quiet
    git -C copy add --all
    git -C copy -c user.name=check -c user.email=check@invalid commit --quiet --no-gpg-sign -m Copy
    folder=$(git -C copy rev-parse --show-toplevel) # as Windows writes it, if this is Git Bash
    set -- "git+file:///${folder#/}"
fi
installer="$1#subdirectory=scripts/installer"
# Only on Linux can the launcher be kept out of the user's real menu.
if [ "$(uname)" = Linux ]; then uvx "$installer"; else uvx "$installer" --no-launcher; fi

echo '{"strokes": [[[0, 0], [62, 0], [24, 100]]]}' >seven.jsonl
digitpad read seven.jsonl | grep -E '^7'
digitpad train --preset quick | grep -E '^Accuracy on test set: 9[89]\.'
digitpad read --model 1 seven.jsonl | grep -E '^7'
if [ "$(uname)" != Linux ]; then
    echo "The installed copy trains and reads."
    exit
fi
launch=$(sed -n 's/^Exec=\(.*\) %F$/\1/p' data/applications/digitpad.desktop)
# shellcheck disable=SC2016
xvfb-run --auto-servernum bash -ec '
    eval "exec $1" & window=$!
    timeout 60 xdotool search --sync --onlyvisible --name "^Digitpad$" >/dev/null
    sleep 10  # long enough for the model to load, or for a missing file to show
    kill -0 $window
    kill $window
' - "$launch" 2>&1 | tee window.log
if grep -q Traceback window.log; then exit 1; fi
echo "The installed copy trains, reads and opens its window."
