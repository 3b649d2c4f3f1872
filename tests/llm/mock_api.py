"""A model API on loopback, in the wire formats of Anthropic, OpenAI (both) and Gemini. A function gives its answers."""

import json
import threading
import uuid
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

TEXT_KEYS = ("text", "content", "output", "return_value", "error")
CACHED_SHARE, OUTPUT_TOKENS = 2, 20  # half of each request is said to come from the cache


@dataclass
class Answer:
    text: str = ""
    calls: list = field(default_factory=list)  # (tool, arguments)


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
    blocks = [{"type": "text", "text": answer.text}] if answer.text else []
    blocks += [{"type": "tool_use", "id": _id(), "name": name, "input": given} for name, given in answer.calls]
    cached = request.tokens // CACHED_SHARE
    return {
        **{"id": _id(), "type": "message", "role": "assistant", "model": request.body["model"], "content": blocks},
        "stop_reason": "tool_use" if answer.calls else "end_turn",
        "usage": {
            "input_tokens": request.tokens - cached,
            "cache_read_input_tokens": cached,
            "output_tokens": OUTPUT_TOKENS,
        },
    }


def _anthropic_events(message):
    yield {"type": "message_start", "message": message | {"content": [], "stop_reason": None}}
    for index, block in enumerate(message["content"]):
        if block["type"] == "text":
            empty, delta = {"text": ""}, {"type": "text_delta", "text": block["text"]}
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
    return {
        **{"id": _id(), "object": "chat.completion", "created": 1, "model": request.body["model"]},
        "choices": [{"index": 0, "message": message, "finish_reason": "tool_calls" if calls else "stop"}],
        "usage": {
            "prompt_tokens": request.tokens,
            "prompt_tokens_details": {"cached_tokens": request.tokens // CACHED_SHARE},
            "completion_tokens": OUTPUT_TOKENS,
            "total_tokens": request.tokens + OUTPUT_TOKENS,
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
    return {
        **{"id": _id(), "object": "response", "created_at": 1, "model": request.body["model"], "status": "completed"},
        **{"parallel_tool_calls": True, "tool_choice": "auto", "tools": []},
        "output": [said] * bool(answer.text) + calls,
        "usage": {
            "input_tokens": request.tokens,
            "input_tokens_details": {"cached_tokens": request.tokens // CACHED_SHARE},
            "output_tokens": OUTPUT_TOKENS,
            "output_tokens_details": {"reasoning_tokens": 0},
            "total_tokens": request.tokens + OUTPUT_TOKENS,
        },
    }


def _responses_events(response):
    yield {"type": "response.created", "response": response | {"status": "in_progress", "output": []}}
    for index, item in enumerate(response["output"]):
        yield {"type": "response.output_item.done", "output_index": index, "item": item}
    yield {"type": f"response.{response['status']}", "response": response}


def _gemini(request, answer):
    parts = [{"text": answer.text}] * bool(answer.text)
    parts += [{"functionCall": {"name": name, "args": given}} for name, given in answer.calls]
    return {
        "candidates": [{"content": {"role": "model", "parts": parts}, "finishReason": "STOP"}],
        "modelVersion": request.path.rpartition("/")[2].partition(":")[0],
        "usageMetadata": {
            "promptTokenCount": request.tokens,
            "cachedContentTokenCount": request.tokens // CACHED_SHARE,
            "candidatesTokenCount": OUTPUT_TOKENS,
            "totalTokenCount": request.tokens + OUTPUT_TOKENS,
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
        answer = self.server.script(request)
        if isinstance(answer, Fault):
            code = answer.status if write is _gemini else answer.code
            error = {"type": answer.code, "code": code, "message": answer.message}
            return self._send(answer.status, json.dumps({"type": "error", "error": error}), answer.headers)
        if answer is None:
            return None  # the connection drops
        self.server.billed_tokens += request.tokens + OUTPUT_TOKENS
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
