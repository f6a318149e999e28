"""The parts of the Gymnasium environments in `hub.tasks.env`."""
