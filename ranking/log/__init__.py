"""The log of searches and clicks. docs/privacy.md says what it keeps, and for how long."""
