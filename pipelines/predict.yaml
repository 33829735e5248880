description: Label new recordings with a model that `condition` or another recipe has learnt.

inputs:
  model: {type: Model, help: The model.npz of a training run.}
  audio: {type: "Corpus[Audio]", help: "A recording, a folder, a glob or a manifest."}
  per: {type: list, default: null, help: "One decision from all the takes of each speaker, or of each visit: the column's name."}
  speaker: {type: str, default: speaker, help: The column that says who is speaking.}
  positive: {type: str, default: null, help: The class that the threshold is for.}
  threshold: {type: float, default: null, help: "The least score at which that class is predicted, as `evaluate` chose it."}

steps:
  predictions: {use: predict, audio: $audio, model: $model}
  decisions: {use: decide, predictions: $predictions, per: $per, speaker: $speaker, positive: $positive, threshold: $threshold}

  # Drawn by --report.
  overview: {use: draw_predictions, predictions: $decisions}

outputs: {predictions: $decisions}
show: {predictions: $decisions}
report: [overview, audio]
