description: Find out how well a recipe, or a saved model, does on speakers whom it has never heard.

inputs:
  audio: {type: "Corpus[Audio]", help: "A manifest with the columns path, speaker and label."}
  label: {type: str, default: label, help: The column to learn.}
  score: {type: str, default: null, help: "A column of numbers to learn, in place of a label."}
  speaker: {type: str, default: speaker, help: The column that says who is speaking.}
  one_file_each: {type: bool, default: false, help: "Every file is a different person, so no speaker column is needed."}
  match: {type: list, default: null, help: "Columns, such as age,sex, in which the classes are to be alike."}
  recipe: {type: Stage, default: condition, help: A pipeline that learns a model from labelled recordings.}
  model: {type: Model, default: null, help: "A saved model to test as it is, in place of the recipe."}
  folds: {type: int, default: 5, help: How many parts the speakers are divided into.}
  split: {type: str, default: null, help: "A column that says train, development or test, in place of folds."}
  per: {type: list, default: null, help: "One decision from all the takes of each speaker, or of each visit: the column's name."}
  positive: {type: str, default: null, help: "The class to be detected. Of two, the one not called healthy, or else the rarer."}
  sensitivity: {type: float, default: null, help: "Choose a threshold, on the training speakers, that gives this sensitivity."}
  specificity: {type: float, default: null, help: The same for a specificity.}
  threshold: {type: float, default: null, help: The least score at which the positive class is predicted.}

steps:
  examples: {use: labelled, audio: $audio, label: $label, score: $score, speaker: $speaker, one_file_each: $one_file_each, match: $match}

  # The recipe is handed over unfitted, so all that it learns is learnt anew without each fold's speakers.
  result:
    use: cross_validate
    examples: $examples
    recipe: $recipe
    model: $model
    folds: $folds
    split: $split
    per: $per
    positive: $positive
    sensitivity: $sensitivity
    specificity: $specificity
    threshold: $threshold

  profile: {use: likelihood-profile.yaml, audio: $examples}

  # Drawn by --report.
  verdict: {use: draw_evaluation, result: $result}
  bars: {use: draw_importance, importance: $result.importance}
  curves: {use: draw_profile, profile: $profile}

outputs:
  metrics: $result.metrics
  predictions: $result.predictions
  confusion: $result.confusion
  summary: $result.summary
  importance: $result.importance
  performance: $result.performance
  confounds: $result.confounds
  roc: $result.roc
  calibration: $result.calibration
show: [confusion, summary, performance]
report: [verdict, bars, curves, performance, audio]
