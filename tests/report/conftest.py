import os
import shutil

import numpy as np
import pytest

import voxgraph

QUIET = ["--disable-gpu", "--disable-quic", "--no-first-run", "--disable-background-networking"]
QUIET += ["--disable-component-update", "--disable-sync"]
OFFLINE = {"network.dns.disabled": True, "network.connectivity-service.enabled": False}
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
PLAYED = """async () => {
  for (let n = 500; n-- && !window.started; ) await new Promise((wake) => setTimeout(wake, 20));
  return (await window.tape.startRendering()).getChannelData(0).join();
}"""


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


def installed(*names):
    return next(filter(None, map(shutil.which, names)), None) or pytest.skip(f"{names[0]} is not on PATH")


@pytest.fixture(scope="package")
def browser():
    path, root = installed("chromium", "chromium-browser"), hasattr(os, "geteuid") and os.geteuid() == 0
    with pytest.importorskip("playwright.sync_api").sync_playwright() as driver:
        launched = driver.chromium.launch(executable_path=path, chromium_sandbox=not root, args=QUIET)
        yield launched
        launched.close()


@pytest.fixture(scope="package")
def firefox(tmp_path_factory):
    """Playwright drives only its own build, so Mozilla's driver drives the one that users have."""
    path, folder = installed("firefox-esr", "firefox"), str(tmp_path_factory.mktemp("firefox"))
    start = pytest.importorskip("marionette_driver.marionette").Marionette
    driver = start(bin=path, port=0, headless=True, prefs=OFFLINE, workspace=folder, gecko_log=folder)
    driver.start_session()
    yield driver
    driver.quit()


@pytest.fixture
def visit(browser):
    """Opens a page offline. It must raise no error and ask for nothing but itself."""
    contexts, troubles = [], []

    def open_page(path, taped=True, **screen):
        contexts.append(browser.new_context(offline=True, **screen))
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


def bursts(played):
    """Each burst of sound between silences."""
    samples = np.array(played.split(","), float)
    sounding = np.flatnonzero(samples)
    runs = np.split(sounding, np.flatnonzero(np.diff(sounding) > RATE // 10) + 1)
    return [samples[run[0] : run[-1] + 1] for run in runs]


@pytest.fixture
def heard():
    """Gives what a page that was visited has played, at 16 kHz."""
    return lambda page: bursts(page.evaluate(PLAYED))


@pytest.fixture(params=["chromium", "firefox"])
def heard_on_click(request):
    """Opens a page in each browser, clicks what a selector finds, and gives what that plays."""

    def in_chromium(path, selector):
        page = request.getfixturevalue("visit")(path)
        page.click(selector)
        return bursts(page.evaluate(PLAYED))

    def in_firefox(path, selector):
        driver = request.getfixturevalue("firefox")
        driver.navigate(path.as_uri())
        driver.execute_script(TAPE, sandbox=None)
        driver.find_element("css selector", selector).click()
        return bursts(driver.execute_script(f"return ({PLAYED})()", sandbox=None))

    return in_firefox if request.param == "firefox" else in_chromium
