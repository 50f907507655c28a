"""From a file, an example or a generator to the rows and numbers that a model is fitted on."""
