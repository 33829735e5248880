"""Make docs/report.png from `voxgraph demo --report`. It needs the test extra, and chromium on PATH."""

import io
import os
import shutil
import tempfile
from pathlib import Path

from PIL import Image
from playwright.sync_api import sync_playwright

from voxgraph.cli import main as voxgraph

PICTURE = Path(__file__).resolve().parents[1] / "docs" / "report.png"
WIDTH = 1200
QUIET = [
    "--disable-gpu",
    "--disable-quic",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
]


def screenshot(report: Path) -> bytes:
    """The top of the page, once a word has been clicked."""
    root = hasattr(os, "geteuid") and os.geteuid() == 0
    with sync_playwright() as driver:
        browser = driver.chromium.launch(
            executable_path=shutil.which("chromium"), chromium_sandbox=not root, args=QUIET
        )
        page = browser.new_page(viewport={"width": WIDTH, "height": 1400}, offline=True)
        page.goto(report.as_uri())
        page.locator(".listed").last.get_by_role("button").first.click()
        page.keyboard.press("Escape")
        height = page.locator(".timeline").last.evaluate("last => last.getBoundingClientRect().bottom")
        return page.screenshot(clip={"x": 0, "y": 0, "width": WIDTH, "height": height + 16})


def main() -> None:
    with tempfile.TemporaryDirectory() as out:
        voxgraph(["demo", "--report", "-o", out])
        picture = Image.open(io.BytesIO(screenshot(Path(out) / "report.html")))
    picture.convert("RGB").quantize(256, Image.Quantize.MAXCOVERAGE, kmeans=200).save(PICTURE, optimize=True)


if __name__ == "__main__":
    main()
