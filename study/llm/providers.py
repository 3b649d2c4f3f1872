"""Connects to a model's provider, and keeps the last HTTP reply, since one that the SDK rejects may be billed."""

import inspect
import json
import os
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

from pydantic_ai import exceptions
from pydantic_ai.models import Model, create_async_httpx2_client, infer_model
from pydantic_ai.providers import Provider, infer_provider_class
from pydantic_ai.usage import RequestUsage

from common.errors import BadInput
from study.llm.faults import describe
from study.llm.keys import trim_keys
from study.llm.settings import LOCAL, ModelChoice

LOCAL_KEY = "GBRIG_LLM_API_KEY"
KEY_VARIABLES = {
    "anthropic": ("ANTHROPIC_API_KEY",),
    "openai": ("OPENAI_API_KEY",),
    "google": ("GEMINI_API_KEY", "GOOGLE_API_KEY"),
}
# By how the request's path ends: the provider and the API that genai-prices reads usage for.
USAGE_FORMATS = {
    "/messages": ("anthropic", "default"),
    "/chat/completions": ("openai", "chat"),
    "/responses": ("openai", "responses"),
    ":generateContent": ("google", "default"),
}
GATEWAY_TIMEOUTS = (504, 524)  # the model behind the gateway may have gone on, and billed


@dataclass
class HttpReply:
    """A raw HTTP response from the provider, kept to work out what a failed request cost."""

    path: str
    status: int
    content_type: str
    body: bytes = b""

    @property
    def is_free(self) -> bool:
        """Whether the request cost nothing, because the reply is an HTTP error or a proxy's HTML page."""
        return self.status not in GATEWAY_TIMEOUTS and (self.status >= 300 or "html" in self.content_type)

    @property
    def usage(self) -> RequestUsage | None:
        """The token counts in the reply's body, if it has any."""
        with suppress(ValueError, AttributeError, StopIteration):
            body = json.loads(self.body)
            provider, api = next(found for ending, found in USAGE_FORMATS.items() if self.path.endswith(ending))
            if isinstance(body.get("usage") or body.get("usageMetadata"), dict):
                counted = RequestUsage.extract(
                    body, provider=provider, provider_url="", provider_fallback=provider, api_flavor=api
                )
                return counted if counted.total_tokens else None
        return None


class Connection:
    """Creates the pydantic-ai model for a choice of provider, and keeps the last HTTP reply to it."""

    def __init__(self, choice: ModelChoice) -> None:
        if choice.llm is None:
            raise BadInput("Name the model with --llm PROVIDER:MODEL.")
        trim_keys()
        self.last_reply: HttpReply | None = None
        self._base_url = choice.base_url
        self._client = create_async_httpx2_client()
        self._client.event_hooks["response"].append(self._keep)
        self.dropped_temperature = False
        if choice.temperature is not None:
            self._client.event_hooks["request"].append(self._require_temperature)
        provider, _, name = choice.llm.partition(":")
        self.model = self._open_local(name) if provider == LOCAL else self._open(provider, choice.llm)

    async def _require_temperature(self, request: Any) -> None:
        """Stop a request from which pydantic-ai has removed the temperature, as it does for a model that takes none."""
        if request.url.path.endswith(tuple(USAGE_FORMATS)):
            body = json.loads(await request.aread())
            if body.get("generationConfig", body).get("temperature") is None:
                self.dropped_temperature = True
                raise exceptions.UserError("The request has no temperature.")

    async def _keep(self, response: Any) -> None:
        content_type = response.headers.get("content-type", "")
        self.last_reply = HttpReply(response.request.url.path, response.status_code, content_type)
        if "json" in content_type:
            self.last_reply.body = await response.aread()

    def _open(self, provider: str, llm: str) -> Model:
        variables = KEY_VARIABLES.get(provider)
        if variables and not any(map(os.environ.get, variables)):
            raise BadInput(f"There is no key for {provider}. Put it in the environment, as {variables[0]}.")
        try:
            return infer_model(llm, self._provider)
        except (exceptions.UserError, ImportError, ValueError, TypeError) as error:
            raise BadInput(
                f"{llm} cannot be used: {describe(error)}. Providers include anthropic, openai, google and local."
            ) from None

    def _provider(self, name: str) -> Provider[Any]:
        kind = infer_provider_class(name)
        options: dict[str, Any] = {"base_url": self._base_url} if self._base_url else {}
        if "http_client" in inspect.signature(kind).parameters:
            options["http_client"] = self._client
        return kind(**options)

    def _open_local(self, name: str) -> Model:
        """Open a model on an OpenAI-compatible server. It uses GBRIG_LLM_API_KEY, so OpenAI's key never goes there."""
        from pydantic_ai.models.openai import OpenAIChatModel
        from pydantic_ai.providers.openai_compatible import OpenAICompatibleProvider

        if self._base_url is None:
            raise BadInput("A local model needs its server's address, such as --base-url http://127.0.0.1:8080/v1.")
        key = os.environ.get(LOCAL_KEY)
        provider = OpenAICompatibleProvider(LOCAL, base_url=self._base_url, api_key=key, http_client=self._client)
        return OpenAIChatModel(name, provider=provider)
