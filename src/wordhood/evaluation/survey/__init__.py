"""The comparative and the intruder study of Schnabel et al. (2015), with human raters."""
