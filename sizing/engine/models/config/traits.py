"""What transformers decides in a family's code, where no default of its config says it.

These act as further defaults, so a key in the config wins. `python -m tools.architectures` checks them.
"""

from typing import Any

# Names that publishers give to an architecture that transformers has under another.
BUILT_AS = {
    "kimi_k2": "deepseek_v3",
    "longcat_flash_ngram": "longcat_flash",
    "mimo_v2": "mimo_v2_flash",
    "minimax_m3": "minimax_m3_vl_text",
    "minimax_text_01": "minimax",
    "refinedweb": "falcon",
    "refinedwebmodel": "falcon",
}
# Not in transformers, but checked against a published checkpoint in the tests.
CHECKED_ELSEWHERE = frozenset({"nemotron-nas"})

_TRAITS: tuple[tuple[dict[str, Any], str], ...] = (
    # The kinds of layer where the config lists none, in the letters of patterns.Kind.
    ({"layer_pattern": "SF"}, "gemma2 gpt_oss vaultgemma"),
    ({"layer_pattern": "SSSF"}, "cohere2 cohere2_moe olmo3"),
    ({"layer_pattern": "SSSSF"}, "gemma3n_text kolibri1"),
    ({"layer_pattern": "SSSSSF"}, "gemma3_text gemma4_text gemma4_unified_text"),
    ({"layer_pattern": "FSSS"}, "cwm granite_swa granitemoe_swa"),
    ({"layer_pattern": "F|FSSS"}, "flint"),
    ({"layer_pattern": "FSSSS|FSSSSS"}, "mimo_v2_flash"),
    ({"layer_pattern": "I|ISSS"}, "dots3_note_text"),
    ({"layer_pattern": "F"}, "laguna lfm2 mellum step3p5"),
    ({"layer_pattern": "RSRFS"}, "lara_mini"),
    ({"layer_pattern": "S", "compress_ratios": [128, 128] + [128, 4] * 999}, "deepseek_v4"),
    (
        {"compress_rates": {"compressed_sparse_attention": 4, "heavily_compressed_attention": 128}},
        "deepseek_v4",
    ),
    ({"layer_pattern": "FR"}, "minimax"),
    ({"layer_pattern": "RRRF"}, "olmo_hybrid qwen3_5_moe_text qwen3_5_text qwen3_next"),
    ({"layer_pattern": "R|RRRF"}, "kimi_linear"),
    ({"layer_pattern": "RRRI"}, "glm5_next_text qwen4_moe_text qwen4_text"),
    ({"layer_pattern": "REFD"}, "nemotron_h"),
    ({"last_layer_full": True, "global_head_dim": 512}, "gemma4_text gemma4_unified_text"),
    ({"last_layer_full": True, "layer_pattern": "SSSSSF"}, "beam"),
    ({"sliding_kv_heads_factor": 2}, "mimo_v2_flash"),
    ({"double_layers": True}, "longcat_flash"),
    ({"feed_forward_blocks": False}, "falcon_mamba mamba mamba2"),
    (
        {"first_k_dense_replace": 1},
        "dots3_note_text glm4_moe_lite hy_v3 hy_v4 kimi_linear laguna mimo_v2_flash",
    ),
    ({"first_k_dense_replace": 3}, "beam glm5_next_text"),
    ({"attn_output_gate": True}, "afmoe hy_v4"),
    ({"attn_output_gate": False}, "olmo_hybrid"),
    ({"gated_mlp": True}, "gemma gemma2 gemma3_text gemma3n_text gemma4_text gemma4_unified_text vaultgemma"),
    ({"gated_mlp": True}, "modernbert modernbert-decoder"),
    ({"gated_mlp": True}, "bitnet gemma4_vision gte"),
    ({"gated_mlp": False}, "apertus apertus1p5_text bloom ctrl falcon mpt"),
    # Elsewhere, a wrapper that says that the embeddings are untied overrules its language model.
    ({"text_may_tie": True}, "dots3_note fast_vlm glm4v glm4v_moe glm_ocr hunyuan_vl llava llava_next_video"),
    ({"text_may_tie": True}, "llava_onevision minimax_m3_vl paddleocr_vl perception_lm qwen2_5_vl qwen2_vl"),
    ({"text_may_tie": True}, "shieldgemma2 video_llama_3"),
    ({"gated_merger": True}, "glm4v_vision glm4v_moe_vision"),
    ({"num_shared_expert": 1}, "hunyuan_v1_moe"),
    ({"ffn_hidden_size": 3584, "moe_num_experts": 4, "moe_top_k": 1}, "dbrx"),
    (
        {"swa_kv_lora_rank": 1024, "swa_num_attention_heads": 64, "swa_qk_nope_head_dim": 192},
        "dots3_note_text",
    ),
    ({"sliding_window": 512}, "dots3_note_text"),
    ({"first_k_dense_replace": 1}, "axk1 axk2 exaone_moe flint hy_v4_vl_text minicpm5_moe"),
    ({"first_k_dense_replace": 3}, "step3p5"),
    ({"position_embedding_type": "absolute"}, "biogpt gpt2 gpt-sw3 gpt_bigcode gpt_neo openai-gpt opt"),
    ({"position_embedding_type": "rope"}, "eurobert gte jina_embeddings_v3 modernbert nomic_bert"),
    ({"max_position_embeddings": 2048}, "bloom"),
)


def traits_of(model_type: str) -> dict[str, Any]:
    return {
        name: value
        for traits, types in _TRAITS
        if model_type in types.split()
        for name, value in traits.items()
    }
