description: Score how well each phone and word of a known text was said.

inputs:
  audio: {type: Recording, help: "With its text beside it or in a manifest, where a phones column fixes the expected phones."}
  text: {type: str, default: "", help: The words themselves.}
  transcript: {type: Transcript, default: null, help: "A text file, or a TextGrid with a tier of utterances."}
  model: {type: Scorer, default: null, help: Any scorer of phones. The default is the bundled English one.}
  lexicon: {type: Lexicon, default: null, help: "Words to add to the model's own, or to say differently."}

steps:
  # Find where each expected phone was attempted.
  aligned:
    use: align
    audio: $audio
    text: $text
    transcript: $transcript
    model: $model
    lexicon: $lexicon
    phones_column: phones
  # Compare what the model hears there with what was expected.
  marks: {use: pronounce, audio: $audio, alignment: $aligned.tiers, model: $model}

  # Drawn by --report.
  marked: {use: draw_pronunciation, audio: $audio, alignment: $aligned.tiers, scores: $marks.scores, words: $marks.words}

outputs:
  # From 0 (wrong or missing) to 1.
  scores: $marks.scores
  words: $marks.words
  worst: $marks.worst
  alignment: $aligned.tiers
  # The words that no lexicon had.
  guesses: $aligned.guesses

show: [worst, guesses]
report: [marked, worst]
