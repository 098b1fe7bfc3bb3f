import io
import os
import stat
import struct
import threading
import unicodedata
import zipfile

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from PIL import Image

from catlab.data.importing import limits
from catlab.data.importing.reading import read_collection, read_files
from catlab.data.pictures import decoding
from catlab.errors import CatlabError, InputError, TooLargeError


def quiet(done, total):
    pass


def picture(number):
    """A PNG whose every byte is `number`."""
    stream = io.BytesIO()
    Image.new("RGB", (8, 8), (number,) * 3).save(stream, "PNG")
    return stream.getvalue()


def pets(form="{label}/{i}.png", labels=("cat", "dog")):
    return {
        form.format(label=label, i=i, back=99 - i): picture(100 * k + i)
        for k, label in enumerate(labels)
        for i in range(10)
    }


def as_folder(root, files):
    for name, data in files.items():
        (root / "set" / name).parent.mkdir(parents=True, exist_ok=True)
        (root / "set" / name).write_bytes(data)
    return root / "set"


def as_zip(root, files, method=zipfile.ZIP_DEFLATED):
    with zipfile.ZipFile(root / "set.zip", "w", method) as archive:
        for name, data in files.items():
            archive.writestr(name, data)
    return root / "set.zip"


def as_upload(root, files):
    for i, data in enumerate(files.values()):
        (root / f"upload{i}").write_bytes(data)
    return [(name, root / f"upload{i}") for i, name in enumerate(files)]


def patch_index(path, offset, value):
    data = bytearray(path.read_bytes())
    at = data.index(b"PK\x01\x02") + offset
    data[at : at + len(value)] = value
    path.write_bytes(data)


READERS = {
    "folder": lambda root, files: read_collection(as_folder(root, files), quiet),
    "zip": lambda root, files: read_collection(as_zip(root, files).rename(root / "x.h5"), quiet),
    "upload": lambda root, files: read_files(as_upload(root, files), quiet),
    "uploaded zip": lambda root, files: read_files(
        [("a.zip", as_zip(root, files)), *as_upload(root, {"README.md": b"Hello"})], quiet
    ),
}


@pytest.fixture(params=READERS)
def read(request, tmp_path):
    return lambda files: READERS[request.param](tmp_path, files)


def summary(collection):
    dataset = collection.to_dataset()
    sides = [(s.pixels[:, 0].tolist(), s.labels.tolist()) for s in (dataset.train, dataset.test)]
    return dataset.classes, sides, dataset.skipped


LITTER = dict.fromkeys(
    [
        "__MACOSX/w/cat/._1.png",
        "w/.DS_Store",
        "w/cat/._1.png",
        "w/dog/Thumbs.db",
        "w/dog/.ipynb_checkpoints/1.png",
    ],
    picture(255),
) | dict.fromkeys(["README", "w/labels.txt", "w/notes/1.xml", "w/cat/about.TXT"], b"some text")


@pytest.mark.parametrize(
    "form",
    ["w/{label}/{back}.JPG", "w/{label}/{i}/x", "w/{label}/{i}.txt", "w/{label}.{back}.jpg"],
)
def test_a_messy_set_gives_the_same_as_a_clean_one(read, form, tmp_path_factory):
    clean = read_collection(as_folder(tmp_path_factory.mktemp("clean"), pets()), quiet)
    assert summary(read(dict(reversed((pets(form) | LITTER).items())))) == summary(clean)
    classes, (train, test), _ = summary(clean)
    assert classes == ("dog", "cat")
    assert sorted(test[1]) == [0, 0, 1, 1]
    assert train[1] == [number < 100 for number in train[0]]


def test_a_table_without_labels_is_listed_if_the_names_decide(read):
    collection = read(pets("{label}.{i}.png") | {"labels.csv": b"file,label"})
    assert [skipped.file for skipped in collection.skipped] == ["labels.csv"]


def test_a_teachable_machine_project(tmp_path):
    files = pets("{label}-!-{i}.jpg", ("Class 1", "Class 2")) | {"manifest.json": b"{}"}
    path = as_zip(tmp_path, files).rename(tmp_path / "project.tm")
    for found in (read_collection(path, quiet), read_files([("project.tm", path)], quiet)):
        assert (found.classes, len(found), found.skipped) == (("Class 1", "Class 2"), 20, ())


@pytest.mark.parametrize(
    "pair", ["0 1", "No Yes", "negative positive", "FALSE TRUE", "нет да", "ложь истина"]
)
def test_of_two_answers_the_affirmative_is_y_1(tmp_path, pair):
    found = read_collection(as_folder(tmp_path, pets(labels=pair.split())), quiet)
    assert found.to_dataset().classes == tuple(pair.split())


def test_given_sides_are_kept(read):
    collection = read(pets("Train/{label}/{i}.png") | {"TEST/dog/1.png": picture(7)})
    assert summary(collection)[1][1] == ([7], [0])


def test_unreadable_files_are_listed_and_the_rest_stay_in_step(read):
    bad = {"cat/0a.jpg": b"", "cat/5a.jpg": picture(1)[:50], "dog/film.mp4": b"\0" * 99}
    collection = read(pets() | bad)
    assert [skipped.file for skipped in collection.skipped] == list(bad)
    causes = ("empty", "cut short", "not a picture")
    for skipped, cause in zip(collection.skipped, causes, strict=True):
        assert cause in str(skipped.reason)
    assert collection.names == tuple(pets())
    assert collection.pixels[:, -1].tolist() == [*range(10), *range(100, 110)]
    assert collection.labels.tolist() == [0] * 10 + [1] * 10


@pytest.mark.parametrize(
    ("files", "cause"),
    [
        (pets(labels=["cat"]), "one class, “cat”"),
        (pets(labels=["cat"]) | {"dog/1.jpg": b"?"}, r"one class.*dog/1\.jpg: This is not a pic"),
        ({"a.txt": b"a", "b.txt": b"b"}, "No pictures"),
        ({"train.zip": b"PK\3\4", "test1.zip": b"PK\3\4"}, "only zips: test1.zip, train.zip"),
    ],
)
def test_refusals(read, files, cause):
    with pytest.raises(InputError, match=cause):
        read(files)


@pytest.mark.parametrize(
    ("encoding", "form"), [("cp866", "NFC"), ("utf-8", "NFD"), ("utf-8", "NFC")]
)
def test_cyrillic_names_without_the_utf8_flag(tmp_path, encoding, form):
    raw = [unicodedata.normalize(form, name).encode(encoding) for name in ("зайцы", "ёжики")]
    stubs = [letter * len(name) for letter, name in zip("QZ", raw, strict=True)]
    path = as_zip(tmp_path, pets("w\\{label}\\{i}.png", stubs))
    for stub, name in zip(stubs, raw, strict=True):
        path.write_bytes(path.read_bytes().replace(stub.encode(), name))
    assert set(read_collection(path, quiet).classes) == {"зайцы", "ёжики"}


def test_paths_and_links_in_a_zip_lead_nowhere(tmp_path):
    link = zipfile.ZipInfo("cat/link.png")
    link.external_attr = (stat.S_IFLNK | 0o777) << 16
    (tmp_path / "outside.png").write_bytes(picture(255))
    extra = {"cat/../../up.png": picture(255), link: str(tmp_path / "outside.png")}
    collection = read_collection(as_zip(tmp_path, pets() | extra), quiet)
    assert [skipped.file for skipped in collection.skipped] == ["cat/../../up.png", "cat/link.png"]
    assert 255 not in collection.pixels


@pytest.mark.skipif(os.name == "nt", reason="needs symbolic links and pipes")
def test_links_in_a_folder_are_followed_only_within_it(tmp_path):
    root = as_folder(tmp_path, pets())
    (tmp_path / "outside.png").write_bytes(picture(255))
    for name, target in {"in": "1.png", "out": "../../outside.png", "up": "..", "me": "me"}.items():
        (root / "cat" / name).symlink_to(target)
    os.mkfifo(root / "cat" / "pipe.png")
    collection = read_collection(root, quiet)
    assert [skipped.file for skipped in collection.skipped] == ["cat/me", "cat/out", "cat/up"]
    assert len(collection) == 21


@pytest.mark.parametrize(
    ("spoil", "cause"),
    [
        (lambda path: path.write_bytes(b""), "is empty"),
        (lambda path: as_zip(path.parent, {}), "is empty"),
        (lambda path: path.write_bytes(path.read_bytes()[:900]), "cut short"),
        (lambda path: patch_index(path, 8, b"\1"), "encrypted"),
        (lambda path: patch_index(path, 10, b"\x09"), "compression"),
        (lambda path: patch_index(path, 24, struct.pack("<I", 4_200_000_000)), "4 GB"),
        (lambda path: path.write_bytes(b"<!doctype html>"), "web page"),
        (lambda path: path.write_bytes(b"Rar!\x1a\x07"), "unpack it"),
        (lambda path: path.unlink(), "no file or folder"),
    ],
)
def test_bad_zips(tmp_path, spoil, cause):
    path = as_zip(tmp_path, pets())
    spoil(path)
    with pytest.raises(CatlabError, match=cause):
        read_collection(path, quiet)


def test_one_damaged_member_is_skipped(tmp_path):
    path = as_zip(tmp_path, pets())
    patch_index(path, 16, b"crc!")
    (skipped,) = read_collection(path, quiet).skipped
    assert (skipped.file, str(skipped.reason)) == ("cat/0.png", "This part of the zip is damaged.")


@pytest.mark.parametrize("limit", ["MAX_PICTURES", "MAX_FILES"])
def test_counts_are_refused_before_any_decoding(read, monkeypatch, limit):
    monkeypatch.setattr(limits, limit, 20)
    assert len(read(pets("{label}.{i}.png"))) == 20
    monkeypatch.setattr(limits, limit, 19)
    monkeypatch.delattr(decoding, "read_picture")
    with pytest.raises(TooLargeError, match="19"):
        read(pets("{label}.{i}.png"))


def test_a_long_zip_index_is_not_read(tmp_path, monkeypatch):
    monkeypatch.setattr(limits, "MAX_ZIP_INDEX_BYTES", 500)
    with pytest.raises(TooLargeError, match="list of files"):
        read_collection(as_zip(tmp_path, pets()), quiet)


def test_unlabelled_pictures_do_not_count_against_the_limit(read, monkeypatch):
    monkeypatch.setattr(limits, "MAX_PICTURES", 20)
    collection = read(pets("train/{label}.{i}.jpg") | pets("test1/{i}.jpg"))
    assert (len(collection), len(collection.skipped), collection.is_test) == (20, 10, None)


def test_progress_comes_from_the_calling_thread(tmp_path):
    reports = set()
    read_collection(
        as_folder(tmp_path, pets()), lambda *report: reports.add((*report, threading.get_ident()))
    )
    assert reports == {(done, 20, threading.get_ident()) for done in range(21)}


def test_progress_can_cancel(tmp_path, monkeypatch):
    def cancel(done, total):
        if done == 2:
            raise InterruptedError

    decoded = []
    monkeypatch.setattr(decoding, "QUEUED", 4)
    monkeypatch.setattr(decoding, "BATCH_FILES", 1)
    monkeypatch.setattr(decoding, "read_picture", lambda _: decoded.append(1) or np.zeros(12288))
    with pytest.raises(InterruptedError):
        read_collection(as_zip(tmp_path, pets()), cancel)
    assert len(decoded) <= 6
    assert not any(thread.name.startswith("catlab-import") for thread in threading.enumerate())


@settings(max_examples=150)
@given(st.lists(st.tuples(st.integers(0, 10**4), st.integers(0, 255)), min_size=1, max_size=6))
def test_a_damaged_zip_gives_true_pictures_or_a_refusal(tmp_path_factory, changes):
    files = {"кот/1.png": picture(1), "кот/2": picture(1), "dog/1.png": picture(2)}
    path = as_zip(tmp_path_factory.getbasetemp(), {zipfile.ZipInfo(n): d for n, d in files.items()})
    data = bytearray(path.read_bytes())
    for at, value in changes:
        data[-1 - at % len(data)] = value
    path.write_bytes(data)
    try:
        collection = read_collection(path, quiet)
    except CatlabError:
        return
    assert set(np.unique(collection.pixels)) == {1, 2}
