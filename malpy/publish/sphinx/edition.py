"""What a build is made from: the `malpy_*` values of `conf.py`, and the code and data behind them."""

import hashlib
import json
import os
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from sphinx.application import Sphinx

from malpy import specification
from malpy.claims import Claim
from malpy.claims.catalogue import catalogue
from malpy.model.rules import Rules
from malpy.notation.given import RulesLike
from malpy.notation.rule_files import load_rules
from malpy.publish.examples.findings import SEARCH_SECONDS
from malpy.publish.saved import ClaimRun, Counts, from_file, read_census, read_report, without_stale
from malpy.support.arguments import as_choice, as_seconds, wrong_type
from malpy.support.cache import source_digest
from malpy.support.files import located
from malpy.support.messages import LANGUAGES, Language, Message, message


@dataclass(frozen=True)
class Edition:
    """`runs` and `census` were obtained under `rules`, and for `claims` as they now stand.

    The `fingerprint` changes whenever anything that a page could show does.
    """

    rules: Rules
    lang: Language
    timeout: float
    claims: Mapping[str, Claim]
    runs: Mapping[str, ClaimRun]
    census: Counts | None
    fingerprint: str

    def under(self, rules: Rules) -> "Edition":
        forgotten: dict[str, Any] = {} if rules == self.rules else {"runs": {}, "census": None}
        return replace(self, rules=rules, **forgotten)

    def say(self, said: Message | str, /, **facts: object) -> str:
        """A message, or a key and its facts, in this edition's language."""
        return (message(said, **facts) if isinstance(said, str) else said).text(self.lang)


def add_settings(app: Sphinx) -> None:
    # No value asks Sphinx for a rebuild: the fingerprint sees to that, and sees into the files too.
    defaults = {"rules": "standard", "settings": {}, "timeout": SEARCH_SECONDS, "claims": []}
    for name in (*defaults, "language", "report", "census"):
        app.add_config_value(f"malpy_{name}", defaults.get(name), "", types=Any)


def rules_from(source: RulesLike, folder: os.PathLike[str], settings: Mapping[str, object]) -> Rules:
    """A rule set's name, or a file's path from `folder`."""
    if isinstance(source, str | Path) and source not in specification.rule_sets():
        path = Path(folder, source)
        source = path if os.path.exists(path) or Path(source).suffix else source
    return load_rules(source, **settings)


def configured(app: Sphinx) -> Edition:
    config = app.config

    def path(name: str, given: object) -> Path:
        if not isinstance(given, str | Path):
            raise wrong_type(name, "str, Path", given)
        return Path(app.confdir, given)

    if not isinstance(config.malpy_settings, Mapping):
        raise wrong_type("malpy_settings", "dict", config.malpy_settings)
    with located("malpy_rules"):
        settings = {str(name): value for name, value in config.malpy_settings.items()}
        rules = rules_from(config.malpy_rules, app.confdir, settings)
    spoken = config.malpy_language or ("pl" if config.language.lower()[:2] == "pl" else "en")
    lang = as_choice("malpy_language", spoken, LANGUAGES)
    with located("malpy_timeout"):
        timeout = as_seconds(_number(config.malpy_timeout))
    listed = config.malpy_claims if isinstance(config.malpy_claims, list | tuple) else [config.malpy_claims]
    claim_files = [path("malpy_claims", each) for each in listed]
    report, census = (config[name] and path(name, config[name]) for name in ("malpy_report", "malpy_census"))
    claims = catalogue(claim_files, rules)
    runs = without_stale(from_file(read_report, report, rules), claims, rules) if report else {}
    counts = from_file(read_census, census, rules) if census else None
    files = [hashlib.sha256(each.read_bytes()).hexdigest() for each in (*claim_files, report, census) if each]
    ours = source_digest("malpy", "malpy.spec", "malpy.proofs")
    fingerprint = json.dumps([rules.to_json(), rules.name, lang, timeout, files, ours])
    return Edition(rules, lang, timeout, claims, runs, counts, fingerprint)


def _number(given: Any) -> Any:
    """`sphinx-build -D` gives text."""
    with suppress(ValueError):
        return float(given) if isinstance(given, str) else given
    return given
