description: A table of F0 and F1 to F3 through every vowel, from TextGrids that you made or corrected.

inputs:
  audio: {type: "Corpus[Conversation]", help: "Recordings: a folder with a sub-folder for each speaker, or a manifest."}
  textgrids: {type: "Corpus[Tiers]", help: "A folder of TextGrids, named and nested like the recordings."}
  points: {type: list, default: [20, 35, 50, 65, 80], help: "Where to measure, in per cent of each vowel."}
  formant_ceiling_hz: {type: float, default: null, help: "One for everybody. By default each speaker gets their own."}
  aligned_words: {type: "Corpus[Table]", default: null, help: "For `vowels` to pass on the aligner's confidence."}

steps:
  # The steps down to `tokens` are taken for each speaker of a recording, on their own channel if they have one.
  speakers: {use: each_speaker, audio: $audio, tiers: $textgrids}
  clean: {use: parts/clean-voice.yaml, audio: $speakers.sound}
  band: {use: drop_empty_band, audio: $clean.sound}
  turns: {use: own_turns, audio: $band, voice: $clean.voice, tiers: $speakers.tiers, speaker: $speakers.name}
  pitch: {use: own_pitch, audio: $turns.sound, voice: $turns.voice}

  # Every vowel is analysed under a dozen formant ceilings, and each track is smoothed ...
  tokens:
    use: vowel_tokens
    audio: $turns.sound
    tiers: $speakers.tiers
    speaker: $speakers.name
    pitch: $pitch
    aligned_words: $aligned_words
    points: $points
    ceiling_hz: $formant_ceiling_hz

  # ... and the clearest analyses are taken, guided by the speaker and by that vowel's other tokens.
  vowels: {use: vowel_table, tokens: $tokens}

  # Drawn by --report.
  charts: {use: draw_vowels, vowels: $vowels}

outputs: [vowels]
report: [charts, audio, textgrids]
