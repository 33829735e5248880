"""The formats that come with voxgraph, by type and suffix. A type's first writer is its default output."""

_SOUNDS = "3gp aac aif aifc aiff amr au caf m4a mp3 mp4 oga ogg opus rf64 sph w64 webm *"
_FROM_WORKBOOKS = {
    "Tiers": "labels.formats:TIERS_WORKBOOK",
    "Segments": "labels.formats:WORKBOOK",
    "Table": "tables.delimited:WORKBOOK",
    "Measures": "tables.delimited:MEASURES_WORKBOOK",
}
_IMPORT_PATHS = {
    "Audio.wav": "sound.reading:WAV",
    "Audio.flac": "sound.reading:FLAC",
    **{f"Audio.{suffix}": "sound.reading:SOUND" for suffix in _SOUNDS.split()},
    "Tiers.TextGrid": "labels.formats:TIERS_TEXTGRID",
    "Tiers.txt": "labels.formats:TIERS_AUDACITY",
    "Tiers.ctm": "labels.formats:TIERS_CTM",
    "Tiers.csv": "labels.formats:TIERS_CSV",
    "Tiers.tsv": "labels.formats:TIERS_TSV",
    "Tiers.phn": "labels.formats:TIERS_TIMIT",
    "Tiers.wrd": "labels.formats:TIERS_TIMIT",
    "Tiers.lab": "labels.formats:TIERS_LAB",
    "Segments.TextGrid": "labels.formats:TEXTGRID",
    "Segments.txt": "labels.formats:AUDACITY",
    "Segments.ctm": "labels.formats:CTM",
    "Segments.csv": "labels.formats:CSV",
    "Segments.tsv": "labels.formats:TSV",
    "Segments.phn": "labels.formats:TIMIT",
    "Segments.wrd": "labels.formats:TIMIT",
    "Segments.lab": "labels.formats:LAB",
    "Transcript.txt": "labels.transcripts:PLAIN",
    "Transcript.lab": "labels.transcripts:PLAIN",
    "Transcript.TextGrid": "labels.transcripts:TEXTGRID",
    "Table.csv": "tables.delimited:CSV",
    "Table.tsv": "tables.delimited:TSV",
    "Measures.csv": "tables.delimited:MEASURES_CSV",
    "Measures.tsv": "tables.delimited:MEASURES_TSV",
    "Frames.csv": "tables.delimited:FRAMES_CSV",
    "Frames.tsv": "tables.delimited:FRAMES_TSV",
    **{
        f"{kind}.{suffix}": path
        for kind, path in _FROM_WORKBOOKS.items()
        for suffix in ("xlsx", "xlsm", "xlsb", "xls", "ods")
    },
    "Metrics.json": "tables.metrics:JSON",
}
FORMATS: dict[str, str] = {name: f"voxgraph.formats.{path}" for name, path in _IMPORT_PATHS.items()}
