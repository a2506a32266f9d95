"""The page format, the lifecycle and the policy. Nothing here reads or writes a file."""
