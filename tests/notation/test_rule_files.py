import pytest

from malpy.notation.rule_files import load_rules, read_rules, read_settings
from malpy.notation.rule_writing import write_rules
from malpy.support.errors import InputError

TEXT = '# Zasady domowe: żółw\ngreys = 8\nundo_ban = "off"  # łatwiej\n'
TEXT += 'start = ["b2", "B3", "b4", "f2"]\nmonkeys = 2\n'
HOUSE = load_rules(greys=8, undo_ban="off", start=["b2", "b3", "b4", "f2"], monkeys=2)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1250"])
@pytest.mark.parametrize(
    "text",
    [
        TEXT,
        TEXT.replace("\n", "\r\n"),
        TEXT.replace("\n", "\r"),
        TEXT.replace(" ", "\u00a0"),
        TEXT.replace(" ", "\t"),
        TEXT.replace('"off"', "„off”"),
        TEXT.replace("undo_ban", "Undo-Ban"),
        f"```toml\n{TEXT}```\n",
    ],
)
def test_a_rules_file_reads_the_same_however_it_was_saved(tmp_path, text, encoding):
    path = tmp_path / "house.toml"
    path.write_bytes(text.encode(encoding))
    assert load_rules(path) == load_rules(str(path)) == HOUSE
    assert load_rules(path).name == "house"


@pytest.mark.parametrize(
    ("text", "said"),
    [
        ("greys = 8\ngrey = 3", "line 2: There is no setting “grey”. Did you mean greys?"),
        ('greys = 8\nundo_ban = "of"', "line 2: undo_ban cannot be “of”. Did you mean off?"),
        ("greys = 8\nundo_ban: off", "line 2: “undo_ban: off” is not valid TOML."),
        ("greys = 8\ngreys = 9\n", "line 2: “greys = 9” sets a key that is already set."),
        ("greys = 8\nGREYS = 9", "line 2: greys is set twice"),
        ("greys = 2.5", "line 1: greys cannot be “2.5”"),
        ("[rules]\ngreys = 8", "line 1: Each rule of your own is a table"),
        ("radius = 7", "from 2 up to the limit of 6"),
        ('start = ["b2", "b3", "h1"]', "start: There is no field h1"),
        ('start = ["b2", "b3"]', "there are 2, and the smallest game places 12 monkeys"),
        ("# malpy-rules 3\ngreys = 8", "Upgrade malpy"),
        ("name = 3", "name must be text"),
        ("start = " + "[" * 5000, "is not valid TOML"),
        ("greys = " + "9" * 5000, "is not valid TOML"),
        ("#" * 65537, "limit of 64 KiB"),
    ],
    ids=lambda value: value[-25:],
)
def test_a_bad_rules_file_is_refused_with_place_and_cause(text, said):
    with pytest.raises(InputError) as caught:
        read_rules(text)
    assert said in str(caught.value)


def test_changes_are_made_before_a_file_is_judged(tmp_path):
    path = tmp_path / "few.toml"
    path.write_text('start = ["b2", "b3", "b4", "f2"]')
    assert load_rules(path, monkeys=2).player_counts == (2,)


def test_pairs_are_typed_as_their_settings():
    pairs = ["greys=3", "crazy=True", "start=b2, b3", "greys=4"]
    assert read_settings(pairs) == {"greys": 4, "crazy": True, "start": ("b2", "b3")}


def test_a_name_stays_text_in_the_written_file():
    rules = read_rules('name = "a\\"\\ngreys = 1 # \\u001b[2J"')
    written = write_rules(rules)
    assert "\x1b" not in written
    assert read_rules(written).greys == 10
