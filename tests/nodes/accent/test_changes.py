from dataclasses import replace

import numpy as np
import pytest

import voxgraph
from voxgraph import Audio, Frames
from voxgraph.testing import check_node, vowel
from voxgraph_nodes.accent.changes import prosodic_change, spectral_change
from voxgraph_nodes.accent.correcting import correct_change
from voxgraph_nodes.accent.envelope import BANDS_HZ, envelope
from voxgraph_nodes.accent.filtering import time_varying_filter
from voxgraph_nodes.accent.formant_moving import move_formants
from voxgraph_nodes.accent.matching import follow
from voxgraph_nodes.accent.psola import psola
from voxgraph_nodes.accent.reading import Reading
from voxgraph_nodes.accent.revoicing import revoice, scale_formants, tract_ratio
from voxgraph_nodes.accent.scope import scope
from voxgraph_nodes.accent.tables import list_edits, time_map
from voxgraph_nodes.accent.vowel_table import matched_formants, vowel_moves
from voxgraph_nodes.signal.resampling import resample
from voxgraph_nodes.voice.formants import formants_at


@pytest.mark.parametrize("faster", [0.85, 1.2])
def test_a_recording_played_faster_has_a_shorter_tract(analyse, matched, mine, source, faster):
    other = analyse(Audio(source.samples, round(source.rate * faster)))
    timed = follow(other.reading, matched(mine, other))
    # With the pitch as usual for such a tract.
    timed = replace(timed, f0_hz=mine.reading.f0_hz * faster ** (1 / 0.27))
    assert tract_ratio(mine.reading, timed) == pytest.approx(faster, rel=0.02)
    own, scaled = mine.reading.envelope.data, scale_formants(timed, faster).envelope.data
    before, after = (np.abs(side - own)[timed.voiced, 10:60].mean() for side in (timed.envelope.data, scaled))
    assert after < before / 2


def test_microphone_and_pitch_range_are_not_accent(mine):
    own = mine.reading
    coloured = replace(own.envelope, data=0.8 * own.envelope.data + np.float32(10 * np.sin(BANDS_HZ / 900)))
    target = revoice(own, replace(own, envelope=coloured, f0_hz=own.f0_hz**1.5 / 30))
    assert np.abs(target.envelope.data - own.envelope.data)[own.speech].mean() < 0.1
    np.testing.assert_allclose(target.f0_hz[own.voiced], own.f0_hz[own.voiced], rtol=0.02)


def test_bands_that_the_other_recording_lacks_are_kept(analyse, matched, mine, accent):
    other = analyse(resample(accent, rate=8000))
    target = revoice(mine.reading, follow(other.reading, matched(mine, other)))
    high = BANDS_HZ > 4800
    np.testing.assert_array_equal(target.envelope.data[:, high], mine.reading.envelope.data[:, high])


@pytest.mark.parametrize("f0_hz", [100, 200])
def test_formants_move_to_those_of_another_vowel(f0_hz):
    def steady(sound):
        shape = envelope(sound, voxgraph.stage("pitch")(sound))
        yes = np.ones(len(shape), bool)
        return Reading(shape, yes * float(f0_hz), yes, yes, ~yes, np.full(80, -200))

    given, wanted = (vowel(f0_hz, (*hz, 2600, 3500, 4500)) for hz in ((600, 1700), (720, 1400)))
    own = steady(given)
    gains = move_formants(own, steady(wanted)).envelope.data - own.envelope.data
    result = time_varying_filter(given, replace(own.envelope, data=gains))
    found, expected = (formants_at(sound, np.array([0.3]), [5000])[0, 0] for sound in (result, wanted))
    np.testing.assert_allclose(found, expected, rtol=0.05)


@pytest.mark.parametrize("semitones", [-2, 3])
def test_corrected_gains_bring_a_sound_nearer_to_its_target(mine, theirs, match, semitones):
    own, count = mine.reading, len(mine.reading.speech)
    change = spectral_change(own, revoice(own, follow(theirs.reading, match)), scope(match, mine.labels))
    wanted = np.float32(own.envelope.data) + change.gains.data
    prosody = own.frames(stretch=np.ones(count), semitones=np.full(count, semitones))
    sound = psola(mine.sound, mine.pulses, prosody)
    pitch = replace(mine.pitch, data=mine.pitch.data * 2 ** (semitones / 12))

    def missed(gains):
        return np.abs(envelope(time_varying_filter(sound, gains), pitch).data - wanted)[own.voiced].mean()

    assert missed(check_node(correct_change, sound, own, change, prosody).gains) < 0.9 * missed(change.gains)


def test_a_reading_is_not_changed_toward_itself(matched, mine):
    match = matched(mine, mine)
    target, amount = revoice(mine.reading, follow(mine.reading, match)), scope(match, mine.labels)
    spectrum = spectral_change(mine.reading, target, amount)
    prosody = prosodic_change(mine.reading, target, match, amount)
    assert np.abs(spectrum.gains.data).mean() < 0.05
    assert np.abs(prosody.data - [1, 0]).mean() < 0.01


def test_a_known_rhythm_and_melody_are_found(analyse, matched, mine, source):
    times = mine.reading.envelope.times
    known = np.column_stack([1.4 ** np.sin(2 * times), 2 * np.cos(3 * times)])
    other = analyse(
        psola(source, mine.pulses, Frames(known, mine.reading.envelope.clock, ("stretch", "semitones")))
    )
    match = matched(mine, other)
    found = prosodic_change(mine.reading, follow(other.reading, match), match, scope(match, mine.labels))
    error = np.median(np.abs(found.data - known)[mine.reading.voiced], axis=0)
    assert error[0] < 0.1
    assert error[1] < 0.45


def test_readings_on_different_clocks_are_refused(mine, theirs):
    with pytest.raises(ValueError, match="through 'follow'"):
        revoice(mine.reading, theirs.reading)


def test_conformance(mine, theirs, match):
    own, timed, amount = mine.reading, follow(theirs.reading, match), scope(match, mine.labels)
    ratio = check_node(tract_ratio, own, timed)
    target = check_node(revoice, own, check_node(scale_formants, timed, ratio))
    target = check_node(move_formants, target, timed)
    spectrum = check_node(spectral_change, own, target, amount)
    prosody = check_node(prosodic_change, own, target, match, amount)
    check_node(list_edits, own, mine.labels, match, amount, spectrum.gains, prosody)
    timing = check_node(time_map, match, prosody)
    formants = check_node(matched_formants, theirs.sound, mine.pitch, mine.labels, match, ratio)
    early = check_node(vowel_moves, mine.sound, formants, mine.sound, mine.pitch, mine.labels, timing)
    late = check_node(vowel_moves, mine.sound, theirs.sound, mine.sound, own, mine.labels, timing, ratio)
    assert np.nanmedian(np.abs(early["target_f2_hz"] - late["target_f2_hz"])) < 15
