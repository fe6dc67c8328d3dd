"""The one table of settings. Checks, links, flags, widgets, cache keys and the manual all come from it.

The command line builds its flags from this module, so the estimators are imported only on use.
"""

from collections.abc import Collection
from dataclasses import dataclass, fields, replace
from functools import cached_property
from typing import TYPE_CHECKING, Any, Self

from sllc_core.datasets.entries import CATALOGUE, DRAWN, UPLOAD
from sllc_core.datasets.limits import MAX_BASIS
from sllc_core.errors import SettingsError
from sllc_core.estimators.defaults import DEFAULT_GAMMA, DEFAULT_L1_PENALTY, PAPER_BETA
from sllc_core.estimators.parameters import from_attributes
from sllc_core.run.setting import (
    Choice,
    Edits,
    LiveSlider,
    Names,
    Panel,
    Setting,
    Span,
    Stage,
    Switch,
    decades,
    setting,
    spelt,
)

if TYPE_CHECKING:
    from sllc_core.estimators.embedding import Embedding
    from sllc_core.estimators.sllc import SLLC

DATASETS = {name: entry.title for name, entry in CATALOGUE.items()} | {
    UPLOAD: "Your file",
    DRAWN: "Your drawing",
}
RECIPE_NAMES = {"auto": "our automatic recipe", "paper": "the paper's recipe"}
_COARSE = (1, 2, 5)
_MEDIUM = (1, 1.5, 2, 3, 5, 7)
_FINE = (1, 1.1, 1.2, 1.4, 1.6, 1.8, 2, 2.2, 2.5, 2.8, 3, 3.5, 4, 4.5, 5, 5.5, 6, 7, 8, 9)
_TWENTIETHS = tuple(step / 20 for step in range(21))
_SMALL_SHARES = (0.002, 0.005, 0.01, 0.02, 0.03, 0.05, 0.07)
_SIZES = (10, 20, 50, 100, 200, 300, 500, 1000, 2000, 5000, 10_000, 20_000)
_COMPONENTS = (1, 2, 3, 4, 6, 8, 12, 16, 24, 32, 48, 64, 96, 128, 192, 300)
_LIVE_COMPONENTS = (
    *range(1, 12),
    *range(12, 32, 2),
    *range(32, 64, 8),
    *range(64, 128, 16),
    128,
    192,
    256,
    300,
)
_PROTOTYPES = (2, 3, 4, 6, 8, 12, 16, 24, 32, 48, 64)
SEARCHED = ("beta", "scaling", "sigma", "n_components", "normalization", "n_prototypes")
LIVE_FRACTIONS = (*_SMALL_SHARES, *_TWENTIETHS[2:])


@dataclass(frozen=True)
class Settings:
    """Everything that decides a run's numbers. The model's fields are `SLLCClassifier`'s parameters.

    >>> from sllc_core import Settings
    >>> Settings("iris", beta=0.01).gamma
    0.1
    """

    dataset: str = setting(
        "moons", Choice(DATASETS), Stage.SOURCE, Panel.DATA, "Dataset", "A built-in set, or data of your own."
    )
    n_samples: int | None = setting(
        None,
        Span(10, 100_000, _SIZES, whole=True, automatic=True),
        Stage.SOURCE,
        Panel.GENERATOR,
        "Rows",
        "How many points a generated set has; each set has its own default.",
        per_dataset=True,
    )
    noise: float | None = setting(
        None,
        Span(0, 1, _TWENTIETHS, automatic=True),
        Stage.SOURCE,
        Panel.GENERATOR,
        "Noise",
        "How far generated points scatter from their shape; each set has its own default.",
        per_dataset=True,
    )
    classes: tuple[str, ...] = setting(
        (),
        Names(),
        Stage.CLASSES,
        Panel.DATA,
        "Classes",
        "Pick two or more classes to leave the others out.",
        per_dataset=True,
        flag="--class",
    )
    test_share: float = setting(
        0.3,
        Span(0.01, 0.99, _TWENTIETHS[1:19], percent=True),
        Stage.SPLIT,
        Panel.SPLIT,
        "Test share",
        "The share of rows held out for testing, unless the data comes with its own test file.",
    )
    seed: int = setting(
        0,
        Span(0, 2**32 - 1, whole=True),
        Stage.SPLIT,
        Panel.SPLIT,
        "Seed",
        "Decides generated data, the split, the kernel's basis and the reasonable points.",
    )
    beta: float | None = setting(
        None,
        Span(1e-18, 1e9, decades(-8, 2, _COARSE), automatic=True),
        Stage.LEARNER,
        Panel.MAIN,
        "Regularisation β",
        "A larger β shrinks A and gives a simpler, smoother model; auto leaves it to the recipe.",
        per_dataset=True,
        live=LiveSlider(("follows every row", "class averages only"), decades(-8, 2, _FINE)),
    )
    gamma: float = setting(
        DEFAULT_GAMMA,
        Span(1e-6, 1e3, decades(-2, 0, _MEDIUM)),
        Stage.LEARNER,
        Panel.MAIN,
        "Margin γ",
        "How much more similar, on average, a row must be to the reasonable points of its own class.",
        live=LiveSlider(("easy", "demanding"), decades(-2, 0, _FINE)),
    )
    reasonable_fraction: float = setting(
        1.0,
        Span(1e-6, 1, (*_SMALL_SHARES, 0.1, 0.15, *_TWENTIETHS[4::2]), percent=True),
        Stage.LEARNER,
        Panel.MAIN,
        "Reasonable points",
        "The share of the training rows against which similarity is measured while A is learned.",
        live=LiveSlider(("a few", "all rows"), LIVE_FRACTIONS),
    )
    regularizer: str = setting(
        "frobenius",
        Choice(
            {
                "frobenius": "Frobenius (the paper)",
                "l21": "l21 (selects features)",
                "symmetric": "Symmetric",
                "identity": "Identity (stays near I)",
            }
        ),
        Stage.LEARNER,
        Panel.MODEL,
        "Regulariser",
        "The penalty on A that β weighs.",
    )
    l1_penalty: float = setting(
        DEFAULT_L1_PENALTY,
        Span(0, 1e9, decades(-3, 3, _COARSE)),
        Stage.LANDMARKS,
        Panel.MODEL,
        "Sparsity λ",
        "A larger λ leaves fewer landmarks, and in the end none.",
        live=LiveSlider(("many landmarks", "few"), decades(-3, 3, _MEDIUM)),
    )
    balanced: bool = setting(
        False,
        Switch(),
        Stage.LEARNER | Stage.LANDMARKS,
        Panel.EMBEDDING,
        "Balance the classes",
        "Weight the hinge losses so that a rare class counts as much as a common one.",
    )
    scaling: str = setting(
        "auto",
        Choice({"auto": "Automatic", "standard": "Standardise", "range": "To [−1, 1]", "none": "As given"}),
        Stage.EMBEDDING,
        Panel.EMBEDDING,
        "Feature scaling",
        "How features are put on one scale before the kernel; any choice but auto also weighs all alike.",
    )
    kernel: str = setting(
        "auto",
        Choice({"auto": "Automatic", "gaussian": "Gaussian", "polynomial": "Polynomial", "none": "None"}),
        Stage.EMBEDDING,
        Panel.EMBEDDING,
        "Kernel",
        "Kernel PCA lets the boundary curve; automatic is Gaussian, or none for wide sparse data.",
    )
    sigma: float | None = setting(
        None,
        Span(1e-6, 1e9, decades(-2, 2, _MEDIUM), automatic=True),
        Stage.EMBEDDING,
        Panel.EMBEDDING,
        "Kernel width σ",
        "A smaller σ follows finer detail; auto leaves it to the recipe, or to the prototypes.",
        applies=lambda settings: settings.kernel != "none",
        per_dataset=True,
        live=LiveSlider(("fine detail", "smooth"), decades(-2, 2, _FINE)),
    )
    degree: int = setting(
        3,
        Span(1, 10, range(1, 7), whole=True),
        Stage.EMBEDDING,
        Panel.EMBEDDING,
        "Degree",
        "The highest power in the polynomial kernel.",
        applies=lambda settings: settings.kernel == "polynomial",
    )
    n_components: int | None = setting(
        None,
        Span(1, 2000, _COMPONENTS, whole=True, automatic=True),
        Stage.EMBEDDING,
        Panel.EMBEDDING,
        "Components",
        "How many kernel PCA components to keep; auto leaves it to the recipe.",
        applies=lambda settings: settings.kernel != "none" and not settings.n_prototypes,
        per_dataset=True,
        live=LiveSlider(("few", "many"), _LIVE_COMPONENTS),
    )
    normalization: str = setting(
        "unit",
        Choice(
            {"unit": "Each row to length 1", "box": "Even out components", "global": "One factor for all"}
        ),
        Stage.EMBEDDING,
        Panel.MODEL,
        "Unit ball",
        "How rows are brought to length at most 1.",
    )
    intercept: bool = setting(
        True,
        Switch(),
        Stage.EMBEDDING,
        Panel.EMBEDDING,
        "Intercept",
        "Add a constant coordinate, since the method has no intercept.",
    )
    max_basis: int = setting(
        1000,
        Span(2, MAX_BASIS, whole=True),
        Stage.EMBEDDING,
        None,
        "Rows for kernel PCA",
        "The most points in kernel PCA's basis; the automatic recipe seldom takes over 400.",
    )
    n_prototypes: int | None = setting(
        None,
        Span(1, 256, _PROTOTYPES, whole=True, automatic=True, unset="off"),
        Stage.EMBEDDING,
        Panel.EMBEDDING,
        "Prototypes",
        "Our extension of the paper: a few learned points replace kernel PCA, so that predictions are cheap.",
        per_dataset=True,
    )
    recipe: str = setting(
        "auto",
        Choice({"auto": "Automatic (ours)", "paper": "The paper's"}),
        Stage.SPLIT | Stage.EMBEDDING,
        Panel.EMBEDDING,
        "Recipe",
        "What fills the settings left on auto: ours learns them from the training rows, and the paper's has "
        "fixed rules.",
    )
    threshold: float = setting(
        0.0,
        Span(-1e9, 1e9),
        Stage.THRESHOLD,
        None,
        "Threshold",
        "Of two classes, the second wins where SLLC's score is above this.",
        per_dataset=True,
    )
    tuned: tuple[str, ...] = setting(
        (),
        Names(empty="none"),
        Stage.NONE,
        None,
        "Tuned",
        "The settings that a search chose on this split. On any other split they return to their defaults.",
        per_dataset=True,
        flag=None,
    )
    edits: str = setting(
        "",
        Edits(),
        Stage.EDITS,
        None,
        "Edits",
        "The points that were erased, flipped, moved or added on the stage.",
        per_dataset=True,
    )

    def __post_init__(self) -> None:
        for name, each in SETTINGS.items():
            if not each.kind.accepts(value := getattr(self, name)):
                raise SettingsError(f"{name} must be {each.kind.describe()}, not {value!r}.")

    @property
    def class_weight(self) -> str | None:
        return "balanced" if self.balanced else None

    @property
    def generated(self) -> bool:
        return self.dataset in CATALOGUE and CATALOGUE[self.dataset].generated

    def with_dataset(self, dataset: str) -> Self:
        """These settings on other data, less the ones that only made sense for the present data."""
        defaults = {name: getattr(Settings, name) for name, each in SETTINGS.items() if each.per_dataset}
        return replace(self.untuned(), dataset=dataset, **defaults)

    def changed(self, **changes: Any) -> Self:
        """These settings after a user's change. What was tuned on one split is not carried to another."""
        changes.setdefault("tuned", tuple(name for name in self.tuned if name not in changes))
        new = replace(self, **changes)
        if new.recipe != self.recipe:  # an old link or a lesson spells out what the paper's recipe would fill
            spelt_out = {"beta": PAPER_BETA, "scaling": "standard"}.items()
            new = new.reset([name for name, value in spelt_out if getattr(new, name) == value])
        if new.classes != self.classes and "threshold" not in changes:  # it lay between two other classes
            new = new.reset(["threshold"])
        rows = Stage.SOURCE | Stage.CLASSES
        if new.key(rows) != self.key(rows) or (new.generated and new.seed != self.seed):
            new = new if "edits" in changes else new.reset(["edits"])  # they name rows that are gone
        return new if new.key(rows | Stage.SPLIT) == self.key(rows | Stage.SPLIT) else new.untuned()

    def untuned(self) -> Self:
        """Reset what a search chose, since it may have seen another split's test rows."""
        return self.reset([name for name in SEARCHED if name in self.tuned] + ["tuned"])

    def reset(self, names: Collection[str]) -> Self:
        return replace(self, **{name: getattr(Settings, name) for name in names})

    def explicit(self) -> Self:
        """These settings with a generated set's default size and noise written out."""
        return self._explicit if self.generated else self

    @cached_property
    def _explicit(self) -> Self:
        entry = CATALOGUE[self.dataset]
        noise = entry.default_noise if self.noise is None else self.noise
        return replace(self, n_samples=self.n_samples or entry.default_samples, noise=noise)

    def key(self, stages: Stage, without: Collection[str] = ()) -> tuple[Any, ...]:
        """The values that some stages read, as a cache key."""
        names = [name for name, each in SETTINGS.items() if each.stage & stages]
        if self.n_prototypes and Stage.EMBEDDING in stages:
            names.append("balanced")  # prototypes are learned with the class weights
        return tuple(getattr(self, name) for name in names if name not in without)

    def embedding(self) -> "Embedding":
        from sllc_core.estimators.embedding import Embedding

        return from_attributes(Embedding, self, random_state=self.seed)

    def learner(self) -> "SLLC":
        """Build the `SLLC`. It can be fitted only once an automatic β is chosen, as in `Run.resolved`."""
        from sllc_core.estimators.sllc import SLLC

        return from_attributes(SLLC, self, random_state=self.seed)


SETTINGS: dict[str, Setting] = {each.name: each.metadata["setting"] for each in fields(Settings)}
FIELDS = tuple(SETTINGS)
LIVE_SLIDERS = {name: each.live for name, each in SETTINGS.items() if each.live}
PATH_SLIDERS = tuple(name for name in LIVE_SLIDERS if SETTINGS[name].stage is Stage.LEARNER)
"""Those that reach only A, so that the browser can follow them along a path of fits."""


def in_panel(panel: Panel) -> list[str]:
    return [name for name, each in SETTINGS.items() if each.panel is panel]


def span_of(name: str) -> Span:
    kind = SETTINGS[name].kind
    assert isinstance(kind, Span)
    return kind


def as_shown(name: str, value: Any) -> str:
    """Write a setting's value as its control shows it."""
    match kind := SETTINGS[name].kind:
        case Choice():
            return f"“{kind.titles[value]}”"
        case Span() if value is not None:
            return kind.written(value)
        case Switch():
            return "on" if value else "off"
    return spelt(value, kind)


def flag_of(name: str) -> str:
    return SETTINGS[name].flag or f"--{name.replace('_', '-')}"
