description: About 90 readable features of each recording, for a statistics package or a small study.

inputs:
  audio: {type: "Corpus[Audio]", help: "A recording, a folder, a glob or a manifest."}
  formant_ceiling_hz: {type: float, default: 5500, help: "5500 suits women, 5000 men, 6500 to 8000 children."}

steps:
  # Pitch, formants, jitter, shimmer, HNR, CPPS, slope, tilt, pauses and speech rate.
  voice: {use: voice.yaml, audio: $audio, formant_ceiling_hz: $formant_ceiling_hz}

  # Of the descriptors that `condition` learns from, those that papers name.
  found: {use: parts/descriptors.yaml, audio: $audio}
  chosen:
    use: keep_columns
    frames: $found.contours
    keep: [energy.loudness, "mfcc.c[1-6]",
           shape.log_centroid, shape.log_spread, shape.skewness, shape.entropy, shape.flatness_db,
           shape.relative_flux, shape.alpha_db, shape.hammarberg_db, "shape.slope_*",
           harmonics.h1_h2_db, harmonics.h2_h4_db, harmonics.h1_a3_db,
           voicing.periodicity_50_400, voicing.periodicity_800_1400, voicing.periodicity_2200_3200, "pitch.log_*"]
  statistics: {use: voiced_statistics, frames: $chosen, pitch: $found.pitch}

  features: {use: as_measures, parts: [$voice, $statistics]}

  # Drawn by --report.
  overview: {use: draw_voices, measures: $features}

outputs: [features]
report: [overview, audio]
