description: What accent conversion needs to know of one reading.

inputs:
  audio: Audio
  text: {type: str, default: "", help: The words that were read.}
  transcript: {type: Transcript, default: null, help: The same words in a text file.}
  alignment: {type: Tiers, default: null, help: "Its phones, and perhaps its words, from a TextGrid."}
  rough: {type: bool, default: false, help: "It is the other reading, for which rough phones will do."}
  scorer: {type: Scorer, default: null, help: Any scorer of phones. The default is the bundled English one.}
  lexicon: {type: Lexicon, default: null, help: "Words to add to the model's own, or to say differently."}

steps:
  sound: {use: resample, audio: $audio, rate: 16000}

  # How likely each phone is at each moment.
  model: {use: posteriorgram, model: $scorer, bundled: network}
  posteriors: {use: classify, audio: $sound, model: $model}

  # Phones: those of the TextGrid, else aligned to the text, else recognised.
  labels:
    use: label_reading
    audio: $sound
    posteriors: $posteriors
    alignment: $alignment
    text: $text
    transcript: $transcript
    model: $scorer
    lexicon: $lexicon
    rough: $rough

  # Pitch and pulses, from the lowest harmonics alone: hum, rumble and hiss would mislead the tracker.
  low: {use: resample, audio: $sound, rate: 4000}
  clean: {use: clean-voice.yaml, audio: $low}
  harmonics: {use: band_pass, audio: $clean.sound, low_hz: 70, high_hz: 1000}
  pitch:
    {use: own_pitch, audio: $harmonics, voice: $clean.voice, usual_floor_hz: 60, usual_ceiling_hz: 500, voicing: 0.42}
  pulses: {use: pulses, audio: $clean.sound, pitch: $pitch}

  # The shape of the spectrum, without the harmonics.
  envelope: {use: envelope, audio: $sound, pitch: $pitch, compact: true}
  reading: {use: reading, phones: $labels.phones, envelope: $envelope, pitch: $pitch}

  # Features that say more of the words than of the voice.
  cues: {use: cues, reading: $reading, posteriors: $posteriors, phones: $labels.phones}

outputs: [sound, pitch, pulses, labels, reading, cues]
