"""Feeds the watchdog of the systemd unit, as sd_notify(3) describes."""

import contextlib
import os
import socket
import sys
import time

FEED_EVERY_S = 1


class ServiceWatchdog:
    """Tells systemd that the service is alive. It does nothing outside a unit that has a watchdog."""

    def __init__(self) -> None:
        address = os.environ.get("NOTIFY_SOCKET", "") if "WATCHDOG_USEC" in os.environ else ""
        self._address = "\0" + address[1:] if address.startswith("@") else address
        self._due_s = 0.0

    def feed(self) -> None:
        if sys.platform == "linux" and self._address and time.monotonic() >= self._due_s:
            self._due_s = time.monotonic() + FEED_EVERY_S
            with contextlib.suppress(OSError), socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM) as manager:
                manager.sendto(b"WATCHDOG=1", socket.MSG_DONTWAIT, self._address)
