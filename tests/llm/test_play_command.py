import json
import os
import subprocess
import sys

import pytest
from click.testing import CliRunner

from gbrig.cli import main
from study.llm import prompts
from tests.llm.mock_api import Fault, mock_api
from tests.llm.scripted import errand, practice_player

KEY = "made-up-key-0123456789"


def test_a_scripted_model_wins_across_a_compaction_a_rate_limit_and_a_kill(tmp_path):
    mishaps, running = [], []

    def script(request):
        if errand(request) == 1 and "rate limit" not in mishaps:
            mishaps.append("rate limit")
            return Fault(429, f"Slow down, {KEY}.", "rate_limit_exceeded", {"retry-after-ms": "200"})
        if errand(request) == 4 and "kill" not in mishaps:
            mishaps.append("kill")
            running[0].kill()
            return None
        return practice_player(request)

    def run():
        command = [sys.executable, "-m", "gbrig", "play", "--llm", "local:script", "--base-url", f"{api.url}/v1"]
        command += ["--goal", "lamp-badge", "--context-tokens", "1000", "--speed", "0", "--seed", "1"]
        command += ["--settings", str(tmp_path / "settings.toml"), "--record", str(tmp_path / "record")]
        environment = os.environ | {"GBRIG_LLM_API_KEY": KEY, "OPENAI_API_KEY": "not-for-this-server"}
        with subprocess.Popen(command, env=environment, stdout=subprocess.PIPE, stderr=subprocess.STDOUT) as process:
            running.append(process)
            return process.communicate(timeout=300)[0].decode(), process.returncode

    (tmp_path / "settings.toml").write_text(
        'state_dir = "state"\n[play]\nsave_every = 1\nprices = { input = 3, output = 15 }\nmax_usd = 5\n'
    )
    with mock_api(script) as api:
        first, killed = run()
        before = len(api.requests)
        second, status = run()

    assert mishaps == ["rate limit", "kill"]
    assert (killed, status) == (-9, 0), second
    assert "Trying again in 0 s" in first
    assert "Compacting" in first
    assert "Resuming" in second
    assert "Milestone: lamp-badge" in second
    assert "of $5.00" in second
    assert prompts.RESTARTED in api.requests[before].texts
    calls = [json.loads(line) for line in (tmp_path / "record" / "calls.jsonl").read_text().splitlines()]
    assert {"option": "CONTINUE"} in [call["arguments"] for call in calls], "it went on from the game's own save"
    assert {"text": "Trying errand 5."} in [call["arguments"] for call in calls if call["tool"] == "say"]
    (stored,) = (tmp_path / "state" / "play").iterdir()
    history = json.loads(stored.read_text())
    assert history["version"] == 1
    assert history["spent"]["input_tokens"] + history["spent"]["output_tokens"] == api.billed_tokens
    assert len({json.dumps([each.body["tools"], each.body["messages"][0]]) for each in api.requests}) == 1
    assert {request.headers["authorization"] for request in api.requests} == {f"Bearer {KEY}"}
    assert KEY not in first + second
    assert [path for path in tmp_path.rglob("*") if path.is_file() and KEY.encode() in path.read_bytes()] == []


@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        ([], "--llm PROVIDER:MODEL"),
        (["--llm", "sonnet"], "PROVIDER:MODEL"),
        (["--llm", "nobody:model"], "anthropic, openai, google and local"),
        (["--llm", " Gemini:gemini-3.8-flash"], "GEMINI_API_KEY"),
        (["--llm", "local:small"], "--base-url"),
        (["--llm", "local:small", "--base-url", "127.0.0.1:8080"], "whole address"),
        (["--llm", "local:small", "--base-url", "http://me:secret@127.0.0.1/v1"], "no key or password"),
        (["--llm", "local:small", "--base-url", "{url}", "--max-usd", "5"], "No price is known"),
        (["--llm", "local:small", "--base-url", "{url}", "--max-calls", "many"], "max_calls"),
        (["--llm", "local:small", "--base-url", "{url}", "--goal", "boulder-badge"], "--rom"),
    ],
)
def test_what_cannot_work_is_refused_before_anything_is_spent(flags, cause, monkeypatch):
    for name in ("GEMINI_API_KEY", "GOOGLE_API_KEY"):
        monkeypatch.delenv(name, raising=False)
    with mock_api(practice_player) as api:
        result = CliRunner().invoke(main, ["play", *(flag.format(url=api.url) for flag in flags)])
    assert (result.exit_code, api.requests) == (1, [])
    assert cause in result.output
    assert "secret" not in result.output
