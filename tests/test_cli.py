import csv
import json
import os
import subprocess
import sys
import zipfile

import numpy as np
import pytest
from PIL import Image

from tests.support import CATLAB, catlab, pets_zip, picture_file, pixels_of


@pytest.fixture(scope="module")
def home(tmp_path_factory):
    folder = tmp_path_factory.mktemp("cli")
    (folder / "pets.zip").write_bytes(pets_zip())
    (folder / "photo.png").write_bytes(picture_file())
    assert (
        catlab(folder, "train", "drawn", "--steps", 50, "--out", folder / "m.npz").returncode == 0
    )
    return folder


def trained(home, *args):
    result = catlab(home, "train", *args, "--json")
    assert result.returncode == 0, result.stderr
    return json.loads(result.stdout)


def test_the_classic_photos_by_name_or_by_folder(tmp_path, shared_data):
    assert "catlab fetch" in catlab(tmp_path, "train", "classic").stderr
    assert catlab(tmp_path, "fetch", "--from", shared_data / "classic").returncode == 0
    for data in ("classic", shared_data / "classic"):
        found = trained(tmp_path, data, "--alpha", 0.005)
        assert (found["m_train"], found["m_test"], found["skipped"]) == (209, 50, [])
        assert (found["classes"], len(found["cost"])) == (["non-cat", "cat"], 2001)
        assert round(found["cost"][1900], 6) == 0.140872
        assert (found["train_accuracy"], found["test_accuracy"]) == (207 / 209, 0.7)
    lines = catlab(tmp_path, "train", "classic", "--alpha", 0.005).stdout
    assert '99.0% (207 of 209; always "non-cat": 65.6%)' in lines
    assert '70.0% (35 of 50; always "cat": 66.0%)' in lines


def test_an_imported_dataset_trains_like_its_zip_and_positive_swaps_it(home):
    assert "y = 1 is cat" in catlab(home, "import", home / "pets.zip").stdout
    kept, direct = (trained(home, data, "--steps", 9) for data in ("pets", home / "pets.zip"))
    assert kept["cost"] == direct["cost"]
    swapped = trained(home, "pets", "--steps", 9, "--positive", "dog")
    assert swapped["classes"] == ["cat", "dog"]
    assert swapped["b"] == pytest.approx(-kept["b"])


def test_classify_is_the_formula_and_numbers_a_taken_name(home, tmp_path):
    photo = home / "photo.png"
    result = catlab(
        home, "classify", home / "m.npz", photo, photo, "--json", "--save-input", tmp_path
    )
    first, second = map(json.loads, result.stdout.splitlines())
    with np.load(home / "m.npz") as model:
        z = (pixels_of(photo.read_bytes()).ravel() / 255 @ model["w"] + model["b"]).item()
    assert first == second
    assert (first["z"], first["p"]) == pytest.approx((z, 1 / (1 + np.exp(-z))))
    assert sorted(path.name for path in tmp_path.iterdir()) == ["photo.png-2.png", "photo.png.png"]
    assert (
        pixels_of((tmp_path / "photo.png.png").read_bytes()) == pixels_of(photo.read_bytes())
    ).all()


def test_a_bad_picture_does_not_stop_the_rest(home):
    result = catlab(home, "classify", home / "m.npz", home / "pets.zip", home / "photo.png")
    assert result.returncode == 1
    assert "pets.zip: This is not a picture" in result.stderr
    assert "photo.png: " in result.stdout


@pytest.mark.parametrize(
    ("args", "cause"),
    [
        (["train", "nothing"], "no dataset, folder or file"),
        (["train", "drawn", "--alpha", "nan"], "above 0"),
        (["train", "drawn", "--alpha", "x"], "--alpha"),
        (["train", "drawn", "--steps", "100001"], "100000"),
        (["train", "drawn", "--alpha", "1", "--l2", "10"], "overflowed"),
        (["train", "drawn", "--positive", "yak"], "no class"),
        (["train", "drawn", "--out", "no/such/m.npz"], "Cannot write"),
        (["classify", "none.npz", "a.jpg"], "none.npz"),
        (["fetch", "--from", "nowhere"], "not a folder"),
        (["--public-url", "https://example.org"], "needs --share"),
        (["--share", "--public-url", "http://[x"], "--public-url"),
        (["trian"], "trian"),
    ],
)
def test_an_error_is_one_line_that_names_the_cause(home, args, cause):
    result = catlab(home, *args)
    assert result.returncode != 0
    assert (result.stdout, result.stderr.count("\n")) == ("", 1)
    assert cause in result.stderr


@pytest.mark.parametrize(
    "options",
    [
        "",
        "--l2 0.5 --center --start random --batch 7 --loss squared --pictures 50 --seed 3",
        "--shuffle-labels",
    ],
)
def test_the_exports_and_the_script_repeat_the_run(home, tmp_path, options):
    files = {"--history": "h.csv", "--weights": "w.png", "--script": "s.zip"}
    flags = [part for flag, name in files.items() for part in (flag, tmp_path / name)]
    found = trained(home, "drawn", "--steps", 40, *options.split(), *flags)
    rows = list(csv.DictReader((tmp_path / "h.csv").read_text().splitlines()))
    assert [float(row["train_cost"]) for row in rows] == pytest.approx(found["cost"], rel=1e-12)
    assert float(rows[-1]["test_cost"]) > 0
    with Image.open(tmp_path / "w.png") as picture:
        assert picture.size == (512, 512)
    with zipfile.ZipFile(tmp_path / "s.zip") as archive:
        archive.extractall(tmp_path)
    report = subprocess.check_output([sys.executable, tmp_path / "retrain.py"], text=True)
    assert report.startswith(f"b = {found['b']:.6f}")
    assert float(report.split()[-1]) < 1e-12


def test_damaged_built_in_datasets_are_repaired(tmp_path, shared_data):
    fetch = ("fetch", "--from", shared_data / "classic")
    catlab(tmp_path, *fetch)
    before = [trained(tmp_path, name, "--steps", 3)["cost"] for name in ("drawn", "classic")]
    for file in (tmp_path / "datasets").iterdir():
        file.write_bytes(file.read_bytes()[:5000])
    assert "catlab fetch" in catlab(tmp_path, "train", "classic").stderr
    catlab(tmp_path, *fetch)
    assert [
        trained(tmp_path, name, "--steps", 3)["cost"] for name in ("drawn", "classic")
    ] == before


def test_a_name_is_found_however_it_is_spelt_and_a_link_is_written_through(home, tmp_path):
    name = "мои\u0306  набор"
    assert "Kept as: мой набор" in catlab(home, "import", home / "pets.zip", "--name", name).stdout
    (tmp_path / "link.npz").symlink_to(tmp_path / "real.npz")
    trained(home, name, "--steps", 1, "--out", tmp_path / "link.npz")
    assert (tmp_path / "real.npz").stat().st_size > 98_000


def test_redirected_output_is_utf8_whatever_the_code_page(home, tmp_path):
    (photo := tmp_path / "кот α.png").write_bytes(picture_file())
    done = subprocess.run(
        [*CATLAB, "classify", home / "m.npz", photo, tmp_path / "ёж α.png"],
        env=os.environ | {"CATLAB_HOME": str(home), "PYTHONIOENCODING": "cp1252"},  # as on Windows
        capture_output=True,
        encoding="utf-8",
    )
    assert done.stdout.startswith(f"{photo}: ")
    assert "ёж α.png" in done.stderr
