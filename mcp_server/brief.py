"""Remembers, for brief replies, what each client has been told."""

from collections import OrderedDict
from collections.abc import Callable

from autopilot.brief import ClientMemory
from mcp_server.supervision.lease import ClientIdentity

MAX_CLIENTS = 16

Conversation = tuple[ClientIdentity, str]  # a client may name its conversations, so that each is told afresh


class Clients:
    """Keeps a ClientMemory for each of the latest clients. One that is dropped just gets a fuller reply."""

    def __init__(self) -> None:
        self._told: OrderedDict[Conversation, ClientMemory] = OrderedDict()

    def told(self, client: Conversation, new: Callable[[], ClientMemory]) -> ClientMemory:
        """Return the memory of what this client has been told, making it with `new` if there is none."""
        self._told[client] = told = self._told.pop(client, None) or new()
        if len(self._told) > MAX_CLIENTS:
            self._told.popitem(last=False)
        return told

    def forget(self) -> None:
        """Forget what every client has been told."""
        self._told.clear()

    def forget_sessionless(self, name: str | None) -> None:
        """Forget the clients of this name that have no session or conversation id. None matches any name."""
        for client, conversation in self._told.copy():
            if name in (None, client.name) and not (client.session or conversation):
                self._told.pop((client, conversation), None)
