description: Learn a speaker's condition from the raw waveform, with 8 convolutional and 2 LSTM layers.

inputs:
  audio: {type: "Corpus[Audio]", help: "A manifest with the columns path, speaker and label."}
  label: {type: str, default: label, help: The column to learn.}
  score: {type: str, default: null, help: "A column of numbers to learn, in place of a label."}
  speaker: {type: str, default: speaker, help: The column that says who is speaking.}
  one_file_each: {type: bool, default: false, help: "Every file is a different person, so no speaker column is needed."}
  match: {type: list, default: null, help: "Columns, such as age,sex, in which the classes are to be alike."}
  epochs: {type: int, default: 30, help: How many times the network hears each recording.}

steps:
  examples: {use: labelled, audio: $audio, label: $label, score: $score, speaker: $speaker, one_file_each: $one_file_each, match: $match}
  model: {use: end_to_end, examples: $examples, epochs: $epochs}

outputs: [model]
