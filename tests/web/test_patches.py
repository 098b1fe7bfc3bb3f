"""A picture's features, and the patches that show what each one looks for."""

import io

import numpy as np
from PIL import Image

from catlab.live.runs.patches import patch
from tests.support import App, floats, new_run, ok


def test_a_patch_lies_around_the_strongest_cell_and_inside_the_picture():
    picture = np.random.default_rng(0).integers(0, 256, (224, 224, 3), np.uint8)
    for cell, (top, left) in {(3, 2): (56, 24), (0, 6): (0, 112)}.items():
        strength = np.zeros((7, 7), np.float32)
        strength[cell] = 1
        assert (patch(picture, strength) == picture[top : top + 112, left : left + 112]).all()


def test_a_strip_begins_with_the_picture_that_has_most_of_the_feature(encoder_home, encoder):
    with App(encoder_home, share=True) as app:
        run = new_run(app.host, features="pretrained", pictures=12)
        path = f"/api/runs/{run['id']}"
        x = np.array(
            [floats(ok(app.host.post(f"{path}/features", json={"number": n}))) for n in range(12)]
        )
        feature = int(x.std(axis=0).argmax())
        best = next(iter(app.lab.runs.live())).learner.example(int(x[:, feature].argmax())).sharpest
        maps = encoder.maps(best[None])[0]
        np.testing.assert_allclose(x[:, feature].max(), maps[feature].mean(), atol=1e-3)

        answer = app.host.get(f"{path}/features/{feature}.jpg")
        assert "private" in answer.headers["cache-control"]
        first = np.asarray(Image.open(io.BytesIO(answer.content)), float)[:, :112]
        assert np.abs(first - patch(best, maps[feature])).mean() < 4

        assert app.guest().get(f"{path}/features/{feature}.jpg").status_code == 404
        assert app.host.get(f"{path}/features/576.jpg").status_code == 422
        plain = new_run(app.host)
        assert app.host.get(f"/api/runs/{plain['id']}/features/0.jpg").status_code == 409
