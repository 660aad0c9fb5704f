"""The bar that leads through a lesson."""
