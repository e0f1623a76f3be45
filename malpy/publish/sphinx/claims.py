"""Directives and roles for claims. A status is shown only if a run under these very rules gave it."""

from collections import Counter
from collections.abc import Collection

from docutils import nodes

from malpy.claims import Claim, Kind, Status
from malpy.claims.catalogue import named
from malpy.notation.wording import names_what_is_lacking, why_idle
from malpy.publish.examples.scenes import other_result
from malpy.publish.saved import ClaimRun
from malpy.publish.sphinx import figures
from malpy.publish.sphinx.directive import Invocation, Nodes, directive, role
from malpy.publish.sphinx.edition import Edition
from malpy.publish.sphinx.markup import (
    Content,
    aside,
    bullets,
    code,
    folded,
    joined,
    link,
    paragraph,
    span,
    strong,
    verbatim,
)
from malpy.publish.trace import bearing_on
from malpy.support.arguments import as_choice
from malpy.support.messages import printable


@role("claim")
def _linked(name: str, edition: Edition) -> nodes.Element:
    claim = named(name, edition.claims)
    return link("claim", claim.id, verbatim(claim.sentence(edition.lang)))


@role("status")
def _status(name: str, edition: Edition) -> nodes.Element:
    claim = named(name, edition.claims)
    return _badge(edition.runs.get(claim.id), edition, is_a_question=claim.kind is Kind.FINDING)


def _badge(run: ClaimRun | None, edition: Edition, *, is_a_question: bool = False) -> nodes.Element:
    """With the run's caveat, so that a proof never looks stronger than what it rests on."""
    if run is None:
        return span(edition.say("extension.not_run"), style="status not-run")
    said, caveat = edition.say(f"verify.{run.status}"), run.texts[edition.lang].caveat
    if is_a_question and run.status not in (Status.UNKNOWN, Status.SKIPPED):
        said = edition.say("extension.yes" if run.status is Status.WITNESSED else "extension.no", status=said)
    badge = span(said, style=f"status {run.status}")
    return span(badge, " ", span(verbatim(printable(caveat)), style="caveat")) if caveat else badge


def _is_amiss(claim: Claim, edition: Edition) -> bool:
    run = edition.runs.get(claim.id)
    return run is not None and run.status in (Status.REFUTED, Status.UNKNOWN)


def _worth_listing(claims: Collection[Claim], edition: Edition) -> list[Claim]:
    """Those that are amiss first, and the checks of our own engines last.

    A built-in claim that speaks of something which these rules lack is left out, unless it is amiss.
    """
    moot = {c.id for c in claims if c.built_in and names_what_is_lacking(c.en, edition.rules)}
    listed = [claim for claim in claims if claim.id not in moot or _is_amiss(claim, edition)]
    return sorted(listed, key=lambda claim: (not _is_amiss(claim, edition), not claim.is_about_the_game))


def _mention(name: str, edition: Edition) -> list[Content]:
    return [_status(name, edition), " ", _linked(name, edition)]


def related_claim(name: str, edition: Edition) -> Nodes:
    if _worth_listing([named(name, edition.claims)], edition):
        yield aside(f"{edition.say('extension.related_claim')} ", *_mention(name, edition))


def claims_by_status(rule_id: str, edition: Edition) -> Nodes:
    """Each status once, with the ids of the claims that have it and bear on the rule."""
    groups: dict[str, list[str]] = {}
    for claim in _worth_listing(bearing_on(rule_id, edition.claims.values()), edition):
        groups.setdefault(_status(claim.id, edition).astext(), []).append(claim.id)
    for ids in groups.values():
        yield span(_status(ids[0], edition), " ", *joined(link("claim", name, code(name)) for name in ids))


def claims_about(rule_id: str, edition: Edition, *, statuses: bool) -> Nodes:
    """Folded unless something is amiss, with the tally in sight."""
    if not (about := _worth_listing(bearing_on(rule_id, edition.claims.values()), edition)):
        return
    runs = [edition.runs.get(claim.id) for claim in about]
    counted = Counter(edition.say(f"verify.{run.status}" if run else "extension.not_run") for run in runs)
    tally = ", ".join(f"{name}: {count}" for name, count in counted.items()) if statuses else len(about)
    entries = (paragraph(*_mention(c.id, edition) if statuses else [_linked(c.id, edition)]) for c in about)
    listed = bullets(entries, "mentions" if statuses else "")
    details = folded(edition.say("extension.claims", tally=tally), listed)
    if statuses and _is_amiss(about[0], edition):
        details["html"]["open"] = "open"
    yield details


@directive("claims", texts="kind")
@directive("claim", texts="kind", required_arguments=1)
def claims(given: Invocation, edition: Edition) -> Nodes:
    kind = as_choice("kind", given.options["kind"], list(Kind)) if "kind" in given.options else None
    asked_for = [named(name, edition.claims) for name in given.arguments]
    for claim in asked_for or _worth_listing(edition.claims.values(), edition):
        if kind in (None, claim.kind):
            box = nodes.container("", *_described(claim, edition), classes=["malpy-claim"])
            yield given.described(box, "claim", claim.id)
        elif asked_for:
            raise other_result("kind", kind, claim.kind)


def _described(claim: Claim, edition: Edition) -> Nodes:
    sentence = claim.sentence(edition.lang)
    yield paragraph(_status(claim.id, edition), " ", strong(verbatim(sentence)))
    if claim.condition and (condition := printable(" ".join(claim.condition.split()))) not in sentence:
        yield paragraph(f"{edition.say('extension.condition')} ", code(condition), style="condition")
    rules = [figures.rule_link(each, edition) for each in claim.rules if not why_idle(each, edition.rules)]
    about = [f" · {edition.say('extension.rests_on')} ", *joined(rules)] if rules else []
    yield aside(code(claim.id), f" · {edition.say(f'extension.method_{claim.method}')}", *about)
    if run := edition.runs.get(claim.id):
        yield from _evidence(run, edition)


def _evidence(run: ClaimRun, edition: Edition) -> Nodes:
    texts = run.texts[edition.lang]
    if run.status is not Status.SKIPPED:
        yield aside(verbatim(edition.say("extension.scope", scope=texts.scope)))
    yield from (paragraph(verbatim(printable(line))) for line in (texts.detail or "").splitlines())
    if texts.by_hand:
        yield paragraph(verbatim(edition.say("verify.by_hand", step=texts.by_hand)))
    if supports := [_support(name, edition) for name in run.rests_on]:
        yield folded(edition.say("extension.supports", count=len(supports)), bullets(supports, "mentions"))
    for game in run.games:
        key = "extension.shortest_game" if run.shortest else "extension.game"
        summary = edition.say(key, players=game.record.rounds[0].players, moves=game.moves)
        yield folded(summary, figures.game(game, edition))


def _support(name: str, edition: Edition) -> nodes.paragraph:
    """A claim that a status leans on, with its own status and the boards that it was shown for."""
    linked, run = link("claim", name, code(printable(name))), edition.runs.get(name)
    if run is None:
        return paragraph(linked)
    scope = verbatim(printable(run.texts[edition.lang].scope))
    return paragraph(_badge(run, edition), " ", linked, " · ", scope)
