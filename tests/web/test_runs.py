import csv
import io

import numpy as np
import pytest
from PIL import Image

from catlab.core.linear.classifier import Classifier
from catlab.store.model_file import encode_model
from tests.support import control, events, floats, new_run, ok, picture_file, play_through


@pytest.fixture
def host(server):
    return server.host


def frame_at(host, run, step):
    return ok(host.get(f"/api/runs/{run['id']}/steps/{step}"))


def test_a_new_run_is_paused_and_its_first_frame_comes_at_once(host):
    response = host.post("/api/runs", json={"dataset": "drawn"})
    assert (response.status_code, response.json()["status"]) == (201, "paused")
    with host.stream("GET", f"/api/runs/{response.json()['id']}/events") as stream:
        assert stream.headers["content-type"].startswith("text/event-stream")
        assert stream.headers["x-accel-buffering"] == "no"
        name, frame = next(events(stream))
    assert (name, frame["step"], frame["b"]) == ("frame", 0, 0)
    assert frame["J"] == pytest.approx(np.log(2))
    assert (frame["w"]["dtype"], frame["w"]["shape"]) == ("f4", "64,64,3")
    assert not floats(frame["w"]).any()


def test_each_frame_is_the_last_one_less_alpha_times_its_gradient(host):
    run = new_run(host, alpha=0.004)
    with host.stream("GET", f"/api/runs/{run['id']}/events") as stream:
        frames = (message for name, message in events(stream) if name == "frame")
        before = next(frames)
        for step in (1, 2, 3):
            control(host, run, "step")
            after = next(frame for frame in frames if frame["step"] == step)
            expected = floats(before["w"]) - 0.004 * floats(before["dw"])
            assert floats(after["w"]) == pytest.approx(expected, abs=1e-9)
            assert after["b"] == pytest.approx(before["b"] - 0.004 * before["db"])
            before = after


def test_a_late_viewer_gets_the_whole_curve_and_a_long_one_keeps_its_peak(host):
    for steps in (2000, 9000):
        run = play_through(host, new_run(host, alpha=0.05, steps=steps))
        with host.stream("GET", f"/api/runs/{run['id']}/events") as stream:
            curve = next(events(stream))[1]["curves"]["train"]
        rows = list(
            csv.DictReader(io.StringIO(host.get(f"/api/runs/{run['id']}/history.csv").text))
        )
        J, shown = (
            np.float32([row["train_cost"] for row in rows]),
            floats(curve["steps"]).astype(int),
        )
        assert (len(J), shown[0], shown[-1]) == (steps + 1, 0, steps)
        assert len(shown) == 2001 if steps == 2000 else J.argmax() in shown
        assert floats(curve["values"]) == pytest.approx(J[shown])


def test_seek_then_play_retraces_the_same_run(host):
    run = play_through(host, new_run(host, alpha=0.1, steps=300))
    last = frame_at(host, run, 300)
    assert control(host, run, "seek", step=150)["step"] == 150
    assert ok(host.get(f"/api/runs/{run['id']}/frame"))["w"] == frame_at(host, run, 150)["w"]
    assert play_through(host, run)["id"] == run["id"]
    assert frame_at(host, run, 300) == last


def test_alpha_changes_in_place_at_the_end_and_branches_in_the_past(host):
    run = play_through(host, new_run(host, alpha=0.001, steps=50))
    path = f"/api/runs/{run['id']}"
    assert ok(host.patch(path, json={"alpha": 0.002, "steps": 80}))["id"] == run["id"]
    play_through(host, run)
    original = frame_at(host, run, 80)
    assert original["alphas"] == [[0, 0.001], [50, 0.002]]

    control(host, run, "seek", step=20)
    branch = ok(host.patch(path, json={"alpha": 0.0005}))
    assert (branch["id"] != run["id"], branch["step"], branch["reached"]) == (True, 20, 20)
    play_through(host, branch)
    assert frame_at(host, branch, 20)["w"] == frame_at(host, run, 20)["w"]
    assert frame_at(host, branch, 80)["alphas"] == [[0, 0.001], [20, 0.0005]]
    assert frame_at(host, run, 80)["w"] == original["w"]


def test_an_earlier_end_at_a_past_step_branches(host):
    run = play_through(host, new_run(host, steps=50))
    control(host, run, "seek", step=10)
    branch = ok(host.patch(f"/api/runs/{run['id']}", json={"steps": 20}))
    assert (branch["reached"], branch["steps"]) == (10, 20)
    assert ok(host.get(f"/api/runs/{run['id']}"))["reached"] == 50


def test_reset_keeps_the_changes_of_alpha_that_are_still_to_come(host):
    run = new_run(host, alpha=0.001, changes=[[30, 0.002]])
    control(host, run, "step")
    assert frame_at(host, control(host, run, "reset"), 0)["alphas"] == [[0, 0.001], [30, 0.002]]


def test_reset_starts_a_new_run_and_only_runs_that_moved_are_kept(host):
    run = new_run(host)
    control(host, run, "step")
    fresh = control(host, run, "reset")
    assert (fresh["id"] != run["id"], fresh["reached"]) == (True, 0)
    assert control(host, fresh, "reset")["id"] == fresh["id"]
    kept = {entry["id"]: entry["reached"] for entry in ok(host.get("/api/runs"))}
    assert kept[run["id"]] == 1
    assert fresh["id"] not in kept


def test_rename_and_delete(host):
    run = new_run(host)
    control(host, run, "step")
    path, name = f"/api/runs/{run['id']}", '="a"; <b>\r\nЁж'
    ok(host.patch(path, json={"name": name}))
    assert ok(host.get("/api/runs"))[0]["name"] == '="a"; <b> Ёж'
    assert host.get(f"{path}/model.npz").headers["content-disposition"] == (
        "attachment; filename*=UTF-8''catlab---a----b--%D0%81%D0%B6-step-1.npz"
    )
    ok(host.delete(path))
    assert host.get(path).status_code == 404


def test_an_overflow_is_a_state_that_can_be_rewound(host):
    run = play_through(host, new_run(host, alpha=1, l2=10))
    assert run["status"] == "overflowed"
    assert np.isfinite(floats(frame_at(host, run, run["step"])["dw"])).all()
    for tool in ("bowl", "gallery", "card", "pixels/3/3", "pictures/0"):
        assert "null" not in host.get(f"/api/runs/{run['id']}/{tool}").text.split('"recipe"')[0]
    assert control(host, run, "seek", step=2)["status"] == "paused"


def test_classify_uses_the_step_on_show(host):
    run, picture = play_through(host, new_run(host, steps=30)), picture_file()
    control(host, run, "seek", step=12)
    verdict = ok(host.post(f"/api/runs/{run['id']}/classify", files={"file": ("a.txt", picture)}))
    frame, x = frame_at(host, run, 12), np.asarray(Image.open(io.BytesIO(picture))).ravel() / 255
    z = x @ floats(frame["w"]) + frame["b"]
    assert (verdict["step"], verdict["label"]) == (12, "cat" if z > 0 else "non-cat")
    assert (verdict["z"], verdict["p"]) == pytest.approx((z, 1 / (1 + np.exp(-z))), abs=1e-6)


def test_the_picture_limit_from_both_sides(host):
    path, picture = f"/api/runs/{new_run(host)['id']}/classify", picture_file(format="JPEG")
    ok(host.post(path, files={"file": picture.ljust(50_000_000, b"\0")}))
    for size in (50_000_001, 51_000_000):
        refusal = host.post(path, files={"file": picture.ljust(size, b"\0")})
        assert refusal.status_code == 413
        assert "50 MB" in refusal.json()["detail"]


@pytest.mark.parametrize(
    ("body", "status", "cause"),
    [
        ({"dataset": "/etc"}, 404, "no dataset named"),
        ({"dataset": "classic"}, 404, "catlab fetch"),
        ({"alpha": 0}, 422, "above 0"),
        ({"alpha": "fast"}, 422, "“alpha”"),
        ({"steps": 100_001}, 422, "100000"),
        ({"alhpa": 1}, 422, "“alhpa”"),
    ],
)
def test_a_refusal_names_its_cause(host, body, status, cause):
    response = host.post("/api/runs", json=body)
    assert response.status_code == status
    assert cause in response.json()["detail"]


def test_a_step_not_reached_is_refused_in_the_readers_language(host):
    path = f"/api/runs/{new_run(host, steps=100_000)['id']}"
    response = host.get(f"{path}/steps/5", headers={"Accept-Language": "ru-RU,en;q=0.5"})
    assert response.status_code == 404
    assert "пройдены шаги от 0 до 0" in response.json()["detail"]
    assert host.post(f"{path}/control", json={"action": "seek", "step": 5}).status_code == 422


@pytest.mark.parametrize(
    ("query", "accepted", "language"),
    [
        ("", "ru", "ru"),
        ("", "de,en;q=0.3,ru;q=0.8", "ru"),
        ("", "de", "en"),
        ("?lang=en", "ru", "en"),
    ],
)
def test_a_page_picks_its_language(server, query, accepted, language):
    page = server.guest().get(f"/{query}", headers={"Accept-Language": accepted})
    assert f'<html lang="{language}"' in page.text


def test_a_race_gives_what_each_alpha_gives_alone(host):
    cards = ok(host.post(f"/api/runs/{new_run(host, steps=100)['id']}/race", json={}))
    assert len({card["frame"]["alpha"] for card in cards}) == 5
    for card in cards[::2]:
        alone = play_through(host, new_run(host, steps=100, alpha=card["frame"]["alpha"]))
        assert card["frame"]["J"] == frame_at(host, alone, 100)["J"]


def load_model(host, classes):
    """It says classes[1] of an orange picture, and classes[0] of a blue one."""
    w = np.tile([1e-3, 0, -1e-3], 4096)[:, None]
    model = encode_model(Classifier(w, 0.25, classes))
    return ok(host.post("/api/runs/from-model", files={"file": model}))


def verdict_on_orange(host, run):
    return ok(host.post(f"/api/runs/{run['id']}/classify", files={"file": picture_file()}))


def test_a_model_with_its_classes_the_other_way_round_keeps_its_meaning(host):
    straight, turned = (load_model(host, c) for c in [("non-cat", "cat"), ("Cat", "non-cat")])
    assert turned["classes"] == ["non-cat", "cat"]
    said, opposite = verdict_on_orange(host, straight), verdict_on_orange(host, turned)
    assert (said["label"], opposite["label"]) == ("cat", "non-cat")
    assert opposite["z"] == pytest.approx(-said["z"])
    assert control(host, turned, "step")["classes"] == ["non-cat", "cat"]


def test_a_model_of_other_classes_judges_but_does_not_train(host):
    run = load_model(host, ("plum", "orange"))
    for action in ("play", "step", "toggle"):
        refusal = host.post(f"/api/runs/{run['id']}/control", json={"action": action})
        assert (refusal.status_code, "“orange” from “plum”" in refusal.text) == (409, True)
    assert verdict_on_orange(host, run)["label"] == "orange"
