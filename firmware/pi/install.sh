#!/bin/sh
# Installs this checkout as a service on 64-bit Raspberry Pi OS. Run it again to upgrade: the settings are kept.
set -eu
here=$(dirname "$(readlink -f "$0")")
boot=/boot/firmware/config.txt

if [ "$(id -u)" != 0 ] || [ "$(dpkg --print-architecture)" != arm64 ] || [ ! -f "$boot" ]; then
    echo "Run this with sudo, on 64-bit Raspberry Pi OS (Bookworm or later)." >&2
    exit 1
fi

apt-get update
apt-get install --yes python3-venv python3-lgpio v4l-utils
id gbrig >/dev/null 2>&1 || useradd --system --home-dir /var/lib/gbrig --groups gpio,video gbrig
install -d -m 700 -o gbrig -g gbrig /var/lib/gbrig

# lgpio has no wheel for Python 3.13, so the environment sees the system's.
python3 -m venv --system-site-packages /opt/gbrig/venv
/opt/gbrig/venv/bin/pip install "$here/../.."
ln -sf /opt/gbrig/venv/bin/gbrig /usr/local/bin/gbrig
install -m 755 "$here/tc358743.sh" /opt/gbrig/

# The settings can hold a token.
[ -f /etc/gbrig/settings.toml ] || install -D -m 640 -g gbrig "$here/settings.toml" /etc/gbrig/settings.toml
grep -q '^# gbrig:' "$boot" || { echo; cat "$here/config.txt"; } >>"$boot"
install -m 644 "$here/gbrig.service" /etc/systemd/system/
systemctl daemon-reload
systemctl try-restart gbrig

echo "Installed. Reboot, then run: sudo -u gbrig gbrig doctor --settings /etc/gbrig/settings.toml"
