description: Learn a speaker's condition as the cold-speech study did, from PSP features with a linear SVM.

inputs:
  audio: {type: "Corpus[Audio]", help: "A manifest with the columns path, speaker and label."}
  label: {type: str, default: label, help: The column to learn.}
  score: {type: str, default: null, help: "A column of numbers to learn, in place of a label."}
  speaker: {type: str, default: speaker, help: The column that says who is speaking.}
  one_file_each: {type: bool, default: false, help: "Every file is a different person, so no speaker column is needed."}
  match: {type: list, default: null, help: "Columns, such as age,sex, in which the classes are to be alike."}
  acoustic: {type: Scorer, default: null, help: "A model from train-acoustic, in place of the bundled English one."}

steps:
  examples: {use: labelled, audio: $audio, label: $label, score: $score, speaker: $speaker, one_file_each: $one_file_each, match: $match}

  # A model of healthy speech fits a disturbed voice differently, and some phonemes more than others.
  # It is saved inside the result, so later releases cannot change the predictions.
  states: {use: parts/states.yaml, acoustic: $acoustic}

  model:
    use: chain
    examples: $examples
    features: {use: parts/psp.yaml, states: $states}
    learner: {use: parts/tuned-svm.yaml}

  importance: {use: importance, model: $model}
  profile: {use: likelihood-profile.yaml, audio: $examples, acoustic: $acoustic}

  # Drawn by --report.
  bars: {use: draw_importance, importance: $importance}
  curves: {use: draw_profile, profile: $profile}

outputs: [model]
show: [importance]
report: [bars, curves]
