import pytest

from tests.data.copied import copies_zip
from tests.support import (
    App,
    catlab,
    control,
    import_zip,
    new_run,
    ok,
    pets_zip,
    picture_file,
    play_through,
    read_upload,
    wait_for,
)


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    with App(tmp_path_factory.mktemp("home")) as running:
        yield running


def leftovers(server):
    return list((server.home / "incoming").glob("*"))


def test_files_come_in_batches_and_the_preview_can_be_edited(server):
    host = server.host
    path = f"/api/imports/{ok(host.post('/api/imports', json={}))['id']}"
    for name in ("ёж", "уж", "чиж"):
        files = [("file", picture_file(seed=ord(name[0]) + i)) for i in range(5)] + [
            ("file", b"no")
        ]
        paths = [f"pets/{name}/{i}.jpg" for i in range(6)]
        ok(host.post(f"{path}/files", files=files, data={"path": paths}))
    assert read_upload(host, path)["state"] == "done"
    preview = ok(host.get(f"{path}/preview"))
    assert sorted(preview["classes"]) == ["уж", "чиж", "ёж"]
    assert [entry["file"][-5:] for entry in preview["skipped"]] == ["5.jpg"] * 3
    assert "more than two" in host.post(f"{path}/save", json={"name": "x"}).json()["detail"]
    assert host.post(f"{path}/save", json={"name": "drawn", "positive": "уж"}).status_code == 409

    choices = {"name": "a/b", "positive": "уж", "classes": ["rest", "snake"], "removed": [0, 1]}
    saved = ok(host.post(f"{path}/save", json=choices))
    assert (saved["classes"], saved["m_train"] + saved["m_test"]) == (["rest", "snake"], 13)
    assert new_run(host, dataset="a/b")["classes"] == ["rest", "snake"]
    assert leftovers(server) == []


def test_a_failed_or_cancelled_import_leaves_nothing(server):
    host, before = server.host, ok(server.host.get("/api/datasets"))
    cut, whole = (f"/api/imports/{ok(host.post('/api/imports', json={}))['id']}" for _ in range(2))
    ok(host.post(f"{cut}/files", files={"file": ("pets.zip", pets_zip()[:-500])}))
    assert "pets.zip" in read_upload(host, cut)["error"]
    ok(host.post(f"{whole}/files", files={"file": ("pets.zip", pets_zip())}))
    ok(host.delete(whole))
    assert (leftovers(server), ok(host.get("/api/datasets"))) == ([], before)


def test_editing_makes_a_new_dataset_and_deleting_asks_about_runs(server):
    host = server.host
    dataset = import_zip(host, pets_zip(), "pets")
    run = play_through(host, new_run(host, dataset="pets", steps=5))
    frame = ok(host.get(f"/api/runs/{run['id']}/frame"))
    path = f"/api/imports/{ok(host.post('/api/imports', json={'dataset': dataset['id']}))['id']}"
    assert read_upload(host, path, start=False)["state"] == "done"
    assert host.post(f"{path}/save", json={"name": "pets", "removed": [0]}).status_code == 409
    assert (
        ok(host.post(f"{path}/save", json={"name": "less", "removed": [0]}))["id"] != dataset["id"]
    )

    path = f"/api/datasets/{dataset['id']}"
    assert host.patch(path, json={"name": "less"}).status_code == 409
    ok(host.patch(path, json={"name": "animals"}))
    assert ok(host.get(f"/api/runs/{run['id']}"))["dataset"]["name"] == "animals"
    assert "Runs that use this dataset: 1" in host.delete(path).json()["detail"]
    assert ok(host.get(f"/api/runs/{run['id']}/frame")) == frame
    ok(host.delete(path, params={"with_runs": True}))
    assert host.get(f"/api/runs/{run['id']}").status_code == 404
    assert not (server.home / "datasets" / f"{dataset['id']}.npy").exists()


def test_a_dataset_without_test_pictures_still_runs(server):
    import_zip(server.host, pets_zip(each=1), "two")
    run = new_run(server.host, dataset="two")
    for _ in range(2):
        control(server.host, run, "step")
    frame = ok(server.host.get(f"/api/runs/{run['id']}/frame"))
    assert (frame["test_J"], frame["curves"]["test"], frame["train"]["total"]) == (None, None, 2)
    for tool in ("bowl", "gallery", "card", "means"):
        ok(server.host.get(f"/api/runs/{run['id']}/{tool}"))


def test_a_built_in_dataset_stays(server):
    path = f"/api/datasets/{ok(server.host.get('/api/datasets'))[0]['id']}"
    assert server.host.delete(path).status_code == 409
    assert server.host.patch(path, json={"name": "mine"}).status_code == 409


def test_a_run_and_its_phone_charts_count_the_copies_that_it_uses(server):
    import_zip(server.host, copies_zip(), "copies")
    run = new_run(server.host, dataset="copies")
    assert run["copies"] == {"seen": 3, "disputed": 2}
    path = f"/api/runs/{run['id']}/snapshot"
    assert wait_for(lambda: ok(server.host.get(path)).get("charts"))["copies"] == run["copies"]
    assert new_run(server.host, dataset="copies", pictures=2)["copies"]["seen"] < 3


def test_the_lesson_never_passes_the_repeated_classic_photo_off_as_new(tmp_path, shared_data):
    assert catlab(tmp_path, "fetch", "--from", shared_data / "classic").returncode == 0
    with App(tmp_path) as server:

        def figure(name, **given):
            return ok(server.host.post(f"/api/lesson/figures/{name}", json=given))

        hands = [figure("sorting", deal=deal)["data"]["pictures"] for deal in range(60)]
        dealt = {picture["number"] - 209 for hand in hands for picture in hand}
        assert set(range(50)) - dealt == {17}
        assert "also training pictures: 1 of 50" in figure("report")["working"]
