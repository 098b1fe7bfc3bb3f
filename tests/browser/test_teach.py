"""The dialog "Teach it"."""

from playwright.sync_api import expect

from tests.browser.lab import ready, upload
from tests.support import picture_file


def test_teaching_shows_before_and_after_and_can_be_undone(server, visit):
    page = ready(visit(f"{server.url}/?dataset=drawn&steps=100"))
    dialog, pictures = page.locator("#teach"), page.locator("#teach li")
    page.click("[data-do=teach]")
    expect(page.locator("#teach:not([aria-busy]) .y0")).to_have_text("not cat")
    page.click("#teach button.y0")
    expect(pictures).to_contain_text("it is a test picture")

    files = [upload(picture_file(size=(300, 300), seed=seed)) for seed in (1, 2)]
    page.set_input_files("#teach input", [*files, upload(b"words", "notes.txt")])
    expect(page.locator("#teach:not([aria-busy]) .problem")).to_contain_text("notes.txt")
    page.dblclick("#teach button.y0")
    expect(page.locator("#teach li[data-fate=added]")).to_have_count(2)
    expect(pictures.first).to_contain_text("Before: Don’t know")
    expect(pictures.first).to_contain_text("Now: cat")  # they are as orange as the drawn cats
    expect(dialog).to_contain_text("still wrong on: 2")
    expect(dialog).not_to_contain_text("proves little")
    page.click("#teach:not([aria-busy]) button.y1")
    expect(page.locator("#teach li[data-fate=corrected]")).to_have_count(2)
    expect(dialog).to_contain_text("proves little")
    expect(dialog).to_contain_text("taught: 2, in your working copy “Drawn cats + my pictures”")

    page.reload()
    ready(page).click("[data-do=teach]")
    page.dblclick("#teach:not([aria-busy]) [data-do=undo]")
    expect(dialog).to_contain_text("Undone.")
    expect(dialog).to_contain_text("taught: 2")
