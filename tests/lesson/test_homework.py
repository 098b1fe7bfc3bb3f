"""Homework: the variants, the Moodle bank as Moodle would mark it, and the key."""

import html
import math
import re
from xml.etree import ElementTree

import pytest
from math_core import LatexToMathML

from catlab.lesson.chapters import CHAPTERS
from catlab.lesson.homework import moodle, paper
from catlab.lesson.homework.variants import make_homework
from catlab.lesson.why import why_question
from tests.support import catlab


def test_variants_differ_and_more_of_them_keep_the_first():
    homework = make_homework(None, 30, 0)
    assert tuple(homework.checks) == CHAPTERS
    for column in zip(*map(homework.variant, range(1, 31)), strict=True):
        assert len({check.question_html("en") for check in column}) == 30
    assert homework.shortages("en") == []
    assert make_homework("5", 31, 0).checks[5][:30] == homework.checks[5]
    assert make_homework("5", 30, 1).checks[5] != homework.checks[5]


def test_a_chapter_that_runs_out_says_so(tmp_path):
    bank = tmp_path / "bank.xml"
    done = catlab(tmp_path, "homework", "--chapters", 8, "--variants", 200, "--moodle", bank)
    asked = [
        question.findtext("questiontext/text")
        for question in ElementTree.parse(bank).findall("question[@type='numerical']")
    ]
    assert 30 < len(set(asked)) == len(asked) <= 120  # 60 misses, two labels
    assert f"Chapter 8 gave only {len(asked)} different questions for 200" in done.stderr


def first_match(question, typed):
    for answer in question.findall("answer"):
        room = float(answer.findtext("tolerance")) + 1e-12
        if abs(typed - float(answer.findtext("text"))) <= room:
            return answer.get("fraction"), answer.findtext("feedback/text")
    return "0", ""


@pytest.mark.parametrize("language", ["en", "ru"])
def test_the_bank_marks_as_the_lesson_does_in_standard_tex(language):
    homework = make_homework(None, 4, 7)
    quiz = ElementTree.fromstring(moodle.question_bank(homework, language))
    kinds = [question.get("type") for question in quiz]
    count = len(CHAPTERS)
    assert (
        kinds == ["category", *["numerical"] * 4] * count + ["category"] + ["multichoice"] * count
    )
    assert len({path.text for path in quiz.findall("question/category/text")}) == count + 1

    checks = [check for chapter in homework.checks.values() for check in chapter]
    for question, check in zip(quiz.findall("*[@type='numerical']"), checks, strict=True):
        assert r"\(" in question.findtext("generalfeedback/text")
        for step in (-0.02, -0.01, 0, 0.01, 0.02):
            typed = round(check.answer + step, 2)
            assert (first_match(question, typed)[0] == "100") == check.is_right(str(typed))
        for slip in check.slips:
            said = slip.html(language, moodle.PlainTexSheet)
            assert first_match(question, round(slip.value, 2)) == ("0", said)
    for question, chapter in zip(quiz.findall("*[@type='multichoice']"), CHAPTERS, strict=True):
        fractions = [answer.get("fraction") for answer in question.findall("answer")]
        assert sorted(fractions) == ["0", "0", "0", "100"]
        assert fractions.index("100") == why_question(chapter, language).right

    text = "".join(quiz.itertext()).replace("$course$", "")
    assert set(re.findall(r"<(\w+)", text)) <= {"p", "br", "em", "strong", "code"}
    assert "$" not in text
    without_macros = LatexToMathML()
    for tex in set(re.findall(r"\\\((.*?)\\\)", text)):
        without_macros.convert_with_local_state(html.unescape(tex), displaystyle=False)
        assert not re.search(r"\d\.\d" if language == "ru" else r"\{,\}", tex)


def test_the_key_answers_what_the_sheets_ask():
    homework = make_homework("6", 12, 3)
    pages = paper.sheets(homework, "en").split("<article")[1:]
    rows = re.findall(r"<td>(.*?)</td>\s*<td>(.)</td>", paper.key(homework, "en"))
    why = why_question(6, "en")
    for page, (answer, letter) in zip(pages, rows, strict=True):
        p, y = map(float, re.findall("<mn>(.*?)</mn>", page)[:2])
        assert float(answer) == round(-math.log(p if y else 1 - p), 2)
        assert f"<b>{letter}</b><span>{why.options[why.right].html}</span>" in page
        assert set(re.findall('data-line="(.*?)"', page)) == {"question", "precision"}
        assert "--seed" not in page
    assert len({letter for _, letter in rows}) > 1


def test_the_command_and_the_page_give_the_same_files(tmp_path, shared_server):
    options = {"chapters": "5-7", "variants": 3, "lang": "ru", "seed": 12}
    args = [part for name, value in options.items() for part in (f"--{name}", value)]
    files = ["--moodle", tmp_path / "a.xml", "--sheets", tmp_path / "a.html"]
    assert catlab(tmp_path, "homework", *args, *files).returncode == 0
    names = {"moodle.xml": "a.xml", "sheets.html": "a.html", "key.html": "a-key.html"}
    guest = shared_server.guest()
    for served, saved in names.items():
        path = f"/homework/{served}"
        assert (
            shared_server.host.get(path, params=options).content == (tmp_path / saved).read_bytes()
        )
        assert guest.get(path, params=options).status_code == 403
    assert "/homework" not in guest.get("/lesson").text


def test_each_new_homework_draws_a_seed_that_makes_it_again(tmp_path, shared_server):
    def made(*seed):
        sheets = tmp_path / "a.html"
        done = catlab(tmp_path, "homework", "--chapters", 5, "--sheets", sheets, *seed)
        return done.stdout.split()[-1], sheets.read_bytes()

    seed, sheets = made()
    assert made()[1] != sheets == made("--seed", seed)[1]
    assert seed.encode() not in sheets
    first, second = (shared_server.host.get("/homework?lang=ru").next_request.url for _ in "12")
    assert first.params["lang"] == "ru"
    assert first.params["seed"] != second.params["seed"]


@pytest.mark.parametrize(
    ("args", "said"),
    [
        ("--variants 2", "Say what to make"),
        ("--sheets a.html --chapters 5,99", "There is no chapter 99"),
        ("--sheets a.html --chapters 7-5", "such as 5,6,7"),
        ("--sheets a.html --chapters five", "such as 5,6,7"),
        ("--sheets a.html --chapters=", "at least one chapter"),
        ("--sheets a.html --variants 0", "from 1 to 200"),
        ("--sheets a.html --variants 201", "from 1 to 200"),
        ("--sheets a.html --seed -1", "seed is a whole number from 0"),
        ("--sheets a.html --lang de", "'de' is not one of"),
        ("--sheets a.html --moodle missing/a.xml", "a folder that exists"),
        ("--sheets a.html --moodle a-key.html", "another name"),
        ("--sheets .", "a folder that exists"),
    ],
)
def test_bad_options_are_named_and_nothing_is_written(tmp_path, monkeypatch, args, said):
    (folder := tmp_path / "out").mkdir()
    monkeypatch.chdir(folder)
    done = catlab(tmp_path, "homework", *args.split())
    assert done.returncode
    assert said in done.stderr
    assert not list(folder.iterdir())
