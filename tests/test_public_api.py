import inspect
import subprocess
import sys

import pytest

import malpy
from support import FACE_DOWN, ROOT, START


def surface():
    for name in malpy.__all__:
        value = getattr(malpy, name)
        if inspect.isfunction(value):
            for place, parameter in enumerate(inspect.signature(value).parameters.values()):
                by_name = parameter.kind >= parameter.KEYWORD_ONLY
                yield f"{name}({'*' if by_name else place}: {parameter.name})"
        elif inspect.isclass(value):
            members = {*vars(value), *getattr(value, "__dataclass_fields__", ())}
            yield from (f"{name}.{member}" for member in sorted(members) if not member.startswith("_"))
        yield name


def test_nothing_public_has_gone():
    promised = (ROOT / "docs" / "public-api.txt").read_text(encoding="utf-8").splitlines()
    assert set(promised) - set(surface()) == set()
    assert set(malpy.__all__) <= set(promised)


def test_importing_loads_no_solver_and_neither_do_the_light_jobs():
    script = f"import sys, malpy; malpy.moves({START!r}); malpy.possible({START!r}); print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True).stdout
    assert not {"z3", "numba", "numpy", "sphinx", "networkx", "hypothesis", "flask"} & set(loaded.split())


def test_a_misspelt_name_is_an_attribute_error():
    with pytest.raises(AttributeError, match="posible"):
        _ = malpy.posible


def test_play_takes_text_and_names_the_rule():
    assert str(malpy.play(FACE_DOWN, "b2-b5")).endswith("players=2 turn=2 last=b2-b5")
    with pytest.raises(malpy.IllegalMoveError) as refusal:
        malpy.play(malpy.play(START, "b2-b5"), "b5-b2")
    assert refusal.value.rule == "no-undo"


def test_the_seed_decides_the_leaders():
    assert malpy.new_match(6, seed=1) == malpy.new_match(6, seed=1) != malpy.new_match(6, seed=2)
    with pytest.raises(malpy.InputError, match="2 to 6"):
        malpy.new_match(7)
