description: Write down what is said in recordings of any length, as timed utterances for `align`, `vowels` and `accent`.

inputs:
  audio: Audio
  model: {type: str, default: openai/whisper-small, help: A Whisper model's name on Hugging Face or its folder.}
  language: {type: str, default: "", help: "A code such as en or de. By default it is heard."}

steps:
  # Cut at the pauses, so that no word is cut in two.
  passages: {use: find_passages, audio: $audio}
  # Whisper leaves out the passages that are music or noise, and writes down the others.
  said: {use: transcribe, audio: $audio, passages: $passages, model: $model, language: $language}
  # With --save aligned: the time of each English word and phone.
  aligned: {use: align, audio: $audio, transcript: $said}

outputs:
  utterances: $said.utterances
  text: $said
report: [audio]
