import json

from tests.readers.test_traffic import AZURE, LOAD


def test_a_piped_log_gives_the_fields_of_a_workload_and_makes_no_database(upstation, tmp_path):
    done = upstation("traffic", "-", stdin=AZURE)
    assert (done.returncode, json.loads(done.stdout)) == (0, LOAD)
    assert "1,380 requests" in done.stderr
    assert not list(tmp_path.iterdir())


def test_a_log_that_reads_two_ways_names_the_flag(upstation, tmp_path):
    (tmp_path / "log.csv").write_text("time,in,out\n0,5,5\n90000,5,5\n")
    done = upstation("traffic", "log.csv")
    assert (done.returncode, done.stdout) == (2, "")
    assert "seconds or milliseconds. Say which with --time-unit." in done.stderr
