"""SLLC beside SVMs and learned distances, and what a prediction costs."""

from sllc_core.course.controls import Control, buttons, slider
from sllc_core.course.slide import MOONS, Exhibit, Lesson, pinned
from sllc_core.course.words import rounded, score
from sllc_core.figures import lessons as figures
from sllc_core.figures.charts import Table
from sllc_core.figures.stage.subset import is_plane
from sllc_core.messages import counted
from sllc_core.run.setting import decades
from sllc_core.studies.lessons import NEIGHBOURS, contest, few_rows, growth, spectra, svm_and_sllc
from sllc_core.studies.theory.problem import Problem


def _beside_an_svm(problem: Problem) -> Exhibit:
    svm, sllc = both = svm_and_sllc(problem)
    return Exhibit(
        f"A prediction takes the SVM **{svm.cost:,}** multiplications, and SLLC **{sllc.cost:,}**, of which "
        f"{sllc.comparing:,} are for ★.",
        figures.consulted_rows(problem, both) if is_plane(problem.run) else [figures.cost_bars(both)],
        problem.sampling_note(),
    )


SVM = Lesson(
    name="svm",
    question="Is one landmark cheaper than an SVM?",
    terms={
        "RBF SVM": "a standard classifier with the same kind of kernel",
        "Support vectors": "an SVM's landmarks",
    },
    task="Count the stars. Which needs fewer multiplications to classify a new row?",
    settings=pinned(**MOONS, n_components=8),
    controls=(slider("n_samples", (100, 200, 300, 500, 700, 1000, 1500, 2000)),),
    exhibit=_beside_an_svm,
    answer="No. Before it meets the landmark, a row needs its new coordinates, and for those the kernel "
    "compares it with up to 1,000 training rows.",
    why="SLLC is itself a linear SVM on the new coordinates, written as a similarity. The RBF SVM is given "
    "the scaled rows, and its C and width are tuned on training rows. Without a kernel, the landmark is "
    "SLLC's whole cost.",
    evidence=lambda problem: Exhibit("", [figures.cost_bars(svm_and_sllc(problem))]),
)


def _contest(problem: Problem) -> Exhibit:
    entries = {entry.name: entry for entry in contest(problem)}
    chart = figures.accuracy_by_size(problem, list(entries.values()))
    sllc = entries.pop("SLLC")
    best = max(entries.values(), key=lambda each: (each.linear_test, -each.landmarks))
    return Exhibit(
        f"SLLC gets **{sllc.linear_test:.1%}** with **{counted(sllc.landmarks, 'landmark')}**; its best "
        f"rival, {best.name}, **{best.linear_test:.1%}** with **{best.landmarks:,}**.",
        [chart],
        problem.sampling_note(few_rows(problem)),
    )


def _contest_table(problem: Problem) -> Exhibit:
    rows = [
        [
            each.name,
            f"{each.linear_test:.1%}",
            f"{each.landmarks:,}",
            f"{each.knn_test:.1%}",
        ]
        for each in contest(problem)
    ]
    columns = ["", "linear", "landmarks", f"{NEIGHBOURS}-NN"]
    return Exhibit("", [Table("One split, nothing tuned", columns, rows)])


RESULTS = Lesson(
    name="results",
    question="Does SLLC beat its rivals?",
    terms={"LMNN and ITML": "two methods that learn a distance instead of a similarity"},
    task="Higher is more accurate, and left is smaller. Which order survives other rows?",
    settings=pinned(dataset="breast", n_components=27),
    controls=(
        buttons(
            "Data",
            {
                "Breast": {},
                "Pima": {"dataset": "pima", "n_components": 24},
                "Ionosphere": {"dataset": "ionosphere", "n_components": 102},
            },
        ),
        slider("seed", range(4), "Test rows", lambda seed: f"draw {seed + 1}"),
    ),
    exhibit=_contest,
    answer="In landmarks, yes. In accuracy the best differ by a few test rows, and their order changes.",
    why="Each similarity is given to the same sparse classifier. In the authors' tables, SLLC leads or ties "
    "on five of seven sets. The app's Compare page has those tables, and runs the full experiment with "
    "tuning.",
    evidence=_contest_table,
)


def _fields(problem: Problem) -> Exhibit:
    found = spectra(problem)
    lowest = found.of_similarity.min()
    return Exhibit(
        f"A has **{counted(int((found.of_similarity < 0).sum()), 'negative eigenvalue')}**"
        + (f", of relative size {rounded(-lowest)}." if lowest < 0 else "."),
        figures.similarity_fields(problem, found)
        if is_plane(problem.run)
        else [figures.eigenvalue_bars(found)],
        problem.sampling_note(few_rows(problem)),
    )


def _eigenvalues(problem: Problem) -> Exhibit:
    found = spectra(problem)
    return Exhibit(
        f"LMNN weighs **{found.triplets:,}** constraints; SLLC, one a row: **{len(few_rows(problem)):,}**.",
        [figures.eigenvalue_bars(found)],
    )


MAHALANOBIS = Lesson(
    name="mahalanobis",
    question="Is SLLC's similarity a distance in disguise?",
    terms={
        "Mahalanobis distance": "a distance in a stretched space, as LMNN learns",
        "Negative eigenvalue": "a direction that would make a squared distance negative",
    },
    task="The stronger the grey, the more like ★. Where does each picture peak?",
    settings=pinned(**MOONS, scaling="none", kernel="none", normalization="global", intercept=False),
    controls=(
        Control("kernel", "Kernel", {"off": {}, "on": {"kernel": "gaussian", "n_components": 8}}, "switch"),
        slider("beta", decades(-4, 2, (1,))),
    ),
    exhibit=_fields,
    answer="No. A distance is local, and peaks at the row itself. SLLC's similarity is global: it grows "
    "towards one class, which is all that a linear classifier needs.",
    why="A distance's M must have no negative eigenvalue, which is costly to enforce, and no theorem ties it "
    "to a classifier's error. A has one whenever v and μ point different ways: a kernel deepens it, and a "
    "heavy penalty removes it. That freedom buys a simpler problem, not accuracy: if w = Aμ has wᵀμ > 0, "
    "then wwᵀ/wᵀμ has the same loss and no such eigenvalue.",
    formulas=(r"d_M^2(x, x') = (x - x')^\top M\, (x - x')", r"K_A(x, x') = x^\top A\, x'"),
    evidence=_eigenvalues,
)


def _growth(problem: Problem) -> Exhibit:
    grown = growth(problem)
    gaps = ", ".join(
        f"{name} **{100 * (entries[-1].linear_train - entries[-1].linear_test):.1f}**".replace("-", "−")
        for name, entries in grown.entries.items()
    )
    return Exhibit(
        f"At {grown.counts[-1]:,} {grown.unit}, training minus test accuracy is: {gaps}.",
        [figures.growth_curves(grown)],
        problem.sampling_note(few_rows(problem)),
    )


OVERFITTING = Lesson(
    name="overfitting",
    question="What keeps SLLC from learning the noise?",
    task="More coordinates give more room to overfit. Is SLLC safe by its form, or by its penalty?",
    settings=pinned(dataset="ionosphere", n_components=100),
    controls=(
        slider("beta", decades(-8, -1, (1,))),
        buttons("Test rows", {"These": {}, "Others": {"seed": 1}}),
    ),
    exhibit=_growth,
    answer="Its penalty. With a tiny β it overfits too.",
    why="The authors report that LMNN and ITML overfit as dimensions grow. Nothing holds LMNN near a simple "
    "matrix, but ITML is pulled towards the identity, which protects it here. This is one split with nothing "
    "tuned; the app's Compare page repeats it with tuning.",
)


PROTOTYPES = Lesson(
    name="prototypes",
    question="Can the whole model be small?",
    terms={"Prototypes": "a few learned points that give a row its coordinates (our extension of the paper)"},
    task="Swap the kernel's training rows for prototypes. How few keep the boundary?",
    settings=pinned(**MOONS, n_components=8),
    controls=(
        Control(
            "n_prototypes",
            "Prototypes",
            {"off": {}} | {str(count): {"n_prototypes": count} for count in (12, 8, 6, 4, 3, 2)},
        ),
    ),
    panels=(("decision", "SLLC", "A prediction takes {cost:,} multiplications"),),
    exhibit=lambda problem: Exhibit(score(problem.run.sllc)),
    answer="Yes. Here four prototypes are about as accurate, and cheaper than the SVM.",
    why="A row's coordinates become its closeness to each prototype. The prototypes are placed with the "
    "labels' help, so the paper's bound does not cover this model. In sum: SLLC learns a similarity for a "
    "linear classifier, by a small convex problem, and needs one landmark. Its guarantee has the right form, "
    "but needs far more rows than most data has.",
    by_class=False,
)
