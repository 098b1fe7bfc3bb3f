"""A network from the command line, Python and HTTP, and in its files."""

import io
import json
import re
import subprocess
import sys
import zipfile

import numpy as np
import pytest
from PIL import Image
from scipy.special import expit

import catlab
from catlab.data.builtin.classic import copy_classic
from catlab.data.builtin.negatives import with_negatives
from tests import support
from tests.support import App, drawn, ok

PICTURE = drawn().test.pixels[0]


@pytest.fixture
def picture(tmp_path):
    Image.fromarray(PICTURE.reshape(64, 64, 3)).save(tmp_path / "picture.png")
    return tmp_path / "picture.png"


@pytest.mark.parametrize(
    "options", ["", "--l2 0.1 --center --batch 7 --loss squared --pictures 50 --seed 3"]
)
def test_the_file_the_script_and_classify_agree_with_plain_numpy(tmp_path, picture, options):
    saving = ["--out", tmp_path / "m.npz", "--weights", tmp_path / "w.png"]
    command = f"train drawn --steps 20 --hidden 5,3 --activation tanh --json {options}".split()
    done = support.catlab(tmp_path / "home", *command, *saving, "--script", tmp_path / "s.zip")
    found, file = json.loads(done.stdout), dict(np.load(tmp_path / "m.npz"))
    assert (found["hidden"], found["activation"], found["dead"]) == ([5, 3], "tanh", [0, 0])
    assert [file[key] for key in ("format", "activation", "features")] == [2, "tanh", "pixels"]
    assert found["b"] == file["b3"].item()
    a = np.tanh(file["W2"] @ np.tanh(file["W1"] @ PICTURE[:, None] / 255 + file["b1"]) + file["b2"])
    p = expit(file["W3"] @ a + file["b3"]).item()
    said = support.catlab(tmp_path / "home", "classify", tmp_path / "m.npz", picture, "--json")
    assert json.loads(said.stdout)["p"] == pytest.approx(p, abs=1e-12)

    sheet = np.asarray(Image.open(tmp_path / "w.png"))[::2, ::2]
    assert sheet.shape == (2 * 66 - 2, 3 * 66 - 2, 3)
    assert np.corrcoef(sheet[66:, 66:130].ravel(), file["W1"][4])[0, 1] > 0.999

    with zipfile.ZipFile(tmp_path / "s.zip") as archive:
        archive.extractall(tmp_path)
    script = [sys.executable, tmp_path / "retrain.py"]
    assert float(subprocess.check_output(script).split()[-1]) < 1e-12
    assert float(subprocess.check_output([*script, picture]).split()[-1]) == pytest.approx(p)


def test_a_loaded_network_keeps_its_shape_and_verdicts_in_a_class_and_after_a_restart(
    tmp_path, picture
):
    model = catlab.train(drawn(), steps=9, hidden=[3, 2], activation="sigmoid").model
    catlab.Model(model.predictor.turned()).save(tmp_path / "m.npz")
    with App(tmp_path / "home", share=True) as server:
        upload = {"file": (tmp_path / "m.npz").read_bytes()}
        run = ok(server.host.post("/api/runs/from-model", files=upload))
        assert (run["recipe"]["hidden"], run["recipe"]["activation"]) == ([3, 2], "sigmoid")
        code = ok(server.host.post("/api/rooms", json={"run": run["id"]}))["code"]
        server.restart()
        path = f"/api/runs/{run['id']}"
        said = ok(server.host.post(f"{path}/classify", files={"file": picture.read_bytes()}))
        assert said["z"] == pytest.approx(model.classify(picture).z)
        assert [room["code"] for room in ok(server.host.get("/api/rooms"))] == [code]
        ok(server.host.post(f"{path}/control", json={"action": "step"}))
        stepped = np.load(io.BytesIO(server.host.get(f"{path}/model.npz").content))
    longer = catlab.train(drawn(), steps=10, hidden=[3, 2], activation="sigmoid").model
    np.testing.assert_allclose(stepped["W1"], longer.W1, atol=1e-12)


@pytest.mark.parametrize(
    ("name", "value", "cause"),
    [
        *[("hidden", [8, size], "whole number from 1 to 64") for size in (0, 65, 2.5, True, "a")],
        ("hidden", [2] * 5, "at most 4 hidden layers"),
        ("activation", "gelu", "relu.*tanh.*sigmoid"),
    ],
)
def test_a_bad_shape_names_its_cause_everywhere(tmp_path, server, name, value, cause):
    with pytest.raises(catlab.CatlabError, match=cause):
        catlab.train(drawn(), **{name: value})
    typed = value if name == "activation" else ",".join(map(str, value))
    done = support.catlab(tmp_path, "train", "drawn", f"--{name}", typed)
    assert (bool(done.returncode), done.stderr.count("\n")) == (True, 1)
    assert re.search(cause, done.stderr)
    answer = server.host.post("/api/runs", json={name: value})
    assert answer.is_client_error
    assert re.search(cause, answer.json()["detail"])


def test_an_overflow_claims_no_safe_alpha():
    with pytest.raises(catlab.CatlabError, match=r"overflowed after step \d+\. Try a smaller α\.$"):
        catlab.train(drawn(), 1, 200, hidden=[3], l2=10)


def test_a_dead_layer_and_a_stuck_neuron_say_so(tmp_path):
    with pytest.warns(RuntimeWarning, match="layer 1 is dead.*smaller α"):
        assert catlab.train(drawn(), 5, 30, hidden=[4]).dead == [4]
    done = support.catlab(tmp_path, "train", "drawn", "--hidden", 4, "--start", "zeros", "--json")
    assert json.loads(done.stdout)["dead"] == [4]
    assert re.fullmatch("Every unit .* other than zeros.\n", done.stderr)
    assert "--hidden 8" in support.catlab(tmp_path, "train", "negatives", "--steps", 1).stderr


@pytest.mark.parametrize("activation", ["relu", "tanh", "sigmoid"])
@pytest.mark.parametrize("name", ["drawn", "classic", "negatives"])
def test_the_default_alpha_trains_well(request, name, activation):
    if name == "classic":
        data = copy_classic(request.getfixturevalue("shared_data") / "classic")
    else:
        data = drawn() if name == "drawn" else with_negatives(drawn())
    for hidden in ([8], [20, 7, 5]):
        run = catlab.train(data, hidden=hidden, activation=activation)
        assert run.train.accuracy > 0.85, hidden
        assert run.cost[-1] < 0.6 * run.cost[0], hidden
