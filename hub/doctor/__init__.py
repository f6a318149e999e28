"""What the engine needs of a machine, and installing it: `cua-hub doctor`."""
