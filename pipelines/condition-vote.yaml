description: Learn several recipes and let them vote, as the cold-speech study did.

inputs:
  audio: {type: "Corpus[Audio]", help: "A manifest with the columns path, speaker and label."}
  label: {type: str, default: label, help: The column to learn.}
  score: {type: str, default: null, help: "A column of numbers to learn, in place of a label."}
  speaker: {type: str, default: speaker, help: The column that says who is speaking.}
  one_file_each: {type: bool, default: false, help: "Every file is a different person, so no speaker column is needed."}
  match: {type: list, default: null, help: "Columns, such as age,sex, in which the classes are to be alike."}
  voters:
    type: list
    default: [condition-functionals, condition-psp, condition-words]
    help: The first wins a tie. With voxgraph-torch installed, add end-to-end for the study's four.

steps:
  examples: {use: labelled, audio: $audio, label: $label, score: $score, speaker: $speaker, one_file_each: $one_file_each, match: $match}
  model: {use: fuse, examples: $examples, learners: $voters, by: vote}

outputs: [model]
