"""Training a support vector machine with scikit-learn's LIBSVM.

`SVC` spends four fifths of its time on a small table in checking its arguments, and a nested
cross-validation trains a thousand machines. So this calls what `SVC` calls, and a test holds the
two to the same guesses.
"""

from typing import NamedTuple

import numpy as np
from sklearn.svm import _libsvm

from detectrank.model.arrays import Floats, Ints
from detectrank.model.efficiency import Kernel

KERNELS: dict[Kernel, dict[str, object]] = {
    "linear": {"kernel": "linear"},
    "polynomial": {"kernel": "poly", "degree": 3, "coef0": 1},
    "rbf": {"kernel": "rbf"},
    "sigmoid": {"kernel": "sigmoid"},
}


class Machine(NamedTuple):
    kernel: Kernel
    cost: float
    gamma: float

    def guess(self, known: Floats, classes: Ints, unseen: Floats) -> Ints:
        """Return the classes of `unseen`, having learnt those of `known`. Classes run from 1."""
        known, unseen = np.ascontiguousarray(known), np.ascontiguousarray(unseen)
        kernel = KERNELS[self.kernel] | {"gamma": self.gamma}
        _libsvm.set_verbosity_wrap(0)
        trained = _libsvm.fit(known, classes - 1.0, C=self.cost, **kernel)
        support, vectors, counts, coefficients, intercepts, *_ = trained
        guesses: Floats = _libsvm.predict(
            unseen, support, vectors, counts, coefficients, intercepts, **kernel
        )
        return guesses.astype(np.int64) + 1
