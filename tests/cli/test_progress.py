from argparse import Namespace

from malpy.cli import progress
from malpy.cli.call import Call
from malpy.support.messages import message


def test_off_a_terminal_progress_is_a_line_every_few_seconds(monkeypatch, capsys):
    clock = iter([1, 10, 11])
    monkeypatch.setattr(progress.Budget, "spent", property(lambda _: next(clock)))
    with progress.progress(Call(Namespace(lang="en", json=True)), message("simulate.progress")) as report:
        for done in (100, 1000, 1100):
            report(done, 4000)
    assert capsys.readouterr() == ("", "Rounds played: 1,000 of 4,000, about 0:00:30 left\n")
