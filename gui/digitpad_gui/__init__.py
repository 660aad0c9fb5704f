"""Digitpad's window. Start at `app.main`; `session.Session` holds what the widgets show."""
