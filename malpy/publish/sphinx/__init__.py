"""A Sphinx extension that shows the rules, and boards and games that the model has checked.

Add `"malpy.publish.sphinx"` to `extensions` in `conf.py`. Directives and roles are in the domain `malpy`.
"""

from importlib.metadata import version
from pathlib import Path

from sphinx.application import Sphinx
from sphinx.config import Config
from sphinx.util.typing import ExtensionMetadata

from malpy.publish.sphinx import domain, edition, markup
from malpy.publish.sphinx.boards import BoardDirective, ExampleDirective, GameDirective, LegendDirective
from malpy.publish.sphinx.claims import ClaimDirective, ClaimsDirective
from malpy.publish.sphinx.findings import CountsDirective, FindingDirective, ParityDirective
from malpy.publish.sphinx.roles import ROLES
from malpy.publish.sphinx.rules import (
    OwnRulesDirective,
    RuleDirective,
    RulesDirective,
    TraceDirective,
    TroopsDirective,
)
from malpy.publish.sphinx.settings import (
    DifferencesDirective,
    ReadingDirective,
    ReadingsDirective,
    SettingDirective,
    SettingsDirective,
)

__all__ = ["setup"]

DIRECTIVES = {
    "rule": RuleDirective,
    "rules": RulesDirective,
    "own-rules": OwnRulesDirective,
    "trace": TraceDirective,
    "troops": TroopsDirective,
    "setting": SettingDirective,
    "settings": SettingsDirective,
    "differences": DifferencesDirective,
    "reading": ReadingDirective,
    "readings": ReadingsDirective,
    "claim": ClaimDirective,
    "claims": ClaimsDirective,
    "board": BoardDirective,
    "game": GameDirective,
    "example": ExampleDirective,
    "legend": LegendDirective,
    "finding": FindingDirective,
    "parity": ParityDirective,
    "counts": CountsDirective,
}


def setup(app: Sphinx) -> ExtensionMetadata:
    edition.add_settings(app)
    markup.add_nodes(app)
    domain.add_domain(app)
    for name, directive in DIRECTIVES.items():
        app.add_directive_to_domain("malpy", name, directive)
    for name, role in ROLES.items():
        app.add_role_to_domain("malpy", name, role)
    app.connect("config-inited", _add_static_files)
    app.add_css_file("malpy.css")
    for script in ("malpy.js", "malpy-search.js"):
        app.add_js_file(script, loading_method="defer")
    return {
        "version": version("malpy"),
        "env_version": 1,
        "parallel_read_safe": True,
        "parallel_write_safe": True,
    }


def _add_static_files(_: Sphinx, config: Config) -> None:
    config.html_static_path = [str(Path(__file__).parent / "static"), *config.html_static_path]
