"""Digitpad's window. Start at `app.main`; `wiring.build` shows how the parts fit together."""
