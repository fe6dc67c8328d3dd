"""The paper's comparison: accuracy, sparsity and time."""

from sllc_core.evaluation.methods import SIMILARITY_TITLES
from sllc_core.messages import counted
from sllc_core.studies.comparison.published import PUBLISHED
from sllc_core.studies.lessons import NEIGHBOURS, contest, few_rows
from sllc_core.studies.theory.problem import Problem
from sllc_ui.components.charts import Table
from sllc_ui.pages.lessons.lesson import Lesson, pinned
from sllc_ui.pages.theory.exhibit import Exhibit


def exhibit(problem: Problem) -> Exhibit:
    entries, rows, tested = contest(problem), few_rows(problem), len(problem.few_test)
    sllc, rivals = entries[SIMILARITY_TITLES.index("SLLC")], [each for each in entries if each.name != "SLLC"]
    best = max(rivals, key=lambda each: each.linear_test)
    lead = round(tested * (sllc.linear_test - best.linear_test))
    standing = f"{counted(abs(lead), 'row')} {'ahead' if lead > 0 else 'behind'}" if lead else "level"
    findings = [
        f"SLLC scores **{sllc.linear_test:.1%}** with **{counted(sllc.landmarks, 'landmark')}**. Its best "
        f"rival here, {best.name}, scores **{best.linear_test:.1%}** with **{best.landmarks:,}**, so on "
        f"{tested:,} test rows SLLC is {standing}."
    ]
    ours = Table(
        "Computed now: one split, nothing tuned",
        ["similarity", "linear", "landmarks", f"{NEIGHBOURS}-NN", "time to learn"],
        [
            [
                each.name,
                f"{each.linear_test:.1%}",
                f"{each.landmarks:,}",
                f"{each.knn_test:.1%}",
                f"{1000 * each.seconds:,.0f} ms",
            ]
            for each in entries
        ],
        caption=(f"Test accuracy. k-NN keeps all {len(rows):,} training rows."),
    )
    return Exhibit([ours, *_published()], findings, problem.sampling_note(rows))


def _published() -> list[Table]:
    linear, knn, seconds = [], [], []
    for name, each in PUBLISHED.items():
        pairs = zip(each.linear_percent, each.landmarks, strict=True)
        linear.append([name, *(f"{percent:.2f} ({size:g})" for percent, size in pairs)])
        knn.append([name, *map(_cell, each.knn_percent)])
        seconds.append([name, *map(_cell, each.seconds)])
    return [
        Table(
            f"Published: {title}", ["data", *SIMILARITY_TITLES], rows, caption=f"From the slides. {caption}"
        )
        for title, rows, caption in (
            ("the linear classifier", linear, "Accuracy in percent, with the number of landmarks."),
            ("k-NN", knn, "Accuracy in percent."),
            ("seconds to learn", seconds, "The authors solved for all of A, with a general solver."),
        )
    ]


def _cell(value: float | None) -> str:
    return "–" if value is None else f"{value:,.2f}"


LESSON = Lesson(
    name="results",
    title="Against cosine, LMNN and ITML",
    summary="The paper's comparison: about as accurate, and far sparser.",
    idea=(
        "The paper gives four similarities to the same sparse linear classifier, and to k-NN, on seven "
        "datasets. Cosine learns nothing, while LMNN and ITML learn Mahalanobis distances. A model is "
        "judged by its accuracy, and by how many training rows a prediction must consult."
    ),
    formulas=(
        r"K_{\text{cosine}} = \frac{x^\top x'}{\lVert x\rVert \lVert x'\rVert}"
        r" \qquad K_M = 1 - c\, d_M^2(x, x')",
    ),
    settings=pinned(dataset="breast", n_components=27),
    question=(
        "Change the split, or the data. Which will hold: the order of the accuracies, or the single landmark?"
    ),
    tries={
        "Another split": {"seed": 1},
        "Pima": {"dataset": "pima", "n_components": 24},
        "Ionosphere": {"dataset": "ionosphere", "n_components": 102},
    },
    exhibit=exhibit,
    explanation=(
        "The single landmark, which follows from A's rank. The better methods differ by a few test rows, "
        "and another split can reorder them; the paper averages 100 splits, and SLLC leads or ties on five "
        "of its seven sets.\n\n"
        "One landmark is not the whole cost of a prediction: with a kernel, each new row is first compared "
        "with the whole basis of kernel PCA. The Compare page runs the full experiment, with tuning and "
        "repeated splits."
    ),
)
