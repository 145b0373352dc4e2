#!/usr/bin/env python
"""The same as the `qbt` command."""

from qbtserver.cli import main

if __name__ == "__main__":
    main()
