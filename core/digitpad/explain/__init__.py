"""The maths behind the Explain tab, built on the functions that training uses."""
