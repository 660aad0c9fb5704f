#!/bin/sh
# Runs uv, which finds or fetches the Python that .python-version names. A machine without uv gets
# it from PyPI, into .uv, through any Python that it has.
set -eu
if command -v uv >/dev/null; then exec uv "$@"; fi
own=$(cd "$(dirname "$0")/.." && pwd)/.uv
if [ ! -x "$own/bin/uv" ]; then
    # In the project's folder, pyenv would refuse to run any Python but one that it may not have.
    (cd / && "${PYTHON:-python3}" -m venv --clear "$own")
    "$own/bin/pip" install --quiet uv >&2
fi
exec "$own/bin/uv" "$@"
