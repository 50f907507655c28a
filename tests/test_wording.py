from svmcore.wording import percent


def test_only_all_and_nothing_read_as_100_and_0_per_cent():
    shares = (1, 0.9998, 0.5, 0.0001, 0)
    assert list(map(percent, shares)) == ["100.0%", "99.9%", "50.0%", "0.1%", "0.0%"]
