"""What the build remembers of each page: that it uses malpy, what it describes, and whether it is wrong."""

from collections.abc import Iterator, Set
from typing import Any, ClassVar

from docutils import nodes
from sphinx.addnodes import pending_xref
from sphinx.application import Sphinx
from sphinx.builders import Builder
from sphinx.domains import Domain, ObjType
from sphinx.environment import BuildEnvironment
from sphinx.errors import ConfigError
from sphinx.util import logging
from sphinx.util.nodes import make_refnode

from malpy.publish.sphinx.edition import Edition, configured
from malpy.support.errors import MalpyError

KINDS = ("rule", "setting", "reading", "claim")

_log = logging.getLogger(__name__)


class MalpyDomain(Domain):
    name = "malpy"
    label = "Szalone Małpy"
    object_types: ClassVar = {kind: ObjType(kind, kind) for kind in KINDS}
    # For each page, the fingerprint that it was `made_from` (None if it is wrong), and its link `targets`.
    initial_data: ClassVar = {"pages": {}}

    edition: Edition
    fingerprint: str

    @property
    def pages(self) -> dict[str, dict[str, Any]]:
        pages: dict[str, dict[str, Any]] = self.data["pages"]
        return pages

    def note_page(self) -> dict[str, Any]:
        """The entry of the page being read."""
        return self.pages.setdefault(self.env.docname, {"made_from": self.fingerprint, "targets": {}})

    def note_fault(self, error: MalpyError, location: str) -> None:
        _log.error("%s", error.text(self.edition.lang), location=location)
        self.note_page()["made_from"] = None

    def clear_doc(self, docname: str) -> None:
        self.pages.pop(docname, None)

    def merge_domaindata(self, docnames: Set[str], otherdata: dict[str, Any]) -> None:
        self.pages.update({name: page for name, page in otherdata["pages"].items() if name in docnames})

    def _find(self, kind: str, name: str, preferred: str = "") -> tuple[str, str] | None:
        """The page and anchor. The choice among several must not depend on which was read first."""
        holders = [docname for docname, page in self.pages.items() if (kind, name) in page["targets"]]
        if not holders:
            return None
        docname = preferred if preferred in holders else min(holders)
        return docname, self.pages[docname]["targets"][kind, name]

    def resolve_xref(
        self,
        env: BuildEnvironment,
        fromdocname: str,
        builder: Builder,
        typ: str,
        target: str,
        node: pending_xref,
        contnode: nodes.Element,
    ) -> nodes.reference | None:
        found = self._find(typ, target, fromdocname)
        return make_refnode(builder, fromdocname, *found, contnode) if found else None

    def resolve_any_xref(
        self,
        env: BuildEnvironment,
        fromdocname: str,
        builder: Builder,
        target: str,
        node: pending_xref,
        contnode: nodes.Element,
    ) -> list[tuple[str, nodes.reference]]:
        """None: ids such as `rules`, `start` and `turn` would capture links that are meant for pages."""
        return []

    def get_type_name(self, type: ObjType, primary: bool = False) -> str:
        """What a search result calls a rule, a setting, a reading or a claim."""
        return self.edition.say(f"extension.kind_{type.lname}")

    def get_objects(self) -> Iterator[tuple[str, str, str, str, str, int]]:
        for kind, name in sorted({target for page in self.pages.values() for target in page["targets"]}):
            if found := self._find(kind, name):
                yield name, name, kind, *found, 1


def domain_of(env: BuildEnvironment) -> MalpyDomain:
    domain = env.domains["malpy"]
    assert isinstance(domain, MalpyDomain)
    return domain


def add_domain(app: Sphinx) -> None:
    app.add_domain(MalpyDomain)
    app.connect("builder-inited", _open_edition)
    app.connect("env-get-outdated", _outdated_pages)
    app.connect("env-updated", _fail_if_a_page_is_wrong)
    app.connect("missing-reference", _plain_text, priority=900)  # after intersphinx has had its turn


def _open_edition(app: Sphinx) -> None:
    domain = domain_of(app.env)
    try:
        domain.edition = configured(app)
    except MalpyError as error:
        raise ConfigError(str(error)) from None
    domain.fingerprint = domain.edition.fingerprint()


def _outdated_pages(_: Sphinx, env: BuildEnvironment, *sets_of_pages: Set[str]) -> list[str]:
    domain = domain_of(env)
    return [name for name, page in domain.pages.items() if page["made_from"] != domain.fingerprint]


def _fail_if_a_page_is_wrong(app: Sphinx, env: BuildEnvironment) -> None:
    """With or without `--fail-on-warning`, and only once every fault has been told."""
    if any(page["made_from"] is None for page in domain_of(env).pages.values()):
        app.statuscode = 1


def _plain_text(
    _app: Sphinx, _env: BuildEnvironment, node: pending_xref, contnode: nodes.TextElement
) -> nodes.TextElement | None:
    """The id was checked when it was read, so a project need not describe all that it mentions."""
    return contnode if node.get("refdomain") == "malpy" else None
