description: Learn a speaker's condition from a bag of audio words, which counts the typical frames in a recording.

inputs:
  audio: {type: "Corpus[Audio]", help: "A manifest with the columns path, speaker and label."}
  label: {type: str, default: label, help: The column to learn.}
  speaker: {type: str, default: speaker, help: The column that says who is speaking.}
  one_file_each: {type: bool, default: false, help: "Every file is a different person, so no speaker column is needed."}

steps:
  examples: {use: labelled, audio: $audio, label: $label, speaker: $speaker, one_file_each: $one_file_each}
  model:
    use: chain
    examples: $examples
    features: parts/word-frames.yaml
    # Find 1,000 typical frames, and let each frame of a recording count towards the ten that are nearest.
    steps: [{use: audio_words, words: 1000, nearest: 10}]
    learner: parts/tuned-svm.yaml

outputs: [model]
