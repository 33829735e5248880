import numpy as np
import pytest
import soundfile

from voxgraph import Audio
from voxgraph.formats.corpora.opening import open_recordings
from voxgraph.values.deferred import force


@pytest.fixture
def put(tmp_path):
    """Writes text, bytes or samples (by default, a second of a ramp) to a file in the test's folder."""

    def write(name, content=None, rate=16000, **options):
        path = tmp_path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        if isinstance(content, str | bytes):
            path.write_bytes(content.encode() if isinstance(content, str) else content)
        else:
            samples = np.arange(rate) % 16000 / 32768 if content is None else content
            soundfile.write(path, samples, rate, **options)
        return path

    return write


@pytest.fixture
def hear():
    """Reads one file as a pipeline's input, with columns as from the command line."""
    return lambda path, kind=Audio, **columns: force(open_recordings(str(path), kind, columns).value)


@pytest.fixture
def corpus_at():
    return lambda spec, kind=Audio, **columns: open_recordings(str(spec), kind, columns)


@pytest.fixture
def praat_reads():
    """Each tier of a TextGrid as (name, spans), according to Praat."""
    parselmouth = pytest.importorskip("parselmouth")

    def tiers(path):
        grid = parselmouth.read(str(path))

        def ask(*query):
            return parselmouth.praat.call(grid, *query)

        def spans(tier):
            if ask("Is interval tier", tier):
                count = ask("Get number of intervals", tier)
                queries = ["Get start time of interval", "Get end time of interval", "Get label of interval"]
            else:
                count = ask("Get number of points", tier)
                queries = ["Get time of point", "Get time of point", "Get label of point"]
            return [tuple(ask(query, tier, n + 1) for query in queries) for n in range(count)]

        return [(ask("Get tier name", n + 1), spans(n + 1)) for n in range(ask("Get number of tiers"))]

    return tiers
