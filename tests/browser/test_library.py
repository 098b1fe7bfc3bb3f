import re
import zipfile
from io import BytesIO

import pytest
from playwright.sync_api import expect

from tests.browser.lab import at_step, finish, open_tool, ready, shown, upload
from tests.support import Server, ok, pets_zip, picture_file, pixels_of

MARKUP = "=<img src=x onerror=alert(1)>\"'&"


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    with Server(tmp_path_factory.mktemp("home")) as running:
        yield running


def test_a_zip_becomes_a_dataset_whose_names_stay_text_everywhere(visit, server):
    page = visit(f"{server.url}/datasets")
    with zipfile.ZipFile(messy := BytesIO(pets_zip()), "a") as archive:
        archive.writestr(f"pets/cat/{MARKUP}.jpg", "not a picture")
    page.set_input_files("[name=files]", upload(messy.getvalue(), "pets.zip"))
    page.click("summary")
    expect(page.locator("details li")).to_contain_text(
        f"pets/cat/{MARKUP}.jpg: This is not a picture"
    )

    cats = page.locator("[data-side='1']")
    cats.get_by_title("Remove", exact=True).first.click()
    cats.get_by_title("Move to the other class").nth(1).click()
    expect(page.locator("#preview [data-show=count]")).to_have_text(["Pictures: 8", "Pictures: 11"])
    for field, text in [("name", MARKUP), ("class1", f"{MARKUP}1"), ("class0", "{name}$&")]:
        page.fill(f"#preview [name={field}]", text)
    page.get_by_text("Save and open in the lab").click()

    finish(ready(page))
    expect(page.locator("[name=dataset]")).to_have_value(MARKUP)
    expect(shown(page, "verdict")).to_contain_text(f"{MARKUP}1")
    expect(shown(page, "class0")).to_have_text("{name}$&")
    expect(open_tool(page, "gallery").locator(".confusion")).to_contain_text(f"{MARKUP}1")
    open_tool(page, "compare").get_by_text("Pin this run").click()
    expect(page.locator("#tool-compare tbody")).to_contain_text(MARKUP)
    assert page.locator("img[src=x]").count() == 0

    page.goto(f"{server.url}/runs")
    page.get_by_text("Rename").first.click()
    page.get_by_label("Name").first.fill(f"{MARKUP}!")
    page.keyboard.press("Enter")
    expect(page.locator("h2").first).to_have_text(f"{MARKUP}!")
    page.get_by_text("Open", exact=True).first.click()
    at_step(page, 2000)

    page.goto(f"{server.url}/datasets")
    asked = []
    page.on("dialog", lambda dialog: (asked.append(dialog.message), dialog.accept()))
    page.locator("li", has_text=MARKUP).get_by_text("Delete").click()
    expect(page.locator("li", has_text=MARKUP)).to_have_count(0)
    assert asked == [f"Delete “{MARKUP}” together with the runs that use it (1)?"]


def test_two_heaps_keep_their_sides_whatever_the_files_are_called(visit, server):
    page = visit(f"{server.url}/datasets?lang=ru", phone=True)
    for y, name, colour in [(1, "test", (250, 0, 0)), (0, "a/b", (0, 0, 250))]:
        page.fill(f"#heaps [name=class{y}]", name)
        files = [
            upload(picture_file(colour, seed=i), f"{('cat', 'dog')[i % 2]}.{i}.png")
            for i in range(4 + y)
        ]
        page.set_input_files(f"[name=heap{y}]", files)
    page.get_by_text("Продолжить").tap()
    expect(page.locator("#preview [data-show=count]")).to_have_text(["Картинок: 5", "Картинок: 4"])
    page.get_by_text("Сохранить и открыть").tap()
    expect(page).to_have_url(re.compile("dataset=test"))
    dataset = ok(server.host.get("/api/datasets"))[-1]
    assert dataset["classes"] == ["a/b", "test"]
    assert (
        pixels_of(server.host.get(f"/api/datasets/{dataset['id']}/cover.png").content)[0, 0, 0]
        > 200
    )


def test_a_chosen_folder_is_read_and_a_bad_zip_is_explained(visit, server, tmp_path):
    page = visit(f"{server.url}/datasets")
    page.set_input_files("[name=files]", upload(pets_zip()[:-900], "pets.zip"))
    expect(page.locator("#failure")).to_contain_text("pets.zip")
    with zipfile.ZipFile(BytesIO(pets_zip(each=110, noise=0))) as archive:
        archive.extractall(tmp_path)
    page.set_input_files("[name=folder]", tmp_path / "pets")
    expect(page.locator("#preview [data-show=count]")).to_have_text(["Pictures: 110"] * 2)
    page.locator("#preview").get_by_text("Cancel").click()
    expect(page.locator("#whole")).to_be_visible()


def test_edits_in_a_preview_are_not_lost_by_a_slip(visit, server):
    with zipfile.ZipFile(three := BytesIO(pets_zip()), "a") as archive:
        for i in range(10):
            archive.writestr(f"pets/owl/{i}.png", picture_file(seed=100 + i))
    page = visit(f"{server.url}/datasets")
    page.set_input_files("[name=files]", upload(three.getvalue(), "three.zip"))
    page.locator("[data-side='1']").get_by_title("Move to the other class").first.click()
    page.fill("#preview [name=class0]", "Others")
    page.keyboard.press("Enter")
    for positive in ("owl", "cat"):
        page.select_option("[name=positive]", positive)
    asked = []
    page.on("dialog", lambda dialog: (asked.append(dialog.type), dialog.dismiss()))
    page.get_by_role("link", name="Runs").click(no_wait_after=True)
    expect(page.locator("#preview [data-show=count]")).to_have_text(["Pictures: 9", "Pictures: 21"])
    expect(page.locator("#preview [name=class0]")).to_have_value("Others")
    assert asked == ["beforeunload"]
