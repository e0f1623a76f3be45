import json
import subprocess

import pytest

from support import DEAD, MALPY, START, run, table

CLOSED = "..../m..../...m../mm.@.mm/....m./mmmmm/...."
ISLAND = ".mmm/m...m/m..m.m/m..@.../m....m/...../..m."


def batch(data, *options):
    return run("possible", "--batch", "-", "--json", "--jobs", 1, *options, stdin=data)


def test_answers_keep_their_order_on_several_processes(tmp_path):
    rows = [row for row in table("possible.tsv") if "island" not in row[0]]
    (tmp_path / "batch.txt").write_text("\n".join(text for _, text, _ in rows))
    result = run("possible", "--batch", tmp_path / "batch.txt", "--json", "--jobs", 2)
    assert result.code == 0
    assert [(each["position"], each["verdict"]) for each in result.json_lines] == [
        tuple(row[1:]) for row in rows
    ]


def test_a_bad_line_gets_an_error_and_the_rest_go_on():
    result = batch(f"{START}\n{START} players=9\n{'m' * 200_000}\n{CLOSED}\n")
    first, second, third, fourth = result.json_lines
    assert (result.code, first["verdict"], fourth["verdict"]) == (2, "possible", "impossible")
    assert second["error"].startswith("line 2: players")
    assert "64 KiB" in third["error"]


def test_unknown_exits_3_unless_a_line_was_bad():
    assert batch(ISLAND, "--timeout", "1e-9").code == 3
    assert batch(f"{ISLAND}\nnonsense", "--timeout", "1e-9").code == 2


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-32", "cp1250"])
@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
def test_a_batch_reads_the_same_however_it_was_saved(encoding, line_end, tmp_path):
    lines = ["# małpy", "```", f'"{START.upper()}"', "", f"{CLOSED.replace('...', '…')}\t# żółte", "```", ""]
    (tmp_path / "batch.txt").write_bytes(line_end.join(lines).encode(encoding))
    result = run("possible", "--batch", tmp_path / "batch.txt", "--json", "--jobs", 1)
    assert [(each["line"], each["position"]) for each in result.json_lines] == [(3, START), (5, CLOSED)]


@pytest.mark.parametrize(
    ("data", "cause"), [(b"", "empty"), (b"# only\n", "empty"), (b"\x89PNG\r\n", "picture")]
)
def test_a_file_with_no_positions_is_refused_whole(data, cause):
    result = batch(data)
    assert (result.code, cause in result.err, "standard input" in result.err) == (2, True, True)


def test_each_game_can_be_saved(tmp_path):
    batch(f"{CLOSED}\n{DEAD}", "--save", tmp_path / "games")
    assert [path.name for path in (tmp_path / "games").glob("line*")] == ["line-2.txt"]
    assert run("replay", tmp_path / "games" / "line-2.txt").code == 0


def test_a_second_run_leaves_no_game_of_the_first(tmp_path):
    batch(f"{DEAD}\n{DEAD}\n{DEAD}", "--save", tmp_path)
    (tmp_path / "line-9.txt").write_text("my own notes")
    assert batch("", "--save", tmp_path).code == 2
    assert len(list(tmp_path.glob("line*"))) == 4
    batch(f"{CLOSED}\n{START}", "--save", tmp_path)
    assert sorted(path.name for path in tmp_path.glob("line*")) == ["line-2.txt", "line-9.txt"]


def test_an_answer_comes_before_the_next_line_is_sent():
    command = [*MALPY, "possible", "--batch", "-", "--json", "--jobs", "2"]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as process:
        for position, verdict in ((START, "possible"), (CLOSED, "impossible")):
            print(position, file=process.stdin, flush=True)
            assert json.loads(process.stdout.readline())["verdict"] == verdict
        process.stdin.close()
    assert process.returncode == 0
