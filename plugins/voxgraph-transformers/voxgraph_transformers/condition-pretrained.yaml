description: Learn a speaker's condition from a pretrained encoder and the descriptors together.

inputs:
  audio: {type: "Corpus[Audio]", help: "A manifest with the columns path, speaker and label."}
  label: {type: str, default: label, help: The column to learn.}
  score: {type: str, default: null, help: "A column of numbers to learn, in place of a label."}
  speaker: {type: str, default: speaker, help: The column that says who is speaking.}
  one_file_each: {type: bool, default: false, help: "Every file is a different person, so no speaker column is needed."}
  match: {type: list, default: null, help: "Columns, such as age,sex, in which the classes are to be alike."}
  encoder: {type: str, default: openai/whisper-small, help: A model's name on Hugging Face or its folder.}
  layers: {type: list, default: [], help: "Counted from 1. The default is the two at a third of the depth."}

steps:
  examples: {use: labelled, audio: $audio, label: $label, score: $score, speaker: $speaker, one_file_each: $one_file_each, match: $match}

  # Training speakers are held out in turn, to learn how far to trust each of two linear models.
  model:
    use: fuse
    examples: $examples
    learners:
      - use: chain
        features: {use: pooled-layers.yaml, encoder: $encoder, layers: $layers}
        steps: [standardise]
        learner: {use: ridge, cost: 1.5}
      - use: chain
        features: parts/functionals.yaml
        steps: [{use: standardise, shares: {}}]
        learner: {use: ridge, cost: 1.5}

outputs: [model]
