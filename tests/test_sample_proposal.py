from pypdf import PdfReader

from tools.sample_proposal import write_sample


def test_the_sample_proposal_can_be_made_again(tmp_path):
    write_sample(tmp_path / "sample.pdf")
    assert "Training and serving platform" in PdfReader(tmp_path / "sample.pdf").pages[0].extract_text()
