from upstation.projects.answers.requirement import answers_from
from upstation.projects.services.creating import create_project


def test_the_result_draws_the_jobs_against_their_deadlines(client, db):
    job = {"kind": "training", "model": "llama-3.1-8b", "tokens_b": 1000, "days": 30}
    text = client.get(create_project(answers_from({"workloads": [job]})).get_absolute_url()).text
    assert "The jobs against their deadlines" in text
    assert "What each further week would save" in text
