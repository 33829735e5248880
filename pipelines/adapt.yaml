description: Adapt an acoustic model to one speaker, or to one kind of recording.

inputs:
  audio: {type: Corpus, help: "A few minutes of speech: with phone labels, with text, or with neither."}
  model: {type: Scorer, default: null, help: Any scorer of phones. The default is the bundled English one.}
  lexicon: {type: Lexicon, default: null, help: "Words to add to the model's own, or to say differently."}

steps:
  # Find each recording's phones, and move the model towards how they sound.
  adapted: {use: adapt, audio: $audio, model: $model, lexicon: $lexicon}

outputs:
  model: $adapted
