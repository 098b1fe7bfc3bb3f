"""Markup and a leading = stay text, from a CSV of labels to the phones and the report."""

import csv
import html
import io
import zipfile

from tests.support import App, import_zip, ok, picture_file
from tests.web.test_answers import answer, ask, name, reveal, sheet
from tests.web.test_lead import go, load
from tests.web.test_rooms import join, start_class

MARKUP, FORMULA = "<img src=x>{0}", '=1+1;"a",@b'


def labelled_zip():
    with zipfile.ZipFile(file := io.BytesIO(), "w") as archive:
        table = csv.writer(text := io.StringIO())
        table.writerow(["file", "label"])
        for i in range(10):
            archive.writestr(f"{i}.png", picture_file(seed=i))
            table.writerow([f"{i}.png", [MARKUP, FORMULA][i % 2]])
        archive.writestr("labels.csv", text.getvalue())
    return file.getvalue()


def test_labels_nicknames_questions_and_plans_stay_text(tmp_path):
    with App(tmp_path, share=True) as server:
        host = server.host
        classes = import_zip(host, labelled_zip(), MARKUP)["classes"]
        assert set(classes) == {MARKUP, FORMULA}
        run, room = start_class(server, dataset=MARKUP)
        ok(host.put(f"{room}/shown", json={"run": run["id"]}))
        phones = [join(server, room) for _ in classes]
        for phone, text in zip(phones, classes, strict=True):
            name(phone, room, text)

        def answered(question):
            for choice, phone in enumerate(phones):
                answer(phone, room, question, str(choice))
            return reveal(server, room)

        answered(ask(server, room, kind="picture"))
        typed = answered(ask(server, room, kind="typed", text=FORMULA, options=classes, right=0))
        ok(load(host, f"# {MARKUP}\nask {MARKUP}\n+ {classes[0]}\n- {classes[1]}\n> {MARKUP}"))
        go(host, "own")
        planned = answered(ok(phones[0].get(f"{room}/snapshot"))["room"]["question"])
        for question in (typed, planned):  # pages take options as HTML
            options = [option["ru"] for option in question["prompt"]["options"]]
            assert options == [*map(html.escape, classes)]

        for path in ("/", "/datasets", "/runs", "/plans", "/plans/question", "/desk"):
            assert MARKUP not in host.get(path).raise_for_status().text
        for language in ("en", "ru"):
            head, *rows = sheet(server, room, language)
            assert all(cell[0].isalpha() for cell in head)
            assert [[row[0], *row[4::3]] for row in rows] == [[f"'{text}"] * 4 for text in classes]
