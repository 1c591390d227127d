"""Reads the OpenAPI document into operations, and into schemas that make readable types."""

import keyword
import re
from dataclasses import dataclass
from typing import TypeAlias

Node: TypeAlias = "str | float | bool | list[Node] | dict[str, Node] | None"
Schema: TypeAlias = "dict[str, Node]"

PREFIX = "#/components/schemas/"

# The document repeats these in place. Each gets the name that the docs have for it.
NAMED = {
    "Scope": ("Item", "scope"),
    "Reason": ("Item", "reason"),
    "Kind": ("Item", "kind"),
    "Standing": ("Item", "standing"),
    "Origin": ("Item", "origin"),
    "Metadata": ("Item", "metadata"),
    "Role": ("Identity", "role"),
    "ErrorCode": ("Problem", "code"),
}

TIME: Schema = {"anyOf": [{"type": "string", "format": "date-time"}, {"type": "string"}]}
PYTHON_TIME: Schema = {
    "anyOf": [
        {"type": "string", "customTypePath": "datetime.datetime"},
        {"type": "string", "customTypePath": "datetime.date"},
        {"type": "string"},
    ]
}

# The server checks the rest, such as lengths and patterns, which no type can express.
KEPT = ("$ref", "type", "enum", "const", "required", "format")

# An option of these names cannot be None: leaving it out would widen the call.
EXACT = ("scope", "sharedWith")


@dataclass(frozen=True)
class Parameter:
    name: str
    model: str | None
    """None for a string."""


@dataclass(frozen=True)
class Operation:
    name: str
    summary: str
    parameters: list[Parameter]
    options: str | None
    result: str


class Api:
    """A required field of a request is a parameter, and the others are its options."""

    def __init__(self, document: Schema) -> None:
        given = child(document, "components", "schemas")
        self.schemas = {name: simplified(child(given, name), name) for name in given}
        self.schemas["Time"] = PYTHON_TIME
        self._name_shared()
        paths = child(document, "paths")
        self.operations = [
            self._operation(child(paths, path, method))
            for path in paths
            for method in child(paths, path)
        ]

    def _name_shared(self) -> None:
        shared = {
            name: child(self.schemas[owner], "properties", field)
            for name, (owner, field) in NAMED.items()
        }

        def referring(node: Node) -> Node:
            if isinstance(node, list):
                return [referring(one) for one in node]
            if not isinstance(node, dict):
                return node
            name = next((name for name, schema in shared.items() if schema == node), None)
            return ref(name) if name else inside(node)

        def inside(schema: Schema) -> Schema:
            return {key: referring(value) for key, value in schema.items()}

        self.schemas = {name: inside(one) for name, one in (shared | self.schemas).items()}

    def _operation(self, described: Schema) -> Operation:
        name = str(described["operationId"])
        summary = f"{described['summary']}. {described.get('description', '')}".strip()
        content = ("content", "application/json", "schema")
        result = target(child(described, "responses", "200", *content))
        if "requestBody" not in described:
            return Operation(name, summary, [], None, result)

        request = child(described, "requestBody", *content)
        while "$ref" in request:
            request = self.schemas[target(request)]
        fields = child(request, "properties")
        # A rule or a page is named first, as in TypeScript.
        required = sorted(map(str, members(request, "required")), key=lambda one: one != "name")
        parameters = [self._parameter(name, field, child(fields, field)) for field in required]
        optional: Schema = {
            snake(field): schema if field in EXACT else {"anyOf": [schema, {"type": "null"}]}
            for field, schema in fields.items()
            if field not in required
        }
        options = f"{pascal(name)}Options" if optional else None
        if options:
            self.schemas[options] = {"type": "object", "properties": optional}
        return Operation(name, summary, parameters, options, result)

    def _parameter(self, operation: str, field: str, schema: Schema) -> Parameter:
        if schema == {"type": "string"}:
            return Parameter(snake(field), None)
        if "$ref" in schema:
            return Parameter(snake(field), target(schema))
        model = pascal(f"{operation}.{field}")
        self.schemas[model] = schema
        return Parameter(snake(field), model)

    def models(self) -> dict[str, Schema]:
        """The schemas that a caller meets. A request has become parameters and options."""
        used = set(re.findall(rf"{PREFIX}(\w+)", str(self._without_requests())))
        return self._without_requests() | {name: self.schemas[name] for name in sorted(used)}

    def _without_requests(self) -> dict[str, Schema]:
        return {name: one for name, one in self.schemas.items() if not name.endswith("Request")}


def simplified(schema: Schema, owner: str) -> Schema:
    if schema.get("anyOf") == TIME["anyOf"]:
        return ref("Time")
    simple: Schema = {key: schema[key] for key in KEPT if key in schema}
    if "properties" in schema:
        fields = child(schema, "properties")
        simple["properties"] = {name: simplified(child(fields, name), owner) for name in fields}
    for key in ("items", "additionalProperties"):
        if isinstance(inner := schema.get(key), dict):
            simple[key] = simplified(inner, owner)
    for key in ("anyOf", "oneOf", "allOf"):
        if key in schema:
            simple[key] = [simplified(as_schema(one), owner) for one in members(schema, key)]
    # What a result leaves open is still JSON. A request may hold anything that can be encoded.
    return simple or ({} if owner.endswith("Request") else ref("Json"))


def as_schema(node: Node) -> Schema:
    assert isinstance(node, dict), node
    return node


def child(schema: Schema, *keys: str) -> Schema:
    for key in keys:
        schema = as_schema(schema[key])
    return schema


def members(schema: Schema, key: str) -> list[Node]:
    found = schema.get(key, [])
    assert isinstance(found, list), found
    return found


def ref(name: str) -> Schema:
    return {"$ref": PREFIX + name}


def target(schema: Schema) -> str:
    return str(schema["$ref"]).removeprefix(PREFIX)


def snake(name: str) -> str:
    plain = re.sub("[A-Z]", lambda letter: f"_{letter[0].lower()}", name)
    return f"{plain}_" if keyword.iskeyword(plain) or plain == "self" else plain


def pascal(name: str) -> str:
    return re.sub(r"(?:^|\.)(\w)", lambda letter: letter[1].upper(), name)
