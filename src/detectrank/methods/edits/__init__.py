"""Where the lines and files of one version of some code are in another."""
