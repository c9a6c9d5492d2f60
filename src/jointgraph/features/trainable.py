"""A sentence encoder whose weights can be trained."""

from collections.abc import Callable, Sequence
from pathlib import Path

import numpy as np
import torch
from torch.nn.utils import parameters_to_vector, vector_to_parameters

from jointgraph.arrays import Matrix, Vector
from jointgraph.errors import InputError
from jointgraph.features.encoders import loading, located, open_sentence_model, preprocessed
from jointgraph.features.progress import progress

MAX_TOKENS = 128
"""It reads no more of a text, since training needs memory for every token of a batch."""
WARM_UP = 0.1
LIKE_LENGTHS = 11
"""A batch is encoded in parts of this many texts of like length, which halves the padding."""


class TrainableEncoder:
    """φ_Θ, where Θ is one vector of all weights but the words' and positions' embeddings.

    It has no dropout, so the same batches give the same Θ.
    """

    def __init__(
        self, model: str, revision: str | None, prompt: str | None, device: str | None = None
    ) -> None:
        folder, _ = located(model, revision)
        with loading(model):
            self._model = open_sentence_model(folder, device).float().eval()
        self._model.max_seq_length = min(self._model.max_seq_length or MAX_TOKENS, MAX_TOKENS)
        if prompt:  # so that the saved model applies it unasked
            self._model.prompts["tuned"], self._model.default_prompt_name = prompt, "tuned"
        self._prompt = self._model.prompts.get(self._model.default_prompt_name)
        for module in self._model.modules():
            if isinstance(module, torch.nn.Embedding | torch.nn.EmbeddingBag):
                module.requires_grad_(False)
        self._weights = [each for each in self._model.parameters() if each.requires_grad]
        if not self._weights:
            raise InputError(f"{model} only looks up words, so it has no layers to train.")
        self.start = self._theta()

    def __call__(self, texts: Sequence[str]) -> torch.Tensor:
        """Return unit rows with their gradients, under the Θ that `descend` has reached."""
        order, parts = np.argsort([*map(len, texts)], kind="stable"), []
        for rows in np.array_split(order, -(-len(order) // LIKE_LENGTHS)):
            tokens = preprocessed([texts[row] for row in rows], self._model, self._prompt)
            parts.append(self._model(tokens)["sentence_embedding"])
        return torch.nn.functional.normalize(torch.cat(parts)[np.argsort(order)])

    def descend(
        self, theta: Vector, steps: int, loss: Callable[[int], torch.Tensor], step_length: float
    ) -> Vector:
        """Follow each step's loss with Adam, at a rate that rises and then falls to 0.

        Its peak is `step_length` over the root of the number of weights, which is 3,300 for MiniLM.
        """
        self._load(theta)
        adam = torch.optim.Adam(self._weights, fused=True)
        for step in progress("Training", steps, range(steps)):
            share = min((step + 1) / (WARM_UP * steps), (steps - step) / ((1 - WARM_UP) * steps), 1)
            adam.param_groups[0]["lr"] = share * step_length / len(theta) ** 0.5
            adam.zero_grad()
            with torch.enable_grad():
                loss(step).backward()
            adam.step()
        return self._theta()

    def embed(self, theta: Vector, texts: Sequence[str]) -> Matrix:
        self._load(theta)
        return self._model.encode(
            [*texts], prompt=self._prompt, normalize_embeddings=True, show_progress_bar=False
        )

    def save(self, theta: Vector, folder: Path) -> None:
        """Write a folder that sentence-transformers loads."""
        self._load(theta)
        self._model.save(str(folder), create_model_card=False)

    def _theta(self) -> Vector:
        return parameters_to_vector(self._weights).detach().cpu().numpy()

    def _load(self, theta: Vector) -> None:
        vector_to_parameters(torch.tensor(theta, device=self._model.device), self._weights)
        for each in self._weights:  # they are views of one vector, which safetensors refuses
            each.data = each.data.clone()
