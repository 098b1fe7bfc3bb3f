"""What a user has made survives a change of run or dataset, or they are told."""

import pytest
from playwright.sync_api import expect

from tests.browser.lab import (
    at_step,
    choose,
    finish,
    open_tool,
    ready,
    run_path,
    set_field,
    shown,
    upload,
)
from tests.support import App, import_zip, ok, pets_zip, wait_for


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    with App(tmp_path_factory.mktemp("home")) as running:
        for each, name in [(10, "older"), (15, "newer")]:
            import_zip(running.host, pets_zip(each), name)
        yield running


def test_a_loaded_model_stays_on_the_dataset_on_show(visit, server):
    page = finish(ready(visit(f"{server.url}/?dataset=older&steps=20")))
    cost = shown(page, "J").inner_text()
    model = server.host.get(f"{run_path(page)}/model.npz").content
    open_tool(page, "save")
    expect(page.get_by_text("opens only for you")).to_be_visible()
    page.set_input_files("[name=model]", upload(model, "model.npz"))
    at_step(page, 0)
    expect(page.locator("#notice")).to_contain_text("“older”")
    expect(shown(page, "J")).to_have_text(cost)

    open_tool(page, "compare").get_by_text("Pin this run").click()
    expect(page.locator("#tool-compare tbody")).to_contain_text("From a loaded model")
    expect(page.get_by_role("button", name="Repeat")).to_have_count(0)
    choose(page, "dataset", "newer")
    expect(page.locator("#notice")).to_contain_text("does not start from the loaded model")


def test_a_pin_can_be_repeated_after_its_dataset_is_renamed(visit, server):
    dataset = import_zip(server.host, pets_zip(), "before")
    page = finish(ready(visit(f"{server.url}/?dataset=before&steps=20")))
    open_tool(page, "compare").get_by_text("Pin this run").click()
    ok(server.host.patch(f"/api/datasets/{dataset['id']}", json={"name": "after"}))
    page.get_by_role("button", name="Repeat").click()
    expect(page.locator("[name=dataset]")).to_have_value("after")


def test_the_lab_says_what_another_tab_did_to_its_run_and_dataset(visit, server):
    dataset = f"/api/datasets/{import_zip(server.host, pets_zip(), 'mine')['id']}"
    page = finish(ready(visit(f"{server.url}/?dataset=mine&steps=20")))
    notice, chosen = page.locator("#notice span"), page.locator("[name=dataset]")
    ok(server.host.patch(run_path(page), json={"name": "best"}))
    expect(notice).to_have_text("This run is now called “best”.")
    ok(server.host.patch(dataset, json={"name": "ours"}))
    expect(notice).to_have_text("The dataset “mine” is now called “ours”.")
    expect(chosen).to_have_value("ours")
    assert "dataset=ours" in page.url

    ok(server.host.patch(dataset, json={"name": "theirs"}))
    ok(server.host.delete(run_path(page)))
    expect(notice).to_have_text("That run is gone, so here is a new one like it.")
    expect(chosen).to_have_value("theirs")
    ok(server.host.delete(f"{dataset}?with_runs=true"))
    expect(notice).to_have_text("The dataset “theirs” has been deleted.")
    expect(chosen).to_have_value("drawn")


def test_a_run_that_is_left_stops_and_one_that_is_opened_plays_on(visit, server):
    page = ready(visit(f"{server.url}/?dataset=older"))
    choose(page, "speed", "1")
    page.click("#controls .play")
    at_step(page, 1)
    path = run_path(page)
    ready(visit(f"{server.url}/?run={path.rpartition('/')[2]}"))
    assert ok(server.host.get(path))["status"] == "playing"
    choose(page, "dataset", "newer")
    wait_for(lambda: ok(server.host.get(path))["status"] == "paused")


def test_a_reset_keeps_the_painting_and_the_unsent_what_if(visit, server):
    page = finish(ready(visit(f"{server.url}/?steps=20")))
    set_field(page, "steps", "10")
    expect(page.locator("#notice")).to_contain_text("already past step 10")
    page.fill("[name=l2]", "0.5")
    easel = open_tool(page, "fool").locator(".easel canvas")
    expect(shown(page, "flipped")).not_to_be_empty()
    page.click("[data-do=mirror]")
    painting = easel.evaluate("canvas => canvas.toDataURL()")
    page.click("[data-do=reset]")
    at_step(page, 0)
    finish(page)
    assert easel.evaluate("canvas => canvas.toDataURL()") == painting

    open_tool(page, "whatif").get_by_text("Train this way").click()
    expect(page.locator("#about-run")).to_contain_text("0.5")
    expect(page.locator("[name=steps]")).to_have_value("20")
    expect(open_tool(page, "weight")).to_contain_text("adds λ·w")


def test_a_link_from_a_shared_lab_has_the_address_that_students_use(visit, tmp_path):
    with App(tmp_path, share=True, public_url="http://classroom.test") as shared:
        link = open_tool(ready(visit(shared.link)), "save").locator("[name=link]")
        expect(link).to_have_value("http://classroom.test/?dataset=drawn&alpha=0.002")
