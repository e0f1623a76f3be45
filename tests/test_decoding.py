"""Bytes into text, for whole files and for streams."""

import io

import pytest

from malpy.support.decoding import decode
from malpy.support.errors import InputError
from malpy.support.files import streamed_text
from support import START, run

POLISH = ["ż", "żółte: b2", "„Łódź” – b2–b5 …", "# coding: latin-1\nbiałe: a1", f"{START * 2000}ż"]
SIGNS = ["b2→b5", "×·•", f"\u200b{START}", "🐵 b2-b5"]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-32", "cp1250"])
def test_a_file_reads_alike_in_every_encoding(encoding):
    for text in POLISH if encoding == "cp1250" else POLISH + SIGNS:
        assert decode(f"{text}\x1a\0\0".encode(encoding)) == decode(text.encode(encoding)) == text


@pytest.mark.parametrize(
    ("data", "cause"), [(b"\x89PNG\r\n", "picture"), (b"%PDF-1.4", "not a plain"), (bytes(9), "not a plain")]
)
def test_what_is_no_text_is_refused(data, cause):
    with pytest.raises(InputError, match=cause):
        decode(data)
    with pytest.raises(InputError, match=cause):
        list(streamed_text(io.BytesIO(data)))


@pytest.mark.parametrize("command", [("check",), ("possible", "--batch"), ("moves",), ("replay",)], ids=str)
def test_an_endless_device_is_refused(command):
    assert run(*command, "/dev/zero").code == 2


def test_a_batch_from_polish_windows_is_read_from_a_file_and_not_guessed_at_in_a_pipe(tmp_path):
    data = f"pozycja;ruch\n{START};żółty\n".encode("cp1250")
    (tmp_path / "batch.csv").write_bytes(data)
    assert run("possible", "--batch", tmp_path / "batch.csv").code == 0
    ran = run("possible", "--batch", "-", stdin=data)
    assert (ran.code, "not UTF-8" in ran.out) == (2, True)
