description: Give speech another accent, and keep its voice.

inputs:
  source: {type: Recording, help: The speech to convert.}
  accent: {type: Audio or AccentModel, help: "british, american, a model from learn-accent, or a reading of the same text."}
  text: {type: str, default: "", help: "The words that were read. They name the words, and make the phones truer."}
  transcript: {type: Transcript, default: null, help: The same words in a file. By default it is the one beside the source.}
  alignment: {type: Tiers, default: null, help: "The source's phones.TextGrid, corrected."}
  strength: {type: float, default: 1, help: "0 gives the source back, and more than 1 exaggerates."}
  change: {type: list, default: [spectrum, timing, intonation], help: What may change.}
  only_phones: {type: list, default: [], help: "Change only these phones, or vowels, or consonants."}
  only_words: {type: list, default: [], help: Change only these words. It needs the text.}
  model: {type: Scorer, default: null, help: Any scorer of phones. The default is the bundled English one.}
  lexicon: {type: Lexicon, default: null, help: "Words to add to the model's own, or to say differently."}

steps:
  # 1. The source's pitch, spectral envelope and phones. Praat has an MP3's sound a little late.
  registered: {use: in_register, audio: $source, tiers: $alignment}
  words: {use: text_of, audio: $source, transcript: $transcript, text: $text}
  mine: {use: parts/reading.yaml, audio: $source, transcript: $words, alignment: $registered, scorer: $model, lexicon: $lexicon}

  # 2a. With a learnt accent: name each phone for its set of words, such as BATH or NORTH. Tell the source's
  # voice from its own accent, and aim at the learnt one wherever the two accents differ.
  sounds: {use: name_sounds, audio: $mine.sound, envelope: $mine.reading.envelope, labels: $mine.labels}
  speaker: {use: separate_voice, source: $mine.reading, sounds: $sounds, accent: $accent}
  learnt: {use: aim_at_accent, source: $mine.reading, sounds: $sounds, speaker: $speaker, accent: $accent}

  # 2b. With a reading: analyse it in the same way.
  theirs: {use: parts/reading.yaml, audio: $accent, scorer: $model, rough: true}
  # Which moments go together: a first match shows how the voices differ, and a second allows for it.
  # Where the readers say different things, the source is left alone.
  said: {use: find_phrases, a: $mine.cues, b: $theirs.cues}
  rough: {use: dtw, a: $mine.cues, b: $said, quick: true}
  adapted: {use: adapt_cues, a: $mine.cues, b: $said, warp: $rough}
  warp: {use: dtw, a: $mine.cues, b: $adapted, quick: true}
  match: {use: trust_match, warp: $warp, source: $mine.reading, accent: $theirs.reading}
  timed: {use: follow, accent: $theirs.reading, match: $match}
  # Take the other reader's voice out: the length of the vocal tract, then colour and pitch range.
  # The vowels keep that reader's formants.
  ratio: {use: tract_ratio, source: $mine.reading, accent: $timed}
  formants:
    {use: matched_formants, accent: $theirs.sound, pitch: $mine.pitch, labels: $mine.labels, match: $match, ratio: $ratio}
  scaled: {use: scale_formants, reading: $timed, ratio: $ratio}
  revoiced: {use: revoice, source: $mine.reading, accent: $scaled}
  target: {use: move_formants, reading: $revoiced, toward: $scaled}

  # 3. What still differs is accent. One of the two routes was left out.
  wanted: {use: either, routes: [$learnt.target, $target]}
  paced: {use: either, routes: [$learnt.match, $match]}
  aimed: {use: either, routes: [$learnt.formants, $formants]}
  amount:
    use: scope
    match: $paced
    labels: $mine.labels
    strength: $strength
    change: $change
    phones: $only_phones
    words: $only_words
  spectrum: {use: spectral_change, source: $mine.reading, target: $wanted, amount: $amount}
  prosody: {use: prosodic_change, source: $mine.reading, target: $wanted, match: $paced, amount: $amount}
  edits:
    use: list_edits
    source: $mine.reading
    labels: $mine.labels
    match: $paced
    amount: $amount
    gains: $spectrum.gains
    prosody: $prosody

  # 4. Change the source's own samples: rhythm and melody, then vowels and consonants, then missing bursts.
  retimed: {use: psola, audio: $source, pulses: $mine.pulses, prosody: $prosody}
  corrected: {use: correct_change, audio: $retimed, source: $mine.reading, change: $spectrum, prosody: $prosody}
  filtered: {use: time_varying_filter, audio: $retimed, gains: $corrected.gains}
  released: {use: add_noise, audio: $filtered, spectra: $corrected.noise}
  converted: {use: match_loudness, audio: $released, original: $source}

  # 5. Say what moved.
  phones: {use: for_praat, audio: $source, tiers: $mine.labels.tiers}
  timing: {use: time_map, match: $paced, prosody: $prosody}
  vowels:
    use: vowel_moves
    source: $mine.sound
    accent: $aimed
    converted: $converted
    reading: $mine.pitch
    labels: $mine.labels
    timing: $timing

  # Drawn by --report.
  overview: {use: draw_conversions, edits: $edits}
  after: {use: pitch, audio: $converted, floor_hz: 60, ceiling_hz: 500}
  comparison:
    use: draw_accent
    sounds: [$source, $accent, $converted]
    pitches: [$mine.pitch, $theirs.pitch, $after]
    labels: $mine.labels
    timing: $timing
    edits: $edits
    vowels: $vowels

outputs:
  edits: $edits
  converted: $converted
  vowels: $vowels
  phones: $phones

report: [overview, comparison, edits, vowels]
