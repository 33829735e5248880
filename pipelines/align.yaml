description: Find when each word and phone of a transcript is said, and write a TextGrid.

inputs:
  audio: {type: Recording, help: "With its text in a .txt, .lab or .TextGrid beside it, or in a manifest."}
  text: {type: str, default: "", help: The words themselves.}
  transcript: {type: Transcript, default: null, help: "A text file, or a TextGrid with a tier of utterances."}
  model: {type: Scorer, default: null, help: Any scorer of phones. The default is the bundled English one.}
  lexicon: {type: Lexicon, default: null, help: "Words and their phones in ARPAbet or, for any language, IPA or SAMPA."}

steps:
  # 1. Look up the ways to say each word.
  utterances: {use: look_up_words, audio: $audio, text: $text, transcript: $transcript, model: $model, lexicon: $lexicon, phones_column: phones}
  # 2. Score every frame for the three states of each phone.
  scores: {use: score_states, audio: $audio, utterances: $utterances, model: $model}
  # 3. Search for the best path through the pronunciations, with or without a pause between any two words.
  aligned: {use: search_paths, audio: $audio, utterances: $utterances, scores: $scores, phones_column: phones}
  # 4. Refine: move each boundary to the change of sound near it.
  refined: {use: refine_boundaries, audio: $audio, paths: $aligned}

outputs:
  alignment: $refined.tiers
  # From 0 to 1, for each word and for each recording.
  words: $refined.words
  confidence: $refined.confidence
  # The words that no lexicon had.
  guesses: $refined.guesses

show: [guesses]
report: [audio]
