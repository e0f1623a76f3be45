"""A Sphinx extension that shows the rules, and boards and games that the model has checked.

Add `"malpy.publish.sphinx"` to `extensions` in `conf.py`. Directives and roles are in the domain `malpy`.
"""

from importlib.metadata import version
from pathlib import Path

from sphinx.application import Sphinx
from sphinx.config import Config
from sphinx.util.typing import ExtensionMetadata

# Importing a module of directives and roles enters them in the domain.
from malpy.publish.sphinx import boards, claims, domain, edition, findings, markup, rules, settings  # noqa: F401


def setup(app: Sphinx) -> ExtensionMetadata:
    edition.add_settings(app)
    markup.add_nodes(app)
    domain.add_domain(app)
    app.connect("config-inited", _add_static_files)
    app.add_css_file("malpy.css")
    for script in ("malpy.js", "malpy-search.js"):
        app.add_js_file(script, loading_method="defer")
    return {"version": version("malpy"), "env_version": 2, "parallel_read_safe": True}


def _add_static_files(_: Sphinx, config: Config) -> None:
    config.html_static_path = [str(Path(__file__).parent / "static"), *config.html_static_path]
