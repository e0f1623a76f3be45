"""The examples written in `spec/`, held to what they say of themselves."""

from dataclasses import dataclass

from malpy.notation.given import as_pattern
from malpy.notation.records import read_example
from malpy.publish.examples.scenes import Scene
from malpy.specification import RuleExample
from malpy.support.errors import InputError
from malpy.support.files import located
from malpy.support.messages import message


@dataclass(frozen=True)
class Expected:
    """What an example's author says of it. None is left unsaid, except that `refused` None means legal."""

    refused: str | None = None
    ends: str | None = None
    state: str | None = None
    winner: str | None = None
    champion: str | None = None

    def require_of(self, scene: Scene) -> None:
        refusal, match = scene.ruling.refusal, scene.ruling.match
        if refusal and (self.refused != scene.broken_rule or not scene.is_played_out):
            facts = {"line": refusal.line, "rule": scene.broken_rule, "cause": refusal.reasons[0].message}
            raise InputError(message("extension.refused_unexpectedly", **facts))
        if self.refused and not refusal:
            raise InputError(message("extension.accepted_unexpectedly", rule=self.refused))
        if match is None:  # not even the seats were legal
            if self.ends or self.state or self.winner or self.champion:
                raise InputError(message("extension.no_result"))
            return
        if self.ends and not as_pattern(self.ends, scene.rules).matches(match.position):
            raise InputError(
                message("extension.other_result", name="ends", said=self.ends, found=match.position)
            )
        for name, value in {
            "state": match.state,
            "winner": match.winner,
            "champion": match.champion(),
        }.items():
            said, found = getattr(self, name), value or "none"
            if said not in (None, found):
                raise InputError(message("extension.other_result", name=name, said=said, found=found))


def specified(example: RuleExample) -> Scene:
    with located(f"spec, {example.rule}"):
        scene = Scene(read_example(example.record), example.caption, topic=example.rule)
        if example.accepted:
            winners = (example.winner or "none", example.champion or "none")
            Expected(None, example.ends, example.state, *winners).require_of(scene)
        else:
            Expected(example.rule).require_of(scene)
    return scene
