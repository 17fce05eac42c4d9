"""PDFs need Pango, the one thing that pip can't install."""

import subprocess
import sys

HOW_TO_INSTALL = """\
PDFs need the Pango library, which is missing. `make run` installs it, or:
  Debian, Ubuntu   sudo apt install libpango-1.0-0 libpangoft2-1.0-0 libharfbuzz-subset0 fonts-noto-core
  Fedora           sudo dnf install pango google-noto-sans-fonts
  macOS            brew install pango, then export DYLD_FALLBACK_LIBRARY_PATH="$(brew --prefix)/lib"\
"""


def pango_problem() -> str:
    """What to tell the user if PDFs can't be made, or an empty string."""
    # In a process of its own: the server's workers are forked from this one, and never draw a PDF.
    probe = subprocess.run([sys.executable, "-Pc", "import weasyprint"], capture_output=True, check=False)
    if probe.returncode == 0:
        return ""
    cause = probe.stderr.decode(errors="replace").strip().rpartition("\n")[2]
    return HOW_TO_INSTALL if cause.startswith("OSError") else f"WeasyPrint can't be loaded: {cause}"
