"""Best bets in and out of spreadsheets, in Search.gov's columns."""
