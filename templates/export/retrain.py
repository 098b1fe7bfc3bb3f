"""A catlab run, without catlab. The formulas are in library/catlab/core: model.py and network.py.

python retrain.py              trains again and compares with model.npz  (needs numpy)
python retrain.py PICTURE...   classifies with model.npz  (also needs pillow and pillow-heif)

A model on pretrained features trains from the features in run.npz. To classify, it runs the
network in encoder/ with core/encoder.py, and needs safetensors too.
"""

import sys
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np

HERE = Path(__file__).parent
sys.path.insert(0, str(HERE / "library"))

from catlab.core import model, network  # noqa: E402
from catlab.core.network import Layer  # noqa: E402


def layers_in(arrays: dict[str, Any]) -> list[Layer]:
    """One neuron is a single layer of a single unit."""
    if "w" in arrays:
        return [Layer(arrays["w"].T, arrays["b"].reshape(1, 1))]
    count = sum(name.startswith("W") for name in arrays)
    return [Layer(arrays[f"W{i}"], arrays[f"b{i}"]) for i in range(1, count + 1)]


def retrain(activation: network.Activation) -> list[Layer]:
    run = dict(np.load(HERE / "run.npz"))
    # (n_x, m): examples are columns
    X = model.features(run["pixels"]) if "pixels" in run else run["pretrained"].T.astype(float)
    Y = run["labels"][None, :]  # (1, m)
    m, batch = X.shape[1], int(run["batch"])
    slope = model.squared_loss_slope if run["squared"] else model.loss_slope
    mean = X.mean(axis=1, keepdims=True) * run["center"]  # zeros unless the run subtracted it
    X = X - mean
    (W, b), *later = layers_in(run)
    layers = [Layer(W, b + W @ mean), *later]

    for step, alpha in enumerate(run["alphas"]):
        x, y = X, Y
        if batch < m:  # each epoch shuffles the pictures and deals them out in batches
            epoch, turn = divmod(step, -(-m // batch))
            order = np.random.default_rng([int(run["seed"]), 3, epoch]).permutation(m)
            columns = order[turn * batch : (turn + 1) * batch]
            x, y = X[:, columns], Y[:, columns]
        inputs, z = network.forward(layers, x, activation)
        dz = slope(model.sigmoid(z), y)
        signals = network.backward(layers[1:], inputs[1:], dz, activation)
        for i, (W, b) in enumerate(layers):
            dW, db = network.gradient(inputs[i], signals[i])
            layers[i] = Layer(W - alpha * (dW + run["l2"] * W), b - alpha * db)
    (W, b), *later = layers
    return [Layer(W, b - W @ mean), *later]


def seen(path: Path, features: str) -> Any:
    """x (n_x, 1) of a picture file."""
    from catlab.data.pictures.reader import read_both, read_picture

    if features == "pixels":
        return model.features(read_picture(path)[None])
    return encoder().features(read_both(path).sharpest[None]).T.astype(float)


@cache
def encoder() -> Any:
    from safetensors.numpy import load

    from catlab.core.encoder import Encoder

    return Encoder(load((HERE / "encoder" / "model.safetensors").read_bytes()))


@np.errstate(over="ignore")  # σ of a very negative z is 1 / ∞ = 0
def main() -> None:
    saved = dict(np.load(HERE / "model.npz"))
    layers = layers_in(saved)
    activation = network.ACTIVATIONS[str(saved.get("activation", "relu"))]
    if len(sys.argv) == 1:
        again = retrain(activation)
        gap = max(
            max(np.abs(new.W - old.W).max(), np.abs(new.b - old.b).max())
            for new, old in zip(again, layers, strict=True)
        )
        print(f"b = {again[-1].b.item():.6f}; largest difference from model.npz: {gap:.1e}")
    for name in sys.argv[1:]:
        x = seen(Path(name), str(saved.get("features", "pixels")))
        _, z = network.forward(layers, x, activation)
        p = model.sigmoid(z).item()
        print(f"{name}: {saved['classes'][int(p > 0.5)]}, p = {p:.9f}")


if __name__ == "__main__":
    main()
