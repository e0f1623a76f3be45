"""The version of each kind of file that we write. Every earlier version is still read."""

from typing import NamedTuple

from malpy.support.errors import InputError
from malpy.support.messages import excerpt, message


class Format(NamedTuple):
    name: str
    version: int

    @property
    def stamp(self) -> str:
        """For a file that names its kind too: `malpy-census 1`."""
        return f"malpy-{self.name} {self.version}"

    def is_kind_of(self, stamp: object) -> bool:
        """Whether the stamp is of this kind of file, in whatever version."""
        return isinstance(stamp, str) and stamp.startswith(f"malpy-{self.name} ")

    def read(self, given: object) -> int:
        """The version in a file's stamp or bare number. One that we cannot read is refused."""
        version = str(given).removeprefix(f"malpy-{self.name} ").strip()
        if version not in map(str, range(1, self.version + 1)):
            raise InputError(message("input.newer_format", given=excerpt(version), known=self.version))
        return int(version)


RULES = Format("rules", 2)
RECORD = Format("record", 3)
ANSWER = Format("answer", 3)
VECTORS = Format("vectors", 2)
REPORT = Format("verify", 2)
CENSUS = Format("census", 2)
GRAPH = Format("graph", 2)
OBLIGATION = Format("obligation", 1)
CLAIMS = Format("claims", 1)
LEDGER_VERSION = 1  # of the list of our files in a folder, whatever their kind
