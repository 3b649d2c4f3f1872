"""Builds tools' argument schemas, which reject unknown arguments and are short, to cost the agent few tokens."""

import inspect
from collections.abc import Callable
from typing import Any

from mcp.server.mcpserver.exceptions import ToolError
from mcp.server.mcpserver.tools import Tool
from mcp.server.mcpserver.utilities.context_injection import find_context_parameter
from mcp.server.mcpserver.utilities.func_metadata import UntitledJsonSchema, func_metadata
from mcp.types import ToolAnnotations
from pydantic import ValidationError
from pydantic.json_schema import JsonSchemaValue
from pydantic_core import core_schema

from common.documents import explain


class TerseSchema(UntitledJsonSchema):
    """Generates short JSON schemas: an optional argument has no null type and no null default."""

    def nullable_schema(self, schema: core_schema.NullableSchema) -> JsonSchemaValue:
        return self.generate_inner(schema["schema"])

    def default_schema(self, schema: core_schema.WithDefaultSchema) -> JsonSchemaValue:
        described = super().default_schema(schema)
        return {key: value for key, value in described.items() if (key, value) != ("default", None)}


class StrictTool(Tool):
    """A tool whose error for bad arguments says what is wrong, and lists the arguments that it takes."""

    async def run(self, arguments: dict[str, Any], *rest: Any, **options: Any) -> Any:
        try:
            self.fn_metadata.validate_arguments(arguments)
        except ValidationError as error:
            faults = explain(error, self.fn_metadata.arg_model)
            takes = ", ".join(self.parameters.get("properties", ())) or "no arguments"
            raise ToolError(f"{faults}. {self.name} takes {takes}.") from error
        return await super().run(arguments, *rest, **options)


def strict_tool(handler: Callable[..., Any], name: str, description: str, annotations: ToolAnnotations) -> Tool:
    """Return an SDK tool for `handler` that has a short schema and refuses unknown arguments."""
    context = find_context_parameter(handler)
    about = func_metadata(handler, skip_names=[context] if context else [], structured_output=False)
    about.arg_model.model_config["extra"] = "forbid"  # the SDK would drop a misspelt argument in silence
    about.arg_model.model_rebuild(force=True)
    parameters = about.arg_model.model_json_schema(schema_generator=TerseSchema)
    del parameters["title"]
    return StrictTool(
        fn=handler,
        name=name,
        title=None,
        description=" ".join(description.split()),
        parameters=parameters,
        fn_metadata=about,
        is_async=inspect.iscoroutinefunction(handler),
        context_kwarg=context,
        annotations=annotations,
    )
