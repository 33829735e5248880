description: Learn a speaker's condition from a bag of audio words, which counts the typical frames in a recording.

inputs:
  audio: {type: "Corpus[Audio]", help: "A manifest with the columns path, speaker and label."}
  label: {type: str, default: label, help: The column to learn.}
  score: {type: str, default: null, help: "A column of numbers to learn, in place of a label."}
  speaker: {type: str, default: speaker, help: The column that says who is speaking.}
  one_file_each: {type: bool, default: false, help: "Every file is a different person, so no speaker column is needed."}
  match: {type: list, default: null, help: "Columns, such as age,sex, in which the classes are to be alike."}

steps:
  examples: {use: labelled, audio: $audio, label: $label, score: $score, speaker: $speaker, one_file_each: $one_file_each, match: $match}
  model:
    use: chain
    examples: $examples
    features: parts/description.yaml
    steps:
      # Find 1,000 typical frames, and let each frame of a recording count towards the ten that are nearest.
      - {use: audio_words, words: 1000, nearest: 10}
      # The model needs the descriptors' means to doubt unlike recordings. The SVM below sees only the words.
      - {use: keep_features, keep: ["words.*", "*.mean"]}
      - standardise
    learner: {use: chain, steps: [{use: keep_features, keep: ["words.*"]}], learner: parts/tuned-svm.yaml}

outputs: [model]
