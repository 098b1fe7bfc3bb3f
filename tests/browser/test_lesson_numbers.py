"""The curriculum's numbers, read off the pages, and edits checked against plain arithmetic."""

import math
import re

import numpy as np
import pytest
from playwright.sync_api import expect

from tests import support
from tests.support import App, catlab

# A line's numbers in reading order. In MathML a minus is a token of its own.
READ = """line => [...line.querySelectorAll("mn, mo, mi")].flatMap((token, i, all) => {
    const sign = all[i - 1]?.textContent === "−" ? "-" : "";
    return token.localName === "mn" ? [sign + token.textContent] : [];
})"""

# chapter, then figure and line, then numbers that must appear there in this order
CURRICULUM = {
    2: {"pixel size": "64 64 3 12288", "pixel G": "20 64 30 3 1 3931 255"},
    4: {"stack X": "3 2 0.5 1.0 0.3 0.2 0.9 0.4", "stack Y": "1 2 1 0"},
    5: {
        "votes z": "0.6 -0.12 1.8 -0.9 1.38",
        "prediction z": "1.2 0.5 -0.4 0.3 2.0 0.9 -0.9 0.6 -0.12 1.8 -0.9 1.38",
        "prediction a": "0.799",
        "sigmoid table": "-5 -2 0 2 5 0.007 0.119 0.500 0.881 0.993",
    },
    6: {
        "loss L": "0.7 0.357",
        "loss ratio": "1.204 0.357 3.4",
        "loss table": "1 1 1 0 0.98 0.7 0.01 0.7 0.02 0.357 4.6 1.204",
    },
    7: {"cost sum": "0.357 1.204 0.357", "cost J": "3 0.639", "tuning J": "3 0.693"},
    8: {
        "fit x": "-1.5 -1 0.5 0.5 0.5 1 1 8",
        "fit y": "1 0 1 1 1 1 1 0",
        "landscapes squared": "1 1.000 1.681 0.1054",
        "landscapes cross-entropy": "1 -0.399 1.693 0.4498",
        "curvature cross-entropy": "0.105",
        "curvature squared": "-0.059",
    },
    9: {
        "step dz": "-0.201",
        "step dw": "-0.10 -0.06 -0.18",
        "step db": "-0.201",
        "step table": "1.210 -0.394 2.018 -0.880",
    },
    10: {
        "graph u": "1 5 5",
        "graph v": "2 5 7",
        "graph J": "21",
        "graph dv": "3",
        "graph da": "1 3",
        "graph db": "15",
        "graph dc": "1 3",
        "chain a": "0.69",
        "chain product": "-0.31",
        "nudge dz": "0.69 -0.31",
    },
    11: {"loop J": "0.693147"},
}


class Reader:
    def __init__(self, visit, server, language="en"):
        self.url, self.language = server.url, language
        self.page = visit(f"{server.url}/lesson?lang={language}")

    def open(self, chapter):
        self.page.goto(f"{self.url}/lesson/{chapter}")

    def settle(self):
        self.page.wait_for_selector("[aria-busy=true]", state="detached")

    def edit(self, figure, index=0, **values):
        for name, value in values.items():
            fields = self.page.locator(f"#{figure} [name={name}]")
            if fields.first.get_attribute("type") == "radio":
                fields.and_(self.page.locator(f"[value='{value}']")).check()
            else:
                fields.nth(index).fill(str(value))

    def line(self, where):
        self.settle()
        figure, key = where.split()
        return self.page.locator(f"#{figure} [data-line={key}]")

    def numbers(self, where):
        texts = self.line(where).evaluate(READ)
        assert ("." if self.language == "ru" else ",") not in "".join(texts)
        return [float(text.replace(",", ".")) for text in texts]

    def shows(self, where, expected):
        """Each expected number, to as many decimals as it is written with."""
        found = self.numbers(where)
        rest = iter(found)
        for text in expected.split():
            slack = 0.51 * 10 ** -len(text.partition(".")[2]) if "." in text else 0
            assert any(abs(number - float(text)) <= slack for number in rest), (where, text, found)

    def ends(self, where, *expected):
        assert self.numbers(where)[-len(expected) :] == pytest.approx(expected, abs=5.1e-4), where

    def counts(self, where):
        return [int(count) for count in self.line(where).locator("strong").all_inner_texts()]


@pytest.fixture(scope="module")
def classic_server(tmp_path_factory, shared_data):
    home = tmp_path_factory.mktemp("classic")
    assert catlab(home, "fetch", "--from", shared_data / "classic").returncode == 0
    with App(home) as running:
        yield running


@pytest.mark.parametrize("language", ["en", "ru"])
def test_every_worked_number_of_the_curriculum(visit, server, language):
    reader = Reader(visit, server, language)
    for chapter, lines in CURRICULUM.items():
        reader.open(chapter)
        for where, expected in lines.items():
            reader.shows(where, expected)
        if chapter == 8:
            reader.page.locator("#landscapes [data-set]").click()
            reader.shows("landscapes squared", "-0.648 2.823 0.0617")
            reader.shows("landscapes cross-entropy", "-0.399 1.693 0.4498")
            reader.edit("curvature", y=0)
            reader.ends("curvature squared", 0.021)
        if chapter == 10:
            reader.edit("nudge", h="0.000001")
            reader.shows("nudge measured", "0.000001 -0.31")


@pytest.mark.parametrize("language", ["en", "ru"])
def test_the_reference_results_on_the_classic_photos(visit, classic_server, language):
    reader = Reader(visit, classic_server, language)
    reader.open(4)
    reader.shows("columns bytes", "17 31 56 22 33")
    reader.shows("columns shapes", "12288 209 1 209")
    reader.edit("columns", wrong=1)
    reader.shows("columns bytes", "17 71 49 38 70")
    expect(reader.page.locator("#columns .on-show")).to_contain_text(re.compile("real|настоящие"))
    reader.open(9)
    expect(reader.line("rates safe")).to_have_count(0)
    reader.page.locator("#rates [data-set*=reveal]").click()
    reader.ends("rates safe", 0.0036)
    assert reader.counts("rates rises") == [154]
    reader.open(12)
    reader.shows("report table", "207 209 35 50 70 33 50 66")
    reader.shows("report b", "-0.015906")
    costs = re.findall(r"→ (\S+)", reader.line("report milestones").inner_text().replace(",", "."))
    published = [0.693147, 0.584508, 0.466949, 0.376007, 0.303273, 0.214820, 0.166521, 0.140872]
    assert list(map(float, costs)) == published
    reader.edit("report", alpha="0,003")
    reader.shows("report table", "0.193 0.67")


def sigma(z):
    return 1 / (1 + np.exp(-z))


def descend(X, Y, alpha, steps, w=0.0, b=0.0, squared=False):
    """The textbook loop, with examples as rows: the final w and b, and J at every step."""
    w, costs = np.full(X.shape[1], float(w)), []
    for step in range(steps + 1):
        a = sigma(X @ w + b)
        costs.append(np.mean((a - Y) ** 2 / 2 if squared else -np.log(np.where(Y, a, 1 - a))))
        dz = (a - Y) * (a * (1 - a) if squared else 1)
        if step < steps:
            w, b = w - alpha * dz @ X / len(Y), b - alpha * dz.mean()
    return w, b, costs


def test_edits_to_the_hand_sized_figures(visit, server):
    reader = Reader(visit, server)
    reader.open(4)
    reader.edit("stack", 1, second=0.75)
    reader.ends("stack X", 0.5, 1, 0.3, 0.75, 0.9, 0.4)

    reader.open(5)
    reader.edit("sigmoid", z="−1,5")
    reader.ends("sigmoid a", sigma(-1.5))
    reader.edit("prediction", 2, w=-3, x=0.4)
    reader.ends("prediction a", sigma(0.6 - 0.12 - 1.2 - 0.9))
    expect(reader.line("prediction verdict")).to_contain_text("not cat")
    reader.page.locator("#prediction [data-do=restore]").click()
    reader.ends("prediction a", 0.799)

    reader.open(6)
    reader.edit("loss", p=0.2, y=0)
    reader.ends("loss L", -math.log(0.8))
    reader.page.locator("#loss [type=range]").press("ArrowRight")
    reader.ends("loss L", -math.log(0.79))

    reader.open(7)
    reader.page.locator("[data-do=add]").click()
    reader.edit("cost", 3, p=0.05)
    reader.page.locator("[data-do=remove]").first.click()
    reader.page.locator("#cost select").nth(1).select_option("0")
    reader.ends("cost J", -math.log(0.3 * 0.3 * 0.05) / 3)

    X, Y = np.array([[-1.5, -1, 0.5, 0.5, 0.5, 1, 1, 8]]).T, np.array([1, 0, 1, 1, 1, 1, 1, 0])
    reader.open(8)
    reader.edit("landscapes", w=-1, b=4)
    w, b, costs = descend(X, Y, 1, 8000, -1, 4, squared=True)
    reader.ends("landscapes squared", w[0], b, costs[-1])
    reader.edit("landscapes", w=-3, b=-4)
    expect(reader.line("landscapes squared")).to_contain_text("plateau")
    reader.edit("curvature", z=1.5)
    below, at, above = ((sigma(1.5 + h) - 1) ** 2 / 2 for h in (-1e-3, 0, 1e-3))
    reader.ends("curvature squared", (below - 2 * at + above) / 1e-6)

    reader.open(9)
    reader.edit("step", alpha=2, y=0)
    reader.ends("step w_3", 2 - 2 * 0.9 * sigma(1.38))
    reader.edit("bowl", alpha=0.1, steps=25)
    w, b, costs = descend(X, Y, 0.1, 25, 3, -2)
    reader.ends("bowl end", w[0], b, costs[-1])

    reader.open(10)
    reader.edit("graph", a=-1, b=4, c=0.5)
    for key, value in {"J": 3, "db": 1.5, "dc": 12}.items():
        reader.ends(f"graph {key}", value)
    reader.edit("chain", z=-1, y=0)
    reader.ends("chain product", sigma(-1))
    reader.edit("nudge", h=2)
    reader.ends("nudge measured", math.log(sigma(-1.2) / sigma(2.8)) / 4)


def test_dragging_a_mark_changes_the_working(visit, server):
    reader = Reader(visit, server)

    def drag(figure, handle, dx, dy, field, index=0):
        reader.settle()
        grip = reader.page.locator(f"#{figure} .handle").nth(handle)
        grip.hover()
        box, mouse = grip.bounding_box(), reader.page.mouse
        mouse.down()
        mouse.move(box["x"] + dx, box["y"] + dy, steps=2)
        mouse.up()
        typed = reader.page.locator(f"#{figure} [name={field}]").nth(index).input_value()
        return float(typed.replace("−", "-"))

    reader.open(5)
    wind = drag("votes", 1, -300, 0, "w", 1)
    assert wind < -5
    reader.ends("votes z", 1.5 + 0.3 * wind)
    expect(reader.line("votes verdict")).to_contain_text("stay at home")
    reader.open(6)
    p = drag("loss", 0, -100, 0, "p")
    assert p < 0.6
    reader.ends("loss L", -math.log(p))
    reader.open(7)
    p = drag("cost", 1, 0, 60, "p", 1)
    assert p < 0.6
    reader.ends("cost J", -math.log(0.7 * (1 - p) * 0.7) / 3)
    w = drag("tuning", 0, 100, 0, "w")
    assert w > 1
    reader.ends("tuning J", -math.log(sigma(0.9 * w) * sigma(0.6 * w) * sigma(-0.4 * w)) / 3)


def test_edits_to_the_figures_on_pictures(visit, server):
    reader, drawn = Reader(visit, server), support.drawn()
    pixels, Y = drawn.train.pixels, drawn.train.labels
    X, test_X, test_Y = pixels / 255, drawn.test.pixels / 255, drawn.test.labels

    reader.open(1)
    for i in range(6):
        reader.edit("sorting", **{f"guess{i}": 1})
    expect(reader.line("sorting score")).to_contain_text("Sorted: 6 of 6. Right answers: you 3")
    expect(reader.page.locator("#sorting .on-show")).to_have_text("On show: drawings.")
    for card in reader.page.locator(".hand fieldset").all():
        number = int(re.search(r"(\d+)\.png", card.locator("img").get_attribute("src"))[1])
        label = "cat" if test_Y[number - len(Y)] else "not cat"
        expect(card).to_contain_text(f"Label: {label}")

    reader.edit("brightness", threshold=0.4)
    cats, others = (X[y == Y][:20].mean(axis=1) for y in (1, 0))
    reader.shows("brightness share", f"{(cats > 0.4).sum()} {(others <= 0.4).sum()} 40")

    reader.open(2)
    reader.edit("channels", 2, rgb=51)
    reader.ends("channels B", 0.2)
    reader.edit("pixel", row=63, column=1)
    reader.ends("pixel B", pixels[Y == 1][0].reshape(64, 64, 3)[63, 1, 2] / 255)

    reader.open(3)
    reader.edit("examples", i=17)
    reader.ends("examples x", *X[16, :3])
    reader.page.locator(".matrix button").last.click()
    reader.ends("examples y", 20, Y[19])

    reader.open(4)
    reader.edit("columns", i=8, wrong=1)
    reader.ends("columns bytes", *pixels.ravel()[7 :: len(Y)][:5])

    w, b, costs = descend(X, Y, 0.001, 30)
    reader.open(9)
    reader.edit("rates", alpha=0.001)
    assert reader.counts("rates rises") == [0]
    reader.ends("rates table", math.log(2), math.log(2), descend(X, Y, 0.001, 400)[2][-1])

    reader.open(11)
    reader.edit("loop", alpha=0.001, step=30)
    reader.ends("loop J", costs[-1])
    reader.ends("loop z", *(X[:3] @ w + b))

    reader.open(12)
    reader.edit("report", alpha=0.001, steps=30)
    right = [((x @ w + b > 0) == y).sum() for x, y in ((X, Y), (test_X, test_Y))]
    reader.shows("report table", f"{right[0]} 300 {right[1]} 100 {costs[-1]:.3f}")
    reader.edit("mistakes", steps=10)
    w, b, _ = descend(X, Y, 0.005, 10)
    z = test_X @ w + b
    assert reader.counts("mistakes count") == [((z > 0) != test_Y).sum()]
    worst = len(Y) + np.argmax(np.where(test_Y, -z, z))
    assert reader.page.locator("#mistakes img").first.get_attribute("src").endswith(f"/{worst}.png")
