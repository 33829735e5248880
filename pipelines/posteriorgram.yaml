description: The probability of every phone at every frame, with no transcript.

inputs:
  audio: Audio
  model: {type: Scorer, default: null, help: Any scorer of phones. The default is the bundled English one.}

steps:
  # Try scorer.level=state or scorer.values=log_likelihood.
  scorer: {use: posteriorgram, model: $model}
  posteriorgram: {use: classify, audio: $audio, model: $scorer}

outputs: [posteriorgram]
report: [audio]
