"""From what was heard of each phone to its score."""

from typing import NamedTuple

import numpy as np

from voxgraph import Array
from voxgraph_nodes.acoustic.neural.network import Network
from voxgraph_nodes.acoustic.pronunciation.evidence import USUAL_SECONDS, PhoneEvidence

# A grader's classes: the share of the listeners' mark that is lost, the share that is won, a phone that is
# not the one said, and a phone after which another was added.
CLASSES = LOST, WON, OTHER, ADDED = range(4)
PASS = 0.5  # a lower score means wrong or missing
JUST_WRONG = PASS - 0.001
MARKS = (0.5, 1)  # the shares of full marks that score 0 and 1, since listeners pass most doubtful sounds
OTHER_ODDS = (-1.3, -1, 14)  # as the log odds of OTHER rise through these, the top score is 1, PASS and 0
ADDED_CHANCES = (0, 0.15, 1)  # the same for the chance of ADDED, which 1 in 500 of natives' phones passes
RIVAL_LEADS = (-10, 30, 90)  # the same with no grader, for the best rival's lead over a phone of usual length
ADDED_LEADS = (20, 50, 100)  # and for the lead of the best added phone
# As a phone's best posterior falls through these, a two-class grader's top score falls to PASS.
UNHEARD = (1e-3, 3e-2)


class Sound(NamedTuple):
    """A row of `Grades.scores`. A phone of a word that was not said ends where it starts."""

    start: float
    end: float
    word_number: int
    word: str
    phone: str
    heard: str
    score: float
    added: str = ""


class Marks(NamedTuple):
    """For each phone, its score, and the score for adding nothing after it."""

    scores: Array
    joins: Array


def marks_of(evidence: PhoneEvidence, grader: Network | None, flaps: Array) -> Marks:
    """`flaps` are right although they sound like another phone, so they get the listeners' mark alone."""
    joins = np.interp(evidence.rivals.after.max(axis=1), ADDED_LEADS, (1, PASS, 0))
    if grader is None:
        leads = evidence.rivals.best / np.sqrt(evidence.seconds / USUAL_SECONDS)
        return Marks(np.interp(leads, RIVAL_LEADS, (1, PASS, 0)), joins)
    if grader.classes < len(CLASSES):  # as 0.1.0 saved them, which learnt from listeners' marks alone
        ceiling = np.interp(evidence.peaks, np.log(UNHEARD), (PASS, 1))
        return Marks(np.minimum(np.exp(grader.scores(evidence.frame_cues())[:, WON]), ceiling), joins)
    logs = grader.scores(evidence.cues())
    attempted = np.logaddexp(logs[:, LOST], logs[:, WON])
    mark = np.interp(np.exp(logs[:, WON] - attempted), MARKS, (0, 1))
    ceiling = np.interp(logs[:, OTHER] - np.logaddexp(attempted, logs[:, ADDED]), OTHER_ODDS, (1, PASS, 0))
    joins = np.interp(np.exp(logs[:, ADDED]), ADDED_CHANCES, (1, PASS, 0))
    return Marks(np.where(flaps, mark, np.minimum(mark, ceiling)), joins)
