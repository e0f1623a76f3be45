"""Lets compiled code take our objects, read their attributes and call their methods.

Numba's own classes allocate, and cannot be cached. Its tuples are handed on member by member, an array as
seven numbers, which is slow to run and slower still to compile. So an object is passed by its address.
"""

import struct
from functools import cache, cached_property
from hashlib import sha256
from inspect import isfunction
from typing import Any

import numba
import numpy as np
from llvmlite import ir
from numba.core.typing.templates import AttributeTemplate, infer_getattr
from numba.extending import NativeValue, lower_getattr_generic, models, register_model, typeof_impl, unbox

from malpy.kernel.compiling import helper
from malpy.kernel.wide_words import Wide


class Compiled:
    """Compiled code sees those public attributes that it can hold, and may change only the items of arrays.

    They must all be there when it first gets the object, and keep their types from then on.
    A method that it calls is compiled as a `helper`. So is a method of one of the kernel's named tuples.
    """

    @cached_property
    def _kind(self) -> "_Object":
        """Its type in compiled code. From now on a copy of the members lies at `_address`."""
        members = {
            name: value
            for name, value in vars(self).items()
            if not name.startswith("_")
            and (isinstance(value, int | np.ndarray | Wide | Compiled) or callable(value))
        }
        kind = _Object(type(self), members)
        memory = np.frombuffer(bytearray(b"".join(map(_as_bytes, members.values()))), np.uint8)
        self._address = vars(self).setdefault("_memory", memory).ctypes.data  # another thread may be first
        return kind

    def __setattr__(self, name: str, value: object) -> None:
        super().__setattr__(name, value)
        if "_kind" in vars(self) and name in self._kind.members:
            kind, offset = self._kind.members[name]
            assert _type_of(value) == kind
            data = _as_bytes(value)
            vars(self)["_memory"].data[offset : offset + len(data)] = data


def _type_of(value: object) -> object:
    return numba.types.Object(object) if callable(value) else numba.typeof(value)


def _as_bytes(value: Any) -> bytes:
    if isinstance(value, Wide):
        return value
    if isinstance(value, np.ndarray):  # as Numba lays one out, with no owner
        numbers = [0, 0, value.size, value.itemsize, value.ctypes.data, *value.shape, *value.strides]
    else:
        numbers = [value._address if isinstance(value, Compiled) else id(value) if callable(value) else value]
    return struct.pack(f"{len(numbers)}q", *numbers)


class _Object(numba.types.Type):  # type: ignore[misc]
    def __init__(self, instance_class: type, values: dict[str, object]) -> None:
        self.instance_class, self.members, offset = instance_class, dict[str, tuple[object, int]](), 0
        for name, value in values.items():
            self.members[name] = _type_of(value), offset
            offset += len(_as_bytes(value))
        super().__init__(f"{instance_class.__name__}_{sha256(repr(self.members).encode()).hexdigest()[:16]}")


class _Method(numba.types.BoundFunction):  # type: ignore[misc]
    def __init__(self, function: Any, this: object) -> None:
        self.typing_key, self.template, self.this = numba.types.Dispatcher(function), None, this
        numba.types.Opaque.__init__(self, f"{function.__qualname__} of {this}")

    def get_call_type(self, context: object, arguments: Any, keywords: object) -> object:
        return self.typing_key.get_call_type(context, (self.this, *arguments), keywords).as_method()

    def get_impl_key(self, signature: object) -> object:
        return self.typing_key.get_impl_key(signature)


_as_helper = cache(helper)


class _Attributes(AttributeTemplate):  # type: ignore[misc]
    key = _Object

    def generic_resolve(self, kind: Any, name: str) -> object:
        if isinstance(kind, _Object) and name in kind.members:
            return kind.members[name][0]
        method = getattr(kind.instance_class, name, None)
        if not (callable(method) and kind.instance_class.__module__.startswith(__package__)):
            return None
        return _Method(_as_helper(method) if isfunction(method) else method, kind)


class _TupleMethods(_Attributes):
    key = numba.types.BaseNamedTuple


def _read_member(context: Any, builder: Any, kind: _Object, address: object, name: str) -> object:
    member, offset = kind.members[name]
    model, at = context.data_model_manager[member], builder.gep(address, [ir.IntType(64)(offset)])
    data = builder.load(builder.bitcast(at, model.get_data_type().as_pointer()), align=8)
    data.set_metadata("invariant.load", builder.module.add_metadata([]))  # so loops need not read it again
    return model.from_data(builder, data)


def _unbox(kind: _Object, boxed: object, context: Any) -> object:
    number = context.pyapi.object_getattr_string(boxed, "_address")
    address = context.pyapi.long_as_voidptr(number)
    context.pyapi.decref(number)
    return NativeValue(address)


typeof_impl.register(Compiled)(lambda instance, _: instance._kind)
register_model(_Object)(models.OpaqueModel)
register_model(_Method)(lambda all_models, kind: all_models[kind.this])
infer_getattr(_Attributes)
infer_getattr(_TupleMethods)
lower_getattr_generic(_Object)(_read_member)
unbox(_Object)(_unbox)
