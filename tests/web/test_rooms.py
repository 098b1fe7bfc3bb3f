import signal
from concurrent.futures import ThreadPoolExecutor
from functools import partial

import pytest

from tests.support import (
    App,
    Server,
    control,
    events,
    import_zip,
    new_run,
    ok,
    pets_zip,
    picture_file,
    pixels_of,
    play_through,
)


def start_class(server, **settings):
    run = new_run(server.host, **settings)
    response = server.host.post("/api/rooms", json={"run": run["id"]})
    assert response.status_code == 201
    return run, f"/api/rooms/{response.json()['code']}"


def join(server, room):
    phone = server.guest()
    assert phone.get(room.replace("/api/rooms", "/join")).status_code == 200
    ok(phone.get(f"{room}/snapshot"))
    return phone


def offer(phone, room, label, seed=0):
    photo = picture_file((200, 40, 40) if label else (40, 40, 200), seed=seed)
    return phone.post(f"{room}/offers", files={"file": photo}, data={"label": label})


def approve(host, room, most=None):
    labels = {photo["id"]: photo["label"] for photo in ok(host.get(f"{room}/offers"))[:most]}
    return ok(host.post(f"{room}/wall", json={"labels": labels}))


def state_of(server, room):
    return next(r for r in ok(server.host.get("/api/rooms")) if room.endswith(r["code"]))


def test_phones_get_light_frames_through_rewinds_and_resets(shared_server):
    host = shared_server.host
    run, room = start_class(shared_server, steps=40)
    with shared_server.guest().stream("GET", f"{room}/events") as stream:
        news = events(stream)

        def frame_at(step):
            return next(m for name, m in news if name == "frame" and m["step"] == step)

        assert next(news)[0] == "frame"
        play_through(host, run)
        assert "w" not in frame_at(40)
        control(host, run, "seek", step=7)
        expected = ok(host.get(f"/api/runs/{run['id']}/steps/7"))
        assert frame_at(7).items() <= expected.items()
        fresh = control(host, run, "reset")
        control(host, fresh, "step")
        assert frame_at(1)["reached"] == 1
        ok(host.delete(room))
        assert "ended" in [name for name, _ in news]
    assert shared_server.guest().get(f"{room}/snapshot").status_code == 404


def test_a_code_may_be_typed_carelessly(shared_server):
    code = start_class(shared_server)[1].rpartition("/")[2]
    typed = " ".join(code.translate(str.maketrans("ABCEHKMPTX", "АВСЕНКМРТХ")).lower())
    page = shared_server.guest(follow_redirects=True).get("/join", params={"code": typed})
    assert f'data-code="{code}"' in page.text


def test_a_branch_disturbs_nobody_and_its_curve_goes_on_the_board(shared_server):
    run, room = start_class(shared_server, steps=60)
    play_through(shared_server.host, run)
    phone = join(shared_server, room)
    for alpha in (0.01, 0.001):
        branch = play_through(
            phone, ok(phone.post(f"{room}/branches", json={"alpha": alpha, "step": 30}))
        )
        ok(phone.post(f"{room}/board", json={"run": branch["id"]}))
    (entry,) = ok(shared_server.host.get(f"{room}/board"))[0]["entries"]
    assert (entry["alphas"], entry["J"]) == (
        [[0, 0.002], [30, 0.001]],
        ok(phone.get(f"/api/runs/{branch['id']}/frame"))["J"],
    )
    assert ok(phone.get(f"{room}/snapshot"))["frame"]["step"] == 60
    assert ok(phone.post(f"{room}/branches", json={"alpha": 0.001, "step": None}))["step"] == 60


@pytest.mark.parametrize(("alpha", "right"), [(0.002, 0), (0.004, 1), (0.1, 2)])
def test_one_answer_a_device_and_nothing_given_away_before_the_reveal(shared_server, alpha, right):
    host, room = shared_server.host, start_class(shared_server)[1]
    phones = [join(shared_server, room) for _ in range(2)]
    question = ok(host.put(f"{room}/question", json={"kind": "alpha", "alpha": alpha}))["question"]

    def answer(phone, text):
        return phone.post(f"{room}/answers", json={"question": question["id"], "answer": text})

    for phone, text in [(phones[0], "0"), (phones[0], "2"), (phones[1], "2")]:
        ok(answer(phone, text))
    assert answer(phones[1], "7").status_code == 422
    assert answer(shared_server.guest(), "1").status_code == 403
    seen = ok(phones[0].get(f"{room}/snapshot"))["room"]["question"]
    assert (seen["counts"], seen["outcome"]) == (None, None)
    assert state_of(shared_server, room)["answered"] == state_of(shared_server, room)["joined"] == 2

    ok(host.post(f"{room}/question/reveal"))
    seen = ok(phones[0].get(f"{room}/snapshot"))["room"]["question"]
    assert (seen["counts"], seen["outcome"]["right"]) == ([0, 0, 2], right)
    assert answer(phones[1], "0").status_code == 409


def test_the_class_survives_a_kill_and_leaves_no_photo_behind(tmp_path):
    def on_disk(label, seed):
        start = pixels_of(picture_file((200, 40, 40) if label else (40, 40, 200), seed=seed))
        return any(start.tobytes()[:64] in p.read_bytes() for p in tmp_path.rglob("*.*"))

    with Server(tmp_path, "--share", key="") as server:
        link, (run, room) = server.link, start_class(server, alpha=0.001)
        phone = join(server, room)
        for label, seed in [(1, 1), (0, 2), (1, 3)]:
            ok(offer(phone, room, label, seed))
        approve(server.host, room, 2)
        assert (on_disk(1, 1), on_disk(1, 3)) == (True, False)

        server.restart(signal.SIGKILL)
        assert server.link == link
        state = state_of(server, room)
        assert (state["run"], state["wall"], state["offers"]) == (run["id"], 2, 0)
        assert ok(server.guest().get(f"{room}/snapshot"))["frame"]["alpha"] == 0.001
        ok(server.host.delete(room))
        assert not on_disk(1, 1)


def test_the_wall_sorts_by_the_model_and_becomes_a_dataset(shared_server):
    host, room = shared_server.host, start_class(shared_server)[1]
    assert host.post(f"{room}/dataset", json={"name": "wall"}).status_code == 422
    for seed in range(6):
        ok(offer(join(shared_server, room), room, seed % 2, seed))
    approve(host, room)
    names = [ok(host.post(f"{room}/dataset", json={"name": "wall"}))["name"] for _ in range(2)]
    assert names == ["wall", "wall"]
    run = play_through(host, new_run(host, dataset="wall", steps=50))
    ok(host.patch(room, json={"run": run["id"]}))
    assert [photo["label"] for photo in ok(host.get(f"{room}/wall"))] == [1, 1, 1, 0, 0, 0]
    assert host.delete(f"/api/runs/{run['id']}").status_code == 409
    assert host.delete(f"/api/datasets/{run['dataset']['id']}?with_runs=true").status_code == 409


def at_once(*requests):
    with ThreadPoolExecutor(len(requests)) as pool:
        return list(pool.map(lambda send: send(), requests))


def test_simultaneous_changes_leave_the_disk_and_the_room_agreeing(tmp_path):
    with App(tmp_path, share=True) as server:
        host = server.host
        for _ in range(10):
            room = start_class(server)[1]
            ok(offer(host, room, 1))
            photo = ok(host.get(f"{room}/offers"))[0]["id"]
            _, rejected = at_once(
                partial(host.post, f"{room}/wall", json={"labels": {photo: 1}}),
                partial(host.delete, f"{room}/photos/{photo}"),
            )
            assert (rejected.status_code, ok(host.get(f"{room}/wall"))) == (204, [])
            at_once(partial(host.delete, room), partial(host.patch, room, json={"chapter": 2}))
        run = play_through(host, new_run(host, steps=50))
        at_once(*[partial(control, host, run, "back")] * 8)
        assert ok(host.get(f"/api/runs/{run['id']}"))["step"] == 42
        server.restart()
        assert ok(server.host.get("/api/rooms")) == []


def test_a_restart_keeps_a_loaded_model_and_outlasts_a_damaged_dataset(tmp_path):
    with App(tmp_path, share=True) as server:
        host = server.host
        dataset = import_zip(host, pets_zip(), "pets")
        _, damaged = start_class(server, dataset="pets")
        trained = play_through(host, new_run(host, steps=20))
        model = host.get(f"/api/runs/{trained['id']}/model.npz").content
        loaded = ok(host.post("/api/runs/from-model", files={"file": model}))
        room = f"/api/rooms/{ok(host.post('/api/rooms', json={'run': loaded['id']}))['code']}"
        before = ok(host.post(f"{room}/classify", files={"file": picture_file()}))
        (tmp_path / "datasets" / f"{dataset['id']}.npy").unlink()
        server.restart()
        assert ok(server.host.post(f"{room}/classify", files={"file": picture_file()})) == before
        assert state_of(server, damaged)["classes"] == ["non-cat", "cat"]


def test_photos_keep_the_classes_that_they_were_labelled_with(shared_server):
    host, (run, room) = shared_server.host, start_class(shared_server)
    for label in (0, 1):
        ok(offer(host, room, label))
    approve(host, room)
    import_zip(host, pets_zip(names=("apple", "pear")), "fruit")
    ok(host.patch(room, json={"run": new_run(host, dataset="fruit")["id"]}))
    assert ok(host.get(f"{room}/wall")) == []
    assert host.post(f"{room}/dataset", json={"name": "mixed up"}).status_code == 422
    ok(host.patch(room, json={"run": run["id"]}))
    assert len(ok(host.get(f"{room}/wall"))) == 2


def test_only_a_revealed_question_goes_when_the_class_moves_on(shared_server):
    host, (_, room) = shared_server.host, start_class(shared_server)
    ok(host.put(f"{room}/question", json={"kind": "picture"}))
    assert ok(host.patch(room, json={"chapter": 2}))["question"]
    ok(host.post(f"{room}/question/reveal"))
    assert ok(host.patch(room, json={"chapter": 2}))["question"]
    assert ok(host.patch(room, json={"chapter": 3}))["question"] is None
