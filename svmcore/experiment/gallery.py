"""Textbook cases and short lessons. Each is an ordinary experiment with something to try."""

from dataclasses import dataclass, field, replace

from svmcore.experiment.experiment import Experiment, View
from svmcore.experiment.settings import Settings
from svmcore.experiment.sources import Drawn, Generated

Points = list[tuple[float, ...]]


@dataclass(frozen=True)
class Lesson:
    """It opens ready for the first thing that its advice asks for."""

    title: str
    advice: str
    source: Drawn | Generated
    settings: Settings
    view: View = field(default_factory=View)
    editing: bool = False  # whether Edit points starts on


def open_lesson(name: str) -> Experiment:
    lesson = GALLERY[name]
    return Experiment(lesson.source, lesson.settings, view=replace(lesson.view, lesson=name))


def _points(*groups: tuple[int, Points]) -> Drawn:
    """Groups of (y, points), in the order that the book numbers them."""
    points = tuple(tuple(map(float, point)) for _, group in groups for point in group)
    labels = tuple(int(y > 0) for y, group in groups for _ in group)
    return Drawn(points, labels, ("x",)) if len(points[0]) == 1 else Drawn(points, labels)


_HARD = Settings()
_QUADRATIC = Settings(kernel="poly", degree=2, gamma=1.0)
_SQUARED = replace(_QUADRATIC, coef0=0.0)  # its φ has just three coordinates
_ZAKI: list[tuple[int, Points]] = [
    (1, [(3.5, 4.25), (4, 3), (4, 4), (4.5, 1.75), (4.9, 4.5), (5, 4), (5.5, 2.5), (5.5, 3.5)]),
    (-1, [(0.5, 1.5), (1, 2.5), (1.25, 0.5), (1.5, 1.5), (2, 2), (2.5, 0.75)]),
]
_LI_HANG = _points((1, [(3, 3), (4, 3)]), (-1, [(1, 1)]))
_XOR = _points((-1, [(-1, -1), (1, 1)]), (1, [(-1, 1), (1, -1)]))

GALLERY = {
    "support": Lesson(
        "Lesson: only support vectors matter",
        "Drag a point without a ring: the boundary stays put until that point enters the margin. "
        "Then drag a ringed one.",
        Generated(size=30),
        _HARD,
        editing=True,
    ),
    "outlier": Lesson(
        "Lesson: one outlier breaks the hard margin",
        "Row 11, at (1.5, 2), alone squeezes the margin. Drag it further left until no hard "
        "margin exists, then switch to a soft margin.",
        _points(
            (-1, [(0, 0), (1, 1), (0, 2), (1, 3), (-1, 1.5)]),
            (1, [(4, 0), (5, 1), (4, 2), (4.5, 3), (6, 1.5), (1.5, 2)]),
        ),
        _HARD,
        editing=True,
    ),
    "kernel": Lesson(
        "Lesson: XOR needs a kernel",
        "No line separates these classes, and the plot shows the proof. Try the polynomial "
        "kernel at degree 2, then RBF.",
        Generated("xor", size=60),
        _HARD,
    ),
    "circles-lifted": Lesson(
        "Lesson: the kernel trick on circles",
        "K = (x·z)² lifts each point to (x₁², √2 x₁x₂, x₂²), where a flat plane parts the rings. "
        "Drag to turn it. In the data view, that plane is a curve.",
        Generated("circles", size=60),
        _SQUARED,
        View(plot="lifted"),
    ),
    "xor-lifted": Lesson(
        "Lesson: the kernel trick on XOR",
        "No line parts these classes, but one coordinate of the lift, √2 x₁x₂, does. Drag to turn "
        "it, then compare the data view. Step 6 on Theory writes φ out.",
        Generated("xor", size=60),
        _SQUARED,
        View(plot="lifted"),
    ),
    "overfit": Lesson(
        "Lesson: a large γ overfits",
        "Nearly every point is a support vector, and the boundary wraps tightly around one class. "
        "Compare the training and cross-validated scores on Evaluate, then lower γ to 0.5.",
        Generated("moons", size=120, spread=2.5),
        Settings(kernel="rbf", hard=False, C=10.0, gamma=50.0),
    ),
    "li-hang": Lesson(
        "Li Hang: three points",
        "From Statistical Learning Methods. The Theory page works it out in fractions, step by "
        "step.",
        _LI_HANG,
        _HARD,
    ),
    "li-hang-exercise": Lesson(
        "Li Hang: the same, as an exercise",
        "This is the solution. Compare your working with steps 5 and 6 on Theory.",
        _LI_HANG,
        _HARD,
        View(exercise=True),
    ),
    "haykin": Lesson(
        "Haykin: XOR",
        "With K = (1 + x·z)², symmetry gives all four points the same α. The landscape shows "
        "f = −x₁x₂, a saddle: drag to turn it.",
        _XOR,
        _QUADRATIC,
        View(plot="landscape"),
    ),
    "abu-mostafa": Lesson(
        "Abu-Mostafa et al.: four points",
        "From Learning From Data. Delete row 4, at (3, 0), and see that nothing else changes.",
        _points((-1, [(0, 0), (2, 2)]), (1, [(2, 0), (3, 0)])),
        _HARD,
        editing=True,
    ),
    "idle": Lesson(
        "Abu-Mostafa et al.: on the margin with α = 0",
        "From Learning From Data. Row 2, at (0, −1), lies on the margin, yet is no support "
        "vector. Drag it slightly left to give it work.",
        _points((-1, [(0, 0), (0, -1)]), (1, [(-2, 0)])),
        _HARD,
        editing=True,
    ),
    "one-feature": Lesson(
        "One feature, quadratic kernel",
        "No threshold on x separates these classes, but a parabola does. Try degree 1.",
        _points((1, [(1,), (2,)]), (-1, [(4,), (5,)]), (1, [(6,)])),
        _QUADRATIC,
    ),
    "zaki": Lesson(
        "Zaki and Meira: hard margin",
        "From Data Mining and Machine Learning. Five points lie on the margin, so α is not "
        "unique. Find another optimal α with Check my answer on Theory.",
        _points(*_ZAKI),
        _HARD,
    ),
    "zaki-soft": Lesson(
        "Zaki and Meira: soft margin",
        "From Data Mining and Machine Learning. Four more points violate the margin and sit at "
        "α = C. Lower C and watch the margin widen.",
        _points(*_ZAKI, (1, [(4, 2), (2, 3)]), (-1, [(3, 2), (5, 3)])),
        Settings(hard=False),
    ),
}
