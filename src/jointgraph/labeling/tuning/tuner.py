"""Get a round its tuned encoder: one that was kept, a new one, or for now an older one."""

import shutil
import weakref
from contextlib import ExitStack
from dataclasses import dataclass, field
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING

from jointgraph.labeling.output.folder import ENCODER, TRAINING, VOTES, check_encoder_place

if TYPE_CHECKING:
    from jointgraph.labeling.tuning.training import Training
    from jointgraph.labeling.tuning.tuned import TunedEncoder


@dataclass
class Tuner:
    home: Path | None = None
    """The project that the round has read, whose encoder may do."""
    out: Path | None = None
    """The locked folder that it is to write. Without one, training is in a temporary folder."""
    waits: bool = True
    """If not, the round takes the latest encoder, and leaves the training to its caller."""
    is_pending: bool = False
    _spent: list[Path] = field(default_factory=list)

    def __call__(self, training: "Training") -> "TunedEncoder | None":
        from jointgraph.labeling.tuning.tuned import TunedEncoder  # the page does without

        files = [each / ENCODER / VOTES for each in (self.out, self.home) if each]
        if self.out:
            check_encoder_place(self.out, training.encoder.source)
            files += (finished := [*(self.out / TRAINING).glob(f"*/{VOTES}")])
            # If this round does not wait, another process may be training there.
            self._spent = [self.out / TRAINING] if self.waits else [f.parent for f in finished]
        files = sorted(filter(Path.exists, files), key=lambda file: -file.stat().st_mtime)
        kept = [TunedEncoder.open(file.parent.absolute()) for file in files]
        same = next((each for each in kept if each.key == training.key), None)
        if not (same or self.waits):
            self.is_pending = True
            return next((each for each in kept if each.basis == training.basis), None)
        if self.out:
            return same or TunedEncoder.open(training.run(self.out.absolute() / TRAINING))
        with ExitStack() as stack:  # the result must outlive later rounds in its project
            work = Path(stack.enter_context(TemporaryDirectory()))
            tuned = TunedEncoder.open(same.copy(work / ENCODER) if same else training.run(work))
            weakref.finalize(tuned, stack.pop_all().close)
        return tuned

    def tidy(self) -> None:
        """Delete what the written folder no longer needs."""
        for folder in self._spent:
            shutil.rmtree(folder, ignore_errors=True)
