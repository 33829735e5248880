description: Pitch, formants, voice quality, pauses and speech rate of each recording, by Praat's definitions.

inputs:
  audio: {type: "Corpus[Audio]", help: "A recording, a folder, a glob or a manifest."}
  floor_hz: {type: float, default: null, help: "The lowest pitch. With this or ceiling_hz, the figures are Praat's."}
  ceiling_hz: {type: float, default: null, help: "The highest pitch. By default each voice's own range is found."}
  formant_ceiling_hz: {type: float, default: 5500, help: "5500 suits women, 5000 men, 6500 to 8000 children."}

steps:
  # Take the room out, and suit the settings to the voice. With a pitch range given, neither is done.
  clean: {use: parts/clean-voice.yaml, audio: $audio}
  sound:
    use: sound_to_measure
    recorded: $audio
    cleaned: $clean.sound
    voice: $clean.voice
    floor_hz: $floor_hz
    ceiling_hz: $ceiling_hz
  settings: {use: voice_settings, audio: $sound, voice: $clean.voice, floor_hz: $floor_hz, ceiling_hz: $ceiling_hz}

  # Tracks, frame by frame.
  pitch: {use: own_pitch, audio: $sound, voice: $clean.voice, floor_hz: $floor_hz, ceiling_hz: $ceiling_hz}
  formants: {use: formants, audio: $settings.formant_sound, pitch: $pitch, ceiling_hz: $formant_ceiling_hz}
  harmonicity: {use: harmonicity, audio: $sound, floor_hz: $settings.harmonicity_floor_hz}
  cepstral_peak:
    use: cepstral_peak
    audio: $sound
    floor_hz: $settings.cepstrum_floor_hz
    ceiling_hz: $settings.cepstrum_ceiling_hz
    step: 40ms  # enough for a mean; windows are 100 ms
  intensity: {use: intensity, audio: $sound, floor_hz: $settings.intensity_floor_hz}
  tracks:
    use: track_statistics
    pitch: $pitch
    formants: $formants
    harmonicity: $harmonicity
    cepstral_peak: $cepstral_peak
    intensity: $intensity
    cpps: true

  # How the energy is shared between low and high frequencies.
  spectrum: {use: spectral_slope, audio: $sound}

  # One point in each glottal cycle, and how the cycles vary in length and in amplitude.
  pulses: {use: pulses, audio: $sound, pitch: $pitch}
  jitter: {use: jitter, pulses: $pulses, longest: $settings.longest_period}
  shimmer: {use: shimmer, audio: $sound, pulses: $pulses, longest: $settings.longest_period}

  # Pauses are quiet stretches; syllables are voiced peaks of intensity.
  sounding: {use: sounding, intensity: $intensity, range_db: $settings.range_db}
  syllables: {use: syllable_nuclei, intensity: $intensity, pitch: $pitch}
  rate: {use: speech_rate, sounding: $sounding, syllables: $syllables}

  measures: {use: as_measures, parts: [$tracks, $jitter, $shimmer, $rate, $spectrum]}

  # Drawn by --report.
  overview: {use: draw_voices, measures: $measures}

outputs: [measures]
report: [overview, audio, sounding, syllables, pitch, formants, intensity, harmonicity]
