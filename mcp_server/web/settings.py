"""Where the server listens, and the tokens that it asks for."""

import ipaddress
import os
import re
from typing import Annotated, NamedTuple, Self

from pydantic import AfterValidator, BaseModel, ConfigDict, Field, model_validator

from common.documents import validated

TOKEN_VARIABLE = "GBRIG_TOKEN"
MIN_TOKEN = 16
LOOPBACK = "127.0.0.1"
ADDRESS = re.compile(r"(?:(?:\[(?P<six>[0-9a-f:.]+)\]|(?P<name>[\w.-]+))?:)?(?P<port>[0-9]{1,5})", re.ASCII)


class Address(NamedTuple):
    """A host and port to listen on."""

    host: str
    port: int  # 0 takes any that is free

    @classmethod
    def parse(cls, text: str) -> Self:
        """Parse [HOST:]PORT, with loopback as the default host. Raises ValueError for anything else."""
        found = ADDRESS.fullmatch(text.strip().lower())
        if not found or int(found["port"]) > 65535:
            raise ValueError(f"{text!r} is not [HOST:]PORT with a port up to 65535, such as 8765 or 0.0.0.0:8765")
        return cls(found["six"] or found["name"] or LOOPBACK, int(found["port"]))

    @property
    def is_loopback(self) -> bool:
        try:
            return ipaddress.ip_address(self.host).is_loopback
        except ValueError:
            return self.host == "localhost"


def _checked_address(text: str) -> str:
    Address.parse(text)
    return text


def _checked_token(token: str) -> str:
    if len(token) < MIN_TOKEN or not re.fullmatch(r"[\w.~+/=-]+", token, re.ASCII):
        raise ValueError(f"a token is {MIN_TOKEN} or more letters, digits or -_.~+/=. `gbrig token` makes one")
    return token


def _checked_digest(digest: str) -> str:
    if not re.fullmatch(r"[0-9a-fA-F]{64}", digest):
        raise ValueError("this takes the token's SHA-256, not the token. Copy the line that `gbrig token` prints")
    return digest.lower()


AddressText = Annotated[str, Field(coerce_numbers_to_str=True), AfterValidator(_checked_address)]


class WebSettings(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True, use_attribute_docstrings=True, str_strip_whitespace=True)

    http: AddressText | None = None
    """Serve MCP at /mcp and the overlay at /, on [HOST:]PORT, instead of MCP on stdio."""
    overlay: AddressText | None = None
    """Serve the overlay on [HOST:]PORT, beside MCP on stdio."""
    token: Annotated[str, AfterValidator(_checked_token)] | None = Field(default=None, repr=False)
    """What agents and viewers must show on every route. Any address but loopback needs one. Or set GBRIG_TOKEN."""
    operator_token_sha256: Annotated[str, AfterValidator(_checked_digest)] | None = None
    """The digest of the token that unlocks the controls, from `gbrig token`."""
    host_names: tuple[str, ...] = ()
    """Names by which this machine is reached, besides its own name and addresses."""

    @model_validator(mode="after")
    def _has_one_address(self) -> Self:
        if self.http and self.overlay:
            raise ValueError("http serves the overlay too. Leave out overlay, or leave out http to stay on stdio")
        return self

    @property
    def address(self) -> Address | None:
        """The address to listen on, or None if nothing is served over HTTP."""
        text = self.http or self.overlay
        return Address.parse(text) if text else None

    def with_flags(self, http: str | None, overlay: str | None) -> "WebSettings":
        """Return these settings, overridden by a command-line address and the environment's token."""
        web = self.model_dump()
        if http is not None or overlay is not None:
            web |= {"http": http, "overlay": overlay}
        if token := os.environ.get(TOKEN_VARIABLE):
            web["token"] = token
        return validated(WebSettings, web, f"In the flags or {TOKEN_VARIABLE}")
