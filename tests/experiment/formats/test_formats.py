import base64
import json
import zlib
from contextvars import copy_context
from dataclasses import replace
from urllib.parse import parse_qsl

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from svmcore.data.generators import SHAPES
from svmcore.errors import DataError, FormatError
from svmcore.experiment.experiment import PLOTS, Experiment, View
from svmcore.experiment.formats.fields import from_fields, to_fields
from svmcore.experiment.formats.link import MAX_LENGTH, from_link, is_link, to_link
from svmcore.experiment.formats.saved import from_saved, to_saved
from svmcore.experiment.gallery import GALLERY, open_lesson
from svmcore.experiment.settings import KERNELS, RANGES, Settings
from svmcore.experiment.sources import MAX_POINTS, Absent, Drawn, Example, Generated, Upload
from svmcore.progress import on_claim

SEEDED = settings(derandomize=True, deadline=None, database=None, max_examples=80)
CSV = b"secret height;secret weight;verdict\n1,5;2;frail\n2;1;frail\n5;6;hale\n6;5,5;hale\n"


def within(name):
    low, high = RANGES[name]
    return st.integers(low, high) if isinstance(low, int) else st.floats(low, high)


@st.composite
def drawings(draw):
    names = draw(st.lists(st.text(max_size=12), min_size=2, max_size=3, unique=True))
    classes = draw(st.lists(st.text(max_size=12), min_size=2, max_size=4, unique=True))
    point = st.tuples(*[st.floats(-1e18, 1e18)] * (len(names) - 1))
    rows = draw(st.lists(st.tuples(point, st.integers(0, len(classes) - 1)), max_size=20))
    points, labels = zip(*rows, strict=True) if rows else ((), ())
    return Drawn(points, labels, tuple(names[1:]), tuple(classes), names[0])


numbers = [within(name) for name in ("size", "spread", "gap", "seed")]
experiments = st.builds(
    Experiment,
    st.builds(Generated, st.sampled_from(list(SHAPES)), *numbers) | drawings(),
    st.builds(
        Settings,
        st.sampled_from(list(KERNELS)),
        st.booleans(),
        within("C"),
        st.none() | within("gamma"),
        within("degree"),
        within("coef0"),
        st.booleans(),
        st.booleans(),
    ),
    st.none(),
    st.builds(
        View,
        st.sampled_from(PLOTS),
        st.integers(0, 400),
        st.none() | st.integers(0, 99),
        st.none() | st.sampled_from(list(GALLERY)),
    ),
)


def parsed(link):
    return dict(parse_qsl(str(link), keep_blank_values=True))


def uploaded():
    return Experiment().with_file("people.csv", CSV).with_settings(kernel="rbf", C=10.0)


@SEEDED
@given(experiments)
def test_both_formats_round_trip(experiment):
    assert from_link(parsed(to_link(experiment))) == (experiment, True)
    assert from_saved(to_saved(experiment)) == experiment


@pytest.mark.parametrize("name", ["iris", "breast_cancer", "digits"])
def test_examples_round_trip_with_their_columns(name):
    experiment = Experiment.on_table(Example(name))
    roles = replace(experiment.roles, features=experiment.roles.features[::-2])
    experiment = replace(experiment, roles=roles)
    assert from_link(parsed(to_link(experiment))) == (experiment, True)


def test_settings_are_readable():
    assert "kernel=rbf&C=10&" in str(to_link(Experiment().with_settings(kernel="rbf", C=10.0)))


def test_the_largest_drawing_of_generated_points_fits():
    features = Generated(size=MAX_POINTS, spread=5.0).dataset.features.to_numpy()
    drawing = Drawn(tuple(map(tuple, features.tolist())), (0, 1) * (MAX_POINTS // 2))
    assert to_link(Experiment(drawing)).complete


def test_a_drawing_too_long_for_a_link_says_so_and_still_saves():
    points = tuple(map(tuple, np.random.RandomState(0).randn(MAX_POINTS, 2).tolist()))
    experiment = Experiment(Drawn(points, (0, 1) * (MAX_POINTS // 2)))
    link = to_link(experiment)
    assert not link.complete
    with pytest.raises(DataError, match="saved experiment"):
        from_link(parsed(link))[0].dataset()
    assert from_saved(to_saved(experiment)) == experiment


def test_an_upload_stays_out_of_the_link_which_asks_for_the_file():
    experiment = uploaded()
    experiment = replace(experiment, roles=replace(experiment.roles, positive="frail"))
    link = to_link(experiment)
    assert not {"content", "points"} & set(link.query)
    assert not any(word in str(link) for word in ("secret", "verdict", "frail", "hale"))
    waiting, _ = from_link(parsed(link))
    with pytest.raises(DataError, match=r"people\.csv"):
        waiting.dataset()
    assert to_link(waiting) == link
    assert waiting.with_file("people.csv", CSV) == experiment


def test_another_file_gets_the_links_settings_and_its_own_columns():
    waiting, _ = from_link(parsed(to_link(uploaded())))
    opened = waiting.with_file("other.csv", b"class,a\nx,1\nx,2\ny,5\ny,7\n")
    assert (opened.settings, opened.roles.label) == (uploaded().settings, "class")


def test_an_upload_enters_the_link_on_request_and_the_saved_file_always():
    experiment = uploaded()
    assert from_link(parsed(to_link(experiment, share_upload=True))) == (experiment, True)
    reopened = from_saved(to_saved(experiment))
    assert (reopened, reopened.source.content) == (experiment, CSV)


def test_points_edited_from_an_upload_stay_private():
    experiment = Experiment(Drawn(((0.0, 1.0), (2.0, 3.0)), (0, 1), private=True))
    assert isinstance(from_link(parsed(to_link(experiment)))[0].source, Absent)
    assert from_link(parsed(to_link(experiment, share_upload=True)))[0] == experiment


@pytest.mark.parametrize("experiment", [Experiment(), open_lesson("zaki"), uploaded()])
def test_every_cut_is_refused(experiment):
    link, saved = str(to_link(experiment, share_upload=True)), to_saved(experiment)
    for end in range(1, len(link)):
        assert is_link(parsed(link[:end]))
        with pytest.raises(FormatError):
            from_link(parsed(link[:end]))
    for end in range(len(saved)):
        with pytest.raises(FormatError):
            from_saved(saved[:end])


@SEEDED
@given(st.data())
def test_a_changed_field_is_never_silent(data):
    iris = Experiment.on_table(Example())
    experiment = data.draw(st.sampled_from([Experiment(), open_lesson("zaki"), uploaded(), iris]))
    query = to_link(experiment, share_upload=data.draw(st.booleans())).query
    key = data.draw(st.sampled_from(sorted(query)))
    odd = st.sampled_from(["nan", "inf", "-1", "1e999", "0-999999.0-999999", "9" * 30, "٣", "²"])
    value = data.draw((odd | st.text(max_size=8)).filter(lambda text: text != query[key]))
    try:
        intact = from_link(query | {key: value})[1]
    except FormatError:
        intact = False
    assert not intact


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"v": "3"}, "newer version"),
        ({"size": "9999999"}, "size must be between"),
        ({"C": "nan"}, "C must be between"),
        ({"coef0": "-1"}, "coef0 must be between"),
        ({"kernel": "sigmoid"}, "kernel must be one of"),
        ({"file": "x" * MAX_LENGTH}, "longer than"),
    ],
)
def test_links_obey_the_controls_limits(changes, message):
    with pytest.raises(FormatError, match=message):
        from_link(to_link(Experiment()).query | changes)


def test_other_sites_parameters_are_ignored():
    assert not is_link({"utm_source": "mail"})
    assert from_link(to_link(Experiment()).query | {"fbclid": "1"}) == (Experiment(), True)


def test_unpacking_is_bounded():
    bomb = base64.urlsafe_b64encode(zlib.compress(b" " * 2_000_000)).decode()
    with pytest.raises(FormatError, match="unpacks to more"):
        from_link(to_link(open_lesson("zaki")).query | {"points": bomb})


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"[]", "not a saved"),
        (b"[" * 100_000, "damaged"),
        (b"\x80\x04pickle", "damaged"),
        (json.dumps({"format": "margin-lab experiment", "version": 3}).encode(), "newer"),
        (json.dumps({"format": "margin-lab experiment", "version": 1}).encode(), "damaged"),
    ],
    ids=range(5),
)
def test_other_files_are_refused(content, message):
    with pytest.raises(FormatError, match=message):
        from_saved(content)


def test_a_saved_file_with_one_digit_changed_is_refused():
    with pytest.raises(FormatError, match="damaged or edited"):
        from_saved(to_saved(Experiment()).replace(b'"seed": "7"', b'"seed": "1"'))


@pytest.mark.parametrize("key", ["file", "encoding", "separator"])
def test_half_a_surrogate_pair_is_refused(key):
    with pytest.raises(FormatError, match="damaged"):
        from_fields(to_fields(uploaded(), with_data=False) | {key: "\ud800"}, version=2)


def test_the_key_covers_every_byte_and_no_view():
    first = Experiment.on_table(Upload.read("a.csv", CSV))
    second = Experiment.on_table(Upload.read("a.csv", CSV.replace(b"5,5", b"5,6")))
    assert first.key != second.key
    assert first.key == first.with_view(plot="margin").key


def test_opening_a_saved_file_claims_the_memory_for_its_unpacked_table():
    content = b"x,y,class\n" + b"1,2,a\n3,4,b\n" * 5000
    saved, claims = to_saved(Experiment().with_file("rows.csv", content)), []
    context = copy_context()
    context.run(on_claim.set, claims.append)
    context.run(from_saved, saved)
    assert max(claims) > len(content) > 10 * len(saved)
