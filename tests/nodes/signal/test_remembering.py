import weakref

from voxgraph.testing import tone
from voxgraph_nodes.signal.remembering import remembered


def test_a_result_is_made_once_and_keeps_no_sound_alive():
    calls = []

    @remembered
    def scaled(audio, gain):
        calls.append(gain)
        return gain * audio.duration

    short, long = tone(seconds=1), tone(seconds=2)
    assert [scaled(short, 2), scaled(short, 3), scaled(long, 2), scaled(short, 2)] == [2, 3, 4, 2]
    assert calls == [2, 3, 2]
    watched = weakref.ref(short)
    del short
    assert watched() is None
