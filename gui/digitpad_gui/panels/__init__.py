"""The parts of the window. Each is built as `Panel(session)` and follows its signals."""
