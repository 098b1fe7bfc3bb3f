"""Starting WebKitGTK, which is Safari's engine, on a screen of its own."""

import os
import shutil
import subprocess
from contextlib import contextmanager
from pathlib import Path

from selenium import webdriver

HOW_TO_GET = "No WebKit: apt install webkit2gtk-driver xvfb"


def find_webkit():
    """The browser, if its driver and a screen for it are here too."""
    if shutil.which("WebKitWebDriver") and shutil.which("Xvfb"):
        return next(Path("/usr/lib").glob("*/webkit2gtk-*/MiniBrowser"), None)
    return None


@contextmanager
def launch(home):
    command = ["Xvfb", "-displayfd", "1", "-screen", "0", "1400x1000x24", "-nolisten", "tcp"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as screen:
        try:
            environment = {
                "PATH": os.environ["PATH"],
                "HOME": str(home),
                "DISPLAY": f":{screen.stdout.readline().strip()}",
                "NO_AT_BRIDGE": "1",
                "WEBKIT_DISABLE_COMPOSITING_MODE": "1",  # there is no graphics card
            }
            options = webdriver.WebKitGTKOptions()
            options.binary_location = str(find_webkit())
            options.add_argument("--automation")
            options.page_load_strategy = "none"  # the driver can wait for ever on a changed address
            service = webdriver.WebKitGTKService(shutil.which("WebKitWebDriver"), env=environment)
            with webdriver.WebKitGTK(options=options, service=service) as browser:
                yield browser
        finally:
            screen.terminate()
