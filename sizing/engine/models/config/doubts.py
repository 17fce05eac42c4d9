"""Notices what the reader did not understand, so that no model is sized silently as a plain one."""

import re

from sizing.engine.models.config.families import is_known_family
from sizing.engine.models.config.keys import Keys, shown

# Words that mark a key as one that changes weights or cache.
_STRUCTURAL = re.compile(
    "expert|moe|mamba|ssm|linear_|_rank|compress|window|conv|latent|recurren|state_|sparse|kv_|_kv"
    "|shared|cross_att|block_config|per_layer|layer_pattern|hybrid|swa_|loop|double_wide|ngram_vocab"
)
# Keys with those words that change neither: how routing is scored, kernels, initialisation.
_HARMLESS = re.compile(
    "dtype|bias|_act$|activation|loss|_coef|norm|_eps|theta|scal|dropout|kernels|parallel|group|overlap"
    "|router|capacity|jitter|^mtp_|chunk_size|max_window_layers|sliding_window_pattern|llm_compressor"
    "|^vocab_size_per|^moe_layer_end|^moe_layer_freq|_multiplier|_mode$|ignore_index|^time_step"
)
_MOST_NAMED = 6


def note_doubts(keys: Keys, model_type: str) -> None:
    if model_type and not is_known_family(model_type):
        keys.assume(
            f"The architecture “{shown(model_type, 40)}” is new to us, and was read as a transformer "
            "from its usual keys."
        )
    unread = [name for name in keys.unread() if _STRUCTURAL.search(name) and not _HARMLESS.search(name)]
    if unread:
        names = ", ".join(shown(name, 40) for name in unread[:_MOST_NAMED])
        more = " and others" if len(unread) > _MOST_NAMED else ""
        keys.assume(f"These settings were not understood, and were left out of its size: {names}{more}.")
