"""A network's frame, and a picture's way through it, against the plain loop."""

import base64

import numpy as np
import pytest

from catlab.core import model, network
from tests import support
from tests.support import control, floats, new_run, ok

RELU = network.ACTIVATIONS["relu"]


def assert_shows(tiles, rows):
    shown = np.frombuffer(base64.b64decode(tiles["pixels"]), np.uint8).reshape(rows.shape)
    reach = np.abs(rows).max(axis=1, keepdims=True)
    assert np.abs(shown - 127.5 * (1 + rows / np.where(reach, reach, 1))).max() < 0.51


def test_the_diagram_gets_the_numbers_of_the_plain_loop(server):
    train = support.drawn().train
    X, Y = model.features(train.pixels), train.labels.astype(float)[None]
    layers = start = network.start([12288, 5, 3, 1], 0)
    run = new_run(server.host, dataset="drawn", hidden=[5, 3], alpha=0.002)
    for _ in range(2):
        layers, _ = network.step(layers, X, Y, 0.002, RELU)
        control(server.host, run, "step")
    (_, *hidden), z = network.forward(layers, X, RELU)
    dz = model.sigmoid(z) - Y
    signals = network.backward(layers[1:], hidden, dz, RELU)
    path = f"/api/runs/{run['id']}"

    frame = ok(server.host.get(f"{path}/frame"))
    assert not {"w", "dw"} & set(frame)
    assert_shows(frame["network"]["tiles"], layers[0].W - start[0].W)
    for sent, (W, _) in zip(frame["network"]["weights"], layers[1:], strict=True):
        assert floats(sent).ravel() == pytest.approx(W.ravel())
    assert frame["network"]["dead"] == [(A.max(axis=1) == 0).tolist() for A in hidden]

    pixels = base64.b64encode(train.pixels[7].tobytes()).decode()
    flow = ok(server.host.post(f"{path}/flow?weights=true", json={"pixels": pixels}))
    assert_shows(flow["weights"], layers[0].W)
    assert flow["outputs"] == [pytest.approx(A[:, 7]) for A in hidden]
    assert [flow["z"], sum(flow["adds"]) + flow["b"]] == pytest.approx([z[0, 7]] * 2)

    back = ok(server.host.get(f"{path}/backflow?picture=7"))
    assert back["dz"] == pytest.approx(dz[0, 7])
    assert back["signals"] == [pytest.approx(dZ[:, 7]) for dZ in signals[:-1]]
    assert_shows(back["nudges"], network.gradient(X, signals[0]).W)
    # A test picture has no part in a step.
    assert ok(server.host.get(f"{path}/backflow?picture={len(train)}"))["picture"] == 0


def test_a_wide_frame_stays_small_and_one_neuron_has_no_flow(server):
    wide = new_run(server.host, hidden=[64] * 4)
    assert len(server.host.get(f"/api/runs/{wide['id']}/frame").content) < 150_000
    path = f"/api/runs/{new_run(server.host)['id']}"
    assert "network" not in ok(server.host.get(f"{path}/frame"))
    assert server.host.get(f"{path}/backflow").status_code == 409
