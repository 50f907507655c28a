"""What a notebook shows. X and y are always the rows that the model was fitted on."""

from dataclasses import dataclass, field
from itertools import combinations
from typing import TYPE_CHECKING, Any

import pandas as pd
from sklearn.pipeline import Pipeline

from svmcore.errors import DataError
from svmcore.estimator import SVC
from svmcore.experiment import alpha_table as tables
from svmcore.experiment.experiment import View
from svmcore.notebook.own_model import result_of
from svmcore.plots.style import FONT, INK, PAPER
from svmcore.plots.views import plots_for, scene_of
from svmcore.theory.derivation import derive
from svmcore.theory.derivation.document import Section
from svmcore.theory.derivation.markdown import to_markdown
from svmcore.theory.pair_problem import PairProblem
from svmcore.wording import quoted_list

if TYPE_CHECKING:
    from plotly.graph_objects import Figure

_THEME = {INK: "#1d2430", PAPER: "#ffffff", FONT: "system-ui, sans-serif"}

Pair = tuple[Any, ...]  # two of the model's classes, in either order


@dataclass(frozen=True)
class Derivation:
    """Shows itself in a notebook. As a string, it is Markdown with $…$ mathematics."""

    sections: tuple[Section, ...] = field(repr=False)

    def __str__(self) -> str:
        return to_markdown(self.sections)

    def _repr_markdown_(self) -> str:
        return str(self)


def plot(
    model: SVC | Pipeline, X: Any, y: Any, pair: Pair | None = None, view: str | None = None
) -> "Figure":
    """The Margin page's picture. `view` is "data", "margin", "landscape", "surface" or "lifted"."""
    from plotly.graph_objects import Figure  # `import svmcore` does not load Plotly

    result = result_of(model, X, y)
    views = plots_for(result)
    if view is not None and view not in views:
        raise DataError(f"This model has no view {view!r}. Its views are {quoted_list(views)}.")
    scene = scene_of(result, View(view or views[0], _pair_index(model, pair)))
    figure = Figure(_on_white(scene.figure))
    figure.update_layout(template="none", paper_bgcolor=_THEME[PAPER], height=520)
    if scene.notes:
        figure.update_layout(
            title={
                "text": " ".join(scene.notes),
                "font": {"size": 11},
                "y": 0.01,
                "yanchor": "bottom",
            },
            margin={"b": 70},
        )
    return figure


def alpha_table(model: SVC | Pipeline, X: Any, y: Any, pair: Pair | None = None) -> pd.DataFrame:
    """α, f(x), slack and place of each row of the pair, in X's order and with X's index."""
    result = result_of(model, X, y, needs_features=False)
    shown = result.pair(_pair_index(model, pair))
    index = X.index if isinstance(X, pd.DataFrame) else pd.RangeIndex(len(result.X))
    return tables.alpha_table(result, shown).set_axis(index[shown.rows])


def derivation(model: SVC | Pipeline, X: Any, y: Any, pair: Pair | None = None) -> Derivation:
    """The Theory page's derivation, with this model's numbers."""
    result = result_of(model, X, y)
    problem = PairProblem.of(result, _pair_index(model, pair))
    return Derivation(derive(result, problem, refit=False))


def _on_white(part: Any) -> Any:
    """A figure with real colours where the app's page would fill in its theme's."""
    if isinstance(part, dict):
        return {key: _on_white(value) for key, value in part.items()}
    if isinstance(part, list):
        return list(map(_on_white, part))
    return _THEME.get(part, part) if isinstance(part, str) else part


def _pair_index(model: SVC | Pipeline, pair: Pair | None) -> int:
    """Without a pair, the first two classes."""
    if pair is None:
        return 0
    classes = model.classes_.tolist()
    for index, candidate in enumerate(combinations(classes, 2)):
        if tuple(pair) in (candidate, candidate[::-1]):
            return index
    raise DataError(f"pair must be two of the classes {classes}, not {pair!r}.")
