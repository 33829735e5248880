"""How different two sounds are to the ear, from where they stand on the chart."""

from voxgraph_nodes.phones.chart import LETTERS, Sound

# How freely the air flows.
OPENNESS = {"stop": 0, "fricative": 1.5, "tap": 2, "trill": 2.2, "nasal": 2.2, "lateral": 3, "approximant": 3}
SIBILANTS = "szʃʒʂʐɕʑ"
# The vowel that a consonant is like, and how far it is from that. Many languages turn their r into a vowel.
LIKE_VOWELS = {"w": ("u", 1.5), "j": ("i", 1.5), "ɥ": ("y", 1.5), "ɰ": ("ɯ", 1.5), "ɹ": ("ə", 1.5)}
LIKE_VOWELS |= dict.fromkeys("rɾɽʀʁ", ("ə", 0.3))
FAR = 5.0


def distance(first: Sound, second: Sound) -> float:
    """About 0.5 for neighbouring vowels or a change of voicing, and 2 or more for a change of manner."""
    if first.manner == second.manner == "vowel":
        steps = abs(first.opening - second.opening) + abs(first.place - second.place)
        r_coloured = ("˞" in first.marks) != ("˞" in second.marks)
        return 0.5 * (steps + (first.rounded != second.rounded)) + 1.5 * r_coloured
    if first.manner == "vowel":
        first, second = second, first
    if second.manner == "vowel":
        vowel, away = LIKE_VOWELS.get(first.letter, ("ə", FAR))
        return away + distance(LETTERS[vowel], second)
    manners = {first.manner} ^ {second.manner}
    return (
        abs(OPENNESS[first.manner] - OPENNESS[second.manner])
        + 2 * ("nasal" in manners)
        + ("lateral" in manners)
        + 1.5 * ((first.letter in SIBILANTS) != (second.letter in SIBILANTS))
        + 0.7 * (first.voiced != second.voiced)
        + 0.3 * (first.place != second.place)
        + 0.15 * abs(first.place - second.place)
    )
