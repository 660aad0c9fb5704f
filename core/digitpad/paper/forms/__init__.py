"""Many copies of one printed form: its fields, its rules, and how a page is aligned to it."""
