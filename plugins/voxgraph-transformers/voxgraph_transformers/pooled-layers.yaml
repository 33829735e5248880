description: The mean and deviation of a pretrained encoder's layers, as one row for each recording.

inputs:
  audio: Audio
  encoder: {type: str, default: openai/whisper-small, help: A model's name on Hugging Face or its folder.}
  layers: {type: list, default: [], help: "Counted from 1. The default is the two at a third of the depth."}

steps:
  speech: {use: trim_silence, audio: $audio}
  frames: {use: embed, audio: $speech, encoder: $encoder, layers: $layers}
  features: {use: mean_and_sd, frames: $frames}

outputs: [features]
