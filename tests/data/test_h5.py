import contextlib
import shutil
import tempfile
import zlib
from pathlib import Path

import h5py
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from PIL import Image

from catlab.data.builtin.classic import copy_classic
from catlab.data.importing import h5_strings
from catlab.data.importing.reading import read_collection, read_files
from catlab.errors import CatlabError, InputError, TooLargeError

TRAIN, TEST = "train_catvnoncat.h5", "test_catvnoncat.h5"


def quiet(done, total):
    pass


def pictures(*numbers):
    return np.array([np.full((64, 64, 3), number, np.uint8) for number in numbers])


def write_pair(folder, **options):
    folder.mkdir(parents=True, exist_ok=True)
    for name, side, numbers in ((TRAIN, "train", (5, 2, 8, 1)), (TEST, "test", (7, 4))):
        with h5py.File(folder / name, "w", **options) as file:
            file.create_dataset(f"{side}_set_x", data=pictures(*numbers), compression="gzip")
            file[f"{side}_set_y"] = np.array([numbers]) % 2
            file["list_classes"] = np.array([b"non-cat", b"cat"])
    return folder


@pytest.fixture
def pair(tmp_path):
    return write_pair(tmp_path / "week2" / "datasets")


@contextlib.contextmanager
def without(pair, key):
    with h5py.File(pair / TRAIN, "a") as file:
        del file[key]
        yield file


def zipped(folder):
    return Path(shutil.make_archive(str(folder.parent / "packed"), "zip", folder))


@pytest.mark.parametrize(
    "read",
    [
        lambda pair: read_collection(pair, quiet),
        lambda pair: read_collection(pair / TEST, quiet),
        lambda pair: read_collection(zipped(pair.parent), quiet),
        lambda pair: read_files([("b", pair / TEST), ("a.h5", pair / TRAIN)], quiet),
    ],
    ids=["folder", "one file", "zip", "upload"],
)
def test_order_and_split_are_kept(pair, read):
    h5py.File(pair / "model.h5", "w").close()
    dataset = read(pair).to_dataset()
    assert dataset.classes == ("non-cat", "cat")
    assert dataset.train.pixels[:, 0].tolist() == [5, 2, 8, 1]
    assert dataset.train.labels.tolist() == [1, 0, 0, 1]
    assert dataset.test.pixels[:, 0].tolist() == [7, 4]


def test_the_real_pair(shared_data):
    ours = read_collection(shared_data / "classic", quiet).to_dataset()
    classic = copy_classic(shared_data / "classic")
    assert ours.classes == classic.classes
    for a, b in ((ours.train, classic.train), (ours.test, classic.test)):
        assert np.array_equal(a.pixels, b.pixels)
        assert np.array_equal(a.labels, b.labels)


def test_illustrations_beside_the_pair_are_listed(pair):
    Image.new("RGB", (8, 8)).save(pair.parent / "figure.png")
    collection = read_collection(pair.parent, quiet)
    assert (len(collection), [skipped.file for skipped in collection.skipped]) == (
        6,
        ["figure.png"],
    )


def test_the_files_own_labels_decide_y(pair):
    for name in (TRAIN, TEST):
        with h5py.File(pair / name, "a") as file:
            file["list_classes"][:] = [b"cat", b"dog"]
    dataset = read_collection(pair, quiet).to_dataset()
    assert (dataset.classes, dataset.train.labels.tolist()) == (("cat", "dog"), [1, 0, 0, 1])


def test_a_user_block_is_passed_over(tmp_path):
    pair = write_pair(tmp_path / "pair", userblock_size=1024)
    with (pair / TRAIN).open("r+b") as file:
        file.write(b"<about>Our photos</about>")
    for path in (pair, pair / TRAIN, zipped(pair)):
        assert read_collection(path, quiet).pixels[:, 0].tolist() == [5, 2, 8, 1, 7, 4]


@pytest.mark.parametrize(
    "names", [["trained_model_latest.h5"], ["model_train.h5", "model_test.h5"]]
)
def test_saved_models_beside_class_folders_are_ignored(tmp_path, names):
    for label in ("cat", "dog"):
        (tmp_path / label).mkdir()
        Image.new("RGB", (8, 8)).save(tmp_path / label / "1.png")
    for name in names:
        h5py.File(tmp_path / name, "w").close()
    collection = read_collection(tmp_path, quiet)
    assert (collection.classes, collection.skipped) == (("cat", "dog"), ())


@pytest.mark.parametrize("error", [MemoryError(), OSError("memory allocation failed for chunk")])
def test_running_out_of_memory_is_not_damage(pair, monkeypatch, error):
    def fail(*_):
        raise error

    monkeypatch.setattr(h5py.Dataset, "__getitem__", fail)
    with pytest.raises(TooLargeError, match="memory"):
        read_collection(pair, quiet)


def test_unnamed_classes_keep_their_y(pair):
    for name in (TRAIN, TEST):
        with h5py.File(pair / name, "a") as file:
            del file["list_classes"]
    assert read_collection(pair, quiet).to_dataset().classes == ("0", "1")


@pytest.mark.parametrize(
    ("spoil", "cause"),
    [
        (lambda path: path.write_bytes(b"\n\n<!DOCTYPE html>"), "saved web page"),
        (lambda path: path.write_bytes(b"version https://git-lfs.github.com/spec/v1"), "Git LFS"),
        (lambda path: path.write_bytes(b""), "is empty"),
        (lambda path: path.write_bytes(b"404: Not Found"), "not an HDF5"),
        (lambda path: path.write_bytes(path.read_bytes()[:3000]), "cut short"),
        (lambda path: path.unlink(), "half of a pair"),
        (lambda path: shutil.copy(path, path.with_stem("copy")), "several"),
    ],
)
def test_bad_files_are_named_and_leave_nothing(pair, spoil, cause, tmp_path_factory, monkeypatch):
    scratch = tmp_path_factory.mktemp("scratch")
    monkeypatch.setattr(tempfile, "tempdir", str(scratch))
    spoil(pair / TRAIN)
    for path in (pair, zipped(pair)):
        with pytest.raises(InputError, match=cause) as caught:
            read_collection(path, quiet)
        assert TRAIN in str(caught.value)
    assert not list(scratch.iterdir())


@pytest.mark.parametrize(
    ("key", "value", "cause"),
    [
        ("train_set_x", np.zeros((4, 32, 32, 3), np.uint8), r"\(4, 32, 32, 3\)"),
        ("train_set_x", np.zeros((4, 64, 64, 3)), "float64"),
        ("train_set_y", [0, 1, 0], "one class number"),
        ("train_set_y", [0, 1, 2, 1], "one class number"),
        ("train_set_y", [0, 1, 0.5, np.nan], "one class number"),
        ("list_classes", ["cat", "Cat"], "different names"),
        ("list_classes", ["cat", "non-cat"], "not a pair"),
        ("train_set_x", h5py.ExternalLink(TEST, "test_set_x"), "link"),
        ("train_set_y", h5py.SoftLink("/elsewhere"), "link"),
    ],
)
def test_bad_arrays(pair, key, value, cause):
    with without(pair, key) as file:
        file[key] = value
    with pytest.raises(InputError, match=cause):
        read_collection(pair, quiet)


def test_other_keys_are_listed(pair):
    with without(pair, "train_set_x") as file:
        file["images"] = pictures(1)
    with pytest.raises(InputError, match="other keys: images, list_classes"):
        read_collection(pair / TRAIN, quiet)


def test_data_kept_in_other_files_is_not_read(pair, tmp_path):
    shape = (4, 64, 64, 3)
    (tmp_path / "raw").write_bytes(bytes(4 * 12288))
    with without(pair, "train_set_x") as file:
        file.create_dataset("train_set_x", shape, "u1", external=tmp_path / "raw")
    with pytest.raises(InputError, match="link"):
        read_collection(pair, quiet)
    layout = h5py.VirtualLayout(shape, "u1")
    layout[:2] = h5py.VirtualSource(pair / TEST, "test_set_x", (2, 64, 64, 3))
    with without(pair, "train_set_x") as file:
        file.create_virtual_dataset("train_set_x", layout)
    with pytest.raises(InputError, match="link"):
        read_collection(pair, quiet)


@pytest.mark.parametrize(
    ("count", "chunk", "error", "cause"),
    [
        (10**9, 1, TooLargeError, "30000"),
        (4, 100_000, TooLargeError, "chunks"),
        (4, 1, InputError, "damaged"),
    ],
)
def test_claims_without_data(pair, count, chunk, error, cause):
    with without(pair, "train_set_x") as file:
        shape, chunks, most = ((n, 64, 64, 3) for n in (count, chunk, None))
        file.create_dataset("train_set_x", shape, "u1", chunks=chunks, maxshape=most)
    with pytest.raises(error, match=cause):
        read_collection(pair, quiet)


def test_a_heap_that_hangs_hdf5_is_refused(pair, monkeypatch):
    with without(pair, "list_classes") as file:
        file["list_classes"] = ["non-cat", "cat"]
    assert read_collection(pair, quiet).classes == ("non-cat", "cat")
    data = bytearray((pair / TRAIN).read_bytes())
    at = data.index(b"GCOL") + 16
    data[at : at + 16] = bytes(16)  # an object of no size, which HDF5 never gets past
    (pair / TRAIN).write_bytes(data)
    monkeypatch.setattr(h5_strings, "TIMEOUT", 1)
    with pytest.raises(InputError, match="damaged"):
        read_collection(pair, quiet)


@settings(max_examples=80)
@given(st.lists(st.tuples(st.integers(0, 2000), st.integers(0, 255)), min_size=1, max_size=8))
def test_damage_gives_pictures_or_a_refusal(tmp_path_factory, changes):
    path = write_pair(tmp_path_factory.getbasetemp() / "damaged") / TRAIN
    data = bytearray(path.read_bytes())
    for at, value in changes:
        data[at] = value
    path.write_bytes(data)
    try:
        dataset = read_collection(path, quiet).to_dataset()
    except CatlabError:
        return
    assert dataset.train.pixels.shape == (4, 12288)


def test_a_chunk_that_inflates_past_its_declared_size_is_refused(pair):
    with without(pair, "train_set_x") as file:
        x = file.create_dataset(
            "train_set_x", data=pictures(5, 2, 8, 1), chunks=(1, 64, 64, 3), compression="gzip"
        )
        x.id.write_direct_chunk((2, 0, 0, 0), zlib.compress(bytes(10_000_000)))
    with pytest.raises(InputError, match="damaged"):
        read_collection(pair, quiet)


@pytest.mark.parametrize("packing", ["gzip", "lzf"])
def test_ordinary_packing_of_incompressible_pictures_is_read(pair, packing):
    noise = np.random.default_rng(0).integers(0, 256, (4, 64, 64, 3), np.uint8)
    with without(pair, "train_set_x") as file:
        options = {"compression": packing, "shuffle": True, "fletcher32": True}
        file.create_dataset("train_set_x", data=noise, **options)
    assert (read_collection(pair, quiet).pixels[:4] == noise.reshape(4, -1)).all()
