"""A model API on loopback, in the wire formats of Anthropic, OpenAI (both) and Gemini. A function gives its answers."""

import itertools
import json
import threading
import uuid
from collections import Counter, namedtuple
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

TEXT_KEYS = ("text", "content", "output", "return_value", "error")
CACHED_SHARE, OUTPUT_TOKENS = 2, 20  # half of each request is said to come from the cache
WRITTEN_SHARE = 4  # and at Anthropic a quarter to go into it
LONE_REASONING = "Item '{}' of type 'reasoning' was provided without its required following item."
TOO_LARGE = (
    "Request too large for the model on tokens per min (TPM): Limit {}, Requested {}. "
    "The input or output tokens must be reduced in order to run successfully."
)


KEY = "made-up-key-0123456789"
Provider = namedtuple("Provider", "llm path key_variable")
PROVIDERS = {
    "anthropic": Provider("anthropic:claude-sonnet-5-5", "", "ANTHROPIC_API_KEY"),
    "openai": Provider("openai:gpt-6.1-sol", "/v1", "OPENAI_API_KEY"),
    "google": Provider("google:gemini-3.8-flash", "", "GEMINI_API_KEY"),
    "local": Provider("local:script", "/v1", "GBRIG_LLM_API_KEY"),
}


@dataclass
class Answer:
    text: str = ""
    calls: list = field(default_factory=list)  # (tool, arguments)
    thinking: str = ""
    ending: str = "whole"  # or "cut off", "malformed", "filtered", or "failed": billed, with no answer in it
    output_tokens: int = OUTPUT_TOKENS


@dataclass
class Page:
    """What a proxy sends in the API's place."""

    text: str = "<html><body>Please wait.</body></html>"
    content_type: str = "text/html"


@dataclass
class Fault:
    status: int
    message: str = "It went wrong."
    code: str = "error"
    headers: dict = field(default_factory=dict)


@dataclass
class Request:
    path: str
    headers: dict
    body: dict

    @property
    def turns(self):
        turns = self.body.get("messages") or self.body.get("input") or self.body["contents"]
        return [turn for turn in turns if turn.get("role") not in ("system", "developer")]

    @property
    def texts(self):
        return [value for key, value in _leaves(self.turns) if key in TEXT_KEYS and value]

    @property
    def tools(self):
        return [value for key, value in _leaves(self.body.get("tools", []), skip=("properties",)) if key == "name"]

    @property
    def pictures(self):
        return sum("iVBORw0KGgo" in value[:40] for _, value in _leaves(self.turns))  # how a PNG begins, in base64

    @property
    def tokens(self):
        return len(json.dumps(self.body)) // 4


def _leaves(value, key=None, skip=()):
    if isinstance(value, str):
        yield key, value
    elif isinstance(value, list):
        for item in value:
            yield from _leaves(item, key, skip)
    elif isinstance(value, dict):
        for name, item in value.items():
            if name not in skip:
                yield from _leaves(item, name, skip)


def _id():
    return f"id_{uuid.uuid4().hex[:12]}"


def _anthropic(request, answer):
    blocks = [{"type": "thinking", "thinking": answer.thinking, "signature": "c2ln"}] * bool(answer.thinking)
    blocks += [{"type": "text", "text": answer.text}] * bool(answer.text)
    blocks += [{"type": "tool_use", "id": _id(), "name": name, "input": given} for name, given in answer.calls]
    cached, written = request.tokens // CACHED_SHARE, request.tokens // WRITTEN_SHARE
    endings = {"cut off": "max_tokens", "malformed": "schema_enforcement_failed", "filtered": "refusal"}
    return {
        **{"id": _id(), "type": "message", "role": "assistant", "model": request.body["model"]},
        "content": [] if answer.ending == "failed" else blocks,
        "stop_reason": endings.get(answer.ending, "tool_use" if answer.calls else "end_turn"),
        "usage": {
            "input_tokens": request.tokens - cached - written,
            "cache_read_input_tokens": cached,
            "cache_creation_input_tokens": written,
            "output_tokens": answer.output_tokens,
        },
    }


def _anthropic_events(message):
    yield {"type": "message_start", "message": message | {"content": [], "stop_reason": None}}
    for index, block in enumerate(message["content"]):
        if block["type"] == "text":
            empty, delta = {"text": ""}, {"type": "text_delta", "text": block["text"]}
        elif block["type"] == "thinking":
            empty, delta = {"thinking": ""}, {"type": "thinking_delta", "thinking": block["thinking"]}
        else:
            empty, delta = {"input": {}}, {"type": "input_json_delta", "partial_json": json.dumps(block["input"])}
        yield {"type": "content_block_start", "index": index, "content_block": block | empty}
        yield {"type": "content_block_delta", "index": index, "delta": delta}
        yield {"type": "content_block_stop", "index": index}
    yield {"type": "message_delta", "delta": {"stop_reason": message["stop_reason"]}, "usage": message["usage"]}
    yield {"type": "message_stop"}


def _written(arguments):
    return arguments if isinstance(arguments, str) else json.dumps(arguments)


def _openai_chat(request, answer):
    calls = [
        {"id": _id(), "type": "function", "function": {"name": name, "arguments": _written(given)}}
        for name, given in answer.calls
    ]
    message = {"role": "assistant", "content": answer.text or None, "tool_calls": calls or None}
    message |= {"reasoning_content": answer.thinking} if answer.thinking else {}
    endings = {"cut off": "length", "filtered": "content_filter"}
    choice = {
        "index": 0,
        "message": message,
        "finish_reason": endings.get(answer.ending, "tool_calls" if calls else "stop"),
    }
    return {
        **{"id": _id(), "object": "chat.completion", "created": 1, "model": request.body["model"]},
        "choices": [] if answer.ending in ("failed", "malformed") else [choice],
        "usage": {
            "prompt_tokens": request.tokens,
            "prompt_tokens_details": {"cached_tokens": request.tokens // CACHED_SHARE},
            "completion_tokens": answer.output_tokens,
            "total_tokens": request.tokens + answer.output_tokens,
        },
    }


def _named(tool):
    """A tool in a namespace is written NAMESPACE::name."""
    namespace, _, name = tool.rpartition("::")
    return {"name": name} | ({"namespace": namespace} if namespace else {})


def _openai_responses(request, answer):
    words = [{"type": "output_text", "text": answer.text, "annotations": []}]
    said = {"type": "message", "id": _id(), "role": "assistant", "status": "completed", "content": words}
    calls = [
        {"type": "function_call", "id": _id(), "call_id": _id(), **_named(name), "arguments": _written(given)}
        for name, given in answer.calls
    ]
    summary = [{"type": "summary_text", "text": answer.thinking}]
    thought = {"type": "reasoning", "id": f"rs_{_id()}", "summary": summary, "encrypted_content": "c2ln"}
    failed = {"status": "failed", "error": {"code": "server_error", "message": "The model failed."}}
    endings = {
        "whole": {"status": "completed"},
        "cut off": {"status": "incomplete", "incomplete_details": {"reason": "max_output_tokens"}},
        "filtered": {"status": "incomplete", "incomplete_details": {"reason": "content_filter"}},
    }
    return {
        **{"id": _id(), "object": "response", "created_at": 1, "model": request.body["model"]},
        **endings.get(answer.ending, failed),
        **{"parallel_tool_calls": True, "tool_choice": "auto", "tools": []},
        "output": [thought] * bool(answer.thinking) + [said] * bool(answer.text) + calls,
        "usage": {
            "input_tokens": request.tokens,
            "input_tokens_details": {"cached_tokens": request.tokens // CACHED_SHARE},
            "output_tokens": answer.output_tokens,
            "output_tokens_details": {"reasoning_tokens": 0},
            "total_tokens": request.tokens + answer.output_tokens,
        },
    }


def _responses_events(response):
    yield {"type": "response.created", "response": response | {"status": "in_progress", "output": []}}
    for index, item in enumerate(response["output"]):
        yield {"type": "response.output_item.done", "output_index": index, "item": item}
    yield {"type": f"response.{response['status']}", "response": response}


def _gemini(request, answer):
    parts = [{"text": answer.thinking, "thought": True}] * bool(answer.thinking)
    parts += [{"text": answer.text}] * bool(answer.text)
    parts += [{"functionCall": {"name": name, "args": given}} for name, given in answer.calls]
    endings = {"cut off": "MAX_TOKENS", "malformed": "MALFORMED_FUNCTION_CALL", "filtered": "SAFETY"}
    candidate = {"finishReason": endings.get(answer.ending, "STOP")}
    candidate |= {} if answer.ending == "malformed" else {"content": {"role": "model", "parts": parts}}
    return {
        "candidates": [] if answer.ending == "failed" else [candidate],
        "modelVersion": request.path.rpartition("/")[2].partition(":")[0],
        "usageMetadata": {
            "promptTokenCount": request.tokens,
            "cachedContentTokenCount": request.tokens // CACHED_SHARE,
            "candidatesTokenCount": answer.output_tokens,
            "totalTokenCount": request.tokens + answer.output_tokens,
        },
    }


FORMATS = {
    "/messages": _anthropic,
    "/chat/completions": _openai_chat,
    "/responses": _openai_responses,
    ":generateContent": _gemini,
}


class MockApi(ThreadingHTTPServer):
    def __init__(self, script):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.script, self.requests, self.billed_tokens = script, [], 0
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.tokens_per_minute = None
        self.billed = Counter()  # tokens, by the names of their prices
        self.refusals = []  # of requests that broke a rule

    def bill(self, request, answer):
        cached = request.tokens // CACHED_SHARE
        written = request.tokens // WRITTEN_SHARE if request.path.endswith("/messages") else 0
        plain = request.tokens - cached - written
        self.billed.update(input=plain, cached=cached, cache_write=written, output=answer.output_tokens)
        self.billed_tokens += request.tokens + answer.output_tokens

    def billed_usd(self, **prices):
        return sum(tokens * prices[name] for name, tokens in self.billed.items() if tokens) / 1e6

    def refusal(self, request):
        """The fault that the real API gives for this request, whatever the model would say."""
        if self.tokens_per_minute and request.tokens > self.tokens_per_minute:
            return Fault(429, TOO_LARGE.format(self.tokens_per_minute, request.tokens), "rate_limit_exceeded")
        for item, following in itertools.pairwise([*request.turns, {}]):
            goes_on = following.get("role") == "assistant" or following.get("type") in ("function_call", "reasoning")
            if item.get("type") == "reasoning" and not goes_on:
                return Fault(400, LONE_REASONING.format(item.get("id")), "invalid_request_error")
        return None


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        body = json.loads(self.rfile.read(int(self.headers["content-length"])))
        request = Request(
            self.path.partition("?")[0], {key.lower(): value for key, value in self.headers.items()}, body
        )
        write = next((write for ending, write in FORMATS.items() if request.path.endswith(ending)), None)
        if write is None:
            return self._send(404, "{}")
        self.server.requests.append(request)
        if answer := self.server.refusal(request):
            self.server.refusals.append(answer)
        else:
            answer = self.server.script(request)
        if isinstance(answer, Page):
            return self._send(200, answer.text, {"content-type": answer.content_type})
        if isinstance(answer, Fault):
            code = answer.status if write is _gemini else answer.code
            error = {"type": answer.code, "code": code, "message": answer.message}
            return self._send(answer.status, json.dumps({"type": "error", "error": error}), answer.headers)
        if answer is None:
            return None  # the connection drops
        self.server.bill(request, answer)
        if not body.get("stream"):
            return self._send(200, json.dumps(write(request, answer)))
        events = (_responses_events if write is _openai_responses else _anthropic_events)(write(request, answer))
        stream = "".join(f"event: {event['type']}\ndata: {json.dumps(event)}\n\n" for event in events)
        return self._send(200, stream, {"content-type": "text/event-stream"})

    def _send(self, status, text, headers=None):
        with suppress(ConnectionError):  # a test has killed the client
            self.send_response(status)
            for name, value in ({"content-type": "application/json"} | (headers or {})).items():
                self.send_header(name, value)
            self.send_header("content-length", str(len(text.encode())))
            self.end_headers()
            self.wfile.write(text.encode())

    def log_message(self, *_):
        pass


@contextmanager
def mock_api(script):
    with MockApi(script) as api:
        threading.Thread(target=api.serve_forever, args=(0.01,), daemon=True).start()
        try:
            yield api
        finally:
            api.shutdown()


def in_turn(*answers):
    """A script that gives these answers, and then only words."""
    remaining = iter(answers)
    return lambda _: next(remaining, Answer("That is all."))
