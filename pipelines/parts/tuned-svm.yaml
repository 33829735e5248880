description: Standardise, then a linear SVM whose cost is chosen on folds of the training speakers.

inputs:
  examples: "Corpus[Measures]"

steps:
  model:
    use: chain
    examples: $examples
    steps: [standardise]
    learner:
      use: tune
      folds: 3
      # Each cost is ten times the last. They are relative to the features' scale, so they suit any number of them.
      learners: [{use: svm, cost: 0.03}, {use: svm, cost: 0.3}, {use: svm, cost: 3}]

outputs: [model]
