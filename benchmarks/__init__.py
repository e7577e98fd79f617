"""Speed and memory, measured on the open English corpus. docs/speed.md gives the method."""
