import json
import shutil
import subprocess
from pathlib import Path

import pytest

import catlab
from tests.support import drawn, picture_file

HERE = Path(__file__).parent


def test_the_main_flow_in_firefox(shared_server, tmp_path):
    program = shutil.which("firefox-esr")
    driver = HERE.parents[1] / "node_modules/puppeteer-core"
    if not (program and shutil.which("node") and driver.exists()):
        pytest.skip("Needs Firefox, Node.js and the driver: apt install firefox-esr, then npm ci")
    (photo := tmp_path / "photo.png").write_bytes(picture_file((120, 110, 105)))
    command = ["node", HERE / "firefox.js", program, shared_server.link, photo]
    seen = json.loads(subprocess.check_output(command, timeout=150))
    expected = catlab.train(drawn(), steps=200)
    assert seen["J"] == seen["phoneJ"] == f"{expected.cost[-1]:.4f}"
    assert seen["p"] == pytest.approx(expected.model.classify(photo).p, abs=1e-6)
    assert seen["faults"] == []
