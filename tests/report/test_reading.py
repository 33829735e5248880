"""What people come to each page for, tried on real recordings as they would try it."""

import csv
import re

import numpy as np
import pytest
from scipy.signal import correlate

import voxgraph
from voxgraph import Audio, Corpus, Table
from voxgraph.testing import noise, vowel

RATE = 16000
PHONE = {"viewport": {"width": 390, "height": 844}, "has_touch": True, "is_mobile": True}
STELLA = (
    "Please call Stella. Ask her to bring these things with her from the store: Six spoons of fresh snow "
    "peas, five thick slabs of blue cheese, and maybe a snack for her brother Bob. We also need a small "
    "plastic snake and a big toy frog for the kids. She can scoop these things into three red bags, and we "
    "will go meet her Wednesday at the train station."
)


@pytest.fixture(scope="module")
def made(tmp_path_factory):
    """Runs a pipeline, and gives its page."""

    def run(pipeline, **inputs):
        out = tmp_path_factory.mktemp(pipeline)
        with pytest.MonkeyPatch.context() as patch:
            patch.setenv("VOXGRAPH_CACHE_DIR", str(tmp_path_factory.getbasetemp() / "pages"))
            voxgraph.run(pipeline, **inputs, out=out, report=True, jobs=1)
        return out / "report.html"

    return run


@pytest.fixture(scope="module")
def vowels(made, data):
    return made("vowels", audio=data / "timit")


@pytest.fixture(scope="module")
def pronounce(made, data):
    return made("pronounce", audio=data / "accents/mandarin1.mp3", text=STELLA)


@pytest.fixture(scope="module")
def readings(data):
    return {"source": data / "accents/mandarin1.mp3", "accent": data / "accents/english71.mp3"}


@pytest.fixture(scope="module")
def accent(made, readings):
    return made("accent", **readings, text=STELLA)


def rows_of(page, name):
    with page.with_name(name).open(encoding="utf-8-sig") as file:
        return list(csv.DictReader(file))


def unfolded(page, title):
    fold = page.locator(".fold").filter(has=page.locator("summary", has_text=title))
    fold.locator("summary").click()
    return fold


def column(table, name):
    names = table.locator("th button").all_text_contents()
    return table.locator(f"tbody tr:not([hidden]) td:nth-child({names.index(name) + 1})").all_text_contents()


def place_of(burst, path):
    """Where in the file the burst comes from. It must be very like what is there."""
    samples, core = voxgraph.load(path, Audio).samples, burst[60:-60]
    start = correlate(samples, core, "valid").argmax()
    assert np.corrcoef(samples[start:][: len(core)], core)[0, 1] > 0.8
    return (start - 60) / RATE, (start - 60 + len(burst)) / RATE


def opacities(words):
    colours = words.evaluate_all("words => words.map(word => getComputedStyle(word).backgroundColor)")
    return np.array([re.findall(r"[\d.]+", colour)[3] for colour in colours], float)


def test_a_dot_on_a_speakers_vowel_chart_leads_to_its_token_with_its_formants(vowels, data, visit, heard):
    page, rows = visit(vowels), rows_of(vowels, "vowels.csv")
    assert page.locator("figure:has(> div > .chart) > h2").all_text_contents() == sorted(
        {row["speaker"] for row in rows}
    )
    middles = [
        row for row in rows if row["speaker"] == "dr8-mbcg0" and row["percent"] == "50" and not row["doubt"]
    ]
    token = max(middles, key=lambda row: float(row["f1_hz"]))
    dots = page.locator(".chart").last.locator("circle")
    dots.nth(int(np.argmax(dots.evaluate_all("dots => dots.map(dot => dot.cy.baseVal.value)")))).click(
        force=True
    )
    start, end = place_of(*heard(page), data / "timit" / f"{token['id']}.wav")
    assert start - 0.002 <= float(token["start"]) < float(token["end"]) <= end + 0.002
    assert page.locator(".dock h3").text_content() == token["id"]
    drawn = np.array(re.findall(r"M(\d+) (\d+)", page.locator(".dock .formants").get_attribute("d")), float)
    offset = float(page.locator(".dock .timeline").get_attribute("data-start"))
    above = drawn[np.abs(drawn[:, 0] / 1000 + offset - float(token["time"])) < 0.001, 1]
    assert (1 - above / 1000) * 5500 == pytest.approx([float(token[f"f{n}_hz"]) for n in (1, 2, 3)], abs=6)
    tiers = page.locator(".dock .margin .tier").all_text_contents()
    assert tiers == ["words", "phones", "given phones", "given words"]


def test_sorting_a_cut_table_gives_the_corpuss_highest_and_lowest_and_they_play(vowels, data, visit, heard):
    page = visit(vowels)
    table = unfolded(page, "vowels")
    rows = sorted(
        (row for row in rows_of(vowels, "vowels.csv") if row["f1_hz"]), key=lambda row: float(row["f1_hz"])
    )
    for expected in (rows[::-1], rows):
        table.get_by_role("button", name="f1_hz").click()
        shown = list(map(float, column(table, "f1_hz")))
        assert 20 < len(shown) < 500
        assert shown == pytest.approx([float(row["f1_hz"]) for row in expected[: len(shown)]], abs=0.01)
    table.locator("tbody td").first.click()
    start, end = place_of(*heard(page), data / "timit" / f"{rows[0]['id']}.wav")
    assert start < float(rows[0]["time"]) < end


@pytest.mark.parametrize("number", [2, -3])
def test_a_chosen_phone_stays_in_view_when_zooming(vowels, visit, number):
    page = visit(vowels)
    page.locator(".listed .word").first.click()
    phone = page.locator(".dock .reel .tier:not(.words)").first.locator("b").all()[number]
    phone.click()
    for _ in range(3):
        page.get_by_label("Zoom in").click()
        view, box = page.locator(".dock .window").bounding_box(), phone.bounding_box()
        assert view["x"] < box["x"] + box["width"] / 2 < view["x"] + view["width"]


def test_the_top_row_by_jitter_plays_that_recording_and_keeps_its_id_in_view(made, data, visit, heard):
    path = made("voice", audio=data / "arctic")
    worst = max(rows_of(path, "measures.csv"), key=lambda row: float(row["jitter_local"]))
    page = visit(path)
    assert page.get_by_text(f"Highest jitter: {100 * float(worst['jitter_local']):.3g}%").is_visible()
    table = unfolded(page, "measures.csv")
    assert "1%" in table.locator("th", has_text="jitter_local").locator("small").text_content()
    table.get_by_role("button", name="jitter_local").click()
    first = table.locator("tbody td").first
    assert table.locator(".scroll").evaluate("box => box.scrollLeft") > 0 < first.bounding_box()["x"]
    first.click()
    start, end = place_of(*heard(page), data / "arctic" / f"{worst['id']}.flac")
    assert first.text_content() == worst["id"] and end - start > 1
    assert table.locator("tr.playable").count() == 76


def test_wrong_words_stand_out_with_what_to_do_and_a_fault_plays_its_word(pronounce, visit, heard):
    page, faults, words = (
        visit(pronounce),
        *(rows_of(pronounce, f"{name}.csv") for name in ("faults", "words")),
    )
    wrong = np.isin([word["word_number"] for word in words], [fault["word_number"] for fault in faults])
    assert page.locator("h2").first.text_content().startswith(f"{wrong.sum()} of 69 words need work")
    tints = opacities(page.locator(".passage .word"))
    assert tints[wrong].min() > 0.25 and not tints[~wrong].any()
    cards = page.locator(".listed").inner_text().casefold()
    assert all(fault["advice"].casefold() in cards for fault in faults)
    shortest = min(range(len(faults)), key=lambda n: float(faults[n]["end"]) - float(faults[n]["start"]))
    unfolded(page, "faults").locator("tbody tr").nth(shortest).click()
    word = words[int(faults[shortest]["word_number"]) - 1]
    assert len(*heard(page)) / RATE > max(float(word["end"]) - float(word["start"]) - 0.001, 0.2)


def test_accent_names_the_words_that_changed_most_and_how(accent, visit):
    page = visit(accent)
    words, notes = (page.locator(f".listed >> nth=1 >> {part}").all_text_contents() for part in ("b", "span"))
    text = page.locator(".passage .word")
    tints = opacities(text)
    assert text.nth(int(tints.argmax())).text_content() == words[0]
    assert words[0] in page.locator("h2").first.text_content()
    assert tints.max() > 0.4 and np.mean(tints < 0.1) > 0.5
    assert all(re.search("open|closed|forward|back|longer|shorter|higher|lower", note) for note in notes)
    assert "dB" not in "".join(notes)
    assert page.locator("[data-sound] h3").all_text_contents() == ["source", "target", "result"]
    assert "teacher" not in page.locator("main").text_content()


def test_accent_plays_its_three_recordings_equally_loud(accent, visit):
    levels = visit(accent).evaluate("""() => Promise.all(all("[data-sound]").map(async (timeline) => {
      context ??= new AudioContext();
      const samples = (await sound(timeline)).getChannelData(0);
      return 10 * Math.log10(samples.reduce((sum, x) => sum + x * x, 0) / samples.length);
    }))""")
    assert len(levels) == 3 and np.ptp(levels) < 2.5


def test_with_no_text_accent_is_divided_only_at_pauses(made, readings, visit):
    cues = visit(made("accent", **readings)).locator(".passage .word")
    assert all(re.fullmatch(r"[\d.]+–[\d.]+ s", label) for label in cues.all_text_contents())
    spans = np.array(
        cues.evaluate_all("words => words.map(word => JSON.parse(word.dataset.cue)[0].slice(1))")
    )
    assert len(spans) > 3 and (spans[1:, 0] - spans[:-1, 1]).min() > 0.1


@pytest.fixture(scope="module")
def clinic(data):
    rows = sorted(rows_of(data / "voices/manifest.csv", "manifest.csv"), key=lambda row: row["label"])
    rows = rows[:5] + rows[-5:]
    columns = {name: [row[name] for row in rows] for name in ("speaker", "label", "sex")}
    return Corpus.of([voxgraph.load(data / "voices" / row["path"], Audio) for row in rows], **columns)


@pytest.mark.filterwarnings("ignore::voxgraph.Doubt")
def test_evaluate_shows_its_roc_curve_and_its_confounds(made, clinic, visit):
    path = made("evaluate", audio=clinic, folds=2)
    page = visit(path)
    curve, bars = (page.locator(f"figure:has(> h2:text('{name}'))") for name in ("ROC curve", "Confounds"))
    assert curve.locator("path.line").is_visible()
    for row in rows_of(path, "confounds.csv"):
        assert bars.get_by_text(f"{row['column']} alone: {float(row['uar']):.0%}").is_visible()


@pytest.mark.filterwarnings("ignore::voxgraph.Doubt")
def test_align_leads_with_the_words_that_were_not_said_and_plays_where(made, data, visit, heard):
    sound = data / "arctic/bdl/arctic_a0005.flac"
    page = visit(made("align", audio=sound, text="Will we ever forget it, my dear Jonathan Smith"))
    page.locator(".listed .word", has_text="not heard").filter(has_text="Jonathan").click()
    assert place_of(*heard(page), sound)[0] > 0.5


@pytest.mark.filterwarnings("ignore::voxgraph.Doubt")
@pytest.mark.parametrize(
    ("pipeline", "inputs", "finding"),
    [
        ("accent", {"source": "dr1-fvmh0/sa?.wav", "accent": None}, "The accent changed most in the"),
        ("voice-intervals", {"audio": "dr1-fvmh0/sa?.wav"}, "intervals measured, with"),
        ("phone-search", {"phones": "dr1-fvmh0/sa1.wav"}, "The best error rate is"),
    ],
)
def test_a_lesser_pipeline_opens_with_its_finding(made, data, pipeline, inputs, finding):
    paths = {name: data / "timit" / path if path else "british" for name, path in inputs.items()}
    assert finding in re.search("<h2>(.*?)</h2>", made(pipeline, **paths).read_text("utf-8"))[1]


@pytest.mark.parametrize("name", ["accent", "vowels"])
def test_on_a_phone_nothing_is_too_wide_or_too_small_to_read(request, name, visit):
    page = visit(request.getfixturevalue(name), **PHONE)
    page.locator(".chart").last.scroll_into_view_if_needed()
    page.wait_for_selector(".chart [style*='--scale']")
    assert page.evaluate("document.documentElement.scrollWidth") == 390
    sizes = page.locator(
        "[style*=scale] text, .margin small, .margin span, .ruler span, .tier b"
    ).evaluate_all(
        "ts => ts.map(t => parseFloat(getComputedStyle(t).fontSize) * (t.parentNode.getScreenCTM?.().a ?? 1))"
    )
    assert min(sizes) > 10.5


def test_on_a_phone_every_word_shows_and_a_tap_gives_its_note(pronounce, visit):
    page = visit(pronounce, **PHONE)
    box, last = page.locator(".passage").bounding_box(), page.locator(".passage .word").nth(68).bounding_box()
    assert last["y"] + last["height"] <= box["y"] + box["height"] + 1
    word = page.locator(".passage .poor").first
    word.tap()
    assert page.locator(".said").is_visible()
    assert page.locator(".said").text_content() == word.get_attribute("title")


def test_on_a_phone_a_finger_drawn_across_the_spectrogram_plays_and_the_slider_scrolls(
    pronounce, visit, heard
):
    page = visit(pronounce, **PHONE)
    page.locator(".slider").fill("0.5")
    assert page.locator(".window").evaluate("view => view.scrollLeft / view.scrollWidth") == pytest.approx(
        0.48, abs=0.02
    )
    page.locator(".window").scroll_into_view_if_needed()
    y, finger = page.locator(".window").bounding_box()["y"] + 100, page.context.new_cdp_session(page)
    for kind, x in (("Start", 120), ("Move", 200), ("Move", 270), ("End", None)):
        finger.send(
            "Input.dispatchTouchEvent",
            {"type": f"touch{kind}", "touchPoints": [{"x": x, "y": y}] if x else []},
        )
    assert len(*heard(page)) / RATE == pytest.approx(150 / 300, abs=0.01)


def test_the_keyboard_reaches_the_player_in_a_few_tabs_and_plays_a_label(pronounce, visit, heard):
    page = visit(pronounce)
    for _ in range(3):
        page.keyboard.press("Tab")
    assert page.locator(".play:focus").count() == 1
    for key in ("Tab", "Tab", "Tab", "ArrowRight", "ArrowRight", "Enter"):
        page.keyboard.press(key)
    word = rows_of(pronounce, "words.csv")[2]
    assert page.locator(":focus").text_content() == word["word"]
    assert len(*heard(page)) / RATE == pytest.approx(float(word["end"]) - float(word["start"]), abs=0.001)


def test_the_keyboard_plays_a_mark_and_a_row(vowels, visit):
    page = visit(vowels)
    for key in ("Tab", "ArrowRight", "Enter"):
        page.keyboard.press(key)
    assert page.locator(".dock h3").text_content() == page.locator(".mark:focus").get_attribute("data-item")
    page.locator("summary", has_text="All the recordings").focus()
    for key in ("Escape", "Enter", "Tab", "Tab", "End", "Enter"):
        page.keyboard.press(key)
    assert page.locator(".dock h3").text_content() == rows_of(vowels, "status.csv")[-1]["id"]


def test_the_dark_scheme_is_light_on_dark(pronounce, visit):
    page = visit(pronounce, color_scheme="dark")
    colours = page.evaluate(
        "['backgroundColor', 'color'].map(name => getComputedStyle(document.documentElement)[name])"
    )
    paper, ink = (list(map(int, re.findall(r"\d+", colour))) for colour in colours)
    assert max(paper) < 40 and min(ink) > 200
    assert "invert" in page.get_by_alt_text("Spectrogram").evaluate("image => getComputedStyle(image).filter")


def test_of_two_hundred_recordings_the_page_is_small_and_holds_the_flagged_and_every_speaker(
    made, data, visit
):
    speech = [voxgraph.load(path, Audio).samples for path in sorted(data.glob("arctic/*/*.flac"))]
    sounds = [Audio(np.concatenate([speech[n % 76], speech[n // 3]]), RATE) for n in range(199)]
    knocked = Audio(np.concatenate([speech[0] / 10, noise(0.1).samples * 5, speech[1] / 10]), RATE)
    with pytest.warns(voxgraph.Doubt, match="199"):
        path = made("pitch", audio=Corpus.of([*sounds, knocked], speaker=[f"s{n // 4}" for n in range(200)]))
    assert path.stat().st_size < 15e6
    page = visit(path)
    flagged = page.locator(".fold", has_text="Recordings to check").locator("tr.playable td:first-child")
    assert "199" in flagged.all_text_contents()
    speakers = page.locator(".fold", has_text="All the recordings").locator("tr.playable td:nth-child(2)")
    assert len(set(speakers.all_text_contents())) == 50


def test_a_failed_recording_does_not_stop_a_drawing_of_the_whole_corpus(tmp_path, visit):
    sounds = Corpus.of({"low": vowel(100), "empty": Audio(np.zeros(0), RATE), "high": vowel(200)})
    with pytest.raises(voxgraph.RunError, match="empty"):
        voxgraph.run("voice", audio=sounds, out=tmp_path, report=True, jobs=1)
    title = visit(tmp_path / "report.html").locator("h2").first.text_content()
    assert title == "2 recordings, pitched from 100 to 200 Hz"


def test_every_order_of_a_long_table_is_true_with_empty_cells_last(report, visit):
    random = np.random.default_rng(0)
    numbers = np.where(random.random(3000) < 0.99, np.nan, random.integers(-999, 999, 3000))
    texts = np.array([f"w{number}" for number in random.permutation(3000)])
    table = visit(report(long=Table({"text": texts, "number": numbers}))).locator(".fold").first
    known = sorted(numbers[np.isfinite(numbers)].astype(int).tolist())
    for name, expected in (
        ("number", known[::-1]),
        ("number", known),
        ("text", sorted(texts)),
        ("text", sorted(texts)[::-1]),
    ):
        table.get_by_role("button", name=name).click()
        assert column(table, name) == [*map(str, expected), *[""] * 500][:500]


def test_a_table_too_long_to_read_whole_shows_no_rows_that_could_mislead(tmp_path, visit, monkeypatch):
    monkeypatch.setattr("voxgraph.report.joined.MOST_BYTES", 200)
    voxgraph.run("voice", audio=[vowel(100), vowel(150), vowel(200)], out=tmp_path, report=True, jobs=1)
    table = unfolded(visit(tmp_path / "report.html"), "measures.csv")
    assert table.get_by_text("too large to show here").is_visible()
    assert not table.locator("tbody tr").count()
