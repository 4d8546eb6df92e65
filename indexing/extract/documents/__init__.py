"""PDF, Office, OpenDocument, RTF, plain text and XML files."""
