description: A table of F0 and F1 to F3 through every vowel, from TextGrids that you made or corrected.

inputs:
  audio: {type: Corpus, help: "Recordings: a folder with a sub-folder for each speaker, or a manifest."}
  textgrids: {type: "Corpus[Tiers]", help: "A folder of TextGrids, named and nested like the recordings."}
  points: {type: list, default: [20, 35, 50, 65, 80], help: "Where to measure, in per cent of each vowel."}
  formant_ceiling_hz: {type: float, default: null, help: "One for everybody. By default each speaker gets their own."}

steps:
  clean: {use: parts/clean-voice.yaml, audio: $audio}
  pitch: {use: own_pitch, audio: $clean.sound, voice: $clean.voice}
  band: {use: drop_empty_band, audio: $clean.sound}

  # Every vowel is measured under a dozen formant ceilings ...
  tokens:
    use: vowel_tokens
    audio: $band
    tiers: $textgrids
    pitch: $pitch
    points: $points
    ceiling_hz: $formant_ceiling_hz

  # ... and each speaker keeps the one that gives the smoothest tracks.
  vowels: {use: vowel_table, tokens: $tokens}

outputs: [vowels]
report: [audio, textgrids]
