description: Ninety descriptors of every 10 ms of speech, in seven named groups.

inputs:
  audio: Audio

steps:
  wideband: {use: resample, audio: $audio, rate: 16000}
  speech: {use: trim_silence, audio: $wideband}
  # The floor is that of `voicing_descriptors`, and low enough for a deep voice.
  pitch: {use: pitch, audio: $speech, floor_hz: 60}

  spectrum: {use: spectral_descriptors, audio: $speech}                  # energy, bands, mfcc, shape
  voicing: {use: voicing_descriptors, audio: $speech, pitch: $pitch}     # voicing, harmonics
  melody: {use: pitch_descriptors, pitch: $pitch}                        # pitch
  contours: {use: join, parts: [$spectrum, $voicing, $melody]}

outputs: [contours, pitch]
