"""`kibitz train`. Only `fitting` and `merging` import torch."""
