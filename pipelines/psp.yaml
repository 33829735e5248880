description: Phoneme-state posteriorgram features, 43 statistics of each of 120 states' log-likelihoods.

inputs:
  audio: {type: "Corpus[Audio]", help: "A recording, a folder, a glob or a manifest."}
  acoustic: {type: Scorer, default: null, help: "A model from train-acoustic, in place of the bundled English one."}

steps:
  # 13 MFCCs with velocity and acceleration, under three states for each of 40 phonemes.
  states: {use: parts/states.yaml, acoustic: $acoustic}
  sound: {use: audible, audio: $audio}
  likelihoods: {use: parts/likelihoods.yaml, audio: $sound, states: $states}
  psp: {use: functionals, frames: $likelihoods}

outputs: [psp]
report: [audio]
