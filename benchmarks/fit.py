"""Fit every coefficient of `learn` again, and write the two files that hold them: python -m benchmarks.fit DATA"""

import warnings
from pathlib import Path

from benchmarks.agreement_fit import Trial, all_trials, fit_model
from benchmarks.common import main
from benchmarks.learning_fit import fusion_tables
from benchmarks.learning_tasks import DEVELOPMENT
from benchmarks.regression import as_toml
from seedlex import SeedlexWarning
from seedlex.learning.coefficients import CONSTANT
from seedlex.learning.fusion.ranking import shipped_rounds

LEARNING = Path(__file__).parents[1] / "src" / "seedlex" / "learning"


def grounding_tables(trials: list[Trial]) -> list[str]:
    return [
        as_toml(f'["{name}"]', each.factors | {CONSTANT: each.constant}) for name, each in fit_model(trials).items()
    ]


def write(path: Path, tables: list[str]) -> None:
    """The file keeps its opening comment."""
    comment = path.read_text("utf-8").partition("\n\n")[0]
    path.write_text("\n".join([comment, "", *tables]), "utf-8")


def run(data: Path) -> None:
    """Write fusion/coefficients.toml and then grounding/coefficients.toml, whose models build on it."""
    warnings.simplefilter("ignore", SeedlexWarning)
    write(LEARNING / "fusion" / "coefficients.toml", fusion_tables(data, DEVELOPMENT))
    shipped_rounds.cache_clear()
    write(LEARNING / "grounding" / "coefficients.toml", grounding_tables(list(all_trials(data).values())))


if __name__ == "__main__":
    main(run)
