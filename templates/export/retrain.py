"""A catlab run, without catlab.

python retrain.py              trains again and compares with model.npz  (needs numpy)
python retrain.py PICTURE...   classifies with model.npz  (also needs pillow and pillow-heif)
"""

import sys
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

Array = NDArray[np.float64]
HERE = Path(__file__).parent
sys.path.insert(0, str(HERE / "library"))


def sigmoid(z: Array) -> Array:
    return np.exp(-np.logaddexp(0, -z))  # 1 / (1 + e^-z), safe for any z


def retrain() -> tuple[Array, float]:
    run = dict(np.load(HERE / "run.npz"))
    X = run["pixels"].T / 255  # (n_x, m): examples are columns
    Y = run["labels"][None, :]  # (1, m)
    m, batch = X.shape[1], int(run["batch"])
    mean = X.mean(axis=1, keepdims=True) * run["center"]  # zeros unless the run subtracted it
    X = X - mean
    w = run["w"]  # (n_x, 1)
    b = run["b"] + (w.T @ mean).item()

    for step, alpha in enumerate(run["alphas"]):
        x, y = X, Y
        if batch < m:  # each epoch shuffles the pictures and deals them out in batches
            epoch, turn = divmod(step, -(-m // batch))
            order = np.random.default_rng([int(run["seed"]), 3, epoch]).permutation(m)
            columns = order[turn * batch : (turn + 1) * batch]
            x, y = X[:, columns], Y[:, columns]
        a = sigmoid(w.T @ x + b)
        dz = (a - y) * a * (1 - a) if run["squared"] else a - y
        dw = x @ dz.T / x.shape[1] + run["l2"] * w
        db = dz.mean()
        w = w - alpha * dw
        b = b - alpha * db
    return w, float(b - (w.T @ mean).item())


def main() -> None:
    model = dict(np.load(HERE / "model.npz"))
    if len(sys.argv) == 1:
        w, b = retrain()
        gap = max(np.abs(w - model["w"]).max(), abs(b - model["b"]))
        print(f"b = {b:.6f}; largest difference from model.npz: {gap:.1e}")
    for name in sys.argv[1:]:
        from catlab.data.pictures.reader import read_picture

        x = read_picture(Path(name)).reshape(-1, 1) / 255
        p = sigmoid(model["w"].T @ x + model["b"]).item()
        print(f"{name}: {model['classes'][int(p > 0.5)]}, p = {p:.9f}")


if __name__ == "__main__":
    main()
