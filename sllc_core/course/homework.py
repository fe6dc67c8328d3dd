"""The homework. Each exercise is answered by moving a control, and checked from the fit on screen."""

from dataclasses import replace

import numpy as np

from sllc_core.arrays import Vector
from sllc_core.course import goodness, guarantees, method, online, rivals, solution
from sllc_core.course.controls import slider
from sllc_core.course.slide import MOONS, Exercise, Exhibit, Viewed, pinned
from sllc_core.course.words import score
from sllc_core.estimators.cost import prediction_cost
from sllc_core.figures.lessons import decision_pictures
from sllc_core.figures.stage.pictures import boundary
from sllc_core.figures.stage.scene import plane_of
from sllc_core.figures.stage.subset import is_plane
from sllc_core.goodness import margin_goodness
from sllc_core.run.setting import decades
from sllc_core.studies.theory.generalisation import published_bound
from sllc_core.studies.theory.goodness import measure_goodness
from sllc_core.studies.theory.problem import learn_image

_SPIRALS = {"dataset": "spirals", "n_samples": 600, "sigma": 0.5}
_XOR = {"dataset": "xor", "n_samples": 400}

OVERFIT = Exercise(
    name="homework-overfit",
    question="Make SLLC overfit",
    task="Find a σ at which training accuracy is 100% and test accuracy is below 90%.",
    settings=pinned(**_XOR, noise=0.3, test_share=0.75, sigma=3.0, n_components=100),
    controls=(method.WIDTH,),
    exhibit=method.train_and_test,
    goals=lambda problem: {
        "Every training row is right": problem.run.sllc.train_accuracy == 1,
        "Under 90% of test rows are right": problem.run.sllc.accuracy < 0.9,
    },
    hint="A narrow kernel can draw an island round each row.",
    solution={"Kernel width σ": "0.05"},
    answer="A narrow kernel learns each training row by heart, and nothing about the space between them.",
)

UNDERFIT = Exercise(
    name="homework-underfit",
    question="Make SLLC too simple",
    task="Find a β at which SLLC gets under 90% of its own training rows right.",
    settings=pinned(**_SPIRALS | {"n_samples": 400}, n_components=32),
    controls=(slider("beta", decades(-6, 0, (1, 3))),),
    exhibit=method.train_and_test,
    goals=lambda problem: {"Under 90% of training rows are right": problem.run.sllc.train_accuracy < 0.9},
    hint="β is a penalty on detail.",
    solution={"Regularisation β": "1"},
    answer="Under a heavy penalty, SLLC compares a row only with the mean of each class.",
)

COORDINATES = Exercise(
    name="homework-coordinates",
    question="Follow a spiral with few coordinates",
    task="Get at least 95% of test rows right with at most 20 coordinates.",
    settings=pinned(**_SPIRALS, n_components=4),
    controls=(slider("n_components", (2, 4, 6, 8, 10, 12, 14, 16, 18, 20, 24, 32), "Kernel coordinates"),),
    exhibit=method.train_and_test,
    goals=lambda problem: {
        "At least 95% of test rows are right": problem.run.sllc.accuracy >= 0.95,
        "There are at most 20 coordinates": len(problem.run.data.coordinate_names) - 1 <= 20,
    },
    hint="More coordinates let the boundary bend more often.",
    solution={"Kernel coordinates": "20"},
    answer="A spiral has many bends, so it takes many more coordinates than a ring.",
)

PRICE = Exercise(
    name="homework-price",
    question="Put a price on cosine's landmarks",
    task="Leave cosine at most 4 landmarks, and over 90% of test rows right.",
    settings=pinned(**_XOR, n_components=12, l1_penalty=0.01),
    controls=(method.PRICE,),
    exhibit=lambda problem: Exhibit(
        score(problem.run.cosine), decision_pictures(problem, problem.run.cosine)
    ),
    goals=lambda problem: {
        "There are at most 4 landmarks": len(problem.run.cosine.landmarks) <= 4,
        "Over 90% of test rows are right": problem.run.cosine.accuracy > 0.9,
    },
    hint="Raise λ until no landmark is left, then step back.",
    solution={"Price λ": "20"},
    answer="A few landmarks are enough, but at a higher price even those are not worth keeping.",
)


def _margin_goals(problem: Viewed) -> dict[str, bool]:
    measured = measure_goodness(problem)
    sllc, cosine = (margin_goodness(each.test, measured.gamma) for each in measured.methods)
    return {"Over 40% miss under cosine": cosine > 0.4, "Under 10% miss under SLLC": sllc < 0.1}


MARGIN = Exercise(
    name="homework-margin",
    question="Ask for a margin that only SLLC can give",
    task="Find a γ that over 40% of test rows miss under cosine, but under 10% under SLLC.",
    settings=pinned(dataset="breast", n_components=27, gamma=0.02),
    controls=(slider("gamma", (0.01, 0.02, 0.05, 0.1, 0.2, 0.3, 0.5, 0.7, 1.0)),),
    exhibit=goodness.margins,
    goals=_margin_goals,
    hint="Cosine's margins stay where they are, while SLLC's move with γ.",
    solution={"Margin γ": "0.5"},
    answer="SLLC learns its similarity for the γ that is asked, and cosine is fixed.",
)

SECOND_LANDMARK = Exercise(
    name="homework-second-landmark",
    question="Make SLLC need a second landmark",
    task="Only one of these controls can do it. Which?",
    settings=pinned(dataset="breast", n_components=11),
    controls=(
        slider("beta", decades(-5, -1, (1,)), "β"),
        slider("reasonable_fraction", (0.01, 0.1, 1.0), "Reasonable"),
        solution.PENALTY,
    ),
    panels=solution.RANK_ONE.panels,
    exhibit=solution.RANK_ONE.exhibit,
    goals=lambda problem: {"There are at least 2 landmarks": len(problem.run.sllc.landmarks) > 1},
    hint="As long as A has rank one, one landmark says it all.",
    solution={"Penalty": "Stay near cosine"},
    answer="Only another penalty. Under the paper's, A has rank one for any β and any reasonable points.",
)


def _target(problem: Viewed) -> Vector:
    """Give Aμ for the boundary that is to be found again."""
    return learn_image(problem.train, replace(problem.settings, beta=0.001, gamma=0.1))


def _beside_the_target(problem: Viewed) -> Exhibit:
    run, pink = problem.run, {"stroke": "#d6336c", "width": 6, "opacity": 0.6}
    lines = [boundary(plane_of(run).probes @ _target(problem), "target", **pink)] if is_plane(run) else []
    return Exhibit(score(run.sllc), decision_pictures(problem, run.sllc, *lines))


def _is_on_target(problem: Viewed) -> dict[str, bool]:
    ours, theirs = (each / np.linalg.norm(each) for each in (problem.image, _target(problem)))
    return {"The two boundaries are the same": np.allclose(ours, theirs, atol=1e-3)}


SAME_BOUNDARY = Exercise(
    name="homework-same-boundary",
    question="Draw the same boundary with another β",
    task="β = 0.001 and γ = 0.1 drew the pink line. Now β is 0.025. Find the γ that draws it again.",
    settings=pinned(**MOONS, n_components=8, beta=0.025),
    controls=(slider("gamma", decades(-2, 0, (1, 1.5, 2, 3, 5, 7))),),
    exhibit=_beside_the_target,
    goals=_is_on_target,
    hint="Only βγ² matters.",
    solution={"Margin γ": "0.02"},
    answer="β is 25 times as large, so γ must be 5 times as small.",
)


def _bound_goals(problem: Viewed) -> dict[str, bool]:
    bound = published_bound(problem, problem.delta)
    return {"The theorem promises an ε under 0.4": bound is not None and bound.value < 0.4}


BOUND = Exercise(
    name="homework-bound",
    question="Make the theorem say something",
    task="There are 20,000 easy rows. Find a β and a γ at which the theorem promises an ε under 0.4.",
    settings=pinned(**guarantees.EASY_ROWS),
    controls=guarantees.KNOBS,
    exhibit=guarantees.promise,
    goals=_bound_goals,
    hint="A large βγ² narrows the gap, but too large a one raises the training ε.",
    solution={"β": "0.2", "γ": "1"},
    answer="βγ² must be large enough for a small gap, and small enough for a small training ε.",
)


def _cost(problem: Viewed) -> int:
    return prediction_cost(problem.run.data.steps, problem.run.sllc.classifiers)


SMALL = Exercise(
    name="homework-small",
    question="Build a tiny model",
    task="Get over 90% of test rows right, with under 25 multiplications for a prediction.",
    settings=rivals.PROTOTYPES.settings,
    controls=rivals.PROTOTYPES.controls,
    exhibit=lambda problem: Exhibit(
        f"{score(problem.run.sllc)} A prediction takes **{_cost(problem):,}** multiplications.",
        decision_pictures(problem, problem.run.sllc),
    ),
    goals=lambda problem: {
        "Over 90% of test rows are right": problem.run.sllc.accuracy > 0.9,
        "A prediction takes under 25 multiplications": _cost(problem) < 25,
    },
    hint="Each prototype adds to the cost, but too few cannot bend the boundary.",
    solution={"Prototypes": "3"},
    answer="The cost is in making a row's coordinates, and a few prototypes make that cheap.",
)


def _early_goals(problem: Viewed) -> dict[str, bool]:
    frame = online.streamed(problem)[2]
    return {
        "Over 90% of test rows are right": frame.accuracy > 0.9,
        "A is still over 50% away": frame.distance > 0.5,
    }


EARLY = Exercise(
    name="homework-early",
    question="Stop the online learner early",
    task="Stop where over 90% of test rows are right, while A is still over 50% away from the batch's.",
    settings=pinned(**_XOR, beta=0.01),
    controls=online.ONLINE.controls,
    exhibit=online.ONLINE.exhibit,
    goals=_early_goals,
    hint="A few dozen rows are enough.",
    solution={"Step": "12"},
    answer="The answers need only the direction of A to be about right, and that comes early.",
)

ALL = (OVERFIT, UNDERFIT, COORDINATES, PRICE, MARGIN, SECOND_LANDMARK, SAME_BOUNDARY, BOUND, SMALL, EARLY)
