"""Fetches a model's config.json and the two files beside it.

`hf_hub_download` is not used: it has no size limit, retries for minutes, keeps a copy on disk, follows
redirects to other hosts, and sends the operator's token, which would open their private models to anyone.
"""

import logging
import time
from contextlib import suppress
from typing import NamedTuple

import httpx2
from django.conf import settings
from huggingface_hub import errors, get_session, hf_hub_url, hf_raise_for_status

from sizing.engine.models.config.errors import ConfigError
from sizing.engine.models.config.files import INDEX_END_BYTES, read_total_size
from sizing.engine.models.config.text import MAX_BYTES
from upstation.projects.hub.names import Repository

logger = logging.getLogger(__name__)

TIMEOUT_S = 8  # for all three files
_MOST_REDIRECTS = 4
_UNREACHABLE = "Hugging Face couldn’t be reached just now."


class HubError(Exception):
    """Says, in words for the person who named the model, why it was not fetched."""


class _AbsentError(HubError):
    pass


class _ElsewhereError(HubError):
    pass


class Fetched(NamedTuple):
    config: bytes
    quant_config: bytes | None
    total_size: int | None


def fetch(repository: Repository) -> Fetched:
    """A file past its limit is cut one byte after it, for its reader to refuse."""
    deadline = time.monotonic() + TIMEOUT_S
    config = _download(repository, "config.json", MAX_BYTES + 1, deadline)
    quant_config = total_size = None
    with suppress(_AbsentError):
        quant_config = _download(repository, "hf_quant_config.json", MAX_BYTES + 1, deadline)
    # The largest indexes are kept with the weights, on other hosts. The config gives a size without one.
    with suppress(_AbsentError, _ElsewhereError, ConfigError):
        start = _download(repository, "model.safetensors.index.json", INDEX_END_BYTES, deadline)
        total_size = read_total_size(start)
    return Fetched(config, quant_config, total_size)


def _download(repository: Repository, file: str, most_bytes: int, deadline: float) -> bytes:
    name, revision, folder = repository
    try:
        url = hf_hub_url(name, file, subfolder=folder, revision=revision, endpoint=settings.HUB_ENDPOINT)
        return _read(httpx2.URL(url), most_bytes, deadline)
    except errors.GatedRepoError:
        raise HubError(f"“{name}” is gated: only those who have accepted its licence can read it.") from None
    except errors.RemoteEntryNotFoundError:
        raise _AbsentError(f"“{name}” has no {file}, as is usual for GGUF files and adapters.") from None
    except errors.RevisionNotFoundError:
        raise HubError(f"“{name}” has no branch or version “{revision}”.") from None
    except (httpx2.HTTPError, httpx2.InvalidURL, errors.OfflineModeIsEnabled) as error:
        status = error.response.status_code if isinstance(error, errors.HfHubHTTPError) else None
        if status in (401, 403, 404):
            kind = _AbsentError if status == 404 else HubError
            raise kind(f"Hugging Face has no public model named “{name}”.") from None
        logger.warning("Hugging Face did not answer: %s", status or type(error).__name__)
        raise HubError(_UNREACHABLE) from None


def _read(url: httpx2.URL, most_bytes: int, deadline: float) -> bytes:
    for _ in range(_MOST_REDIRECTS + 1):
        with get_session().stream("GET", url, timeout=_left_s(deadline), follow_redirects=False) as response:
            if onward := response.next_request:
                if (onward.url.scheme, onward.url.netloc) != (url.scheme, url.netloc):
                    raise _ElsewhereError("Its files are kept on another site, which we don’t visit.")
                url = onward.url
                continue
            hf_raise_for_status(response)
            body = bytearray()
            for chunk in response.iter_bytes():
                body += chunk
                if len(body) >= most_bytes:
                    break
                _left_s(deadline)
            return bytes(body[:most_bytes])
    raise httpx2.TooManyRedirects("Too many redirects")


def _left_s(deadline: float) -> float:
    if (left_s := deadline - time.monotonic()) <= 0:
        raise httpx2.TimeoutException("Out of time")
    return left_s
