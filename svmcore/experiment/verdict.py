"""An outcome in plain sentences. They may contain the user's text, and hold no markup."""

import math

import numpy as np

from svmcore.experiment.result import INSIDE, MISCLASSIFIED, PairResult, Refusal, Result
from svmcore.experiment.settings import KERNELS
from svmcore.wording import counted, number, percent, shortened

MAX_NAMED = 8  # rows of a proof
MAX_WRITTEN = 4  # features whose weights fit beside the plot
LONGEST_NAME = 24
EQUATION_ERROR = 0.05  # the most that rounding a printed equation moves any row's f(x)


def verdict(pair: PairResult) -> str:
    solution = pair.solution
    text = f"Optimal: {counted(len(solution.support), 'support vector')}"
    if solution.norm == 0:
        return f"{text}, but w = 0, so there is no boundary"
    text += f", margin {number(solution.margin)}"
    violators = int((pair.places >= INSIDE).sum())
    return f"{text}, {counted(violators, 'violator')}" if violators else text


def model_facts(result: Result, pair: PairResult) -> dict[str, str]:
    solution = pair.solution
    facts = {"Class +1": pair.classes[1], "Class −1": pair.classes[0]}
    if pair.classes == ("−1", "+1"):
        facts = {}
    if solution.w is not None and len(solution.w) <= MAX_WRITTEN:
        facts["w"] = f"({', '.join(map(number, pair.w))})"
    if gamma := getattr(solution.kernel, "gamma", None):
        facts["γ"] = number(gamma)
    facts["b"] = number(pair.b)
    facts["‖w‖"] = number(solution.norm)
    facts["Margin 1/‖w‖"] = number(solution.margin)
    of_pair = " of this pair" * (len(result.dataset.classes) > 2)
    facts[f"Training accuracy{of_pair}"] = percent(np.mean(pair.places != MISCLASSIFIED))
    return facts


def boundary_equation(result: Result, pair: PairResult) -> str | None:
    """f(x) = 0, written out in the data's own units where it is short. None if w = 0."""
    solution = pair.solution
    if solution.norm == 0:
        return None
    if solution.w is None or len(solution.w) > MAX_WRITTEN:
        terms = "Σ αᵢyᵢK(xᵢ, x)" if solution.w is None else "w·x"
        return f"{terms}{_added(pair.b, '')} = 0"
    w, b = result.user_hyperplane(pair)
    # Far from the origin the terms are large and cancel, so they need more digits.
    largest = np.abs(result.to_user(result.X)).max(axis=0) @ np.abs(w) + abs(b)
    digits = min(max(math.ceil(math.log10(largest / EQUATION_ERROR * 5)), 4), 17)
    names = [shortened(name, LONGEST_NAME) for name in result.columns]
    terms = "".join(
        _added(value, name, digits) for value, name in zip([*w, b], [*names, ""], strict=True)
    )
    return f"{terms.removeprefix(' + ').replace(' − ', '−', terms.startswith(' − '))} = 0"


def _added(factor: float, name: str, digits: int = 4) -> str:
    """' + 2 x', ' − x', or nothing for a factor of 0."""
    size = number(abs(factor), digits)
    term = name if name and size == "1" else f"{size} {name}".rstrip()
    return f" {'−' if factor < 0 else '+'} {term}" if factor else ""


def route_text(pair: PairResult) -> str:
    """Which of the two routes found this optimum, and how much work it took."""
    route = pair.solution.route
    rounds = counted(route.rounds, "round")
    if route.name != "osqp":
        return f"Solved by Newton's method: {rounds}"
    work = f"{rounds}, {counted(route.iterations, 'iteration')}"
    if route.polish_took_over:
        return f"OSQP stalled after {work}, and linear equations finished the solve"
    return f"Solved by OSQP: {work}"


def unsolved_note(result: Result) -> str | None:
    """For a pair that has an answer while another has none."""
    if result.unsolved is None:
        return None
    headline, _ = refusal_text(result.unsolved)
    return f"{headline}, so this pair has a model but the whole table has none."


def certificate_facts(pair: PairResult) -> dict[str, str]:
    certificate = pair.solution.certificate
    return {
        "Primal value": number(certificate.primal, 8),
        "Dual value": number(certificate.dual, 8),
        "Gap": number(certificate.gap, 2),
        "Worst KKT violation": number(certificate.violation, 2),
    }


def caveats(pair: PairResult) -> list[str]:
    solution, found = pair.solution, []
    if solution.alpha_is_unique is False:
        found.append("α is not unique: other values give exactly the same model.")
    on_lines = np.mean(np.abs(np.abs(solution.decision) - 1) <= solution.tolerance)
    if solution.w is not None and solution.norm and len(solution.y) >= 50 and on_lines > 0.5:
        found.append(
            f"{percent(on_lines, 0)} of the rows have f(x) = ±1 exactly, as happens when w rests "
            "on a few yes-or-no features. See Weights, and try RBF or balanced classes."
        )
    low, high = solution.b_range
    if high - low > 2 * solution.tolerance:
        found.append(f"Any b from {number(low)} to {number(high)} is optimal; this is the middle.")
    return found


def refusal_text(refusal: Refusal) -> tuple[str, str]:
    """A headline, and the reason."""
    classes, witness = refusal.dataset.classes, refusal.witness
    negative, positive = (classes[code] for code in refusal.codes)
    between = f" between “{negative}” and “{positive}”" if len(classes) > 2 else ""
    if witness is None:
        # The solver's own advice knows nothing of the settings. The remedies beside this text do.
        return f"Too thin or ill-scaled to compute{between}", (
            "The margin is so thin, or the kernel's values so uneven, that the 16 digits of "
            "float64 cannot certify an answer. That is no proof that the classes overlap."
        )
    rows = np.flatnonzero(witness)
    numbers = [f"{row:,}" for row in refusal.row_numbers(rows[:MAX_NAMED])]
    last = f"{len(rows) - MAX_NAMED:,} more" if len(rows) > MAX_NAMED else numbers.pop()
    named = f"Rows {', '.join(numbers)} and {last}"
    if clashes(refusal):
        reason = f"{named} have the same features but different classes, so no kernel parts them."
    else:
        kernel = KERNELS[refusal.settings.kernel].lower().replace("rbf", "RBF")
        space = "" if kernel == "linear" else f" in the {kernel} kernel's feature space"
        reason = (
            f"{named} prove it: a weighted average of those in one class equals a weighted "
            f"average of those in the other{space}."
        )
    return f"No hard margin exists{between}", reason


def clashes(refusal: Refusal) -> bool:
    """Whether the witness is just identical rows with opposite labels."""
    if refusal.witness is None:
        return False
    rows = refusal.X[refusal.witness > 0]
    return bool((rows == rows[0]).all())
