"""The wheel in a Windows Python under Wine. `make windows` runs this, and `make test` does not."""

import json
import os
import signal
import subprocess
from pathlib import Path

import pytest

import catlab
from tests.support import (
    Server,
    control,
    drawn,
    import_zip,
    new_run,
    ok,
    pets_zip,
    picture_file,
    play_through,
    wait_for,
)

WINE = ["wine", str(Path(__file__).parents[2] / "build/windows/python/python.exe"), "-m", "catlab"]
# Wine's Python cannot start with its stderr in a nameless file, so a pipe goes between them.
SERVE = ["bash", "-c", 'exec "$@" 2> >(cat >&2)', "bash", *WINE]


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    (folder := tmp_path / "Мария Ивановна").mkdir()
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("CATLAB_HOME", str(folder))
    monkeypatch.setenv("LC_ALL", "C.UTF-8")  # by which Wine reads names; its code page is then 1252
    for name in ("PYTHONUTF8", "PYTHONIOENCODING"):
        monkeypatch.delenv(name, raising=False)
    return folder


@pytest.fixture
def photos(tmp_path):
    """Big enough to be kept at 224×224 too."""
    for name, colour in [("кот", (200, 90, 40)), ("пёс α", (40, 90, 200))]:
        (folder := tmp_path / "Мои фото" / name).mkdir(parents=True)
        for i in range(5):
            photo = picture_file(colour, (300, 260), seed=i, format="JPEG", noise=90)
            (folder / f"снимок {i}.jpg").write_bytes(photo)
    return tmp_path / "Мои фото"


def run(*args, status=0):
    done = subprocess.run([*WINE, *args], capture_output=True, encoding="utf-8", timeout=300)
    assert done.returncode == status, done.stderr
    return done.stderr if status else done.stdout


def test_it_trains_to_the_same_numbers_as_here():
    found = json.loads(run("train", "drawn", "--steps", "100", "--json"))
    assert found["cost"] == pytest.approx(list(catlab.train(drawn(), steps=100).cost), rel=1e-6)


def test_russian_names_come_back_through_a_pipe(photos):
    assert "y = 1 is кот, y = 0 is пёс α" in run("import", photos.name, "--positive", "кот")
    run("train", "Мои фото", "--steps", "50", "--out", "модель.npz")
    photo = r"Мои фото\пёс α\снимок 0.jpg"
    assert run("classify", "модель.npz", photo).startswith(f"{photo}: пёс α, P(кот)")
    assert "“ёж α”" in run("train", "Мои фото", "--positive", "ёж α", status=1)


def test_it_serves_restarts_and_deletes_a_dataset_in_use(home, photos):
    run("import", photos.name)
    recipe = {"dataset": "Мои фото", "steps": 50}
    if encoder := os.environ.get("CATLAB_TEST_ENCODER"):
        run("fetch", "--encoder", "--from", encoder)
        run("train", "Мои фото", "--features", "pretrained", "--steps", "1")
        recipe["features"] = "pretrained"

    with Server(home, "--share", command=SERVE, fresh=True) as server:
        for page in ("/", "/datasets", "/camera", "/lesson/5", "/homework/sheets.html"):
            answer = server.host.get(page, params={"lang": "ru", "seed": 0, "variants": 1})
            assert (answer.status_code, 'lang="ru"' in answer.text) == (200, True), page
        trained = play_through(server.host, new_run(server.host, **recipe))
        path = f"/api/runs/{trained['id']}"
        cost = ok(server.host.get(f"{path}/frame"))["J"]
        control(server.host, trained, "back")
        zipped = import_zip(server.host, pets_zip(names=("кот", "пёс")), "Из архива")

        for how in (signal.SIGINT, signal.SIGKILL):
            server.restart(how)
            assert ok(server.host.get(f"{path}/frame"))["step"] == 49
        control(server.host, trained, "step")
        assert ok(server.host.get(f"{path}/frame"))["J"] == pytest.approx(cost)

        own = next(one for one in ok(server.host.get("/api/datasets")) if one["name"] == "Мои фото")
        kinds = {file.suffix for file in home.glob(f"datasets/{own['id']}.*")}
        assert kinds == {".npy", ".large", *([".features"] if encoder else [])}
        for dataset in (own["id"], zipped["id"]):
            assert server.host.get(f"/api/datasets/{dataset}/cover.png").is_success
            ok(server.host.delete(f"/api/datasets/{dataset}?with_runs=true"))
            wait_for(lambda: not list(home.glob(f"datasets/{dataset}.*")), 5)  # noqa: B023
        assert server.host.get(path).status_code == 404
