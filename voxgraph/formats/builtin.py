"""The formats that come with voxgraph, by type and suffix. A type's first writer is its default output."""

_SOUNDS = "3gp aac aif aifc aiff amr au caf m4a mp3 mp4 oga ogg opus rf64 sph w64 webm *"
_LABELS = {"TextGrid": "TEXTGRID", "txt": "AUDACITY", "ctm": "CTM", "csv": "CSV", "tsv": "TSV", "eaf": "ELAN"}
_LABELS |= {"srt": "SRT", "vtt": "VTT", "cha": "CHAT", "phn": "TIMIT", "wrd": "TIMIT", "lab": "LAB"}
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
    **{f"Tiers.{suffix}": f"labels.formats:TIERS_{name}" for suffix, name in _LABELS.items()},
    **{f"Segments.{suffix}": f"labels.formats:{name}" for suffix, name in _LABELS.items()},
    "Transcript.txt": "labels.transcripts:PLAIN",
    "Transcript.lab": "labels.transcripts:PLAIN",
    **{
        f"Transcript.{end}": "labels.transcripts:ANNOTATED"
        for end in ("TextGrid", "eaf", "cha", "vtt", "srt")
    },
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
