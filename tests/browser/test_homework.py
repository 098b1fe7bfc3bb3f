"""From the lesson's contents to printed sheets."""

import re

from playwright.sync_api import expect


def test_the_host_previews_downloads_and_prints_a_variant_to_a_page(visit, server, tmp_path):
    page = visit(f"{server.url}/lesson?lang=ru")
    page.click("a[href='/homework']")
    page.uncheck("#every")
    expect(page.locator("#preview")).to_contain_text("Выберите хотя бы одну главу")
    page.check("[name=chapter][value='6']")
    page.fill("[name=variants]", "4")
    page.wait_for_url("**/homework?chapters=6&variants=4*")
    expect(page.locator(".variant .sum")).to_have_count(1)
    expect(page.locator(".solutions")).to_be_hidden()
    page.click("summary")
    expect(page.locator(".solutions")).to_be_visible()
    page.emulate_media(media="print")
    expect(page.locator(".solutions")).to_be_hidden()
    page.emulate_media(media="null")
    page.check("#every")
    with page.expect_download() as download:
        page.click("#preview .primary")  # waits until the links have caught up
    download.value.save_as(file := tmp_path / "sheets.html")
    asked = page.locator(".variant").text_content()

    page.goto(file.as_uri())
    assert page.locator(".variant").first.text_content() == asked
    assert page.evaluate("document.fonts.ready.then(all => [...all][0].status)") == "loaded"
    for size in ("A4", "Letter"):
        assert len(re.findall(rb"/Type /Page\b", page.pdf(format=size))) == 4
