import os
import shutil

import numpy as np
import pytest

import voxgraph

QUIET = ["--disable-gpu", "--disable-quic", "--no-first-run", "--disable-background-networking"]
QUIET += ["--disable-component-update", "--disable-sync"]
OFFLINE = {"network.dns.disabled": True, "network.connectivity-service.enabled": False}
# An ordinary Firefox cannot pretend to other settings.
AS_THEY_ARE = dict.fromkeys(("color_scheme", "reduced_motion", "forced_colors", "contrast"), "null")
CONTEXTS = {"chromium": {"offline": True}, "firefox": AS_THEY_ARE}
RATE = 16000
# In place of the loudspeaker, a tape on which each sample can be read.
TAPE = f"""
window.AudioContext = class extends OfflineAudioContext {{
  constructor() {{ super(1, 4 * {RATE}, {RATE}); window.tape = this; }}
  resume() {{}}
}};
const begin = AudioBufferSourceNode.prototype.start;
AudioBufferSourceNode.prototype.start = function (...times) {{
  window.started = true;
  begin.apply(this, times);
}};
"""


@pytest.fixture
def report(tmp_path):
    """The page of a run that draws these values."""

    def make(**values):
        names = ", ".join(values)
        inputs = "".join(f"  {name}: {type(value).__name__}\n" for name, value in values.items())
        (tmp_path / "count.py").write_text(
            "from voxgraph import hookimpl\n"
            'def count() -> int:\n    """One."""\n    return 1\n'
            '@hookimpl\ndef voxgraph_nodes():\n    return {"count": count}\n'
        )
        pipeline = tmp_path / "drawing.yaml"
        pipeline.write_text(
            f"inputs:\n{inputs}steps:\n  n: {{use: count}}\noutputs: [n]\nreport: [{names}]\n"
        )
        voxgraph.run(pipeline, values, out=tmp_path / "out", report=True, plugins=tmp_path / "count.py")
        return tmp_path / "out" / "report.html"

    return make


@pytest.fixture(scope="package")
def driver():
    with pytest.importorskip("playwright.sync_api").sync_playwright() as started:
        yield started


def installed(*names):
    return next(filter(None, map(shutil.which, names)), None) or pytest.skip(f"{names[0]} is not on PATH")


@pytest.fixture(scope="package")
def chromium(driver):
    path, root = installed("chromium", "chromium-browser"), hasattr(os, "geteuid") and os.geteuid() == 0
    with driver.chromium.launch(executable_path=path, chromium_sandbox=not root, args=QUIET) as launched:
        yield launched


@pytest.fixture(scope="package")
def firefox(driver):
    """An ordinary one, not Playwright's own build."""
    path = installed("firefox-esr", "firefox")
    with driver.firefox.launch(
        channel="moz-firefox", executable_path=path, firefox_user_prefs=OFFLINE
    ) as launched:
        yield launched


@pytest.fixture
def browser(request):
    return request.getfixturevalue(getattr(request, "param", "chromium"))


@pytest.fixture
def visit(browser):
    """Opens a page offline. It must raise no error and ask for nothing but itself."""
    contexts, troubles = [], []

    def open_page(path, taped=True, **screen):
        contexts.append(browser.new_context(**CONTEXTS[browser.browser_type.name], **screen))
        page = contexts[-1].new_page()
        page.on("pageerror", troubles.append)
        page.on("dialog", troubles.append)
        page.on("console", lambda message: message.type == "error" and troubles.append(message.text))
        page.on(
            "request",
            lambda asked: asked.url.startswith((path.as_uri(), "data:")) or troubles.append(asked.url),
        )
        page.goto(path.as_uri())
        if taped:
            page.evaluate(f"() => {{ {TAPE} }}")
        return page

    yield open_page
    for context in contexts:
        context.close()
    assert not troubles


@pytest.fixture
def heard():
    """Gives each burst of sound, between silences, that a page has played at 16 kHz."""

    def bursts(page):
        played = """async () => {
          for (let n = 500; n-- && !window.started; ) await new Promise((wake) => setTimeout(wake, 20));
          return (await tape.startRendering()).getChannelData(0).join();
        }"""
        samples = np.array(page.evaluate(played).split(","), float)
        sounding = np.flatnonzero(samples)
        runs = np.split(sounding, np.flatnonzero(np.diff(sounding) > RATE // 10) + 1)
        return [samples[run[0] : run[-1] + 1] for run in runs]

    return bursts
