description: Train an HMM-GMM in any language from recordings, their texts and a lexicon.

inputs:
  audio: {type: Corpus, help: Recordings with their text.}
  lexicon: {type: Lexicon, default: null, help: A word and its phones on each line. The default is English.}
  gaussians: {type: int, default: 256, help: The most Gaussians in a state's mixture.}

steps:
  # Find the phones with a small model, which starts from the bundled one's alignment.
  first: {use: parts/first-alignment.yaml, audio: $audio, lexicon: $lexicon}
  # 13 MFCCs and their velocity for every frame, with its phone.
  examples:
    use: phone_example
    audio: $audio
    phones: $first.phones
    features: {use: parts/hmm-cepstra.yaml, width: 20ms, reach: 1, order: 1}
  # Three states for each phone, and each state's mixture split until it is full. With fewer than about
  # 100 frames to a Gaussian, it would learn the first alignment's mistakes by heart.
  model: {use: fit_mixtures, examples: $examples, lexicon: $first.lexicon, gaussians: $gaussians, frames_per_gaussian: 100}
  # Learn how the bundled network, which knows many more voices, hears each state, and add its evidence.
  guided: {use: keep_guidance, model: $model, start: $first.start, audio: $audio}

outputs:
  model: $guided
