description: Align a corpus with a small model that is trained on it.

inputs:
  audio: {type: Corpus, help: Recordings with their text.}
  lexicon: {type: Lexicon, default: null, help: A word and its phones on each line. The default is English.}

steps:
  # Learn from the lexicon how to say the words that it lacks.
  words: {use: letter_to_sound, lexicon: $lexicon}
  # Fit a model to the bundled one's alignment or, for symbols that it does not know, from a flat start.
  # Short windows, short slopes and no acceleration keep boundaries sharp.
  start:
    use: first_model
    audio: $audio
    lexicon: $words
    features: {use: hmm-cepstra.yaml, width: 20ms, reach: 1, order: 1}
  # Align, move the boundaries to the changes of sound, and train again.
  model: {use: realign, model: $start, audio: $audio, rounds: 2}
  # Those two steps used a sample of the corpus. Now all of it. So small a model agrees less with
  # right text than the bundled one, and so the flag waits for 0.3 and not 0.4.
  alignment: {use: align, audio: $audio, model: $model, for_training: true, least_confidence: 0.3}

outputs:
  lexicon: $words
  start: $start
  model: $model
  phones: $alignment.phones
