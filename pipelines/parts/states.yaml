description: A scorer of the three states of each phone, by mixtures of Gaussians on 39 MFCCs.

inputs:
  acoustic: {type: Scorer, default: null, help: Any scorer of phones. The default is the bundled English mixtures.}

steps:
  states: {use: posteriorgram, model: $acoustic, bundled: mixtures, level: state, values: log_likelihood}

outputs: [states]
