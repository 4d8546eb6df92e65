#!/usr/bin/env python
from searchgov.cli import main

main()
