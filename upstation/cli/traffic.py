"""`upstation traffic`: a request log's summary, as the load fields of a workload."""

import json
import sys
from argparse import Namespace
from tempfile import TemporaryFile

from django.core.management import CommandError

from sizing.readers.evidence import EvidenceError
from sizing.readers.traffic.clock import UnitError
from sizing.readers.traffic.reading import MAX_BYTES, read_traffic
from sizing.readers.traffic.summary import Traffic
from upstation.cli.sources import BAD_INPUT, opened


def _read(name: str, unit: str | None) -> Traffic:
    with opened(name) as file, TemporaryFile() as copy:
        if file.seekable():
            return read_traffic(file, unit)
        # The reader goes back to the start, which a pipe can't.
        while copy.tell() <= MAX_BYTES and (chunk := file.read(2**20)):
            copy.write(chunk)
        return read_traffic(copy, unit)


def print_load(options: Namespace) -> None:
    """The fields go to standard output, and the words to standard error."""
    try:
        traffic = _read(options.file, options.time_unit)
    except EvidenceError as error:
        advice = " Say which with --time-unit." if isinstance(error, UnitError) else ""
        raise CommandError(f"{options.file}: {error}{advice}", returncode=BAD_INPUT) from None
    print(json.dumps(traffic.load()))
    if not options.json:
        print(traffic.headline, *traffic.notes, sep="\n", file=sys.stderr)
