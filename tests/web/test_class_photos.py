"""A class makes a dataset, asks why, and fills its board."""

import base64
from functools import partial

import pytest

from tests.support import (
    App,
    control,
    import_zip,
    new_run,
    ok,
    pets_zip,
    picture_file,
    play_through,
)
from tests.web.test_rooms import approve, at_once, join, offer, start_class, state_of


def states(phone, room):
    return sorted((photo["approved"], photo["label"]) for photo in ok(phone.get(f"{room}/mine")))


def test_a_device_may_have_twenty_photos_waiting_and_each_counts_once(shared_server):
    room = start_class(shared_server)[1]
    phone = join(shared_server, room)
    answers = [offer(phone, room, 1, seed).status_code for seed in [0, *range(21)]]
    assert answers == [204] * 21 + [429]
    assert approve(shared_server.host, room) == {"approved": 20}
    ok(offer(phone, room, 1, 0))
    assert states(phone, room) == [(True, 1)] * 20


def test_only_the_photos_named_are_approved_and_only_their_sender_sees_them(shared_server):
    host, room = shared_server.host, start_class(shared_server)[1]
    phone, other = join(shared_server, room), join(shared_server, room)
    for seed in range(4):
        ok(offer(phone, room, 1, seed))
    first, withdrawn, relabelled, _ = (photo["id"] for photo in ok(host.get(f"{room}/offers")))
    assert states(other, room) == []
    assert other.get(f"{room}/mine/{first}.png").status_code == 404
    assert other.delete(f"{room}/mine/{first}").status_code == 404
    assert phone.get(f"{room}/mine/{first}.png").status_code == 200

    ok(phone.delete(f"{room}/mine/{withdrawn}"))
    ok(host.patch(f"{room}/photos/{relabelled}", json={"label": 0}))
    press = partial(host.post, f"{room}/wall", json={"labels": {first: 1, withdrawn: 1}})
    assert sorted(ok(answer)["approved"] for answer in at_once(press, press)) == [0, 1]
    assert [photo["id"] for photo in ok(host.get(f"{room}/wall"))] == [first]
    assert states(phone, room) == [(False, 0), (False, 1), (True, 1)]
    assert phone.delete(f"{room}/mine/{first}").status_code == 409


def test_named_classes_make_one_dataset_whatever_is_repeated_or_restarted(tmp_path):
    with App(tmp_path, share=True) as server:
        host = server.host
        body = {"run": new_run(host)["id"], "unless_open": True}
        (code,) = {
            ok(a)["code"] for a in at_once(*[partial(host.post, "/api/rooms", json=body)] * 2)
        }
        room = f"/api/rooms/{code}"
        assert host.put(f"{room}/classes", json={"classes": ["pen", " Pen"]}).status_code == 422
        ok(host.put(f"{room}/classes", json={"classes": ["pen", "shoe"]}))
        phone = join(server, room)
        stale = {"label": 1, "classes": ["non-cat", "cat"]}
        refused = phone.post(f"{room}/offers", files={"file": picture_file()}, data=stale)
        assert refused.status_code == 409
        for seed in range(4):
            ok(offer(phone, room, seed % 2, seed))
        approve(host, room)
        assert [photo["p"] for photo in ok(host.get(f"{room}/wall"))] == [None] * 4

        def keep():
            return ok(server.host.post(f"{room}/dataset", json={"name": "wall"}))

        first, second = at_once(keep, keep)
        assert (first, first["classes"]) == (second, ["pen", "shoe"])
        server.restart()
        assert state_of(server, room)["photos"]["classes"] == ["pen", "shoe"]
        assert keep() == first
        photo = ok(server.host.get(f"{room}/photos"))[0]
        ok(server.host.patch(f"{room}/photos/{photo['id']}", json={"label": 1 - photo["label"]}))
        assert keep()["name"] == "wall 2"


@pytest.mark.parametrize("hidden", [[], [4]])
def test_a_phone_gets_the_labs_reasons_and_its_own_runs_verdict(shared_server, hidden):
    host, (run, room) = shared_server.host, start_class(shared_server, steps=20, hidden=hidden)
    play_through(host, run)
    phone, upload = join(shared_server, room), {"files": {"file": picture_file()}}
    why, path = ok(phone.post(f"{room}/why", **upload)), f"/api/runs/{run['id']}"
    body = {"pixels": why["verdict"]["pixels"]}
    assert why["votes"] == ok(host.post(f"{path}/verdict", json=body))
    assert why["trail"] == ok(host.post(f"{path}/trail", json=body))
    assert len(why["thumbnails"]) == (0 if hidden else 8)
    for number, picture in why["thumbnails"].items():
        assert base64.b64decode(picture) == host.get(f"{path}/pictures/{number}.png").content

    own = ok(phone.post(f"{room}/branches", json={"alpha": 0.001}))
    control(phone, own, "seek", step=0)
    mine = ok(phone.post(f"{room}/classify?own={own['id']}", **upload))
    assert mine == ok(phone.post(f"/api/runs/{own['id']}/classify", **upload)) != why["verdict"]
    for theirs in (own, run):
        stranger = join(shared_server, room)
        assert stranger.post(f"{room}/why?own={theirs['id']}", **upload).status_code == 404


def test_the_board_keeps_datasets_apart_and_can_be_cleared(shared_server):
    host, room = shared_server.host, start_class(shared_server)[1]
    import_zip(host, pets_zip(), "board")
    phone = join(shared_server, room)
    for dataset in ("drawn", "board"):
        run = new_run(host, dataset=dataset, steps=5)
        ok(host.patch(room, json={"run": run["id"]}))
        ok(host.put(f"{room}/shown", json={"run": run["id"]}))
        own = play_through(phone, ok(phone.post(f"{room}/branches", json={"alpha": 0.001})))
        ok(phone.post(f"{room}/board", json={"run": own["id"]}))
    board = ok(host.get(f"{room}/board"))
    assert [(c["dataset"], len(c["entries"])) for c in board] == [("board", 1), ("drawn", 1)]
    assert board[0]["entries"][0]["alphas"] == [[0, 0.001]]
    ok(host.delete(f"{room}/board"))
    assert ok(host.get(f"{room}/board")) == []
