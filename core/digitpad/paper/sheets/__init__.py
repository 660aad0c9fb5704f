"""Pages as sheets of values that a person checks, edits and exports."""
