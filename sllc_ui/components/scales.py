"""The stops of the logarithmic sliders, and how their values are written."""


def _decades(lowest: int, highest: int, steps: tuple[float, ...]) -> tuple[float, ...]:
    return (*(float(f"{step}e{power}") for power in range(lowest, highest) for step in steps), 10.0**highest)


BETAS = _decades(-8, 2, (1, 2, 5))
GAMMAS = _decades(-2, 0, (1, 1.5, 2, 3, 5, 7))
FRACTIONS = (
    0.002,
    0.005,
    0.01,
    0.02,
    0.03,
    0.05,
    0.07,
    0.1,
    0.15,
    0.2,
    0.3,
    0.4,
    0.5,
    0.6,
    0.7,
    0.8,
    0.9,
    1.0,
)
PENALTIES = _decades(-3, 3, (1, 2, 5))
SIGMAS = _decades(-2, 2, (1, 1.5, 2, 3, 5, 7))
COMPONENTS = (1, 2, 3, 4, 6, 8, 12, 16, 24, 32, 48, 64, 96, 128, 192, 300)
TEST_SHARES = tuple(step / 20 for step in range(1, 19))
SIZES = (10, 20, 50, 100, 200, 300, 500, 1000, 2000, 5000, 10_000, 20_000)


def number(value: float | None) -> str:
    """Short where that loses nothing, since a slider tells its stops apart by their text."""
    if value is None:
        return "auto"
    text = next((text for digits in (6, 9, 17) if float(text := f"{value:.{digits}g}") == value), str(value))
    return text.replace("e-0", "e-")


def percent(share: float) -> str:
    return f"{100 * share:.10g}%"
