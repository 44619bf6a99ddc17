from contextlib import suppress

import pytest
from hypothesis import given
from hypothesis import strategies as st

from cluesat import InputError
from cluesat.notation.specs import Spec, read_literal, read_spec, spec_list, write_literal

ALONE = st.none() | st.booleans() | st.integers() | st.floats(allow_nan=False) | st.text(max_size=8)
VALUES = st.recursive(
    ALONE, lambda parts: st.lists(parts) | st.tuples(parts) | st.dictionaries(st.text(max_size=3), parts), max_leaves=4
)


@given(VALUES, VALUES)
def test_any_values_survive_a_list_of_specs(one, other):
    spec = Spec("my bots (old)/it's.py:Bot", {"a": write_literal(one), "b": write_literal(other)})
    typed, last = spec_list(f"{spec} , basic", "levels")
    name, parameters = read_spec(typed)
    assert (name, last) == (spec.name, "basic")
    assert repr([read_literal(value) for value in parameters.values()]) == repr([one, other])


@given(st.text("ab()[]{},='\"\\:+ 1", max_size=12))
def test_any_text_is_read_or_refused(typed):
    with suppress(InputError):
        spec = read_spec(typed)
        assert read_spec(str(spec)).parameters == spec.parameters or not spec.name
        for value in map(read_literal, spec.parameters.values()):
            assert read_literal(write_literal(value)) == value


@pytest.mark.parametrize(
    ("typed", "cause"),
    [
        ("smart(samples=30", "do not pair up"),
        ("smart(samples=30))", "do not pair up"),
        ("smart(samples=30)x", "do not pair up"),
        ("p.py:P(a=[1)", "do not pair up"),
        ("smart(30)", "is not NAME=VALUE"),
        ("smart(samples=)", "is not NAME=VALUE"),
        ("clauses(without=full-hand,last-cards)", r"Join several rules with \+"),
        ("smart(samples=1,samples=2)", "gives samples twice"),
        (f"p.py:P(a={'1' * 3000})", "past the limit"),
    ],
)
def test_a_broken_spec_is_refused(typed, cause):
    with pytest.raises(InputError, match=cause):
        read_spec(typed)


@pytest.mark.parametrize(
    "typed", ["open('ran','w')", "1+1", "[x for x in ()]", "{1,2}", "1j", "b'x'", "[" * 900, "f'{1}'"]
)
def test_nothing_is_evaluated(typed, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    with pytest.raises(InputError):
        read_literal(typed)
    assert not list(tmp_path.iterdir())
