"""CUA-Gym's forms: the dataset's bundles, its generator's output, and NeMo Gym's rows."""
