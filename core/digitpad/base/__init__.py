"""Errors, files that are never half written, progress reports and threads."""
