import base64
import io

import numpy as np
import pytest
from PIL import Image

from catlab.data.pictures.render import png
from catlab.lesson.checks import make_check
from catlab.lesson.figures.pretrained import STACKS
from tests import support
from tests.lesson.calculator import lines_of, recompute


def shown(client, name, **inputs):
    response = client.post(f"/api/lesson/figures/{name}", json=inputs)
    assert response.status_code == 200, response.text
    return response.json()


def pictures_in(html):
    files = (part.partition('"')[0] for part in html.split(";base64,")[1:])
    return [np.asarray(Image.open(io.BytesIO(base64.b64decode(file)))) for file in files]


def test_a_filter_with_one_weight_copies_the_pixel_under_it(server):
    figure = shown(server.host, "convolution", row=10, column=40, w=[0, 0, 1, 0, 0, 0, 0, 0, 0])
    picture, made = (each[..., 0].astype(float) for each in pictures_in(figure["stage"]))
    under = picture[:-2, 2:]
    assert made == pytest.approx(127.5 + 127.5 * under / under.max(), abs=1.5)
    assert f"<mn>{round(picture[10, 42] / 255, 2):g}</mn>" in figure["working"].split('"z"')[1]


@pytest.mark.parametrize("name", ["maps", "features"])
def test_without_the_encoder_a_figure_still_calculates_and_offers_it(server, name):
    figure = shown(server.host, name)
    assert 'data-do="download"' in figure["stage"]
    assert sum(map(recompute, lines_of(figure["working"]))) >= 2


def test_the_layers_are_the_size_that_the_figure_says(encoder):
    early = encoder.early(np.zeros((64, 64, 3), np.uint8))
    assert [maps.shape[:2] for maps in early.maps] == list(STACKS)


def test_a_guests_own_picture_goes_through_the_encoder_and_the_neuron(encoder_home):
    with support.App(encoder_home, share=True) as app:
        guest = app.guest()
        file = png(support.drawn().test.pixels[0])
        seen = guest.post("/api/lesson/encoded", files={"file": ("own.png", file)}).json()
        assert (len(seen["maps"]), len(seen["features"])) == (3, 576)
        figure = shown(guest, "features", x=seen["features"])
        assert sum(map(recompute, lines_of(figure["working"]))) >= 3
        assert len(pictures_in(shown(guest, "maps")["stage"])) == 3
        assert guest.post("/api/lesson/figures/features", json={"each": 11}).status_code == 422


def test_the_self_check_names_three_slips():
    check = make_check(15, 0)
    assert len({check.slip_of(f"{slip.value:.2f}").text for slip in check.slips}) == 3
