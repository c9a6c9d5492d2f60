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
    _finished: list[Path] = field(default_factory=list)

    def __call__(self, training: "Training") -> "TunedEncoder | None":
        from jointgraph.labeling.tuning.tuned import TunedEncoder  # the page does without

        if self.out:
            check_encoder_place(self.out)
            self._finished = [*(self.out / TRAINING).glob(f"*/{VOTES}")]
        files = [each / ENCODER / VOTES for each in (self.out, self.home) if each]
        files = sorted(
            filter(Path.exists, files + self._finished), key=lambda f: -f.stat().st_mtime
        )
        kept = [TunedEncoder.open(file.parent.absolute()) for file in files]
        if same := next((each for each in kept if each.key == training.key), None):
            return same
        if not self.waits:
            self.is_pending = True
            return next((each for each in kept if each.basis == training.basis), None)
        with ExitStack() as stack:
            work = self.out / TRAINING if self.out else stack.enter_context(TemporaryDirectory())
            tuned = TunedEncoder.open(training.run(Path(work).absolute()))
            weakref.finalize(tuned, stack.pop_all().close)
        return tuned

    def tidy(self) -> None:
        """Delete what the written folder no longer needs. Another process may be training."""
        spent = [self.out / TRAINING] if self.out and self.waits else []
        for folder in spent or [file.parent for file in self._finished]:
            shutil.rmtree(folder, ignore_errors=True)
