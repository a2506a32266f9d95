"""The MCP server: each tool parses its arguments, calls one operation, and returns little enough for a model."""
