description: A recording without its hum, rumble, ringing and bangs, and where its voice is. A clean one is unchanged.

inputs:
  audio: Audio

steps:
  no_hum: {use: remove_hum, audio: $audio}
  no_rumble: {use: remove_rumble, audio: $no_hum}
  no_ringing: {use: remove_ringing, audio: $no_rumble}
  # A rough pitch track over every human range, which tells the voice from other noises.
  voice: {use: find_voice, audio: $no_ringing}
  sound: {use: remove_noises, audio: $no_ringing, voice: $voice}

outputs: [sound, voice]
