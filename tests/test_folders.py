"""Writing into a folder never costs its owner a file."""

import json
import shutil
from unittest import mock

import pytest

from malpy.support.errors import InputError
from malpy.support.folders import OutputFolder
from support import START, run

LEDGER = ".malpy-rulebook.json"


def install(files, out):
    OutputFolder(out, "rulebook").replace(files)


def fill(folder, files):
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text)
    return folder


def contents(folder):
    files = (path for path in folder.rglob("*") if path.is_file() and not path.name.startswith(".malpy-"))
    return {path.relative_to(folder).as_posix(): path.read_text() for path in files}


OLD = {"index.html": "old", "gone.html": "old", "_static/a.css": "old"}
NEW = {"index.html": "new", "_static/a.css": "new", "_static/b.css": "new"}


@pytest.fixture
def out(tmp_path):
    install(OLD, tmp_path / "out")
    return tmp_path / "out"


def test_our_files_are_replaced_or_removed_and_the_others_stay(out):
    theirs = {"notes.txt": "mine", "_static/logo.svg": "mine", "photos/a.html": "mine"}
    install(NEW, fill(out, theirs))
    assert contents(out) == NEW | theirs


def test_a_stale_file_that_was_edited_stays(out):
    install(NEW, fill(out, {"gone.html": "edited"}))
    assert contents(out) == NEW | {"gone.html": "edited"}


@pytest.mark.parametrize("name", ["index.html", "_static/b.css", "_static/b.css/inside"])
def test_nothing_is_written_if_a_foreign_or_edited_file_is_in_the_way(out, name):
    with pytest.raises(InputError, match=name.removesuffix("/inside")):
        install(NEW, fill(out, {name: "mine"}))
    assert contents(out) == OLD | {name: "mine"}


def test_a_link_is_not_followed(out, tmp_path):
    elsewhere = fill(tmp_path / "elsewhere", {"a.css": "old"})
    shutil.rmtree(out / "_static")
    (out / "_static").symlink_to(elsewhere)
    with pytest.raises(InputError, match="_static"):
        install(NEW, out)
    assert contents(elsewhere) == {"a.css": "old"}


def test_a_full_disk_leaves_the_old_site_whole(out):
    full = mock.patch("pathlib.Path.write_bytes", side_effect=OSError(28, "No space"))
    with full, pytest.raises(InputError, match=r"^Cannot write \S+: The disk is full\.$"):
        install(NEW, out)
    assert contents(out) == OLD


def test_an_install_that_was_stopped_halfway_can_be_repeated(out):
    stopped = mock.patch("pathlib.Path.unlink", side_effect=KeyboardInterrupt)
    with stopped, pytest.raises(KeyboardInterrupt):
        install(NEW, out)
    install(NEW, out)
    assert contents(out) == NEW


@pytest.mark.parametrize(
    "ledger",
    ["[]", "{", '{"format": "malpy-rulebook 2", "files": {}}', {"../beside.txt": []}, {"index.html": 1}],
)
def test_a_damaged_ledger_is_refused(out, ledger):
    text = ledger if isinstance(ledger, str) else json.dumps({"format": "malpy-rulebook 1", "files": ledger})
    with pytest.raises(InputError, match="cannot read it"):
        install(NEW, fill(out, {LEDGER: text}))


@pytest.mark.parametrize("name", ["index.html", "index.html/book"])
def test_a_file_is_no_folder(out, name):
    with pytest.raises(InputError, match=r"index\.html is not a folder"):
        OutputFolder(out / name, "games")


def test_a_read_only_file_of_ours_is_neither_removed_nor_replaced(out):
    (out / "gone.html").chmod(0o444)
    install(NEW, out)
    (out / "index.html").chmod(0o444)
    with pytest.raises(InputError, match=r"index\.html"):
        install({"index.html": "newer"}, out)
    assert contents(out) == NEW | {"gone.html": "old"}


def test_a_ledger_on_several_lines_is_read(out):
    (out / LEDGER).write_text(json.dumps(json.loads((out / LEDGER).read_text()), indent=1))
    install(NEW, out)
    assert contents(out) == NEW


def save_batch(folder, lines):
    return run("possible", "--batch", "-", "--save", folder, "--jobs", 1, stdin=f"{START}\n" * lines)


def test_a_batch_removes_its_earlier_games_but_not_one_that_was_annotated(tmp_path):
    save_batch(tmp_path, 3)
    annotated = (tmp_path / "line-3.txt").read_text() + "# a fine game\n"
    assert save_batch(fill(tmp_path, {"line-3.txt": annotated}), 1).code == 0
    assert (sorted(contents(tmp_path)), contents(tmp_path)["line-3.txt"]) == (
        ["line-1.txt", "line-3.txt"],
        annotated,
    )


@pytest.mark.parametrize("name", ["line-1.txt", "line-2.txt"])
def test_a_batch_does_not_replace_a_file_that_it_did_not_write(tmp_path, name):
    result = save_batch(fill(tmp_path, {name: "malpy-record 2\n"}), 2)
    assert (result.code, contents(tmp_path)[name]) == (2, "malpy-record 2\n")
    assert name in result.err


def test_a_batch_names_a_file_that_stands_where_its_folder_should(tmp_path):
    assert "games is not a folder" in save_batch(fill(tmp_path, {"games": "mine"}) / "games", 1).err
