"""What the bound does and does not promise."""

from sllc_core.figures.theory.bounds import gap_against_size, held_out_curve
from sllc_core.studies.theory import generalisation
from sllc_core.studies.theory.problem import Problem
from sllc_ui.pages.lessons.lesson import Lesson, pinned
from sllc_ui.pages.theory import bound
from sllc_ui.pages.theory.exhibit import Exhibit, Item


def exhibit(problem: Problem) -> Exhibit:
    published = generalisation.published_bound(problem, bound.DELTA)
    held_out = generalisation.held_out(problem.run, problem.run.sllc, bound.DELTA)
    items: list[Item] = [
        bound.terms(problem, published),
        gap_against_size(generalisation.gaps_by_size(problem), published),
        held_out_curve(held_out),
    ]
    findings = [
        *bound.verdict(problem, published),
        "Held-out rows give another guarantee, unless they guided the settings: "
        f"{bound.guarantee(held_out, bound.DELTA)}",
    ]
    return Exhibit(items, findings, problem.sampling_note(), columns=3)


LESSON = Lesson(
    name="bound",
    title="What the bound promises",
    summary="The generalisation bound: its rate is real, and its constant is large.",
    idea=bound.IDEA,
    formulas=bound.FORMULAS,
    settings=pinned(dataset="pima", n_components=24),
    question="Pima is one of the paper's sets. Can any β and γ bring its bound below 1? If not, what would?",
    tries={
        "β = 0.1, γ = 1": {"beta": 0.1, "gamma": 1.0},
        "β = 10, γ = 1": {"beta": 10.0, "gamma": 1.0},
        "20,000 easy rows": {
            "dataset": "blobs",
            "n_samples": 20_000,
            "noise": 0.1,
            "kernel": "none",
            "beta": 0.2,
            "gamma": 1.0,
        },
    },
    exhibit=exhibit,
    explanation=(
        "A large βγ² makes κ small, but also pushes A towards 0 and the training ε towards 1. On a few "
        "hundred rows there is no room between the two; many rows of well-separated classes make some.\n\n"
        "The theorem does promise that the gap closes as 1/√N, whatever the dimension, which Mahalanobis "
        "methods such as LMNN did not offer. For a number to rely on, hold rows out and look at them "
        "once.\n\n"
        f"{bound.ASSUMPTIONS}"
    ),
)
