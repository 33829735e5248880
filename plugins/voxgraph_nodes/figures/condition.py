"""Why a classifier of speakers' conditions works."""

import numpy as np

from voxgraph import Axis, Chart, Figure, Marks, Table, internal


@internal
def draw_profile(profile: Table) -> Figure:
    """Chart a `likelihood_profile`: a line for each class, and the differences with the largest named."""
    states, top = profile["state"].tolist(), np.flatnonzero(profile["top"])
    places, phones = np.arange(len(states)), [state.rsplit("_", 1)[0] for state in states]
    middles = {phone: int(np.median(places[np.equal(phones, phone)])) for phone in phones}
    across = Axis(
        "state", names=tuple(phone if middles[phone] == n else "" for n, phone in enumerate(phones))
    )
    means = {
        name.removeprefix("mean_"): profile[name] for name in profile.columns if name.startswith("mean_")
    }
    lines = tuple(Marks("line", places, column, label) for label, column in means.items())
    gaps = [Marks("line", places, profile["difference"])]
    for label in means:
        rows = top[profile["higher_in"][top] == label]
        names = tuple(states[row] for row in rows)
        notes = tuple(f"{name} fits {label} best" for name in names)
        gaps.append(Marks("dots", rows, profile["difference"][rows], label, names, notes))
    return Figure(
        (Chart(across, Axis("mean log-likelihood"), lines), Chart(across, Axis("difference"), tuple(gaps))),
        f"The classes differ most in the sound {phones[int(np.argmax(profile['difference']))]}",
        "How well each state of the acoustic model fits each class. Below is the best fit less the worst, "
        f"with the {len(top)} largest named. It describes these recordings, and tests nothing.",
    )


@internal
def draw_importance(importance: Table) -> Figure:
    """Chart an `importance` table: a bar for each feature, in the colour of the class that it speaks for."""
    if not len(importance):
        return Figure((), "This model has no weights to show")
    classes = importance["higher_in"]
    bars = tuple(
        Marks("bars", importance["weight"][classes == label], np.flatnonzero(classes == label), label)
        for label in sorted(set(classes.tolist()))
    )
    features = Axis(names=tuple(importance["feature"].tolist()), reverse=True)
    return Figure(
        (Chart(Axis("weight, against the strongest", (0, 1)), features, bars),),
        f"The model leans most on {features.names[0]}, where a high value speaks for {classes[0]}",
        "The effect of one standard deviation. The colour is the class that a high value speaks for.",
    )
