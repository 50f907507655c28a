"""A version 1 link keeps its roles where its file's cells are now read differently."""

import pytest

from svmcore.data.roles import Roles
from svmcore.experiment.formats.fields import from_fields
from svmcore.experiment.sources import digest

FIELDS = {
    **{"data": "file-elsewhere", "file": "f.csv", "encoding": "utf-8", "separator": ","},
    **{"header": "yes", "label": "1", "features": "0", "plot": "data", "pair": "0"},
    **{"kernel": "linear", "C": "1", "margin": "soft", "gamma": "scale", "degree": "3"},
    **{"coef0": "1", "standardise": "yes", "balanced": "no"},
}


# Version 1 counted the odd spelling among the classes, and set its one row aside.
@pytest.mark.parametrize("odd", ["Yes", "#SPILL!"])
@pytest.mark.parametrize(("place", "positive"), [("1", "no"), ("2", "yes")])
def test_the_positive_class_stays(odd, place, positive):
    content = f"x,answer,group\n1,no,u\n2,no,v\n5,yes,u\n6,yes,v\n7,{odd},u\n8,#N/A,v\n".encode()
    fields = FIELDS | {"positive": place, "digest": digest(content)[:16]}
    opened = from_fields(fields, version=1).with_file("f.csv", content)
    assert opened.roles == Roles("answer", ("x",), None, positive)
