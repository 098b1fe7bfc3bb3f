import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from catlab.data.layouts import Place, Side, read_layout
from catlab.data.names import split_path
from catlab.errors import InputError


def describe(place):
    if not isinstance(place, Place):
        return "-"
    return place.label + {None: "", Side.TRAIN: ":train", Side.TEST: ":test"}[place.side]


def layout(paths):
    return " ".join(map(describe, read_layout([split_path(path) for path in paths.split(", ")])))


@pytest.mark.parametrize(
    ("paths", "expected"),
    [
        ("cat/1.jpg, dog/1.jpg", "cat dog"),
        ("a/PetImages/Cat/1.jpg, a/PetImages/Dog/x/y/1.jpg, a/cover.jpg", "Cat Dog -"),
        ("cat/dog.1.jpg, dog/cat.1.jpg, stray.jpg", "cat dog -"),
        ("cat/a/1.jpg, cat/test/2.jpg, dog/a/1.jpg", "cat cat dog"),
        ("cat.0.jpg, Cat_1.PNG, non-cat (2).jpg, dog7.jpg, IMG_1.jpg", "Cat Cat non-cat dog -"),
        ("cat.0.jpg, cat.1.jpg, dog.0.jpg, a/1.jpg, b/1.jpg", "cat cat dog - -"),
        ("Train/cat/1.jpg, Train/dog/1.jpg, TEST/Cat/1.jpg", "cat:train dog:train cat:test"),
        ("train/a/1.jpg, train/b/1.jpg, valid/b/1.jpg", "a:train b:train b:test"),
        (
            "train/a/1.jpg, train/b/1.jpg, val/b/1.jpg, test/a/1.jpg",
            "a:train b:train b:train a:test",
        ),
        (
            "train/a/1.jpg, train/b/1.jpg, val/b/1.jpg, test/unknown/1.jpg",
            "a:train b:train b:test -",
        ),
        ("train/cat.0.jpg, train/dog.0.jpg, test1/1.jpg, test1/2.jpg", "cat dog - -"),
        ("train/train/a.0.jpg, train/train/b.0.jpg, test/b.1.jpg", "a:train b:train b:test"),
        (
            "training_set/x/a/1.jpg, training_set/x/b/1.jpg, seg_test/y/a/1.jpg, seg_pred/1.jpg",
            "a:train b:train a:test -",
        ),
        (
            "a/train/1.jpg, a/test/1.jpg, b/train/1.jpg, b/test/1.jpg",
            "a:train a:test b:train b:test",
        ),
        ("a/1.jpg, b/1.jpg, test/a/1.jpg, test/1.jpg", "a:train b:train a:test -"),
        ("test/a/1.jpg, test/b/1.jpg, val/a/1.jpg, val/b/1.jpg", "a b a b"),
        ("train/1.jpg, car/1.jpg, bus/1.jpg", "train car bus"),
        ("valid/1.jpg, invalid/1.jpg", "valid invalid"),
    ],
)
def test_layouts(paths, expected):
    assert layout(paths) == expected


@pytest.mark.parametrize(
    ("paths", "cause"),
    [
        ("pets/cat/1.jpg, pets/Cat/2.jpg", "one class, “Cat”"),
        ("cat.0.jpg, cat.1.jpg", "one class, “cat”"),
        ("IMG_1.jpg, DSC_2.jpg, Screenshot 3.png", "only one class"),
        ("e3b0c4.jpg, a9f1d2.jpg", "only one class"),
        ("train/cat/1.jpg, test/cat/1.jpg, test/dog/1.jpg", "one class, “cat”"),
        ("train/1.jpg, test/1.jpg", "only one class"),
        ("train/cat/1.jpg, train/dog/1.jpg, test/cat/1.jpg, test/dogs/1.jpg", "lack: dogs"),
        ("data/train/a/1.jpg, data/test/a/1.jpg, docs/plot.png", "Import “data” alone"),
    ],
)
def test_what_cannot_be_read_for_sure_is_refused(paths, cause):
    with pytest.raises(InputError, match=cause):
        layout(paths)


folders = st.sampled_from(["cat", "Cat", "dog", "train", "TEST", "val", "x", " ", "кот"])
files = st.sampled_from(["1.jpg", "cat.1.jpg", "dog.2.png", "x_1"]) | st.text(min_size=1)
paths = st.builds(lambda above, name: (*above, name), st.lists(folders, max_size=3), files)


def outcome(paths):
    try:
        return dict(zip(paths, map(describe, read_layout(paths)), strict=True))
    except InputError as error:
        return str(error)


@settings(max_examples=200)
@given(st.lists(paths, min_size=1, max_size=12, unique=True), st.randoms(use_true_random=False))
def test_any_tree_gives_classes_or_a_refusal_whatever_the_order(paths, random):
    assert outcome(paths) == outcome(random.sample(paths, len(paths)))
