"""What every part uses: the theme, wording and background tasks."""
