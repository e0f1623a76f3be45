"""Short words for writing JSON Schema."""

from collections.abc import Iterable, Mapping

Schema = Mapping[str, object]

NULL: Schema = {"type": "null"}
FLAG: Schema = {"type": "boolean"}
TEXT: Schema = {"type": "string"}
COUNT: Schema = {"type": "integer", "minimum": 0}


def between(low: int, high: int) -> Schema:
    return {"type": "integer", "minimum": low, "maximum": high}


def matching(pattern: str) -> Schema:
    return {"type": "string", "pattern": f"^({pattern})$"}


def one_of(values: Iterable[object]) -> Schema:
    return {"enum": list(values)}


def exactly(value: object) -> Schema:
    return {"const": value}


def either(*choices: Schema) -> Schema:
    return {"anyOf": list(choices)}


def maybe(schema: Schema) -> Schema:
    return either(schema, NULL)


def many(item: Schema, **limits: object) -> Schema:
    return {"type": "array", "items": item, **limits}


def keyed(key: Schema, value: Schema) -> Schema:
    return {"type": "object", "propertyNames": key, "additionalProperties": value}


def shape(optional: Mapping[str, Schema] | None = None, /, **required: Schema) -> Schema:
    """An object with these keys and no others."""
    properties = {**required, **(optional or {})}
    return {
        "type": "object",
        "properties": properties,
        "required": list(required),
        "additionalProperties": False,
    }


def noted(description: str, schema: Schema) -> Schema:
    return {"description": description, **schema}


def where(schema: Schema, key: str, cases: Mapping[object, Mapping[str, Schema]]) -> Schema:
    """With further demands on the other keys, for some values of `key`."""
    demands = [
        {"if": {"properties": {key: exactly(value)}}, "then": {"properties": properties}}
        for value, properties in cases.items()
    ]
    return {**schema, "allOf": demands}
