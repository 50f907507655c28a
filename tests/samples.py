"""Small tables for the tests of evaluation and prediction."""

import numpy as np
import pandas as pd

from svmcore.experiment.experiment import Experiment
from svmcore.experiment.result import fit

HOSTILE_CLASSES = [
    "=1+1",
    "</script><img src=x onerror=alert(1)>",
    "**%{x}** ![a](http://a.test/a)",
]
HOSTILE_NUMBER = "<b>\"\"\"''' {{ 7*7 }} %{y}</b>\\"
HOSTILE_CATEGORY = "=SUM(A1) :red[x] $a$"
HOSTILE_LABEL = "[label](http://a.test) </title>"
HOSTILE_FILE = "a'b\"<i>.csv"


def csv(frame):
    return frame.to_csv(index=False).encode()


def uploaded(frame, title="data.csv", **settings):
    return Experiment().with_file(title, csv(frame), frame.columns[-1]).with_settings(**settings)


def fitted(experiment):
    return fit(experiment.dataset(), experiment.settings)


def customers(rows=120, seed=0):
    """Income and the plan decide the class; noise decides nothing. Income has gaps."""
    random = np.random.RandomState(seed)
    income, plan = random.normal(50, 10, rows).round(3), random.choice(["a", "b", "c"], rows)
    leaves = (income - 50) / 10 + (plan == "c") + random.normal(0, 0.4, rows) > 0.6
    return pd.DataFrame(
        {
            "id": [f"C{row:04d}" for row in range(rows)],
            "income": np.where(np.arange(rows) % 17 == 5, np.nan, income),
            "noise": random.normal(0, 1000, rows).round(2),
            "plan": plan,
            "class": np.where(leaves, "yes", "no"),
        }
    )


def visits(patients=40, each=6):
    """A patient's visits look alike and share a class, which nothing but memory can predict."""
    random = np.random.RandomState(0)
    who = random.permutation(np.arange(patients).repeat(each))
    X = random.normal(size=(patients, 8))[who] + random.normal(0, 0.05, (len(who), 8))
    frame = pd.DataFrame(X.round(4), columns=list("abcdefgh"))
    frame.insert(0, "patient_id", 7000 + 13 * who)
    frame["day"] = pd.date_range("2024-01-01", periods=len(who)).strftime("%d/%m/%Y")
    return frame.assign(**{"class": np.where(who % 2, "ill", "well")})


def hostile(classes=3, rows=45):
    random = np.random.RandomState(0)
    y = np.arange(rows) % classes
    return pd.DataFrame(
        {
            HOSTILE_NUMBER: (y + random.normal(0, 0.6, rows)).round(3),
            HOSTILE_CATEGORY: random.choice(["@cmd", "<i>x</i>", "-2+3"], rows),
            HOSTILE_LABEL: np.array(HOSTILE_CLASSES)[y],
        }
    )
