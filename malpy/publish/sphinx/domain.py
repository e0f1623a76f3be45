"""What the build remembers of each page: that it uses malpy, what it describes, and whether it is wrong."""

from collections.abc import Iterator, Set
from dataclasses import dataclass, field
from typing import Any, ClassVar, cast

from docutils import nodes
from sphinx.addnodes import pending_xref
from sphinx.application import Sphinx
from sphinx.domains import Domain, ObjType
from sphinx.environment import BuildEnvironment
from sphinx.errors import ConfigError
from sphinx.util import logging
from sphinx.util.nodes import make_refnode

from malpy.publish.sphinx.edition import Edition, configured
from malpy.support.errors import MalpyError

_log = logging.getLogger(__name__)


@dataclass
class PageNotes:
    """`made_from` is the edition's fingerprint, or None if the page is wrong. `targets` has its anchors."""

    made_from: str | None
    targets: dict[tuple[str, str], str] = field(default_factory=dict)


class MalpyDomain(Domain):
    name = "malpy"
    label = "Szalone Małpy"
    object_types: ClassVar = {kind: ObjType(kind, kind) for kind in ("rule", "setting", "reading", "claim")}
    directives: ClassVar = {}
    roles: ClassVar = {}
    initial_data: ClassVar = {"pages": {}}

    edition: Edition

    @property
    def pages(self) -> dict[str, PageNotes]:
        return cast(dict[str, PageNotes], self.data["pages"])

    def note_page(self) -> PageNotes:
        """Of the page being read."""
        return self.pages.setdefault(self.env.docname, PageNotes(self.edition.fingerprint))

    def note_fault(self, error: MalpyError, location: str) -> None:
        _log.error("%s", error.text(self.edition.lang), location=location)
        self.note_page().made_from = None

    def clear_doc(self, docname: str) -> None:
        self.pages.pop(docname, None)

    def merge_domaindata(self, docnames: Set[str], otherdata: dict[str, Any]) -> None:
        self.pages.update({name: page for name, page in otherdata["pages"].items() if name in docnames})

    def _targets(self, preferred: str = "") -> dict[tuple[str, str], tuple[str, str]]:
        """The page and anchor of each. The choice among several must not depend on which was read first."""
        best_last = sorted(self.pages, key=lambda name: (name != preferred, name), reverse=True)
        return {key: (name, anchor) for name in best_last for key, anchor in self.pages[name].targets.items()}

    def resolve_xref(
        self, env: Any, fromdocname: str, builder: Any, typ: str, target: str, node: Any, contnode: Any
    ) -> nodes.reference | None:
        found = self._targets(fromdocname).get((typ, target))
        return make_refnode(builder, fromdocname, *found, contnode) if found else None

    def resolve_any_xref(self, *_: Any, **__: Any) -> list[tuple[str, nodes.reference]]:
        """None: ids such as `rules`, `start` and `turn` would capture links that are meant for pages."""
        return []

    def get_type_name(self, type: ObjType, primary: bool = False) -> str:
        """What a search result calls a rule, a setting, a reading or a claim."""
        return self.edition.say(f"extension.kind_{type.lname}")

    def get_objects(self) -> Iterator[tuple[str, str, str, str, str, int]]:
        return ((name, name, kind, *found, 1) for (kind, name), found in sorted(self._targets().items()))


def domain_of(env: BuildEnvironment) -> MalpyDomain:
    return cast(MalpyDomain, env.domains["malpy"])


def add_domain(app: Sphinx) -> None:
    app.add_domain(MalpyDomain)
    app.connect("builder-inited", _open_edition)
    app.connect("env-get-outdated", _outdated_pages)
    app.connect("env-updated", _fail_if_a_page_is_wrong)
    app.connect("missing-reference", _plain_text, priority=900)  # after intersphinx has had its turn


def _open_edition(app: Sphinx) -> None:
    try:
        domain_of(app.env).edition = configured(app)
    except MalpyError as error:
        raise ConfigError(str(error)) from None


def _outdated_pages(_: Sphinx, env: BuildEnvironment, *sets_of_pages: Set[str]) -> list[str]:
    domain = domain_of(env)
    return [name for name, page in domain.pages.items() if page.made_from != domain.edition.fingerprint]


def _fail_if_a_page_is_wrong(app: Sphinx, env: BuildEnvironment) -> None:
    """With or without `--fail-on-warning`, and only once every fault has been told."""
    if any(page.made_from is None for page in domain_of(env).pages.values()):
        app.statuscode = 1


def _plain_text(
    _app: Sphinx, _env: object, node: pending_xref, contnode: nodes.Element
) -> nodes.Element | None:
    """The id was checked when it was read, so a project need not describe all that it mentions."""
    return contnode if node.get("refdomain") == "malpy" else None
