"""Commands that propose memories from conversations and from other tools."""
