#!/bin/sh
# Installs or upgrades Trestle as a service, from the checkout that holds this file.
# For Raspberry Pi OS and other Debian systems; see docs/raspberry-pi.md.
set -eu

checkout=$(cd "$(dirname "$0")/../.." && pwd)
root=${TRESTLE_INSTALL_ROOT:-}  # for tests
program=$root/opt/trestle
data=$root/var/lib/trestle
backups=$root/var/lib/trestle/before-upgrades

fail() { echo "$1" >&2; exit 1; }

[ "$(id -u)" = 0 ] || fail "Run this with sudo."
[ "$(getconf LONG_BIT)" = 64 ] || fail "Trestle needs the 64-bit system. Write the card again with that."
python3 -c 'import sys; sys.exit(sys.version_info < (3, 11))' ||
  fail "Trestle needs Python 3.11, which came with Raspberry Pi OS Bookworm."
python3 -c 'import ensurepip' 2>/dev/null || fail "First run: sudo apt install python3-venv"

# All that needs the internet comes first, so that a failure leaves a running host as it was.
umask 022
wheels=$(mktemp -d -p /var/tmp)  # /tmp may be in memory
trap 'rm -rf "$wheels"' EXIT
[ -x "$program/bin/pip" ] || python3 -m venv "$program"
"$program/bin/pip" wheel --quiet --wheel-dir "$wheels" "$checkout" ||
  fail "Could not fetch the libraries. Nothing was changed. Check the internet connection."

id trestle >/dev/null 2>&1 || useradd --system --home-dir /var/lib/trestle trestle
usermod --append --groups dialout trestle

if [ -f "$data/trestle.db" ] && [ -x "$program/bin/trestle" ]; then
  runuser -u trestle -- mkdir -p "$backups"
  runuser -u trestle -- "$program/bin/trestle" backup "$backups" --data "$data" ||
    fail "Could not back up the games, so nothing was changed."
fi

systemctl stop trestle 2>/dev/null || true
"$program/bin/pip" install --quiet --no-index --force-reinstall "$wheels"/*.whl ||
  fail "The install broke off. The games are safe. Free some space, and run this again."

install -D -m 644 "$checkout/host/deploy/trestle.service" "$root/etc/systemd/system/trestle.service"
install -D -m 755 "$checkout/host/deploy/trestle" "$root/usr/local/bin/trestle"
systemctl daemon-reload
systemctl enable --now trestle

# Its first start makes the token. One that fails is restarted, so "active" would prove nothing.
tries=${TRESTLE_INSTALL_PATIENCE_S:-90}
until curl --silent --fail --noproxy '*' --output /dev/null http://127.0.0.1:8000/api/v1/tables; do
  tries=$((tries - 1))
  [ "$tries" -gt 0 ] || fail "Trestle does not answer. See why with: journalctl -u trestle -n 30"
  sleep 1
done
echo "Trestle is running, and starts with this computer. The owner's link:"
echo "http://$(hostname -s).local:8000/owner?token=$(cat "$data/owner-token")"
