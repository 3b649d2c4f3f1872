"""Argument schemas that refuse what they do not know, and cost the agent few tokens."""

from collections.abc import Callable
from typing import Any

from mcp.server.mcpserver.exceptions import ToolError
from mcp.server.mcpserver.tools import Tool
from mcp.server.mcpserver.utilities.func_metadata import UntitledJsonSchema
from mcp.types import ToolAnnotations
from pydantic import ValidationError
from pydantic.json_schema import JsonSchemaValue
from pydantic_core import core_schema

from hal.documents import explain


class TerseSchema(UntitledJsonSchema):
    """An optional argument is simply one that is not required."""

    def nullable_schema(self, schema: core_schema.NullableSchema) -> JsonSchemaValue:
        return self.generate_inner(schema["schema"])

    def default_schema(self, schema: core_schema.WithDefaultSchema) -> JsonSchemaValue:
        described = super().default_schema(schema)
        return {key: value for key, value in described.items() if (key, value) != ("default", None)}


class StrictTool(Tool):
    async def run(self, arguments: dict[str, Any], *rest: Any, **options: Any) -> Any:
        try:
            self.fn_metadata.validate_arguments(arguments)
        except ValidationError as error:
            faults = explain(error, self.fn_metadata.arg_model)
            takes = ", ".join(self.parameters.get("properties", ())) or "no arguments"
            raise ToolError(f"{faults}. {self.name} takes {takes}.") from error
        return await super().run(arguments, *rest, **options)


def strict_tool(handler: Callable[..., Any], name: str, description: str, annotations: ToolAnnotations) -> Tool:
    one_line = " ".join(description.split())
    tool = StrictTool.from_function(
        handler, name, description=one_line, annotations=annotations, structured_output=False
    )
    arguments = tool.fn_metadata.arg_model
    arguments.model_config["extra"] = "forbid"  # the SDK would drop a misspelt argument in silence
    arguments.model_rebuild(force=True)
    tool.parameters = arguments.model_json_schema(schema_generator=TerseSchema)
    del tool.parameters["title"]
    return tool
