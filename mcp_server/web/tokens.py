"""Checks the two secret tokens: one to reach the server, and the operator's, of which only a digest is kept."""

import hashlib
import secrets
from dataclasses import dataclass, field
from urllib.parse import quote


def new_token() -> str:
    return secrets.token_urlsafe(24)


def digest_of(token: str) -> str:
    return hashlib.sha256(token.encode()).hexdigest()


def with_token(url: str, token: str | None) -> str:
    """Return the URL with the token, if there is one, as its query."""
    return f"{url}?token={quote(token, safe='')}" if token else url


@dataclass(frozen=True, slots=True)
class Tokens:
    """The server's access token, and the digest of the operator's token."""

    access: str | None = field(repr=False)  # None: whoever can reach the port may use it
    operator_digest: str | None  # None: the controls stay locked

    def grants_access(self, shown: str) -> bool:
        """Say whether the token that was shown lets its bearer use the server."""
        return self.access is None or secrets.compare_digest(digest_of(shown), digest_of(self.access))

    def is_operator(self, shown: str) -> bool:
        """Say whether the token that was shown is the operator's."""
        return bool(shown and self.operator_digest and secrets.compare_digest(digest_of(shown), self.operator_digest))
