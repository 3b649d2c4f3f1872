"""Settings for which model plays, and its limits. This module imports without the optional `agent` packages."""

import importlib.util
from typing import Annotated, Literal
from urllib.parse import urlsplit

from pydantic import AfterValidator, BaseModel, ConfigDict, Field

from common.documents import validated
from common.errors import BadInput

LOCAL = "local"
PROVIDER_ALIASES = {"gemini": "google", "claude": "anthropic"}


def _checked_model(name: str) -> str:
    """Return PROVIDER:MODEL with the provider's usual name. Raise ValueError if either part is missing."""
    provider, _, model = (part.strip() for part in name.partition(":"))
    if not (provider and model):
        raise ValueError("write PROVIDER:MODEL, where the provider is anthropic, openai, google or local")
    return f"{PROVIDER_ALIASES.get(provider.lower(), provider.lower())}:{model}"


def _checked_url(url: str) -> str:
    parts = urlsplit(url)
    if parts.scheme not in ("http", "https") or not parts.hostname:
        raise ValueError("write the whole address, such as http://127.0.0.1:8080/v1")
    if "@" in parts.netloc or parts.query:  # a study's report shows its plan
        raise ValueError("the address may hold no key or password. Put the key in the environment")
    return url


Dollars = Annotated[float, Field(ge=0, le=10**6, allow_inf_nan=False)]
ModelName = Annotated[str, AfterValidator(_checked_model)]
Temperature = Annotated[float, Field(ge=0, le=2)]
Thinking = Literal["off", "low", "medium", "high"]


class Table(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True, use_attribute_docstrings=True, str_strip_whitespace=True)


class Prices(Table):
    input: Dollars
    """US dollars for a million input tokens."""
    output: Dollars
    """The same for output tokens."""
    cached: Dollars | None = None
    """The same for input tokens that are read from the cache. The default is the price of input."""
    cache_write: Dollars | None = None
    """The same for input tokens that are written to the cache. The default is 1.25 times the price of input."""


class ModelChoice(Table):
    llm: ModelName | None = None
    """The model, as PROVIDER:MODEL. The provider is anthropic, openai, google, or local with a base URL."""
    base_url: Annotated[str, AfterValidator(_checked_url)] | None = None
    """The API's address: that of an OpenAI-compatible server for local, or of a proxy."""
    context_tokens: int = Field(default=60_000, ge=1000)
    """Compact the history when it reaches this size, or three quarters of a known model's window if that is less."""
    answer_tokens: int = Field(default=8000, ge=16)
    """The most that the model may write in one answer, with its thinking."""
    temperature: Temperature | None = None
    """The sampling temperature. The default is the model's own. A model that would ignore it is refused."""
    thinking: Thinking | None = None
    """How hard the model thinks. The default is its own."""
    force_calls: bool = False
    """Make the model call a tool in every answer, as small ones need. Only a limit or the goal then stops it."""
    retry_minutes: float = Field(default=720, ge=0, allow_inf_nan=False)
    """How long to keep trying through a rate limit or an outage."""
    prices: Prices | None = None

    @property
    def provider(self) -> str:
        return (self.llm or "").partition(":")[0]

    def keys_not_for(self, other: "ModelChoice") -> list[str]:
        """Return which of this choice's `prices` and `base_url` must not be passed on to another choice of model."""
        carried = [key for key in ("base_url", "prices") if getattr(self, key)]
        if other.llm in (None, self.llm) or (self.llm is None and other.provider == LOCAL):
            return []
        # The same provider's key goes to the same place.
        return [key for key in carried if key == "prices" or other.provider != self.provider]


class PlaySettings(ModelChoice):
    prompt: str = ""
    """What the model is asked to do. The default is to reach the goal, or else to finish the game."""
    max_calls: int | None = Field(default=None, ge=1)
    """Stop after so many of the model's tool calls, counted over restarts."""
    max_tokens: int | None = Field(default=None, ge=1)
    """Stop at so many tokens, in and out, cached or not, counted over restarts. The default is 10,000,000 for a
    model with no known price."""
    max_usd: Dollars | None = None
    """Stop at this cost in US dollars, counted over restarts. The default is 20, unless max_tokens is set."""
    save_every: int = Field(default=20, ge=0)
    """Save the game after so many calls, once the player is free to, and on stopping. 0 leaves saving to the model."""
    save_over: bool = False
    """Let the model save over a game that gbrig play did not begin."""

    def with_flags(self, flags: dict[str, object]) -> "PlaySettings":
        """Return these settings overridden by flags.

        If the flags name another model, the stored prices are dropped. For another provider, the base URL is dropped
        too.
        """
        chosen = validated(PlaySettings, self.model_dump() | flags, "In the flags")
        foreign = [key for key in self.keys_not_for(chosen) if key not in flags]
        if foreign and self.llm is None:
            raise BadInput(
                f"The settings have {foreign[0]} under [play] with no llm, so it may not be for {chosen.llm}. "
                "Put the llm that it is for beside it."
            )
        return chosen.model_copy(update=dict.fromkeys(foreign))


def require_extra() -> None:
    """Raise BadInput unless the optional `agent` packages are installed."""
    if not importlib.util.find_spec("pydantic_ai"):
        raise BadInput("A language model needs the agent extra. In gbrig's folder, run: pip install '.[agent]'")
