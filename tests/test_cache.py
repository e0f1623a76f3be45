import os

import pytest

from malpy.support.cache import Cache, source_digest


@pytest.fixture
def files(tmp_path, monkeypatch):
    monkeypatch.setenv("MALPY_CACHE", str(tmp_path))
    return Cache("kept", rests_on=("malpy.spec",), most_bytes=250)


@pytest.mark.parametrize(
    "damage",
    [
        lambda data: b"",
        lambda data: data[:-1],
        lambda data: data[:5] + b"?" + data[6:],
        lambda data: data * 2,
    ],
)
def test_a_damaged_file_reads_as_nothing(files, damage):
    files.save("one", b"0123456789")
    assert files.load("one") == b"0123456789"
    path = files.path_of("one")
    path.write_bytes(damage(path.read_bytes()))
    assert files.load("one") is None


def test_one_file_cannot_pass_for_another(files):
    files.save("one", b"0123456789")
    files.path_of("one").rename(files.path_of("two"))
    assert files.load("two") is None


def test_the_files_used_longest_ago_make_room(files):
    for age, name in enumerate("abc"):
        files.save(name, bytes(100))
        os.utime(files.path_of(name), (age, age))
    files.load("a")
    files.save("d", bytes(100))
    assert [name for name in "abcd" if files.load(name)] == ["a", "c", "d"]


def test_a_file_of_the_users_never_makes_room(files):
    theirs = files.path_of("one").with_name("notes.txt")
    theirs.write_bytes(bytes(1000))
    files.save("one", b"ours")
    assert theirs.exists()


def test_a_result_is_found_only_while_the_data_that_it_rests_on_is_the_same(files, tmp_path, monkeypatch):
    monkeypatch.syspath_prepend(tmp_path)
    (tmp_path / "basis").mkdir()
    (tmp_path / "basis" / "__init__.py").touch()

    def cache_under(clause):
        (tmp_path / "basis" / "rules.toml").write_bytes(clause)
        source_digest.cache_clear()
        return Cache("kept", rests_on=("basis",), most_bytes=250)

    cache_under(b"one\n").save("key", b"result")
    assert cache_under(b"one\r\n").load("key") == b"result"
    assert cache_under(b"two\n").load("key") is None
