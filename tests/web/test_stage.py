"""What the server gives the stage: every z, a fair sample, and its sheet."""

import base64
import io

import numpy as np
import pytest
from PIL import Image

from tests.support import control, floats, import_zip, new_run, ok, pets_zip, pixels_of
from tests.web.test_privacy import heard
from tests.web.test_rooms import join, start_class


def charts_of(phone, room):
    return dict(heard(phone, room))["charts"]


def test_runs_on_the_same_pictures_share_one_sheet_that_holds_their_sample(server):
    run, *others = (
        new_run(server.host, **recipe) for recipe in ({}, {"alpha": 1}, {"shuffle_labels": True})
    )
    dots = run["dots"]
    assert [other["dots"]["sheet"] for other in others] == [dots["sheet"]] * 2
    assert new_run(server.host, pictures=20)["dots"]["sheet"] != dots["sheet"]
    assert len(set(dots["pictures"])) == 96
    assert dots["labels"] == [1] * 24 + [0] * 24 + [1] * 24 + [0] * 24

    response = server.host.get(dots["sheet"])
    assert "immutable" in response.headers["cache-control"]
    cells = np.asarray(Image.open(io.BytesIO(response.content)), float).reshape(96, -1)
    for cell in (0, 30, 95):
        picture = server.host.get(f"/api/runs/{run['id']}/pictures/{dots['pictures'][cell]}.png")
        errors = np.abs(cells - pixels_of(picture.content).reshape(-1)).mean(axis=1)
        assert errors.argmin() == cell


def test_every_picture_has_its_z_in_a_frame_and_a_mark_on_a_phone(shared_server):
    host = shared_server.host
    import_zip(host, pets_zip(each=300), "many")
    run, room = start_class(shared_server, dataset="many")
    control(host, run, "step")
    frame, m = ok(host.get(f"/api/runs/{run['id']}/frame")), run["m_train"]
    z, y = floats(frame["z"]), np.array([*run["dots"]["all_labels"]], int)
    assert len(z) == len(y) == 600
    for number in (0, 433, 599):
        report = ok(host.get(f"/api/runs/{run['id']}/pictures/{number}"))
        assert (z[number], y[number]) == (pytest.approx(report["z"], rel=1e-5), report["y"])

    train, test = charts_of(join(shared_server, room), room)["dots"]
    assert train["z"] + test["z"] == pytest.approx(z[run["dots"]["pictures"]], rel=5e-3)
    for label, marks in enumerate(train["marks"]):
        places = np.frombuffer(base64.b64decode(marks["places"]), np.int8) * marks["unit"]
        distances = np.abs(z[:m][y[:m] == label, None] - places).min(axis=1)
        assert distances.max() <= 0.501 * marks["unit"] <= np.abs(z).max() / 250


def test_a_private_sheet_reaches_only_its_class_and_only_while_shown(shared_server):
    host = shared_server.host
    import_zip(host, pets_zip(), "family")
    run, room = start_class(shared_server, dataset="family")
    phone, sheet = join(shared_server, room), run["dots"]["sheet"]
    assert (charts_of(phone, room)["sheet"], phone.get(sheet).status_code) == (None, 404)
    ok(host.put(f"{room}/shown", json={"run": run["id"]}))
    assert (charts_of(phone, room)["sheet"], phone.get(sheet).status_code) == (sheet, 200)
    assert shared_server.guest().get(sheet).status_code == 404
    ok(host.delete(f"{room}/shown"))
    assert phone.get(sheet).status_code == 404
