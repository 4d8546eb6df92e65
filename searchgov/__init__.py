"""The running service: settings, commands, pages and APIs."""
