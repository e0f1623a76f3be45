import pytest

from malpy.support.errors import InputError
from malpy.support.files import write_text, writing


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
