"""The weights outside the layers: embeddings, the output matrix and lookup tables."""

from sizing.engine.models.config.keys import Keys
from sizing.engine.models.config.modules import Module, matrices


def read_embeddings(keys: Keys, hidden: int, vocab: int, *, has_output: bool) -> list[Module]:
    # ALBERT, ELECTRA and OPT-350M embed at a narrower width, and project from it.
    width = keys.count("embedding_size", "word_embed_proj_dim") or hidden
    added = keys.count("additional_vocab_size")
    return [
        *matrices("embedding", embed_tokens=(vocab + added) * width),
        *matrices("output", lm_head=vocab * width * has_output),
        *matrices("other", project_in=hidden * width * (width != hidden), norm=hidden),
    ]


def read_positions(keys: Keys, hidden: int, context: int) -> list[Module]:
    """Learned positions, and BERT's pooler."""
    rotary = keys.has("rotary_emb_base", "rope_theta", "global_rope_theta", "rope_parameters")
    learned = keys.word("position_embedding_type") == "absolute" and not rotary
    pooled = keys.count("type_vocab_size") > 0 and not rotary
    width = keys.count("embedding_size") or hidden
    return matrices("other", wpe=context * width * learned, pooler=hidden * hidden * pooled)


def read_tables(keys: Keys, hidden: int, vocab: int, layers: int) -> list[Module]:
    """Tables that a token looks a few rows up in, and the projections of what it finds."""
    per_layer = keys.count("hidden_size_per_layer_input") * layers
    with_ngrams = len(keys.items("ple_layer_ids")) * (keys.count("ple_embed_dim") or hidden)
    ngram_rows = round(keys.ratio("ngram_vocab_size_ratio", default=0) * vocab)
    streams = max(0, keys.count("altup_num_inputs") - 1)
    return matrices(
        "table",
        embed_tokens_per_layer=(keys.count("vocab_size_per_layer_input") or vocab) * per_layer,
        ngram_embeddings=ngram_rows * hidden + keys.count("ngram_vocab_size_base") * with_ngrams,
    ) + matrices(
        "other",
        per_layer_projections=3 * hidden * per_layer,
        altup_projections=2 * streams * hidden * hidden,
        laurel=2 * layers * hidden * keys.count("laurel_rank"),
    )
