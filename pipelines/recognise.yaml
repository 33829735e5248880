description: Write down the phones that are heard, with no transcript.

inputs:
  audio: Conversation
  model: {type: Scorer, default: null, help: Any scorer of phones. The default is the bundled English one.}

steps:
  # The best path through a loop of all the phones.
  phones: {use: recognise, audio: $audio, model: $model}

outputs: [phones]
report: [audio]
