description: Find out how well a recipe does on speakers whom it has never heard.

inputs:
  audio: {type: "Corpus[Audio]", help: "A manifest with the columns path, speaker and label."}
  label: {type: str, default: label, help: The column to learn.}
  score: {type: str, default: null, help: "A column of numbers to learn, in place of a label."}
  speaker: {type: str, default: speaker, help: The column that says who is speaking.}
  one_file_each: {type: bool, default: false, help: "Every file is a different person, so no speaker column is needed."}
  match: {type: list, default: null, help: "Columns, such as age,sex, in which the classes are to be alike."}
  recipe: {type: Stage, default: condition, help: A pipeline that learns a model from labelled recordings.}
  folds: {type: int, default: 5, help: How many parts the speakers are divided into.}
  split: {type: str, default: null, help: "A column that says train, development or test, in place of folds."}

steps:
  examples: {use: labelled, audio: $audio, label: $label, score: $score, speaker: $speaker, one_file_each: $one_file_each, match: $match}

  # The recipe is handed over unfitted, so all that it learns is learnt anew without each fold's speakers.
  result: {use: cross_validate, examples: $examples, recipe: $recipe, folds: $folds, split: $split}

  profile: {use: likelihood-profile.yaml, audio: $examples}

  # Drawn by --report.
  bars: {use: draw_importance, importance: $result.importance}
  curves: {use: draw_profile, profile: $profile}

outputs:
  metrics: $result.metrics
  predictions: $result.predictions
  confusion: $result.confusion
  summary: $result.summary
  importance: $result.importance
show: [confusion, summary]
report: [summary, confusion, bars, curves]
