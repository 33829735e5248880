"""ELAN's annotation files. Times are in milliseconds, and each is kept once, in a slot."""

from collections.abc import Mapping, Sequence
from itertools import count
from pathlib import Path

from voxgraph.formats.labels.tiers import labelled, tier_of
from voxgraph.formats.text import read_text
from voxgraph.values.doubt import flag
from voxgraph.values.segments import Tiers

DEEPEST_TIER = 10  # in steps from parent to child
DOCUMENT = {
    "AUTHOR": "",
    "DATE": "1970-01-01T00:00:00Z",  # It is required, and the same tiers should give the same bytes.
    "FORMAT": "3.0",
    "VERSION": "3.0",
    "xmlns:xsi": "http://www.w3.org/2001/XMLSchema-instance",
    "xsi:noNamespaceSchemaLocation": "http://www.mpi.nl/tools/elan/EAFv3.0.xsd",
}


def read_elan(path: Path) -> Tiers:
    """A tier that depends on `Ann`, or that is called `translation@Ann`, is named `Ann - translation`."""
    from xml.etree import ElementTree

    text = read_text(path)
    try:
        root = ElementTree.fromstring(text)
    except ElementTree.ParseError as error:
        raise ValueError(f"its XML is damaged ({error}). Save it again from ELAN") from None
    if root.tag != "ANNOTATION_DOCUMENT":
        raise ValueError("it is XML, but not ELAN's")
    slots = {slot.get("TIME_SLOT_ID"): slot.get("TIME_VALUE", "") for slot in root.iter("TIME_SLOT")}
    # An annotation has slots of its own, or shares the times of one before it.
    times, tiers = {}, []
    for note in root.iter("ALIGNABLE_ANNOTATION"):
        times[note.get("ANNOTATION_ID")] = [slots.get(note.get(f"TIME_SLOT_REF{n}"), "") for n in (1, 2)]
    for note in root.iter("REF_ANNOTATION"):
        times[note.get("ANNOTATION_ID")] = times.get(note.get("ANNOTATION_REF"), ["", ""])
    origin = _origin([media.attrib for media in root.iter("MEDIA_DESCRIPTOR")])
    parents = {tier.get("TIER_ID", ""): tier.get("PARENT_REF") for tier in root.iter("TIER")}
    for tier in root.iter("TIER"):
        name, parent, spans = tier.get("TIER_ID", ""), tier.get("PARENT_REF"), []
        for note in tier.iterfind("ANNOTATION/*"):
            start, end = times.get(id := note.get("ANNOTATION_ID", ""), ["", ""])
            if start.isdecimal() and end.isdecimal() and int(start) <= int(end):
                label = note.findtext("ANNOTATION_VALUE", "")
                spans.append(((origin + int(start)) / 1000, (origin + int(end)) / 1000, label))
            elif not parent:  # The parts of a parent's annotation need no times of their own.
                line = text.count("\n", 0, max(text.find(f'ANNOTATION_ID="{id}"'), 0)) + 1
                raise ValueError(f"line {line}: the annotation '{id}' needs a start, and an end after it")
        tiers.append(tier_of(spans, _full_name(name, parents)))
    return Tiers(tuple(tiers))


def _origin(media: Sequence[Mapping[str, str]]) -> int:
    """Where ELAN's time 0 lies in the first linked sound, or else the first video. Each has an offset."""
    media = sorted(media, key=lambda file: "audio" not in file.get("MIME_TYPE", ""))
    origins = [int(file.get("TIME_ORIGIN") or 0) for file in media]
    if len(set(origins)) > 1:
        name = media[0].get("MEDIA_URL", "").rpartition("/")[2]
        flag(f"ELAN's linked files have different offsets, and that of {name} was used. If wrong, unlink it")
    return origins[0] if origins else 0


def _full_name(name: str, parents: Mapping[str, str | None]) -> str:
    role, _, speaker = name.partition("@")
    topmost = name
    for _ in range(DEEPEST_TIER):
        topmost = parents.get(topmost) or topmost
    speaker = speaker or (topmost.rpartition("@")[2] if topmost != name else "")
    return f"{speaker} - {role}" if speaker else name


def write_elan(tiers: Tiers) -> bytes:
    """Each tier stands alone, with no parent. ELAN has no points, so each lasts a millisecond."""
    from xml.etree.ElementTree import Element, SubElement, indent, tostring

    root, numbers = Element("ANNOTATION_DOCUMENT", DOCUMENT), count(1)
    SubElement(root, "HEADER", MEDIA_FILE="", TIME_UNITS="milliseconds")
    slots = SubElement(root, "TIME_ORDER")
    if len(set(tiers.names)) < len(tiers.names):
        raise ValueError("ELAN cannot hold two tiers of one name. Write it with `--format TextGrid`")
    for tier in tiers:
        element = SubElement(root, "TIER", LINGUISTIC_TYPE_REF="default-lt", TIER_ID=tier.name)
        for (start, end, label), number in zip(labelled(tier), numbers):
            note = SubElement(
                SubElement(element, "ANNOTATION"), "ALIGNABLE_ANNOTATION", ANNOTATION_ID=f"a{number}"
            )
            first = round(1000 * start)
            for edge, time in ((1, first), (2, max(round(1000 * end), first + 1))):
                note.set(f"TIME_SLOT_REF{edge}", slot := f"ts{len(slots) + 1}")
                SubElement(slots, "TIME_SLOT", TIME_SLOT_ID=slot, TIME_VALUE=str(time))
            SubElement(note, "ANNOTATION_VALUE").text = label
    SubElement(root, "LINGUISTIC_TYPE", LINGUISTIC_TYPE_ID="default-lt", TIME_ALIGNABLE="true")
    indent(root)
    return bytes(tostring(root, "UTF-8", xml_declaration=True))
