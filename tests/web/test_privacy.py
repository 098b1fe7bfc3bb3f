"""What guests get from the teacher's own pictures, before and after they are shown."""

import re
import signal
from collections import defaultdict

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
    wait_for,
)
from tests.web.test_rooms import approve, at_once, join, offer, start_class, state_of
from tests.web.test_teaching import held, teach

# The whole of what a phone may hear of a private run. A new field fails until it is judged here.
HARMLESS = {
    "frame": {"step", "reached", "steps", "status", "alpha", "J", "test_J", "b", "db"}
    | {"train", "test"},
    "charts": {"run", "step", "classes", "safe_alpha", "curves", "dots", "copies", "loss"}
    | {"units", "features"},
    "room": {"private", "photos", "phase"},
}


@pytest.fixture(scope="module")
def school(shared_server):
    for name in ("family", "friends"):
        import_zip(shared_server.host, pets_zip(), name)
    return shared_server


def heard(phone, room):
    """All that a new stream and a poll bring, up to the first charts."""
    found = []
    with phone.stream("GET", f"{room}/events") as stream:
        for name, message in events(stream):
            found.append((name, message))
            if name == "charts":
                break
    return [*found, *ok(phone.get(f"{room}/snapshot")).items()]


def branch_off(phone, room):
    return phone.post(f"{room}/branches", json={"alpha": 1})


def classify(phone, room, route="classify"):
    return phone.post(f"{room}/{route}", files={"file": picture_file()})


def assert_private(phone, room):
    for name, message in heard(phone, room):
        told = {key for key, value in message.items() if value is not None}
        absent = {"safe_alpha"} if message.get("units") else set()  # a network has none
        assert told == HARMLESS.get(name, set()) - absent, name
    for refusal in (branch_off(phone, room), classify(phone, room), classify(phone, room, "why")):
        assert (refusal.status_code, "private" in refusal.text) == (403, True)


def assert_open(phone, room):
    assert all(message["pictures"] for name, message in heard(phone, room) if name == "charts")
    assert "z" in ok(classify(phone, room))
    branch = ok(branch_off(phone, room))
    assert "w" in ok(phone.get(f"/api/runs/{branch['id']}/frame"))
    return branch


def test_no_route_tells_a_guest_more_when_the_class_is_on_private_pictures(school):
    """Each route either refuses, or is one whose answer is known to hold nothing private."""
    run, room = start_class(school, dataset="family", batch=1)
    control(school.host, run, "step")
    phone = join(school, room)
    ids = {"code": room.rpartition("/")[2], "run_id": run["id"]}
    ids |= {"dataset_id": run["dataset"]["id"], "dataset": "family"}
    bodies = [
        {"json": {"alpha": 1}},
        {"json": {"dataset": "family"}},
        {"json": {"run": run["id"]}},
        {"json": {}},
        {"files": {"file": picture_file()}, "data": {"label": 1}},
    ]
    answered = set()
    for template, methods in ok(school.host.get("/openapi.json"))["paths"].items():
        path = re.sub(r"\{(\w+)\}", lambda match: ids.get(match[1], "1"), template)
        phone = join(school, room)  # one phone would run into the rate limit
        for method in methods:
            for body in [{}] if method == "get" else bodies:
                with phone.stream(method, path, **body) as response:
                    assert response.status_code != 429
                    if not response.is_success:
                        continue
                    answered.add(f"{method.upper()} {template}")
                    if not path.endswith("/events"):
                        response.read()
                        assert not re.search(f'"family"|{ids["dataset_id"]}', response.text), path
    # A figure names the dataset that it uses, so the search above has covered those.
    assert {route for route in answered if "/lesson/figures/" not in route} == {
        *("GET /", "GET /healthz", "GET /join", "GET /join/{code}"),
        *("GET /lesson", "GET /lesson/{number}", "GET /api/lesson/terrain"),
        "POST /api/lesson/picture",
        *("GET /api/lesson/checks/{chapter}/{seed}", "GET /api/lesson/notebook.ipynb"),
        *("GET /api/datasets", "GET /api/encoder", "GET /camera", "POST /api/reels"),
        *("POST /api/runs", "GET /remote", "POST /api/pairing"),
        *("POST /api/pictures", "DELETE /api/pictures/{picture_id}"),
        "GET /api/rooms/{code}/events",
        "GET /api/rooms/{code}/snapshot",
        "GET /api/rooms/{code}/me",
        "POST /api/rooms/{code}/offers",
        "GET /api/rooms/{code}/mine",
    }
    assert_private(phone, room)


def test_what_the_host_can_ask_of_each_private_model_a_guest_cannot(encoder_home):
    """A refusal proves nothing if the request was wrong, so the host sends the same one."""
    photo = {"files": {"file": picture_file()}}
    bodies = {
        "control": {"json": {"action": "pause"}},
        "race": {"json": {"alphas": [0.001]}},
        "teaching": {"json": {"label": 1, "pictures": []}},
        "{run_id}": {"json": {"speed": 5}},
        "{dataset_id}": {"json": {"name": "family"}},
        **dict.fromkeys(["classify", "look", "why"], photo),
    }
    asked, answered = set(), set()
    with App(encoder_home, share=True) as server:
        host = server.host
        import_zip(host, pets_zip(each=5), "family")
        paths = ok(host.get("/openapi.json"))["paths"]
        for model in [{}, {"hidden": [3]}, {"features": "pretrained"}]:
            run, room = start_class(server, dataset="family", steps=3, step=3, **model)
            phone = join(server, room)
            assert_private(phone, room)
            for route in ("classify", "why"):
                assert classify(phone, room, f"{route}?own={run['id']}").status_code == 404
            ids = {"code": room.rpartition("/")[2], "run_id": run["id"]}
            ids["digest"] = re.search("[0-9a-f]{8,}", run["dots"]["sheet"])[0]
            ids["dataset_id"] = run["dataset"]["id"]
            for template in filter(re.compile("run_id|digest|dataset_id|/why").search, paths):
                path = template.format_map(defaultdict(int, ids))
                body = bodies.get(template.rpartition("/")[2], {"json": {"number": 0}})
                for method in paths[template].keys() - {"delete"}:
                    asked.add((method, template))
                    sent = {} if method == "get" else body
                    with phone.stream(method, path, **sent) as refusal:
                        assert refusal.status_code in (403, 404), (model, path)
                    with host.stream(method, path, **sent) as answer:
                        if answer.is_success:
                            answered.add((method, template))
            ok(host.put(f"{room}/shown", json={"run": run["id"]}))
            assert phone.get(run["dots"]["sheet"]).status_code == 200
            assert server.guest().get(run["dots"]["sheet"]).status_code == 404
            ok(classify(phone, room, "why"))
    assert asked - answered == {("post", "/api/runs/{run_id}/teaching/undo")}  # nothing was taught


def test_a_working_copy_is_private_even_of_what_was_shown(school):
    for dataset in ("drawn", "friends"):
        run, room = start_class(school, dataset=dataset, steps=2)
        ok(school.host.put(f"{room}/shown", json={"run": run["id"]}))
        taught = ok(teach(school.host, run, 1, held(school.host, 1)))["run"]
        ok(school.host.patch(room, json={"run": taught["id"]}))
        assert_private(phone := join(school, room), room)
        assert phone.get(taught["dots"]["sheet"]).status_code == 404
        assert phone.post("/api/runs", json={"dataset": f"{dataset} +"}).status_code == 404


def test_showing_is_for_one_dataset_and_one_class_and_can_be_undone(school):
    host, (run, room) = school.host, start_class(school, dataset="family")
    other_room = f"/api/rooms/{ok(host.post('/api/rooms', json={'run': run['id']}))['code']}"
    phone, question = join(school, room), {"kind": "picture"}
    assert host.put(f"{room}/question", json=question).status_code == 409
    assert_private(phone, room)

    ok(host.put(f"{room}/shown", json={"run": run["id"]}))
    branch = assert_open(phone, room)
    assert_private(phone, other_room)
    assert phone.post("/api/runs", json={"dataset": "family"}).status_code == 404

    ok(host.patch(room, json={"run": new_run(host, dataset="friends")["id"]}))
    assert host.put(f"{room}/shown", json={"run": run["id"]}).status_code == 409
    assert_private(phone, room)
    ok(host.patch(room, json={"run": new_run(host, dataset="family", batch=1)["id"]}))
    assert ok(host.put(f"{room}/question", json=question))["question"]["prompt"]["picture"]

    ok(host.delete(f"{room}/shown"))
    assert_private(phone, room)
    assert phone.get(f"/api/runs/{branch['id']}").status_code == 404


def test_a_loaded_model_is_private_even_on_built_in_pictures(school):
    host, trained = school.host, new_run(school.host)
    room, models = start_class(school)[1], []
    phone = join(school, room)
    for _ in range(2):
        control(host, trained, "step")
        models.append(host.get(f"/api/runs/{trained['id']}/model.npz").content)
    for model in models:  # showing the first does not show the second
        loaded = ok(host.post("/api/runs/from-model", files={"file": model}))
        assert ok(host.patch(room, json={"run": loaded["id"]}))["dataset"] == "drawn"
        assert_private(phone, room)
        ok(host.put(f"{room}/shown", json={"run": loaded["id"]}))
        assert_open(phone, room)


def test_the_wall_counts_as_shown_to_its_own_class_only(school):
    host, room = school.host, start_class(school)[1]
    for seed in range(6):
        ok(offer(join(school, room), room, seed % 2, seed))
    approve(host, room)
    ok(host.post(f"{room}/dataset", json={"name": "wall"}))
    run, next_class = start_class(school, dataset="wall")
    ok(host.patch(room, json={"run": run["id"]}))
    assert_open(join(school, room), room)
    assert_private(join(school, next_class), next_class)


@pytest.mark.parametrize("how", ["reset", "fork", "reset as it ends"])
def test_a_branch_and_its_offspring_end_with_the_class(school, how):
    room = start_class(school)[1]
    phone = join(school, room)
    path = f"/api/runs/{(branch := ok(branch_off(phone, room)))['id']}"
    wait_for(lambda: ok(phone.get(path))["step"])
    control(phone, branch, "seek", step=0)

    def make():
        if how == "fork":
            return phone.patch(path, json={"alpha": 0.5})
        return phone.post(f"{path}/control", json={"action": "reset"})

    if how == "reset as it ends":
        made, _ = at_once(make, lambda: school.host.delete(room))
    else:
        made = make()
        assert ok(made)["id"] != branch["id"]
        ok(school.host.delete(room))
    for run in (branch, made.json() if made.is_success else branch):
        assert phone.get(f"/api/runs/{run['id']}").status_code == 404


def test_showing_and_hiding_outlast_a_restart(tmp_path):
    with Server(tmp_path, "--share") as server:
        import_zip(server.host, pets_zip(), "family")
        (run, shown), (again, hidden) = (start_class(server, dataset="family") for _ in range(2))
        ok(server.host.put(f"{shown}/shown", json={"run": run["id"]}))
        ok(server.host.put(f"{hidden}/shown", json={"run": again["id"]}))
        ok(server.host.delete(f"{hidden}/shown"))
        server.restart(signal.SIGKILL)
        assert not state_of(server, shown)["private"]
        assert_open(join(server, shown), shown)
        assert_private(join(server, hidden), hidden)
