"""NumPy's numbers and truths serve wherever Python's do, and give the same result."""

import json

import numpy as np
import pytest

import malpy
from malpy.support.errors import InputError

TINY = ".../.ry./.y@r./..../... players=2"
CALLS = {
    "census": ({}, {"monkeys": 2, "timeout": 100}),
    "draw": ({"position": TINY}, {"jumps": True, "face_down": True, "start_fields": False}),
    "find": ({"goal": "win"}, {"players": 2, "shortest": True, "timeout": 100.0}),
    "graph": ({"position": TINY}, {"face_down": True, "symmetry": True, "max_nodes": 5, "timeout": 100}),
    "perft": ({"position": TINY}, {"depth": 2, "jobs": 1, "timeout": 100}),
    "possible": ({"where": "escapes == 1"}, {"within": 2, "shortest": True, "timeout": 100}),
    "sample_census": ({}, {"samples": 1, "seed": 3, "jobs": 1, "timeout": 100}),
    "simulate": ({"bots": "random"}, {"rounds": 2, "players": 3, "seed": 3, "max_moves": 9, "jobs": 1}),
    "solve": ({"position": TINY}, {"depth": 1, "timeout": 100}),
    "vectors": ({}, {"seed": 3}),
}


def as_numpy(values):
    return {name: np.array(value)[()] for name, value in values.items()}


def without_times(result):
    return {key: value for key, value in json.loads(json.dumps(result.to_json())).items() if key != "seconds"}


@pytest.mark.parametrize("name", CALLS)
def test_a_function_gives_the_same_json(name):
    function, (others, plain) = getattr(malpy, name), CALLS[name]
    ours, numpys = (function(rules="tiny", **others, **values) for values in (plain, as_numpy(plain)))
    assert without_times(numpys) == without_times(ours)


def test_settings_and_matches_take_them_too():
    settings = {"greys": 3, "crazy": True, "chain": 2}
    assert json.dumps(malpy.load_rules(**as_numpy(settings)).to_json()) == json.dumps(
        malpy.load_rules(**settings).to_json()
    )
    match = malpy.new_match(np.int8(3), seed=np.uint64(7))
    assert malpy.view(match, np.int64(2)) == malpy.view(malpy.new_match(3, seed=7), 2)


@pytest.mark.parametrize(
    ("name", "flag"),
    [(name, key) for name, (_, plain) in CALLS.items() for key in plain if isinstance(plain[key], bool)],
)
def test_a_word_is_not_taken_for_true(name, flag):
    with pytest.raises(InputError, match=f"{flag} must be bool"):
        getattr(malpy, name)(rules="tiny", **CALLS[name][0], **{flag: "no"})
