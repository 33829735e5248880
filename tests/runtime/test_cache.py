import os
import stat
import sys
from pathlib import Path

import numpy as np
import pytest
import soundfile

from voxgraph import Doubt
from voxgraph.runtime.caching.store import Cache


@pytest.fixture
def two_steps(bench):
    bench.sounds(3)
    return bench.pipeline(
        "early: {use: toy_slow, audio: $audio, log: log, tag: early}",
        "late: {use: toy_slow, audio: $early, log: log, tag: late}",
    )


def rerun(bench, pipeline, *arguments, **inputs):
    """The tags of the steps that really ran."""
    bench.run(pipeline, *arguments, **{"audio": "in", "jobs": 1} | inputs)
    return [tag for tag, *_ in bench.calls()]


def entries():
    return [path for *_, path in Cache.default().entries()]


@pytest.mark.parametrize(("audio", "count"), [("in", 3), ("in/00.wav", 1)])
def test_changing_a_late_option_reruns_only_what_follows(bench, two_steps, audio, count):
    assert rerun(bench, two_steps, audio=audio) == ["early", "late"] * count
    assert rerun(bench, two_steps, audio=audio) == []
    assert rerun(bench, two_steps, {"late.tag": "new"}, audio=audio) == ["new"] * count
    assert rerun(bench, two_steps, audio=audio, cache=False) == ["early", "late"] * count


def test_names_times_defaults_and_workers_are_no_part_of_a_key(bench, two_steps):
    rerun(bench, two_steps, executor="processes", jobs=2)
    Path("in").rename("moved")
    os.utime("moved/00.wav", (0, 0))
    renamed = bench.pipeline("first: {use: toy_slow, audio: $audio, log: log, tag: early, seconds: 0.02}")
    assert rerun(bench, renamed, audio="moved") == []


def test_a_file_replaced_with_its_name_size_and_time_kept_is_recomputed(bench, two_steps):
    rerun(bench, two_steps)
    before = Path("in/01.wav").stat()
    soundfile.write("in/01.wav", np.full(800, 0.5), 16000)
    os.utime("in/01.wav", ns=(before.st_atime_ns, before.st_mtime_ns))
    assert [audio.samples[0] for audio in bench.run(two_steps, audio="in")["late"]] == [1 / 128, 0.5, 3 / 128]
    assert len(bench.calls()) == 2


def test_an_edited_plugin_is_recomputed(bench, two_steps):
    plugin = bench.write("toys.py", bench.toys.read_text())
    rerun(bench, two_steps, plugins=[plugin])
    bench.write(plugin, bench.toys.read_text().replace('f"{tag},', 'f"edited,'))
    assert rerun(bench, two_steps, plugins=[plugin]) == ["edited"] * 6


def test_a_manifest_column_is_part_of_the_key(bench):
    bench.sounds(1)
    pipeline = bench.pipeline("slow: {use: toy_slow, audio: $audio, log: log}", inputs="audio: Recording")
    for text in ("one", "two"):
        manifest = bench.write("m.csv", f"path,text\nin/00.wav,{text}\n")
        assert next(iter(bench.run(pipeline, audio=manifest)["slow"])).transcript.text == text


@pytest.mark.parametrize(
    "damage", [lambda data: data[:100], lambda data: b"", lambda data: data.replace(b"\0\0\0<", b"\0\0\1<")]
)
def test_a_damaged_entry_is_recomputed(bench, two_steps, damage):
    rerun(bench, two_steps, audio="in/00.wav")
    for path in entries():
        path.write_bytes(damage(path.read_bytes()))
    assert set(bench.run(two_steps, audio="in/00.wav")["late"].samples) == {1 / 128}
    assert len(bench.calls()) == 2


def test_a_cached_result_keeps_its_flag(bench):
    pipeline = bench.pipeline(
        "doubt: {use: toy_misbehave, audio: $audio, how: flag, above: 0.01}",
        "slow: {use: toy_slow, audio: $doubt, log: log}",
        "sum: {use: toy_total, corpus: $slow}",
    )
    for expected in (2, 0):
        with pytest.warns(Doubt, match="01: too loud"):
            result = bench.run(pipeline, audio=bench.sounds(2), jobs=1)
        assert len(bench.calls()) == expected
    assert result.record["steps"]["sum"]["cached"] == 1


def test_what_is_quicker_to_make_than_to_store_is_not_stored(tmp_path):
    cache = Cache(tmp_path, 1e9)
    assert not cache.put("a" * 64, np.zeros(1_000_000), seconds=0.01)
    assert cache.put("a" * 64, np.zeros(1_000_000), seconds=1.0)


def test_the_cache_stays_under_its_cap_and_drops_the_least_recently_used(tmp_path):
    cache, keys = Cache(tmp_path, 100_000), [f"{n:064x}" for n in range(30)]
    for age, key in enumerate(keys):
        cache.put(key, np.zeros(1000), seconds=1.0)
        os.utime(cache.path(key), (age, age))
        assert cache.get(keys[0]) is not None
    assert sum(size for _, size, _ in cache.entries()) <= 100_000
    assert cache.get(keys[-1]) is not None
    assert cache.get(keys[1]) is None


@pytest.mark.skipif(sys.platform == "win32", reason="no permission bits")
def test_the_cache_is_private(bench, two_steps):
    rerun(bench, two_steps)
    assert stat.S_IMODE(entries()[0].parent.stat().st_mode) == 0o700


def test_a_cache_that_cannot_be_written_does_not_stop_a_run(bench, two_steps, monkeypatch):
    monkeypatch.setenv("VOXGRAPH_CACHE_DIR", f"{two_steps}/cache")
    assert len(rerun(bench, two_steps)) == 6


def test_the_command_shows_and_clears_only_what_it_stored(bench, two_steps):
    rerun(bench, two_steps)
    stranger = entries()[0].with_name("thesis.npz")
    stranger.touch()
    assert "6 results" in bench.cli("cache", toys=False).output
    assert "0 results" in bench.cli("cache", "clear", toys=False).output
    assert stranger.exists()
