description: The 39 features of an HMM-GMM, which are 13 MFCCs with their velocity and acceleration.

inputs:
  audio: Audio
  width: {type: Duration, default: 25ms, help: The length of a window.}
  reach: {type: int, default: 2, help: How many frames to either side a slope is fitted over.}
  order: {type: int, default: 2, help: With 1 the acceleration is left out.}

steps:
  cepstra: {use: cepstra.yaml, audio: $audio, width: $width}
  # A microphone adds a constant to each coefficient. Long silences must not move the estimate of it.
  centred: {use: subtract_speech_mean, frames: $cepstra}
  features: {use: deltas, frames: $centred, reach: $reach, order: $order}

outputs: [features]
