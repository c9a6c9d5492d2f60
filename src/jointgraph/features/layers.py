"""A transformer's features: for each text, the mean over its tokens of every layer."""

import logging
from collections.abc import Sequence
from typing import Any

from jointgraph.arrays import Matrix
from jointgraph.errors import InputError
from jointgraph.features.encoders import loading, model_folder
from jointgraph.features.inference import frozen, in_batches

logger = logging.getLogger(__name__)

PRECISIONS = ("auto", "float32", "bfloat16")


def encode_layers(
    texts: Sequence[str],
    model: str,
    max_tokens: int = 256,
    device: str = "cpu",
    precision: str = "auto",
    prompt: str = "",
    revision: str | None = None,
) -> Matrix:
    """Return n × K × d features of unit length: the token embeddings first, the last layer last.

    `model` is an encoder's name on the Hugging Face hub, or its folder. The precision "auto" is
    bfloat16 on a CPU with instructions for it, and float32 elsewhere. `prompt` and `revision` are
    as in `sentence_embeddings`.
    """
    if precision not in PRECISIONS:
        raise InputError(f"precision must be one of {', '.join(PRECISIONS)}, not {precision!r}.")
    if len(texts) == 0:
        raise InputError("There are no texts to encode.")
    tokenizer, encoder = _load(model, revision, device, precision)
    longest = min(
        tokenizer.model_max_length, getattr(encoder.config, "max_position_embeddings", 1e9)
    )
    shortest = tokenizer.num_special_tokens_to_add() + 1
    if not (isinstance(max_tokens, int) and shortest <= max_tokens <= longest):
        raise InputError(
            f"max_tokens must be a whole number from {shortest} to {longest} for {model}, "
            f"but is {max_tokens!r}."
        )

    row_of = {text: row for row, text in enumerate(dict.fromkeys(texts))}
    prompted = [prompt + text for text in row_of]
    tokens = tokenizer(prompted, truncation=True, max_length=max_tokens)["input_ids"]
    lengths = [len(ids) for ids in tokens]
    logger.info(
        "Encoding %d distinct texts in %s; %d reach the limit of %d tokens.",
        *(len(tokens), encoder.dtype, lengths.count(max_tokens), max_tokens),
    )
    pooled = in_batches(
        lambda rows: _pool(encoder, [tokens[row] for row in rows]), lengths, encoder.device
    )
    return pooled[[row_of[text] for text in texts]]


def _pool(encoder: Any, tokens: list[list[int]]) -> Matrix:
    import torch

    with torch.inference_mode():
        output = encoder(torch.tensor(tokens, device=encoder.device), output_hidden_states=True)
        means = torch.stack([layer.float().mean(dim=1) for layer in output.hidden_states], dim=1)
        return torch.nn.functional.normalize(means, dim=2).cpu().numpy()


def _load(model: str, revision: str | None, device: str, precision: str) -> tuple[Any, Any]:
    with loading(model):
        import torch
        from transformers import AutoModel, AutoTokenizer

        if precision == "auto":
            can_tell = device == "cpu" and hasattr(torch.cpu, "get_capabilities")  # a newer torch
            native = can_tell and torch.cpu.get_capabilities().get("avx512_bf16")
            precision = "bfloat16" if native else "float32"
        folder = model_folder(model, revision)
        encoder = AutoModel.from_pretrained(folder, dtype=precision, use_safetensors=True)
        return AutoTokenizer.from_pretrained(folder), frozen(encoder.to(device))
