"""The 224×224 version of a picture, from its file to a kept dataset and back."""

import io
import shutil
from contextlib import closing

import numpy as np
import pytest
from PIL import Image, ImageOps

from catlab.core.examples import Examples
from catlab.data.dataset import Dataset
from catlab.data.importing.reading import Collection, read_collection
from catlab.data.pictures import reader
from catlab.data.pictures.reader import read_both, read_picture
from catlab.errors import CatlabError, InputError, StorageError
from catlab.live.imports import Imports
from catlab.live.large_photos import read_large_photo
from catlab.store import datasets
from catlab.store.home import Home
from tests.data.test_importing import as_folder, as_zip, quiet
from tests.support import catlab, wait_for


def photo(seed, size, kind="JPEG", orientation=1):
    grain = np.random.default_rng(seed).integers(0, 256, (30, 40, 3), np.uint8)
    stream, exif = io.BytesIO(), Image.Exif()
    exif[0x0112] = orientation
    Image.fromarray(grain).resize(size).save(stream, kind, exif=exif, quality=95)
    return stream.getvalue()


SIZES = [(64, 90), (160, 120), (500, 375), (40, 40), (300, 700), (65, 65)]
FILES = {
    f"{label}/{i}.jpg": photo(10 * k + i, size)
    for k, label in enumerate(("cat", "dog"))
    for i, size in enumerate(SIZES)
}


def as_bytes(picture):
    return picture.pixels.tobytes(), None if picture.large is None else picture.large.tobytes()


def pictures_of(dataset):
    sides = (dataset.train, dataset.test)
    return {as_bytes(side.picture(row)) for side in sides for row in range(len(side))}


def uploaded(files):
    return {as_bytes(read_both(data)) for data in files.values()}


@pytest.fixture
def store(tmp_path):
    with closing(Home(tmp_path / "home")) as home:
        yield home.datasets


@pytest.fixture
def kept(store, tmp_path):
    entry = store.add("pets", read_collection(as_folder(tmp_path, FILES), quiet).to_dataset())
    return entry, tmp_path / "home" / "datasets" / f"{entry.id}.large"


@pytest.mark.parametrize("kind", ["JPEG", "PNG"])
@pytest.mark.parametrize("size", [(161, 120), (501, 376), (700, 901), (1801, 1400), (3001, 2700)])
def test_the_large_square_follows_the_rule_and_leaves_the_small_one_alone(size, kind):
    if kind == "PNG":
        size = (size[0] // 2 | 1, size[1] // 2 + 6)
    data = photo(0, size, kind, orientation=6)
    upright = ImageOps.exif_transpose(Image.open(io.BytesIO(data)))
    side = min(size)
    x, y = ((length - side) // 2 for length in upright.size)
    method = Image.Resampling.BICUBIC if side < 224 else Image.Resampling.LANCZOS
    expected = upright.crop((x, y, x + side, y + side)).resize((224, 224), method)
    picture = read_both(data)
    assert np.abs(picture.large - np.asarray(expected, float)).mean() < (0.5 if side < 224 else 2)
    assert np.array_equal(picture.pixels, read_picture(data))


def test_ordinary_pictures_show_the_same_square_in_both_sizes(shared_data):
    for path in (shared_data / "pictures").iterdir():
        picture = read_both(path)
        assert np.array_equal(picture.pixels, read_picture(path)), path.name
        if picture.large is not None:
            shrunk = Image.fromarray(picture.large).resize((64, 64), Image.Resampling.LANCZOS)
            assert np.abs(picture.pixels - np.asarray(shrunk, float)).mean() < 3, path.name


@pytest.mark.parametrize("options", [{}, {"progressive": True}, {"subsampling": 0}])
@pytest.mark.parametrize("size", [(65, 66), (161, 120), (224, 224), (319, 500)])
def test_the_short_way_for_thumbnails_changes_no_result(monkeypatch, size, options):
    def outcome(data):
        try:
            return as_bytes(read_both(data))
        except CatlabError as error:
            return str(error)

    Image.open(io.BytesIO(photo(0, size))).save(stream := io.BytesIO(), "JPEG", **options)
    data, chance = stream.getvalue(), np.random.default_rng(0)
    assert reader._bare_thumbnail(data, reader.MAX_PIXELS)
    files = [data, data + b"\0" * 9, data[:-1], data[:-2], data[:-40], data[:300]]
    files += [data[:at] + b"\x07" + data[at + 1 :] for at in chance.integers(0, len(data), 6)]
    results = [outcome(file) for file in files]
    monkeypatch.setattr(reader, "_bare_thumbnail", lambda *_: None)
    assert results == [outcome(file) for file in files]


def test_only_a_square_over_64_pixels_has_a_large_version():
    assert [read_both(photo(0, size)).large is None for size in SIZES] == [1, 0, 0, 1, 0, 0]


@pytest.mark.parametrize("name", ["cat/0.jpg", "cat/2.jpg"])
def test_the_separate_process_reads_the_same(name):
    assert as_bytes(read_large_photo(io.BytesIO(FILES[name]))) == as_bytes(read_both(FILES[name]))


@pytest.mark.parametrize("pack", [as_folder, as_zip])
def test_a_kept_picture_equals_its_file_uploaded_again(store, tmp_path, pack):
    dataset = read_collection(pack(tmp_path, FILES | {"cat/1a.jpg": b"?"}), quiet).to_dataset()
    assert pictures_of(dataset) == uploaded(FILES)
    entry = store.add("pets", dataset)
    for mapped in (False, True):
        assert pictures_of(store.load(entry, mapped=mapped)) == uploaded(FILES)


def test_the_import_command_keeps_them(store, tmp_path):
    catlab(tmp_path / "home", "import", str(as_zip(tmp_path, FILES)))
    assert pictures_of(store.load(store.named("set"))) == uploaded(FILES)


def test_an_upload_keeps_them_through_the_disk_and_its_edits(store, tmp_path):
    draft = Imports(tmp_path).start()
    draft.add([(name, io.BytesIO(data)) for name, data in FILES.items()])
    draft.read()
    wait_for(lambda: draft.job.result)
    draft.move_to_disk()
    entry = store.add("pets", draft.collection.to_dataset(removed=[1], flipped=[2]))
    rest = {name: data for name, data in FILES.items() if name != "cat/1.jpg"}
    assert pictures_of(store.load(entry)) == uploaded(rest)
    assert not list((tmp_path / "incoming").iterdir())


def test_a_copy_outlives_its_original(store, kept):
    entry, path = kept
    copy = Collection.from_dataset(store.load(entry))
    store.delete(entry)
    assert not path.exists()
    assert pictures_of(store.load(store.add("copy", copy.to_dataset("dog")))) == uploaded(FILES)


def test_a_dataset_without_large_pictures_can_gain_some(store, tmp_path):
    small = {name: data for name, data in FILES.items() if name.endswith(("0.jpg", "3.jpg"))}
    old = store.load(store.add("old", read_collection(as_zip(tmp_path, small), quiet).to_dataset()))
    assert old.train.large is None
    assert not list(tmp_path.rglob("*.large"))
    more = {"large": photo(98, (300, 300)), "small": photo(99, (64, 64))}
    train = old.train.followed_by(Examples.of([read_both(data) for data in more.values()], [0, 1]))
    entry = store.add("more", Dataset(old.classes, train, old.test))
    assert pictures_of(store.load(entry)) == uploaded(small | more)


@pytest.mark.parametrize("damage", ["lost", "cut", "changed", "checksums"])
def test_damage_is_told_only_when_a_large_picture_is_needed(store, kept, damage):
    entry, path = kept
    if damage == "lost":
        path.unlink()
    elif damage == "changed":
        path.write_bytes(path.read_bytes()[::-1])
    else:
        path = path if damage == "cut" else path.with_suffix(".npy")
        path.write_bytes(path.read_bytes()[:-1])
    dataset = store.load(entry)
    assert len(dataset.train.pixels) + len(dataset.test.pixels) == len(FILES)
    with pytest.raises(StorageError, match="224×224 pictures of the dataset “pets”"):
        pictures_of(dataset)


def test_a_changed_or_lost_source_is_named_and_its_pixels_can_still_be_kept(store, tmp_path):
    folder = as_folder(tmp_path, FILES)
    dataset = read_collection(folder, quiet).to_dataset()
    (folder / "cat/2.jpg").write_bytes(FILES["dog/2.jpg"])
    with pytest.raises(InputError, match=r"cat/2\.jpg: The file has changed"):
        pictures_of(dataset)
    shutil.rmtree(folder)
    with pytest.warns(RuntimeWarning, match="64×64 only: 12"):
        entry = store.add("pets", dataset)
    assert pictures_of(store.load(entry)) == {(small, None) for small, _ in uploaded(FILES)}


def test_a_failed_write_leaves_no_file(store, tmp_path, monkeypatch):
    def full(path):
        assert path.with_suffix(".large").exists()
        raise OSError(28, "No space left on device")

    monkeypatch.setattr(datasets, "replacing", full)
    with pytest.raises(CatlabError, match="No space"):
        store.add("pets", read_collection(as_zip(tmp_path, FILES), quiet).to_dataset())
    assert not list((tmp_path / "home" / "datasets").iterdir())
