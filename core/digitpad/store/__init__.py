"""What the user keeps: models, samples and settings."""
