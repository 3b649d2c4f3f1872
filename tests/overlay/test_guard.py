import pytest

from common.documents import validated
from common.errors import BadInput
from gbrig.settings import Settings
from mcp_server.web.settings import Address
from mcp_server.web.tokens import digest_of

TOKEN = "a-token-for-the-tests"
AGENT = {"Authorization": f"Bearer {TOKEN}"}
CONTROLS = {
    "/controls/mode": {"mode": "agent"},
    "/controls/pad": {"buttons": ["a"]},
    "/controls/answer": {"question": "0", "text": "Yes"},
    "/controls/clear-tripwire": {},
    "/controls/presence": {},
}
ROUTES = [
    *(("GET", path) for path in ("/", "/operator", "/static/feed.js", "/events", "/mcp", "/no-such-page")),
    *(("POST", path) for path in ("/mcp", "/controls/stop", *CONTROLS)),
    ("DELETE", "/mcp"),
]


def statuses(served, headers, **options):
    found = set()
    for method, path in ROUTES:
        with served.http.stream(method, path, headers=headers, **options) as response:
            found.add(response.status_code)
    return found


def test_every_route_needs_the_token(rig):
    with rig(web={"token": TOKEN}) as served:
        assert statuses(served, {}) == {401}
        assert statuses(served, {"Authorization": "Bearer not-the-token"}) == {401}
        assert statuses(served, {}, params={"token": "é"}) == {401}
        assert served.http.get("/", headers=AGENT).status_code == 200


@pytest.mark.parametrize("web", [{}, {"token": TOKEN}], ids=["open", "with a token"])
def test_a_foreign_host_or_origin_is_refused_on_every_route(rig, web):
    with rig(web=web | {"host_names": ["Rig.Example"]}) as served:
        for origin in ("http://foreign.example", "null", "http://127.0.0.1:1", f"{served.served.origin}.example"):
            assert statuses(served, served.operator | {"Origin": origin}) == {403}
        for host in ("foreign.example", "localhost.foreign.example", "localhost:1@foreign.example"):
            assert statuses(served, served.operator | {"Host": host}) == {421}
        for host in ("localhost:9", "[::1]:9", "rig.example"):
            assert served.http.get("/", headers=AGENT | {"Host": host, "Origin": f"http://{host}"}).status_code == 200


@pytest.mark.parametrize("web", [{}, {"token": TOKEN}], ids=["open", "with a token"])
def test_an_agent_can_stop_but_has_none_of_the_controls(rig, web):
    with rig(web=web) as served:
        assert served.http.post("/controls/stop", headers=AGENT).status_code == 200
        for path, body in CONTROLS.items():
            assert served.http.post(path, json=body, headers=AGENT).status_code == 403
            assert served.http.post(path, json=body, params={"token": TOKEN}).status_code == 403
        assert served.host.restraint
        assert served.control("mode", mode="agent").status_code == 200
        assert not served.host.restraint


def test_the_operators_token_is_no_use_to_an_mcp_client(rig):
    with rig() as served:
        assert served.http.post("/mcp", json={}, headers=served.operator).status_code == 403


def test_a_token_in_the_address_becomes_a_cookie_for_the_pages_alone(rig):
    with rig(web={"token": TOKEN}) as served:
        assert "HttpOnly" in served.http.get("/", params={"token": TOKEN}).headers["set-cookie"]
        assert served.http.get("/static/feed.js").status_code == 200
        assert served.http.post("/mcp", json={}).status_code == 401


def test_requests_past_the_size_limit_or_malformed_are_refused(rig):
    with rig() as served:
        large = b" " * (257 << 10)
        assert served.http.post("/mcp", content=large).status_code == 413
        assert served.http.post("/controls/answer", content=iter([large]), headers=served.operator).status_code == 413
        assert served.control("answer", question="0", text="x" * 1001).status_code == 422
        assert served.control("mode", mode="<b>").status_code == 422
        assert served.http.post("/controls/pad", content=b"\xff{", headers=served.operator).status_code in (400, 422)
        assert served.http.get("/static/..%2Froutes.py").status_code == 404


def test_a_flood_is_refused_and_does_not_hold_up_the_stop(rig, monkeypatch):
    monkeypatch.setattr("mcp_server.web.guard.REQUESTS_PER_SECOND", dict.fromkeys(("pages", "stop", "operator"), 0.001))
    monkeypatch.setattr("mcp_server.web.guard.BURST_S", 3000)
    with rig() as served:
        assert [served.http.get("/").status_code for _ in range(5)] == [200, 200, 200, 429, 429]
        assert served.control("stop").status_code == 200


@pytest.mark.parametrize(
    ("changes", "cause"),
    [
        ({"web": {"http": "0.0.0.0:0"}}, "needs a token"),
        ({"web": {"token": TOKEN, "operator_token_sha256": digest_of(TOKEN)}}, "the same as the agent's"),
        ({"web": {"http": None}, "policy": {"tripwire": "hold"}}, "needs an operator"),
    ],
)
def test_an_unsafe_server_does_not_start(rig, changes, cause):
    with pytest.raises(BadInput, match=cause), rig(**changes):
        pass


def test_a_port_in_use_is_named(rig, tmp_path):
    with rig() as served:
        port = served.served.origin.rpartition(":")[2]
        with pytest.raises(BadInput, match=f"{port} .*in use"), rig(web={"http": port}, state_dir=tmp_path / "other"):
            pass


@pytest.mark.parametrize(
    ("text", "address", "loopback"),
    [
        ("8765", ("127.0.0.1", 8765), True),
        (":8765", ("127.0.0.1", 8765), True),
        (" LocalHost:80 ", ("localhost", 80), True),
        ("[::1]:80", ("::1", 80), True),
        ("0.0.0.0:80", ("0.0.0.0", 80), False),
        ("rig.example:80", ("rig.example", 80), False),
    ],
)
def test_addresses(text, address, loopback):
    assert (Address.parse(text), Address.parse(text).is_loopback) == (address, loopback)


@pytest.mark.parametrize(
    ("web", "cause"),
    [
        ({"http": "localhost"}, "HOST:"),
        ({"http": 70000}, "65535"),
        ({"http": 1, "overlay": 2}, "serves the overlay too"),
        ({"token": "short"}, "16 or more"),
        ({"operator_token_sha256": TOKEN}, "not the token"),
    ],
)
def test_a_bad_web_setting_is_explained_without_showing_a_token(web, cause):
    with pytest.raises(BadInput, match=cause) as refusal:
        validated(Settings, {"web": web}, "settings")
    assert TOKEN not in str(refusal.value)
