import math

import h5py
import numpy as np
import pytest

from catlab.core.examples import N_X, PICTURE_SHAPE
from catlab.data.builtin.drawn import draw_dataset
from catlab.data.dataset import CAT_CLASSES


@pytest.fixture(scope="module")
def drawn():
    return draw_dataset()


@pytest.fixture(scope="module")
def model(drawn):
    """w and b after 2000 plain steps at the safe α, with none of the project's own maths."""
    X = drawn.train.pixels.T / np.float32(255)  # single precision halves the wait
    y = drawn.train.labels
    m = len(y)
    limit = 0.98 * 2 / float(np.linalg.eigvalsh((X.T @ X + 1) / (4 * m))[-1])
    unit = 10 ** math.floor(math.log10(limit))
    alpha = math.floor(limit / unit) * unit
    w, b = np.zeros(N_X, np.float32), 0.0
    for _ in range(2000):
        dz = 1 / (1 + np.exp(-(w @ X + b))) - y
        w -= alpha * (X @ dz) / m
        b -= alpha * float(dz.mean())
    return w, b


def says_cat(model, pictures):
    w, b = model
    return pictures.reshape(-1, N_X) / 255 @ w + b > 0


def read_classic(folder, part):
    with h5py.File(folder / "classic" / f"{part}_catvnoncat.h5") as file:
        return file[f"{part}_set_x"][:], file[f"{part}_set_y"][:]


def test_every_call_draws_the_same_pictures(drawn):
    again = draw_dataset()
    for first, second in ((drawn.train, again.train), (drawn.test, again.test)):
        np.testing.assert_array_equal(first.pixels, second.pixels)
        np.testing.assert_array_equal(first.labels, second.labels)


def test_cat_is_class_one(drawn):
    assert drawn.classes == CAT_CLASSES


@pytest.mark.parametrize(("part", "m"), [("train", 300), ("test", 100)])
def test_each_part_is_balanced_and_shuffled(drawn, part, m):
    examples = getattr(drawn, part)
    assert examples.pixels.shape == (m, N_X)
    assert examples.pixels.dtype == examples.labels.dtype == np.uint8
    assert np.bincount(examples.labels).tolist() == [m // 2, m // 2]
    share_of_label_changes = np.mean(examples.labels[1:] != examples.labels[:-1])
    assert 0.3 < share_of_label_changes < 0.7


def test_no_picture_appears_twice(drawn):
    pictures = [*drawn.train.pixels, *drawn.test.pixels]
    assert len({picture.tobytes() for picture in pictures}) == len(pictures)


def test_the_model_learns_but_leaves_mistakes_to_look_at(drawn, model):
    accuracy = np.mean(says_cat(model, drawn.test.pixels) == drawn.test.labels)
    assert 0.85 <= accuracy <= 0.95


def test_the_weights_show_two_dark_eyes_and_two_pink_ears(model):
    w = model[0].reshape(PICTURE_SHAPE)
    brightness, redness = w.mean(axis=2), w[..., 0] - w[..., 1]
    for eye in (brightness[29:35, 20:26], brightness[29:35, 38:44]):
        assert eye.mean() < brightness.mean() - brightness.std()
    for ear in (redness[10:16, 15:20], redness[10:16, 44:49]):
        assert ear.mean() > redness.mean() + redness.std() / 2


def test_the_model_means_something_on_real_photos(shared_data, model):
    parts = [read_classic(shared_data, part) for part in ("train", "test")]
    photos, labels = (np.concatenate(arrays) for arrays in zip(*parts, strict=True))
    right = says_cat(model, photos) == labels
    per_class = [right[labels == label].mean() for label in (0, 1)]
    assert len(labels) == 259
    assert np.mean(per_class) >= 0.65
    assert min(per_class) >= 0.55
