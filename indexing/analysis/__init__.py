"""From text to terms, the same way for pages, queries and best bets."""
