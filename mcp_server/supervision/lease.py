"""Lets only one MCP client at a time press the game's buttons."""

import math
import threading
import time
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import NamedTuple

from common.errors import BadInput


class ClientIdentity(NamedTuple):
    """Identifies an MCP client by its name, its machine and its session id."""

    name: str  # as the client gives it
    machine: str | None = None
    session: str | None = None  # only the older protocol has one


class PadLease:
    """Lets one client at a time press the buttons, until it leaves or goes idle. Observing needs no lease."""

    def __init__(self, idle_s: float, clock: Callable[[], float] = time.monotonic) -> None:
        self._idle_s, self._clock = idle_s, clock
        self.last_holder: ClientIdentity | None = None  # who acted last, however long ago, unless it has left
        self._acting = 0
        self._until = 0.0
        self._connected = Counter[str | None]()
        self._lock = threading.Lock()

    @property
    def holder(self) -> ClientIdentity | None:
        """The client that now has the sole right to press buttons, or None if no client has."""
        return self.last_holder if self._acting or self._clock() < self._until else None

    @property
    def is_acting(self) -> bool:
        return self._acting > 0

    @contextmanager
    def held_by(self, caller: ClientIdentity) -> Iterator[None]:
        """Reserve the buttons for the caller during one action. Raises BadInput if another client has them."""
        with self._lock:
            holder = self.holder
            if holder and caller != holder and not self._is_restart(holder, caller):
                wait_s = self._idle_s if self._acting else self._until - self._clock()
                raise BadInput(
                    f"Another client, {holder.name!r}, has the pad. You can still observe. "
                    f"The pad is free when that client leaves, or does not act for {math.ceil(wait_s)} s."
                )
            self.last_holder = caller
            self._acting += 1
        try:
            yield
        finally:
            with self._lock:
                self._acting -= 1
                self._until = self._clock() + self._idle_s

    @contextmanager
    def connection(self, session: str) -> Iterator[None]:
        """Mark a session as connected while its event stream is open, and free the buttons it reserved on closing.

        That is how a client that was killed is noticed to have left.
        """
        self._connected[session] += 1
        try:
            yield
        finally:
            self._connected -= Counter([session])
            self.leave(session)

    def leave(self, session: str) -> None:
        """Free the buttons for other clients, if this session has them reserved."""
        with self._lock:
            if self.last_holder and self.last_holder.session == session:
                self.last_holder = None

    def _is_restart(self, holder: ClientIdentity, caller: ClientIdentity) -> bool:
        """Say whether the caller is the lease-holding client after a restart: same name and machine, old one gone."""
        same_program = (holder.name, holder.machine) == (caller.name, caller.machine)
        return same_program and not self._acting and holder.session not in self._connected
