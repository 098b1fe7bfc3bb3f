import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from catlab.data.importing.layouts import Place, read_layout
from catlab.data.importing.sides import Side
from catlab.data.names import split_path
from catlab.errors import InputError


def describe(place):
    if not isinstance(place, Place):
        return "-"
    return place.label + {None: "", Side.TRAIN: ":train", Side.TEST: ":test"}[place.side]


def layout(paths):
    """`cat/*9` stands for nine pictures, which must all have one fate."""
    groups = []
    for path in paths.split(", "):
        start, star, count = path.partition("*")
        groups.append([f"{start}{i}.jpg" for i in range(int(count))] if star else [path])
    places = iter(read_layout([split_path(path) for group in groups for path in group]))
    return " ".join("|".join({describe(next(places)) for _ in group}) for group in groups)


SPLIT = "a:train b:train a:test b:test"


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
        # Sides, by what they hold
        ("fruit/a/*6, fruit/b/*6, validation-fruit/a/*6, validation-fruit/b/*6", SPLIT),
        ("myTrainPics/a/*6, myTrainPics/b/*6, myTestPics/a/*6, myTestPics/b/*6", SPLIT),
        ("train/a/*6, train/b/*6, exam/a/*6, exam/b/*6", SPLIT),
        ("lernen/a/*8, lernen/b/*8, prüfen/a/*2, prüfen/b/*2", SPLIT),
        ("учим/a/*6, учим/b/*6, для проверки/a/*6, для проверки/b/*6", SPLIT),
        ("x/x/a/*6, x/x/b/*6, test-x/y/a/*6, test-x/y/b/*6, docs/*9", SPLIT + " -"),
        ("pets/a.*6, pets/b.*6, val-pets/a.*6, val-pets/b.*6", SPLIT),
        ("pets/a/*6, pets/b/*6, test-pets/a/*2", "a:train b:train a:test"),
        ("a/*6, b/*6, test-pets/a/*2, test-pets/b/*2", SPLIT),
        ("a/train_a/*6, b/train_b/*6, a/test_a/*6, b/test_b/*6", SPLIT),
        ("day1/a/*6, day1/b/*6, day2/a/*6, day2/b/*6", "a b a b"),
        ("cat/in/*9, cat/out/*9, non-cat/in/*2, non-cat/out/*2", "cat cat non-cat non-cat"),
        ("train_a/*6, train_b/*6, test_a/*2, b-test/*2", SPLIT),
        ("pets/a/*9, pets/b/*9, test_images/*3", "a b -"),
        ("cat/in/*20, cat/out/*20, dog/in/*5, dog/out/*5", "cat cat dog dog"),
        ("train_x/a/*6, train_y/b/*6, train_x/b/*6, train_y/a/*6", "a b b a"),
        # Strays
        ("data/a/*6, data/b/*6, docs/shot.jpg", "a b -"),
        ("pets/a/*6, pets/b/*6, whatever/*2, site/img/logo.png", "a b - -"),
        ("pets/a/*6, pets/b/*6, screenshots/*9", "a b -"),
        ("my_dataset/a/*6, my_dataset/b/*6, stuff/*40", "a b -"),
        ("data/a.*6, data/b.*6, docs/fig_*2", "a b -"),
        ("x/train/a/*6, x/train/b/*6, x/test/a/*6, x/test/b/*6, docs/plot.png", SPLIT + " -"),
        ("a/*6, b/*6, docs/*3, logo/1.png", "a b - -"),
        ("a/*6, b/*6, backup/a/*6, backup/b/*6", "a b - -"),
        # Not strays
        ("cat/tabby/*30, cat/black/*30, dog/*5", "cat cat dog"),
        ("cat/*6, non-cat/dogs/*20, non-cat/cars/*20", "cat non-cat non-cat"),
        ("cat/tabby/*6, cat/black/*6, dog/*9", "cat cat dog"),
        ("cat/tabby/*20, cat/black/*20, dog/pug/*4, dog/husky/*4", "cat cat dog dog"),
        ("cat/cat/*6, dog/dog/*6", "cat dog"),
        ("cat/images/*6, dog/images/*6", "cat dog"),
        ("cat images/*6, dog images/*9, fox/*20, owl/*20", "cat images dog images fox owl"),
        ("photos/*30, screenshots/*9", "photos screenshots"),
        ("a/*50, b/*50, c/*3", "a b c"),
        ("heap0/cat_*20, heap0/dog_*20, heap1/*1", "heap0 heap0 heap1"),
        ("Class 1-!-0.jpg, Class 2-!-0.jpg, photo v1.2-!-7.jpg", "Class 1 Class 2 photo v1.2"),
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
        ("a/train/*6, a/test/*6, b/*9", "Import “a” alone"),
        ("elk/in/*6, elk/out/*6, fox/in/*6, fox/out/*6", "are in, out, or they are elk, fox"),
        ("0/x/*6, 0/y/*6, 2/x/*6, 2/y/*6", "are x, y, or they are 0, 2"),
        ("pets/a/*20, pets/b/*20, new/*9", "are new, pets, or they are a, b inside “pets”"),
        ("cat/*20, docs/shot.png", "one class, “cat”"),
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
