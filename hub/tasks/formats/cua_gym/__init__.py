"""CUA-Gym's forms: the dataset's bundles, its generator's output, NeMo Gym's and OSWorker's."""
