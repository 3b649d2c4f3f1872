"""Remembers, for brief replies, what each client has been told."""

from collections import OrderedDict
from collections.abc import Callable

from autopilot.brief import ClientMemory
from mcp_server.supervision.lease import ClientIdentity

MAX_CLIENTS = 16

Conversation = tuple[ClientIdentity, str]  # a client may name its conversations, so that each is told afresh


class Clients:
    """A client that is forgotten is only told more than it needs."""

    def __init__(self) -> None:
        self._told: OrderedDict[Conversation, ClientMemory] = OrderedDict()

    def told(self, client: Conversation, new: Callable[[], ClientMemory]) -> ClientMemory:
        self._told[client] = told = self._told.pop(client, None) or new()
        if len(self._told) > MAX_CLIENTS:
            self._told.popitem(last=False)
        return told

    def forget(self) -> None:
        self._told.clear()

    def forget_sessionless(self, name: str | None) -> None:
        """Those of that name, or of any."""
        for client, conversation in self._told.copy():
            if name in (None, client.name) and not (client.session or conversation):
                self._told.pop((client, conversation), None)
