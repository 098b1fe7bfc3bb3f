"""The manual's examples run, its links lead somewhere, and it names every option."""

import os
import re
import subprocess
import sys
from dataclasses import fields
from pathlib import Path

import click
import pytest

import catlab
from catlab import cli
from catlab.core.recipe import Recipe
from tests.support import ok, pets_zip, picture_file

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", ROOT / "CHANGELOG.md", *sorted((ROOT / "docs").glob("*.md"))]
INTERFACES = (ROOT / "docs/interfaces.md").read_text()
LAB = (ROOT / "docs/lab.md").read_text()


def anchor_of(heading):
    """As GitHub makes it: punctuation goes, and each space becomes a hyphen."""
    return re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-")


def section(title):
    return re.search(rf"^#+ {title}\n(.*?)(?=^##|\Z)", INTERFACES, re.DOTALL | re.MULTILINE)[1]


def test_the_examples_run(server, tmp_path):
    (tmp_path / "pets.zip").write_bytes(pets_zip())
    (tmp_path / "photo.jpg").write_bytes(picture_file(format="JPEG"))
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    environment = {
        **os.environ,
        "CATLAB_HOME": str(tmp_path / "home"),
        "PATH": path,
        "no_proxy": "*",
    }
    examples = re.findall(r"```(sh|python)\n(.*?)```", INTERFACES, re.DOTALL)
    examples += [
        ("sh", line)
        for line in re.findall(r"`(catlab (?:train|classify) .*?)`", PAGES[0].read_text())
    ]
    assert len(examples) == 5
    for language, code in examples:
        shell = ["sh", "-ec"] if language == "sh" else [sys.executable, "-c"]
        code = code.replace("http://127.0.0.1:8000", server.url)
        result = subprocess.run([*shell, code], cwd=tmp_path, env=environment, capture_output=True)
        assert result.returncode == 0, result.stderr
    assert catlab.load_model(tmp_path / "served.npz").w.any()


@pytest.mark.parametrize("command", cli.catlab.commands)
def test_a_commands_options_are_the_documented_ones(command):
    params = cli.catlab.commands[command].params
    real = {param.opts[0] for param in params if isinstance(param, click.Option)}
    assert set(re.findall(r"^\| `(--[\w-]+)", section(f"catlab {command}"), re.MULTILINE)) == real


def test_the_python_api_its_options_and_the_variables_are_documented():
    for name in [*catlab.__all__, *(field.name for field in fields(Recipe))]:
        assert re.search(f"`{name}[`(]", section("Python")), name
    source = "".join(path.read_text() for path in (ROOT / "app").rglob("*.py"))
    for variable in set(re.findall(r"CATLAB_[A-Z]+", source)):
        assert f"`{variable}`" in INTERFACES


def test_every_setting_of_a_link_is_documented():
    table = (ROOT / "static/js/state/settings.js").read_text()
    names = re.findall(r'^  (?:(\w+): \{|\["(\w+)", \{)', table, re.MULTILINE)
    names = [*map("".join, names), *(field.name for field in fields(Recipe))]
    assert len(names) == 15
    assert [name for name in names if f"`{name}`" not in LAB] == []


def test_documented_routes_exist(server):
    def shape(path):
        return re.sub(r"\{\w+\}", "{}", path)

    paths = {
        shape(path): methods
        for path, methods in ok(server.host.get("/openapi.json"))["paths"].items()
    }
    documented = re.findall(r"`(GET|POST|PATCH) (/\S+)`", INTERFACES)
    assert documented
    assert [
        (m, path) for m, path in documented if m.lower() not in paths.get(shape(path), ())
    ] == []


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page, server):
    prose = re.sub(r"```.*?```", "", page.read_text(), flags=re.DOTALL)
    for link in re.findall(r"\]\((\S+?)\)", prose):
        if link.startswith("http://127.0.0.1:8000"):
            assert server.host.get(link.removeprefix("http://127.0.0.1:8000")).status_code == 200, (
                link
            )
            continue
        if link.startswith("https://huggingface.co/"):  # the encoder's credit
            continue
        file, _, anchor = link.partition("#")
        target = page.parent / (file or page.name)
        assert target.exists(), link
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text(), re.MULTILINE)
            assert anchor in [anchor_of(heading) for heading in headings], link
