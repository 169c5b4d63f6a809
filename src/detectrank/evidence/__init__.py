"""Each kind of evidence, brought to one form: a dataset of tools judged on the same cases."""
