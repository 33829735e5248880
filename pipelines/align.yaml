description: Find when each word and phone of a transcript is said, and write a TextGrid.

inputs:
  audio: {type: Conversation, help: "With its transcript beside it, or its text in a manifest."}
  text: {type: str, default: "", help: The words themselves.}
  transcript: {type: Transcript, default: null, help: "Text, subtitles, or an ELAN, CHAT, FAVE or TextGrid file."}
  model: {type: Scorer, default: null, help: Any scorer of phones. The default is the bundled English one.}
  lexicon: {type: Lexicon, default: null, help: "Words and their phones in ARPAbet or, for any language, IPA or SAMPA."}

steps:
  # 1. Look up the ways to say each word, and mark the names, times and notes, which may not have been said.
  utterances:
    use: look_up_words
    audio: $audio
    text: $text
    transcript: $transcript
    model: $model
    lexicon: $lexicon
    phones_column: phones
    asides: true
  # 2. Where people had a microphone each, listen to each on their own.
  voices: {use: choose_channels, audio: $audio, utterances: $utterances, model: $model}
  # 3. Score every frame for the three states of each phone.
  scores: {use: score_states, audio: $audio, utterances: $voices, model: $model}
  # 4. Search for the best path through the pronunciations. It may pause, and pass over sound or text.
  aligned: {use: search_paths, audio: $audio, utterances: $voices, scores: $scores, phones_column: phones}
  # 5. Move each boundary to the change of sound near it, and give each speaker their own tiers.
  refined: {use: refine_boundaries, audio: $audio, paths: $aligned, transcript: $transcript, model: $model}

  # Drawn by --report.
  places: {use: draw_alignments, alignments: $refined}

outputs:
  alignment: $refined.tiers
  # From 0 to 1, for each word and for each recording.
  words: $refined.words
  confidence: $refined.confidence
  # The words that no lexicon had.
  guesses: $refined.guesses
  # Text that was not said, and sound that is not in the text.
  left_out: $refined.left_out

show: [guesses]
report: [places, audio]
