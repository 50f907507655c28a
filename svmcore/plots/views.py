"""Which pictures suit an outcome, and the way to each."""

from svmcore.experiment.experiment import View
from svmcore.experiment.result import Outcome, Refusal, Result
from svmcore.plots.lifted import lifted_scene
from svmcore.plots.plane import overlap_scene, plane_scene
from svmcore.plots.points import Scene
from svmcore.plots.projection import bare_scene, curve_scene, margin_scene
from svmcore.plots.space import landscape_scene, surface_scene
from svmcore.plots.window import Window

TITLES = {
    "data": "Data view",
    "margin": "Margin view",
    "landscape": "Landscape",
    "surface": "Surface",
    "lifted": "Lifted",
}
_BY_FEATURES = {1: ("data", "margin"), 2: ("data", "margin", "landscape"), 3: ("margin", "surface")}


def plots_for(outcome: Outcome) -> tuple[str, ...]:
    lifted = () if outcome.settings.kernel == "linear" else ("lifted",)
    return *_BY_FEATURES.get(outcome.X.shape[1], ("margin",)), *lifted


def shown_plot(outcome: Outcome, view: View) -> str:
    plots = plots_for(outcome)
    return view.plot if view.plot in plots else plots[0]


def scene_of(
    outcome: Outcome, view: View, window: Window | None = None, previous: Result | None = None
) -> Scene:
    features = outcome.X.shape[1]
    if isinstance(outcome, Refusal):
        return overlap_scene(outcome, window) if features == 2 else bare_scene(outcome)
    pair = outcome.pair(view.pair)
    match shown_plot(outcome, view):
        case "data" if features == 1:
            return curve_scene(outcome, pair)
        case "data":
            return plane_scene(outcome, pair, window, previous)
        case "landscape":
            return landscape_scene(outcome, pair)
        case "surface":
            return surface_scene(outcome, pair)
        case "lifted":
            return lifted_scene(outcome, pair)
    return margin_scene(outcome, pair, view.up)
