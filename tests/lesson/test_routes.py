import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from catlab.lesson.figures.catalogue import FIGURES
from tests.support import ok, picture_file


def values_for(schema):
    """Anything that a field's schema allows."""
    if "anyOf" in schema:
        return st.one_of(*map(values_for, schema["anyOf"]))
    if schema["type"] == "array":
        sizes = {"min_size": schema.get("minItems", 0), "max_size": schema["maxItems"]}
        return st.lists(values_for(schema["items"]), **sizes)
    if schema["type"] == "null":
        return st.none()
    limits = schema["minimum"], schema["maximum"]
    within = st.integers(*limits) if schema["type"] == "integer" else st.floats(*limits)
    return within | st.sampled_from(limits)


@pytest.mark.parametrize("name", FIGURES)
@settings(max_examples=8)
@given(data=st.data())
def test_any_allowed_input_gives_finite_numbers(server, name, data):
    fields = {key: values_for(schema) for key, schema in FIGURES[name].fields().items()}
    body = data.draw(st.fixed_dictionaries(fields))
    if name == "cost":
        body["y"] = (body["y"] * 8)[: len(body["p"])]
    shown = ok(server.host.post(f"/api/lesson/figures/{name}", json=body))
    assert not re.findall(r"(?i)\b(nan|inf)\b", re.sub(r"<[^>]*>", "", str(shown)))
    for chart in shown["charts"]:
        assert all(chart[side]["low"] < chart[side]["high"] for side in "xy")


@pytest.mark.parametrize(
    ("name", "body"),
    [
        ("prediction", '{"b": NaN}'),
        ("prediction", '{"b": 1e308}'),
        ("prediction", '{"x": [1, 1]}'),
        ("loss", '{"p": 1}'),
        ("cost", '{"p": [0.5]}'),
        ("cost", '{"p": [], "y": []}'),
        ("report", '{"steps": 2001}'),
        ("report", '{"dataset": "mine"}'),
    ],
)
def test_a_figure_refuses_what_it_cannot_work_out(server, name, body):
    headers = {"Content-Type": "application/json"}
    response = server.host.post(f"/api/lesson/figures/{name}", content=body, headers=headers)
    assert response.status_code == 422
    assert response.json()["detail"]


@pytest.mark.parametrize(
    ("path", "status"),
    [
        ("/lesson/0", 404),
        ("/lesson/16", 404),
        ("/lesson/cat", 404),
        ("/api/lesson/pictures/drawn/400.png", 404),
        ("/api/lesson/pictures/drawn/-1.png", 404),
        ("/api/lesson/pictures/drawn/300.png?scrambled=true", 404),
        ("/api/lesson/pictures/classic/0.png", 404),
        ("/api/lesson/pictures/mine/0.png", 422),
        ("/api/lesson/checks/99/1", 422),
    ],
)
def test_what_is_not_there(server, path, status):
    assert server.host.get(path).status_code == status


def test_a_guest_can_take_the_lesson_and_it_leaves_no_runs(shared_server):
    guest = shared_server.guest()
    assert "<math" in guest.get("/lesson/5").text
    for name in FIGURES:
        assert ok(guest.post(f"/api/lesson/figures/{name}", json={}))["working"]
    assert ok(guest.post("/api/lesson/picture", files={"file": picture_file()}))["pixels"]
    assert guest.post("/api/lesson/picture", files={"file": b"no picture"}).status_code == 422
    assert ok(shared_server.host.get("/api/runs")) == []
