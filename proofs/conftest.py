"""Lets `pytest proofs` take the rules as `malpy verify` does."""

import pytest


def pytest_addoption(parser: pytest.Parser) -> None:
    group = parser.getgroup("malpy")
    group.addoption("--rules", default="standard", metavar="NAME|FILE.toml", help="the rule set to verify")
    group.addoption("--set", action="append", default=[], metavar="KEY=VALUE", help="change one setting")
