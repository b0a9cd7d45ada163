"""`kibitz train`. Only `trainer` and `merging` import torch."""
