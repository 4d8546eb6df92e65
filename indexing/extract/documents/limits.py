"""What one document may cost."""

PARSER_PROCESSES = 4
MAX_SECONDS = 60
MAX_OCR_SECONDS = 30  # no further page of a scan is started after this
MAX_MEMORY_BYTES = 1536 * 2**20
MAX_UNZIPPED_BYTES = 500 * 2**20
MAX_TEXT_CHARACTERS = 10_000_000  # about 3,000 dense pages
