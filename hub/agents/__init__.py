"""Who plays a rollout: nobody, a task's own solution, a person, a callable or a model."""
