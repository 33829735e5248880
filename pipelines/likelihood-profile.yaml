description: Each class's mean log-likelihood under each phoneme state, with the ten largest differences marked.

inputs:
  audio: {type: "Corpus[Audio]", help: A manifest with the columns path and label.}
  acoustic: {type: Scorer, default: null, help: "A model from train-acoustic, in place of the bundled English one."}

steps:
  states: {use: parts/states.yaml, acoustic: $acoustic}
  likelihoods: {use: parts/likelihoods.yaml, audio: $audio, states: $states}
  profile: {use: likelihood_profile, likelihoods: $likelihoods, top: 10}
  curves: {use: draw_profile, profile: $profile}

outputs: [profile]
report: [curves]
