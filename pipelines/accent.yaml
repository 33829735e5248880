description: Give a reading another reader's accent, and keep its voice.

inputs:
  source: {type: Audio, help: The reading to convert.}
  accent: {type: Audio, help: "The same text, read in the accent wanted."}
  text: {type: str, default: "", help: "The words that were read. They name the words, and make the phones truer."}
  transcript: {type: Transcript, default: null, help: The same words in a text file.}
  alignment: {type: Tiers, default: null, help: "The source's phones.TextGrid, corrected."}
  strength: {type: float, default: 1, help: "0 gives the source back, and more than 1 exaggerates."}
  change: {type: list, default: [spectrum, timing, intonation], help: What may change.}
  only_phones: {type: list, default: [], help: "Change only these phones, or vowels, or consonants."}
  only_words: {type: list, default: [], help: Change only these words. It needs the text.}
  model: {type: Scorer, default: null, help: Any scorer of phones. The default is the bundled English one.}
  lexicon: {type: Lexicon, default: null, help: "Words to add to the model's own, or to say differently."}

steps:
  # 1. Each reading's pitch, spectral envelope and phones.
  mine:
    use: parts/reading.yaml
    audio: $source
    text: $text
    transcript: $transcript
    alignment: $alignment
    scorer: $model
    lexicon: $lexicon
  theirs:
    use: parts/reading.yaml
    audio: $accent
    text: $text
    transcript: $transcript
    scorer: $model
    lexicon: $lexicon
    rough: true

  # 2. Which moments go together: a first match shows how the voices differ, and a second allows for it.
  # Where the readers say different things, the source is left alone.
  rough: {use: dtw, a: $mine.cues, b: $theirs.cues}
  adapted: {use: adapt_cues, a: $mine.cues, b: $theirs.cues, warp: $rough}
  warp: {use: dtw, a: $mine.cues, b: $adapted}
  match: {use: trust_match, warp: $warp, source: $mine.reading, accent: $theirs.reading}
  timed: {use: follow, accent: $theirs.reading, match: $match}

  # 3. Take the other reader's voice out: the length of the vocal tract, then colour and pitch range.
  ratio: {use: tract_ratio, source: $mine.reading, accent: $timed}
  scaled: {use: scale_formants, reading: $timed, ratio: $ratio}
  target: {use: revoice, source: $mine.reading, accent: $scaled}

  # 4. What still differs is accent.
  amount:
    use: scope
    match: $match
    labels: $mine.labels
    strength: $strength
    change: $change
    phones: $only_phones
    words: $only_words
  spectrum: {use: spectral_change, source: $mine.reading, target: $target, amount: $amount}
  prosody: {use: prosodic_change, source: $mine.reading, target: $target, match: $match, amount: $amount}

  # 5. Change the source's own samples: rhythm and melody, then vowels and consonants, then missing bursts.
  retimed: {use: psola, audio: $source, pulses: $mine.pulses, prosody: $prosody}
  gains: {use: retime, frames: $spectrum.gains, prosody: $prosody}
  bursts: {use: retime, frames: $spectrum.noise, prosody: $prosody}
  filtered: {use: time_varying_filter, audio: $retimed, gains: $gains}
  released: {use: add_noise, audio: $filtered, spectra: $bursts}
  converted: {use: match_loudness, audio: $released, original: $source}

  # 6. Say what moved.
  edits:
    use: list_edits
    source: $mine.reading
    labels: $mine.labels
    match: $match
    amount: $amount
    gains: $spectrum.gains
    prosody: $prosody
  timing: {use: time_map, match: $match, prosody: $prosody}
  vowels:
    use: vowel_moves
    source: $mine.sound
    accent: $theirs.sound
    converted: $converted
    reading: $mine.reading
    labels: $mine.labels
    timing: $timing
    ratio: $ratio

  # Drawn by --report.
  after: {use: parts/reading.yaml, audio: $converted, scorer: $model}
  comparison:
    use: draw_accent
    sounds: [$source, $accent, $converted]
    pitches: [$mine.pitch, $theirs.pitch, $after.pitch]
    labels: $mine.labels
    timing: $timing
    edits: $edits
    vowels: $vowels

outputs:
  converted: $converted
  edits: $edits
  vowels: $vowels
  phones: $mine.labels.tiers

report: [comparison, edits, vowels, warp]
