"""Experiments, schedules of α and refusals, as the lab's address reaches them."""

import pytest

from tests.support import control, new_run, ok


@pytest.fixture
def host(server):
    return server.host


def alphas(host, run):
    return ok(host.get(f"/api/runs/{run['id']}/frame"))["alphas"]


def test_an_experiment_can_arrive_trained(host):
    run = new_run(host, experiment="zigzag", step=20)
    assert (run["step"], run["status"], run["alpha"]) == (20, "paused", 0.0035)
    assert ok(host.get(f"/api/runs/{run['id']}/frame"))["diagnosis"] == "zigzag"


def test_a_schedule_survives_a_reset_until_alpha_is_set_by_hand(host):
    run = new_run(host, alpha=0.002, changes=[[100, 0.01]], step=150)
    assert alphas(host, control(host, run, "reset")) == [[0, 0.002], [100, 0.01]]
    control(host, run, "seek", step=50)
    branch = ok(host.patch(f"/api/runs/{run['id']}", json={"alpha": 0.002}))
    assert (branch["id"] != run["id"], alphas(host, branch)) == (True, [[0, 0.002]])
    ok(host.patch(f"/api/runs/{branch['id']}", json={"alpha": 0.001}))
    assert alphas(host, control(host, branch, "reset")) == [[0, 0.001]]


@pytest.mark.parametrize(
    ("body", "detail"),
    [
        ({"changes": [[5]]}, "Значение «changes» записано в виде, который catlab не понимает."),
        ({"steps": 1.5}, "Значение «steps» должно быть целым числом."),
        ({"alpha": "x"}, "Значение «alpha» должно быть числом."),
        ({"center": "x"}, "Значение «center» должно быть true или false."),
        ({"start": "x"}, "Значение «start» должно быть одним из этих: zeros, random."),
        ({"changes": [[1, 1]] * 201}, "Значение «changes» слишком длинное: предел — 200."),
        ({"al pha": 1}, "Настройки «al pha» не существует."),
        ([], "Значение «body» записано в виде, который catlab не понимает."),
    ],
)
def test_a_refusal_holds_none_of_the_validators_words(host, body, detail):
    answer = host.post("/api/runs?lang=ru", json=body)
    assert (answer.status_code, answer.json()["detail"]) == (422, detail)
