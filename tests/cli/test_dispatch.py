import pytest

from malpy.cli.dispatch import COMMANDS
from support import FACE_DOWN, START, run


@pytest.mark.parametrize(("lang", "usage"), [("en", "usage: malpy"), ("pl", "użycie: malpy")])
@pytest.mark.parametrize("command", COMMANDS)
def test_every_command_has_help_in_both_languages(command, lang, usage):
    result = run(command, "--help", "--lang", lang)
    assert result.code == 0
    assert result.out.startswith(f"{usage} {command}")
    assert all(option in result.out for option in ("--rules", "--set", "--json", "--lang"))
    assert run("help", command, "--lang", lang).out == result.out


def test_the_overview_lists_every_command():
    assert (run().code, run().out, run("--help").code) == (2, "", 0)
    assert all(f"\n  {command} " in run("help").out for command in COMMANDS)
    assert run("--version").out.startswith("malpy 2.")


def test_options_may_stand_anywhere():
    usual = run("moves", START, "b2-b5", "--json", "--lang", "pl")
    assert run("--lang", "pl", "--json", "moves", START, "b2-b5") == usual
    assert run("moves", START, "--json", "--lang=pl", "b2-b5") == usual


@pytest.mark.parametrize(
    ("argv", "said"),
    [
        (["movs"], "Did you mean moves?"),
        (["moves"], "POSITION is required."),
        (["moves", START, "--jsn"], "Did you mean --json?"),
        (["moves", START, "-x"], "There is no option -x."),
        (["moves", START, "--rules"], "--rules needs a value."),
        (["moves", START, "--json=1"], "--json takes no value."),
        (["moves", START, "--lang", "de"], "Valid: en, pl."),
        (["moves", START, "players=2"], "Put a position in quotes"),
        (["moves", START, "b2-b5", "f4-f1"], "one argument too many"),
        (["moves", START, "--set", "undo_bann=off"], "Did you mean undo_ban?"),
        (["moves", START, "--set", "greys"], "should be key=value"),
        (["moves", START, "--set", "radius=7"], "limit of 6"),
        (["moves", START, "--rules", "wid"], "Did you mean wide?"),
        (["moves", START, "--rules", "house.toml"], "house.toml: No such file"),
        (["moves", "start.txt"], "“start.txt” is neither an existing file nor a position"),
        (["replay", "game.txt"], "game.txt: No such file"),
        (["replay", f"{START} b2-b55"], "is neither an existing file nor a record"),
        (["simulate", "--rounds", "many"], "--rounds must be a whole number"),
    ],
)
def test_a_wrong_call_exits_2_and_says_why(argv, said):
    result = run(*argv)
    assert (result.code, result.out) == (2, "")
    assert said in result.err
    assert said in run("--json", *argv).json["error"]


@pytest.mark.parametrize("call", [["moves"], ["replay"], ["rules", "--rules"]], ids=" ".join)
@pytest.mark.parametrize(
    ("content", "said"),
    [
        (b"", "It is empty."),
        (b"\xef\xbb\xbf \r\n", "It is empty."),
        (b"\x89PNG\r\n\x1a\n" + bytes(100_000), "This is a picture, not text."),
        (b"\xff\xd8\xff\xe0", "This is a picture, not text."),
        (b"PK\x03\x04", "This is not a plain text file. Save it as text, in UTF-8."),
        (bytes(range(256)), "This is not a plain text file. Save it as text, in UTF-8."),
        (None, "This is a folder, not a file."),
    ],
    ids=lambda value: str(value)[:20],
)
def test_a_file_that_is_no_text_is_called_just_that(tmp_path, call, content, said):
    path = tmp_path / "input"
    path.mkdir() if content is None else path.write_bytes(content)
    result = run(*call, path)
    assert (result.code, result.err) == (2, f"malpy: {path}: {said}\n")


def test_a_position_is_a_file_or_standard_input_or_the_text(tmp_path):
    path = tmp_path / "start.txt"
    path.write_text(FACE_DOWN, "utf-16")
    assert run("moves", path) == run("moves", "-", stdin=path.read_bytes()) == run("moves", FACE_DOWN)
    assert (
        "standard input: It is larger than the limit of 64 KiB" in run("moves", "-", stdin="." * 70_000).err
    )


@pytest.mark.parametrize(
    ("error", "code"), [(KeyboardInterrupt, 130), (MemoryError, 3), (ZeroDivisionError, 70)]
)
def test_a_job_that_breaks_off_is_never_a_yes_or_a_no(monkeypatch, error, code):
    def broken(call):
        raise error

    monkeypatch.setattr("malpy.cli.commands.rules.run", broken)
    assert run("rules").code == code


def test_an_option_given_twice_is_refused_unless_the_values_agree():
    assert "--where is given twice" in run("possible", "--where", "won", "--where", "stuck").err
    assert run("rules", "--rules", "tiny", "--rules", "tiny").code == 0
    assert "--set greys is given twice" in run("rules", "--set", "greys=1", "--set", "greys=2").err


@pytest.mark.parametrize(
    ("call", "said"),
    [
        ("census --jobs 2", "--jobs has no effect without --sample."),
        ("census --sample 1 --monkeys 3", "--monkeys has no effect together with --sample."),
        ("simulate --jobs 2 --scheduler unused", "--jobs has no effect together with --scheduler."),
        ("schema --rules tiny", "--rules has no effect"),
    ],
)
def test_an_option_that_would_be_ignored_is_refused(call, said):
    result = run(*call.split())
    assert (result.code, said in result.err) == (2, True)


def test_check_holds_an_answer_to_the_rules_that_the_call_names():
    answer = run("possible", "--rules", "tiny", "--where", "won", "--json").out
    calls = ["--rules tiny", "--set greys=10", "--rules standard", "--set greys=3"]
    assert [run("check", "-", *call.split(), stdin=answer).code for call in calls] == [0, 0, 2, 2]
