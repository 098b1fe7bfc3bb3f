import numpy as np
import pytest

from catlab.data.importing.collection import Collection
from catlab.errors import InputError


def collection(copies=1, **counts):
    labels = np.repeat(np.arange(len(counts)), list(counts.values()))
    pixels = np.random.default_rng(0).integers(0, 256, (len(labels), 12288), np.uint8)
    labels, pixels = np.tile(labels, copies), np.tile(pixels, (copies, 1))
    return Collection(tuple(counts), tuple(map(str, range(len(labels)))), pixels, labels)


def answers(*sides):
    return {
        row.tobytes(): y for side in sides for row, y in zip(side.pixels, side.labels, strict=True)
    }


@pytest.mark.parametrize(
    ("classes", "positive"),
    [
        (("bird", "Cat"), "Cat"),
        (("non-pizza", "pizza"), "pizza"),
        (("Not_Pizza", "pizza"), "pizza"),
        (("не сова", "сова"), "сова"),
        (("Wolf", "dog"), "dog"),
        (("ant", "cat", "dog"), "cat"),
    ],
)
def test_default_positive(classes, positive):
    assert collection(**dict.fromkeys(classes, 1)).default_positive() == positive


def test_one_against_the_rest():
    pets = collection(cat=10, dog=20, ёж=5)
    with pytest.raises(InputError, match=r"cat, dog, ёж.*--positive"):
        pets.to_dataset()
    with pytest.raises(InputError, match=r"no class “fox”.*cat, dog"):
        pets.to_dataset("fox")
    assert pets.to_dataset("Е\u0308ж").classes == ("не ёж", "ёж")
    dataset = pets.to_dataset("DOG")
    assert dataset.classes == ("non-dog", "dog")
    assert np.bincount(dataset.test.labels).tolist() == [3, 4]
    assert np.array_equal(dataset.test.pixels, pets.to_dataset("cat").test.pixels)


def test_copies_stay_on_one_side_even_across_classes():
    pets = collection(copies=3, cat=20, dog=20)
    pets.labels[:10] = 1
    dataset = pets.to_dataset()
    assert not answers(dataset.train).keys() & answers(dataset.test).keys()
    assert 18 <= len(dataset.test) <= 24
    assert len(dataset.train) + len(dataset.test) == 120


def test_the_only_picture_of_an_answer_trains():
    pets = collection(cat=5, dog=5)
    for row in range(5):
        dataset = pets.to_dataset(flipped=set(range(5)) - {row})
        assert dataset.train.labels.sum() == 1
    assert len(collection(cat=1, dog=1).to_dataset().train) == 2


def test_edits():
    pets = collection(cat=5, dog=5)
    dataset = pets.to_dataset(names=(" пёс ", "кот"), removed=[0, 9], flipped=iter([1, 8]))
    found = answers(dataset.train, dataset.test)
    assert dataset.classes == ("пёс", "кот")
    assert [found.get(row.tobytes()) for row in pets.pixels] == [None, 0, 1, 1, 1, 0, 0, 0, 1, None]


@pytest.mark.parametrize(
    ("edits", "cause"),
    [
        ({"removed": [0, 1]}, "no training picture of “cat”"),
        ({"flipped": [2, 3]}, "no training picture of “dog”"),
        ({"removed": range(4)}, "no training picture"),
        ({"removed": [4]}, "number 4"),
        ({"flipped": [-1]}, "number -1"),
        ({"names": ("a", "A")}, "different names"),
        ({"names": (" ", "a")}, "different names"),
        ({"names": ("a" * 256, "b")}, "too long"),
    ],
)
def test_bad_edits(edits, cause):
    with pytest.raises(InputError, match=cause):
        collection(cat=2, dog=2).to_dataset(**edits)


def test_editing_a_dataset_keeps_its_split_order_and_positive():
    before = collection(cat=10, dog=10).to_dataset("dog")
    after = Collection.from_dataset(before).to_dataset(removed=[0])
    assert after.classes == ("cat", "dog")
    assert np.array_equal(after.train.pixels, before.train.pixels[1:])
    assert np.array_equal(after.train.labels, before.train.labels[1:])
    assert np.array_equal(after.test.pixels, before.test.pixels)
