"""Learn how British pronunciations differ from the bundled American ones.

    python scripts/learn_british.py britfone.main.3.0.1.csv

The list is Britfone (Jose Llarena, MIT licence). Only the network that is learnt from it is saved.
"""

import re
import sys
import zlib
from collections import defaultdict
from difflib import SequenceMatcher
from pathlib import Path

import voxgraph
from voxgraph_nodes.acoustic.bundled import DATA, stressed_lexicon
from voxgraph_nodes.acoustic.pronunciation.british import as_letters
from voxgraph_nodes.acoustic.pronunciation.sounds import arpabet
from voxgraph_nodes.acoustic.text.lexicon import Lexicon, Pronunciation
from voxgraph_nodes.acoustic.training.spelling import letter_to_sound
from voxgraph_nodes.phones import unstressed

# The vowels that are not found by their usual symbols. That of "square" is a long EH for most speakers.
VOWELS = {"ɐ": "AH", "ɪə": "IH AX", "ʊə": "UH AX", "ɛə": "EH AX", "ɔː": "AO", "ɑː": "AA"}


def read_britfone(path: Path) -> dict[str, list[Pronunciation]]:
    """The words that the bundled lexicon also has, in ARPAbet with a 1 for the main stress."""
    words = defaultdict(list)
    for line in path.read_text(encoding="utf-8").splitlines():
        word, symbols = re.sub(r"\(\d\)", "", line).split(",")
        phones = []
        for symbol in symbols.split():
            first, *rest = (VOWELS.get(symbol.lstrip("ˈˌ")) or arpabet(symbol.lstrip("ˈˌ"))).split()
            phones += [first + "1" if symbol[0] == "ˈ" and first != "AX" else first, *rest]
        if stressed_lexicon()[word]:
            words[word.lower()].append(tuple(phones))
    return words


def held_out(word: str) -> bool:
    """One word in 20 is kept from the network, to measure it."""
    return zlib.crc32(word.encode()) % 20 == 0


def bare(phones: Pronunciation) -> Pronunciation:
    return tuple(map(unstressed, phones))


def nearest(american: Pronunciation, ways: list[Pronunciation]) -> Pronunciation:
    """Compared as text, so that a strong form finds a strong one by its stress mark."""
    return max(ways, key=lambda way: SequenceMatcher(None, " ".join(american), " ".join(way)).ratio())


def main(path: Path) -> None:
    words, american = read_britfone(path), stressed_lexicon()
    pairs = [
        (as_letters(word, way), nearest(way, words[word]))
        for word in words
        if not held_out(word)
        for way in american[word]
    ]
    taught = letter_to_sound(Lexicon.of(pairs), epochs=12, width=96)
    assert taught and taught.speller
    voxgraph.save(speller := taught.speller, DATA / "british.npz")
    tested = {word: set(map(bare, ways)) for word, ways in words.items() if held_out(word)}
    before = sum(bare(american[word][0]) in ways for word, ways in tested.items())
    after = sum(bare(speller.guess(as_letters(word, american[word][0]))) in tested[word] for word in tested)
    print(f"Of {len(tested)} held-out words, {after} come out exactly. Unchanged, {before} would")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
