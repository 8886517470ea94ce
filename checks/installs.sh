#!/usr/bin/env bash
# The last commit must run the demo from a wheel and from a git URL, with no extra installed.
set -euo pipefail
repository=$(cd "$(dirname "$0")/.." && pwd)
root=$(mktemp -d)
trap 'chmod -R u+w "$root"; rm -rf "$root"' EXIT
cd "$root"
mkdir -m 777 home
chmod 755 .
# Root can write anywhere, so another user runs the demos, and must be able to run python3.
as_user=$([ "$(id -u)" != 0 ] || echo setpriv --reuid nobody --regid nogroup --clear-groups)

install() {
    python3 -m venv "$1"
    "$1/bin/pip" install --quiet torch==2.13.0
    "$1/bin/pip" install --quiet "$2"
}

demo() {
    $as_user env -i HOME="$root/home" "$1/bin/hopcut" demo --threads 1 -o "home/$2" > "$2.log"
}

install from-git "git+file://$repository"
git clone --quiet "$repository" clone
from-git/bin/pip wheel --quiet --no-deps -w dist ./clone
install from-wheel dist/*.whl
ls from-wheel/lib/*/site-packages/hopcut/py.typed
chmod -R a-w from-wheel

# Both compile at once, into the cache in the user's home.
demo from-wheel first &
first=$!
demo from-wheel second
wait $first

chmod -R a+w from-git
demo from-git third
echo "all three demos ran"
