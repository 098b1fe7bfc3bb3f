import re
import zipfile
from io import BytesIO

import pytest
from playwright.sync_api import expect

from tests.browser.lab import at_step, finish, open_tool, ready, shown, upload
from tests.data.copied import copies_zip
from tests.support import (
    App,
    control,
    import_zip,
    new_run,
    ok,
    pets_zip,
    picture_file,
    pixels_of,
)

MARKUP = "=<img src=x onerror=alert(1)>\"'&"


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    with App(tmp_path_factory.mktemp("home")) as running:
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
    expect(page.locator(".verdict")).to_contain_text(f"{MARKUP}1")
    expect(page.locator("#sigmoid")).to_contain_text("says “{name}$&”")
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


def counts(page):
    return page.locator("#preview [data-show=count]")


def go_back(page):
    """To the very page that was left, marked with `window.left`, and not to a new load of it."""
    page.go_back(wait_until="commit")
    page.wait_for_function("() => window.left")


def test_back_shows_what_is_true_now(visit, server):
    page = visit(f"{server.url}/datasets")
    page.set_input_files("[name=files]", upload(pets_zip(), "returned.zip"))
    page.evaluate("window.left = true")
    page.get_by_text("Save and open in the lab").dblclick()
    ready(page)
    go_back(page)
    expect(page.locator("#preview")).to_be_hidden()
    expect(page.locator(".shelf li", has_text="returned")).to_have_count(1)

    run = new_run(server.host, dataset="returned", steps=20)
    control(server.host, run, "step")
    page.goto(f"{server.url}/runs")
    row = page.locator(".shelf li", has_text="returned")
    expect(row).to_contain_text("Steps: 1,")
    page.evaluate("window.left = true")
    row.get_by_text("Open", exact=True).click()
    finish(ready(page))
    go_back(page)
    expect(row).to_contain_text("Steps: 20,")
    expect(row.get_by_text("The model")).to_have_attribute("href", re.compile("step=20$"))


def test_a_list_follows_other_tabs_and_keeps_a_half_typed_name(visit, server):
    first, second = (import_zip(server.host, pets_zip(), name) for name in ("first", "second"))
    page = visit(f"{server.url}/datasets")
    page.locator("li", has_text="second").get_by_text("Rename").click()
    page.keyboard.type("Drawn")
    ok(server.host.delete(f"/api/datasets/{first['id']}"))
    expect(page.locator("li", has_text="first")).to_have_count(0)
    page.keyboard.type(" cats\n")
    asked = []
    page.on("dialog", lambda dialog: (asked.append(dialog.message), dialog.dismiss()))
    row = page.locator("li", has_text="Drawn cats (yours)")
    row.get_by_text("Delete").dblclick()
    ok(server.host.patch(f"/api/datasets/{second['id']}", json={"name": "third"}))
    expect(row).to_have_count(0)
    assert asked == ["Delete “Drawn cats”?"]


@pytest.mark.parametrize("phone", [False, True])
def test_a_double_press_moves_one_picture_and_cancel_asks(visit, server, phone):
    page = visit(f"{server.url}/datasets", phone=phone)
    page.set_input_files("[name=files]", upload(pets_zip(), "pets.zip"))
    move = page.locator("[data-side='1']").get_by_title("Move to the other class").first
    if phone:
        move.scroll_into_view_if_needed()
        box = move.bounding_box()
        for _ in range(2):
            page.touchscreen.tap(box["x"] + 9, box["y"] + 9)
    else:
        move.dblclick()
    expect(counts(page)).to_have_text(["Pictures: 9", "Pictures: 11"])
    expect(page.locator("[data-side='0'] figcaption")).to_have_text(["moved"])
    move.focus()
    for _ in range(3):
        page.keyboard.down("Enter")
    page.keyboard.up("Enter")
    expect(counts(page)).to_have_text(["Pictures: 8", "Pictures: 12"])

    page.fill("#preview [name=class0]", "wolf")
    page.select_option("[name=positive]", label="wolf")
    page.fill("#preview [name=class0]", "lynx")
    expect(page.locator("[name=positive] option")).to_have_text(["lynx", "wolf"])
    page.once("dialog", lambda dialog: dialog.dismiss())
    page.locator("#preview").get_by_text("Cancel").press("Enter")
    expect(page.locator("#preview")).to_be_visible()
    page.once("dialog", lambda dialog: dialog.accept())
    page.locator("#preview").get_by_text("Cancel").press("Enter")
    expect(page.locator("#whole")).to_be_visible()


def test_a_copy_of_a_built_in_set_has_its_own_title_and_speaks_russian(visit, server):
    page = visit(f"{server.url}/datasets?lang=ru")
    title = page.locator(".shelf h2").first.inner_text()
    page.locator(".shelf").get_by_role("button").first.click()
    expect(page.locator("#preview [name=name]")).to_have_value(f"{title} (копия)")
    expect(page.locator("[name=positive] option")).to_have_text(["не кот", "кот"])
    expect(page.locator("#preview [name=class0]")).to_have_value("не кот")
    page.get_by_text("Сохранить и открыть").click()
    expect(page).to_have_url(re.compile("dataset="))
    assert ok(server.host.get("/api/datasets"))[-1]["classes"] == ["non-cat", "cat"]


def test_messages_call_the_heaps_by_their_typed_names(visit, server):
    page = visit(f"{server.url}/datasets")
    page.fill("#heaps [name=class1]", "owls")
    page.set_input_files("[name=heap1]", [upload(picture_file()), upload(b"no", "bad.jpg")])
    page.set_input_files("[name=heap0]", upload(b"no", "worse.jpg"))
    page.get_by_text("Continue").click()
    expect(page.locator("#failure")).to_contain_text("not cat/worse.jpg")
    assert "heap" not in page.inner_text("#failure")
    page.set_input_files("[name=heap0]", upload(picture_file(seed=1)))
    page.get_by_text("Continue").click()
    expect(page.locator("details")).to_contain_text("owls/bad.jpg")
    expect(page.get_by_alt_text("owls/photo.png")).to_be_visible()


def test_copies_are_counted_in_the_preview_and_beside_the_score(visit, server):
    page = visit(f"{server.url}/datasets")
    page.set_input_files("[name=files]", upload(copies_zip(), "copies.zip"))
    expect(shown(page, "copies")).to_have_text(
        "Test pictures that are also training pictures: 3. "
        "Pictures with an exact copy in the other class: 2."
    )
    expect(page.locator("figcaption")).to_have_text(["copy"] * 6)
    page.get_by_label("Remove: test/dog/1.png").click()
    left = "Test pictures that are also training pictures: 2."
    expect(shown(page, "copies")).to_have_text(left)
    page.get_by_text("Save and open in the lab").click()
    ready(page).locator(".stage-sides button").last.click()
    expect(shown(page, "copies", "#sigmoid")).to_have_text("also in training: 2")
    page.click("[data-do=why]")
    expect(page.get_by_text(left)).to_be_visible()


def test_a_table_of_labels_and_a_teachable_machine_project_get_through(visit, server):
    pictures = [upload(picture_file(seed=i), f"{i}.png") for i in range(5)]
    table = "file,label\n" + "".join(f"{i}.png,{'cat' if i < 3 else 'owl'}\n" for i in range(5))
    page = visit(f"{server.url}/datasets")
    page.set_input_files("[name=files]", [*pictures, upload(table.encode(), "labels.csv")])
    expect(counts(page)).to_have_text(["Pictures: 3", "Pictures: 2"])
    page.locator("#preview").get_by_text("Cancel").click()

    with zipfile.ZipFile(project := BytesIO(), "w") as archive:
        archive.writestr("manifest.json", "{}")
        for i, name in enumerate(["cat", "cat", "wall"]):
            archive.writestr(f"{name}-!-{i}.jpg", picture_file(seed=i))
    page.set_input_files("[name=files]", upload(project.getvalue(), "project.tm"))
    expect(counts(page)).to_have_text(["Pictures: 2", "Pictures: 1"])
    expect(page.locator("#preview [name=name]")).to_have_value("project")
