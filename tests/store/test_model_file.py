import io
import zipfile
from contextlib import suppress

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from catlab.core.linear.classifier import Classifier
from catlab.core.network import start
from catlab.core.network_classifier import NetworkClassifier
from catlab.errors import CatlabError
from catlab.store.model_file import decode_model, encode_model

W = np.random.default_rng(0).normal(size=(12288, 1))
GOOD = encode_model(Classifier(W, -0.25, ("не кот", '=<b>"кот"')))


def saved(save=np.savez, **changes):
    arrays = {"w": W, "b": 0.5, "classes": ["a", "b"], "format": 1, **changes}
    save(file := io.BytesIO(), **{key: value for key, value in arrays.items() if value is not None})
    return file.getvalue()


def network(**changes):
    layers = NetworkClassifier(start([12288, 3, 2, 1], 0), "tanh", ("a", "b")).arrays()
    about = {"w": None, "b": None, "format": 2, "activation": "tanh", "features": "pixels"}
    return saved(**{**about, **layers, **changes})


def test_the_largest_network_comes_back_whole():
    model = NetworkClassifier(start([12288, 64, 64, 64, 64, 1], 0), "sigmoid", ("я" * 2000, "b"))
    back = decode_model(encode_model(model))
    assert (back.recipe(), back.classes) == (model.recipe(), model.classes)
    np.testing.assert_equal(back.arrays(), model.arrays())


def test_format_2_may_hold_one_neuron():
    assert decode_model(saved(format=2, features="pixels")).b == 0.5


def test_a_model_comes_back_whole_and_needs_no_pickle():
    with np.load(io.BytesIO(GOOD), allow_pickle=False) as arrays:
        assert sorted(arrays) == ["b", "classes", "format", "w"]
    model = decode_model(GOOD)
    assert ((model.w == W).all(), model.b, model.classes) == (True, -0.25, ("не кот", '=<b>"кот"'))


def test_a_model_saved_again_by_numpy_still_loads():
    assert decode_model(saved(np.savez_compressed, w=W.astype(np.float32), b=[[2]])).b == 2


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "no catlab model"),
        (GOOD[:-200], "damaged"),
        (saved(b=None), "must hold"),
        (saved(format=3), "Update catlab"),
        (saved(w=W.T), "12288 × 1"),
        (saved(w=W * np.nan), "not numbers"),
        (saved(classes=["a"]), "two classes"),
        (saved(classes=["a", "a"]), "two classes"),
        (saved(classes=np.array([{}, {}])), "damaged"),
        (bytes(7_000_001), "under 7 MB"),
        (network(W2=None), "the array “W2”"),
        (network(W3=None, b3=None), "last layer, W2, must be 1 × 3"),
        (network(W3=None), "the array “W3”"),
        (network(W1=np.ones((3, 576))), "W1 must have from 1 to 64 rows of 12288"),
        (network(W2=np.ones((65, 3))), "W2 must have from 1 to 64 rows of 3"),
        (network(W2=1.0), "W2 must have"),
        (network(b1=np.ones(2)), "b1 must hold one number for each"),
        (network(b2=[np.inf, 0]), "not numbers"),
        (network(W6=[[1]]), "at most 4 hidden"),
        (network(activation="gelu"), "relu, tanh, sigmoid"),
        (network(features="sound"), "“features” must be one of"),
        (network()[:-300], "damaged"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_bad_model_names_its_cause(content, cause):
    with pytest.raises(CatlabError, match=cause):
        decode_model(content)


def test_a_claimed_size_is_not_allocated():
    with (
        zipfile.ZipFile(file := io.BytesIO(), "w") as archive,
        archive.open("format.npy", "w") as f,
    ):
        np.lib.format.write_array_header_1_0(
            f, {"descr": "<f8", "fortran_order": False, "shape": (10**12,)}
        )
    with pytest.raises(CatlabError, match="damaged"):
        decode_model(file.getvalue())


@settings(max_examples=400)
@given(
    st.sampled_from(["w", "b", "classes", "format", "zip"]),
    st.integers(0, 300),
    st.binary(min_size=1, max_size=6),
)
def test_damage_anywhere_is_refused_or_harmless(part, at, damage):
    def damaged(content, at):
        return content[:at] + damage + content[at + len(damage) :]

    with (
        zipfile.ZipFile(io.BytesIO(GOOD)) as good,
        zipfile.ZipFile(file := io.BytesIO(), "w") as bad,
    ):
        for name in good.namelist():
            content = good.read(name)
            bad.writestr(name, damaged(content, at % 140) if name == f"{part}.npy" else content)
    with suppress(CatlabError):
        model = decode_model(damaged(GOOD, len(GOOD) - at) if part == "zip" else file.getvalue())
        assert model.w.shape == (12288, 1)
        assert np.isfinite(model.w).all()
