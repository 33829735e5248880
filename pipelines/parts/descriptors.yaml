description: Ninety descriptors of every 10 ms of speech, in seven named groups.

inputs:
  audio: Audio

steps:
  wideband: {use: resample, audio: $audio, rate: 16000}
  clean: {use: clean-voice.yaml, audio: $wideband}
  speech: {use: trim_silence, audio: $clean.sound}
  voice: {use: find_voice, audio: $speech}
  # The usual floor is that of `voicing_descriptors`, and low enough for a deep voice.
  pitch: {use: own_pitch, audio: $speech, voice: $voice, usual_floor_hz: 60}

  spectrum: {use: spectral_descriptors, audio: $speech}                  # energy, bands, mfcc, shape
  voicing: {use: voicing_descriptors, audio: $speech, pitch: $pitch}     # voicing, harmonics
  melody: {use: pitch_descriptors, pitch: $pitch}                        # pitch
  contours: {use: join, parts: [$spectrum, $voicing, $melody]}

outputs: [contours, pitch]
