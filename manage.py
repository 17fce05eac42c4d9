#!/usr/bin/env python
"""The `upstation` command, run from a clone."""

from upstation.cli import main

if __name__ == "__main__":
    main()
