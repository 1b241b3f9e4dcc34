import numpy as np
import pytest

from strandline.catalog.registry.formula import parse
from strandline.common.errors import StrandlineError
from support.headers import match, value

NAN = float("nan")
LEVELS = {"units": "W m-2", "sizes": {"time": 1, "level": 3}}
FILE = {"a": "W m-2", "b": "W/m2", "c": LEVELS, "odd name": "W m-2", "t": "K"}


def recipe(formula, unit="W m-2"):
    units = {"net_radiation": unit} if unit else {}
    return match(FILE, formulas={"net_radiation": formula}, units=units).recipes["net_radiation"]


@pytest.mark.parametrize(
    ("formula", "expected"),
    [
        ("a + b * 2", 11),
        ("a - b - 1", -2),
        ("a / b / 2", 0.375),
        ("-a^2", -9),
        ("a ** 2 ** -1", 3**0.5),
        ("sqrt(a^2 + b^2)", 5),
        ("max(a, b) - min(a, b)", 1),
        ("c[level=2]", 8),
        ("c[level=1] + a", NAN),
        ("total(c[level=1], a)", 3),
        ("total(c[level=1])", NAN),
        ("sum(c * a, level)", 30),
        ("mean(c, level)", 5),
        ("weighted(c, level, 1, 0, 3)", 6.5),
        ("weighted(c, level, 1, 1)", NAN),
        ("where(a < b, a)", 3),
        ("where(a > b, a)", NAN),
        ("where(c[level=1] > 0, a, b)", NAN),
        ("a / (b - 4)", NAN),
        ("log(-a)", NAN),
        ("c[level=1] ^ 0", NAN),
        ("a * 9 ^ 9 ^ 9", NAN),
        ("`odd name` + 1", 2),
        ("odd name", 1),
        ("a +\n 007", 10),
        ("2 < a <= 3", 1),
        ("a in (1, 3) and not b in [3]", 1),
        ("a not in (1, 3) or b < a", 0),
        ("c[level=1] > 0 or a > 0", 1),
        ("c[level=1] > 0 or a < 0", NAN),
        ("c[level=1] > 0 and a < 0", 0),
        ("c[level=1] > 0 and a > 0", NAN),
    ],
)
def test_arithmetic(formula, expected):
    result = value(recipe(formula), a=3, b=4, c=[[2, NAN, 8]], **{"odd name": 1})
    assert result == pytest.approx(expected, nan_ok=True)


def test_inputs_are_matched_by_the_names_of_their_dimensions():
    sizes = {"time": 1, "y": 2, "x": 2}
    variables = {"a": {"sizes": sizes}, "b": {"sizes": {"x": 2, "y": 2}}}
    found = match(variables, formulas={"lai": "b * a"}).recipes["lai"]
    arrays = {"a": np.ones((1, 2, 2)), "b": np.array([[1.0, 2], [3, 4]])}
    assert found.dims == ("time", "y", "x")
    assert found.compute(lambda name, _: arrays[name]).tolist() == [[[1, 3], [2, 4]]]


@pytest.mark.parametrize(
    "formula", ["a - b", "-a", "max(a, 0)", "sqrt(a^2 + b^2)", "sum(c, level)"]
)
def test_the_unit_follows_from_the_file_where_no_number_could_change_it(formula):
    assert recipe(formula, unit="").unit == "W m-2"


@pytest.mark.parametrize(
    ("formula", "message"),
    [
        ("a * 86400", "--unit net_radiation="),
        ("a - 273.15", "--unit net_radiation="),
        ("a + t", "a is in 'W m-2' but t in 'K'"),
        ("c[level=3]", "only 3 along level"),
        ("sum(a, level)", "no dimension 'level'"),
    ],
)
def test_a_formula_that_does_not_fit_the_file_stops(formula, message):
    with pytest.raises(StrandlineError, match=message):
        recipe(formula, unit="")


@pytest.mark.parametrize(
    "formula",
    [
        "a # + b", "a in ()", "a is b",
        "open('x')", "a; b", "a if a else b", "lambda: a", "a[0]", "a[level=-1]", "",
        "1 + 1", "a +", "(a", "a b", "1e999 * a", "sqrt(a, b)", "weighted(c, level, 0)",
        "(" * 250 + "a" + ")" * 250, "-" * 350 + "a", "+".join(["a"] * 5000),
    ],
)  # fmt: skip
def test_anything_but_arithmetic_is_refused(formula):
    with pytest.raises(StrandlineError, match="formula"):
        parse(formula)


def test_a_name_may_be_dotted_or_a_word_of_python():
    node = parse("yield * model.gpp - `run@2`.lai[lambda=1] + `in` + µ")
    assert node.names() == ["yield", "model.gpp", "run@2.lai", "in", "µ"]
    assert parse(node.text()) == node


def test_albedo_keeps_its_numerator_and_denominator():
    albedo = match({"FSR": "W/m^2", "FSDS": "W/m^2"}, profile="CLM5").recipes["albedo"]
    assert [value(part, FSR=50, FSDS=200) for part in albedo.ratio_of] == [50, 200]
    assert value(albedo, FSR=50, FSDS=200) == 0.25
