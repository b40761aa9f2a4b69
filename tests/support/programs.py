"""Finding the programs and the data that tests and benchmarks need."""

import os
import shutil
from contextlib import contextmanager
from pathlib import Path

ROOT = Path(__file__).parents[2]
TOOLS = ROOT / ".tools"
DATA_DIR = Path(os.environ.get("TRESTLE_TEST_DATA", ROOT.parent / "shared" / "data"))

# Each context would otherwise spend a second drawing the browser's own pop-ups. The rest repeat
# Playwright's list, which a second --disable-features replaces.
_UNWANTED_FEATURES = """
    WebUIOmniboxPopup WebUIOmniboxAimPopup WebUIOmniboxFullPopup PreloadTopChromeWebUI InitialWebUI
    WebUIReloadButton SpareRendererForSitePerProcess
    AvoidUnnecessaryBeforeUnloadCheckSync DestroyProfileOnBrowserClose HttpsUpgrades
    HttpsFirstBalancedModeAutoEnable LensOverlay MediaRouter PaintHolding
    SuppressFullscreenFromUnfocusedView ThirdPartyStoragePartitioning
    AvoidCorsURLLoaderRestartOnRedirect OptimizationHints NetworkTimeServiceQuerying AimEnabled
    PreconnectToSearch
"""
CHROMIUM_FLAGS = [
    f"--disable-features={','.join(_UNWANTED_FEATURES.split())}",
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
]


def find(name):
    folders = [os.environ.get("PATH", ""), "/usr/sbin", str(TOOLS / "bin"), str(TOOLS / "sbin")]
    # The headless shell is Chromium without its windows, and takes 40 % less processor time.
    lighter = find("chromium-headless-shell") if name == "chromium" else None
    return lighter or shutil.which(name, path=os.pathsep.join(folders))


def how_to_get(name):
    if name in ("micropython", "mosquitto", "geckodriver"):
        return f"No {name}. Install micromamba and run the tests again, or put {name} on PATH."
    return f"No {name}. Install it with your system's package manager and put it on PATH."


@contextmanager
def launch_chromium(executable):
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=executable, args=CHROMIUM_FLAGS)
        try:
            yield browser
        finally:
            browser.close()
