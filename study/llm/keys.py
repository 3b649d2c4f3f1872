"""Keeps the environment's API keys out of whatever is shown or stored."""

import os
import re

SECRET_NAME = re.compile(r"_(KEY|TOKEN|SECRET|PASSWORD)$")
MIN_SECRET_LENGTH = 8  # a shorter one is a placeholder, and may be an ordinary word
HIDDEN = "[key]"


def trim_keys() -> None:
    """Strip white space and quotes from the environment's API keys.

    They would make an illegal header, and the error about that quotes the key.
    """
    for name, value in os.environ.items():
        if name.endswith("_API_KEY"):
            os.environ[name] = _trimmed(value)


def without_keys(text: str) -> str:
    """Replace every secret from the environment in `text` with "[key]". An API or a model may echo one."""
    secrets = {_trimmed(os.environ[name]) for name in os.environ if SECRET_NAME.search(name)}
    for secret in sorted(secrets, key=len, reverse=True):
        if len(secret) >= MIN_SECRET_LENGTH:
            text = text.replace(secret, HIDDEN)
    return text


def cleaned(text: str) -> str:
    """Return text with API keys hidden, and with lone surrogates replaced, since UTF-8 cannot encode them."""
    return without_keys(text).encode(errors="replace").decode()


def _trimmed(value: str) -> str:
    return value.strip().strip("\"'")
