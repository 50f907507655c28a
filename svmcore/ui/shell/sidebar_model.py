"""The sidebar's lower half: the kernel and the margin."""

import streamlit as st

from svmcore.experiment.result import Result
from svmcore.experiment.settings import KERNELS, RANGES, SOLVERS, Settings
from svmcore.solver.route import MOST_OSQP_ROWS
from svmcore.ui.host import work
from svmcore.ui.shell import state
from svmcore.ui.widgets.controls import Change, bound, choice, exact, log_scale

FORMULAS = {
    "linear": r"K(x, z) = x \cdot z",
    "poly": r"K(x, z) = (\gamma\, x \cdot z + \mathrm{coef0})^{\mathrm{degree}}",
    "rbf": r"K(x, z) = \exp(-\gamma\, \lVert x - z \rVert^2)",
}
_GAMMA_HELP = "A larger γ lets the boundary bend more sharply."


def model_controls() -> None:
    experiment = state.current()
    settings = experiment.settings
    with st.container():
        if experiment.as_opened and experiment.opening and experiment.opening.reason:
            st.caption(f":material/auto_awesome: {experiment.opening.reason}")
    wide = {"width": "stretch", "size": "small"}
    help = "The similarity between two rows. It decides which shapes the boundary can take."
    choice("**Kernel**", "kernel", settings.kernel, KERNELS, _set("kernel"), help=help, **wide)
    st.caption(f"${FORMULAS[settings.kernel]}$", text_alignment="center")
    # Each part has a container of its own, so that one's controls never shift the next one's.
    with st.container():
        _kernel_parameters(settings)
    choice(
        "**Margin**",
        "hard",
        settings.hard,
        {True: "Hard", False: "Soft"},
        _set("hard"),
        help="A hard margin lets no row inside it. A soft one lets rows in, at a price of C each.",
        **wide,
    )
    with st.container():
        if not settings.hard:
            help = "The price of violating the margin, and so the upper bound on α."
            log_scale("C", "C", settings.C, (-3, 4), _set("C"), help)
            help = "Scale each class's C so that a rare class counts as much as a common one."
            _toggle("Balance the classes", "balanced", settings, help)
    help = "Give every numeric feature mean 0 and standard deviation 1 before solving."
    _toggle("Standardise", "standardise", settings, help)
    with st.expander(f"Solver: {SOLVERS[settings.solver]}", key="solver choice"):
        choice(
            "Solver",
            "solver",
            settings.solver,
            SOLVERS,
            _set("solver"),
            label_visibility="collapsed",
            **wide,
        )
        st.caption(
            f"Both reach the same certified optimum. Automatic is OSQP up to {MOST_OSQP_ROWS:,} "
            "rows, and Newton's method, which is quicker, beyond."
        )


def _kernel_parameters(settings: Settings) -> None:
    if settings.kernel == "poly":
        with st.grid(2, min_column_width=100):
            help = "The highest power of the features that the boundary can use."
            exact("Degree", "degree", settings.degree, _set("degree"), step=1, help=help)
            help = "The weight of the lower powers. At 0 only the highest remains."
            exact("coef0", "coef0", settings.coef0, _set("coef0"), step=0.5, help=help)
    if settings.kernel == "linear":
        return
    help = f"Use γ = 1 / (features × variance), which suits the data's scale. {_GAMMA_HELP}"
    bound(st.toggle, "Automatic γ", "automatic", settings.gamma is None, _automate, help=help)
    if settings.gamma is not None:
        log_scale("γ", "gamma", settings.gamma, (-4, 3), _set("gamma"), _GAMMA_HELP)


def _automate(automatic: bool) -> None:
    """A γ set by hand starts from the automatic one."""
    found = work.recall("fit", state.current().key)
    gamma = getattr(found.model.kernel_, "gamma", 1.0) if isinstance(found, Result) else 1.0
    low, high = RANGES["gamma"]
    state.change_settings(gamma=None if automatic else min(max(float(f"{gamma:.3g}"), low), high))


def _toggle(label: str, name: str, settings: Settings, help: str) -> None:
    bound(st.toggle, label, name, getattr(settings, name), _set(name), help=help)


def _set(name: str) -> Change:
    return lambda value: state.change_settings(**{name: value})
