"""Installed outside the checkout, catlab must be whole: only this reveals a missing file."""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from tests.support import Server, control, new_run, wait_for

ROOT = Path(__file__).parents[1]
PACKAGED = {"app/catlab": "", "static": "static", "templates": "templates"}


def run(*command, **options):
    subprocess.run(command, check=True, capture_output=True, **options)


@pytest.fixture(scope="module")
def uv():
    found = shutil.which("uv", path=f"{ROOT}/.venv/uv/bin{os.pathsep}{os.environ['PATH']}")
    return found or pytest.skip("No uv: run the tests with make test")


@pytest.fixture
def source(tmp_path):
    """A copy of what a clone would hold."""
    copy = tmp_path / "source"
    for folder in PACKAGED:
        shutil.copytree(ROOT / folder, copy / folder, ignore=shutil.ignore_patterns("__pycache__"))
    for name in ("pyproject.toml", "uv.lock", "README.md", "LICENSE"):
        shutil.copy(ROOT / name, copy)
    return copy


@pytest.mark.parametrize("origin", ["wheel", "git"])
def test_an_installed_catlab_serves_everything_and_opens_the_browser(uv, source, tmp_path, origin):
    files = {
        Path(target, path.relative_to(source / folder))
        for folder, target in PACKAGED.items()
        for path in (source / folder).rglob("*.*")
    }
    if origin == "wheel":
        run(uv, "build", "--wheel", "--python", sys.executable, cwd=source)
        (package,) = (source / "dist").glob("*.whl")
    else:
        if not shutil.which("git"):
            pytest.skip("No git")
        author = ("-c", "user.name=test", "-c", "user.email=test@example.org")
        for command in (["init"], ["add", "."], [*author, "commit", "-m", "Test"]):
            run("git", *command, cwd=source)
        package = f"git+{source.as_uri()}"
    pins = tmp_path / "pins.txt"
    run(
        uv,
        "export",
        "--frozen",
        "--no-dev",
        "--no-hashes",
        "--no-emit-project",
        "-o",
        pins,
        cwd=source,
    )
    run(uv, "venv", "--python", sys.executable, tmp_path / "env")
    run(uv, "pip", "install", "--python", tmp_path / "env", "--constraint", pins, package)
    shutil.rmtree(source)
    (installed,) = (tmp_path / "env").glob("**/site-packages/catlab")
    assert {path for path in files if not (installed / path).exists()} == set()

    browser = tmp_path / "browser"
    browser.write_text(f'#!/bin/sh\necho "$1" > {tmp_path}/opened\n')
    browser.chmod(0o755)
    command = ["env", f"BROWSER={browser}", tmp_path / "env/bin/catlab"]
    with Server(
        tmp_path / "home", command=command, browser=True, fresh=True, cwd=tmp_path
    ) as server:
        for page in ("/?lang=ru", "/lesson/5", "/datasets"):
            html = server.host.get(page).raise_for_status().text
            assert re.search("[а-я]{5} [а-я]", html)
            for asset in set(re.findall(r'"(/static/[^"]+)"', html)):
                server.host.get(asset).raise_for_status()
        trained = control(server.host, new_run(server.host), "step")
        server.host.get(f"/api/runs/{trained['id']}/script.zip").raise_for_status()
        opened = tmp_path / "opened"
        assert wait_for(lambda: opened.exists() and opened.read_text().strip()) == server.link
