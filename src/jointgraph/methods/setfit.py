"""SetFit (Tunstall et al., 2022), by its own package. It needs the extra `rivals`."""

from collections.abc import Sequence
from tempfile import TemporaryDirectory

import numpy as np

from jointgraph.arrays import UNLABELED, Labels
from jointgraph.classifiers.inputs import class_probabilities
from jointgraph.errors import InputError
from jointgraph.features.encoders import loading, model_folder, open_sentence_model
from jointgraph.methods.candidate import Candidate
from jointgraph.methods.inputs import given_texts


def setfit(
    texts: Sequence[str] | None,
    y: Labels,
    seed: int,
    *,
    model: str,
    revision: str | None = None,
    iterations: int = 20,
    batch_size: int = 16,
    epochs: int = 1,
    device: str | None = None,
) -> Candidate:
    """Train the encoder on 2 × `iterations` pairs a label, and then a logistic regression."""
    try:
        from datasets import Dataset
        from setfit import SetFitModel, Trainer, TrainingArguments
    except ImportError:
        raise InputError("This method needs SetFit: pip install 'jointgraph[rivals]'.") from None
    from sklearn.linear_model import LogisticRegression

    texts, rows = given_texts(texts), np.flatnonzero(y != UNLABELED)
    with loading(model):  # not `from_pretrained`, which would unpickle a head that it finds
        body = open_sentence_model(model_folder(model, revision), device)
    classifier = SetFitModel(body, LogisticRegression())
    labeled = Dataset.from_dict({"text": [texts[row] for row in rows], "label": y[rows]})
    with TemporaryDirectory() as scratch:
        arguments = TrainingArguments(
            scratch,
            batch_size,
            epochs,
            num_iterations=iterations,
            seed=seed,
            save_strategy="no",
            report_to="none",
            show_progress_bar=False,
        )
        Trainer(classifier, arguments, labeled).train()
    embedding = classifier.encode(texts, show_progress_bar=False)
    return Candidate(None, scores=class_probabilities(classifier.model_head, embedding, y))
