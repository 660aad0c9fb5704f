#!/bin/sh
# On Debian and Ubuntu, installs what Qt needs and pip cannot bring, and any packages given as
# arguments. Elsewhere it does nothing.
set -eu
command -v apt-get >/dev/null && command -v dpkg-query >/dev/null || exit 0

wanted="libxcb-cursor0 libxcb-icccm4 libxcb-image0 libxcb-keysyms1 libxcb-randr0
libxcb-render-util0 libxcb-shape0 libxkbcommon-x11-0 libxkbcommon0 libegl1 libgl1 libglib2.0-0
libdbus-1-3 libfontconfig1 fonts-dejavu-core $*"
(cd / && "${PYTHON:-python3}" -c "import ensurepip") 2>/dev/null || wanted="$wanted python3-venv"

missing=""
for package in $wanted; do
    # Newer releases add t64 to some names.
    dpkg-query -W -f '${Status}\n' "$package" "${package}t64" 2>/dev/null | grep -q "ok installed" ||
        missing="$missing $package"
done
[ -n "$missing" ] || exit 0

echo "Digitpad needs these system packages, and will now install them with apt-get:$missing"
sudo=""
[ "$(id -u)" = 0 ] || sudo=sudo
$sudo apt-get update -qq || true  # one unreachable source must not stop the others
# shellcheck disable=SC2086
$sudo env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends $missing
