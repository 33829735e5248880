description: Train a neural acoustic model, like the small bundled one, from recordings, their texts and a lexicon.

inputs:
  audio: {type: Corpus, help: Recordings with their text.}
  lexicon: {type: Lexicon, default: null, help: A word and its phones on each line. The default is English.}

steps:
  # Find the phones with a small HMM-GMM, which starts from the bundled one's alignment.
  first: {use: parts/first-alignment.yaml, audio: $audio, lexicon: $lexicon}
  # 40 band energies for every frame, with its phone and, according to that model, its state.
  examples:
    use: phone_example
    audio: $audio
    phones: $first.phones
    model: $first.model
    features: {use: parts/bands.yaml}
  # The network learns the states, from recordings that are disguised anew at each pass.
  model: {use: fit_network, examples: $examples, lexicon: $first.lexicon}

outputs: [model]
