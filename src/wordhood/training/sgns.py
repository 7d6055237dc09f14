"""Skip-gram with negative sampling (Mikolov et al., 2013)."""

from wordhood.training import descent
from wordhood.training.fit import Method

METHOD = Method(options=descent.DescentOptions, fit=descent.descend, memory=descent.memory)
