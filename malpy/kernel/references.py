"""Lets compiled code pass a named tuple by its address.

Numba hands a tuple on member by member, and an array as seven numbers. For a tuple of many arrays that is
slow to run, and slower still to compile.
"""

from typing import Any, TypeVar

import numba
from numba.core import cgutils, types
from numba.core.typing.templates import AttributeTemplate, infer_getattr
from numba.extending import NativeValue, lower_getattr_generic, models, register_model, typeof_impl, unbox

_Tuple = TypeVar("_Tuple", bound=type[tuple[Any, ...]])
_FUNCTION = numba.types.misc.Object(object)


def by_reference(kind: _Tuple) -> _Tuple:
    """For a `NamedTuple` that Python makes, and of which compiled code only reads members by name."""

    def type_of(value: tuple[Any, ...], context: object) -> _Reference:
        members = [_FUNCTION if callable(each) else typeof_impl(each, context) for each in value]
        return _Reference(numba.types.BaseTuple.from_types(members, kind))

    typeof_impl.register(kind)(type_of)
    return kind


class _Reference(types.Type):
    def __init__(self, members: Any) -> None:
        self.members = members
        super().__init__(name=f"&{members}")


class _Members(AttributeTemplate):  # type: ignore[misc]
    key = _Reference

    def generic_resolve(self, kind: _Reference, name: str) -> object:
        return kind.members[kind.members.fields.index(name)]


def _read_member(context: object, builder: Any, kind: _Reference, address: object, name: str) -> object:
    return builder.load(cgutils.gep_inbounds(builder, address, 0, kind.members.fields.index(name)))


def _unbox(kind: _Reference, boxed: object, context: Any) -> object:
    """The copy lies on the stack for as long as the call from Python lasts."""
    members = context.unbox(kind.members, boxed)
    address = cgutils.alloca_once_value(context.builder, members.value)
    return NativeValue(address, members.is_error, members.cleanup)


register_model(_Reference)(
    lambda all_, kind: models.PrimitiveModel(all_, kind, all_[kind.members].get_value_type().as_pointer())
)
infer_getattr(_Members)
lower_getattr_generic(_Reference)(_read_member)
unbox(_Reference)(_unbox)
