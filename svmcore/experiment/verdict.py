"""An outcome in plain sentences. They may contain the user's text, and hold no markup."""

import numpy as np

from svmcore.experiment.result import INSIDE, PairResult, Refusal, Result
from svmcore.experiment.settings import KERNELS
from svmcore.kernels import Linear
from svmcore.wording import counted, number, percent

MAX_NAMED = 8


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
    if solution.w is not None and len(solution.w) <= 3:
        facts["w"] = f"({', '.join(map(number, pair.w))})"
    if not isinstance(solution.kernel, Linear):
        facts["γ"] = number(solution.kernel.gamma)
    facts["b"] = number(pair.b)
    facts["‖w‖"] = number(solution.norm)
    facts["Margin 1/‖w‖"] = number(solution.margin)
    right = np.mean((solution.decision > 0) == (solution.y > 0))
    facts["Training accuracy" + " of this pair" * (len(result.pairs) > 1)] = percent(right)
    facts["KKT violation"] = number(solution.certificate.violation, 2)
    return facts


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
        found.append("α is not unique: other values give exactly the same boundary and margin.")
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
    """A headline, and the reason with its remedy."""
    classes, witness = refusal.dataset.classes, refusal.witness
    negative, positive = (classes[code] for code in refusal.codes)
    between = f" between “{negative}” and “{positive}”" if len(classes) > 2 else ""
    if witness is None:
        return f"Too thin or ill-scaled to compute{between}", refusal.error.reason
    rows = np.flatnonzero(witness)
    numbers = [f"{row:,}" for row in refusal.row_numbers(rows[:MAX_NAMED])]
    last = f"{len(rows) - MAX_NAMED:,} more" if len(rows) > MAX_NAMED else numbers.pop()
    named = f"Rows {', '.join(numbers)} and {last}"
    if clashes(refusal):
        reason = f"{named} have the same features but different classes, so no kernel parts them."
    else:
        kernel = KERNELS[refusal.settings.kernel].lower()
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
