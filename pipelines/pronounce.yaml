description: Score how well each phone and word of a known text was said, and say what to practise.

inputs:
  audio: {type: Conversation, help: "With its text beside it or in a manifest, where a phones column fixes the expected phones."}
  text: {type: str, default: "", help: The words themselves.}
  transcript: {type: Transcript, default: null, help: "A text file, or a TextGrid with a tier of utterances."}
  accent: {type: AccentModel, default: american, help: "The accent aimed at: american, british, or a model from learn-accent."}
  model: {type: Scorer, default: null, help: Any scorer of phones. The default is the bundled English one.}
  lexicon: {type: Lexicon, default: null, help: "Words to add to the model's own, or to say differently."}

steps:
  # The sounds that are expected of each word. A title, a note or a line's number need not be read.
  utterances:
    {use: look_up_words, audio: $audio, text: $text, transcript: $transcript, model: $model, lexicon: $lexicon, asides: true}
  expected:
    use: expect_sounds
    audio: $audio
    utterances: $utterances
    model: $model
    lexicon: $lexicon
    accent: $accent.dictionary
    other_sets: $accent.other_sets

  # Find which words were said at all, and align those as `align` does.
  states: {use: score_states, audio: $audio, utterances: $expected, model: $model, bundled: network}
  reading: {use: find_said_words, audio: $audio, utterances: $expected, scores: $states}
  aligned: {use: search_paths, audio: $audio, utterances: $reading.utterances, scores: $states, verbatim: true}
  refined: {use: refine_boundaries, audio: $audio, paths: $aligned, model: $model}

  # For each phone, ask whether another, or none, fits better.
  marks:
    use: pronounce
    audio: $audio
    alignment: $refined.tiers
    model: $model
    reading: $reading
    scores: $states
    accent: $accent.dictionary

  # A stressed syllable is longer, louder and higher than the others of its word.
  clean: {use: parts/clean-voice.yaml, audio: $audio}
  pitch: {use: own_pitch, audio: $clean.sound, voice: $clean.voice}
  intensity: {use: intensity, audio: $clean.sound}
  stress: {use: word_stress, scores: $marks.scores, pitch: $pitch, intensity: $intensity, accent: $accent.dictionary}

  feedback:
    use: advise
    scores: $marks.scores
    words: $marks.words
    stress: $stress
    guesses: $refined.guesses
    left_out: $refined.left_out
  summary: {use: summarise_reading, scores: $marks.scores, faults: $feedback.faults, pitch: $pitch}

  # Drawn by --report.
  commonest: {use: draw_readings, faults: $feedback.faults}
  marked:
    use: draw_pronunciation
    audio: $audio
    alignment: $refined.tiers
    scores: $marks.scores
    words: $feedback.words
    faults: $feedback.faults
    practice: $feedback.practice

outputs:
  practice: $feedback.practice
  faults: $feedback.faults
  summary: $summary
  # From 0 to 1. Under 0.5 means wrong or missing.
  scores: $marks.scores
  words: $feedback.words
  worst: $marks.worst
  alignment: $refined.tiers
  # The words that no lexicon had.
  guesses: $refined.guesses

show: [practice, summary, guesses]
report: [commonest, marked, faults, summary]
