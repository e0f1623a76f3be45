import errno
from contextlib import nullcontext

import pytest

from malpy.support.errors import InputError
from malpy.support.files import is_closed_pipe, require_writable, write_text, writing
from support import START, run


def test_a_write_that_breaks_off_leaves_the_old_file_and_nothing_else(tmp_path):
    path = tmp_path / "game.txt"
    path.write_text("old")

    def break_off():
        with writing(path) as stream:
            stream.write(b"new")
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        break_off()
    assert [(each.name, each.read_text()) for each in tmp_path.iterdir()] == [("game.txt", "old")]


def test_a_write_keeps_the_files_mode_and_a_link_to_it(tmp_path):
    path, link = tmp_path / "game.txt", tmp_path / "link"
    path.touch(0o600)
    link.symlink_to(path)
    write_text(link, "małpy")
    assert (path.read_text("utf-8"), path.stat().st_mode & 0o777, link.is_symlink()) == ("małpy", 0o600, True)


@pytest.mark.parametrize(("name", "said"), [(".", "This is a folder"), ("no/game.txt", "No such file")])
def test_a_place_that_cannot_be_written_is_named(tmp_path, name, said):
    with pytest.raises(InputError, match=f"Cannot write .*{said}"):
        write_text(tmp_path / name, "")


@pytest.mark.parametrize(
    "call", [f"draw {START} --out", f"replay {START} --save", f"possible {START} --save", "vectors --out"]
)
def test_a_read_only_file_is_kept(tmp_path, call):
    path = tmp_path / "mine"
    path.write_text("old")
    path.chmod(0o444)
    result = run(*call.split(), path)
    assert (result.code, path.read_text()) == (2, "old")
    assert "read-only" in result.err


@pytest.mark.parametrize(
    ("name", "suffix", "is_refused"),
    [
        ("p.PNG", ".svg", True),
        ("p.svgz", ".svg", True),
        ("g.xml", ".graphml", False),
        ("game.json", ".txt", True),
        ("game.rec", ".txt", False),
        ("v.jsonl", ".jsonl", False),
        ("v.csv", ".jsonl", True),
    ],
)
def test_a_name_may_not_promise_another_format(tmp_path, name, suffix, is_refused):
    with pytest.raises(InputError, match=f"should end in {suffix}") if is_refused else nullcontext():
        require_writable(tmp_path / name, suffix=suffix)


@pytest.mark.parametrize(("platform", "is_closed"), [("win32", True), ("linux", False)])
def test_only_on_windows_is_an_invalid_argument_a_closed_pipe(monkeypatch, platform, is_closed):
    monkeypatch.setattr("sys.platform", platform)
    assert is_closed_pipe(OSError(errno.EINVAL, "Invalid argument")) is is_closed
    assert not is_closed_pipe(OSError(errno.EINVAL, "Invalid argument", "what?.txt"))
