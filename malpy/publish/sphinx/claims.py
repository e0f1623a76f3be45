"""Directives for claims. A status is shown only if a run under these very rules gave it."""

from collections import Counter
from collections.abc import Iterable, Iterator
from typing import ClassVar

from docutils import nodes
from sphinx.util.typing import OptionSpec

from malpy.claims import Claim, Kind, Status
from malpy.claims.catalogue import named
from malpy.notation.wording import names_what_is_lacking, why_idle
from malpy.publish.saved import ClaimRun
from malpy.publish.sphinx import figures
from malpy.publish.sphinx.directive import TEXT, MalpyDirective
from malpy.publish.sphinx.edition import Edition
from malpy.publish.sphinx.markup import (
    Content,
    bullets,
    code,
    folded,
    link,
    paragraph,
    span,
    strong,
    verbatim,
)
from malpy.publish.trace import bearing_on
from malpy.support.arguments import as_choice
from malpy.support.errors import InputError
from malpy.support.messages import message, printable


def claim_named(name: str, edition: Edition) -> Claim:
    return named(name, edition.claims)


def status(claim: Claim, edition: Edition) -> nodes.inline:
    run = edition.runs.get(claim.id)
    if run is None:
        return span(edition.say("extension.not_run"), style="status not-run")
    said = edition.say(f"verify.{run.status}")
    if claim.kind is Kind.FINDING and run.status not in (Status.UNKNOWN, Status.SKIPPED):
        said = edition.say("extension.yes" if run.status is Status.WITNESSED else "extension.no", status=said)
    return span(said, style=f"status {run.status}")


def caveat(claim: Claim, edition: Edition) -> list[Content]:
    """It goes wherever the status does, so that a proof never looks stronger than what it rests on."""
    run = edition.runs.get(claim.id)
    words = run and run.texts[edition.lang].caveat
    return [" ", span(verbatim(printable(words)), style="caveat")] if words else []


def mention(claim: Claim, edition: Edition) -> list[Content]:
    return [status(claim, edition), " ", _linked(claim, edition), *caveat(claim, edition)]


def by_status(claims: Iterable[Claim], edition: Edition) -> Iterator[nodes.Node]:
    """Each status once, with the ids of the claims that have it."""
    groups: dict[str, nodes.inline] = {}
    for claim in claims:
        label = span(status(claim, edition), *caveat(claim, edition))
        group = groups.setdefault(label.astext(), label)
        group += [nodes.Text(" " if group is label else ", "), link("claim", claim.id, code(claim.id))]
    return iter(groups.values())


def _linked(claim: Claim, edition: Edition) -> nodes.Node:
    return link("claim", claim.id, verbatim(claim.sentence(edition.lang)))


def related_claim(name: str, edition: Edition) -> Iterator[nodes.Node]:
    if (claim := claim_named(name, edition)) in _worth_listing(edition):
        yield paragraph(f"{edition.say('extension.related_claim')} ", *mention(claim, edition), style="aside")


def _is_amiss(claim: Claim, edition: Edition) -> bool:
    run = edition.runs.get(claim.id)
    return run is not None and run.status in (Status.REFUTED, Status.UNKNOWN)


def _amiss_first(claims: Iterable[Claim], edition: Edition) -> list[Claim]:
    """And the checks of our own engines last."""
    return sorted(claims, key=lambda claim: (not _is_amiss(claim, edition), not claim.is_about_the_game))


def _worth_listing(edition: Edition) -> list[Claim]:
    """Not those that speak of something which these rules lack, unless they are amiss or the author's own."""
    return [
        claim
        for claim in edition.claims.values()
        if not (claim.built_in and names_what_is_lacking(claim.en, edition.rules))
        or _is_amiss(claim, edition)
    ]


def claims_bearing_on(rule_id: str, edition: Edition) -> list[Claim]:
    listed = _worth_listing(edition)
    return _amiss_first((c for c in bearing_on(rule_id, edition.claims.values()) if c in listed), edition)


def claims_about(rule_id: str, edition: Edition, *, statuses: bool) -> Iterator[nodes.Node]:
    """Folded unless something is amiss, with the tally in sight."""
    about = claims_bearing_on(rule_id, edition)
    if not about:
        return
    runs = [edition.runs.get(claim.id) for claim in about]
    counted = Counter(edition.say(f"verify.{run.status}" if run else "extension.not_run") for run in runs)
    tally = ", ".join(f"{name}: {count}" for name, count in counted.items()) if statuses else len(about)
    mentions = (mention(claim, edition) if statuses else [_linked(claim, edition)] for claim in about)
    listed = bullets(([paragraph(*words)] for words in mentions), "mentions" if statuses else "")
    details = folded(edition.say("extension.claims", tally=tally), listed)
    if statuses and _is_amiss(about[0], edition):
        details["html"]["open"] = "open"
    yield details


class ClaimsDirective(MalpyDirective):
    option_spec: ClassVar[OptionSpec] = {**MalpyDirective.option_spec, "kind": TEXT}

    def build(self, edition: Edition) -> Iterator[nodes.Node]:
        kinds = (
            [as_choice("kind", self.options["kind"], list(Kind))] if "kind" in self.options else list(Kind)
        )
        asked_for = [claim_named(name, edition) for name in self.arguments]
        for claim in asked_for:
            if claim.kind not in kinds:
                raise InputError(
                    message("extension.other_result", name="kind", said=kinds[0], found=claim.kind)
                )
        for claim in _amiss_first(asked_for or _worth_listing(edition), edition):
            if claim.kind in kinds:
                box = nodes.container("", *_described(claim, edition), classes=["malpy-claim"])
                yield self.described(box, "claim", claim.id)


class ClaimDirective(ClaimsDirective):
    required_arguments = 1


def _described(claim: Claim, edition: Edition) -> Iterator[nodes.Node]:
    sentence = claim.sentence(edition.lang)
    yield paragraph(status(claim, edition), " ", strong(verbatim(sentence)), *caveat(claim, edition))
    if claim.condition and (condition := printable(" ".join(claim.condition.split()))) not in sentence:
        yield paragraph(f"{edition.say('extension.condition')} ", code(condition), style="condition")
    about: list[Content] = [code(claim.id), f" · {edition.say(f'extension.method_{claim.method}')}"]
    for number, rule_id in enumerate(each for each in claim.rules if not why_idle(each, edition.rules)):
        about += [
            ", " if number else f" · {edition.say('extension.rests_on')} ",
            figures.rule_link(rule_id, edition),
        ]
    yield paragraph(*about, style="aside")
    if run := edition.runs.get(claim.id):
        yield from _evidence(run, edition)


def _supports(run: ClaimRun, edition: Edition) -> Iterator[nodes.Node]:
    """Each claim that the status leans on, with its own status and the boards that it was shown for."""
    entries = []
    for name in run.rests_on:
        words: list[Content] = [link("claim", name, code(printable(name)))]
        if support := edition.runs.get(name):
            texts = support.texts[edition.lang]
            badge = span(edition.say(f"verify.{support.status}"), style=f"status {support.status}")
            words = [badge, " ", *words, verbatim(printable(f" · {texts.scope} {texts.caveat or ''}"))]
        entries.append([paragraph(*words)])
    if entries:
        yield folded(edition.say("extension.supports", count=len(entries)), bullets(entries, "mentions"))


def _evidence(run: ClaimRun, edition: Edition) -> Iterator[nodes.Node]:
    texts = run.texts[edition.lang]
    if run.status is not Status.SKIPPED:
        yield paragraph(verbatim(edition.say("extension.scope", scope=texts.scope)), style="aside")
    for line in (texts.detail or "").splitlines():
        yield paragraph(verbatim(printable(line)))
    if texts.by_hand:
        yield paragraph(verbatim(edition.say("verify.by_hand", step=texts.by_hand)))
    yield from _supports(run, edition)
    for game in run.games:
        key = "extension.shortest_game" if run.shortest else "extension.game"
        summary = edition.say(key, players=game.record.rounds[0].players, moves=game.moves)
        yield folded(summary, figures.game(game, edition))
