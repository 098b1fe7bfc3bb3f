"""Branches, the address, and the way between the lesson and the lab."""

from playwright.sync_api import expect

from tests.browser.lab import at_step, ready, run_path, set_field, shown
from tests.support import ok


def rewind(page, step):
    page.locator("[name=timeline]").fill(str(step))
    at_step(page, step)


def test_a_branch_says_so_and_leads_back_even_when_the_original_is_gone(visit, shared_server):
    page = ready(visit(f"{shared_server.url}/?alpha=0.002&changes=100~0.01&step=150"))
    at_step(page, 150)
    original, cost = run_path(page), shown(page, "J").inner_text()
    rewind(page, 50)
    expect(page.locator("#planned")).to_contain_text("At step 100, α changes to 0.01.")
    set_field(page, "alpha", "0.002")
    expect(page.locator("#branch")).to_contain_text("a branch from step 50")
    expect(page.locator("#planned")).to_be_hidden()
    page.reload()
    page.get_by_text("Back to the original").click()
    expect(page.locator("#planned")).to_be_visible()
    assert run_path(page) == original

    page.get_by_text("Keep the present α").click()
    expect(page.locator("#branch")).to_be_visible()
    assert page.evaluate("path => fetch(path, {method: 'DELETE'}).then(r => r.ok)", original)
    page.get_by_text("Back to the original").click()
    expect(page.locator("#branch")).to_be_hidden()
    at_step(page, 50)
    rewind(page, 150)
    expect(shown(page, "J")).to_have_text(cost)


def test_a_chapters_link_arrives_trained_and_back_finds_each_earlier_run(visit, server):
    page = ready(visit(f"{server.url}/?alpha=0.001&step=7"))
    at_step(page, 7)
    first = run_path(page)
    page.goto(f"{server.url}/lesson/5")
    page.get_by_text("See the weights as a picture").click()
    at_step(page, 2000)
    assert ok(server.host.get(run_path(page)))["reached"] == 2000
    page.reload()
    at_step(page, 2000)
    expect(page.locator("#look")).to_be_in_viewport()
    page.click("[data-do=reset]")
    expect(page.locator("#look")).to_have_count(0)
    page.get_by_text("Back to chapter 5").click()
    expect(page.get_by_text("See the weights as a picture")).to_be_in_viewport()
    page.evaluate("history.go(-3)")
    at_step(page, 7)
    assert run_path(page) == first


def test_a_wrong_address_is_explained_and_leaves_a_working_lab(visit, server):
    page = visit(f"{server.url}/healthz")
    for query, words in [("experiment=foo", "no experiment named “foo”"), ("changes=5", "step~α")]:
        page.goto(f"{server.url}/?{query}&from=<b>hello")
        expect(ready(page).locator("#notice")).to_contain_text(words)
        expect(page.locator("#visit")).to_have_count(0)
        page.click("[data-do=forward]")
        at_step(page, 1)
    page.get_by_role("link", name="Zigzag").click()
    expect(shown(page, "story")).to_contain_text("zigzags")
