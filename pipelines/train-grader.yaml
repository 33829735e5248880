description: Teach an acoustic model the marks that listeners give to phones, for `pronounce`.

inputs:
  audio: {type: Corpus, help: "A manifest with the columns text, phones and scores (a mark for each phone)."}
  model: {type: Scorer, default: null, help: Any scorer of phones. The default is the bundled English one.}
  lexicon: {type: Lexicon, default: null, help: "Words to add to the model's own, or to say differently."}
  natives: {type: Corpus, default: null, help: "Recordings with their texts, all of whose sounds count as right."}
  accent: {type: str, default: american, help: "That of the natives: american or british."}
  full_marks: {type: float, default: 2, help: The mark of a phone that is said well.}

steps:
  # Align each recording with its own text and with wrong ones, listen to each phone, and fit a small network
  # from what was heard to the marks and the planted errors.
  graded:
    use: fit_grader
    audio: $audio
    model: $model
    lexicon: $lexicon
    natives: $natives
    accent: $accent
    full_marks: $full_marks

outputs:
  model: $graded
