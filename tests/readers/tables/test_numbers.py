import pytest

from rrbstats.model import InputError


@pytest.mark.parametrize(
    "text",
    ["# a note\n1.5\n\n2 # warm\n", "1,5\r\n2\r\n", "1500 ms\n2s", 'sep=,\nn/a\n"1.5",\n2,\n'],
)
def test_each_number_is_a_run(read, text):
    assert [run.value("value") for run in read(text, "a.txt")] == [1.5, 2]


def test_lower_is_better_until_a_unit_says_more(read):
    assert read("1\n2\n", "a.txt")[0].measures["value"].direction == "lower"
    assert read("1\n2\n", "a.txt", unit="req/s")[0].measures["value"].direction is None


def test_columns_are_sides(read):
    runs = read("1.5\t3\n2.5 -\n", "a.txt")
    assert [(run.label("column"), run.value("value")) for run in runs] == [
        ("1", 1.5),
        ("1", 2.5),
        ("2", 3),
    ]
    assert runs[0].design.sides == ("1", "2")


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("1,234\n987\n", "line 1.*could be 1234"),
        ("1 234\n1 256\n", "one number or two"),
        ("1 5.5\n2 5.6\n3 5.4\n", "add a header"),
        ("1,55\n2,56\n3,54\n", "add a header"),
        ("1\n2\n3\nKilled\n", "line 4.*not a number"),
        ("1\n2\nnan\n", "line 3.*finite"),
        ("#DIV/0!\n1\n2\n", "line 1.*not a number"),
        ("1 2\n3\n", "line 2"),
    ],
)
def test_refuses_what_is_unclear(read, text, message):
    with pytest.raises(InputError, match=message):
        read(text, "a.txt")


def test_a_negative_number_is_no_time(read):
    assert len(read("1\n-2\n", "a.txt")) == 2
    with pytest.raises(InputError, match="no time can be"):
        read("1\n-2\n", "a.txt", unit="ms")
