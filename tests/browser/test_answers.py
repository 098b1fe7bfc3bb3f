import pytest
from playwright.sync_api import expect

from tests.browser.test_class import start_class
from tests.support import KEY, App


def press(page, action):
    page.locator(f"[data-do={action}]:visible").first.click()


@pytest.fixture
def school(tmp_path):
    with App(tmp_path, share=True) as server:
        yield f"http://classroom.test:{server.port}"


def test_questions_from_the_class_screen_to_the_report(visit, school):
    teacher = visit(f"{school}/?key={KEY}&lang=ru")
    phone = visit(f"{school}/join/{start_class(teacher)}?lang=ru", phone=True)
    phone.locator("#nickname summary").tap()
    phone.fill("[name=nickname]", "<i>Аня</i>")
    phone.keyboard.press("Enter")
    expect(phone.locator("#nickname bdi")).to_have_text("<i>Аня</i>")

    teacher.click("#class-ask-tab")
    for chapter in ("7", "10"):
        teacher.select_option("#class [name=chapter]", chapter)
        press(teacher, "ask-check")
        phone.fill("#question [name=answer]", "777")
        phone.keyboard.press("Enter")
        expect(teacher.locator("[data-show=answered]")).to_have_text("1")
        press(teacher, "reveal")
        expect(phone.locator(".own-mark")).to_contain_text("неверен")
        for part in ("[data-do=unask]", "[data-html=outcome]"):
            expect(teacher.locator(part)).to_be_in_viewport(ratio=0.99)
    phone.reload()
    expect(phone.locator(".own-mark")).to_contain_text("неверен")

    press(teacher, "type")
    teacher.fill("[name=text]", "<b>2 + 2</b>?")
    teacher.fill("[name=options]", "три\n<u>четыре</u>\n")
    teacher.fill("[name=right]", "2")
    teacher.keyboard.press("Enter")
    phone.get_by_role("button", name="<u>четыре</u>").tap()
    expect(teacher.locator("[data-show=answered]")).to_have_text("1")
    press(teacher, "reveal")
    expect(phone.locator(".own-mark")).to_contain_text("✓")
    teacher.keyboard.press("Escape")
    expect(teacher.locator("#class")).to_be_hidden()

    teacher.click("#start-class")
    teacher.click("#class-ask-tab")
    press(teacher, "report")
    row = teacher.locator(".report tr").nth(1)
    expect(row).to_have_text("Ученик 11✗✗✓")
    teacher.check("[name=names]")
    expect(row).to_contain_text("<i>Аня</i>")
    row.get_by_role("button").click()
    expect(row).to_contain_text("Ученик 1")

    press(teacher, "end")
    with teacher.expect_download() as download:
        teacher.locator(".ending a").first.click()
    assert '"Ученик 1";"1";"3"' in download.value.path().read_text(encoding="utf-8-sig")
    teacher.click(".ending [value=end]")
    expect(phone.locator("#nickname")).to_be_hidden()


def test_questions_from_a_slide_give_nothing_away(visit, school):
    teacher = visit(f"{school}/?key={KEY}")
    phone = visit(f"{school}/join/{start_class(teacher)}", phone=True)
    teacher.goto(f"{school}/lesson/5?present#sigmoid")
    teacher.fill("#sigmoid [name=z]", "-1")
    press(teacher, "ask-class")
    press(teacher, "ask-figure")
    phone.fill("#question [name=answer]", "0.73")
    phone.keyboard.press("Enter")
    expect(phone.locator("iframe")).to_be_hidden()
    teacher.keyboard.press("Escape")
    expect(teacher.locator("#sigmoid .working")).to_be_hidden()
    press(teacher, "ask-class")
    expect(teacher.locator("[data-show=answered]")).to_have_text("1")
    press(teacher, "reveal")
    expect(phone.locator(".own-mark")).to_contain_text("The exponent is")
    expect(teacher.locator(".choices .slip b")).to_have_text("1")
    expect(phone.locator("iframe")).to_be_visible()
    teacher.keyboard.press("Escape")
    expect(teacher.locator("#sigmoid .working")).to_be_visible()

    press(teacher, "ask-class")
    press(teacher, "ask-why")
    phone.locator(".choices button").first.tap()
    teacher.goto(f"{school}/lesson/9?present")
    press(teacher, "ask-class")
    expect(teacher.locator("#class-question .poll")).to_be_hidden()
    press(teacher, "ask-why")
    press(teacher, "reveal")
    expect(phone.locator(".own-mark")).to_have_text("You did not answer.")
