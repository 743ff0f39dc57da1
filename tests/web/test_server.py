"""The card table's server, asked directly."""

import base64
import json
import random
import re
import time
from urllib.parse import urlsplit

import psutil
import pytest

from helpers import RELATIVES, VARIANTS, klondike
from klondike._deals.solvitaire import deal_from_seed
from klondike._game.table import RefereeTable
from serving import Server

pytestmark = pytest.mark.xdist_group("browser")

DEAL = {"variant": "turn3", "deal": "2"}


def cards_in(answer):
    return set(re.findall("[A2-9TJQK][CHSD]", json.dumps(answer)))


def upload(server, content, name="deal.txt", status=200, **more):
    body = {"variant": "turn1", "name": name, "content": base64.b64encode(content).decode()}
    return server.ask("/api/upload", body | more, status=status)


@pytest.mark.parametrize("variant", ["turn1", "vegas3", "double", "easthaven", "yukon"])
def test_no_answer_has_a_card_that_has_not_been_face_up(server, variant):
    rules, chance = (VARIANTS | RELATIVES)[variant], random.Random(1)
    table, shown = RefereeTable(deal_from_seed(5, rules.patience), rules), set()
    game = {"address": {"variant": variant, "deal": "5"}, "steps": []}
    for turn in range(7):
        shown |= {str(card) for column in table.columns for card in column.face_up}
        shown |= set(map(str, table.waste))
        answer = server.ask("/api/turn", game)
        if turn == 6 and variant != "double":  # there, each card has a copy that shows
            assert cards_in(server.ask("/api/verdict", game)) <= shown
            assert cards_in(server.ask("/api/advice", game)) <= shown
        assert shown & cards_in(answer) == cards_in(answer) != set()
        assert len(answer["legal"]["moves"]) + answer["legal"]["mayTurn"] == len(
            table.legal_moves()
        )
        if not table.legal_moves():
            break
        table.play(chance.choice(table.legal_moves()))
        made = server.ask("/api/turn", game | {"more": [str(table.moves[-1])]})["made"]
        assert cards_in(made) <= shown | cards_in(list(map(str, table.waste))) | cards_in(
            [str(card) for column in table.columns for card in column.face_up]
        )
        game["steps"].append(made[0]["step"])
    assert len(cards_in(server.ask("/api/turn", game | {"reveal": True}))) == 52


def test_a_refused_move_does_not_tell_where_a_hidden_card_lies(server):
    hidden = deal_from_seed(2).tableau[6][0]
    asked = ({"address": DEAL, "more": [f"{hidden}@{column}:1"]} for column in range(1, 8))
    assert len({server.ask("/api/turn", each)["objection"] for each in asked}) == 1


def test_the_advice_is_that_of_the_command(server):
    told = json.loads(klondike("advise", 2, "--variant", "vegas1", "--json"))
    answer = server.ask("/api/advice", {"address": DEAL | {"variant": "vegas1"}})
    assert [step["step"] for step in answer["plan"]] == told["moves"]
    assert answer["chance"] == told["chance"]


@pytest.mark.parametrize(("variant", "wish"), [("turn3", "hard"), ("easthaven", "winnable")])
def test_a_deal_is_found_to_order(server, variant, wish):
    seed = server.ask("/api/winnable", {"variant": variant, "grade": wish})["deal"]
    listed = klondike("list", "--variant", variant, "--seeds", f"{seed}-{seed}", "--where", wish)
    assert f"\n{seed},winnable" in listed


def test_a_file_and_another_numbering_give_their_deals(server):
    text = klondike("deal", 7, "--numbering", "greenfelt")
    address = {"variant": "turn1", "deal": "7", "numbering": "greenfelt"}
    numbered = server.ask("/api/turn", {"address": address, "reveal": True})["frame"]
    two = (klondike("deal", 1) + "\n" + text).replace("\n", "\r\n").encode("utf-16")
    assert "holds 2 deals" in upload(server, two, status=400)["error"]
    kept = upload(server, two, name="../../x.txt", place="2")
    answer = server.ask("/api/turn", {"address": kept, "reveal": True})
    assert (answer["title"], answer["frame"]) == ("Deal 2 in x.txt", numbered)
    assert len(cards_in(server.ask("/api/advice", {"address": kept}))) == 0  # it has to look first


@pytest.mark.parametrize(
    ("path", "body", "cause"),
    [
        ("turn", "{", "Invalid JSON"),
        ("turn", "[" * 100_000, "Invalid JSON"),
        ("turn", {}, "address: Field required"),
        ("turn", {"address": {}}, "must name one deal"),
        ("turn", {"address": DEAL | {"deal": "-1"}}, "a number must"),
        ("turn", {"address": DEAL | {"variant": "player.py"}}, "unknown variant"),
        ("turn", {"address": {"kept": "../../config"}}, "address is damaged"),
        ("turn", {"address": {"kept": "0" * 12}}, "no longer has that deal"),
        ("turn", {"address": DEAL, "steps": ["draw"] * 5001}, "at most 5000"),
        ("turn", {"address": DEAL, "steps": ["redeal"]}, "move 1, redeal, is illegal"),
        ("turn", {"address": DEAL, "more": ["7X:1"]}, "is not a move"),
        ("turn", {"address": DEAL, "steps": ["AS=W9"]}, "no unknown card shows there"),
        ("advice", {"address": DEAL, "effort": 10**9}, "effort: Extra inputs"),
        ("verdict", {"address": DEAL, "max_nodes": 10**18}, "max_nodes: Extra inputs"),
        ("replay", {"address": DEAL, "player": "evil.py"}, "player: Extra inputs"),
        ("winnable", {"variant": "yukon", "grade": "easy"}, "needs classic rules"),
        ("upload", {"variant": "turn1", "name": "a", "content": "AAAA"}, "a"),
        ("entry", {"variant": "turn1", "position": {"tableau": [[[1]]]}}, "card"),
        ("entry", {"variant": "turn1", "position": {}}, "expected"),
        ("entered", {"address": DEAL}, "only a game that you have entered"),
        ("mend", {"address": DEAL, "wrong": 0, "right": "AS"}, "only a game that you have entered"),
        ("coaching", {"address": DEAL, "count": 1}, "have not been made"),
    ],
    ids=lambda value: str(value)[:30],
)
def test_a_bad_request_is_refused_with_its_cause(server, path, body, cause):
    assert cause in server.ask(f"/api/{path}", body, status=400)["error"]


def test_an_oversized_request_is_refused_unread(server):
    server.ask("/api/turn", "", {"Content-Length": str(10**10)}, status=413)


def test_a_file_may_have_512_kib(server):
    padded = klondike("deal", 1).encode().ljust(2**19, b"\n")
    assert "kept" in upload(server, padded)
    assert "limit of 524,288 bytes" in upload(server, padded + b"\n", status=400)["error"]


def test_ctrl_c_is_quiet_while_a_request_is_half_sent(tmp_path):
    with Server(tmp_path) as server:
        asking = server.send("/api/turn", "{", {"Content-Length": "100"})
        server.ask("/api/choices")
    assert asking.getresponse().status == 503


def test_only_the_pages_own_files_are_served(server):
    assert "Klondike" in server.ask("/")
    for path in ("/../routes.py", "/cards/../frames.py", "/%2e%2e/routes.py", "/%00"):
        server.ask(path, status=404)


def test_it_listens_on_loopback_and_refuses_other_sites_and_hosts(server):
    sockets = psutil.Process(server.process.pid).net_connections()
    assert [each.laddr.ip for each in sockets if each.status == "LISTEN"] == ["127.0.0.1"]
    own = {"Host": f"localhost:{server.port}", "Origin": f"http://localhost:{server.port}"}
    server.ask("/api/turn", {"address": DEAL}, own)
    for headers, cause in [
        ({"Host": f"table.example:{server.port}"}, "another host"),
        ({"Origin": "http://table.example"}, "another site"),
        ({"Origin": "http://127.0.0.1:1"}, "another site"),
        ({"Origin": "null"}, "another site"),
        ({"Sec-Fetch-Site": "cross-site"}, "another site"),
    ]:
        assert cause in server.ask("/api/turn", {"address": DEAL}, headers, status=403)
        assert cause in server.ask("/", None, headers, status=403)
    link = {"Sec-Fetch-Site": "cross-site", "Sec-Fetch-Dest": "document"}
    server.ask("/?deal=2", None, link)
    server.ask("/api/choices", None, link, status=403)
    server.ask("/", None, link | {"Sec-Fetch-Dest": "iframe"}, status=403)


def test_with_a_host_every_request_needs_the_secret(tmp_path):
    with Server(tmp_path, "--host", "127.0.0.1") as server:
        for path in ("/", "/main.js", "/api/choices", "/?secret=", "/?secret=%C3%A9"):
            assert "secret" in server.ask(path, status=403)
        first = server.send(f"/?{urlsplit(server.address).query}").getresponse()
        cookie = {"Cookie": first.getheader("Set-Cookie").partition(";")[0]}
        server.ask("/api/turn", {"address": DEAL}, cookie)
        server.ask("/", None, cookie | {"Host": f"table.example:{server.port}"}, status=403)


def test_a_port_in_use_is_named(server):
    assert f"port {server.port} is in use" in klondike("serve", "--port", server.port, status=2)


def test_slow_work_ends_with_its_request_or_with_ctrl_c_and_moves_go_on(tmp_path, monkeypatch):
    monkeypatch.setenv("NUMBA_CACHE_DIR", str(tmp_path / "empty"))  # so that it has to compile

    def workers_once(is_ready):
        for _ in range(600):
            if is_ready(workers := psutil.Process(server.process.pid).children()):
                return workers
            time.sleep(0.05)
        raise TimeoutError(workers)

    def is_working(workers):
        return workers and workers[0].nice() > psutil.Process().nice()

    with Server(tmp_path) as server:
        asking = server.send("/api/advice", {"address": DEAL})
        workers_once(is_working)
        assert server.ask("/api/turn", {"address": DEAL, "more": ["draw"]})["made"]
        asking.close()
        workers_once(lambda workers: not workers)
        asking = server.send("/api/replay", {"address": DEAL})
        workers = workers_once(is_working)
    assert asking.getresponse().status == 503
    assert psutil.wait_procs(workers, 5)[1] == []
