from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from PIL import Image
from safetensors.numpy import load_file

from catlab.core.encoder import DEVIATION, MEAN, Layer, slide
from catlab.core.linalg import one_blas_thread
from catlab.data.builtin.classic import copy_classic
from tests import support


def pattern():
    y, x, colour = np.indices((224, 224, 3))
    return ((x * x // 90 + y * (colour + 1) + x * y // 70) % 256).astype(np.uint8)


def test_the_maps_are_timms(encoder):
    """The numbers are from timm 1.1.0's `forward_features`."""
    (maps,) = encoder.maps(pattern()[None])
    assert (maps.shape, maps.dtype) == ((576, 7, 7), np.float32)
    assert maps.mean((1, 2))[::96] == pytest.approx(
        [-0.0638, -0.0131, -0.0057, -0.0598, -0.0093, 0.7548], abs=1e-3
    )
    assert maps.mean((0, 1)) == pytest.approx(
        [0.5205, 0.3461, 0.3158, 0.3433, 0.3634, 0.5406, 0.8294], abs=1e-3
    )
    assert maps.mean((0, 2)) == pytest.approx(
        [0.411, 0.445, 0.373, 0.2521, 0.2826, 0.4409, 1.0546], abs=1e-3
    )
    assert encoder.features(pattern()[None])[0] == pytest.approx(maps.mean((1, 2)), abs=1e-5)


def test_the_classic_photos_give_the_numbers_worked_out_with_timm(encoder, shared_data):
    data = copy_classic(shared_data / "classic")
    with one_blas_thread():
        X, X_test = (
            encoder.features(s.pixels.reshape(-1, 64, 64, 3)) for s in (data.train, data.test)
        )
    assert X[0, :5] == pytest.approx([-0.0716, 0.1145, -0.0985, 0.0674, 0.0711], abs=1e-4)
    assert X[0].sum() == pytest.approx(200.1, abs=0.05)
    y, w, b, costs = data.train.labels, np.zeros(576), 0, []
    for _ in range(2001):
        z = X @ w + b
        costs.append(np.mean(np.logaddexp(0, z) - y * z))
        dz = 1 / (1 + np.exp(-z)) - y
        w, b = w - 0.01 * dz @ X / len(y), b - 0.01 * dz.mean()
    assert np.take(costs, [10, 100, 2000]) == pytest.approx([0.2303, 0.0601, 0.0051], abs=5e-5)
    assert np.array_equal(X_test @ w + b > 0, data.test.labels)


def test_a_picture_has_the_same_numbers_in_any_batch_thread_or_size(encoder):
    small = support.drawn().train.pixels[:6].reshape(-1, 64, 64, 3)
    bicubic = Image.Resampling.BICUBIC
    large = np.stack([Image.fromarray(picture).resize((224, 224), bicubic) for picture in small])
    with one_blas_thread(), ThreadPoolExecutor(3) as pool:
        together = encoder.features(small)
        apart = np.concatenate(list(pool.map(encoder.features, large[:, None])))
    assert np.array_equal(together, apart)
    assert encoder.features(small[:0]).shape == (0, 576)


def test_the_first_maps_are_the_shown_filters_slid_over_the_picture(encoder, encoder_file):
    early, weights = encoder.early(pattern()), load_file(encoder_file)
    assert [maps.shape for maps in early.maps] == [(16, 112, 112), (16, 56, 56), (24, 28, 28)]
    scale = weights["bn1.weight"] / np.sqrt(weights["bn1.running_var"] + 1e-5)
    b = weights["bn1.bias"] - scale * weights["bn1.running_mean"]
    patch = (pattern()[19:22, 99:102] / 255 - MEAN) / DEVIATION
    z = (early.filters * patch).sum((1, 2, 3)) + b
    assert early.maps[0][:, 10, 50] == pytest.approx(z * np.clip(z + 3, 0, 6) / 6, abs=1e-4)


@pytest.mark.parametrize(("size", "stride"), [(3, 1), (3, 2), (5, 1), (5, 2)])
def test_sliding_is_the_sum_over_each_window(size, stride):
    rng = np.random.default_rng(0)
    x, w, b = (rng.random(shape, np.float32) for shape in [(6, 6, 4), (size, size, 1, 4), 4])
    padded, starts = np.pad(x, [(size // 2,) * 2] * 2 + [(0, 0)]), range(0, 6, stride)
    plain = [
        [(padded[i : i + size, j : j + size] * w[:, :, 0]).sum((0, 1)) + b for j in starts]
        for i in starts
    ]
    assert slide(x, Layer(w, b), stride) == pytest.approx(np.array(plain), rel=1e-5)
