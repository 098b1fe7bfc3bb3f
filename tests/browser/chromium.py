"""Finding and starting the machine's Chromium."""

import os
import shutil

NAMES = ("chromium", "chromium-browser", "google-chrome", "chrome")
HOW_TO_GET = "No Chromium: install it (apt install chromium) or set CATLAB_CHROMIUM to its path"
# The first two load hidden pages for each new visitor's address bar. Our list replaces
# Playwright's, so the rest repeats what matters of that.
FEATURES_OFF = (
    "WebUIOmniboxPopup,WebUIOmniboxAimPopup,"
    "AimEnabled,AvoidUnnecessaryBeforeUnloadCheckSync,DestroyProfileOnBrowserClose,"
    "HttpsFirstBalancedModeAutoEnable,HttpsUpgrades,LensOverlay,MediaRouter,"
    "NetworkTimeServiceQuerying,OptimizationHints,PaintHolding,PreconnectToSearch"
)
FLAGS = [
    f"--disable-features={FEATURES_OFF}",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-quic",
    "--disable-sync",
    "--no-proxy-server",
    # A name that is not localhost, as phones see; every other name fails without a look-up.
    "--host-resolver-rules=MAP classroom.test 127.0.0.1, MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
]


def find_chromium():
    return os.environ.get("CATLAB_CHROMIUM") or next(filter(None, map(shutil.which, NAMES)), None)


def launch(playwright, more_flags=()):
    # Playwright turns off the cache from which users' browsers restore a page on Back.
    return playwright.chromium.launch(
        executable_path=find_chromium(),
        args=[*FLAGS, *more_flags],
        ignore_default_args=["--disable-back-forward-cache"],
    )
