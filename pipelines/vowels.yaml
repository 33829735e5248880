description: From recordings and their transcripts to TextGrids and a table of pitch and formants through every vowel.

inputs:
  audio: {type: "Corpus[Conversation]", help: "Recordings with their transcripts beside them, or a manifest."}
  text: {type: str, default: "", help: "The words themselves, if every recording has the same."}
  transcript: {type: Transcript, default: null, help: "Text, subtitles, or an ELAN, CHAT, FAVE or TextGrid file."}
  points: {type: list, default: [20, 35, 50, 65, 80], help: "Where to measure, in per cent of each vowel."}
  formant_ceiling_hz: {type: float, default: null, help: "One for everybody. By default each speaker gets their own."}
  model: {type: Scorer, default: null, help: Any scorer of phones. The default is the bundled English one.}
  lexicon: {type: Lexicon, default: null, help: "Words and their phones in ARPAbet or, for any language, IPA or SAMPA."}

steps:
  aligned:
    use: align
    audio: $audio
    text: $text
    transcript: $transcript
    model: $model
    lexicon: $lexicon
    phones_column: phones
    verbatim: false

  # After correcting the TextGrids, run this step alone: `voxgraph run vowel-formants`.
  vowels:
    use: vowel-formants.yaml
    audio: $audio
    textgrids: $aligned.tiers
    aligned_words: $aligned.words
    points: $points
    formant_ceiling_hz: $formant_ceiling_hz

  # Drawn by --report.
  charts: {use: draw_vowels, vowels: $vowels}

outputs:
  alignment: $aligned.tiers
  vowels: $vowels
  # The words that no lexicon had, whose vowels deserve a look.
  guesses: $aligned.guesses
  # Text that was not said, and sound that is not in the text.
  left_out: $aligned.left_out

show: [guesses]
report: [charts, audio]
