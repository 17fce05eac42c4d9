import pytest

from sizing.engine.compute.predict import PredictRequest, predict
from sizing.engine.prediction.layout import Layout
from sizing.engine.prediction.serving import Replica
from sizing.engine.prediction.setup import Setup
from sizing.engine.prediction.shipped import FITTED
from sizing.engine.values import parse
from sizing.starter import starter_catalog


@pytest.fixture(scope="session")
def ask():
    """Predicts, on an H200 unless told otherwise."""
    return lambda model, **fields: predict(
        parse(PredictRequest, {"model": model, "gpu": "h200", **fields}), starter_catalog()
    )


@pytest.fixture(scope="session")
def replica():
    catalog = starter_catalog()
    usual = {"kv_precision": "bf16", "software": "tuned", "input_tokens": 1000, "output_tokens": 400}

    def build(slug, gpu="h200", width=1, pipeline_stages=1, layout=None, **options):
        model = catalog.models[slug]
        options = {"precision": model.native_precision, **usual, **options}
        card = catalog.gpus[gpu] if isinstance(gpu, str) else gpu
        return Replica(Setup(model, card, layout or Layout(width, pipeline_stages), **options), FITTED)

    return build
