"""The frame-by-frame tracks, summed up."""

import numpy as np

from voxgraph import Frames, Measures, Segments, Table
from voxgraph_nodes.voice.grid import voiced_at
from voxgraph_nodes.voice.intervals import Grouped, or_whole

FORMANTS = ("f1", "f2", "f3", "f4")


def track_statistics(
    pitch: Frames,
    formants: Frames,
    harmonicity: Frames,
    cepstral_peak: Frames,
    intensity: Frames,
    spans: Segments | None = None,
    *,
    cpps: bool = False,
) -> Table:
    """The centre and spread of each track, in a row for each span or one for the whole recording.

    Args:
        cpps: Also give `cpp_db`, which is smoothed, under the name by which clinics know it: `cpps_db`.
    """
    tier = or_whole(spans, pitch.clock.duration)
    tracks = (pitch, formants, harmonicity, cepstral_peak, intensity)
    # The span that each frame of each track lies in, or -1.
    of_pitch, of_formants, of_hnr, of_cpp, of_level = (tier.at(track.times) for track in tracks)
    of_formants[~voiced_at(pitch, formants.times)] = -1
    f0_hz = pitch.column("f0_hz")
    cpp_db = cepstral_peak.column("cpp_db")
    level_db = intensity.column("intensity_db")
    moments = Grouped(
        len(tier),
        voiced=(f0_hz > 0, of_pitch),
        f0=(f0_hz, of_pitch),
        semitones=(12 * np.log2(np.where(f0_hz > 0, f0_hz, np.nan)), of_pitch),
        hnr=(harmonicity.column("hnr_db"), of_hnr),
        cpp=(cpp_db, of_cpp),
        cpp_voiced=(cpp_db, np.where(voiced_at(pitch, cepstral_peak.times), of_cpp, -1)),
        level=(level_db, of_level),
        energy=(np.fmax(10 ** (level_db / 10), 0), of_level),
    )
    mean, deviation = moments.mean(), moments.deviation()
    resonances = {
        name: (formants.column(f"{name}_hz"), of_formants)
        for name in FORMANTS
        if f"{name}_hz" in formants.columns
    }
    quantiles = Grouped(len(tier), f0=(f0_hz, of_pitch), **resonances).quantiles(0.5, 0.05, 0.95)
    median, low, high = quantiles.pop("f0").T
    return Table(
        {
            "duration_s": tier.ends - tier.starts,
            "voiced_fraction": mean["voiced"],
            "f0_median_hz": median,
            "f0_mean_hz": mean["f0"],
            "f0_sd_hz": deviation["f0"],
            "f0_sd_semitones": deviation["semitones"],
            "f0_p5_hz": low,
            "f0_p95_hz": high,
            **{f"{name}_median_hz": hz[:, 0] for name, hz in quantiles.items()},
            "hnr_db": mean["hnr"],
            "hnr_sd_db": deviation["hnr"],
            "cpp_db": mean["cpp"],
            "cpp_voiced_db": mean["cpp_voiced"],
            **({"cpps_db": mean["cpp"]} if cpps else {}),
            "intensity_db": 10 * np.log10(np.where(mean["energy"] > 0, mean["energy"], np.nan)),
            "intensity_sd_db": deviation["level"],
        }
    )


def voiced_statistics(frames: Frames, pitch: Frames) -> Measures:
    """Each column's mean and standard deviation over the voiced frames, as `COLUMN.mean` and `COLUMN.sd`."""
    voiced = np.where(voiced_at(pitch, frames.times), 0, -1)
    moments = Grouped(1, **{name: (column, voiced) for name, column in zip(frames.columns, frames.data.T)})
    names = tuple(f"{name}.{statistic}" for name in frames.columns for statistic in ("mean", "sd"))
    return Measures(names, np.hstack([[*moments.mean().values()], [*moments.deviation().values()]]).ravel())
