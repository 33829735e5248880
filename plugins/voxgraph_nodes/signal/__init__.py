"""From samples to frames of features."""

NODES = {
    "resample": "resampling",
    "pre_emphasis": "emphasis",
    "band_pass": "filtering",
    "framing": "framing",
    "energy": "energy",
    "spectrum": "spectra",
    "filterbank": "mel",
    "mfcc": "cepstra",
    "deltas": "deltas",
    "normalise": "normalising",
    "join": "joining",
}
TYPES = {"Windows": "framing"}
