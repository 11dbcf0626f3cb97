"""Retake docs/dashboard.png from the demo, in the system's Chromium: uv run python tools/screenshot.py"""

import re
import shutil
import tempfile
from contextlib import closing
from pathlib import Path

from playwright.sync_api import sync_playwright
from rig import SAIJIKI, Service, free_port

PICTURE = Path(__file__).parent.parent / "docs" / "dashboard.png"


def main() -> None:
    port = free_port()
    command = [*SAIJIKI, "demo", "--port", port, "--pace", 0]
    with tempfile.TemporaryDirectory() as folder, closing(Service(command, Path(folder, "demo.log"))) as demo:
        demo.wait_for(lambda: "has arrived" in demo.log(), "the whole sample")
        with sync_playwright() as playwright:
            browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
            page = browser.new_page(locale="en-US", viewport={"width": 1360, "height": 785}, device_scale_factor=1.5)
            page.goto(f"http://127.0.0.1:{port}")
            page.get_by_text(re.compile("^Live")).wait_for()
            page.locator(".season").first.wait_for()
            page.screenshot(path=PICTURE, animations="disabled")
        demo.stop()


if __name__ == "__main__":
    main()
