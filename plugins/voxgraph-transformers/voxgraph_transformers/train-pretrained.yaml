description: Train a scorer of phones on a pretrained encoder, as a model for `align` and `pronounce`.

inputs:
  audio: {type: Corpus, help: "Recordings with their text. Learners' rows also have phones and scores, as for train-grader."}
  encoder: {type: str, default: openai/whisper-small, help: A model's name on Hugging Face or its folder.}
  layers: {type: list, default: [-1], help: "Counted from 1, or back from -1."}
  model: {type: Scorer, default: null, help: The scorer of phones to improve on. The default is the bundled English one.}
  lexicon: {type: Lexicon, default: null, help: "Words to add to the model's own, or to say differently."}
  full_marks: {type: float, default: 2, help: The score of a phone that is said well. Nothing is learnt from the others.}

steps:
  # Find the phones with the model that there is.
  aligned: {use: align, audio: $audio, model: $model, lexicon: $lexicon, phones_column: phones, for_training: true}
  # The encoder's frames, each with its phone and, according to that model, its state.
  scorer: {use: posteriorgram, model: $model}
  examples:
    use: phone_example
    audio: $audio
    phones: $aligned.phones
    model: $scorer
    features: {use: embed, encoder: $encoder, layers: $layers}
    full_marks: $full_marks
  # One hidden layer learns the states. The encoder stays as it is.
  trained: {use: fit_phone_scorer, examples: $examples, model: $model}

outputs:
  model: $trained
