import io
import os
import signal
import threading
import time
from concurrent.futures import ThreadPoolExecutor

import pytest
from PIL import Image
from pypdf import PdfReader

from sizing.documents.pdf import renderer as module
from sizing.documents.pdf.renderer import Renderer, RenderError


@pytest.fixture(scope="module")
def renderer():
    own = Renderer()
    yield own
    own.stop()


def page(body):
    return f'<html lang="en"><title>Test</title><body>{body}</body></html>'


def read(pdf):
    return PdfReader(io.BytesIO(pdf.content))


def png():
    file = io.BytesIO()
    Image.new("RGB", (4, 4), "teal").save(file, "PNG")
    return file.getvalue()


def test_threads_share_one_warm_child_and_each_gets_its_own_document(renderer):
    renderer.warm_up()
    pid = renderer.pid
    with ThreadPoolExecutor(4) as threads:
        pdfs = list(threads.map(lambda n: renderer.render(page(f"Document {n}"), {}), range(4)))
    assert all(f"Document {n}" in read(pdf).pages[0].extract_text() for n, pdf in enumerate(pdfs))
    assert renderer.pid == pid != os.getpid()


def test_it_loads_the_assets_it_is_handed_and_no_file(renderer, tmp_path):
    picture, note = tmp_path / "picture.png", tmp_path / "note.txt"
    picture.write_bytes(png())
    note.write_text("private")
    body = f'<img alt="a" src="{picture.as_uri()}"><link rel="attachment" href="{note.as_uri()}">'
    refused = read(renderer.render(page(body), {}))
    assert (len(refused.pages[0].images), dict(refused.attachments)) == (0, {})
    handed = read(renderer.render(page('<img alt="a" src="asset:logo.png">'), {"asset:logo.png": png()}))
    assert len(handed.pages[0].images) == 1


def test_a_character_that_no_font_has_is_reported_for_that_document_only(renderer):
    assert "U+10FFF0" in renderer.render(page("a \U0010fff0"), {}).warning
    assert renderer.render(page("Zoë, Łódź, Αθήνα, Київ"), {}).warning == ""


def test_a_document_over_its_page_limit_is_counted_and_not_written(renderer):
    pdf = renderer.render(page('<p class="summary-page">One</p><p>Two</p>'), {}, max_pages=1)
    assert (pdf.pages, pdf.content) == (2, b"")


def test_a_hung_render_costs_only_that_request(renderer, monkeypatch):
    renderer.warm_up()
    os.kill(renderer.pid, signal.SIGSTOP)
    with monkeypatch.context() as patch:
        patch.setattr(renderer, "timeout_s", 0.2)
        with pytest.raises(RenderError, match="took too long"):
            # Larger than the socket's buffer, so that the sending hangs too.
            renderer.render(page("word " * 500_000), {})
    assert renderer.render(page("Next"), {}).pages == 1


def test_a_crashed_render_costs_only_that_request(renderer):
    renderer.warm_up()
    os.kill(renderer.pid, signal.SIGSTOP)
    threading.Timer(0.3, os.kill, [renderer.pid, signal.SIGKILL]).start()
    with pytest.raises(RenderError, match="failed"):
        renderer.render(page("Lost"), {})
    assert renderer.render(page("Next"), {}).pages == 1


def test_the_child_is_replaced_after_its_share_of_renders(renderer, monkeypatch):
    renderer.warm_up()
    pid = renderer.pid
    monkeypatch.setattr(renderer, "renders_per_child", 1)
    assert renderer.render(page("Last"), {}).pages == 1
    assert renderer.pid not in {pid, None}
    with pytest.raises(ProcessLookupError):
        os.kill(pid, 0)


def test_a_full_queue_is_refused_at_once(monkeypatch):
    monkeypatch.setattr(module, "MAX_QUEUED", 0)
    with pytest.raises(RenderError, match="try again in a moment"):
        Renderer().render(page("Waiting"), {})


def test_waiting_for_a_turn_counts_against_the_time_limit():
    busy = Renderer(timeout_s=0.1)
    with busy._turn(time.monotonic()), pytest.raises(RenderError, match="try again in a moment"):
        busy.render(page("Waiting"), {})
