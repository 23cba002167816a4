"""Importing a slow library only when it is needed, from any thread."""

import threading

IMPORTING = threading.RLock()
"""Held around such an import. The modules of scikit-learn and SciPy import each other in circles, so two threads
that enter at different places can deadlock."""
