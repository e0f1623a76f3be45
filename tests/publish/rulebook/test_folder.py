"""Publishing into a folder never costs its owner a file."""

import json
import shutil
from unittest import mock

import pytest

from malpy.publish.folder import LEDGER, install, require_usable
from malpy.support.errors import InputError


def fill(folder, files):
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text)
    return folder


def contents(folder):
    files = (path for path in folder.rglob("*") if path.is_file() and path.name != LEDGER)
    return {path.relative_to(folder).as_posix(): path.read_text() for path in files}


OLD = {"index.html": "old", "gone.html": "old", "_static/a.css": "old"}
NEW = {"index.html": "new", "_static/a.css": "new", "_static/b.css": "new"}


@pytest.fixture
def out(tmp_path):
    install(fill(tmp_path / "old", OLD), tmp_path / "out")
    return tmp_path / "out"


@pytest.fixture
def new(tmp_path):
    return fill(tmp_path / "new", NEW)


def test_our_files_are_replaced_or_removed_and_the_others_stay(out, new):
    theirs = {"notes.txt": "mine", "_static/logo.svg": "mine", "photos/a.html": "mine"}
    install(new, fill(out, theirs))
    assert contents(out) == NEW | theirs


def test_a_stale_file_that_was_edited_stays(out, new):
    install(new, fill(out, {"gone.html": "edited"}))
    assert contents(out) == NEW | {"gone.html": "edited"}


@pytest.mark.parametrize("name", ["index.html", "_static/b.css", "_static/b.css/inside"])
def test_nothing_is_written_if_a_foreign_or_edited_file_is_in_the_way(out, new, name):
    with pytest.raises(InputError, match=name.removesuffix("/inside")):
        install(new, fill(out, {name: "mine"}))
    assert contents(out) == OLD | {name: "mine"}


def test_a_link_is_not_followed(out, new, tmp_path):
    elsewhere = fill(tmp_path / "elsewhere", {"a.css": "old"})
    shutil.rmtree(out / "_static")
    (out / "_static").symlink_to(elsewhere)
    with pytest.raises(InputError, match="_static"):
        install(new, out)
    assert contents(elsewhere) == {"a.css": "old"}


def test_a_full_disk_leaves_the_old_site_whole(out, new):
    full = mock.patch("shutil.copyfile", side_effect=OSError(28, "No space"))
    with full, pytest.raises(InputError, match=r"^Cannot write \S+: The disk is full\.$"):
        install(new, out)
    assert contents(out) == OLD


def test_an_install_that_was_stopped_halfway_can_be_repeated(out, new):
    stopped = mock.patch("malpy.publish.folder._remove_stale", side_effect=KeyboardInterrupt)
    with stopped, pytest.raises(KeyboardInterrupt):
        install(new, out)
    install(new, out)
    assert contents(out) == NEW


@pytest.mark.parametrize(
    "ledger",
    ["", "[]", "{", '{"format": "malpy-rulebook 2", "files": {}}', {"../beside.txt": []}, {"index.html": 1}],
)
def test_a_damaged_ledger_is_refused(out, ledger):
    text = ledger if isinstance(ledger, str) else json.dumps({"format": "malpy-rulebook 1", "files": ledger})
    with pytest.raises(InputError, match="cannot read it"):
        require_usable(fill(out, {LEDGER: text}))


@pytest.mark.parametrize("name", ["index.html", "index.html/book"])
def test_a_file_is_no_folder(out, name):
    with pytest.raises(InputError, match=r"index\.html is not a folder"):
        require_usable(out / name)
