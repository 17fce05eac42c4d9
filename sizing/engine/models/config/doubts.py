"""Notices what the reader did not understand, so that no model is sized silently as a plain one."""

import re

from sizing.engine.models.config.families import family_of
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
    "|^moe_layer_freq|_multiplier|_mode$|ignore_index|^time_step|^conv_(dim|use_xavier)|quantization"
    "|kv_heads$|^sparse_|^use_sparse_attention|^split_ngram|^make_ngram|^ple_conv|^number_of_conv"
)
_MOST_NAMED = 6


def note_doubts(keys: Keys, outer_type: str) -> None:
    """`outer_type` is that of the whole, where the language model is nested in it."""
    model_type = keys.word("model_type")
    family, whole = family_of(model_type), family_of(outer_type)
    if model_type and not family.is_known:
        keys.assume(
            f"The architecture “{shown(model_type, 40)}” is new to us, and was read as a transformer "
            "from its usual keys."
        )
    elif model_type and not family.agrees:
        keys.assume(
            f"The architecture “{shown(model_type, 40)}” has parts that we can't count, so its "
            "parameters and cache may be well off."
        )
    elif whole.is_known and not whole.agrees:
        keys.assume("Its parts for images or sound were estimated, so its parameter count may be off.")
    changed = [
        name for name in family.misread if keys.values.get(name) not in (None, keys.defaults.get(name))
    ]
    unread = [name for name in keys.unread() if _STRUCTURAL.search(name) and not _HARMLESS.search(name)]
    if missed := list(dict.fromkeys(changed + unread)):
        names = ", ".join(shown(name, 40) for name in missed[:_MOST_NAMED])
        more = " and others" if len(missed) > _MOST_NAMED else ""
        keys.assume(f"These settings were not understood, and were left out of its size: {names}{more}.")
