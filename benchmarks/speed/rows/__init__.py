"""One module for each measurement. Its `measure(bench)` yields Figures, and notes as text."""
